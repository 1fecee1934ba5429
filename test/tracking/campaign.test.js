import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { runCli } from '../support/cluster.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const [video, other] = videoIds(2);
const PUBLISHED = START - 7 * MINUTE;
const day = (days) => PUBLISHED + days * DAY;

/** The tracker looks every `step`, and the routine readings alone would miss each milestone. */
async function startCampaign(t, { env, ...options } = {}) {
  const sim = await startSimulation(t, {
    env: { RETENTION_DAYS: '60', REFRESH_SECONDS: '25200', ...env },
    ...options,
  });
  sim.youtube.setVideo(video, { publishedAt: PUBLISHED });
  await sim.api.put('/collections/c', { videos: [video] });
  await sim.api.get('/collections/c/stats');
  const get = async (path) => (await sim.api.get(path)).body;
  return Object.assign(sim, {
    get,
    run: (days) => sim.runUntil(START + days * DAY, 4 * HOUR),
    skipTo: (days) => (sim.clock.time = START + days * DAY),
    viewsAtDay: async (index = 0) => (await get('/collections/c/videos')).items[index].viewsAtDay,
  });
}
const bases = (viewsAtDay) => Object.values(viewsAtDay).map((figure) => figure.basis);

testOnEachDatabase(
  'over 35 days each milestone is measured, and survives thinning',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    await sim.run(8);
    t.strictSame(bases(await sim.viewsAtDay()), ['measured', 'measured', 'pending', 'pending']);
    await sim.run(35);
    for (const [days, figure] of Object.entries(await sim.viewsAtDay())) {
      const at = day(Number(days)) + 7 * MINUTE;
      t.hasStrict(figure, {
        basis: 'measured',
        views: sim.youtube.countsAt(video, at).views,
        after: { at: iso(at) },
      });
    }
    const { items } = await sim.get(
      `/videos/${video}/history?from=${iso(day(9))}&to=${iso(day(13))}`,
    );
    t.equal(items.length, 4, 'old history is one reading a day');

    sim.youtube.setVideo(other, { publishedAt: PUBLISHED });
    await sim.run(40);
    await sim.api.post('/collections/c/videos', { videos: [other] });
    t.strictSame(
      bases(await sim.viewsAtDay(1)),
      ['unknown', 'unknown', 'unknown', 'unknown'],
      'added late',
    );
  },
);

t.test('down across day 7 for a day it is interpolated, and for a week unknown', async (t) => {
  const brief = await startCampaign(t);
  await brief.run(6.5);
  brief.skipTo(7.5);
  await brief.run(8);
  const { basis, views, before, after } = (await brief.viewsAtDay())[7];
  const share = (day(7) - Date.parse(before.at)) / (Date.parse(after.at) - Date.parse(before.at));
  t.strictSame(
    [basis, views],
    ['interpolated', Math.round(before.views + share * (after.views - before.views))],
  );

  const long = await startCampaign(t);
  await long.run(3.5);
  long.skipTo(10.5);
  await long.run(11);
  t.hasStrict((await long.viewsAtDay())[7], { basis: 'unknown', views: null });
});

t.test('with the default retention, day 1 expires and /status says when', async (t) => {
  const sim = await startCampaign(t, { env: { RETENTION_DAYS: '' } });
  t.strictSame((await sim.get('/status')).retention, {
    days: 30,
    oldestReadingAt: iso(START),
    firstDropAt: iso(START + 30 * DAY),
    dropped: false,
  });
  await sim.run(35);
  t.strictSame(bases(await sim.viewsAtDay()), ['expired', 'measured', 'measured', 'measured']);
  t.ok(Date.parse((await sim.get(`/videos/${video}/history`)).items[0].at) >= START + 5 * DAY);
});

t.test("a premiere's days count from its actual start", async (t) => {
  const sim = await startCampaign(t);
  sim.youtube.setVideo(other, { state: 'upcoming', publishedAt: PUBLISHED - 9 * DAY });
  await sim.api.post('/collections/c/videos', { videos: [other] });
  t.strictSame(bases(await sim.viewsAtDay(1)), ['pending', 'pending', 'pending', 'pending']);
  await sim.run(1);
  sim.youtube.setVideo(other, { state: 'public', actualStartTime: day(1) });
  await sim.run(3);
  t.hasStrict((await sim.viewsAtDay(1))[1], {
    basis: 'measured',
    after: { at: iso(START + 2 * DAY) },
  });
});

testOnEachDatabase(
  'a video that vanishes for weeks makes one event each way, with two workers',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    await sim.startMachine();
    await sim.api.put('/collections/second', { videos: [video] });
    await sim.run(3);
    const { impressions } = await sim.get('/collections/c/stats');
    sim.youtube.setVideo(video, { state: 'private' });
    await sim.run(24);
    t.hasStrict(await sim.get('/collections/c/stats'), {
      impressions,
      complete: false,
      stale: false,
      videos: { counted: 1, unavailable: 1 },
    });
    sim.youtube.setVideo(video, { state: 'public' });
    await sim.run(25);
    sim.youtube.setVideo(video, { state: 'unlisted' });
    await sim.run(26);

    t.hasStrict((await sim.viewsAtDay())[14], { basis: 'lastSeen', views: impressions });
    for (const id of ['c', 'second']) {
      const { items } = await sim.get(`/collections/${id}/events`);
      t.strictSame(
        items.map((event) => event.type),
        ['video.unavailable', 'video.restored', 'video.unlisted'],
      );
      t.strictSame(
        (await sim.get(`/collections/${id}/events?after=${items[0].id}`)).items,
        items.slice(1),
      );
    }
  },
);

