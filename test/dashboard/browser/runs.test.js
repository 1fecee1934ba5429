// Month-end: from a schedule in the form to a paid run, and what the creator sees of it.
import { readFile } from 'node:fs/promises';
import t from 'tap';
import { bill, rowsOf, startPaying } from '../../payables/support.js';
import { figure, follow, needsChromium, openPage, press, pressInVain } from './chromium.js';

const ALL = '/payables?by=9999-12-31';

/** Presses a button that ends in a new page. */
const submit = (page, name) => Promise.all([page.waitForEvent('load'), press(page, name)]);

async function download(page, name) {
  const [file] = await Promise.all([page.waitForEvent('download'), follow(page, name)]);
  return { name: file.suggestedFilename(), text: await readFile(await file.path(), 'utf8') };
}

t.test('bills are ticked, made into a file, and marked paid', needsChromium, async (t) => {
  const sim = await startPaying(t);
  await sim.give('usd', 'ada', { email: 'ada@example.com' });
  const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
  await page.goto(ALL);
  await page.getByLabel('Tick all on this page').check();
  await page.getByLabel('Tick all of Cy Placeholder').uncheck();
  t.match(await page.locator('#ticked').innerText(), '3 bills: $1,950.50 and €200.00');
  await assertAccessible();
  await submit(page, 'Make a run');
  const [run, url] = [page.url().split('/').at(-1), page.url()];
  await assertAccessible();

  await page.locator('#files').getByRole('link', { name: 'Bo Sample' }).first().click();
  await page.getByLabel('Email').fill('bo@example');
  await press(page, 'Save the details');
  t.match(await page.getByRole('alert').innerText(), /not one email address/);
  await page.getByLabel('Email').fill('bo@example.com');
  await submit(page, 'Save the details');
  await assertAccessible();

  await page.goto(url);
  const wise = await download(page, 'Download Wise');
  t.equal(wise.name, `${run}-wise.csv`);
  t.same(
    rowsOf(wise.text)
      .map((row) => `${row.recipientEmail} ${row.amount} ${row.targetCurrency}`)
      .sort(),
    ['ada@example.com 1500.50 USD', 'ada@example.com 200.00 EUR', 'bo@example.com 450.00 USD'],
  );
  await follow(page, 'Set up Xero');
  await page.getByLabel('Order of dates').selectOption('day-first');
  await page.getByLabel('Xero account code').fill('400');
  await page.getByLabel('Xero tax rate').fill('No VAT');
  await assertAccessible();
  await submit(page, 'Save the settings');
  t.match((await download(page, 'Download Xero')).text, ',400,No VAT,');

  await page.getByLabel(/to Bo Sample was paid/).uncheck();
  assertQuiet(400);
  await pressInVain(page, '/runs/', 'Mark the run paid');
  await submit(page, 'Mark the run paid');
  await page.getByText('The payments of this run are recorded.').waitFor();
  t.same((await sim.get('/payments')).items.map(({ amount }) => amount).sort(), [1500.5, 200]);
  await page.goto(ALL);
  t.equal(await figure(page, 'To pay in USD'), '$520.00');
});

t.test(
  'a page from before a change makes no run, and pays none unseen',
  needsChromium,
  async (t) => {
    const sim = await startPaying(t);
    const { page } = await openPage(t, sim.url);
    await page.goto(ALL);
    await page.getByLabel('Tick all of Bo Sample').check();
    await sim.api.patch('/collections/usd/deals/bo', { fee: 1000 });
    await press(page, 'Make a run');
    t.match(await page.getByRole('alert').innerText(), '$500.00 now, and not $450.00');
    t.same((await sim.get('/runs')).items, []);

    await sim.api.put('/runs/jan', { bills: [bill('usd', 'cy')] });
    await page.goto('/payables/runs/jan');
    await sim.api.put('/collections/usd/deals/cy/payments/by-hand', { amount: 70 });
    await press(page, 'Mark the run paid');
    t.match(await page.getByRole('dialog').innerText(), 'recorded as paid outside this run');
    await press(page, 'Go back');
    t.equal((await sim.deal('usd', 'cy')).paid, 70);
    await page.reload();
    t.match(await page.locator('#changed').innerText(), 'Its files are withheld');
    t.equal(await page.getByRole('link', { name: /^Download/ }).count(), 0);
  },
);

t.test(
  'a preset gives a campaign its schedule, and a new deal starts with it',
  needsChromium,
  async (t) => {
    const sim = await startPaying(t);
    const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
    await page.goto('/campaigns/eur/edit');
    await page.getByText('A schedule of payment').click();
    await page
      .getByLabel('Fill in a usual schedule')
      .selectOption({ label: 'Half on booking, half 15 days after publication' });
    await submit(page, 'Save details');
    await page.goto('/campaigns/eur/new-deal');
    await page.getByLabel(/^Creator/).fill('Di Madeup');
    await page.getByLabel(/^Fee \(/).fill('1000');
    await page.getByLabel('Per cent', { exact: true }).first().fill('30');
    await assertAccessible();
    await submit(page, 'Save the deal');
    t.strictSame((await sim.deal('eur', 'di-madeup')).instalments, [
      { on: 'booking', percent: 30 },
      { on: 'publication', percent: 50, netDays: 15 },
    ]);
    assertQuiet();
  },
);

t.test('the creator opens their link on a phone', needsChromium, async (t) => {
  const sim = await startPaying(t);
  await sim.api.put('/collections/usd/deals/bo/payments/1', { amount: 450, note: 'Private' });
  const { page } = await openPage(t, sim.url);
  await page.goto('/campaigns/usd/deals/bo/statement');
  await press(page, 'Make a link');
  await page.locator('#made').waitFor();
  const phone = await openPage(t, sim.url, { viewport: { width: 360, height: 740 } });
  await phone.page.goto(await page.locator('#made-secret').inputValue());
  const text = await phone.page.locator('body').innerText();
  t.match(text, /Statement for Bo Sample.*50% on booking.*\$450\.00/s);
  t.notMatch(text, /Private|Acme|Payables/);
  t.equal(await phone.page.evaluate(() => document.documentElement.scrollWidth), 360);
  await phone.assertAccessible();
  phone.assertQuiet();
});

t.test('ticks outlast a payment that is recorded beside them', needsChromium, async (t) => {
  const sim = await startPaying(t);
  const { page } = await openPage(t, sim.url);
  await page.goto(ALL);
  await page.getByLabel('Tick all on this page').check();
  await page.locator('summary', { hasText: 'Cy Placeholder' }).click();
  await submit(page, 'Record the payment');
  await page.getByText('3 bills: $1,950.50 and €200.00').waitFor();
  t.equal((await sim.deal('usd', 'cy')).paid, 70);
  await page.goto('/campaigns/usd/deals/cy');
  t.match(await page.locator('main').innerText(), '$70.00 has already been paid');
});
