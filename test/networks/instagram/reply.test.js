import { existsSync, readFileSync } from 'node:fs';
import t from 'tap';
import { concernsAccount, readRefusal } from '../../../src/networks/instagram/errors.js';
import { readPage, readToken, readUsage } from '../../../src/networks/instagram/reply.js';

const BAD = { kind: 'bad_reply' };
const PAGING = { cursors: { after: 'QVFI-_=' } };
const POST = {
  permalink: 'https://www.instagram.com/reel/DInvented01/',
  timestamp: '2026-11-30T10:00:00+0000',
};

function read(members, isFirst = true) {
  const account = { id: '42', username: 'ada', media_count: 5, ...members };
  return readPage(JSON.stringify({ business_discovery: account }), { isFirst });
}
const readPost = (members) => read({ media: { data: [{ ...POST, ...members }] } }).posts[0];

t.test('a 200 that is no list of an account fails, and is never empty', async (t) => {
  for (const body of ['', 'null', '[]', '{"id":"1"}', '{"business_discovery":[]}']) {
    t.throws(() => readPage(body, { isFirst: false }), BAD, body || 'no body');
  }
  for (const members of [
    ...[{ id: undefined }, { id: 42 }, { username: undefined }],
    ...[null, {}, { data: {} }, { data: [null] }].map((media) => ({ media })),
  ]) {
    t.throws(() => read(members, false), BAD, JSON.stringify(members));
  }
});

t.test('only a later page, or the first of an account without posts, may be empty', async (t) => {
  const empty = { accountId: '42', posts: [], next: null };
  for (const media of [undefined, { data: [], paging: PAGING }]) {
    t.strictSame(read({ media }, false), empty);
    t.strictSame(read({ media, media_count: 0 }), empty);
    t.throws(() => read({ media }), BAD);
    t.throws(() => read({ media, media_count: undefined }), BAD);
  }
});

t.test('a post without a valid code is skipped, and paging goes on past it', async (t) => {
  const data = [{ ...POST, permalink: 'https://www.instagram.com/p/short/' }];
  t.strictSame(read({ media: { data, paging: PAGING } }), {
    accountId: '42',
    posts: [],
    next: 'QVFI-_=',
  });
});

t.test('a malformed cursor is not taken for the end of the list', async (t) => {
  for (const after of [7, '', 'a){id']) {
    t.throws(() => read({ media: { data: [POST], paging: { cursors: { after } } } }), BAD);
  }
});

t.test('a post without a link or a time, or with a doubtful value, fails the reply', async (t) => {
  for (const members of [
    ...[undefined, '', 7].map((permalink) => ({ permalink })),
    ...[undefined, 'episode 1', 1_700_000_000].map((timestamp) => ({ timestamp })),
    ...[-1, 1.5, '7', null, 2 ** 53].map((view_count) => ({ view_count })),
    { caption: 7 },
  ]) {
    t.throws(() => readPost(members), BAD, JSON.stringify(members));
  }
});

t.test('an absent count is null, and a zero is zero', async (t) => {
  t.strictSame(readPost({ view_count: 2 ** 53 - 1, comments_count: 0 }).counts, {
    views: 2 ** 53 - 1,
    likes: null,
    comments: 0,
  });
});

t.test("the title is the caption's first line with text, fit for a database", async (t) => {
  for (const [caption, title] of [
    [undefined, null],
    [' \n\n', null],
    ['\0\n \r\n Rye 🍞 \r\nmore', 'Rye 🍞'],
    ['a'.repeat(101), 'a'.repeat(100)],
    [`${'a'.repeat(99)}🍞`, `${'a'.repeat(99)}\ufffd`],
  ]) {
    t.equal(readPost({ caption }).details.title, title);
  }
});

t.test('the description is the whole caption, with no @ before a mention', async (t) => {
  const long = 'a'.repeat(2000);
  t.equal(readPost({ caption: `${long} @shop` }).content.description, `${long} shop`);
  t.equal(readPost({}).content.description, '');
});

t.test('a token ends at the earlier of its two times, where 0 is never', async (t) => {
  const inspect = (data) => readToken(JSON.stringify({ data }));
  for (const [expires_at, data_access_expires_at, expiresAt] of [
    [5, 9, 5000],
    [9, 5, 5000],
    [0, 9, 9000],
    [5, undefined, 5000],
    [0, 0, null],
  ]) {
    t.strictSame(inspect({ is_valid: true, expires_at, data_access_expires_at }), { expiresAt });
  }
  t.throws(() => inspect({ is_valid: false }), { kind: 'token_invalid' });
  for (const data of [undefined, {}, { is_valid: true, expires_at: 'soon' }]) {
    t.throws(() => inspect(data), BAD);
  }
});

t.test('usage is the highest percentage, or null if none can be read', async (t) => {
  t.equal(readUsage('{"call_count":12,"total_cputime":3,"total_time":104}'), 104);
  t.equal(readUsage('{"call_count":0}'), 0);
  for (const header of [undefined, 'null', '{', '{}', '{"call_count":"9"}']) {
    t.equal(readUsage(header), null);
  }
});

const folder = new URL('../../../../shared/networks/recorded/', import.meta.url);
const skip = !existsSync(folder) && "the recorded replies are not this project's to ship";
const recorded = (name) => readFileSync(new URL(`instagram-${name}.json`, folder), 'utf8');

t.test('real replies are read', { skip }, async (t) => {
  for (const [name, length, hasNext] of [
    ['discovery-first-page', 2, true],
    ['discovery-only-page', 1, false],
  ]) {
    const { id, media } = JSON.parse(recorded(name)).business_discovery;
    const page = readPage(recorded(name), { isFirst: true });
    t.equal(page.accountId, id);
    t.equal(page.posts.length, length);
    t.equal(page.next !== null, hasNext);
    for (const [n, entry] of media.data.entries()) {
      t.has(page.posts[n], {
        id: `instagram:${entry.permalink.split('/').at(-2)}`,
        counts: { views: null, likes: entry.like_count, comments: entry.comments_count },
        details: { format: 'post', publishedAt: Date.parse(entry.timestamp.replace('+0000', 'Z')) },
        content: { description: entry.caption ?? '' },
      });
    }
  }
});

t.test('real error bodies are told apart', { skip }, async (t) => {
  t.ok(concernsAccount(recorded('error-personal-account')));
  t.notOk(concernsAccount(recorded('error-token-expired')));
  t.equal(readRefusal(400, recorded('error-token-expired'), String).kind, 'token_invalid');
});
