import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { textOf } from '../dashboard/support.js';
import { VIDEO, WEEK, instagramAt, startCampaign } from '../networks/support.js';
import { until } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { INSTAGRAM_TOKEN, START } from '../support/simulation.js';

const DEADLINE = START + WEEK;

/** Deals are added one by one, once their posts are on the mock. */
async function startReading(t, options) {
  const sim = await startCampaign(t, [], { readsInstagram: true, ...options });
  const codeOf = (id) => id.split(':')[1];
  return Object.assign(sim, {
    publish: (handle, post) => `instagram:${sim.instagram.publish(handle, post).code}`,
    change: (id, changes) => sim.instagram.setPost(codeOf(id), changes),
    async book(id, terms) {
      const { status, body } = await sim.api.put(`/collections/c/deals/${id}`, {
        windowDays: 7,
        instagram: id,
        ...terms,
      });
      if (status >= 300) throw new Error(body.detail);
    },
    post: async (id) =>
      (await sim.api.get('/collections/c/videos')).body.items.find((one) => one.id === id),
    reader: async () => (await sim.api.get('/status')).body.networks.instagram.reader,
    callsTo: (account) =>
      sim.instagram.calls().recent.filter((call) => call.account === account).length,
  });
}

testOnEachDatabase(
  'a Reel is read through its account, and measured at its deadline',
  async (t, database) => {
    const sim = await startReading(t, { database });
    const reel = sim.publish('a', {
      caption: 'Tea time\nwith @moonkettle',
      finalViews: 80_000,
      hideLikes: true,
    });
    await sim.book('a', { videos: [reel], cpm: 10, mustContain: ['@moonkettle', '#ad'] });
    await sim.pass(HOUR);
    t.has(await sim.post(reel), {
      title: 'Tea time',
      format: 'reel',
      channelTitle: '@a',
      likes: null,
      entered: null,
    });
    t.has((await sim.deal()).checks, [{ status: 'present' }, { status: 'missing' }]);

    sim.change(reel, { caption: '@moonkettle #ad' });
    await sim.pass(HOUR);
    await sim.runUntil(DEADLINE - HOUR, 6 * HOUR);
    t.equal((await sim.deal()).forecast, null);
    await sim.runUntil(DEADLINE + MINUTE);
    const { views } = sim.instagram.countsAt(reel.split(':')[1]);
    t.match(await sim.deal(), {
      state: 'settled',
      views,
      owed: views / 100,
      evidence: [{ basis: 'measured' }],
      viewsNotes: [/paid views/],
    });
    t.same(await sim.flags(), []);
    t.notOk((await sim.events()).some(({ data }) => data.code === 'count_needed'));
  },
);

t.test('a photo’s views are entered, beside the likes that are read', async (t) => {
  const sim = await startReading(t);
  const photo = sim.publish('a', { kind: 'photo', likes: 70 });
  await sim.book('a', { videos: [photo], cpm: 10 });
  await sim.pass(HOUR);
  t.has(await sim.post(photo), { status: 'public', format: 'post', views: null, likes: 70 });
  t.same(await sim.flags(), []);
  await sim.runUntil(DEADLINE + MINUTE, DAY);
  t.same(await sim.flags(), ['count_needed']);
  await sim.pass(MINUTE);
  await sim.enter(photo, 9000);
  sim.change(photo, { likes: 80 });
  await sim.pass(HOUR);
  t.has(await sim.post(photo), { views: 9000, likes: 80, entered: { by: 'local' } });
  t.has(await sim.deal(), { state: 'settled', owed: 90, evidence: [{ basis: 'entered' }] });
});

t.test('a Reel that begins to hide its views falls back to an entered count', async (t) => {
  const sim = await startReading(t);
  const reel = sim.publish('a', { views: 5000 });
  await sim.book('a', { videos: [reel], cpm: 10 });
  await sim.pass(HOUR);
  sim.change(reel, { hideViews: true });
  await sim.runUntil(DEADLINE + 2 * HOUR, 12 * HOUR);
  t.has(await sim.deal(), { state: 'running', flags: [{ code: 'count_needed' }] });
});

t.test(
  'one walk reads all of an account’s posts, and goes no further than they need',
  async (t) => {
    const sim = await startReading(t);
    const posts = Array.from({ length: 200 }, (_, age) =>
      sim.publish('a', { publishedAt: START - age * DAY, pinned: age === 199 }),
    );
    await sim.book('a', { videos: [posts[1], posts[60]], windowDays: 100 });
    await sim.book('b', { videos: [posts[3]], windowDays: 100, instagram: '@A' });
    await sim.pass(MINUTE);
    t.equal(sim.callsTo('a'), 2);
    t.has(await sim.stats(), { videos: { counted: 3 } });
  },
);

