import Sqlite from 'better-sqlite3';
import t from 'tap';
import { until, videoIds } from '../support/api.js';
import { startCluster } from '../support/cluster.js';
import { freshDatabase } from '../support/databases.js';
import { head, rawClient, statusesIn } from './raw-client.js';

const REFUSAL = /HTTP\/1\.1 503 [^{]*retry-after: 1\r[^{]*\{[^}]*"code":"overloaded"/;

t.test('an overloaded worker', async (t) => {
  const DATABASE_URL = await freshDatabase();
  const cluster = await startCluster(t, { WORKERS: 1, DATABASE_URL, REFRESH_SECONDS: 604_800 });
  const { api, url } = cluster;
  await api.put('/collections/hot', { videos: videoIds(300) });
  await until(async () => (await api.get('/collections/hot/stats')).body.complete);

  async function stillServes(t) {
    t.equal((await api.get('/health')).status, 200, '/health goes on');
    t.equal((await api.get('/collections/hot/stats')).status, 200, 'cached reads go on');
    t.equal((await cluster.metrics()).store_up, 1, '/metrics goes on, and blames no database');
  }

  await t.test('refuses large requests beyond its queue', async (t) => {
    const client = await rawClient(t, url);
    // Pipelined, they all arrive before the first is done.
    client.send(head('GET /collections/hot/report.csv').repeat(300));
    await stillServes(t);
    await until(() => statusesIn(client.received()).length === 300);
    t.same(new Set(statusesIn(client.received())), new Set([200, 503]));
    t.ok(REFUSAL.test(client.received()));
  });

  await t.test('refuses uploads beyond what it can hold, and forgets abandoned ones', async (t) => {
    const size = 10 * 2 ** 20;
    const allButTheEnd = Buffer.alloc(size - 1, ' ');
    const clients = await Promise.all(Array.from({ length: 14 }, () => rawClient(t, url)));
    for (const client of clients) {
      client.send(head('PUT /collections/large', `Content-Length: ${size}`));
      client.send(allButTheEnd);
    }
    await t.resolves(until(() => clients.some((client) => REFUSAL.test(client.received()))));
    await stillServes(t);

    for (const { socket } of clients) socket.destroy();
    const body = '{"videos":[]}'.padEnd(size);
    await t.resolves(until(async () => (await api.put('/collections/large', body)).status === 201));
  });

  await t.test('refuses writes at once while its queue waits for the database', async (t) => {
    const blocker = new Sqlite(DATABASE_URL);
    t.teardown(() => blocker.close());
    blocker.exec('BEGIN IMMEDIATE');
    const body = '{"videos":[]}';
    const put = (n) =>
      head(`PUT /collections/queued-${n}`, `Content-Length: ${body.length}`) + body;
    const flood = await Promise.all(Array.from({ length: 70 }, () => rawClient(t, url)));
    flood.forEach((client, index) =>
      client.send(Array.from({ length: 100 }, (_, n) => put(index * 100 + n)).join('')),
    );
    const probes = [];
    await until(async () => {
      probes.push(await rawClient(t, url));
      probes.at(-1).send(put(`probe-${probes.length}`));
      return probes.some((probe) => REFUSAL.test(probe.received()));
    }, 'a refusal');
    await stillServes(t);
    t.ok((await cluster.metrics())['queue_depth{queue="writes"}'] < 4100, 'the queue is bounded');

    blocker.exec('ROLLBACK');
    const statuses = () => flood.flatMap((client) => statusesIn(client.received()));
    await until(() => statuses().length === 7000);
    const stored = blocker
      .prepare("SELECT id FROM collections WHERE id GLOB 'queued-[0-9]*'")
      .all();
    t.same(new Set(statuses()), new Set([201, 503]));
    const refused = flood.flatMap(
      (client) => client.received().match(/"code":"overloaded"/g) ?? [],
    );
    const acknowledged = statuses().filter((status) => status === 201);
    t.ok(stored.length >= acknowledged.length, 'what was acknowledged is stored');
    t.ok(stored.length <= 7000 - refused.length, 'what was refused is not');
  });
});
