// A breach stays on record after it is mended.
import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, AMEND, day, startCampaign } from './campaign.js';

const LINK = 'https://kettle.example/ada';
const TERMS = { ...ADA, windowDays: 10, mustContain: [LINK] };

async function startChecked(t, terms, options) {
  const videos = { [A]: { description: `${LINK} ADA20`, views: 10_000, title: 'The kettle' } };
  const sim = await startCampaign(t, { deals: [{ ...TERMS, ...terms }], videos, ...options });
  return Object.assign(sim, {
    /** The change is first seen on that day. */
    async on(days, changes) {
      await sim.run(days - 0.25);
      sim.youtube.setVideo(A, changes);
      await sim.run(days);
    },
    statement: async () =>
      (await sim.api.get('/campaigns/c/deals/ada/statement')).body.replace(/\s+/g, ' '),
  });
}
const gap = (from, to, views) => ({ from: iso(day(from)), to: to && iso(day(to)), views });

testOnEachDatabase('a link that was missing for days stays flagged', async (t, database) => {
  const sim = await startChecked(t, {}, { database });
  await sim.on(2, { description: '' });
  await sim.on(3, { views: 30_000 });
  t.same(await sim.flags(), ['check_failed'], 'a day is no breach');
  t.strictSame((await sim.deal()).checks[0].gaps, [gap(2, null, 20_000)]);
  await sim.on(7, { description: LINK, views: 50_000 });
  await sim.edit({ fee: 1000, videos: [A], paidPromotion: true });
  await sim.run(11);

  const { state, flags, checks } = await sim.deal();
  t.equal(state, 'settled');
  t.match(flags, [{ code: 'breached', detail: '5 days' }]);
  t.hasStrict(checks[0], { status: 'present', checkedUntil: iso(day(10)) });
  t.strictSame(checks[0].gaps, [gap(2, 7, 40_000)]);
  t.same(await sim.items('/deals?payable=due'), []);
  const page = await sim.statement();
  t.match(
    page,
    'Missing from 6 Jan 2027, 12:00 UTC to 11 Jan 2027, 12:00 UTC (5 days). It gained 40,000 views meanwhile: 80% of those in its window.',
  );
  t.match(page, /was present.*Checking ended on 14 Jan 2027/);
  t.notMatch(page, 'Seen from');
});

for (const [kind, away, back, flag] of [
  ['private', { state: 'private' }, { state: 'public' }, 'video_unavailable'],
  ['unlisted', { state: 'unlisted' }, { state: 'public' }, 'video_unlisted'],
  ['members-only', { membersOnly: true }, { membersOnly: null }, 'video_blocked'],
  ['blocked', { regionRestriction: { allowed: [] } }, { regionRestriction: null }, 'video_blocked'],
])
  t.test(`a video that was ${kind} for days stays flagged`, async (t) => {
    const sim = await startChecked(t);
    await sim.on(2, away);
    t.same(await sim.flags(), [flag]);
    await sim.on(7, { ...back, views: 10_500 });
    await sim.run(11);
    t.same(await sim.flags(), ['breached']);
    t.strictSame((await sim.deal()).evidence[0].gaps, [gap(2, 7, 500)]);
    t.strictSame((await sim.settlements())[0].evidence[0].gaps, [gap(2, 7, 500)]);
    t.match(await sim.statement(), /Not public from 6 Jan.*4\.8% of those/);
    t.notMatch(await sim.statement(), 'Seen from');
  });

t.test('short gaps add up, and those at the same time count once', async (t) => {
  const sim = await startChecked(t, { mustContain: [LINK, 'ADA20'] });
  for (const [start, flags] of [
    [1, []],
    [3, ['breached']],
  ]) {
    await sim.on(start, { description: '', state: 'unlisted' });
    await sim.on(start + 0.75, { description: `${LINK} ADA20`, state: 'public' });
    t.same(await sim.flags(), flags);
  }
});

t.test('a video is flagged as unlisted only within the days to keep it', async (t) => {
  const sim = await startChecked(t, { keepDays: 5 });
  await sim.on(6, { state: 'unlisted', description: '' });
  await sim.run(11);
  t.same([await sim.flags(), (await sim.deal()).evidence[0].gaps], [[], []]);

  const early = await startChecked(t, { keepDays: 5 });
  await early.on(2, { state: 'unlisted' });
  await early.run(11);
  t.same(await early.flags(), ['video_unlisted', 'breached']);
  t.strictSame((await early.deal()).evidence[0].gaps, [gap(2, 5, 0)]);
  t.match(await early.statement(), 'to 9 Jan 2027, 12:00 UTC, when checking ended (3 days)');
});