t.test(
  "an unavailable video's counts and title go when its reading passes retention",
  async (t) => {
    const sim = await startCampaign(t, { env: { RETENTION_DAYS: '3' } });
    sim.youtube.setVideo(video, { state: 'deleted' });
    await sim.run(4);
    t.hasStrict(await sim.get('/collections/c/stats'), {
      impressions: null,
      videos: { counted: 0, unavailable: 1 },
    });
    t.equal((await sim.get('/collections/c/videos')).items[0].title, null);
  },
);

testOnEachDatabase(
  'a video that left costs nothing, and keeps its history until retention ends',
  async (t, database) => {
    const sim = await startCampaign(t, { database, env: { RETENTION_DAYS: '10' } });
    await sim.run(2);
    await sim.api.put('/collections/c', { videos: [] });
    const calls = sim.youtube.calls().total;
    await sim.run(8);
    t.equal(sim.youtube.calls().total, calls);
    await sim.api.put('/collections/c', { videos: [video] });
    t.equal((await sim.viewsAtDay())[1].basis, 'measured');
    await sim.api.delete('/collections/c');
    await sim.run(14);
    t.equal((await sim.api.get(`/videos/${video}/history`)).status, 404);
  },
);

testOnEachDatabase(
  'history carries each video forward, and records counts that fall',
  async (t, database) => {
    const at = Date.parse('2026-11-15T23:00:00Z');
    const { api, youtube, runUntil } = await startSimulation(t, {
      database,
      at,
      env: { REFRESH_SECONDS: '3600' },
    });
    youtube.setVideo(video, { views: 100, likes: 5, comments: 1 });
    youtube.setVideo(other, { views: 10, hideLikes: true, commentsOff: true });
    await api.put('/collections/c', { videos: [video, other] });
    await api.get('/collections/c/stats');
    youtube.setVideo(video, { views: 90 });
    youtube.setVideo(other, { state: 'deleted' });
    await runUntil(at + 90 * MINUTE, 30 * MINUTE);

    const { body } = await api.get(
      `/collections/c/history?step=hour&from=${iso(at - HOUR)}&limit=3`,
    );
    t.strictSame(body.items, [
      { at: iso(at - HOUR), impressions: null, engagements: null, counted: 0 },
      { at: iso(at), impressions: 110, engagements: 6, counted: 2 },
      { at: iso(at + HOUR), impressions: 100, engagements: 6, counted: 2 },
    ]);
    t.match(body.countingChanges, [{ from: '2026-11-16' }]);
    const rest = (await api.get(`/collections/c/history?step=hour&after=${body.next}`)).body;
    t.strictSame([rest.items.map((item) => item.at), rest.next], [[iso(at + 90 * MINUTE)], null]);
    t.strictSame((await api.get(`/collections/c/history?to=${iso(at)}`)).body.countingChanges, []);
  },
);

testOnEachDatabase(
  'past readings are imported, and each that is not says why',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    sim.skipTo(10);
    const reading = (at, views, id = video) => ({ video: id, at: iso(at), views });
    const post = async (...readings) => (await sim.api.post('/readings', { readings })).body;
    const result = await post(
      reading(day(7), 1),
      reading(day(7), 700),
      reading(day(11), 1),
      reading(day(-60), 1),
      reading(day(7), 1, other),
      reading(START, 1),
    );
    t.equal(result.imported, 1);
    t.strictSame(
      result.skipped.map((entry) => [entry.pointer, entry.code]),
      [
        ['/readings/0', 'duplicate'],
        ['/readings/2', 'future'],
        ['/readings/3', 'too_old'],
        ['/readings/4', 'untracked'],
        ['/readings/5', 'from_youtube'],
      ],
    );
    t.hasStrict((await sim.viewsAtDay())[7], { views: 700, basis: 'measured', imported: true });
    t.hasStrict(
      (
        await sim.api.post(
          '/readings',
          `Video,Date,Views\n${video},${iso(day(7))},"7,500"\n${other},${iso(day(7))},"1,000,000"\n`,
        )
      ).body,
      {
        imported: 1,
        replaced: 1,
        skipped: [{ row: 3, code: 'untracked' }],
      },
    );
    t.equal((await sim.viewsAtDay())[7].views, 7500);
    t.equal((await sim.api.delete(`/videos/${video}/readings?at=${iso(START)}`)).status, 404);
    t.equal((await sim.api.delete(`/videos/${video}/readings?at=${iso(day(7))}`)).status, 204);
    t.equal((await sim.viewsAtDay())[7].basis, 'unknown');
  },
);

t.test('shortening retention says what it deletes, and needs --yes', async (t) => {
  const at = Date.now() - 10 * DAY;
  const sim = await startCampaign(t, { at });
  await sim.runUntil(at + 9 * DAY, 9 * DAY);
  const shorten = (...flags) =>
    runCli(['retention', '5', ...flags], { DATABASE_URL: sim.database });
  const kept = async () => (await sim.get(`/videos/${video}/history`)).items.length;
  t.match(
    (await shorten()).stdout,
    /from 60 to 5 days deletes 1 readings of 1 videos[^]*Nothing was changed/,
  );
  await sim.runUntil(at + 9 * DAY + MINUTE);
  t.equal(await kept(), 2);
  await shorten('--yes');
  await sim.runUntil(at + 9 * DAY + 2 * MINUTE);
  t.equal(await kept(), 1);
});

testOnEachDatabase(
  'a count that an imported reading leaves out is carried forward in history',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    const { likes, comments } = sim.youtube.countsAt(video, START);
    sim.skipTo(1);
    await sim.api.post('/readings', { readings: [{ video, at: iso(START + HOUR), views: 777 }] });
    t.hasStrict((await sim.get('/collections/c/history')).items.at(-1), {
      impressions: 777,
      engagements: likes + comments,
    });
  },
);
