import t from 'tap';
import { DAY, HOUR, MINUTE, iso } from '../../src/platform/time.js';
import { textOf } from '../dashboard/support.js';
import { REEL, TIKTOK, VIDEO, WEEK, instagramAt, startCampaign } from '../networks/support.js';
import { START } from '../support/simulation.js';

const DEADLINE = START + WEEK;
const SHORT = 'bundle0002A';
const statesOf = ({ delivery }) => delivery.map(({ state }) => state);
const formats = (...names) => names.map((format) => ({ format }));

t.test('a bundle earns its fee with its first post, and settles with its last', async (t) => {
  const deliverables = [...formats('video', 'reel', 'tiktok'), { format: 'other', label: 'Story' }];
  const sim = await startCampaign(t, [{ fee: 6700, deliverables, publishBy: iso(START + DAY) }]);
  t.has(await sim.deal(), { state: 'booked', owed: 0 });
  await sim.patch({ videos: [VIDEO] });
  await sim.pass(HOUR);
  t.same(statesOf(await sim.deal()), ['live', 'awaited', 'awaited', 'awaited']);

  await sim.runUntil(DEADLINE + MINUTE, DAY / 2);
  const waiting = await sim.deal();
  t.has(waiting, { state: 'running', owed: 6700 });
  t.same(statesOf(waiting), ['live', 'late', 'late', 'late']);
  t.match(waiting.flags, [{ code: 'video_overdue', detail: /Reel, TikTok, Story/ }]);

  await sim.patch({ videos: [VIDEO, REEL, TIKTOK] });
  await sim.pass(2 * DAY);
  t.has(await sim.deal(), { state: 'running' });
  await sim.patch({
    deliverables: deliverables.with(3, { format: 'other', deliveredAt: iso(DEADLINE + DAY) }),
  });
  t.has(await sim.deal(), { state: 'settled', owed: 6700, dueAt: iso(DEADLINE + 31 * DAY) });
  t.same(await sim.flags(), []);
});

t.test('only counted views enter the price and the guarantee', async (t) => {
  const deliverables = [
    { format: 'video', counted: true },
    { format: 'short', counted: false },
    { format: 'reel', counted: false },
    { format: 'tiktok', counted: true },
  ];
  const sim = await startCampaign(t, [
    { videos: [VIDEO, SHORT, REEL, TIKTOK], cpm: 10, guaranteedViews: 200_000, deliverables },
  ]);
  sim.youtube.setVideo(SHORT, {
    publishedAt: START,
    seconds: 30,
    shape: 'upright',
    views: 900_000,
  });
  await sim.runUntil(DEADLINE, DAY / 2);
  await sim.enter(TIKTOK, 50_000);
  const deal = await sim.deal();
  t.has(deal, { state: 'settled', views: 150_000, owed: 1500, guarantee: { shortfall: 50_000 } });
  t.same(
    deal.evidence.map(({ counted }) => counted),
    [true, false, false, true],
  );
  t.same([await sim.flags(), deal.viewsNotes], [['guarantee_missed'], []]);
});

t.test('a deal whose counted posts are all YouTube’s keeps its forecast', async (t) => {
  const deal = (counted) => ({
    cpm: 10,
    deliverables: [
      { format: 'video', counted: true },
      { format: 'tiktok', counted },
    ],
  });
  const sim = await startCampaign(t, [{ videos: [VIDEO, TIKTOK], ...deal(false) }]);
  await sim.pass(HOUR);
  await sim.enter(TIKTOK, 10);
  await sim.pass(4 * DAY, DAY / 2);
  await sim.enter(TIKTOK, 5000);
  t.has((await sim.deal()).forecast, { views: 100_000, owed: 1000 });
  await sim.patch(deal(true));
  t.equal((await sim.deal()).forecast, null);
});

t.test(
  'a deal that ends short is flagged, and one with nothing delivered earns no fee',
  async (t) => {
    const deliverables = [{ format: 'tiktok', count: 2 }, { format: 'reel' }];
    const sim = await startCampaign(t, [
      { videos: [TIKTOK], fee: 900, deliverables, ended: true },
      { fee: 900, deliverables, ended: true },
    ]);
    await sim.runUntil(DEADLINE);
    t.match(await sim.deal('a'), {
      state: 'settled',
      owed: 900,
      flags: [{ code: 'undelivered', detail: /TikTok, Reel/ }],
    });
    t.has(await sim.deal('b'), { owed: 0, flags: [{ code: 'undelivered' }] });
    t.same((await sim.api.get('/deals?payable=due')).body.items, []);
  },
);

