import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { createYouTubeClient } from '../../../src/networks/youtube/client.js';
import { nock } from '../../support/nock.js';

const ORIGIN = 'http://youtube.invalid';
const KEY = 'invented-secret-key';
const ID = 'video-00001';
const GZIP = { 'content-encoding': 'gzip' };
const EMPTY = JSON.stringify({ kind: 'youtube#videoListResponse', items: [] });

const expectCall = () => nock(ORIGIN).get('/youtube/v3/videos').query(true);

async function outcome(options) {
  const client = createYouTubeClient({ uri: `${ORIGIN}/youtube/v3`, key: KEY, ...options });
  const result = await client.fetch('videos', [ID]).catch((error) => error);
  await client.close();
  return result;
}

t.afterEach(() => nock.cleanAll());

t.test('the key travels in its header only, and gzip and fields are asked for', async (t) => {
  let query;
  nock(ORIGIN, {
    reqheaders: { 'x-goog-api-key': KEY, 'accept-encoding': 'gzip', 'user-agent': /gzip/ },
  })
    .get('/youtube/v3/videos')
    .query((seen) => Boolean((query = seen)))
    .reply(200, gzipSync(EMPTY), GZIP);
  t.strictSame(await outcome(), new Map());
  t.strictSame(Object.keys(query).sort(), ['fields', 'id', 'maxHeight', 'part']);
  t.match(query.fields, /^kind,/);
  t.notMatch(JSON.stringify(query), KEY);
});

t.test('a key echoed by the server is scrubbed, even where the quote is cut', async (t) => {
  for (const padding of [0, 285]) {
    expectCall().reply(400, { error: { message: `${'x'.repeat(padding)}${KEY} ${KEY}` } });
    const error = await outcome();
    t.match(error, { kind: 'rejected', message: /\[key\]/ });
    t.notMatch(inspect(error), KEY.slice(0, 8));
  }
});

t.test('a key in a network error is scrubbed', async (t) => {
  expectCall().replyWithError(new Error(`no route for ${KEY}`));
  const error = await outcome();
  t.equal(error.kind, 'network');
  t.notMatch(inspect(error), KEY);
});

t.test('a compressed error reply is understood', async (t) => {
  const body = JSON.stringify({ error: { errors: [{ reason: 'quotaExceeded' }] } });
  expectCall().reply(403, gzipSync(body), GZIP);
  t.equal((await outcome()).kind, 'quota_exceeded');
});

t.test('the size limit holds as sent and after inflating', async (t) => {
  const padded = EMPTY.padEnd(1001);
  expectCall().reply(200, padded);
  t.strictSame(await outcome({ maxBytes: 1001 }), new Map());
  expectCall().reply(200, padded);
  t.match(await outcome({ maxBytes: 1000 }), { kind: 'bad_reply', message: /larger than 1000/ });
  expectCall().reply(200, gzipSync(padded), GZIP);
  t.match(await outcome({ maxBytes: 1000 }), { kind: 'bad_reply', message: /larger than 1000/ });
});

t.test('broken gzip is a bad reply, but does not hide a failing status', async (t) => {
  expectCall().reply(200, gzipSync(EMPTY).subarray(0, 30), GZIP);
  t.match(await outcome(), { kind: 'bad_reply', message: /gzip/ });
  expectCall().reply(503, Buffer.from('not gzip'), GZIP);
  t.equal((await outcome()).kind, 'backend');
});

t.test("a reply without Google's error body is judged by its status", async (t) => {
  for (const [status, body, kind] of [
    [302, '', 'bad_reply'],
    [403, '<html>Blocked by policy</html>', 'rejected'],
    [404, 'null', 'rejected'],
    [400, '{"error":{"message":7,"errors":[null],"details":3}}', 'rejected'],
    [408, '', 'timeout'],
    [429, '<html>Slow down</html>', 'rate_limited'],
    [504, '', 'backend'],
  ]) {
    expectCall().reply(status, body);
    t.match(await outcome(), { kind, message: new RegExp(`HTTP ${status}`) });
  }
});
