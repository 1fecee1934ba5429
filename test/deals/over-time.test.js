import { readFileSync } from 'node:fs';
import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { AMEND } from './campaign.js';

const manual = readFileSync(new URL('../../docs/deals.md', import.meta.url), 'utf8');
const example = JSON.parse(/collections\/spring -d '([^']+)'/.exec(manual)[1]);
const [terms] = example.deals;
const [video] = terms.videos;
const [second] = videoIds(1);
const day = (days) => START + days * DAY;

/** On default settings. The tracker gets to look twice a day. */
async function startDeal(t, { deal = terms, views = 50_000, database } = {}) {
  const sim = await startSimulation(t, { database });
  const { api, youtube } = sim;
  youtube.setVideo(video, { publishedAt: START, views });
  await api.put('/collections/c', { ...example, deals: [deal] });
  await api.get('/collections/c/stats');
  return {
    ...sim,
    run: (days) => sim.runUntil(day(days), 12 * HOUR),
    edit: (change, query = '') =>
      api.put(`/collections/c/deals/${terms.id}${query}`, { ...deal, ...change }),
    deal: async () => (await api.get('/collections/c/deals')).body.items[0],
    // Flags have tests of their own.
    events: async () =>
      (await api.get('/collections/c/events')).body.items
        .map((event) => event.type)
        .filter((type) => type !== 'deal.flagged'),
  };
}

testOnEachDatabase(
  "the manual's example: 90,000 views owe 3,300, whatever comes later",
  async (t, database) => {
    const sim = await startDeal(t, { database });
    t.hasStrict(await sim.deal(), {
      state: 'running',
      owed: 2500,
      guarantee: { status: 'pending', shortfall: 50_000 },
    });
    await sim.run(27);
    sim.youtube.setVideo(video, { views: 90_000 });
    await sim.run(30);
    t.strictSame(
      await sim.events(),
      ['deal.guarantee_missed', 'deal.settled'],
      'with nobody reading',
    );
    sim.youtube.setVideo(video, { views: 900_000 });
    await sim.run(90);
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      views: 90_000,
      owed: 3300,
      guarantee: { status: 'missed', shortfall: 10_000 },
      evidence: [
        {
          video,
          deadline: iso(day(30)),
          basis: 'measured',
          after: { at: iso(day(30)), views: 90_000 },
        },
      ],
    });
    t.hasStrict((await sim.api.get('/collections/c/stats')).body.cost, {
      currency: 'USD',
      total: 3300,
      complete: true,
      cpv: 3300 / 900_000,
    });
    t.hasStrict((await sim.api.get('/collections/c/creators')).body.items, [
      { creator: terms.creator, cost: { total: 3300 } },
    ]);

    await sim.edit({ fee: 1000 }, AMEND);
    t.hasStrict(await sim.deal(), { state: 'settled', owed: 2800 }, 'a fee corrected on day 90');
    t.strictSame(await sim.events(), ['deal.guarantee_missed', 'deal.settled', 'deal.amended']);

    const refused = { status: 409, body: { code: 'settlement_at_risk' } };
    t.hasStrict(await sim.edit({ windowDays: 14 }), refused, 'its readings are gone');
    t.hasStrict(await sim.api.put('/collections/c', { deals: [] }), refused);
    t.hasStrict(await sim.api.delete('/collections/c'), refused);
    t.equal((await sim.deal()).owed, 2800);
    t.equal((await sim.api.delete('/collections/c?force=true')).status, 204);
  },
);

t.test("the manual's example: 200,000 views owe the cap", async (t) => {
  const sim = await startDeal(t);
  sim.youtube.setVideo(video, { views: 200_000 });
  await sim.run(1);
  t.strictSame(await sim.events(), ['deal.guarantee_met']);
  await sim.run(30);
  sim.youtube.setVideo(video, { views: 10 });
  await sim.run(32);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    views: 200_000,
    owed: 4000,
    effectiveCpm: 20,
    guarantee: { status: 'met' },
  });
  t.strictSame(await sim.events(), ['deal.guarantee_met', 'deal.settled']);
});

