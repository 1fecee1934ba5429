import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { Webhook } from 'standardwebhooks';
import t from 'tap';
import { TIMINGS } from '../../src/app/timings.js';
import { createWebhookClient } from '../../src/events/webhook-client.js';
import { HOUR, SECOND } from '../../src/platform/time.js';

const TOKEN = 'InventedToken0123456789';
const EVENT = { title: 'Thé à la menthe' };

/** Posts one event to a local receiver, and gives the failure and the request that arrived. */
async function post(t, answer, { path = '/hook', login = '', ...parts } = {}) {
  let received;
  const server = createServer(async (request, response) => {
    received = { url: request.url, headers: request.headers, body: await text(request) };
    answer(response, received);
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = createWebhookClient({
    url: `http://${login}127.0.0.1:${server.address().port}${path}`,
    secret: null,
    proxy: { httpProxy: '', httpsProxy: '', noProxy: '' },
    deadlineMs: HOUR,
    now: Date.now,
    ...parts,
  });
  t.teardown(() => client.close().then(() => server.close().closeAllConnections()));
  const failure = await client.post('msg_1', JSON.stringify(EVENT));
  return { failure, received };
}

const accept = (response) => response.writeHead(204).end();
const refuseWith = (body, headers) => (response) => response.writeHead(400, headers).end(body);

t.test('the library of Standard Webhooks verifies both kinds of secret', async (t) => {
  const encoded = `whsec_${Buffer.from('an invented signing key!').toString('base64')}`;
  const { received } = await post(t, accept, { secret: encoded });
  t.strictSame(new Webhook(encoded).verify(received.body, received.headers), EVENT);

  for (const secret of ['an invented secret', 'abcdef0123456789', 'clé inventée']) {
    const { body, headers } = (await post(t, accept, { secret })).received;
    const raw = new Webhook(Buffer.from(secret), { format: 'raw' });
    t.strictSame(raw.verify(body, headers), EVENT, secret);
    t.throws(() => new Webhook(secret).verify(body, headers), 'it needs the raw format');
  }
});

t.test('the manual’s receiver takes both kinds of secret, and no other', async (t) => {
  const manual = readFileSync(new URL('../../docs/webhooks.md', import.meta.url), 'utf8');
  const code = /```js\n(.*?)```/s
    .exec(manual)[1]
    .replace("'standardwebhooks'", `'${import.meta.resolve('standardwebhooks')}'`);
  const { readEvent } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const encoded = `whsec_${Buffer.from('clé inventée').toString('base64')}`;
  for (const secret of ['clé inventée', encoded]) {
    const { body, headers } = (await post(t, accept, { secret })).received;
    t.strictSame(readEvent(secret, body, headers), EVENT);
    t.strictSame(readEvent(encoded, body, headers), EVENT, 'the two are one key');
    t.throws(() => readEvent('another', body, headers), /No matching signature/);
  }
});

t.test('a receiver has the time that Standard Webhooks advises', async (t) => {
  t.ok(TIMINGS.webhookMs >= 15 * SECOND && TIMINGS.webhookMs <= 30 * SECOND);
  const { failure } = await post(t, () => {}, { deadlineMs: 50 });
  t.hasStrict(failure, { status: null, message: 'The receiver did not answer within 0.05 s.' });
});

t.test('a refusal’s reason is one short, inert line', async (t) => {
  const path = `/services/T01/B02/${TOKEN}`;
  const cases = [
    ['no_service', ': “no_service”'],
    ['channel_is_archived\n', ': “channel_is_archived”'],
    ['{"message": "Unknown Webhook"}', ': “{"message": "Unknown Webhook"}”'],
    ['one\r\n\ttwo\u001b\0\u202e three', ': “one two three”'],
    ['ask @everyone', ': “ask @\u200beveryone”'],
    ['😀'.repeat(300), `: “${'😀'.repeat(200)}…”`],
    ['', ''],
    ['\n<!DOCTYPE html><title>Bad gateway</title>', ''],
  ];
  for (const [body, shown] of cases) {
    const { failure } = await post(t, refuseWith(body), { path });
    t.equal(failure.message, `The receiver answered 400${shown}.`);
  }
  const packed = refuseWith(gzipSync('no_text'), { 'content-encoding': 'gzip' });
  t.equal((await post(t, packed)).failure.message, 'The receiver answered 400.');
});

t.test('a reason that quotes the request gives no secret away', async (t) => {
  const parts = {
    login: 'ada:pw%2F9z@',
    path: `/in/${TOKEN}?sig=q7%2Bx4`,
    secret: 'SigningSecret42',
  };
  const quotes = [
    ({ url }) => url,
    ({ url }) => encodeURIComponent(url),
    ({ url }) => url.toUpperCase(),
    ({ url }) => JSON.stringify(decodeURIComponent(url)).replaceAll('/', '\\/'),
    ({ url }) => url.slice(0, 16),
    ({ headers }) => `${headers.authorization} is ada:pw/9z, with SigningSecret42`,
  ];
  for (const quote of quotes) {
    const answer = (response, request) => refuseWith(`Cannot POST ${quote(request)}`)(response);
    const { failure } = await post(t, answer, parts);
    t.match(failure.message, 'Cannot POST');
    t.notMatch(failure.message, /invented|q7|x4|pw|9z|YWRh|signing/i);
  }
});

t.test('a body that never ends, or breaks off, leaves the status as it came', async (t) => {
  const endless = (response) =>
    response.writeHead(429, { 'retry-after': '7' }).write('slow down '.repeat(1000));
  t.match((await post(t, endless)).failure, {
    status: 429,
    message: /429: “slow down/,
    retryAfterMs: 7 * SECOND,
  });

  const breaksOff = (status) => (response) =>
    response.writeHead(status).write('no_te', () => response.socket.end());
  t.equal((await post(t, breaksOff(410))).failure.status, 410);
  t.equal((await post(t, breaksOff(200))).failure, null);
});
