import t from 'tap';
import { COEFFICIENTS, estimateViews } from '../../src/estimates/estimate.js';
import { MOST_LOOKUPS, lookupTable } from '../../src/estimates/lookup-queries.js';
import { leftForLookups, meterAt } from '../../src/networks/youtube/quota.js';
import { useDatabase } from '../../src/platform/db/database.js';
import { DAY, MINUTE, SECOND, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { query, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { ADA, publishAll, weekly } from './support.js';

const NO_FIGURES = { views: null, low: null, high: null, floor: null, price: null };

async function start(t, options) {
  const sim = await startSimulation(t, options);
  const estimate = (channel, more, api = sim.api) =>
    api.get(`/estimate?${new URLSearchParams({ channel, ...more })}`);
  const stored = async () =>
    (await query(sim.database, 'SELECT channel FROM lookups')).map((row) => row.channel);
  return { ...sim, estimate, stored, calls: () => sim.youtube.calls().total };
}

testOnEachDatabase('an estimate rests on the usable uploads of its format', async (t, database) => {
  const { youtube, estimate } = await start(t, { database });
  const usable = weekly(6);
  const ids = publishAll(youtube, [
    ...usable,
    { days: 6 },
    { days: 400 },
    { days: 9, views: 0 },
    { days: 9, hideViews: true },
    { days: 9, noStatistics: true },
    { days: 9, state: 'unlisted' },
    { days: 9, state: 'upcoming' },
    { days: 9, regionRestriction: { allowed: [] } },
    { days: 9, seconds: 40, shape: 'upright' },
    { days: 9, live: true },
    { days: 20, actualStartTime: START - 10 * DAY },
  ]);
  const { status, body } = await estimate('@ada');
  t.equal(status, 200);
  const counts = usable.map(({ days, views }) => ({ age: days * DAY, views }));
  t.hasStrict(body, {
    ...{ channel: '@ada', channelId: ADA, title: 'Ada Example', format: 'video' },
    ...estimateViews(counts, COEFFICIENTS.video),
    ...{ price: null, reason: null, readAt: iso(START) },
  });
  t.strictSame(
    body.uploads.map(({ video, views }) => [video, views]),
    usable.map(({ views }, place) => [ids[place], views]),
  );

  const streams = (await estimate('@ada', { format: 'stream' })).body;
  t.hasStrict(streams, NO_FIGURES);
  t.strictSame(
    streams.uploads.map(({ publishedAt }) => publishedAt),
    [iso(START - 10 * DAY)],
    'a stream counts from its start, and not while it is on air',
  );
});

t.test('the price is the views at the CPM, rounded once', async (t) => {
  const { youtube, estimate } = await start(t);
  publishAll(youtube, weekly(8));
  const priceAt = async (more) => (await estimate('@ada', more)).body.price;
  const { views } = (await estimate('@ada')).body;
  const halfUp = (units, divisor) => Math.floor((units + divisor / 2) / divisor);
  t.equal(await priceAt({ cpm: 10.05 }), halfUp(views * 1005, 1000) / 100);
  t.equal(await priceAt({ cpm: 1005, currency: 'JPY' }), halfUp(views * 1005, 1000));
  t.equal(await priceAt({ cpm: 0 }), 0);
});

t.test('a bad question is refused before any call', async (t) => {
  const { api, estimate, calls } = await start(t);
  t.equal((await api.get('/estimate')).status, 400);
  t.match((await estimate('https://www.youtube.com/c/ada')).body.detail, /give the @handle/);
  for (const more of [{ cpm: -1 }, { cpm: 'a lot' }, { format: 'reel' }, { currency: 'ZZZ' }])
    t.equal((await estimate('@ada', more)).status, 400, JSON.stringify(more));
  t.equal(calls(), 0);
});

t.test('an empty channel, and one with too few uploads, say so', async (t) => {
  const { youtube, estimate } = await start(t);
  const empty = await estimate('@mock1', { cpm: 20 });
  t.equal(empty.status, 200);
  t.hasStrict(empty.body, { ...NO_FIGURES, reason: 'This channel has no public uploads.' });

  publishAll(youtube, [...weekly(4), { days: 1 }, ...weekly(2, { days: 500 })]);
  const { body } = await estimate('@ada', { cpm: 20 });
  t.hasStrict(body, NO_FIGURES);
  t.match(body.reason, /needs 5 videos.* has 4 .*1 video under 7 days old, 2 videos over a year/);
});

testOnEachDatabase('all who ask in a day share three calls', async (t, database) => {
  const { youtube, estimate, calls, stored, clock, api, ...sim } = await start(t, { database });
  publishAll(youtube, weekly(8));
  const other = await sim.startMachine();
  youtube.setLatency(30);
  const replies = await Promise.all(
    [api, other.api, api, other.api].map((one, cpm) => estimate('@ada', { cpm }, one)),
  );
  t.strictSame(
    replies.map(({ status }) => status),
    [200, 200, 200, 200],
  );
  t.equal(calls(), 3);
  t.equal((await api.get('/status')).body.quota.used, 3, 'each is booked');

  clock.time = START + DAY - 1;
  for (const name of ['@ADA', ADA, 'youtube.com/@ada/videos'])
    t.equal((await estimate(name)).body.views, replies[0].body.views, name);
  await estimate('@ada', { format: 'short' });
  t.equal(calls(), 3);

  clock.time = START + DAY;
  const renewed = await estimate('https://www.youtube.com/user/oldada');
  t.equal(renewed.body.readAt, iso(START + DAY));
  t.equal(calls(), 6);

  await sim.runUntil(START + 2 * DAY - 1);
  t.equal((await stored()).length, 3, 'by its user name, its handle and its id');
  await sim.runUntil(START + 2 * DAY);
  t.strictSame(await stored(), [], 'it goes though nobody asks again');
});

t.test('that there is no such channel is kept for ten minutes', async (t) => {
  const { youtube, estimate, calls, clock } = await start(t);
  t.hasStrict((await estimate('@ada')).body, { status: 404, code: 'channel_not_found' });
  publishAll(youtube, weekly(5));
  clock.time += 10 * MINUTE - 1;
  t.equal((await estimate('@ada')).status, 404);
  t.equal(calls(), 1);
  clock.time += 1;
  t.equal((await estimate('@ada')).status, 200);
});

testOnEachDatabase('the oldest lookups make room for new ones', async (t, database) => {
  const { estimate, stored } = await start(t, { database });
  const rows = Array.from({ length: MOST_LOOKUPS }, (_, place) => ({
    channel: `@old${place}`,
    readAt: START - 1 - place,
    lookup: { state: 'missing' },
  }));
  await useDatabase(database, {}, (db) => db.transaction((tx) => lookupTable.put(tx, rows)));
  await estimate('@new');
  const kept = await stored();
  t.equal(kept.length, MOST_LOOKUPS);
  t.ok(kept.includes('@new'));
  t.notOk(kept.includes(rows.at(-1).channel));
});

t.test('the claim of a worker that died is waited for, and then taken over', async (t) => {
  const { estimate, service, clock, calls, startMachine } = await start(t);
  await service.services.write.claimLookup({ channel: '@sample', now: START, forMs: MINUTE });
  const impatient = await startMachine({}, { youtubeCallMs: 25 });
  t.equal((await estimate('@sample', {}, impatient.api)).body.code, 'estimate_unavailable');
  t.equal(calls(), 0);
  clock.time += MINUTE;
  t.equal((await estimate('@sample')).status, 200);
});

t.test('a failed call is not repeated, and pauses lookups but no reading', async (t) => {
  for (const [before, method] of ['channels', 'playlistItems', 'videos'].entries()) {
    const { api, youtube, estimate, calls, clock } = await start(t);
    youtube.setFault({ kind: 'backend', method, count: 1 });
    const failed = await estimate('@sample');
    t.match(failed.body, { code: 'estimate_unavailable', detail: /YouTube failed to answer/ });
    t.equal(failed.headers['retry-after'], '1');
    t.equal((await estimate('@sample2')).status, 503);
    t.equal(calls(), before + 1, method);

    await api.put('/collections/a', { videos: videoIds(1) });
    t.equal((await api.get('/collections/a/stats')).status, 200);
    const { upstream } = (await api.get('/status')).body;
    t.hasStrict(upstream, { state: 'ok', channels: { state: 'ok' } });
    clock.time += SECOND;
    t.equal((await estimate('@sample')).status, 200, 'the probe goes on to a whole lookup');
  }
});

t.test('while readings are paused, only stored lookups are answered', async (t) => {
  const { api, youtube, estimate, calls } = await start(t);
  await estimate('@sample');
  youtube.setFault({ kind: 'key_invalid' });
  await api.put('/collections/a', { videos: videoIds(1) });
  await api.get('/collections/a/stats');
  const made = calls();
  t.match((await estimate('@sample2')).body, { status: 503, detail: /API key is wrong/ });
  t.equal((await estimate('@sample')).status, 200);
  t.equal(calls(), made);
});

t.test('lookups spend a twentieth of the quota, and begin none that they cannot end', async (t) => {
  const { api, estimate, calls, clock } = await start(t, { env: { DAILY_QUOTA: '160' } });
  for (const name of ['@sample1', '@sample2']) t.equal((await estimate(name)).status, 200);
  const refused = await estimate('@sample3');
  t.equal(refused.body.code, 'estimate_unavailable');
  t.equal(calls(), 6, 'of eight');
  const resetsAt = Date.parse((await api.get('/status')).body.quota.resetsAt);
  t.equal(Number(refused.headers['retry-after']), (resetsAt - START) / SECOND);
  clock.time = resetsAt;
  t.equal((await estimate('@sample3')).status, 200);
});

t.test('lookups leave the reserves, and half the pace of routine readings', async (t) => {
  const meter = meterAt(undefined, START);
  const noon = (meter.startsAt + meter.resetsAt) / 2;
  const leftAfter = (routine, now) => {
    meter.videos.spent.routine = routine;
    return leftForLookups(meter, 10_000, now);
  };
  // A quarter is reserved, which leaves 7,500. Half of their pace for half a day is 1,875.
  t.equal(leftAfter(0, noon), 500);
  t.equal(leftAfter(7500 - 1875 - 10, noon), 10);
  t.equal(leftAfter(7500, meter.resetsAt - 1), 0);
});