testOnEachDatabase(
  "the manual's example: with no reading near the deadline, it waits for evidence or agreement",
  async (t, database) => {
    const sim = await startDeal(t, { database });
    const unresolved = {
      state: 'unresolved',
      views: null,
      owed: null,
      guarantee: { status: 'unknown', shortfall: null },
    };
    const correct = (views) =>
      sim.api.post(`/readings${AMEND}`, { readings: [{ video, at: iso(day(30)), views }] });
    await sim.run(26);
    sim.clock.time = day(34);
    await sim.run(35);
    t.hasStrict(await sim.deal(), unresolved);
    t.hasStrict((await sim.api.get('/collections/c/stats')).body.cost, {
      total: null,
      complete: false,
      cpm: null,
    });

    await correct(90_000);
    t.hasStrict(await sim.deal(), { state: 'settled', owed: 3300, evidence: [{ imported: true }] });
    await correct(90_000);
    await correct(110_000);
    t.equal((await sim.api.get('/collections/c/stats')).body.cost.total, 3700);
    await sim.api.delete(`/videos/${video}/readings?at=${iso(day(30))}&keepSettled=false`);
    t.hasStrict(await sim.deal(), unresolved);
    await sim.edit({ agreed: { owed: 3000, note: 'By phone' } }, AMEND);
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      views: null,
      owed: 3000,
      agreed: { note: 'By phone' },
    });
    t.strictSame(await sim.events(), [
      'deal.guarantee_missed',
      'deal.settled',
      'deal.reopened',
      'deal.guarantee_met',
      'deal.settled',
      'deal.amended',
      'deal.reopened',
      'deal.settled',
      'deal.amended',
    ]);
  },
);

t.test('a booked deal never settles', async (t) => {
  const sim = await startDeal(t, { deal: { ...terms, videos: [] } });
  await sim.run(100);
  t.hasStrict(await sim.deal(), { state: 'booked', owed: 0, guarantee: { status: 'pending' } });
  t.hasStrict((await sim.api.get('/collections/c/stats')).body.cost, { total: 0, booked: 1500 });
  t.strictSame(await sim.events(), []);
});

t.test('a deal whose two videos come 45 days apart settles on both', async (t) => {
  const sim = await startDeal(t, { deal: { ...terms, expectedVideos: 2 }, views: 60_000 });
  await sim.run(45);
  t.hasStrict(await sim.deal(), { state: 'running', guarantee: { status: 'pending' } });
  sim.youtube.setVideo(video, { views: 999_999 });
  sim.youtube.setVideo(second, { publishedAt: day(45), views: 45_000 });
  await sim.edit({ videos: [video, second] });
  await sim.run(76);
  t.hasStrict(await sim.deal(), { state: 'settled', views: 105_000, owed: 3600 });
  t.strictSame(await sim.events(), ['deal.guarantee_met', 'deal.settled']);
});

t.test('a deal whose video was deleted on day 20 settles on its last reading', async (t) => {
  const sim = await startDeal(t);
  await sim.run(20);
  sim.youtube.setVideo(video, { state: 'deleted' });
  await sim.run(60);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    owed: 2500,
    evidence: [{ basis: 'lastSeen', before: { at: iso(day(20)) } }],
  });
});

