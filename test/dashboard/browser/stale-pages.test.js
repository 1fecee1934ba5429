// Pages that were opened before a colleague's change.
import t from 'tap';
import { A, ADA, B, startCampaign } from '../../deals/campaign.js';
import { needsChromium, openPage, press, startEditing } from './chromium.js';

const questionOn = (page) => page.getByRole('dialog').innerText();

t.test('on Payables, a payment is held against its own deal', needsChromium, async (t) => {
  const bo = { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 9500, windowDays: 2 };
  const sim = await startCampaign(t, { deals: [ADA, bo] });
  await sim.run(3);
  await sim.pay('deposit', { amount: 300 });
  const [{ page: first }, { page: second }] = [
    await openPage(t, sim.url),
    await openPage(t, sim.url),
  ];
  for (const page of [first, second]) await page.goto('/payables?by=9999-12-31');
  async function payBo(page) {
    const form = page.locator('form[data-url*="/deals/bo/"]');
    await page.locator('details', { has: form }).locator('summary').click();
    await form.getByRole('button', { name: 'Record the payment' }).click();
    return form;
  }

  await (await payBo(first)).waitFor({ state: 'detached' });
  await payBo(second);
  t.match(await questionOn(second), '$9,500.00 is paid now, and this adds $9,500.00');
  await press(second, 'Go back');
  t.hasStrict(await sim.items('/collections/c/deals'), [{ paid: 300 }, { paid: 9500 }]);
});

t.test('what was typed for a deal that has left Payables is told', needsChromium, async (t) => {
  const bo = { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 9500, windowDays: 2 };
  const sim = await startCampaign(t, { deals: [ADA, bo] });
  await sim.run(3);
  const { page } = await openPage(t, sim.url);
  await page.goto('/payables?by=9999-12-31');
  for (const summary of await page.locator('summary').all()) await summary.click();
  const formOf = (id) => page.locator(`form[data-url*="/deals/${id}/"]`);
  await formOf('bo').getByLabel('Reference').fill('Wire 7');
  await sim.api.put('/collections/c/deals/bo/payments/theirs', { amount: 9500 });
  await formOf('ada').getByRole('button', { name: 'Record the payment' }).click();
  await page.getByText('You had also typed “Wire 7”').waitFor();
  t.hasStrict(await sim.items('/collections/c/deals'), [{ paid: 3300 }, { paid: 9500 }]);
});

t.test('a payment asks before it goes to a deal that has changed', needsChromium, async (t) => {
  const bo = { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 9500, windowDays: 2 };
  const sim = await startCampaign(t, { deals: [ADA, bo] });
  const { page } = await openPage(t, sim.url);
  await page.goto('/campaigns/c/deals/bo/statement');
  await sim.api.put('/collections/c', {
    deals: [
      { ...ADA, id: 'bo' },
      { ...bo, id: 'ada' },
    ],
  });
  await page.getByText('Record a payment').click();
  await page.getByLabel('Amount').fill('100');
  await press(page, 'Record the payment');
  t.match(await questionOn(page), `it is with Ada Example for the post ${A}`);
  await press(page, 'Go back');
  t.hasStrict(await sim.items('/collections/c/deals'), [{ paid: 0 }, { paid: 0 }]);

  await press(page, 'Record the payment');
  await press(page, 'Go ahead');
  await page.getByRole('button', { name: 'Void the payment of $100.00' }).waitFor();
  t.hasStrict(await sim.deal('bo'), { creator: 'Ada Example', paid: 100 });
});

t.test('Delete says what the campaign holds now', needsChromium, async (t) => {
  const { page, api, stored } = await startEditing(t, { videos: [] });
  await page.goto('/campaigns/a/edit');
  await api.put('/collections/a', { deals: [{ fee: 1 }, { fee: 2 }, { fee: 3 }] });
  await press(page, 'Delete the campaign');
  await press(page, 'Yes, delete the campaign');
  await page.getByText('It now has 3 deals').waitFor();
  await press(page, 'Go back');
  t.equal((await stored()).deals.length, 3);
});

t.test('a flag that has grown worse is shown before it is set aside', needsChromium, async (t) => {
  const sim = await startCampaign(t);
  await sim.run(3);
  await sim.pay('one', { amount: 3301 });
  const { page } = await openPage(t, sim.url);
  await page.goto('/campaigns/c/deals/ada/statement');
  await sim.pay('two', { amount: 3300 });
  await page.locator('summary', { hasText: 'Set aside' }).click();
  await page.getByLabel('Why it does not matter').fill('Rounding');
  await press(page, 'Set it aside');
  t.match(await questionOn(page), /has changed.*3,301/);
  await press(page, 'Go back');
  t.same(await sim.flags(), ['overpaid']);
});
