import { once } from 'node:events';
import { createServer } from 'node:net';
import t from 'tap';
import { head, rawClient } from '../../faults/raw-client.js';
import { reconnectingApiAt, until, videoIds } from '../../support/api.js';
import {
  childrenOf,
  isAlive,
  runCli,
  signal,
  startCluster,
  startYouTube,
} from '../../support/cluster.js';
import { freshDatabase } from '../../support/databases.js';
import { ROOT, copyRelease } from './release-copy.js';

const answers = (url) =>
  reconnectingApiAt(url)
    .get('/health')
    .then(
      ({ status }) => status === 200,
      () => false,
    );

t.test('dead workers are replaced, at the same address even if all died', async (t) => {
  const cluster = await startCluster(t);
  const dead = cluster.workers();
  t.equal(dead.length, 2);
  for (const pid of dead) signal(pid, 'SIGKILL');
  await until(() => cluster.logged(/Replacing a worker.*SIGKILL/).length === 2);
  await until(() => answers(cluster.url), 'an answer', 30_000);
  await until(async () => (await cluster.metrics()).workers === 2);
  t.equal((await cluster.metrics()).worker_restarts_total, 2);
});

t.test('new connections go to a worker that can answer them', async (t) => {
  const cluster = await startCluster(t);
  const [first, second] = cluster.workers();
  for (const [pid, how] of [
    [first, 'SIGSTOP'],
    [second, 'SIGSTOP'],
    [first, 'SIGKILL'],
  ]) {
    signal(pid, how);
    if (how === 'SIGKILL') await until(() => !isAlive(pid));
    const clients = await Promise.all([1, 2, 3, 4].map(() => rawClient(t, cluster.url)));
    for (const client of clients) client.send(head('GET /health', 'Connection: close'));
    await until(() => clients.every(({ socket }) => socket.destroyed));
    t.ok(
      clients.every((client) => client.received().startsWith('HTTP/1.1 200')),
      `after ${how}`,
    );
    signal(pid, 'SIGCONT');
  }
});

t.test('a worker that keeps dying is retried ever more slowly, until it works', async (t) => {
  const release = copyRelease();
  const cluster = await startCluster(t, {}, release);
  const mend = release.breakWorkers();
  signal(cluster.workers()[0], 'SIGKILL');
  const tries = () => cluster.logged(/Replacing a worker/);
  await until(() => tries().length >= 4);
  t.match(tries()[1].msg, 'a broken release', 'the log names the cause');
  [500, 1000, 2000].forEach((pause, index) =>
    t.ok(tries()[index + 1].time - tries()[index].time >= pause, `a pause of ${pause} ms or more`),
  );
  t.ok(await answers(cluster.url), 'the other worker serves meanwhile');
  mend();
  await t.resolves(until(async () => (await cluster.metrics()).workers === 2));
});

t.test('a crash loop at the start exits with the cause in one line', async (t) => {
  const release = copyRelease();
  release.breakWorkers();
  const { code, stderr } = await runCli([], {}, release);
  t.equal(code, 1);
  t.match(stderr, /^influencer-stats: .*a broken release\n$/);
});

t.test('a taken port exits with the cause in one line', async (t) => {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  t.teardown(() => holder.close());
  const { port } = holder.address();
  for (const env of [
    { PORT: port },
    { PORT: port, WORKERS: 0 },
    { MOCK_PORT: port },
    { MOCK_INSTAGRAM_PORT: port },
  ]) {
    const { code, stderr } = await runCli([], env);
    t.equal(code, 1);
    t.match(stderr, new RegExp(`^influencer-stats: .*${port}.* already in use.*\n$`));
  }
});

const family = (pid) => [pid, ...childrenOf(pid).flatMap(family)];
const npmStart = { command: ['npm', 'start', '--no-update-notifier'], cwd: ROOT };

for (const [how, name, whom, options] of [
  ['SIGTERM', 'SIGTERM', 'first'],
  ['SIGINT', 'SIGINT', 'first'],
  ['SIGTERM to npm start', 'SIGTERM', 'first', npmStart],
  ['Ctrl-C on npm start', 'SIGINT', 'all', npmStart],
]) {
  t.test(`${how} finishes the requests in flight and leaves no process`, async (t) => {
    const youtube = await startYouTube(t);
    const env = {
      YOUTUBE_URI: youtube.uri,
      DATABASE_URL: await freshDatabase(),
      npm_lifecycle_script: undefined,
    };
    const cluster = await startCluster(t, env, options);
    const pids = family(cluster.primary.pid);
    t.teardown(() => pids.filter(isAlive).forEach((pid) => signal(pid, 'SIGKILL')));

    const body = '{"videos":[]}';
    const upload = await rawClient(t, cluster.url);
    upload.send(
      head('PUT /collections/late', `Content-Length: ${body.length}`, 'Expect: 100-continue'),
    );
    await until(() => upload.received().includes('100 Continue'));
    youtube.setLatency(1000);
    await cluster.api.put('/collections/slow', { videos: videoIds(3) });
    const read = cluster.api.get('/collections/slow/stats');
    await until(() => youtube.calls().total > 0);

    for (const pid of whom === 'all' ? pids.toReversed() : [pids[0]]) signal(pid, name);
    await until(() => cluster.logged(/^Draining/).length > 0, 'the drain', 20_000);
    upload.send(body);
    t.match(await upload.closed, '201 Created', 'a write that had begun');
    t.match(await read, { status: 200, body: { complete: true } }, 'a read waiting for YouTube');

    if (!options) t.equal(await cluster.exited, 0);
    await t.resolves(until(() => !pids.some(isAlive), 'every process to end'));
    t.same(cluster.logged(/Replacing/), []);
  });
}
