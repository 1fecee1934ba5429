import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { until, videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

testOnEachDatabase('every kind of count is summed as far as it is known', async (t, database) => {
  const { api, youtube } = await startSimulation(t, { database });
  const states = [
    { views: 3_660_000_000, likes: 100, comments: 10 },
    { views: 2_147_483_648, hideLikes: true, comments: 5 },
    { views: 1000, likes: 50, commentsOff: true },
    { hideViews: true, likes: 7, comments: 3 },
    { noStatistics: true },
    { state: 'deleted' },
  ];
  const videos = videoIds(states.length);
  states.forEach((state, index) =>
    youtube.setVideo(videos[index], { channelId: `channel${index % 2}`, ...state }),
  );
  youtube.setOrder('reversed');
  await api.put('/collections/big', { videos: videos.slice(0, 2) });
  await api.put('/collections/all', { videos });

  t.equal((await api.get('/collections/big/stats')).body.impressions, 5_807_483_648);
  t.strictSame((await api.get('/collections/all/stats')).body, {
    impressions: 5_807_484_648,
    engagements: 175,
    score: 157,
    likes: 157,
    comments: 18,
    engagementRate: 160 / 3_660_001_000,
    videos: {
      total: 6,
      counted: 4,
      pending: 0,
      unavailable: 1,
      viewsHidden: 1,
      likesHidden: 1,
      commentsHidden: 1,
    },
    complete: false,
    stale: false,
    asOf: iso(START),
    source: 'custom',
  });
  t.strictSame(
    (await api.get('/collections/all/videos')).body.items.map(({ status, views }) => [
      status,
      views,
    ]),
    [
      ['public', 3_660_000_000],
      ['public', 2_147_483_648],
      ['public', 1000],
      ['public', null],
      ['public', null],
      ['unavailable', null],
    ],
  );
  t.strictSame(
    (await api.get('/collections/all/creators')).body.items.map((row) => [
      row.channelIds,
      row.impressions,
    ]),
    [
      [['channel0'], 3_660_001_000],
      [['channel1'], 2_147_483_648],
      [[], null],
    ],
  );
});

testOnEachDatabase(
  'a collection too large for the event loop gets the same sums, in pages',
  async (t, database) => {
    const { api, youtube } = await startSimulation(t, { database });
    const videos = videoIds(1500);
    await api.put('/collections/c', { videos });
    const { body } = await until(async () => {
      const reply = await api.get('/collections/c/stats');
      return reply.body.complete && reply;
    });
    t.equal(
      body.impressions,
      videos.reduce((sum, id) => sum + youtube.countsAt(id, START).views, 0),
    );
    t.equal(youtube.calls().total, 30);
    const first = (await api.get('/collections/c/videos?limit=1000')).body;
    const second = (await api.get(`/collections/c/videos?limit=1000&after=${first.next}`)).body;
    t.strictSame(
      [[...first.items, ...second.items].map((item) => item.id), second.next],
      [videos, null],
    );
  },
);

t.test('a first reader gets what is known once the wait for YouTube is over', async (t) => {
  const sim = await startSimulation(t);
  const [known, slow] = videoIds(2);
  sim.youtube.setVideo(known, { views: 700 });
  await sim.api.put('/collections/c', { videos: [known] });
  await sim.api.get('/collections/c/stats');

  await sim.restart({}, { firstReadMs: 100, youtubeCallMs: 3_600_000 });
  sim.youtube.setFault({ kind: 'hang' });
  await sim.api.put('/collections/c', { videos: [known, slow] });
  t.hasStrict((await sim.api.get('/collections/c/stats')).body, {
    impressions: 700,
    complete: false,
    videos: { total: 2, pending: 1 },
  });
});

t.test('an empty collection is zeros, for free, and cached; an unknown one is 404', async (t) => {
  const { api, youtube } = await startSimulation(t);
  await api.put('/collections/c', { videos: [] });
  const [miss, hit] = [
    await api.get('/collections/c/stats'),
    await api.get('/collections/c/stats'),
  ];
  t.hasStrict(miss.body, { impressions: 0, engagements: 0, score: 0, asOf: null, complete: true });
  t.strictSame(
    [miss, hit].map((reply) => reply.headers['cache-status']),
    ['influencer-stats; fwd=miss', 'influencer-stats; hit'],
  );
  t.equal(
    (await api.get('/collections/c/stats', { 'if-none-match': miss.headers.etag })).status,
    304,
  );
  t.equal(youtube.calls().total, 0);
  t.hasStrict(await api.get('/collections/other/stats'), {
    status: 404,
    body: { code: 'collection_not_found' },
  });
});

t.test('readers never cause a refresh, and figures turn stale a whole interval late', async (t) => {
  const { api, youtube, clock } = await startSimulation(t);
  await api.put('/collections/c', { videos: videoIds(3) });
  const staleAt = async (offset) => {
    clock.time = START + offset;
    return (await api.get('/collections/c/stats')).body.stale;
  };
  t.strictSame(
    [await staleAt(0), await staleAt(10 * MINUTE - 1), await staleAt(10 * MINUTE)],
    [false, false, true],
  );
  t.equal(youtube.calls().total, 1);
});

t.test('new readings reach a cached reply by themselves', async (t) => {
  const { api, youtube, clock, service } = await startSimulation(t);
  const [video] = videoIds(1);
  await api.put('/collections/c', { videos: [video] });
  await api.get('/collections/c/stats');
  youtube.setVideo(video, { views: 42 });
  clock.time += 5 * MINUTE;
  await service.tracker.catchUp();
  t.ok(await until(async () => (await api.get('/collections/c/stats')).body.impressions === 42));
});

t.test(
  'with nothing read yet, the answer is 503 with the cause, and asks YouTube only once',
  async (t) => {
    const sim = await startSimulation(t);
    const { api, youtube } = sim;
    youtube.setFault({ kind: 'key_invalid' });
    await api.put('/collections/c', { videos: videoIds(3) });
    const reply = await api.get('/collections/c/stats');
    t.match(reply, {
      status: 503,
      headers: { 'retry-after': /^\d+$/ },
      body: { code: 'videos_pending', cause: 'key_invalid', detail: /YOUTUBE_API_KEY/ },
    });
    sim.clock.time += HOUR;
    await api.get('/collections/c/stats');
    t.equal(youtube.calls().total, 1);
    youtube.setFault(null);
    await sim.runUntil(START + 2 * HOUR);
    t.equal((await api.get('/collections/c/stats')).status, 200);
  },
);

t.test('a passing failure is retried, and each attempt is booked', async (t) => {
  const { api, youtube } = await startSimulation(t);
  youtube.setFault({ kind: 'backend', count: 2 });
  await api.put('/collections/c', { videos: videoIds(3) });
  t.equal((await api.get('/collections/c/stats')).status, 200);
  t.hasStrict((await api.get('/status')).body, { quota: { used: 3 }, upstream: { state: 'ok' } });
});

for (const kind of [
  'reset',
  'hang',
  'quota_exceeded',
  'quota_exceeded_429',
  'bad_gateway',
  'html',
  'not_a_list',
  'api_disabled',
]) {
  t.test(`while YouTube fails (${kind}), the last figures are served as stale`, async (t) => {
    const sim = await startSimulation(t);
    const stats = async () => (await sim.api.get('/collections/c/stats')).body;
    await sim.api.put('/collections/c', { videos: videoIds(3) });
    const good = await stats();

    // Only the call that hangs gets a short deadline, which a sound one might miss.
    if (kind === 'hang') await sim.restart({}, { youtubeCallMs: 1000 });
    sim.youtube.setFault({ kind });
    await sim.runUntil(START + 5 * MINUTE);
    const calls = sim.youtube.calls().total;
    t.strictSame(await stats(), { ...good, stale: true });
    await sim.restart();
    t.strictSame(await stats(), { ...good, stale: true }, 'after a restart too');
    t.equal(sim.youtube.calls().total, calls, 'with no call to wait for');

    sim.youtube.setFault(null);
    await sim.runUntil(START + DAY, 6 * HOUR);
    t.hasStrict(await stats(), { stale: false, complete: true, asOf: iso(START + DAY) });
    t.strictSame((await sim.api.get('/collections/c/events')).body.items, []);
  });
}

t.test(
  'the lane answers a small miss as the route would, and only to those who may read',
  async (t) => {
    const env = { API_TOKEN: 'a-token-0123456789abcdef' };
    const sim = await startSimulation(t, { env });
    const route = await sim.startMachine({ FAST_LANE: 'false' });
    const videos = videoIds(2);
    await sim.api.put('/collections/first', { videos });
    await sim.runUntil(START);
    await sim.api.put('/collections/c', { deals: [{ videos, fee: 10, cpm: 3 }] });
    await sim.api.get('/collections/first/stats');
    const { tally } = sim.service.services.metrics;
    const before = { ...tally };

    t.equal((await fetch(`${sim.url}/collections/c/stats`)).status, 401);
    const [laned, routed] = [
      await sim.api.get('/collections/c/stats'),
      await route.api.get('/collections/c/stats'),
    ];
    t.strictSame(
      { ...laned, headers: { ...laned.headers, date: 0 } },
      { ...routed, headers: { ...routed.headers, date: 0 } },
    );
    t.match(laned.headers['cache-status'], 'fwd=miss');
    t.strictSame(tally, { ...before, miss: before.miss + 1, lane200: before.lane200 + 1 });
  },
);
