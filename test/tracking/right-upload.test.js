// An upload joins a deal by itself only if nothing else could be meant.
import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';
import { A, B, C, CHANNEL, D, LINK, ROUND, ada, startWatching } from './watching-support.js';

const SHORT = { seconds: 40, shape: 'upright' };
const byViews = { ...ada, fee: undefined, cpm: 20, windowDays: 3 };
const reasons = async (sim, id) =>
  (await sim.deal(id)).suggestions.map(({ video, reason }) => [video, reason]);
const accept = (sim, video, query = '') =>
  sim.api.put(`/collections/c/deals/ada/suggestions/${video}${query}`);
const statement = async (sim) => (await sim.api.get('/campaigns/c/deals/ada/statement')).body;

testOnEachDatabase('a teaser Short is only suggested', async (t, database) => {
  const sim = await startWatching(t, [{ ...byViews, guaranteedViews: 100_000 }], { database });
  sim.upload(A, LINK, { ...SHORT, views: 900_000, title: 'Teaser' });
  await sim.pass(DAY);
  t.match(await sim.deal(), {
    state: 'booked',
    suggestions: [{ video: A, format: 'short', reason: 'short' }],
    flags: [{ code: 'upload_suggested', detail: /“Teaser”.*is a Short/ }],
  });

  sim.upload(B, LINK, { views: 50_000, seconds: 100 });
  await sim.pass(5 * DAY);
  t.match(await sim.deal(), {
    state: 'settled',
    videos: [B],
    owed: 1000,
    guarantee: { status: 'missed' },
    evidence: [{ format: 'video' }],
  });
  t.same(await reasons(sim), [[A, 'short']], 'it waits for a person after the window too');
  await sim.api.delete(`/collections/c/deals/ada/suggestions/${A}`);
  t.same(await sim.flags(), ['guarantee_missed']);
});

t.test('a stream joins, and so does a premiere whose format is not known yet', async (t) => {
  const sim = await startWatching(t, [{ ...ada, expectedVideos: 2 }]);
  sim.upload(A, LINK, { live: true });
  sim.upload(B, LINK, { state: 'upcoming' });
  await sim.pass(ROUND);
  const { items } = (await sim.api.get('/collections/c/videos')).body;
  t.same(Object.fromEntries(items.map(({ id, format }) => [id, format])), {
    [A]: 'stream',
    [B]: null,
  });
});

t.test('nothing joins while its format cannot be asked for', async (t) => {
  const sim = await startWatching(t);
  sim.youtube.setFault({ kind: 'not_found', method: 'videos' });
  sim.upload(A, LINK, SHORT);
  await sim.pass(HOUR, ROUND);
  t.same([(await sim.deal()).videos, await sim.suggested()], [[], []]);
  sim.youtube.setFault(null);
  await sim.pass(2 * HOUR, 20 * 60_000);
  t.same(await reasons(sim), [[A, 'short']]);
  const { videos } = sim.youtube.calls();
  await sim.pass(2 * DAY);
  t.equal(sim.youtube.calls().videos, videos, 'a format that is known is not asked for again');
});

t.test('a code that stands in all descriptions places nothing', async (t) => {
  const sim = await startWatching(t, [{ ...ada, mustContain: ['ADA20'] }]);
  sim.upload(A, 'Use ADA20', { publishedAt: START - 9 * DAY });
  sim.upload(B, 'Use ADA20');
  await sim.pass(ROUND);
  t.same([(await sim.deal()).videos, await reasons(sim)], [[], [[B, 'standing_code']]]);

  await accept(sim, B);
  sim.upload(C, 'Use ADA20');
  await sim.pass(DAY);
  t.same(await sim.flags(), [], 'and once the deal has its video, asks nothing');
});

t.test('a link of its own places an upload beside a standing code', async (t) => {
  const sim = await startWatching(t, [{ ...ada, mustContain: ['ADA20', LINK] }]);
  sim.upload(A, 'Use ADA20', { publishedAt: START - 9 * DAY });
  sim.upload(B, 'Use ADA20');
  sim.upload(C, `Use ADA20 at ${LINK}`);
  await sim.pass(ROUND);
  t.same([(await sim.deal()).videos, await sim.events()], [[C], ['deal.live']]);
});

