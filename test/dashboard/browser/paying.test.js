import t from 'tap';
import { A, ADA, B, startCampaign } from '../../deals/campaign.js';
import { figure, follow, needsChromium, openPage, press } from './chromium.js';
import { unfold } from './forms.js';

const NASTY = '<img src=x onerror=alert(1)>';

/** Presses a button that ends in a new page. */
const submit = (page, name) => Promise.all([page.waitForEvent('load'), press(page, name)]);

t.test('a flagged deal is checked, paid, and printed as a statement', needsChromium, async (t) => {
  const sim = await startCampaign(t, {
    deals: [{ ...ADA, guaranteedViews: 100_000, extras: [{ label: NASTY, amount: 200 }] }],
  });
  await sim.run(3);
  const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
  await page.goto('/');
  await follow(page, 'Payables');
  await follow(page, '1 more bill is due later');
  t.equal(await page.getByRole('checkbox').count(), 0);
  await assertAccessible();
  await follow(page, 'Ada Example: On settling');
  t.equal(await figure(page, 'To pay'), '$3,500.00');
  await assertAccessible();
  await page.getByText('Set aside').click();
  await page.getByLabel('Why it does not matter').fill(`Private remark ${NASTY}`);
  await submit(page, 'Set it aside');

  await page.goto('/payables?by=9999-12-31');
  t.equal(await figure(page, 'To pay in USD'), '$3,500.00');
  await page.getByText('Record a payment').click();
  await page.getByLabel('Amount').fill('3499.001');
  await press(page, 'Record the payment');
  t.match(await page.getByRole('alert').innerText(), 'at most 2 decimals');
  await page.getByLabel('Amount').fill('3500');
  await page.getByLabel('Reference').fill('Invoice 7');
  await page.getByLabel('Note').fill('Private note');
  await submit(page, 'Record the payment');
  await page.getByText('The payment to Ada Example is recorded.').waitFor();
  await follow(page, 'Payments');
  await follow(page, 'Ada Example');
  t.match(await page.locator('main').innerText(), /Payment recorded by local.*Flag set aside/s);

  await follow(page, 'Print for the creator');
  await page.emulateMedia({ media: 'print' });
  const printed = await page.locator('body').innerText();
  for (const words of [
    'Statement for Ada Example',
    '90,000 views at $20.00 per 1,000',
    NASTY,
    'Invoice 7',
  ])
    t.match(printed, words);
  t.notMatch(printed, /Private|Trail|Payables|Void/);
  await page.emulateMedia({ media: 'screen' });
  await page.goBack();

  await page.getByRole('button', { name: /^Void/ }).click();
  await submit(page, 'Yes, void the payment');
  t.equal(await figure(page, 'To pay'), '$3,500.00');
  assertQuiet(400);
});

t.test(
  'repricing or reopening a settled deal asks first, with both amounts',
  needsChromium,
  async (t) => {
    const sim = await startCampaign(t);
    await sim.run(3);
    const { page, assertQuiet } = await openPage(t, sim.url);
    const asked = async () => {
      await press(page, 'Save the deal');
      return page.getByRole('dialog').innerText();
    };
    await page.goto('/campaigns/c/deals/ada');
    await page.getByLabel('Window in days').fill('9');
    t.match(await asked(), 'Example settled at $3,300.00, and would be reopened');
    await press(page, 'Go back');
    await page.getByLabel('Window in days').fill('2');
    await page.getByLabel(/^Fee \(/).fill('15000');
    t.match(await asked(), 'Example settled at $3,300.00, and would come to $16,800.00');
    t.equal((await sim.deal()).owed, 3300);
    await submit(page, 'Go ahead');
    t.equal((await sim.deal()).owed, 16_800);
    assertQuiet(409);
  },
);

t.test('a payment that may be one too many asks first', needsChromium, async (t) => {
  const sim = await startCampaign(t);
  await sim.run(3);
  const { page } = await openPage(t, sim.url);
  await page.goto('/campaigns/c/deals/ada/statement');
  const asked = async (amount) => {
    await page.getByLabel('Amount').fill(amount);
    await press(page, 'Record the payment');
    const text = await page.getByRole('dialog').innerText();
    await press(page, 'Go back');
    return text;
  };
  t.match(await asked('33000'), 'more than the $3,300.00 that is left to pay');
  await page.getByLabel('Paid on').fill('2099-01-01');
  t.match(await asked('3300'), '1 Jan 2099 is still to come');
  await sim.pay('elsewhere', { amount: 3300 });
  t.match(await asked('3300'), '$3,300.00 is paid now');
  t.equal((await sim.deal()).paid, 3300);
});

t.test(
  'the deal form sets lists, choices and marks, and keeps them when saved again',
  needsChromium,
  async (t) => {
    const sim = await startCampaign(t, { deals: [{ id: 'ada', videos: [A] }] });
    const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
    await page.goto('/campaigns/c/deals/ada');
    await unfold(page, 'More on the price');
    await press(page, 'Add a row to CPM tiers');
    for (const [row, [from, rate]] of [
      ['0', '20'],
      ['50000', '12.5'],
    ].entries()) {
      await page.getByLabel('From views').nth(row).fill(from);
      await page
        .getByLabel(/^Rate per 1,000/)
        .nth(row)
        .fill(rate);
    }
    await page.getByLabel('What for').fill('Discount');
    await page.getByLabel('Amount', { exact: true }).fill('-100');
    await unfold(page, 'Delivery');
    await page.getByLabel('On a shortfall').selectOption('makeGood');
    await page.getByLabel('Make-goods').fill(`https://youtu.be/${B}`);
    await page.getByLabel('Ended').check();
    await assertAccessible();
    await submit(page, 'Save the deal');
    const stored = await sim.api.get('/collections/c');
    t.strictSame(stored.body.deals, [
      {
        id: 'ada',
        videos: [A, B],
        cpmTiers: [
          { fromViews: 0, cpm: 20 },
          { fromViews: 50_000, cpm: 12.5 },
        ],
        extras: [{ label: 'Discount', amount: -100 }],
        onShortfall: 'makeGood',
        makeGoods: [B],
        ended: true,
      },
    ]);
    await page.goto('/campaigns/c/deals/ada');
    await submit(page, 'Save the deal');
    t.equal((await sim.api.get('/collections/c')).headers.etag, stored.headers.etag);
    assertQuiet();
  },
);
