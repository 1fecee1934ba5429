import t from 'tap';
import { startMock } from '../../mock-instagram/server.js';

const NOW = Date.UTC(2026, 11, 1);
const HOUR = 3_600_000;

async function start(t, options) {
  const mock = await startMock({ now: () => NOW, ...options });
  t.teardown(mock.close);
  async function get(node, query) {
    const search = new URLSearchParams({ access_token: 'good', ...query });
    const reply = await fetch(`${mock.uri}/${node}?${search}`);
    const body = await reply.json();
    return { outcome: [reply.status, body.error?.code], headers: reply.headers, body };
  }
  const discover = (fields, handle = 'ada') =>
    get('1', { fields: `business_discovery.username(${handle}){${fields}}` });
  const media = async (fields) => (await discover(fields)).body.business_discovery.media;
  return { control: mock.control, get, discover, media };
}

const OK = [200, undefined];

t.test('it gives only the fields asked for, dated by its clock', async (t) => {
  const { control, discover } = await start(t);
  control.publish('ada', { publishedAt: '2026-05-31T16:55:41.900Z' });
  const { body, headers } = await discover('username,media_count,media{timestamp}', 'Ada');
  t.strictSame(body, {
    business_discovery: {
      username: 'ada',
      media_count: 1,
      media: { data: [{ timestamp: '2026-05-31T16:55:41+0000' }] },
    },
    id: '1',
  });
  t.equal(Date.parse(headers.get('date')), NOW);
});

t.test('an unknown field or a malformed expression fails the whole call', async (t) => {
  const { get, discover } = await start(t);
  for (const fields of [
    ...['media{id,shortcode}', 'constructor', '', 'id,', 'id,id', 'id{id}', 'id}', 'media{id'],
    ...['media.limit(0)', 'media.limit(x)', 'media.after(invented)', 'media.sort(up)'],
  ]) {
    t.strictSame((await discover(fields)).outcome, [400, 100], fields || 'no fields');
  }
  t.strictSame((await get('1', { fields: 'business_discovery{id}' })).outcome, [400, 100]);
});

t.test("it checks the token and the caller's own account", async (t) => {
  const { control, get } = await start(t, { tokens: ['good'], accountId: '17' });
  t.strictSame((await get('17', { access_token: '' })).outcome, [400, 190]);
  t.strictSame((await get('17', { access_token: 'bad' })).outcome, [400, 190]);
  t.strictSame((await get('18')).outcome, [400, 100]);
  t.equal((await get('debug_token', { input_token: 'bad' })).body.data.is_valid, false);
  control.setToken({ expiresAt: NOW + HOUR });
  t.strictSame((await get('17')).outcome, OK);
  control.setClock({ now: NOW + HOUR });
  t.strictSame((await get('17')).outcome, [400, 190]);
});

t.test('personal, deleted and impossible accounts cannot be told apart', async (t) => {
  const { control, discover } = await start(t);
  control.setAccount('ben', { kind: 'personal' });
  control.setAccount('cy', { kind: 'deleted' });
  for (const handle of ['ben', 'cy', 'not-a-handle']) {
    t.has((await discover('id', handle)).body.error, { code: 110, error_subcode: 2207013 });
  }
});

t.test('it allows 200 calls in a rolling hour, and says how many are used', async (t) => {
  const { control, discover } = await start(t);
  const call = async (times) => {
    for (let n = 1; n < times; n++) await discover('id');
    return discover('id');
  };
  t.equal(JSON.parse((await call(50)).headers.get('x-app-usage')).call_count, 25);
  control.setClock({ now: NOW + HOUR - 1 });
  t.strictSame((await call(150)).outcome, OK);
  t.strictSame((await call(1)).outcome, [403, 4]);
  control.setClock({ now: NOW + HOUR });
  t.strictSame((await call(49)).outcome, OK, 'the first 50 have left, and the refused one counts');
  t.strictSame((await call(1)).outcome, [403, 4]);
  t.has(control.calls(), { total: 251, mostInAnHour: 201 });
  control.setClock({ now: NOW - HOUR });
  t.strictSame((await call(1)).outcome, OK, 'calls ahead of the clock do not count');
});

t.test('a page has 25 posts, or up to 100, and only the last has no paging', async (t) => {
  const { control, media } = await start(t);
  for (let n = 0; n < 200; n++) control.publish('ada');
  t.equal((await media('media')).data.length, 25);
  const first = await media('media.limit(500){permalink}');
  t.strictSame(Object.keys(first.paging), ['cursors']);
  control.setClock({ advanceSeconds: 1 });
  control.publish('ada');
  const last = await media(`media.limit(100).after(${first.paging.cursors.after}){permalink}`);
  t.equal(last.paging, undefined);
  const links = [...first.data, ...last.data].map((post) => post.permalink);
  t.equal(links.length, 200);
  t.equal(new Set(links).size, 200, 'a new post in between repeats none');
});

t.test('pinned posts come first, and deleted and future ones not at all', async (t) => {
  const { control, media } = await start(t);
  const publish = (caption, hours, more) =>
    control.publish('ada', { caption, publishedAt: NOW + hours * HOUR, ...more });
  t.equal(await media('media'), undefined);
  publish('old', -5);
  publish('pinned', -9, { pinned: true });
  publish('new', -1);
  publish('future', 1);
  control.setPost(publish('deleted', -2).code, { state: 'deleted' });
  const captions = async () => (await media('media{caption}')).data.map((post) => post.caption);
  t.strictSame(await captions(), ['pinned', 'new', 'old']);
  control.setClock({ advanceSeconds: 3600 });
  t.strictSame(await captions(), ['pinned', 'future', 'new', 'old']);
});

t.test('only a Reel shows views, and what is hidden or empty is absent', async (t) => {
  const { control, media } = await start(t);
  const { code } = control.publish('ada', { views: 9, likes: 2 });
  const feed = { media_product_type: 'FEED', like_count: 2 };
  const reel = { media_type: 'VIDEO', media_product_type: 'REELS' };
  for (const [changes, shown] of [
    [{}, { ...reel, view_count: 9, like_count: 2 }],
    [{ kind: 'photo' }, { ...feed, media_type: 'IMAGE' }],
    [{ kind: 'video' }, { ...feed, media_type: 'VIDEO' }],
    [{ kind: 'carousel' }, { ...feed, media_type: 'CAROUSEL_ALBUM' }],
    [{ kind: null, hideLikes: true, hideViews: true }, reel],
    [{ caption: '@shop hi@shop.example' }, { ...reel, caption: 'shop hi@shop.example' }],
  ]) {
    control.setPost(code, changes);
    const { data } = await media(
      'media{caption,media_type,media_product_type,view_count,like_count}',
    );
    t.strictSame(data, [shown]);
  }
});
