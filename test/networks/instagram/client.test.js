import t from 'tap';
import { FAULTS } from '../../../mock-instagram/faults.js';
import { startMock } from '../../../mock-instagram/server.js';
import { createInstagramClient } from '../../../src/networks/instagram/client.js';

const NOW = Date.UTC(2026, 11, 1);
const HOUR = 3_600_000;
const LOGIN = { token: 'invented|token+/=', accountId: '17' };

async function connect(t, options) {
  const mock = await startMock({ now: () => NOW, tokens: [LOGIN.token], accountId: '17' });
  const client = createInstagramClient({ uri: mock.uri, ...LOGIN, ...options });
  t.teardown(() => Promise.all([client.close(), mock.close()]));
  return { client, control: mock.control };
}

t.test('a Reel is read with its counts, details and caption', async (t) => {
  const { client, control } = await connect(t);
  const publishedAt = NOW - HOUR;
  const counts = { views: 900, likes: 40, comments: 0 };
  control.setAccount('ada.bakes', { id: '42' });
  control.setUsage(37);
  const { code } = control.publish('ada.bakes', { publishedAt, caption: 'Rye\n@shop', ...counts });
  const post = {
    id: `instagram:${code}`,
    counts,
    details: {
      status: 'public',
      title: 'Rye',
      channelId: '42',
      channelTitle: '@ada.bakes',
      publishedAt,
      startedAt: publishedAt,
      format: 'reel',
      blocked: null,
    },
    content: { description: 'Rye\nshop', paidPromotion: null },
  };
  t.strictSame(await client.page('ada.bakes'), {
    page: { accountId: '42', posts: [post], next: null },
    date: NOW,
    usage: 37,
  });
});

t.test('a photo with hidden likes has neither views nor likes', async (t) => {
  const { client, control } = await connect(t);
  control.publish('ada', { kind: 'photo', hideLikes: true, comments: 3 });
  const [post] = (await client.page('ada')).page.posts;
  t.strictSame(post.counts, { views: null, likes: null, comments: 3 });
  t.equal(post.details.format, 'post');
});

t.test('cursors lead through all posts, 50 a call, the newest first', async (t) => {
  const { client, control } = await connect(t);
  const ids = Array.from(
    { length: 120 },
    (_, n) => `instagram:${control.publish('ada', { publishedAt: NOW - n * HOUR }).code}`,
  );
  const pages = [];
  let cursor = null;
  do {
    const { page } = await client.page('ada', cursor);
    pages.push(page.posts.map((post) => post.id));
    cursor = page.next;
  } while (cursor);
  t.strictSame(pages, [ids.slice(0, 50), ids.slice(50, 100), ids.slice(100)]);
  t.equal(control.calls().total, 3);
});

t.test('an account without posts has an empty page, and a personal one has none', async (t) => {
  const { client, control } = await connect(t);
  t.strictSame((await client.page('ada')).page.posts, []);
  control.setAccount('ada', { kind: 'personal' });
  t.strictSame(await client.page('ada'), { page: null, date: NOW, usage: 1 });
});

t.test("the token's expiry is told, until it has passed", async (t) => {
  const { client, control } = await connect(t);
  t.strictSame(await client.inspectToken(), { expiresAt: null });
  control.setToken({ expiresAt: NOW + HOUR });
  t.strictSame(await client.inspectToken(), { expiresAt: NOW + HOUR });
  control.setClock({ advanceSeconds: 3601 });
  await t.rejects(client.inspectToken(), { kind: 'token_invalid', message: /INSTAGRAM_TOKEN/ });
});

t.test('a wrong account id of our own names its setting', async (t) => {
  const { client } = await connect(t, { accountId: '18' });
  await t.rejects(client.page('ada'), { kind: 'rejected', message: /INSTAGRAM_ACCOUNT_ID/ });
});

t.test('each fault fails as its kind after one attempt, and the next call works', async (t) => {
  const faultsByKind = {
    token_invalid: ['token_missing', 'token_invalid', 'token_expired'],
    permission_missing: ['permission_missing'],
    throttled: ['app_throttled', 'user_throttled'],
    backend: ['temporary', 'bad_gateway'],
    rejected: ['unsupported_field', 'unknown_object'],
    bad_reply: ['html', 'not_a_list', 'oversize'],
    network: ['reset', 'truncated'],
  };
  const testedElsewhere = ['hang', 'account_unreadable'];
  t.strictSame(
    [...Object.values(faultsByKind).flat(), ...testedElsewhere].sort(),
    Object.keys(FAULTS).sort(),
  );
  const { client, control } = await connect(t);
  for (const [kind, faults] of Object.entries(faultsByKind)) {
    for (const fault of faults) {
      control.reset();
      control.setFault({ kind: fault, count: 1 });
      await t.rejects(client.page('ada'), { name: 'UpstreamError', kind }, fault);
      t.ok((await client.page('ada')).page);
      t.equal(control.calls().total, 2);
    }
  }
});

t.test('a reply that hangs meets the deadline', async (t) => {
  const { client, control } = await connect(t, { deadlineMs: 100 });
  control.setFault({ kind: 'hang' });
  await t.rejects(client.page('ada'), { kind: 'timeout' });
  await t.rejects(client.inspectToken(), { kind: 'timeout' });
});

t.test('no call is made with a handle or a cursor that could change the expression', async (t) => {
  const { client, control } = await connect(t);
  for (const text of ['a){id', 'a,b', 'a}', 'a b', 'a\n', 'a'.repeat(2001)]) {
    await t.rejects(client.page(text), { kind: 'rejected' });
    await t.rejects(client.page('ada', text), { kind: 'bad_reply' });
  }
  await client.close();
  await t.rejects(client.page('ada'), { kind: 'network', message: /closed/ });
  t.equal(control.calls().total, 0);
});
