import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { addToken } from '../access/support.js';
import { textOf } from '../dashboard/support.js';
import { REEL, TIKTOK, VIDEO, WEEK, startCampaign, tiktokAt } from '../networks/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';

const DEADLINE = START + WEEK;
const byViews = { videos: [TIKTOK], cpm: 10 };

t.test('a post with no count is pending, and causes no wait, refusal or call', async (t) => {
  const sim = await startCampaign(t, [{ videos: [TIKTOK, REEL], fee: 500 }]);
  const { status, body } = await sim.api.get('/collections/c/stats');
  t.equal(status, 200);
  t.has(body, { impressions: null, complete: false, videos: { pending: 2 } });
  t.same(Object.keys(body.networks), ['instagram', 'tiktok']);
  await sim.pass(DAY, HOUR);
  t.equal(sim.youtube.calls().ids, 0);
  t.has((await sim.api.get('/status')).body, {
    backlog: { pending: 0 },
    networks: { instagram: { counts: 'entered', reader: null }, tiktok: { counts: 'entered' } },
  });
});

testOnEachDatabase(
  'the latest entered count is the present one, and says whose it is',
  async (t, database) => {
    const sim = await startCampaign(t, [byViews], { database });
    const { headers } = await addToken(sim, 'Bo Sample', 'editor');
    await sim.pass(2 * DAY);
    await sim.enter(TIKTOK, 5000, { likes: 400, headers });
    await sim.enter(TIKTOK, 3000, { at: START + DAY, likes: 300, comments: 7 });
    const post = async () => (await sim.api.get('/collections/c/videos')).body.items[0];
    const entered = { by: /Bo Sample/, at: iso(START + 2 * DAY) };
    t.match(await post(), {
      network: 'tiktok',
      status: 'public',
      views: 5000,
      likes: 400,
      comments: 7,
      entered,
    });
    t.has(await sim.stats(), {
      impressions: 5000,
      networks: { tiktok: { impressions: 5000, entered: 1 } },
    });
    t.match(await sim.deal(), {
      state: 'running',
      owed: 50,
      forecast: null,
      evidence: [{ entered }],
    });
    t.match(
      textOf((await sim.api.get('/counts')).body),
      /5,000 views on .* entered by .*Bo Sample/,
    );

    const remove = (at) => sim.api.delete(`/videos/${TIKTOK}/readings?at=${iso(at)}`);
    await remove(START + 2 * DAY);
    t.has(await post(), { views: 3000, likes: 300 });
    await remove(START + DAY);
    t.has(await post(), { status: 'pending', views: null, entered: null });
    t.has(await sim.stats(), { impressions: null, videos: { pending: 1 } });
  },
);

testOnEachDatabase('a window waits for the first count after its deadline', async (t, database) => {
  const sim = await startCampaign(t, [byViews], { database });
  await sim.runUntil(DEADLINE - MINUTE);
  await sim.enter(TIKTOK, 80_000);
  t.same(await sim.flags(), []);
  await sim.runUntil(DEADLINE + MINUTE);
  t.has(await sim.deal(), { state: 'running', owed: 800, flags: [{ code: 'count_needed' }] });
  t.has((await sim.events()).at(-1), { type: 'deal.flagged', data: { code: 'count_needed' } });
  t.match(textOf((await sim.api.get('/')).body), '1 deal needs a count');

  await sim.runUntil(DEADLINE + 72 * HOUR - MINUTE);
  await sim.enter(TIKTOK, 90_000);
  await sim.pass(DAY);
  await sim.enter(TIKTOK, 99_000);
  const deal = await sim.deal();
  t.has(deal, { state: 'settled', owed: 900, dueAt: iso(DEADLINE + 30 * DAY) });
  t.has(deal.evidence[0], { basis: 'entered', views: 90_000, entered: { by: 'local' } });
  t.same(deal.flags, []);
});

t.test('a count from after the 72 hours settles nothing, and is offered', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.runUntil(DEADLINE + 73 * HOUR, 12 * HOUR);
  t.has(await sim.deal(), { state: 'unresolved', owed: null, offeredViews: null });
  await sim.enter(TIKTOK, 120_000);
  t.has(await sim.deal(), { state: 'unresolved', owed: null, offeredViews: 120_000 });
  t.same(await sim.flags(), ['count_needed', 'unresolved']);
  t.match((await sim.api.get('/campaigns/c/deals/a/statement')).body, 'Agree on 120,000 views');
  await sim.patch({ agreed: { views: 120_000 } });
  t.has(await sim.deal(), { state: 'settled', owed: 1200 });
  t.same(await sim.flags(), []);
});

t.test('a count that was taken in time can be entered late', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.runUntil(DEADLINE + 60 * DAY, 5 * DAY);
  await sim.enter(TIKTOK, 70_000, { at: DEADLINE + HOUR });
  t.has(await sim.deal(), { state: 'settled', owed: 700 });
});