t.test('a post has gone only once the list has passed its date', async (t) => {
  const sim = await startReading(t);
  const posts = Array.from({ length: 130 }, (_, age) =>
    sim.publish('a', { publishedAt: START - age * DAY, views: 3000 }),
  );
  const reel = posts[70];
  await sim.book('a', { videos: [reel], windowDays: 72, cpm: 10 });
  await sim.pass(HOUR);
  sim.change(reel, { state: 'deleted' });
  sim.instagram.setFault({ kind: 'truncated' });
  await sim.pass(HOUR);
  t.has(await sim.post(reel), { status: 'public' });
  sim.instagram.setFault(null);
  await sim.pass(HOUR);
  t.has(await sim.post(reel), { status: 'unavailable', views: 3000 });
  await sim.pass(2 * DAY, 12 * HOUR);
  t.has(await sim.deal(), {
    owed: 30,
    evidence: [{ basis: 'lastSeen' }],
    flags: [{ code: 'video_unavailable' }],
  });
});

t.test('a post that its account does not list is flagged, and not taken as gone', async (t) => {
  const sim = await startReading(t);
  const joint = sim.publish('owner', { views: 500 });
  const unknown = instagramAt(START, 99);
  await sim.book('a', { videos: [unknown], fee: 100 });
  await sim.book('owner', { videos: [joint] });
  await sim.api.put('/collections/d', { deals: [{ instagram: 'a', videos: [joint] }] });
  await sim.pass(HOUR, 10 * MINUTE);
  t.has(await sim.post(joint), { status: 'public' });
  t.has(await sim.post(unknown), { status: 'pending' });
  t.match((await sim.deal()).flags, [{ code: 'never_public', detail: /not among the posts/ }]);
  await sim.enter(unknown, 10);
  await sim.pass(HOUR);
  t.same(await sim.flags(), []);
});

testOnEachDatabase(
  'a personal account concerns its own deal, and trips no breaker',
  async (t, database) => {
    const sim = await startReading(t, { database });
    const [hidden, open] = ['a', 'b'].map((handle) => sim.publish(handle, { views: 4000 }));
    sim.instagram.setAccount('a', { kind: 'personal' });
    await sim.book('a', { videos: [hidden], cpm: 10 });
    await sim.book('b', { videos: [open], cpm: 10 });
    await sim.pass(HOUR, 5 * MINUTE);
    t.match((await sim.deal()).flags, [{ code: 'channel_unknown', detail: /personal account/ }]);
    t.has(await sim.reader(), { state: 'ok', accounts: 2, unreadableAccounts: 1 });
    t.equal(sim.callsTo('a'), 1);

    await sim.runUntil(DEADLINE, 12 * HOUR);
    t.same(await sim.flags(), ['count_needed', 'channel_unknown']);
    await sim.enter(hidden, 7000);
    t.has(await sim.deal('a'), { state: 'settled', owed: 70 });
    t.has(await sim.deal('b'), { state: 'settled', owed: 40 });
    t.same(await sim.flags(), []);
  },
);

t.test('a handle that passes to another account is not read as the creator’s', async (t) => {
  const sim = await startReading(t);
  const reel = sim.publish('a', {});
  await sim.book('a', { videos: [reel] });
  await sim.pass(HOUR);
  sim.instagram.setAccount('a', { id: '17841400000000777' });
  sim.change(reel, { state: 'deleted' });
  await sim.pass(HOUR);
  t.match((await sim.deal()).flags, [{ code: 'channel_unknown', detail: /another account/ }]);
  t.has(await sim.post(reel), { status: 'public' });
});