t.test('a mistaken edit of the days to keep loses no gap', async (t) => {
  const sim = await startChecked(t);
  await sim.on(4, { description: '' });
  await sim.on(7, { description: LINK });
  await sim.run(11);
  await sim.edit({ keepDays: 2 }, AMEND);
  await sim.run(12);
  t.same(await sim.flags(), []);
  await sim.edit({}, AMEND);
  t.same(await sim.flags(), ['breached']);
  t.strictSame((await sim.deal()).checks[0].gaps, [gap(4, 7, 0)]);
});

t.test('nor does taking a requirement out and putting it back', async (t) => {
  const sim = await startChecked(t);
  await sim.on(2, { description: '' });
  await sim.on(7, { description: LINK });
  await sim.edit({ mustContain: [] });
  t.same(await sim.flags(), []);
  await sim.edit({});
  t.same(await sim.flags(), ['breached']);
});

t.test('a breach follows a requirement that is only spelt another way', async (t) => {
  const sim = await startChecked(t, { mustContain: [LINK, 'ADA20'] });
  await sim.on(2, { description: '' });
  await sim.on(7, { description: `${LINK} ADA20` });
  for (const [mustContain, flags] of [
    [[`${LINK}/`], ['breached']],
    [['www.kettle.example/ada'], ['breached']],
    [['ada20'], ['breached']],
    [[`${LINK}-2`, 'ADA'], []],
  ]) {
    await sim.edit({ mustContain });
    t.same(await sim.flags(), flags, mustContain.join());
  }
});

t.test('a gap does not grow while its requirement is taken out', async (t) => {
  const sim = await startChecked(t);
  await sim.on(2, { description: '' });
  await sim.run(2.5);
  await sim.edit({ mustContain: [] });
  await sim.on(3, { description: LINK });
  await sim.run(8);
  await sim.edit({});
  await sim.run(9);
  t.same([await sim.flags(), (await sim.deal()).checks[0].gaps], [[], [gap(2, 2.5, 0)]]);
});

t.test('a gap goes on if its requirement is put back and still missing', async (t) => {
  const sim = await startChecked(t);
  await sim.on(2, { description: '' });
  await sim.edit({ mustContain: [] });
  await sim.on(3, { views: 30_000 });
  await sim.edit({});
  await sim.run(4);
  t.strictSame((await sim.deal()).checks[0].gaps, [gap(2, null, 20_000)]);
});

t.test('a breach that was set aside comes back once, when it is over', async (t) => {
  const sim = await startChecked(t);
  await sim.on(1, { state: 'unlisted' });
  await sim.run(3);
  await sim.api.put('/collections/c/deals/ada/dismissals/breached', {});
  await sim.run(7);
  t.same(await sim.flags(), ['video_unlisted']);
  await sim.on(8, { state: 'public' });
  t.match((await sim.deal()).flags, [{ code: 'breached', detail: '7 days' }]);
});

t.test('a deleted video has no link present, and its statement names it', async (t) => {
  const sim = await startChecked(t);
  await sim.on(2, { state: 'deleted' });
  t.hasStrict(await sim.deal(), {
    checks: [{ status: 'unknown', checkedUntil: null }],
    evidence: [{ status: 'unavailable', gaps: [gap(2, null, null)] }],
  });
  t.match(await sim.statement(), /The kettle.*found unavailable on 6 Jan 2027/);
});

t.test('nothing is a gap before the video is public', async (t) => {
  const videos = { [A]: { state: 'unlisted', description: '' } };
  const sim = await startCampaign(t, { deals: [TERMS], videos });
  await sim.run(4);
  sim.youtube.setVideo(A, { state: 'public', description: LINK });
  await sim.run(6);
  const { checks, evidence, flags } = await sim.deal();
  t.same([checks[0].gaps, evidence[0].gaps, flags], [[], [], []]);
});

t.test('a link that comes and goes keeps a bounded record', async (t) => {
  const sim = await startChecked(t);
  for (let turn = 0; turn < 50; turn++) {
    sim.youtube.setVideo(A, { description: turn % 2 ? LINK : '' });
    await sim.runUntil(sim.clock.time + HOUR);
  }
  const { gaps } = (await sim.deal()).checks[0];
  t.same([gaps.length, gaps.at(-1).to], [20, iso(day(2) + 2 * HOUR)]);
  t.ok(Date.parse(gaps[0].from) < day(0) + DAY);
});

t.test('a share link shows no gap', async (t) => {
  const sim = await startChecked(t);
  await sim.on(2, { state: 'unlisted' });
  await sim.run(5);
  const { url } = (await sim.api.post('/collections/c/shares', { showCosts: true })).body;
  t.notMatch((await sim.api.get(new URL(url).pathname)).body, /Not public|breach/i);
});
