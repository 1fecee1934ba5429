import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { START } from '../support/simulation.js';
import { A, B, LINK, ada, startWatching } from '../tracking/watching-support.js';

/** A deal that has had its video for an hour. */
async function startLive(t, terms, video) {
  const sim = await startWatching(t, []);
  sim.upload(A, LINK, video);
  await sim.api.put('/collections/c/deals/ada', { ...ada, videos: [A], ...terms });
  await sim.pass(HOUR);
  const edit = (changes, ms = HOUR) => {
    sim.youtube.setVideo(A, changes);
    return sim.pass(ms);
  };
  return { ...sim, edit, check: async () => (await sim.deal()).checks.at(-1) };
}

t.test('a removed link keeps its last line, and a near miss says why', async (t) => {
  const { check, edit, flags, api } = await startLive(t);
  await edit({ description: '', views: 500 });
  const seen = { firstSeenAt: iso(START + HOUR), lastSeenAt: iso(START + HOUR) };
  const missing = {
    video: A,
    requirement: LINK,
    status: 'missing',
    ...seen,
    missingSince: iso(START + 2 * HOUR),
    gaps: [{ from: iso(START + 2 * HOUR), to: null, views: 0 }],
    checkedUntil: null,
  };
  t.strictSame(await check(), { ...missing, line: LINK, nearMiss: null });
  await edit({ description: 'Hello\nkettle.example/ADA' });
  t.strictSame(await check(), {
    ...missing,
    line: 'kettle.example/ADA',
    nearMiss: 'its letter case differs',
  });

  await api.put('/collections/c/deals/ada/dismissals/check_failed', { note: 'Asked' });
  await edit({ description: LINK });
  t.has(await check(), { status: 'present', firstSeenAt: seen.firstSeenAt, missingSince: null });
  await edit({ description: '' });
  t.same(await flags(), ['check_failed'], 'a second removal is not covered by the dismissal');
});

t.test('an absent label is unknown, and neither fails nor mends a check', async (t) => {
  const { check, edit, events } = await startLive(t, { paidPromotion: true });
  t.has(await check(), { requirement: 'paidPromotion', status: 'unknown' });
  t.same(await events(), []);
  for (const [paidPromotion, status] of [
    [false, 'missing'],
    [null, 'unknown'],
    [false, 'missing'],
    [true, 'present'],
  ]) {
    await edit({ paidPromotion });
    t.equal((await check()).status, status);
  }
  t.same(await events(), ['deal.check_failed', 'check_failed', 'deal.check_restored']);
});

t.test('checks last for keepDays, which may outlast the window', async (t) => {
  for (const [keepDays, status] of [
    [undefined, 'present'],
    [5, 'missing'],
  ]) {
    const { check, edit, pass } = await startLive(t, { windowDays: 2, keepDays });
    await pass(3 * DAY);
    await edit({ description: '' });
    t.equal((await check()).status, status);
  }
});

t.test('verdicts outlive an edit, and a new requirement is checked', async (t) => {
  const { api, deal, pass } = await startLive(t);
  await api.put('/collections/c/deals/ada', {
    ...ada,
    videos: [A],
    mustContain: ['#ad', LINK],
    windowDays: 9,
  });
  const statuses = async () => (await deal()).checks.map(({ status }) => status);
  t.same(await statuses(), ['unknown', 'present']);
  await pass(HOUR);
  t.same(await statuses(), ['missing', 'present']);
});

t.test('a video that is blocked everywhere is flagged', async (t) => {
  const { edit, flags } = await startLive(t, {}, { regionRestriction: { blocked: ['DE'] } });
  t.same(await flags(), []);
  await edit({ regionRestriction: { allowed: [] } });
  t.same(await flags(), ['video_blocked']);
  await edit({ regionRestriction: { blocked: [] } });
  t.same(await flags(), []);
});

t.test('a forecast needs three days of each open window, and pools them', async (t) => {
  const { api, deal, pass, upload, youtube, flags } = await startLive(
    t,
    {},
    { finalViews: 100_000 },
  );
  const terms = { ...ada, videos: [A], cpm: 10, guaranteedViews: 50_000 };
  await api.put('/collections/c/deals/ada', terms);
  const list = async () => (await api.get('/')).body;
  await pass(2 * DAY);
  t.equal((await deal()).forecast, null);
  await pass(2 * DAY);
  const alone = (await deal()).forecast;
  t.ok(alone.low < alone.views && alone.views < alone.high && alone.low >= (await deal()).views);

  upload(B, LINK, { finalViews: 100_000 });
  await api.put('/collections/c/deals/ada', { ...terms, videos: [A, B], guaranteedViews: 900_000 });
  await pass(HOUR);
  await pass(2 * DAY);
  t.equal((await deal()).forecast, null);
  t.notMatch(await list(), 'All well', 'which is not known');
  await pass(5 * DAY);
  const truth = youtube.countsAt(A, START + 30 * DAY).views * 2;
  const { forecast } = await deal();
  t.ok(Math.abs(forecast.views / truth - 1) < 0.25, `${forecast.views} of ${truth}`);
  t.same(await flags(), ['at_risk']);

  await api.put('/collections/c/deals/ada', { ...terms, videos: [A, B] });
  t.same(await flags(), []);
  t.match(await list(), 'All well');
});