t.test('a deal of what has no link settles when that is delivered', async (t) => {
  const sim = await startCampaign(t, [{ fee: 400, deliverables: formats('other') }]);
  const on = (deliveredAt) => sim.patch({ deliverables: [{ format: 'other', deliveredAt }] });
  t.match(await on(iso(START + 2 * DAY)), { status: 400, body: { detail: /still to come/ } });
  t.has((await on('2027-01-02')).body, {
    state: 'settled',
    owed: 400,
    dueAt: '2027-02-01T00:00:00.000Z',
  });
});

t.test('views of several kinds are not added up unasked', async (t) => {
  const sim = await startCampaign(t, [{ videos: [VIDEO, SHORT], cpm: 10 }]);
  sim.youtube.setVideo(SHORT, { publishedAt: START, seconds: 30, shape: 'upright' });
  await sim.pass(HOUR);
  t.same(await sim.flags(), ['mixed_formats']);
  await sim.patch({ videos: [VIDEO, TIKTOK] });
  t.same(await sim.flags(), ['mixed_formats']);
  await sim.patch({ cpm: null, fee: 100 });
  t.same(await sim.flags(), []);
});

t.test('a premiere meets a video, and a Short does only when it is named', async (t) => {
  const sim = await startCampaign(t, [
    { videos: [VIDEO], cpm: 10, deliverables: formats('video') },
    { videos: [SHORT], cpm: 10, deliverables: formats('video') },
  ]);
  sim.youtube.setVideo(VIDEO, { actualStartTime: START });
  sim.youtube.setVideo(SHORT, { publishedAt: START, seconds: 170, shape: 'upright', views: 7000 });
  await sim.pass(HOUR);
  t.has(await sim.deal('a'), {
    views: 100_000,
    delivery: [{ state: 'live' }],
    evidence: [{ format: 'stream' }],
  });
  t.has(await sim.deal('b'), {
    views: 0,
    delivery: [{ state: 'awaited' }],
    flags: [{ code: 'unplaced_post' }],
  });
  await sim.api.patch('/collections/c/deals/b', {
    deliverables: [{ format: 'video', video: `https://youtu.be/${SHORT}` }],
  });
  t.has(await sim.deal('b'), { views: 7000, delivery: [{ state: 'live' }] });
  t.same(await sim.flags('b'), []);
  const { body } = await sim.api.patch('/collections/c/deals/b', { videos: [] });
  t.same(body.deliverables, formats('video'));
});

t.test('which of two unread posts is the counted Reel is never guessed', async (t) => {
  const photo = instagramAt(START, 2);
  const deliverables = [
    { format: 'reel', counted: true },
    { format: 'post', counted: false },
  ];
  const sim = await startCampaign(t, [{ videos: [photo, REEL], cpm: 10, deliverables }]);
  await sim.runUntil(DEADLINE);
  await sim.enter(photo, 2000);
  await sim.enter(REEL, 50_000);
  t.has(await sim.deal(), { state: 'unresolved', owed: null, flags: [{ code: 'unplaced_post' }] });
  await sim.patch({ deliverables: deliverables.with(0, { ...deliverables[0], video: REEL }) });
  t.has(await sim.deal(), { state: 'settled', owed: 500 });
  t.same(await sim.flags(), []);
  t.match(
    textOf((await sim.api.get('/campaigns/c/deals/a/statement')).body),
    'includes paid views',
  );
});

t.test('a post beyond the deliverables is flagged, unless it is a make-good', async (t) => {
  const second = instagramAt(START, 2);
  const sim = await startCampaign(t, [
    { videos: [REEL, second], cpm: 10, deliverables: formats('reel') },
  ]);
  t.same(await sim.flags(), ['unplaced_post']);
  await sim.patch({ makeGoods: [second] });
  t.same(await sim.flags(), []);
});

