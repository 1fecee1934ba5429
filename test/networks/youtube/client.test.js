import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { FAULTS } from '../../../mock-youtube/replies.js';
import { startMock } from '../../../mock-youtube/server.js';
import { UpstreamError, remedyOf } from '../../../src/networks/failures.js';
import { createYouTubeClient } from '../../../src/networks/youtube/client.js';

const NOW = Date.UTC(2026, 11, 1);
const ids = Array.from({ length: 51 }, (_, n) => `video-${String(n).padStart(5, '0')}`);
const [A, B, C, D] = ids;

async function connect(t, options) {
  const mock = await startMock({ now: () => NOW, keys: ['test-key'] });
  const client = createYouTubeClient({ uri: mock.uri, key: 'test-key', ...options });
  t.teardown(() => Promise.all([client.close(), mock.close()]));
  return { client, control: mock.control };
}

async function until(condition) {
  while (!condition()) await new Promise((resolve) => setTimeout(resolve, 5));
}

for (const method of ['videos', 'batchGetStats']) {
  t.test(`${method} reads 50 videos in one call, in any order`, async (t) => {
    const { client, control } = await connect(t);
    control.setOrder('reversed');
    const items = await client.fetch(method, ids.slice(0, 50));
    t.strictSame(
      ids.slice(0, 50).map((id) => items.get(id).counts),
      ids.slice(0, 50).map((id) => control.countsAt(id, NOW)),
    );
    t.equal(items.get(A).details === null, method === 'batchGetStats');
    t.has(control.calls(), { total: 1, [method]: 1, ids: 50 });
  });

  t.test(`${method} tells hidden counts, no statistics and a gone video apart`, async (t) => {
    const { client, control } = await connect(t);
    control.setVideo(A, { views: 3_660_000_000, hideLikes: true, comments: 0 });
    control.setVideo(B, { hideViews: true, hideLikes: true, commentsOff: true });
    control.setVideo(C, { noStatistics: true });
    control.setVideo(D, { state: 'deleted' });
    const items = await client.fetch(method, [A, B, C, D]);
    t.strictSame(
      [...items].map(([id, item]) => [id, item.counts]),
      [
        [A, { views: 3_660_000_000, likes: null, comments: 0 }],
        [B, { views: null, likes: null, comments: null }],
        [C, null],
      ],
    );
    t.equal((await client.fetch(method, [D])).size, 0);
  });
}

t.test('a video starts when published, a premiere when it begins', async (t) => {
  const { client, control } = await connect(t);
  const details = { title: 'T', channelId: 'UC1', channelTitle: 'C', publishedAt: NOW - 9000 };
  control.setVideo(A, { ...details, state: 'unlisted' });
  control.setVideo(B, { ...details, actualStartTime: NOW - 2000 });
  control.setVideo(C, { ...details, state: 'upcoming' });
  const items = await client.fetch('videos', [A, B, C]);
  t.strictSame(
    [...items.values()].map((item) => item.details),
    [
      { ...details, status: 'unlisted', startedAt: NOW - 9000, format: 'video' },
      { ...details, status: 'public', startedAt: NOW - 2000, format: 'stream' },
      { ...details, status: 'public', startedAt: null, format: null },
    ].map((item) => ({ ...item, blocked: null })),
  );
});

t.test('each fault costs one attempt, is named, and leaves the connection usable', async (t) => {
  const expected = [
    ['key_missing', 'operator', ['key_missing']],
    ['key_invalid', 'operator', ['key_invalid', 'key_invalid_legacy', 'key_expired']],
    ['api_disabled', 'operator', ['api_disabled']],
    ['key_restricted', 'operator', ['referrer_blocked', 'ip_blocked']],
    ['rejected', 'operator', ['not_found']],
    ['quota_exceeded', 'reset', ['quota_exceeded', 'quota_exceeded_429']],
    ['rate_limited', 'retry', ['rate_limited', 'rate_limited_403']],
    ['backend', 'retry', ['backend', 'backend_500', 'bad_gateway']],
    ['network', 'retry', ['reset', 'truncated']],
    ['bad_reply', 'retry', ['html', 'not_a_list', 'oversize']],
  ];
  t.strictSame(
    ['hang', ...expected.flatMap(([, , faults]) => faults)].sort(),
    Object.keys(FAULTS).sort(),
  );
  const { client, control } = await connect(t, { connections: 1 });
  for (const [kind, remedy, faults] of expected) {
    t.equal(remedyOf(kind), remedy);
    for (const fault of faults) {
      control.reset();
      control.setFault({ kind: fault, count: 1 });
      const error = await client.fetch('videos', [A]).catch((error) => error);
      t.type(error, UpstreamError);
      t.equal(error.kind, kind, `${fault} is ${kind}`);
      t.equal((await client.fetch('videos', [A])).size, 1);
      t.equal(control.calls().total, 2);
    }
  }
});

t.test('the deadline also ends calls that wait for a connection', async (t) => {
  const { client, control } = await connect(t, { connections: 1, deadlineMs: 100 });
  control.setFault({ kind: 'hang' });
  const errors = await Promise.all(
    [A, B, C].map((id) => client.fetch('videos', [id]).catch((error) => error)),
  );
  t.strictSame(
    errors.map((error) => error.kind),
    ['timeout', 'timeout', 'timeout'],
  );
  t.equal(remedyOf('timeout'), 'retry');
});

t.test('closing rejects calls in flight, queued calls and later calls', async (t) => {
  const { client, control } = await connect(t, { connections: 1, deadlineMs: 600_000 });
  control.setFault({ kind: 'hang' });
  const calls = [A, B].map((id) => client.fetch('videos', [id]).catch((error) => error));
  await until(() => control.calls().total > 0);
  await client.close();
  calls.push(client.fetch('videos', [C]).catch((error) => error));
  for (const error of await Promise.all(calls)) {
    t.match(error, { kind: 'network', message: /closed/ });
  }
  t.equal(control.calls().total, 1);
});

t.test('no call is made for no ids, too many ids or a key unfit for a header', async (t) => {
  const { client, control } = await connect(t, { key: 'test-key\n' });
  t.equal((await client.fetch('videos', [])).size, 0);
  await t.rejects(client.fetch('videos', ids), RangeError);
  await t.rejects(client.fetch('videos', [A]), { kind: 'key_invalid' });
  t.equal(control.calls().total, 0);
});

t.test('without a key the operator is told which setting to fill', async (t) => {
  const { client } = await connect(t, { key: undefined });
  await t.rejects(client.fetch('videos', [A]), { kind: 'key_missing', message: /YOUTUBE_API_KEY/ });
});

t.test('an endless reply meets the deadline or the size limit, however it is framed', async (t) => {
  for (const [framing, drop] of [
    ['connection: close', ' '],
    ['transfer-encoding: chunked', '1\r\n \r\n'],
  ]) {
    const server = createServer((socket) => {
      socket
        .on('error', () => {})
        .once('data', () => {
          socket.write(`HTTP/1.1 200 OK\r\n${framing}\r\n\r\n`);
          const drip = setInterval(() => socket.write(drop), 5);
          socket.on('close', () => clearInterval(drip));
        });
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const uri = `http://127.0.0.1:${server.address().port}/youtube/v3`;
    for (const [limit, kind] of [
      [{ deadlineMs: 200 }, 'timeout'],
      [{ maxBytes: 3 }, 'bad_reply'],
    ]) {
      const client = createYouTubeClient({ uri, key: 'test-key', ...limit });
      await t.rejects(client.fetch('videos', [A]), { kind });
      await client.close();
    }
    await once(server.close(), 'close');
  }
});