t.test(
  'a flat fee settles at its deadline with no count, and a count reopens nothing',
  async (t) => {
    const sim = await startCampaign(t, [{ videos: [REEL], fee: 1500, feePerVideo: 200 }]);
    await sim.runUntil(DEADLINE + MINUTE);
    t.has(await sim.deal(), { state: 'settled', owed: 1700, views: null });
    t.same(await sim.flags(), []);
    await sim.enter(REEL, 4000);
    t.has(await sim.deal(), { state: 'settled', owed: 1700, views: 4000 });
    t.same(
      (await sim.events()).map(({ type }) => type),
      ['deal.settled'],
    );
  },
);

t.test('a price by views that is added after the close needs the count', async (t) => {
  const sim = await startCampaign(t, [{ videos: [TIKTOK], fee: 100 }]);
  await sim.runUntil(DEADLINE + HOUR);
  await sim.patch({ cpm: 10 }, '?keepSettled=false');
  t.has(await sim.deal(), { owed: null, flags: [{ code: 'count_needed' }] });
  await sim.enter(TIKTOK, 1000);
  t.has(await sim.deal(), { state: 'settled', owed: 110 });
});

t.test(
  'a wrong closing count is flagged by a lower one, and corrected only on purpose',
  async (t) => {
    const sim = await startCampaign(t, [byViews]);
    await sim.runUntil(DEADLINE + HOUR);
    await sim.enter(TIKTOK, 900_000);
    await sim.pass(MINUTE);
    await sim.enter(TIKTOK, 90_000);
    t.has(await sim.deal(), { owed: 9000, flags: [{ code: 'views_jumped' }] });

    const at = DEADLINE + HOUR;
    t.has(await sim.enter(TIKTOK, 90_000, { at }), {
      status: 409,
      body: { code: 'settled_amount_changes' },
    });
    await sim.enter(TIKTOK, 90_000, { at, query: '?keepSettled=false' });
    t.has(await sim.deal(), { state: 'settled', owed: 900 });
    t.same(await sim.flags(), []);
  },
);

t.test('removing the closing count opens the window again', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.runUntil(DEADLINE + HOUR);
  await sim.enter(TIKTOK, 90_000);
  await sim.api.delete(`/videos/${TIKTOK}/readings?at=${iso(DEADLINE + HOUR)}&keepSettled=false`);
  t.has(await sim.deal(), { state: 'running', flags: [{ code: 'count_needed' }] });
});

t.test('startsAt moves the deadline, and the need for a count with it', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.runUntil(DEADLINE + HOUR);
  await sim.patch({
    startsAt: { [`https://www.tiktok.com/@a/video/${TIKTOK.slice(7)}`]: iso(START + DAY) },
  });
  t.same(await sim.flags(), []);
  await sim.runUntil(DEADLINE + DAY);
  t.same(await sim.flags(), ['count_needed']);
});

t.test('no count is asked for once a flat fee’s guarantee is met without it', async (t) => {
  const deliverables = ['video', 'tiktok'].map((format) => ({ format, counted: true }));
  const sim = await startCampaign(t, [
    { videos: [VIDEO, TIKTOK], fee: 500, guaranteedViews: 1000, deliverables },
  ]);
  await sim.pass(DAY);
  await sim.enter(TIKTOK, 5000);
  await sim.runUntil(DEADLINE + HOUR);
  t.same(await sim.flags(), []);
  await sim.pass(3 * DAY);
  t.has(await sim.deal(), { state: 'settled', owed: 500, guarantee: { status: 'met' } });
});

t.test(
  'a guarantee that one early count meets is not ready to pay until another agrees',
  async (t) => {
    const sim = await startCampaign(t, [{ videos: [TIKTOK], fee: 500, guaranteedViews: 1000 }]);
    const due = async () => (await sim.api.get('/deals?payable=due')).body.items.length;
    await sim.enter(TIKTOK, 5000);
    await sim.runUntil(DEADLINE + HOUR);
    t.same(await sim.flags(), ['count_needed']);
    await sim.pass(4 * DAY, DAY);
    t.has(await sim.deal(), { state: 'settled', owed: 500, flags: [{ code: 'count_needed' }] });
    t.equal(await due(), 0);
    await sim.enter(TIKTOK, 6000);
    t.equal(await due(), 1);
  },
);

t.test('a closing count that is far below an earlier one is flagged', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.enter(TIKTOK, 40_000);
  await sim.runUntil(DEADLINE + HOUR, DAY);
  await sim.enter(TIKTOK, 5200);
  t.match(await sim.deal(), { owed: 52, flags: [{ code: 'views_jumped', detail: 'mistyped' }] });
});

t.test('a count is asked for, and closes its window, while YouTube is away', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  sim.youtube.setFault({ kind: 'reset' });
  await sim.runUntil(DEADLINE + MINUTE);
  t.same(await sim.flags(), ['count_needed']);
  await sim.enter(TIKTOK, 1000);
  t.has(await sim.deal(), { state: 'settled', owed: 10 });
});

