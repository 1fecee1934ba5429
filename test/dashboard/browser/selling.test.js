import t from 'tap';
import { B, C } from '../../deals/campaign.js';
import { SELLER, order, startSelling } from '../../deals/sales/support.js';
import { figure, follow, needsChromium, openPage, press } from './chromium.js';

const DEALS = [
  SELLER,
  { ...SELLER, id: 'bo', creator: 'Bo Sample', videos: [B], fee: 700, codes: null },
  { id: 'cy', creator: 'Cy Placeholder', fee: 900, proposed: true },
  { id: 'di', creator: 'Di Madeup', fee: 2500, estimatedViews: 80_000, proposed: true },
];

t.test('a commission and a budget are typed, and the results follow', needsChromium, async (t) => {
  const sim = await startSelling(t, { deals: DEALS });
  await sim.send([order(1, 0, 50), order(2, 0, 2000, { codes: ['bo-2'] })]);
  const { page, assertQuiet, assertAccessible } = await openPage(t, sim.url);

  await page.goto('/campaigns/c/deals/bo');
  await page.getByLabel('Commission in per cent').fill('12,5 %');
  await page.getByText('Read as 12.5%').waitFor();
  await page.getByLabel('Promo codes').first().fill('BO-1\nBO-2');
  await assertAccessible();
  await press(page, 'Save the deal');
  await page.waitForURL('/campaigns/c/deals');
  t.hasStrict(await sim.deal('bo'), { commission: { percent: 12.5 }, owed: 950 });

  await follow(page, 'Settings');
  await page.getByLabel('Budget').fill('4k');
  await press(page, 'Save details');
  await page.waitForURL('/campaigns/c');
  t.match(await page.locator('#budget').innerText(), /\$4,000.00.*Left\s+\$2,950.00/s);
  await follow(page, 'Sales');
  t.equal(await figure(page, 'Revenue'), '$2,050.00');
  await page.locator('#sort-results-roas').click();
  await page.locator('#results th[aria-sort]', { hasText: 'ROAS' }).waitFor();
  t.same(await page.locator('#results tbody a').allInnerTexts(), ['Bo Sample', 'Ada Example']);
  await assertAccessible();

  await page.setViewportSize({ width: 360, height: 800 });
  for (const path of ['/campaigns/c', '/campaigns/c/sales', '/campaigns/c/deals/bo/statement']) {
    await page.goto(path);
    t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, path);
  }

  await page.goto('/campaigns/c/deals/bo');
  await page.getByLabel('Commission in per cent').fill('');
  await press(page, 'Save the deal');
  await page.waitForURL('/campaigns/c/deals');
  t.hasStrict(await sim.deal('bo'), { commission: undefined, owed: 700 });
  assertQuiet();
});

t.test('a proposed deal is booked on its page, as that showed it', needsChromium, async (t) => {
  const sim = await startSelling(t, { deals: DEALS });
  const { page, assertAccessible } = await openPage(t, sim.url);
  await page.goto('/campaigns/c/deals');
  await follow(page, 'Di Madeup');
  await assertAccessible();

  await sim.patch({ fee: 9000 }, '', 'di');
  await press(page, 'Book it');
  await page.getByRole('alert').getByText('so it was not booked').waitFor();
  t.equal((await sim.deal('di')).state, 'proposed', 'a changed price is not booked unseen');

  await page.reload();
  await press(page, 'Book it');
  await page.locator('#proposal').waitFor({ state: 'detached' });
  t.same([(await sim.deal('di')).state, (await sim.deal('cy')).state], ['booked', 'proposed']);
  await sim.patch({ videos: [C] }, '', 'di');
  await sim.run(31);
  await page.reload();
  await page.getByText('113% of the 80,000 expected').waitFor();
});

t.test('a link says whether it shows sales', needsChromium, async (t) => {
  const sim = await startSelling(t, { deals: DEALS });
  await sim.send([order(1, 0, 50)]);
  const { page } = await openPage(t, sim.url);
  await page.goto('/campaigns/c/links');
  await page.getByLabel('Show orders and revenue').check();
  await press(page, 'Make a link');
  await page.locator('#made', { hasText: 'without money, with sales' }).waitFor();
  t.hasStrict(await sim.items('/collections/c/shares'), [{ showSales: true, showCosts: false }]);
});