t.test('the link in a deal’s own earlier video is no standing one', async (t) => {
  const sim = await startWatching(t, [{ ...ada, videos: [A], expectedVideos: 2 }]);
  sim.upload(A, LINK, { publishedAt: START - DAY });
  sim.upload(B, LINK);
  await sim.pass(ROUND);
  t.same((await sim.deal()).videos, [A, B]);
});

t.test('when more fit than are awaited, none joins, and none is crowded out', async (t) => {
  const sim = await startWatching(t);
  sim.upload(A, LINK);
  sim.upload(B, LINK, { publishedAt: START + 1000 });
  for (const video of videoIds(30, 'u')) sim.upload(video, '', { publishedAt: START + 2000 });
  await sim.pass(ROUND);
  const all = await reasons(sim);
  t.same((await sim.deal()).videos, []);
  t.equal(all.length, 20);
  t.same(all.slice(-2), [
    [B, 'several_fit'],
    [A, 'several_fit'],
  ]);
  await accept(sim, B);
  await sim.pass(ROUND);
  t.same(await reasons(sim), [[A, 'deal_complete']]);
});

testOnEachDatabase('a later fit is suggested, and can replace the first', async (t, database) => {
  const sim = await startWatching(t, [byViews], { database });
  sim.upload(A, LINK, { views: 900_000, title: 'Mentions it' });
  await sim.pass(DAY);
  sim.upload(B, LINK, { views: 50_000 });
  sim.upload(C, 'Unrelated');
  await sim.pass(ROUND);
  t.same(await reasons(sim), [[B, 'deal_complete']]);
  t.match(await statement(sim), /in place of “<bdi>Mentions it/);

  t.match(await accept(sim, B, `?replace=${C}`), {
    status: 404,
    body: { code: 'video_not_found' },
  });
  t.equal((await accept(sim, B, `?replace=${B}`)).status, 400);
  for (let turn = 0; turn < 2; turn++)
    t.match(await accept(sim, B, `?replace=${A}`), { status: 200, body: { videos: [B] } });
  await sim.pass(4 * DAY);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 1000 });
  t.same(await sim.flags(), []);
  t.same((await sim.api.get('/collections/c')).body.videos, [B], 'the wrong one counts nowhere');
});

t.test('a stale write after a replacement is refused, or flagged', async (t) => {
  const sim = await startWatching(t, [byViews]);
  sim.upload(A, LINK);
  await sim.pass(HOUR, ROUND);
  sim.upload(B, LINK);
  await sim.pass(ROUND);
  const path = '/collections/c/deals/ada';
  const { etag } = (await sim.api.get(path)).headers;
  await sim.api.patch(path, { cpm: 21 });
  const stale = await sim.api.put(`${path}/suggestions/${B}?replace=${A}`, undefined, {
    'if-match': etag,
  });
  t.equal(stale.status, 412);
  await accept(sim, B, `?replace=${A}`);
  await sim.api.put(path, { ...byViews, videos: [A] });
  t.match((await sim.deal()).flags, [{ code: 'extra_video', detail: B }]);
});

t.test(
  'an upload that is accepted beside an entered video is flagged as one too many',
  async (t) => {
    const sim = await startWatching(t, [{ ...byViews, videos: [A] }]);
    sim.upload(A, LINK);
    sim.upload(B, LINK, SHORT);
    await sim.pass(HOUR, ROUND);
    await accept(sim, B);
    t.match((await sim.deal()).flags, [
      { code: 'mixed_formats' },
      { code: 'extra_video', detail: B },
    ]);
    await sim.api.patch('/collections/c/deals/ada', { expectedVideos: 2 });
    t.same(await sim.flags(), ['mixed_formats']);
  },
);

t.test('a watch that never saw anything stays flagged until the deal is paid', async (t) => {
  const sim = await startWatching(t, []);
  sim.youtube.setFault({ kind: 'not_found', method: 'playlistItems' });
  sim.upload(A, LINK);
  await sim.api.put('/collections/c/deals/ada', { ...ada, videos: [A], windowDays: 3 });
  await sim.pass(4 * DAY, 6 * HOUR);
  t.same([(await sim.deal()).state, await sim.flags()], ['settled', ['channel_unknown']]);
  await sim.api.put('/collections/c/deals/ada/payments/all', { amount: 1000 });
  await sim.pass(HOUR);
  t.same([await sim.flags(), (await sim.api.get('/status')).body.watching.channels], [[], 0]);
});

