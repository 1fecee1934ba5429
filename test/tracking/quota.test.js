import fc from 'fast-check';
import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { allowance, meterAt, spend, usedOf } from '../../src/networks/youtube/quota.js';
import { planFor } from '../../src/tracking/schedule.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

const MIDNIGHT_PACIFIC = Date.parse('2027-01-05T08:00:00Z');

t.test('the quota day ends at midnight Pacific, through daylight-saving changes', async (t) => {
  const dayOf = (time) => {
    const { startsAt, resetsAt } = meterAt(undefined, Date.parse(time));
    return [iso(resetsAt), (resetsAt - startsAt) / HOUR];
  };
  t.strictSame(dayOf('2027-01-05T07:59:59Z'), ['2027-01-05T08:00:00.000Z', 24]);
  t.strictSame(dayOf('2027-03-14T12:00:00Z'), ['2027-03-15T07:00:00.000Z', 23]);
  t.strictSame(dayOf('2027-11-07T12:00:00Z'), ['2027-11-08T08:00:00.000Z', 25]);
});

t.test('no order of calls overspends a bucket or takes the reserve for deadlines', async (t) => {
  const limits = { dailyQuota: 40, refreshMs: HOUR };
  const calls = fc.array(
    fc.tuple(fc.constantFrom('milestone', 'first', 'routine'), fc.nat(10 * MINUTE)),
    { minLength: 100, maxLength: 140 },
  );
  const property = fc.property(calls, (list) => {
    let [meter, now] = [meterAt(undefined, MIDNIGHT_PACIFIC), MIDNIGHT_PACIFIC];
    for (const [purpose, wait] of list) {
      now += wait;
      if (allowance(meter, 'videos', purpose, limits, now) > 0)
        meter = spend(meter, 'videos', purpose, limits, now);
    }
    return usedOf(meter.videos) <= 38 && allowance(meter, 'videos', 'deadline', limits, now) >= 2;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 3 }));
});

t.test(
  'the second bucket is used, then old videos slow down, then young ones, then fresh ones',
  async (t) => {
    const plan = (...counts) => {
      const facts = { counts, meter: meterAt(undefined, MIDNIGHT_PACIFIC), upstream: {} };
      const { intervals, useBatch } = planFor(
        facts,
        { dailyQuota: 10_000, refreshMs: 5 * MINUTE },
        MIDNIGHT_PACIFIC,
      );
      return [useBatch, ...intervals.map((interval) => interval > 5 * MINUTE)];
    };
    t.strictSame(plan(100, 400, 500), [false, false, false, false]);
    t.strictSame(plan(200, 800, 1000), [true, false, false, false]);
    t.strictSame(plan(200, 800, 9000), [true, false, false, true]);
    t.strictSame(plan(200, 9000, 9000), [true, false, true, true]);
    t.strictSame(plan(9000, 9000, 9000), [true, true, true, true]);
  },
);

t.test('videos of many collections share full calls, each interval', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const videos = videoIds(100);
  for (let index = 0; index < 10; index++)
    await api.put(`/collections/c${index}`, { videos: videos.slice(index * 10, index * 10 + 15) });
  await runUntil(START + HOUR, MINUTE);
  t.hasStrict(youtube.calls(), { videos: 2 + 12 * 2, batchGetStats: 0, ids: 13 * 100 });
});

t.test(
  'a short quota is spread over the day, whatever the restarts, and titles stay fresh',
  async (t) => {
    const sim = await startSimulation(t, { at: MIDNIGHT_PACIFIC, env: { DAILY_QUOTA: '100' } });
    const videos = videoIds(500);
    sim.youtube.setVideo(videos[0], { hideLikes: true, hiddenAsZero: true });
    await sim.api.put('/collections/c', { videos });
    await sim.api.get('/collections/c/stats');
    for (const id of videos) sim.youtube.setVideo(id, { title: 'Renamed' });

    const quarters = [];
    for (let quarter = 1; quarter <= 4; quarter++) {
      const before = sim.youtube.calls().total;
      await sim.runUntil(MIDNIGHT_PACIFIC + quarter * 6 * HOUR - 1, 10 * MINUTE);
      quarters.push(sim.youtube.calls().total - before);
      t.hasStrict((await sim.api.get('/collections/c/stats')).body, {
        stale: false,
        videos: { likesHidden: 1 },
      });
      await sim.restart();
    }
    const calls = sim.youtube.calls();
    t.ok(
      quarters.every((count) => count >= 20 && count <= 50),
      `calls by quarter: ${quarters}`,
    );
    t.ok(calls.videos <= 100 && calls.batchGetStats <= 100 && calls.batchGetStats > 0);
    t.equal(calls.ids, calls.total * 50);
    t.hasStrict((await sim.api.get('/status')).body.quota, {
      used: calls.videos,
      batchGetStats: { used: calls.batchGetStats },
    });
    t.strictSame(
      new Set(
        (await sim.api.get('/collections/c/videos?limit=500')).body.items.map((item) => item.title),
      ),
      new Set(['Renamed']),
    );
  },
);