testOnEachDatabase(
  'each network’s upload joins only as a format that is awaited',
  async (t, database) => {
    const sim = await startReading(t, { database });
    const CHANNEL = 'UCmock000000000000000001';
    const deliverables = ['video', 'short', 'reel'].map((format) => ({ format }));
    await sim.book('a', { channel: CHANNEL, mustContain: ['ADA20'], fee: 100, deliverables });
    await sim.pass(MINUTE);
    const photo = sim.publish('a', { kind: 'photo', caption: 'ADA20' });
    const reel = sim.publish('a', { caption: 'Use ADA20' });
    sim.youtube.publish(CHANNEL, 'teaser0001A', {
      description: 'ADA20',
      seconds: 30,
      shape: 'upright',
    });
    await sim.pass(HOUR, 10 * MINUTE);
    const deal = await sim.deal();
    t.same(deal.videos.toSorted(), [reel, 'teaser0001A']);
    t.same(
      deal.delivery.map(({ state }) => state),
      ['awaited', 'live', 'live'],
    );
    t.match(deal.suggestions, { length: 1, 0: { video: photo, reason: 'other_format' } });
    t.has(await sim.post(reel), { status: 'public' });

    await sim.api.delete(`/collections/c/deals/a/suggestions/${photo}`);
    await sim.pass(HOUR, 10 * MINUTE);
    t.same(await sim.flags(), []);
  },
);

t.test(
  'two Reels that fit one deliverable, or one with no deliverables, are only suggested',
  async (t) => {
    const sim = await startReading(t);
    await sim.book('a', { mustContain: ['ADA20'], deliverables: [{ format: 'reel' }] });
    await sim.book('b', { mustContain: ['BO20'] });
    await sim.pass(MINUTE);
    const [reel] = ['ADA20', 'ADA20'].map((caption) => sim.publish('a', { caption }));
    sim.publish('b', { caption: 'BO20' });
    await sim.pass(HOUR);
    t.has(await sim.deal('a'), {
      state: 'booked',
      suggestions: [{ reason: 'several_fit' }, { reason: 'several_fit' }],
    });
    t.has(await sim.deal('b'), { state: 'booked', suggestions: [{ reason: 'other_format' }] });
    await sim.api.put(`/collections/c/deals/a/suggestions/${reel}`);
    await sim.pass(MINUTE);
    t.has(await sim.deal('a'), { state: 'running', videos: [reel], delivery: [{ state: 'live' }] });
    t.has(await sim.post(reel), { status: 'public' });
  },
);

t.test('routine calls leave room for an hour in which every account has a deadline', async (t) => {
  const sim = await startReading(t);
  const publishedAt = START - WEEK + 3 * HOUR;
  const deals = Array.from({ length: 150 }, (_, place) => ({
    instagram: `a${place}`,
    videos: [sim.publish(`a${place}`, { publishedAt })],
    windowDays: 7,
    cpm: 10,
  }));
  await sim.api.put('/collections/c', { deals });
  await sim.runUntil(START + 3 * HOUR + 10 * MINUTE, 5 * MINUTE);
  const { items } = (await sim.api.get('/collections/c/deals?limit=200')).body;
  t.same([...new Set(items.map(({ evidence }) => evidence[0].basis))], ['measured']);
  t.ok(sim.instagram.calls().mostInAnHour <= 200);
  t.same(
    sim.instagram.calls().recent.filter(({ status }) => status !== 200),
    [],
  );
});

t.test('routine calls rest while Instagram says that its limits are near', async (t) => {
  const sim = await startReading(t);
  await sim.book('a', { videos: [sim.publish('a', {})] });
  sim.instagram.setUsage(95);
  await sim.pass(MINUTE);
  await sim.pass(9 * MINUTE, MINUTE);
  t.equal(sim.callsTo('a'), 1);
  await sim.pass(2 * MINUTE);
  t.equal(sim.callsTo('a'), 2);
});

for (const [kind, state] of [
  ['token_expired', 'token_invalid'],
  ['app_throttled', 'throttled'],
  ['temporary', 'backend'],
]) {
  t.test(
    `with Instagram at ${kind}, YouTube keeps its times and a count is asked for`,
    async (t) => {
      const sim = await startReading(t);
      const reel = sim.publish('a', { views: 2000 });
      await sim.book('a', { videos: [reel], cpm: 10 });
      await sim.book('b', { videos: [VIDEO], cpm: 10, instagram: null });
      await sim.runUntil(DEADLINE - HOUR, 12 * HOUR);
      sim.instagram.setFault({ kind });
      const before = sim.instagram.calls().total;
      await sim.runUntil(DEADLINE + 2 * HOUR, 2 * MINUTE);
      t.has(await sim.deal('b'), {
        state: 'settled',
        evidence: [{ basis: 'measured', after: { at: iso(DEADLINE) } }],
      });
      t.same(await sim.flags(), ['count_needed']);
      t.ok(sim.instagram.calls().total - before < 30, 'it is not pressed');
      const { body: status, bytes } = await sim.api.get('/status');
      t.has(status, { upstream: { state: 'ok' }, networks: { instagram: { reader: { state } } } });
      t.has(await sim.stats(), { stale: true });
      const page = (await sim.api.get('/service')).body;
      t.match(textOf(page), 'Instagram’s readings are failing');
      t.notMatch(page + bytes, INSTAGRAM_TOKEN);

      sim.instagram.setFault(null);
      await sim.pass(2 * HOUR, 10 * MINUTE);
      t.has(await sim.deal(), {
        state: 'settled',
        owed: 20,
        evidence: [{ basis: 'interpolated' }],
      });
      t.has(await sim.reader(), { state: 'ok' });
    },
  );
}

