import t from 'tap';
import { DAY, HOUR, iso } from '../../../src/platform/time.js';
import { A, B, C, LINK, ada, startWatching } from '../../tracking/watching-support.js';
import { follow, needsChromium, openPage, press } from './chromium.js';
import { chooseKind, unfold } from './forms.js';

const NASTY = '<img src=x onerror=alert(1)>';

t.test(
  'a deal is booked by its channel, given its upload, and warned of',
  needsChromium,
  async (t) => {
    const sim = await startWatching(t, []);
    const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
    const submit = (name) => Promise.all([page.waitForEvent('load'), press(page, name)]);
    await page.goto('/campaigns/c');
    await follow(page, 'Add a deal');
    await page.getByLabel(/^Creator/).fill('Ada');
    await chooseKind(page, 'Guarantee');
    await page.getByLabel('Guaranteed views').fill('200k');
    await unfold(page, 'Watching');
    await page.getByLabel(/^Channel/).fill('youtube.com/c/ada');
    await page.getByLabel('Description must contain').fill(`${LINK}\n#ad\n`);
    await press(page, 'Save the deal');
    t.match(await page.getByRole('alert').innerText(), '@handle');
    await page.getByLabel(/^Channel/).fill('https://www.youtube.com/@ada/videos');
    await submit('Save the deal');
    t.has(await sim.deal(), { channel: '@ada', mustContain: [LINK, '#ad'] });

    sim.upload(A, `${NASTY} #ad`, { title: NASTY, finalViews: 20_000 });
    sim.upload(B, '', { title: 'Unrelated' });
    await sim.pass(HOUR);
    await follow(page, 'Ada');
    await assertAccessible();
    await submit('Set aside Unrelated');
    await submit(`Accept ${NASTY}`);
    await sim.pass(HOUR);
    await sim.pass(7 * DAY);
    await page.reload();
    const text = await page.locator('main').innerText();
    for (const words of [
      'Guarantee at risk',
      `missing ${LINK}`,
      `The line is “${NASTY} #ad”`,
      'forecast to have',
    ])
      t.match(text, words);
    t.match(await page.locator('#chart').innerText(), 'Guarantee of 200,000');
    await assertAccessible();
    assertQuiet(400);
  },
);

t.test('a re-upload takes the place of a settled deal’s dead copy', needsChromium, async (t) => {
  const sim = await startWatching(t, [{ ...ada, fee: 0, cpm: 20, windowDays: 2 }]);
  sim.upload(A, LINK, { title: 'First copy', views: 2000 });
  await sim.pass(DAY / 2, 6 * HOUR);
  sim.youtube.setVideo(A, { state: 'deleted' });
  sim.upload(B, LINK, { title: 'Second copy', views: 50_000 });
  sim.upload(C, LINK, { title: 'Teaser', seconds: 30, shape: 'upright' });
  await sim.pass(1.75 * DAY, 6 * HOUR);
  const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
  const submit = (name) => Promise.all([page.waitForEvent('load'), press(page, name)]);
  await page.goto('/campaigns/c/deals/ada/statement');
  await assertAccessible();
  t.match(await page.locator('#uploads').innerText(), /Second copy[^]*Teaser Short/);
  await press(page, /Use Second copy in place of .First copy/);
  t.match(await page.getByRole('dialog').innerText(), 'settled at $40.00');
  await submit('Go ahead');
  await submit('Set aside Teaser');
  await sim.pass(DAY, 3 * HOUR);
  t.has(await sim.deal(), { state: 'settled', videos: [B], owed: 1000, flags: { length: 0 } });
  assertQuiet(409);
});

t.test('an import is removed, and an agreed deal ended', needsChromium, async (t) => {
  const sim = await startWatching(t, []);
  const publishedAt = sim.clock.time - 10 * DAY;
  const deals = [A, B].map((video, place) => ({
    id: `d${place}`,
    videos: [video],
    cpm: 10,
    windowDays: 7,
  }));
  for (const [video, title] of [
    [A, 'Kettle'],
    [B, 'Whisk'],
  ])
    sim.youtube.setVideo(video, { publishedAt, title });
  deals.push({ id: 'agreed', videos: [C], windowDays: 3000, agreed: { owed: 70 } });
  await sim.api.put('/collections/c', { deals });
  await sim.api.get('/collections/c/stats');
  const at = iso(publishedAt + 7 * DAY);
  await sim.api.post('/readings', { readings: [A, B].map((video) => ({ video, at, views: 900 })) });

  const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
  const submit = (name) => Promise.all([page.waitForEvent('load'), press(page, name)]);
  await page.goto('/campaigns/c/readings');
  await assertAccessible();
  await press(page, /Remove this import for Whisk/);
  await press(page, 'Yes, remove the import');
  await page.getByText('settled at $9.00').waitFor();
  await submit('Go ahead');
  await page.goto('/campaigns/c/deals/agreed/statement');
  await submit('End it and settle');
  t.same(
    (await sim.api.get('/collections/c/deals')).body.items.map(({ state }) => state),
    ['settled', 'unresolved', 'settled'],
  );
  assertQuiet(409);
});