t.test('a deal that settled on a dead copy is not due, and takes the new one', async (t) => {
  const sim = await startWatching(t, [byViews]);
  sim.upload(A, LINK, { views: 2000, title: 'First copy' });
  await sim.pass(DAY, 12 * HOUR);
  sim.youtube.setVideo(A, { state: 'deleted' });
  sim.upload(B, 'The link was forgotten', { views: 50_000 });
  await sim.pass(4 * DAY, 12 * HOUR);
  t.same(await reasons(sim), [[B, 'no_match']]);
  t.same((await sim.api.get('/deals?payable=due')).body.items, []);
  t.match(await statement(sim), /Post unavailable[^]*First copy[^]*Set aside/);

  t.equal((await accept(sim, B, `?replace=${A}`)).body.code, 'settlement_at_risk');
  t.equal((await accept(sim, B, `?replace=${A}&force=true`)).status, 200);
});

t.test('a re-upload is not taken for the second video, even before the loss is read', async (t) => {
  const sim = await startWatching(t, [{ ...ada, expectedVideos: 2 }]);
  sim.upload(A, LINK);
  await sim.pass(HOUR, ROUND);
  sim.youtube.setVideo(A, { state: 'deleted' });
  sim.upload(B, LINK);
  sim.youtube.setChannel(CHANNEL, { videoCount: 2 });
  await sim.pass(ROUND);
  t.same([(await sim.deal()).videos, await reasons(sim)], [[A], [[B, 'video_gone']]]);
});

t.test('the new copy of a make-good is free, and starts its own window', async (t) => {
  const terms = { ...ada, feePerVideo: 500, videos: [A, B], makeGoods: [B] };
  const sim = await startWatching(t, [{ ...terms, startsAt: { [B]: iso(START) } }]);
  for (const video of [A, B]) sim.upload(video, LINK);
  await sim.pass(ROUND);
  sim.upload(C, LINK);
  await sim.pass(ROUND);
  const { body } = await accept(sim, C, `?replace=${B}`);
  t.strictSame([body.videos, body.makeGoods, body.startsAt], [[A, C], [C], undefined]);
  t.same(
    (await sim.api.get('/collections/c')).body.videos,
    [A, B, C],
    'one that was entered stays',
  );
});

t.test('a complete deal does not keep an upload from one that awaits it', async (t) => {
  const sim = await startWatching(t, [ada]);
  sim.upload(A, LINK);
  await sim.pass(ROUND);
  await sim.api.put('/collections/c/deals/two', { ...ada, id: 'two', publishFrom: iso(START) });
  sim.upload(B, LINK);
  await sim.pass(ROUND);
  t.same([(await sim.deal('two')).videos, await sim.events()], [[B], ['deal.live', 'deal.live']]);
});

for (const [cause, stop, mend, flags] of [
  [
    'calls fail',
    (sim) => sim.youtube.setFault({ kind: 'not_found', method: 'playlistItems' }),
    (sim) => sim.youtube.setFault(null),
    ['channel_unknown'],
  ],
  [
    'it is archived',
    (sim) => sim.api.patch('/collections/c', { archived: true }),
    (sim) => sim.api.patch('/collections/c', { archived: false }),
    [],
  ],
])
  t.test(`a deal that closes while ${cause} gets a last look`, async (t) => {
    const sim = await startWatching(t, [byViews]);
    sim.upload(A, LINK, { views: 900_000 });
    await sim.pass(HOUR, ROUND);
    await stop(sim);
    sim.upload(B, LINK);
    await sim.pass(4 * DAY, 6 * HOUR);
    t.same([(await sim.deal()).state, await sim.flags()], ['settled', flags]);
    sim.upload(C, LINK);
    await mend(sim);
    await sim.pass(2 * HOUR, HOUR);
    t.same([await sim.suggested(), await sim.flags()], [[B], ['upload_suggested']]);
    t.equal((await sim.api.get('/status')).body.watching.channels, 0);
  });