t.test('a call to Instagram that hangs holds up no deadline of YouTube’s', async (t) => {
  const sim = await startReading(t);
  await sim.book('b', { videos: [VIDEO], cpm: 10, instagram: null });
  await sim.runUntil(DEADLINE - 2000, 12 * HOUR);
  sim.instagram.setFault({ kind: 'hang' });
  await sim.restart({}, { instagramCallMs: HOUR });
  await sim.book('a', { videos: [sim.publish('a', {})] });
  const isHanging = () => sim.instagram.calls().recent.at(-1).status === null;
  sim.service.tracker.start();
  await until(isHanging);
  sim.clock.time = DEADLINE;
  await until(async () => (await sim.deal('b')).state === 'settled');
  t.ok(isHanging());
});

t.test('one account whose calls fail holds up no other', async (t) => {
  const sim = await startReading(t);
  const [, reel] = ['a', 'b'].map((handle) => sim.publish(handle, {}));
  sim.instagram.setFault({ kind: 'temporary', account: 'a' });
  await sim.book('a', {});
  await sim.book('b', { videos: [reel] });
  await sim.runUntil(DEADLINE - 20 * MINUTE, 12 * HOUR);
  await sim.runUntil(DEADLINE + 10 * MINUTE, MINUTE);
  t.has((await sim.deal('b')).evidence, [{ basis: 'measured' }]);
});

t.test('status warns a week before the token expires', async (t) => {
  const sim = await startReading(t);
  const expiresAt = START + 10 * DAY;
  sim.instagram.setToken({ expiresAt });
  await sim.pass(2 * DAY, DAY);
  t.has(await sim.reader(), { state: 'ok', tokenExpiresAt: iso(expiresAt), warning: null });
  await sim.pass(DAY);
  t.match((await sim.reader()).warning, 'expires on 14 Jan 2027');
  t.match(textOf((await sim.api.get('/')).body), 'The Instagram token expires');
  t.match(
    (await sim.api.get('/metrics')).body,
    `network_token_expiry_seconds{network="instagram"} ${expiresAt / 1000}`,
  );
  await sim.pass(8 * DAY, DAY);
  t.has(await sim.reader(), { state: 'token_invalid' });

  sim.instagram.setToken({ expiresAt: null });
  await sim.restart({ INSTAGRAM_TOKEN: 'another-invented-token' });
  await sim.pass(MINUTE);
  t.has(await sim.reader(), { state: 'ok', tokenExpiresAt: null, warning: null });
});

t.test('an archived campaign’s account is no longer read', async (t) => {
  const sim = await startReading(t);
  await sim.book('a', { videos: [sim.publish('a', {})], fee: 5 });
  await sim.runUntil(DEADLINE + DAY, 12 * HOUR);
  await sim.api.patch('/collections/c', { archived: true });
  const before = sim.callsTo('a');
  await sim.pass(DAY, HOUR);
  t.equal(sim.callsTo('a'), before);
  t.has(await sim.stats(), { stale: false });
});

t.test('a post that has gone settles only on views from its last day', async (t) => {
  const sim = await startReading(t);
  const posts = { a: { kind: 'photo' }, b: { views: 1400 }, c: { views: 50_000 } };
  for (const [id, post] of Object.entries(posts)) {
    posts[id] = sim.publish(id, post);
    await sim.book(id, { videos: [posts[id]], cpm: 10 });
  }
  await sim.pass(HOUR);
  t.has((await sim.enter(posts.a, 100, { at: START + MINUTE })).body, { imported: 1 });
  sim.change(posts.b, { hideViews: true });
  await sim.runUntil(DEADLINE - 2 * HOUR, 12 * HOUR);
  for (const post of Object.values(posts)) sim.change(post, { state: 'deleted' });
  await sim.runUntil(DEADLINE + 2 * HOUR, HOUR);
  t.hasStrict(await sim.deal('c'), { state: 'settled', owed: 500 });
  for (const id of ['a', 'b']) {
    t.ok((await sim.flags(id)).includes('count_needed'), id);
    await sim.enter(posts[id], 40_000, { at: DEADLINE + HOUR / 2 });
    t.hasStrict(await sim.deal(id), { state: 'settled', owed: 400 }, id);
  }
});