t.test('deliverables that leave an amount in doubt are refused', async (t) => {
  const sim = await startCampaign(t, [{ videos: [VIDEO] }]);
  const reel = { format: 'reel' };
  for (const [terms, pointer, reason] of [
    [
      { cpm: 5, deliverables: [{ format: 'video', counted: true }, reel] },
      '/deliverables/1/counted',
      /say whether/,
    ],
    [
      { guaranteedViews: 5, deliverables: formats('video', 'reel') },
      '/deliverables/0/counted',
      /say whether/,
    ],
    [{ cpm: 5, deliverables: formats('other') }, '/deliverables', /no deliverable is counted/],
    [
      { deliverables: [reel, { ...reel, counted: false }] },
      '/deliverables/1/counted',
      /told apart/,
    ],
    [{ feePerVideo: 5, deliverables: formats('other') }, '/deliverables', /give a fee/],
    [{ deliverables: [reel], expectedVideos: 2 }, '/deliverables', /only one of them/],
    [{ deliverables: [{ ...reel, count: 0 }] }, '/deliverables/0/count', /from 1/],
    [
      { deliverables: [{ ...reel, deliveredAt: '2027-01-01' }] },
      '/deliverables/0/deliveredAt',
      /by its link/,
    ],
    [{ deliverables: [{ ...reel, video: VIDEO }] }, '/deliverables/0/video', /on YouTube/],
    [{ deliverables: [{ ...reel, video: REEL }] }, '/deliverables/0/video', /not one of this deal/],
    [
      {
        deliverables: [
          { ...reel, share: 60 },
          { format: 'video', share: 30 },
        ],
      },
      '/deliverables',
      /adding up to 100/,
    ],
    [{ deliverables: formats('story') }, '/deliverables/0/format', /other/],
    [{ deliverables: Array(21).fill(reel) }, '/deliverables', /at most 20/],
  ])
    t.match(
      await sim.patch(terms),
      { status: 400, body: { errors: [{ pointer, reason }] } },
      pointer,
    );
  t.equal((await sim.patch({ cpm: 5, deliverables: formats('video', 'other') })).status, 200);
});

t.test('a make-good counts whatever its format, and takes no paid post’s place', async (t) => {
  const deliverables = [
    { format: 'video', counted: true },
    { format: 'tiktok', counted: false },
  ];
  const sim = await startCampaign(t, [
    {
      videos: [VIDEO, TIKTOK],
      makeGoods: [TIKTOK],
      fee: 500,
      guaranteedViews: 150_000,
      deliverables,
    },
  ]);
  await sim.pass(HOUR);
  await sim.enter(TIKTOK, 60_000);
  t.hasStrict(await sim.deal(), { views: 160_000, guarantee: { status: 'met' } });
  t.same(statesOf(await sim.deal()), ['live', 'awaited']);
});

t.test('a video is not live before it has been public', async (t) => {
  const sim = await startCampaign(t, []);
  sim.youtube.setVideo(VIDEO, { state: 'private' });
  await sim.api.put('/collections/c/deals/a', { videos: [VIDEO], deliverables: formats('video') });
  await sim.pass(HOUR);
  t.same(statesOf(await sim.deal()), ['awaited']);
  sim.youtube.setVideo(VIDEO, { state: 'public' });
  await sim.pass(DAY, HOUR);
  t.same(statesOf(await sim.deal()), ['live']);
});

t.test('the networks’ costs add up while one of them is still awaited', async (t) => {
  const deliverables = [
    { format: 'video', share: 60 },
    { format: 'reel', share: 40 },
  ];
  const sim = await startCampaign(t, [
    { videos: [VIDEO], fee: 1000, deliverables },
    { videos: [TIKTOK], fee: 300 },
  ]);
  const { networks, cost } = await sim.stats();
  t.same(
    [...Object.values(networks).map((own) => own.cost.total), cost.unsplit, cost.total],
    [600, 400, 300, 0, 1300],
  );
  t.equal(networks.instagram.videos.total, 0);
});

t.test('empty lists, as the form sends them, are no price by views', async (t) => {
  const terms = { fee: 900, cpmTiers: [], bonuses: [], deliverables: formats('tiktok', 'short') };
  const sim = await startCampaign(t, [terms]);
  t.same(statesOf(await sim.deal()), ['awaited', 'awaited']);
});