t.test('a link that is added just before the close is seen by the last look', async (t) => {
  const sim = await startWatching(t, [byViews]);
  sim.upload(A, LINK, { views: 900_000 });
  await sim.pass(2.5 * DAY, 6 * HOUR);
  sim.upload(B, 'Link to come');
  await sim.pass(HOUR, ROUND);
  sim.youtube.setVideo(B, { description: LINK });
  await sim.runUntil(START + 3 * DAY, HOUR);
  await sim.pass(ROUND);
  t.same([(await sim.deal()).state, await sim.suggested()], ['settled', [B]]);
  t.equal((await sim.api.get('/status')).body.watching.channels, 0);
});

t.test('a deal that owes nothing gets its last look too, after a short failure', async (t) => {
  const sim = await startWatching(t, [{ ...byViews, cpm: 0 }]);
  sim.upload(A, LINK);
  await sim.runUntil(START + 3 * DAY - 2 * HOUR, 6 * HOUR);
  sim.youtube.setFault({ kind: 'not_found', method: 'playlistItems' });
  sim.upload(B, LINK);
  await sim.pass(3 * HOUR, HOUR);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 0 });
  sim.youtube.setFault(null);
  await sim.pass(2 * HOUR, HOUR);
  t.same(await sim.suggested(), [B]);
});

t.test('a deal is not ready to pay while its last look fails', async (t) => {
  const sim = await startWatching(t, [byViews]);
  const due = async () => (await sim.api.get('/deals?payable=due')).body.items.length;
  sim.upload(A, LINK, { views: 50_000 });
  await sim.runUntil(START + 3 * DAY - HOUR, 6 * HOUR);
  sim.youtube.setFault({ kind: 'not_found', method: 'playlistItems' });
  await sim.pass(HOUR + ROUND, ROUND);
  t.same(
    [(await sim.deal()).state, await sim.flags(), await due()],
    ['settled', ['channel_unknown'], 0],
  );
  sim.youtube.setFault(null);
  await sim.pass(HOUR, ROUND);
  t.same([await sim.flags(), await due()], [[], 1]);
});

t.test('a swap among entered videos is not one too many, but a further one is', async (t) => {
  const sim = await startWatching(t, [{ ...byViews, videos: [A, B] }]);
  for (const video of [A, B, C, D]) sim.upload(video, LINK);
  await sim.pass(HOUR, ROUND);
  await accept(sim, C, `?replace=${B}`);
  t.same(await sim.flags(), ['upload_suggested']);
  await accept(sim, D);
  t.match((await sim.deal()).flags, [{ code: 'extra_video', detail: 'the 2 posts expected' }]);
});

t.test('a deal that has shrunk may not grow again unflagged', async (t) => {
  const sim = await startWatching(t, [{ ...byViews, videos: [A, B] }]);
  for (const video of [A, B, C, D]) sim.upload(video, LINK);
  await sim.pass(HOUR, ROUND);
  await accept(sim, C, `?replace=${B}`);
  await sim.api.patch('/collections/c/deals/ada', { videos: [C] });
  await accept(sim, D);
  t.same(await sim.flags(), ['extra_video']);
});

t.test('a last look that always fails is given up, and its flag stays', async (t) => {
  const sim = await startWatching(t, [{ ...byViews, cpm: 0 }]);
  sim.upload(A, LINK);
  await sim.pass(HOUR, ROUND);
  sim.youtube.setFault({ kind: 'not_found', method: 'playlistItems' });
  for (const [days, channels] of [
    [32, 1],
    [4, 0],
  ]) {
    await sim.pass(days * DAY);
    const { watching } = (await sim.api.get('/status')).body;
    t.same([await sim.flags(), watching.channels], [['channel_unknown'], channels]);
  }
});

t.test('the deal of an archived campaign says that it is not watched', async (t) => {
  const sim = await startWatching(t);
  t.match(await statement(sim), 'is watched. A post is awaited');
  await sim.api.put('/collections/c', { archived: true, deals: [ada] });
  t.match(await statement(sim), 'is not watched, because this campaign is archived');
});
