import t from 'tap';
import { ADA, publishAll, weekly } from '../../estimates/support.js';
import {
  figure,
  follow,
  needsChromium,
  openPage,
  press,
  pressInVain,
  startEditing,
} from './chromium.js';

const count = (number) => number.toLocaleString('en-US');
const button = (page, name) => page.getByRole('button', { name, exact: true });

t.test('from a handle to a booked deal, in two clicks', needsChromium, async (t) => {
  const others = [{ id: 'bo', creator: 'Bo Sample', fee: 5 }];
  const sim = await startEditing(t, { name: 'Tokyo', currency: 'JPY', deals: others });
  const { page, api, youtube, stored, clock } = sim;
  clock.time += 1;
  await api.put('/collections/later', { name: 'Later', currency: 'USD', videos: [] });
  publishAll(youtube, weekly(8, { title: '<img src=x onerror=alert(1)>' }));
  youtube.setChannel(ADA, { title: '<b>Ada</b> "Example"' });
  const expected = (await api.get('/estimate?channel=@ada&cpm=2500.5&currency=JPY')).body;

  await page.goto('/');
  await follow(page, 'Estimate');
  await sim.assertAccessible();
  await page.getByLabel('Channel').fill('https://www.youtube.com/@ada');
  await page.getByLabel('Your CPM').fill('2500.5');
  await press(page, 'Estimate');
  await page.getByText(`${count(expected.low)} to ${count(expected.high)}`).waitFor();
  await page.waitForLoadState();
  await page.locator('select[name=campaign]').selectOption('a');
  t.ok(await button(page, 'Propose this deal').isDisabled(), 'the form is for another campaign');
  t.equal(await page.getByLabel('Your CPM').inputValue(), '', 'that CPM was in dollars');
  await page.getByLabel('Your CPM').fill('2500.5');
  await press(page, 'Estimate');
  await page.getByLabel('Fee in JPY').waitFor();
  t.equal(await figure(page, 'Safe guarantee'), count(expected.floor));
  t.equal(await figure(page, 'Price'), `¥${count(expected.price)}`);
  t.equal(await page.locator('rect.upload').count(), 8);
  await page.getByText('The figures as a table').click();
  t.equal(await page.getByRole('link', { name: '<img src=x' }).count(), 8);
  await sim.assertAccessible();

  await button(page, 'Propose this deal').dblclick();
  await button(page, 'Book it').waitFor();
  const [bo, terms, ...more] = (await stored()).deals;
  t.hasStrict(bo, others[0]);
  t.strictSame(more, []);
  t.hasStrict(terms, {
    creator: '<b>Ada</b> "Example"',
    channel: '@ada',
    fee: expected.price,
    guaranteedViews: expected.floor,
    estimatedViews: expected.views,
    proposed: true,
  });
  t.notOk(terms.deliverables);
  await sim.assertAccessible();

  await press(page, 'Book it');
  await page.locator('#offer').getByText('booked', { exact: true }).waitFor();
  delete terms.proposed;
  t.strictSame((await stored()).deals[1], terms);
  sim.assertQuiet();
});

t.test('a lost reply or a stale page makes no second deal', needsChromium, async (t) => {
  const { page, api, stored, assertAccessible } = await startEditing(t, {
    currency: 'USD',
    videos: [],
  });
  await page.goto('/book?channel=@sample&format=short&cpm=5');
  await api.put('/collections/a/deals/sample', { creator: 'Someone else', fee: 1 });
  await page.getByLabel('Fee in USD').fill('1.5k');
  await press(page, 'Propose this deal');
  await page.getByText('this click added nothing').waitFor();
  t.equal(await page.getByLabel('Fee in USD').inputValue(), '1.5k');
  await assertAccessible();

  await pressInVain(page, '/collections/a/deals', 'Propose this deal');
  await press(page, 'Propose this deal');
  await button(page, 'Book it').waitFor();
  const { deals } = await stored();
  t.equal(deals.length, 2);
  t.hasStrict(deals, [
    { creator: 'Someone else', fee: 1 },
    { creator: 'Sample', fee: 1500, deliverables: [{ format: 'short' }] },
  ]);
});

t.test('on a phone in the dark, with no campaign yet', needsChromium, async (t) => {
  const { url, stored } = await startEditing(t);
  const phone = { viewport: { width: 360, height: 740 }, colorScheme: 'dark' };
  const { page, assertAccessible, assertQuiet } = await openPage(t, url, phone);
  await page.goto('/book?channel=@sample.with.a.rather.long.name&cpm=20');
  await assertAccessible();
  await page.getByLabel('Name of the campaign').fill('Spring launch');
  await page.getByLabel('Currency').fill('eur');
  await press(page, 'Make the campaign');
  // The page's clock stands still, so that the second tap is always within the pause.
  await button(page, 'Propose this deal').waitFor();
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(60_000);
  await press(page, 'Propose this deal');
  await button(page, 'Book it').click({ force: true });
  t.ok(await button(page, 'Book it').isDisabled(), 'a double tap does not book it');
  await page.clock.resume();
  t.hasStrict(await stored('spring-launch'), { currency: 'EUR', deals: [{ proposed: true }] });
  await page.getByText('The figures as a table').click();
  await assertAccessible();
  t.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  assertQuiet();
});

t.test('the page shows its new deal under any name, and the budget', needsChromium, async (t) => {
  const namesake = { id: 'bo', creator: 'Bo Sample', channel: '@another', fee: 900 };
  const sim = await startEditing(t, { currency: 'USD', budget: 1000, deals: [namesake] });
  const { page } = sim;
  await page.goto('/book?channel=@sample&cpm=20');
  await page.getByText('$100.00 left of $1,000.00').waitFor();
  await page.locator('#proposal [name=creator]').fill('Bo Sample');
  await page.getByLabel('Fee in USD').fill('400');
  await press(page, 'Propose this deal');
  await page.getByText('Proposals exceed the budget').waitFor();

  await sim.api.patch('/collections/a/deals/sample', { fee: 27_000 });
  await press(page, 'Book it');
  await page.getByText('so it was not booked').waitFor();
  t.equal((await sim.stored()).deals[1].proposed, true);
  await page.reload();
  await page.getByText('A fee of $27,000.00').waitFor();
  await press(page, 'Book it');
  await page.getByText('Over budget').waitFor();
  t.hasStrict((await sim.stored()).deals, [{ id: 'bo' }, { fee: 27_000, proposed: undefined }]);
});
