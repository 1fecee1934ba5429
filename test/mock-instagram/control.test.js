import { readFileSync } from 'node:fs';
import t from 'tap';
import { FAULTS } from '../../mock-instagram/faults.js';
import { startMock } from '../../mock-instagram/server.js';
import { readLink, timeOf } from '../../src/networks/instagram/links.js';

const NOW = Date.UTC(2026, 11, 1);
const DAY = 86_400_000;

async function start(t) {
  const { url, uri, control, close } = await startMock({ now: () => NOW });
  t.teardown(close);
  async function send(method, path, body) {
    const json = body && {
      body: JSON.stringify(body),
      headers: { 'content-type': 'application/json' },
    };
    const reply = await fetch(`${url}/control/${path}`, { method, ...json });
    return reply.status === 204 ? null : reply.json();
  }
  async function call(handle) {
    const fields = `business_discovery.username(${handle}){id,media_count}`;
    const reply = await fetch(`${uri}/1?access_token=any&fields=${fields}`);
    return { ...(await reply.json()), usage: JSON.parse(reply.headers.get('x-app-usage')) };
  }
  return { uri, control, send, call };
}

t.test('every generated code is new, and holds its time to the millisecond', async (t) => {
  const { control } = await start(t);
  const times = [NOW + 1, Date.UTC(2012, 0), Date.UTC(2046, 0) + 999];
  const posts = Array.from({ length: 3000 }, (_, n) =>
    control.publish(`creator${n % 150}`, { publishedAt: times[n % 3] }),
  );
  t.equal(new Set(posts.map((post) => post.code)).size, 3000);
  t.ok(posts.every((post, n) => timeOf(post.code) === times[n % 3]));
  t.ok(posts.every((post) => readLink(new URL(post.url)).id === post.code));
});

t.test("a Reel's views rise from nothing towards finalViews", async (t) => {
  const { control } = await start(t);
  const { code } = control.publish('ada', { finalViews: 100_000 });
  const views = [0, 1, 30, 3650].map((days) => control.countsAt(code, NOW + days * DAY).views);
  t.equal(views[0], 0);
  t.ok(views[0] < views[1] && views[1] < views[2] && views[2] < views[3]);
  t.ok(views[3] > 98_000 && views[3] <= 100_000);
});

t.test('changes to a post merge, and null undoes one', async (t) => {
  const { send } = await start(t);
  const { code } = await send('POST', 'accounts/ada/posts', { publishedAt: NOW - DAY });
  const natural = await send('GET', `posts/${code}/counts`);
  await send('PUT', `posts/${code}`, { views: 7, publishedAt: NOW });
  t.has(await send('PUT', `posts/${code}`, { likes: 3 }), { views: 7, likes: 3 });
  await send('PUT', `posts/${code}`, { views: null, publishedAt: null });
  t.strictSame(await send('GET', `posts/${code}/counts?at=${NOW}`), { ...natural, likes: 3 });
});

t.test('bad input is named, and changes nothing', async (t) => {
  const { control, send, call } = await start(t);
  control.publish('ben', { code: 'taken' });
  for (const [method, path, body, message] of [
    ['POST', 'accounts/ada/posts', { title: 'x' }, /title is not one of/],
    ['POST', 'accounts/ada/posts', { code: 'taken' }, /is taken/],
    ['POST', 'accounts/ada/posts', { publishedAt: 0 }, /2011/],
    ['POST', 'accounts/a-b/posts', {}, /handle must be/],
    ['PUT', 'accounts/ada', { kind: 'personal', id: 'x' }, /id must be/],
    ['PUT', 'posts/unknown', {}, /No post/],
    ['PUT', 'token', { expiresAt: 'soon' }, /expiresAt must be/],
    ['PUT', 'usage', {}, /percent must be/],
    ['PUT', 'fault', { account: 'ada' }, /kind must be/],
  ]) {
    t.match(await send(method, path, body), { statusCode: 400, message });
  }
  t.equal((await call('ada')).business_discovery.media_count, 0);
});

t.test('a fault meets only its account, as often as asked, and all calls are listed', async (t) => {
  const { uri, send, call } = await start(t);
  await send('PUT', 'fault', { kind: 'temporary', account: 'Ben', count: 1 });
  await (await fetch(`${uri}/debug_token?access_token=any&input_token=any`)).text();
  for (const handle of ['ada', 'ben', 'ben']) await call(handle);
  t.strictSame(await send('GET', 'calls'), {
    total: 4,
    mostInAnHour: 4,
    recent: [
      { account: null, at: NOW, status: 200 },
      { account: 'ada', at: NOW, status: 200 },
      { account: 'ben', at: NOW, status: 500 },
      { account: 'ben', at: NOW, status: 200 },
    ],
  });
});

t.test('a reset undoes everything', async (t) => {
  const { send, call } = await start(t);
  const before = await call('ada');
  await send('POST', 'accounts/ada/posts');
  await send('PUT', 'accounts/ada', { id: '42' });
  await send('PUT', 'usage', { percent: 80 });
  t.has(await call('ada'), {
    business_discovery: { id: '42', media_count: 1 },
    usage: { call_count: 80 },
  });
  await send('PUT', 'token', { expiresAt: NOW });
  t.equal((await call('ada')).error.code, 190);
  await send('POST', 'reset');
  t.strictSame(await call('ada'), before);
});

t.test('the manual names every fault', async (t) => {
  const manual = readFileSync(new URL('../../docs/mock.md', import.meta.url), 'utf8');
  const unnamed = Object.keys(FAULTS).filter((kind) => !manual.includes(`\`${kind}\``));
  t.strictSame(unnamed, []);
});
