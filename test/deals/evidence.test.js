// What a deal's figures rest on when its videos do not behave.
import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { viewsAt } from '../../src/videos/milestones.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, B, day, startCampaign } from './campaign.js';

testOnEachDatabase(
  "a deleted video's last reading and title last as long as its deal",
  async (t, database) => {
    const deals = [
      { id: 'ada', videos: [A], cpm: 50, windowDays: 10 },
      { id: 'bo', videos: [B], fee: 2000 },
    ];
    const videos = { [A]: { views: 60_000, title: 'The kettle' }, [B]: { views: 40_000 } };
    const sim = await startCampaign(t, { database, deals, videos, env: { RETENTION_DAYS: '3' } });
    await sim.run(1);
    sim.youtube.setVideo(A, { state: 'deleted' });
    await sim.run(8);
    t.hasStrict(await sim.deal(), { state: 'running', owed: 3000 });
    await sim.run(15);
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      owed: 3000,
      evidence: [{ basis: 'lastSeen', title: 'The kettle' }],
    });
    t.hasStrict(await sim.get('/collections/c/stats'), {
      impressions: 100_000,
      cost: { total: 5000, cpm: 50 },
    });
    const history = () => sim.items(`/videos/${A}/history?from=2020-01-01`);
    t.equal((await history()).length, 1, 'and no other reading does');

    await sim.api.delete('/collections/c/deals/ada?force=true');
    await sim.run(17);
    t.same(await history(), []);
    t.hasStrict((await sim.items('/collections/c/videos'))[0], { views: null, title: null });
  },
);

for (const [kind, before, after] of [
  ['members-only', { hideViews: true }, { hideViews: false }],
  ['an unlisted draft', { state: 'unlisted' }, { state: 'public' }],
  ['private', { state: 'private' }, { state: 'public' }],
  ['an unlisted stream', { state: 'unlisted', actualStartTime: day(0) }, { state: 'public' }],
]) {
  t.test(
    `the window of a video that is ${kind} first starts when it was last seen so`,
    async (t) => {
      const sim = await startCampaign(t, {
        deals: [{ ...ADA, windowDays: 7 }],
        videos: { [A]: { ...before, views: 10 } },
      });
      await sim.run(5);
      t.same(await sim.flags(), ['never_public']);
      sim.youtube.setVideo(A, after);
      await sim.run(9);
      sim.youtube.setVideo(A, { views: 90_000 });
      await sim.run(13);
      t.hasStrict(await sim.deal(), {
        state: 'settled',
        owed: 3300,
        evidence: [{ deadline: iso(day(12)) }],
      });
      t.same(await sim.flags(), []);
    },
  );
}

t.test('a video that turns members-only keeps its last views', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, windowDays: 7 }] });
  await sim.run(2);
  sim.youtube.setVideo(A, { hideViews: true });
  await sim.run(4);
  t.hasStrict(await sim.get('/collections/c/stats'), {
    impressions: 90_000,
    stale: false,
    videos: { viewsHidden: 1 },
  });
  await sim.run(8);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    owed: 3300,
    evidence: [{ basis: 'lastSeen' }],
    flags: [{ code: 'video_blocked' }],
  });
  sim.youtube.setVideo(A, { hideViews: false, views: 95_000 });
  await sim.run(9);
  t.same(
    [
      await sim.flags(),
      (await sim.get('/collections/c/stats')).impressions,
      (await sim.deal()).owed,
    ],
    [['breached'], 95_000, 3300],
  );
});

t.test("a gap is bridged only if it is no longer than the video's age", async (t) => {
  const basis = (age, gap, gone) => {
    const before = { at: age - HOUR, views: 100, goneAt: gone && age - HOUR + gap };
    const after = gone ? null : { at: age - HOUR + gap, views: 900 };
    return viewsAt(
      age,
      { before, after },
      { startedAt: 0, goneAt: null, purgedFrom: null },
      99 * DAY,
    ).basis;
  };
  t.same(
    [basis(DAY, DAY), basis(DAY, DAY + 1), basis(DAY, 3 * DAY)],
    ['interpolated', 'unknown', 'unknown'],
  );
  t.same([basis(7 * DAY, 3 * DAY), basis(7 * DAY, 3 * DAY + 1)], ['interpolated', 'unknown']);
  t.same(
    [basis(DAY, DAY, true), basis(DAY, 3 * DAY, true)],
    ['lastSeen', 'unknown'],
    'nor does a last sighting stand',
  );
});

t.test('a deal whose video was never public settles with a flag', async (t) => {
  const sim = await startCampaign(t, {
    deals: [{ ...ADA, cpm: null, fee: 7000 }],
    videos: { [A]: { state: 'unlisted' } },
  });
  await sim.run(3);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    owed: 7000,
    flags: [{ code: 'never_public' }],
  });
});

t.test('attaching a private video to a booked deal keeps its fee in the cost', async (t) => {
  const sim = await startCampaign(t, {
    deals: [{ ...ADA, videos: [] }],
    videos: { [A]: { state: 'private' } },
  });
  t.hasStrict(await sim.cost(), { total: 0, booked: 1500 });
  await sim.edit({ videos: [A] });
  t.hasStrict(await sim.cost(), { total: 1500, booked: 0, complete: true });
});

t.test('a collection that adds a video hears at once that it is unavailable', async (t) => {
  const sim = await startCampaign(t, { videos: { [A]: { state: 'deleted' } } });
  await sim.api.put('/collections/later', { videos: [A, B] });
  await sim.api.post('/collections/later/videos', { videos: [A] });
  await sim.run(1);
  const events = (await sim.items('/events')).filter(({ type }) => type === 'video.unavailable');
  t.same(
    events.map(({ collection }) => collection),
    ['c', 'later'],
  );
});