t.test('a deal that settled on an entered count stays so once its post is read', async (t) => {
  const sim = await startReading(t);
  const reel = instagramAt(START);
  await sim.book('a', {
    videos: [reel],
    cpm: 10,
    deliverables: [{ format: 'post' }],
    instagram: undefined,
  });
  sim.publish('a', { code: reel.split(':')[1], publishedAt: START + 10 * MINUTE, views: 50_500 });
  await sim.runUntil(DEADLINE + 5 * MINUTE, DAY);
  await sim.enter(reel, 50_000);
  await sim.patch({ instagram: 'a' });
  await sim.pass(HOUR);
  t.equal((await sim.post(reel)).format, 'reel');
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 500 });
  t.same(await sim.flags(), []);
});

t.test('a doubt that no reading ends asks for a count in time, and then closes', async (t) => {
  const sim = await startReading(t);
  const posts = {};
  for (const [id, price] of Object.entries({ a: { cpm: 10 }, b: { fee: 300 } })) {
    posts[id] = sim.publish(id, { views: 50_000 });
    await sim.book(id, { videos: [posts[id]], ...price });
  }
  await sim.runUntil(DEADLINE - 10 * MINUTE, 6 * HOUR);
  for (const post of Object.values(posts)) sim.change(post, { views: 0 });
  await sim.runUntil(DEADLINE + MINUTE);
  for (const id of Object.keys(posts)) sim.instagram.setAccount(id, { kind: 'personal' });
  await sim.runUntil(DEADLINE + DAY + 2 * HOUR, 6 * HOUR);
  t.ok((await sim.flags()).includes('count_needed'));
  await sim.runUntil(DEADLINE + 3 * DAY + HOUR, 6 * HOUR);
  t.hasStrict(await sim.deal('a'), { state: 'unresolved', owed: null, offeredViews: null });
  t.hasStrict(await sim.deal('b'), { state: 'settled', owed: 300 });
});

t.test('a post that is no longer read is listed among the counts to enter', async (t) => {
  const sim = await startReading(t);
  const reel = sim.publish('a');
  await sim.book('a', { videos: [reel] });
  await sim.pass(HOUR);
  t.notMatch((await sim.api.get('/counts')).body, reel);
  sim.instagram.setAccount('a', { kind: 'personal' });
  await sim.pass(HOUR);
  t.match((await sim.api.get('/counts')).body, reel);
});

t.test('a clock that is set back frees no calls, and holds none for over an hour', async (t) => {
  const sim = await startReading(t);
  await sim.book('a', { videos: [sim.publish('a')] });
  await sim.pass(30 * MINUTE, 5 * MINUTE);
  const { callsLastHour } = await sim.reader();
  sim.clock.time -= DAY;
  t.equal((await sim.reader()).callsLastHour, callsLastHour);
  sim.instagram.setAccount('a', { kind: 'personal' });
  await sim.pass(2 * HOUR, 10 * MINUTE);
  t.equal((await sim.reader()).callsLastHour, 0);
});

testOnEachDatabase('a photo’s entered views stay in its history', async (t, database) => {
  const sim = await startReading(t, { database });
  const photo = sim.publish('a', { kind: 'photo', likes: 70 });
  await sim.book('a', { videos: [photo] });
  await sim.pass(HOUR);
  await sim.enter(photo, 12_000, { at: START + MINUTE });
  await sim.pass(3 * DAY, 12 * HOUR);
  for (const from of [START, START + 2 * DAY]) {
    const { items } = (await sim.api.get(`/collections/c/history?from=${iso(from)}`)).body;
    t.hasStrict(items.at(-1), { impressions: 12_000, counted: 1 });
  }
});

t.test('a deal whose post proves to be days younger is opened again, and flagged', async (t) => {
  const sim = await startReading(t);
  const reel = instagramAt(START);
  await sim.book('a', { videos: [reel], cpm: 10, instagram: undefined });
  sim.publish('a', { code: reel.split(':')[1], publishedAt: START + 5 * DAY });
  await sim.runUntil(DEADLINE + HOUR, DAY);
  await sim.enter(reel, 20_000);
  await sim.patch({ instagram: 'a' });
  await sim.pass(HOUR);
  t.match(await sim.deal(), { state: 'running', flags: [{ code: 'amended' }] });
});