t.test('entered counts outlast retention for as long as their post is held', async (t) => {
  const sim = await startCampaign(t, [{ videos: [VIDEO], fee: 1 }]);
  const loose = tiktokAt(START, 2);
  await sim.api.post('/collections/c/videos', { videos: [loose] });
  await sim.enter(loose, 4000);
  await sim.pass(90 * DAY, 5 * DAY);
  t.has(await sim.stats(), { networks: { tiktok: { impressions: 4000 } } });
  t.equal((await sim.api.get(`/videos/${loose}/history`)).body.items.length, 1);
  await sim.api.delete(`/collections/c/videos/${loose}`);
  await sim.pass(3 * DAY, DAY);
  t.equal((await sim.api.get(`/videos/${loose}/history`)).status, 404);
});

t.test('a link that names no post stores nothing', async (t) => {
  const { api } = await startCampaign(t, []);
  for (const link of [
    'https://vm.tiktok.com/ZMinv3nt3/',
    'https://www.instagram.com/mara.bakes_/',
  ]) {
    const { status, body } = await api.put('/collections/d', { videos: [TIKTOK, link] });
    t.match([status, body.detail], [400, /copy (the address|its link)/]);
    const typed = await api.post('/fields/videos', `${TIKTOK}\n${link}`);
    if (link.includes('tiktok')) t.equal(typed.status, 400, 'it may hide a post');
    else t.match(typed.body.unused, [link]);
  }
  const sheet = `Link,Fee\n${TIKTOK},5\nhttps://vm.tiktok.com/ZMinv3nt3/,6`;
  t.equal((await api.put('/collections/d', sheet)).status, 400);
  t.equal((await api.get('/collections/d')).status, 404);
});

t.test('a count of YouTube’s must say when it was true', async (t) => {
  const sim = await startCampaign(t, [{ videos: [VIDEO] }]);
  t.equal((await sim.enter(VIDEO, 5)).status, 400);
});

t.test('a later, lower count takes back a guarantee that a mistyped one met', async (t) => {
  const terms = { videos: [TIKTOK], fee: 900, guaranteedViews: 50_000, onShortfall: 'proRata' };
  const sim = await startCampaign(t, [terms]);
  await sim.enter(TIKTOK, 500_000);
  await sim.runUntil(DEADLINE + 4 * DAY, DAY);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 900 });
  t.same(await sim.flags(), ['count_needed']);
  await sim.enter(TIKTOK, 510_000, { at: sim.clock.time - HOUR });
  t.same(await sim.flags(), []);
  t.equal((await sim.enter(TIKTOK, 9000)).body.code, 'settled_amount_changes');
  await sim.enter(TIKTOK, 9000, { query: '?keepSettled=false' });
  t.hasStrict(await sim.deal(), { state: 'unresolved', owed: null, offeredViews: 9000 });
});

t.test('agreed views still need the count of a make-good', async (t) => {
  const deal = {
    videos: [VIDEO, TIKTOK],
    makeGoods: [TIKTOK],
    cpm: 10,
    agreed: { views: 120_000 },
  };
  const sim = await startCampaign(t, [{ ...deal, deliverables: [{ format: 'video' }] }]);
  await sim.runUntil(DEADLINE + HOUR, DAY);
  t.same(await sim.flags(), ['count_needed']);
  await sim.patch({ agreed: { owed: 700 } });
  t.same(await sim.flags(), [], 'an agreed amount needs none');
  await sim.patch({ agreed: { owed: null } }, '?keepSettled=false');
  t.same(await sim.flags(), ['count_needed', 'unresolved']);
  await sim.enter(TIKTOK, 30_000);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 900 });
});

t.test('a corrected count keeps its likes and comments', async (t) => {
  const sim = await startCampaign(t, [byViews]);
  await sim.enter(TIKTOK, 5000, { at: START, likes: 300, comments: 20 });
  await sim.enter(TIKTOK, 500, { at: START });
  t.hasStrict(await sim.stats(), { impressions: 500, likes: 300, comments: 20 });
});

t.test(
  'a closing count that lacks a digit is flagged by the next, until it is corrected',
  async (t) => {
    const sim = await startCampaign(t, [byViews]);
    await sim.runUntil(DEADLINE + HOUR, DAY);
    await sim.enter(TIKTOK, 5200);
    await sim.pass(5 * MINUTE);
    await sim.enter(TIKTOK, 52_000);
    t.match(await sim.deal(), { owed: 52, flags: [{ code: 'views_jumped', detail: 'mistyped' }] });
    t.match(textOf((await sim.api.get('/counts')).body), 'settled at €52.00');
    await sim.enter(TIKTOK, 52_000, { at: DEADLINE + HOUR, query: '?keepSettled=false' });
    t.equal((await sim.deal()).owed, 520);
    t.same(await sim.flags(), []);
  },
);