t.test(
  'readings go on when the second method fails, and it never decides availability',
  async (t) => {
    const sim = await startSimulation(t, { at: MIDNIGHT_PACIFIC, env: { DAILY_QUOTA: '100' } });
    const videos = videoIds(200);
    await sim.api.put('/collections/c', { videos });
    await sim.api.get('/collections/c/stats');
    sim.youtube.setFault({ kind: 'not_found', method: 'batchGetStats' });
    await sim.runUntil(MIDNIGHT_PACIFIC + 12 * HOUR, 10 * MINUTE);
    t.hasStrict((await sim.api.get('/collections/c/stats')).body, { stale: false, complete: true });
    t.hasStrict((await sim.api.get('/status')).body.upstream, {
      state: 'ok',
      batchGetStats: { state: 'rejected' },
    });

    sim.youtube.setFault({ kind: 'quota_exceeded', method: 'videos' });
    sim.youtube.setVideo(videos[0], { state: 'deleted' });
    sim.youtube.setVideo(videos[1], { views: 7 });
    await sim.runUntil(MIDNIGHT_PACIFIC + DAY + 12 * HOUR, 30 * MINUTE);
    t.hasStrict((await sim.api.get('/collections/c/videos?limit=2')).body.items, [
      { status: 'public' },
      { views: 7 },
    ]);
    sim.youtube.setFault(null);
    await sim.runUntil(MIDNIGHT_PACIFIC + 2 * DAY + HOUR, 30 * MINUTE);
    t.equal((await sim.api.get('/collections/c/stats')).body.videos.unavailable, 1);
  },
);

t.test("a huge new collection cannot cost another campaign its deadline's reading", async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t, {
    at: MIDNIGHT_PACIFIC,
    env: { DAILY_QUOTA: '40' },
  });
  const [video] = videoIds(1, 'deal');
  youtube.setVideo(video, { publishedAt: MIDNIGHT_PACIFIC - 3 * DAY + 20 * HOUR });
  await api.put('/collections/small', { deals: [{ videos: [video], cpm: 10, windowDays: 3 }] });
  await api.get('/collections/small/stats');
  const crowd = videoIds(5000);
  crowd.forEach((id, index) =>
    youtube.setVideo(id, { publishedAt: MIDNIGHT_PACIFIC - DAY + (index % 200) * 5 * MINUTE }),
  );
  await api.put('/collections/huge', { videos: crowd });
  await api.get('/collections/huge/stats');

  await runUntil(MIDNIGHT_PACIFIC + 21 * HOUR, 10 * MINUTE);
  t.hasStrict((await api.get('/collections/small/deals')).body.items, [
    { state: 'settled', evidence: [{ basis: 'measured' }] },
  ]);
  t.ok(youtube.calls().videos <= 40 && youtube.calls().batchGetStats <= 40);
  t.ok((await api.get('/collections/huge/stats')).body.videos.pending > 0);
});

t.test("a reset that comes late on YouTube's side costs minutes, not a day", async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t, { at: MIDNIGHT_PACIFIC - HOUR });
  youtube.setFault({ kind: 'quota_exceeded' });
  await api.put('/collections/c', { videos: videoIds(1) });
  await runUntil(MIDNIGHT_PACIFIC, MINUTE);
  t.equal(youtube.calls().total, 2, 'one before midnight, and one at it');
  youtube.setFault(null);
  await runUntil(MIDNIGHT_PACIFIC + 5 * MINUTE);
  t.equal((await api.get('/collections/c/stats')).status, 200);
});

t.test('the second method is taken up again after it recovers', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t, { env: { DAILY_QUOTA: '1000' } });
  await api.put('/collections/c', { videos: videoIds(200) });
  youtube.setFault({ kind: 'not_found', method: 'batchGetStats' });
  await runUntil(START + HOUR, 5 * MINUTE);
  t.equal((await api.get('/status')).body.upstream.batchGetStats.state, 'rejected');
  youtube.setFault(null);
  await runUntil(START + 2 * HOUR, 5 * MINUTE);
  t.hasStrict((await api.get('/status')).body, {
    upstream: { batchGetStats: { state: 'ok' } },
    tracker: { old: { everySeconds: 300 } },
  });
});
