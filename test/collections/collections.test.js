import t from 'tap';
import { iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const [a, b, c] = videoIds(3);

testOnEachDatabase(
  'a collection is created, kept in part, replaced and deleted',
  async (t, database) => {
    const { api, youtube } = await startSimulation(t, { database });
    const deals = [{ creator: 'Zoë Sample', videos: [c, a], fee: 10 }];
    const created = await api.put('/collections/c', {
      videos: [b, `https://youtu.be/${a}?si=x`, b],
      name: 'Launch',
      currency: 'eur',
      deals,
    });
    const stored = {
      id: 'c',
      name: 'Launch',
      currency: 'EUR',
      client: null,
      archived: false,
      budget: null,
      markup: null,
      videos: [b, a, c],
      deals: [{ id: 'zoe-sample', ...deals[0] }],
    };
    t.strictSame([created.status, created.body], [201, stored]);
    t.equal(youtube.calls().total, 0);

    const read = await api.get('/collections/c');
    t.hasStrict(await api.put('/collections/c', read.body), {
      status: 200,
      headers: { etag: read.headers.etag },
    });
    t.equal((await api.get('/collections/c', { 'if-none-match': read.headers.etag })).status, 304);
    t.strictSame(
      (await api.put('/collections/c', { videos: [b, a], deals })).body,
      stored,
      'a deal without an id keeps the one it was given',
    );
    t.strictSame((await api.put('/collections/c', { videos: [] })).body, {
      ...stored,
      videos: [c, a],
    });
    t.strictSame(
      (await api.put('/collections/c', { videos: [b], name: null, currency: null, deals: [] }))
        .body,
      {
        id: 'c',
        name: null,
        currency: null,
        client: null,
        archived: false,
        budget: null,
        markup: null,
        videos: [b],
        deals: [],
      },
    );
    t.strictSame(
      [(await api.delete('/collections/c')).status, (await api.get('/collections/c')).status],
      [204, 404],
    );
  },
);

testOnEachDatabase('of two writers with the same ETag only one wins', async (t, database) => {
  const { api } = await startSimulation(t, { database });
  const { etag } = (await api.put('/collections/c', { videos: [a] })).headers;
  const replies = await Promise.all(
    [b, c].map((video) => api.put('/collections/c', { videos: [video] }, { 'if-match': etag })),
  );
  t.strictSame(replies.map((reply) => reply.status).sort(), [200, 412]);
  t.equal((await api.put('/collections/new', { videos: [] }, { 'if-match': '*' })).status, 412);
  t.equal((await api.put('/collections/c', { videos: [] }, { 'if-none-match': '*' })).status, 412);
});

testOnEachDatabase('single videos and deals change atomically', async (t, database) => {
  const { api } = await startSimulation(t, { database });
  const many = videoIds(40, 'm');
  await api.put('/collections/c', { videos: [] });
  await Promise.all(many.map((video) => api.post('/collections/c/videos', { videos: [video] })));
  t.strictSame((await api.get('/collections/c')).body.videos.sort(), many);

  t.hasStrict(await api.put('/collections/c/deals/d', { videos: [a], fee: 1 }), {
    status: 201,
    body: { id: 'd', fee: 1 },
  });
  t.hasStrict(await api.put('/collections/c/deals/e', { videos: [a] }), {
    status: 400,
    body: { errors: [{ pointer: '/videos/0' }] },
  });
  t.hasStrict(await api.delete(`/collections/c/videos/${a}`), {
    status: 409,
    body: { code: 'video_in_deal' },
  });
  t.equal((await api.delete('/collections/c/deals/d')).status, 204);
  t.equal((await api.delete(`/collections/c/videos/${a}`)).status, 204);
  t.equal((await api.delete(`/collections/c/videos/${a}`)).status, 404);
});

t.test('collections are listed by id in pages, and a dry run adds none', async (t) => {
  const { api } = await startSimulation(t);
  for (const id of ['c', 'a', 'b']) await api.put(`/collections/${id}`, { videos: [a] });
  t.equal((await api.put('/collections/d?dryRun=true', `${a}\n${b}\n`)).body.videos.length, 2);
  const item = (id) => ({
    id,
    name: null,
    client: null,
    archived: false,
    videoCount: 1,
    updatedAt: iso(START),
  });
  t.strictSame((await api.get('/collections?limit=2')).body, {
    items: [item('a'), item('b')],
    next: 'b',
  });
  t.strictSame((await api.get('/collections?limit=2&after=b')).body, {
    items: [item('c')],
    next: null,
  });
});

t.test('JSON is read whatever its content type, byte-order mark or size', async (t) => {
  const { api } = await startSimulation(t);
  const json = JSON.stringify({ videos: [a] });
  for (const [body, type] of [
    [json, undefined],
    [json, 'application/x-www-form-urlencoded'],
    [`\ufeff \n${json}`, 'text/plain'],
    [Buffer.from(`\ufeff${json}`, 'utf16le'), 'application/json'],
    [json + ' '.repeat(100_000), 'application/json'],
  ]) {
    t.strictSame(
      (await api.put('/collections/c', body, type && { 'content-type': type })).body.videos,
      [a],
    );
  }
  t.equal((await api.put(`/collections/${'x'.repeat(128)}`, json)).status, 201);
});

t.test('bad input names its cause and changes nothing', async (t) => {
  const { api } = await startSimulation(t);
  const { etag } = (await api.put('/collections/c', { videos: [a] })).headers;
  const deep = '['.repeat(500_000) + ']'.repeat(500_000);
  const TYPED = { 'content-type': 'application/json' };
  const deal = (terms) => ({ deals: [{ videos: [a], ...terms }] });
  const cases = [
    ['{"videos": [', 400, /not valid JSON/],
    ['', 400, /no video and no deal/],
    ['', 400, /empty/, TYPED],
    [`// from the agency\n{ "videos": ["https://youtu.be/${b}"] }`, 400, /not valid JSON/, TYPED],
    [Buffer.from('{"name":"Zo\xeb","videos":[]}', 'latin1'), 400, /UTF-8/],
    ['[]', 400, /the body must be of type object/, TYPED],
    [{}, 400, /"videos" or "deals"/],
    [{ videos: a }, 400, /videos must be of type array/],
    [{ videos: [], vidoes: [] }, 400, /unknown field "vidoes"/],
    ['{"videos":[],"__proto__":{}}', 400, /unknown field "__proto__"/],
    [{ videos: ['https://www.youtube.com/@example'] }, 400, /\/videos\/0: .*channel/],
    ['{"videos":[[[]]]}', 400, /\/videos\/0: .*string/],
    [`{"videos":${deep}}`, 400, /nested 100 levels/],
    [`{"videos":[],"name":"${' '.repeat(2 ** 20)}","deals":${deep}}`, 400, /nested 100 levels/],
    [`{"deals":[${'{},'.repeat(3e6)}{}]}`, 400, /more than 300000 entries/],
    [{ videos: [`\\"${'['.repeat(200)}`] }, 400, /\/videos\/0: /],
    [{ videos: [], name: 'a\0b' }, 400, /\/name/],
    [{ videos: [], currency: 'dollars' }, 400, /ISO 4217/],
    [deal({ fee: -1 }), 400, /\/deals\/0\/fee: .*negative/],
    [deal({ fee: '1500' }), 400, /\/deals\/0\/fee: .*number/],
    ['{"deals":[{"fee":1e999}]}', 400, /\/deals\/0\/fee/],
    [deal({ fee: 5, cap: 4 }), 400, /\/deals\/0\/cap: .*below the fee/],
    [deal({ startsAt: { [b]: '2027-01-01' } }), 400, /not one of this deal's videos/],
    [deal({ startsAt: { [a]: 'soon' } }), 400, /ISO 8601/],
    [{ deals: [{ videos: [a] }, { videos: [b, a] }] }, 400, /\/deals\/1\/videos\/1: .*\/deals\/0/],
    [{ deals: [{ id: 'x' }, { id: 'x' }] }, 400, /\/deals\/1\/id/],
    [{ videos: videoIds(50_001) }, 413, /at most 50000 videos/],
    [' '.repeat(11 * 2 ** 20), 413, /10 MB/],
  ];
  for (const [body, status, detail, headers] of cases) {
    t.match(
      await api.put('/collections/c', body, headers),
      { status, headers: { 'content-type': /^application\/problem\+json/ }, body: { detail } },
      String(detail),
    );
  }
  t.match(
    (await api.put('/collections/c?dryrun=true', { videos: [] })).body.detail,
    /unknown parameter "dryrun"/,
  );
  t.equal((await api.get('/collections/c')).headers.etag, etag);

  const mixed = (await api.put('/collections/c', { videos: [1, a, '#NAME?'] })).body.errors;
  t.strictSame(
    mixed.map(({ pointer, value }) => [pointer, value]),
    [
      ['/videos/0', 1],
      ['/videos/2', '#NAME?'],
    ],
  );
  t.equal(
    (await api.put('/collections/c', { videos: Array(5000).fill('x') })).body.errors.length,
    100,
  );
  t.equal(
    (await api.put('/collections/c', { videos: Array(4e6).fill(1) })).body.errors.length,
    100,
  );
  for (const path of [
    '/collections/...',
    `/collections/${'x'.repeat(129)}`,
    '/collections/%zz',
    '/collections?limit=1001',
    '/collections?limit=Infinity',
    '/collections/c/history?from=then',
  ]) {
    t.hasStrict(await api.get(path), { status: 400, body: { code: 'invalid_request' } }, path);
  }
});

t.test("a repeated PUT keeps the ids of one creator's many booked deals", async (t) => {
  const { api } = await startSimulation(t);
  const body = { deals: Array.from({ length: 8 }, (_, fee) => ({ creator: 'Sample', fee })) };
  const first = await api.put('/collections/c', body);
  t.strictSame((await api.put('/collections/c', body)).body, first.body);
});
