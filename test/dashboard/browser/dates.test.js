import t from 'tap';
import { date, time } from '../../../src/dashboard/format.js';
import { DAY } from '../../../src/platform/time.js';
import { REEL, TIKTOK } from '../../networks/support.js';
import { videoIds } from '../../support/api.js';
import { needsChromium, press, startEditing } from './chromium.js';
import { faultOf } from './forms.js';

const [A, B, C] = videoIds(3);

const save = (page) => Promise.all([page.waitForEvent('load'), press(page, 'Save the deal')]);

t.test('dates are typed or picked, and never guessed', needsChromium, async (t) => {
  const deal = {
    id: 'ada',
    videos: [A, B, C],
    fee: 100,
    startsAt: { [A]: '2027-01-02T03:04:05.678Z', [C]: '2027-01-01T00:00:00.000Z' },
    publishBy: '2027-09-03T00:00:00.000Z',
    deliverables: [
      { format: 'video', count: 3 },
      { format: 'other', deliveredAt: '2027-01-03T10:20:30.400Z' },
    ],
    instalments: [{ on: 'date', percent: 10, at: '2027-02-01T01:02:03.004Z' }],
  };
  const { page, stored, assertAccessible, assertQuiet } = await startEditing(t, { deals: [deal] });
  await page.goto('/campaigns/a/deals/ada');
  t.equal(await page.getByLabel(`Start of ${A}`).inputValue(), '2 Jan 2027, 03:04 UTC');
  t.equal(await page.getByLabel(`Start of ${C}`).inputValue(), '1 Jan 2027');
  await page.getByLabel(`Start of ${B}`).fill('3 Jan 2027, 09:00 UTC');
  const from = page.getByLabel('Publish from');
  await from.fill('03/05/2027');
  await press(page, 'Save the deal');
  t.equal(await faultOf(from), 'Is that 3 May 2027 or 5 Mar 2027?');
  await assertAccessible();
  await press(page, '5 Mar 2027');

  await press(page, 'Add a row to Instalments');
  const row = page.locator('.instalment').last();
  await row.getByLabel('Due on').selectOption('date');
  await row.getByLabel('Per cent').fill('20');
  await row.locator('[type=date]').fill('2027-09-30');
  t.match(await row.getByLabel('Its date').inputValue(), /^30 Sept? 2027$/);
  await page.locator('[data-part=counted]').first().selectOption('Yes');
  await save(page);
  t.strictSame((await stored()).deals, [
    {
      ...deal,
      startsAt: { ...deal.startsAt, [B]: '2027-01-03T09:00:00.000Z' },
      publishFrom: '2027-03-05T00:00:00.000Z',
      deliverables: [{ ...deal.deliverables[0], counted: true }, deal.deliverables[1]],
      instalments: [...deal.instalments, { on: 'date', percent: 20, at: '2027-09-30' }],
    },
  ]);
  assertQuiet();
});

t.test('a filter takes a date as the pages write it', needsChromium, async (t) => {
  const { page, assertQuiet } = await startEditing(t);
  await page.goto('/payables/paid');
  const to = page.getByLabel('To', { exact: true });
  await page.getByLabel('From').fill('3 May 2027');
  await to.fill('soon');
  await press(page, 'Show');
  t.equal(
    await faultOf(page.locator('[name=to]')),
    'This is not a date. Write it like 3 May 2027.',
  );
  await page.locator('[name=to]').fill('2027-06-01');
  await press(page, 'Show');
  await page.waitForURL('/payables/paid?from=2027-05-03&to=2027-06-01');
  t.equal(await to.inputValue(), '1 Jun 2027');
  assertQuiet(400);
});

t.test('the picker opens on the day that is typed', needsChromium, async (t) => {
  const { page, assertQuiet } = await startEditing(t);
  await page.goto('/payables/paid');
  await page.locator('[name=to]').fill('3 May 2027');
  const picker = page.locator('.date', { has: page.locator('[name=to]') }).locator('[type=date]');
  await picker.click();
  await picker.and(page.locator(':open')).waitFor();
  t.equal(await picker.inputValue(), '2027-05-03');
  assertQuiet();
});

t.test('a count that is not taken is marked in its own row', needsChromium, async (t) => {
  const { page, api, clock } = await startEditing(t, { videos: [TIKTOK, REEL] });
  await page.goto('/counts');
  const views = page.locator('[data-part=views]').last();
  const at = page.getByLabel('Counted on');
  await views.fill('900');
  await at.fill(date(clock.time));
  await press(page, 'Save the counts');
  t.match(await faultOf(at), 'Give the time of day too');
  await at.fill(time(clock.time + DAY));
  await press(page, 'Save the counts');
  t.match(await faultOf(views), 'Not saved');
  await at.fill(time(clock.time));
  await Promise.all([page.waitForEvent('load'), press(page, 'Save the counts')]);
  t.equal((await api.get('/collections/a/stats')).body.impressions, 900);
});
