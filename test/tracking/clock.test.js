import t from 'tap';
import { DAY, HOUR, MINUTE, SECOND, iso } from '../../src/platform/time.js';
import { judgeReply, steadyTime } from '../../src/platform/clock.js';
import { A, B, day, startCampaign } from '../deals/campaign.js';
import { testOnEachDatabase } from '../support/databases.js';

const deals = [{ id: 'ada', videos: [A], cpm: 20, windowDays: 2 }];
const start = (t, options) =>
  startCampaign(t, { deals, videos: { [A]: { views: 10_000 } }, ...options });

/** The service's clock is wrong by `ms` for six seconds. The mock's is too, if it `follows`. */
async function jump(sim, ms, { follows = false, meanwhile } = {}) {
  const shift = (by) => {
    sim.clock.time += by;
    if (!follows) sim.youtube.setClock({ advanceSeconds: -by / SECOND });
  };
  shift(ms);
  await sim.runUntil(sim.clock.time + 6 * SECOND, 3 * SECOND);
  await meanwhile?.();
  shift(-ms);
}

testOnEachDatabase(
  'a clock that runs two days ahead settles nothing, and says so',
  async (t, database) => {
    const sim = await start(t, { database });
    await sim.run(0.5);
    await jump(sim, 2 * DAY, {
      async meanwhile() {
        t.match((await sim.get('/status')).clock, {
          state: 'ahead',
          skewSeconds: 172_800,
          detail: /Set the clock/,
        });
        t.match((await sim.api.get('/service')).body, 'The clocks disagree');
        await sim.edit({ fee: 0 });
        t.equal((await sim.deal()).state, 'running');
      },
    });
    await sim.run(1);
    t.hasStrict((await sim.get('/status')).clock, { state: 'ok', detail: null });
    sim.youtube.setVideo(A, { views: 10_900 });
    await sim.runUntil(day(2));
    t.hasStrict(await sim.settlements(), [
      { owed: 218, at: iso(day(2)), evidence: [{ basis: 'measured' }] },
    ]);
  },
);

t.test('a clock that runs 45 days ahead purges nothing', async (t) => {
  const sim = await start(t);
  await sim.api.put('/collections/loose', { videos: [B] });
  await sim.run(1);
  await sim.api.delete('/collections/loose');
  const kept = async () =>
    Promise.all(
      [A, B].map(
        async (id) => (await sim.items(`/videos/${id}/history?to=${iso(day(1) - 1)}`))?.length,
      ),
    );
  const before = await kept();
  t.ok(before.every((count) => count > 0));
  await jump(sim, 45 * DAY);
  t.same(await kept(), before);
});

for (const ms of [HOUR, 2 * DAY, -2 * DAY]) {
  for (const restart of [false, true]) {
    t.test(
      `tracking goes on after a jump of ${ms / HOUR} hours${restart ? ', and a restart' : ''}`,
      async (t) => {
        const sim = await start(t);
        await sim.run(0.25);
        const spent = (await sim.get('/status')).quota.used;
        await jump(sim, ms, {
          meanwhile: () => sim.api.post('/collections/c/videos', { videos: [B] }),
        });
        if (restart) await sim.restart();
        sim.youtube.setVideo(A, { views: 20_000 });
        await sim.runUntil(sim.clock.time + 10 * MINUTE, 5 * MINUTE);
        t.hasStrict(await sim.items('/collections/c/videos'), [
          { views: 20_000 },
          { views: 90_000 },
        ]);
        const { quota, tracker } = await sim.get('/status');
        t.ok(tracker.running && quota.used > spent, "the day's spending is not forgotten");
        t.ok(Date.parse(quota.resetsAt) < sim.clock.time + DAY);
        const times = (await sim.items(`/videos/${A}/history?from=2020-01-01&to=2030-01-01`)).map(
          ({ at }) => Date.parse(at),
        );
        t.ok(
          times.every((at) => at >= day(0) && at <= sim.clock.time),
          'every reading has a true time',
        );
      },
    );
  }
}

t.test('what was stamped in the future is undone once both clocks are right', async (t) => {
  const sim = await start(t);
  await sim.run(1);
  await jump(sim, DAY, { follows: true });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 200 });
  await sim.run(1.5);
  t.equal((await sim.deal()).state, 'running');
  sim.youtube.setVideo(A, { views: 10_900 });
  await sim.run(2);
  t.same(await sim.flags(), ['amended']);
  t.same(
    (await sim.settlements()).map(({ owed }) => owed),
    [200, 218],
  );
});

t.test("moving the mock's clock alone moves the counts, and no deadline", async (t) => {
  const sim = await startCampaign(t, { deals, videos: { [A]: { views: null } } });
  for (const [days, state] of [
    [10, 'behind'],
    [-9.5, 'behind'],
    [-1, 'ahead'],
  ]) {
    const { now } = sim.youtube.setClock({ advanceSeconds: days * 86_400 });
    await sim.runUntil(sim.clock.time + 5 * MINUTE);
    t.equal(
      (await sim.get('/collections/c/stats')).impressions,
      sim.youtube.countsAt(A, Date.parse(now) + 5 * MINUTE).views,
    );
    t.same([(await sim.deal()).state, (await sim.get('/status')).clock.state], ['running', state]);
  }
});

t.test('with a refused key, history is still purged on time', async (t) => {
  const sim = await startCampaign(t, { deals: [], env: { RETENTION_DAYS: '2' } });
  await sim.api.put('/collections/c', { videos: [A] });
  await sim.get('/collections/c/stats');
  sim.youtube.setFault({ kind: 'key_invalid' });
  await sim.run(3);
  t.same(await sim.items(`/videos/${A}/history?from=2020-01-01`), []);
});

t.test('a deal that is settled while the clock is ahead is due by the true time', async (t) => {
  const sim = await start(t);
  await sim.run(0.5);
  await jump(sim, 45 * DAY, { meanwhile: () => sim.edit({ ended: true, agreed: { owed: 5 } }) });
  t.ok(Math.abs(Date.parse((await sim.deal()).dueAt) - day(30.5)) < 10 * MINUTE);
});

t.test('a reply that was held up is not taken for the present, and undoes nothing', async (t) => {
  const sim = await start(t);
  await sim.run(2);
  const [at, steadyAt] = [day(2) - 3 * MINUTE, steadyTime() - 3 * MINUTE];
  await sim.service.services.write.recordReply({
    method: 'videos',
    ids: [A],
    answers: [],
    at,
    date: at,
    steadyAt,
  });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 200, evidence: [{ basis: 'measured' }] });
});

t.test("Google's own date is believed when ours is behind too", async (t) => {
  const readAt = (source) =>
    judgeReply(undefined, { at: day(0), date: day(2) }, { ageMs: 0, isReal: source === 'youtube' })
      .readAt;
  t.same([readAt('youtube'), readAt('custom')], [day(2), day(0)]);
});