t.test('a window of its own gets its own reading, and changing it reopens the deal', async (t) => {
  const sim = await startDeal(t, {
    deal: { ...terms, windowDays: 3, startsAt: { [video]: iso(day(0.5)) } },
  });
  await sim.run(4);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    evidence: [{ deadline: iso(day(3.5)), basis: 'measured' }],
  });
  await sim.api.post('/readings', { readings: [{ video, at: iso(day(3.5) - 1), views: 1 }] });
  t.equal((await sim.deal()).views, 50_000, "an import does not override YouTube's reading");
  await sim.edit({ windowDays: 5 }, AMEND);
  t.equal((await sim.deal()).state, 'running');
  sim.youtube.setVideo(video, { views: 70_000 });
  await sim.run(6);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2900 });
  t.strictSame(await sim.events(), [
    'deal.guarantee_missed',
    'deal.settled',
    'deal.reopened',
    'deal.guarantee_missed',
    'deal.settled',
    'deal.amended',
  ]);
});

t.test('sending a sheet again keeps ids, settlements and the name', async (t) => {
  const sim = await startDeal(t);
  await sim.run(70);
  const { body } = await sim.api.put(
    `/collections/c${AMEND}`,
    `Creator,Link,Fee\n${terms.creator},https://youtu.be/${video},$2000\n`,
  );
  t.hasStrict(body, { name: example.name, deals: [{ ...terms, fee: 2000 }] });
  t.hasStrict(await sim.deal(), { id: terms.id, state: 'settled', owed: 3000 });
  for (const format of ['csv', 'xlsx']) {
    const before = await sim.api.get('/collections/c');
    const sent = await sim.api.put(
      '/collections/c',
      (await sim.api.get(`/collections/c/report.${format}`)).bytes,
    );
    t.equal(sent.headers.etag, before.headers.etag, `its own ${format} export changes nothing`);
  }
});

t.test('a settled deal cannot be emptied or taken over by accident', async (t) => {
  const sim = await startDeal(t);
  await sim.run(31);
  const next = { creator: terms.creator, videos: [second], fee: 10 };
  t.equal((await sim.api.put(`/collections/c/deals/${terms.id}`, { fee: 1600 })).status, 409);
  t.equal((await sim.api.put('/collections/c', { deals: [next] })).status, 409);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2500 });
});

testOnEachDatabase(
  'a video that may have been back by its deadline is not paid on its last sighting',
  async (t, database) => {
    const sim = await startDeal(t, { database, deal: { ...terms, windowDays: 7 } });
    sim.youtube.setVideo(video, { state: 'private' });
    await sim.run(1);
    sim.youtube.setVideo(video, { state: 'public', views: 500_000 });
    sim.clock.time = day(8);
    await sim.run(9);
    t.hasStrict(await sim.deal(), { state: 'unresolved', views: null });
  },
);

t.test('publishing a video again does not lengthen its window', async (t) => {
  const sim = await startDeal(t);
  sim.youtube.setVideo(video, { state: 'unlisted' });
  await sim.run(6);
  sim.youtube.setVideo(video, { state: 'public', publishedAt: day(6) });
  await sim.run(7);
  t.equal((await sim.deal()).evidence[0].deadline, iso(day(30)));
});

t.test("an unlisted draft's window starts again when it is published", async (t) => {
  const sim = await startDeal(t);
  sim.youtube.setVideo(second, { state: 'unlisted', publishedAt: START, views: 12 });
  await sim.edit({ videos: [second], windowDays: 7 });
  await sim.run(8);
  sim.youtube.setVideo(second, { state: 'public', publishedAt: day(8), views: 100_000 });
  await sim.run(16);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    owed: 3500,
    evidence: [{ deadline: iso(day(15)) }],
  });
  t.strictSame((await sim.events()).slice(2), [
    'deal.settled',
    'deal.reopened',
    'deal.guarantee_met',
    'deal.settled',
    'deal.amended',
  ]);
});

t.test('a guarantee that is raised is announced when it is met again', async (t) => {
  const sim = await startDeal(t, { deal: { ...terms, guaranteedViews: 10_000 } });
  await sim.edit({ guaranteedViews: 100_000 });
  sim.youtube.setVideo(video, { views: 200_000 });
  await sim.run(1);
  t.strictSame(await sim.events(), ['deal.guarantee_met', 'deal.guarantee_met']);
});
