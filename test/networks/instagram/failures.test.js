import { inspect } from 'node:util';
import { gzipSync } from 'node:zlib';
import t from 'tap';
import { createInstagramClient } from '../../../src/networks/instagram/client.js';
import { nock } from '../../support/nock.js';

const ORIGIN = 'http://instagram.invalid';
const TOKEN = 'invented|secret ~token';
const EMPTY = JSON.stringify({ business_discovery: { id: '42', username: 'ada', media_count: 0 } });

const expectCall = (node = '17') => nock(ORIGIN).get(`/v27.0/${node}`).query(true);

async function outcome(limits, call = (client) => client.page('ada')) {
  const uri = `${ORIGIN}/v27.0`;
  const client = createInstagramClient({ uri, token: TOKEN, accountId: '17', ...limits });
  const result = await call(client).catch((error) => error);
  await client.close();
  return result;
}

t.afterEach(() => nock.cleanAll());

t.test(
  'a call asks for 50 posts after the cursor, and never for shortcode or children',
  async (t) => {
    let query;
    nock(ORIGIN)
      .get('/v27.0/17')
      .query((seen) => Boolean((query = seen)))
      .reply(200, EMPTY);
    t.has(await outcome({}, (client) => client.page('ada', 'QV+/=')), { usage: null });
    t.equal(query.access_token, TOKEN);
    t.match(query.fields, 'business_discovery.username(ada){');
    t.match(query.fields, 'media.limit(50).after(QV+/=){');
    t.notMatch(query.fields, /shortcode|children/);
  },
);

t.test("Meta's code decides the kind, before the status does", async (t) => {
  for (const [kind, status, errors] of [
    ['token_invalid', 400, [{ code: 190 }, { code: 190, error_subcode: 463 }]],
    ['token_invalid', 500, [{ code: 190 }]],
    ['permission_missing', 403, [{ code: 10 }, { code: 200 }, { code: 299 }]],
    ['throttled', 403, [4, 17, 32, 613].map((code) => ({ code, is_transient: true }))],
    ['backend', 400, [{ code: 1 }, { code: 2 }, { code: 9999, is_transient: true }]],
    ['rejected', 400, [{ code: 100 }, { code: 199 }, { code: 300 }, { message: 7 }, null]],
  ]) {
    for (const error of errors) {
      expectCall().reply(status, { error });
      t.equal((await outcome()).kind, kind, JSON.stringify(error));
    }
  }
});

t.test("a reply without Meta's error body is judged by its status", async (t) => {
  const kinds = {
    302: 'bad_reply',
    404: 'rejected',
    408: 'timeout',
    429: 'throttled',
    503: 'backend',
  };
  for (const [status, kind] of Object.entries(kinds)) {
    expectCall().reply(Number(status), '<html>No</html>');
    t.match(await outcome(), { kind, message: `HTTP ${status}` });
  }
});

t.test('an echoed token is scrubbed in every spelling, even where the quote is cut', async (t) => {
  for (const echo of [TOKEN, 'invented%7Csecret%20~token', 'invented%7Csecret+%7Etoken']) {
    for (const padding of [0, 285]) {
      const body = { error: { code: 190, message: `${'x'.repeat(padding)}${echo} ${echo}` } };
      expectCall().reply(400, body);
      expectCall('debug_token').reply(400, body);
      for (const error of [await outcome(), await outcome({}, (client) => client.inspectToken())]) {
        t.match(error, { kind: 'token_invalid', message: '[token]' });
        t.notMatch(inspect(error), 'invented');
      }
    }
    expectCall().replyWithError(new Error(`no route for ${echo}`));
    const error = await outcome();
    t.equal(error.kind, 'network');
    t.notMatch(inspect(error), 'invented');
  }
});

t.test('a 200 that echoes the token is not quoted', async (t) => {
  expectCall().reply(200, TOKEN);
  const error = await outcome();
  t.equal(error.kind, 'bad_reply');
  t.notMatch(inspect(error), 'invented');
});

t.test('a reply over the size limit fails, compressed or not', async (t) => {
  const padded = EMPTY.padEnd(1001);
  expectCall().reply(200, padded);
  expectCall().reply(200, gzipSync(padded), { 'content-encoding': 'gzip' });
  for (const form of ['plain', 'compressed']) {
    t.match(await outcome({ maxBytes: 1000 }), { kind: 'bad_reply', message: /larger/ }, form);
  }
});
