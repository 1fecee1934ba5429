import t from 'tap';
import { startPostgres } from '../../bench/postgres.js';
import { openDatabase } from '../../src/platform/db/database.js';
import { reconnectingApiAt, until, videoIds } from '../support/api.js';
import { IMPATIENT, startCluster, startYouTube } from '../support/cluster.js';
import { freshDatabase, noPostgres } from '../support/databases.js';
import { startWrites } from './acknowledged-writes.js';
import { startLossyProxy } from './lossy-proxy.js';

const HOT = '/collections/hot/stats';
const videos = videoIds(5);

/** A cluster under load, whose every worker has the hot collection in its cache. */
async function startLoaded(t, DATABASE_URL) {
  const youtube = await startYouTube(t, { dailyQuota: Infinity });
  const env = {
    ...IMPATIENT,
    DATABASE_URL,
    YOUTUBE_URI: youtube.uri,
    REFRESH_SECONDS: 2,
    DAILY_QUOTA: 1e9,
  };
  const cluster = await startCluster(t, env);
  const anyWorker = reconnectingApiAt(cluster.url);
  const workers = await cluster.eachWorker();
  const readAll = () => Promise.all(workers.map((worker) => worker.get(HOT)));
  await cluster.api.put('/collections/hot', { videos });
  const writes = startWrites(t, () => cluster.api);
  await writes.more(100);
  await until(async () => (await readAll()).every(({ body }) => body.complete));
  const pids = cluster.workers();

  return {
    env,

    async checkOutage() {
      await until(async () => {
        const reads = await readAll();
        const failed = reads.find(({ status }) => status !== 200);
        if (failed) throw new Error(`A cached read failed: ${failed.bytes}`);
        return reads.every(({ body }) => body.stale);
      });
      t.match((await anyWorker.get(HOT)).body, { videos: { total: 5 } }, 'cached reads go on');
      const refusal = { status: 503, body: { code: 'store_unavailable' } };
      t.match(await anyWorker.put('/collections/refused', { videos }), {
        ...refusal,
        headers: { 'retry-after': /^\d+$/ },
      });
      for (const path of ['/ready', '/status', '/collections', '/collections/hot/videos'])
        t.match(await anyWorker.get(path), refusal, path);
      t.equal((await anyWorker.get('/health')).status, 200);
      t.has(await cluster.metrics(), { store_up: 0, store_writable: 0 });
    },

    async checkRecovery(total) {
      await until(async () => {
        const fresh = (await readAll()).filter(({ body }) => body.stale === false);
        if (fresh.some(({ body }) => body.videos.total !== total))
          throw new Error('An outdated answer passed as fresh.');
        return fresh.length === workers.length;
      });
      await writes.more(100);
      await writes.check();
      const kinds = writes.tally.failures.map((f) => `${f.status} ${Number(f.retryAfter) > 0}`);
      t.same([...new Set(kinds)], ['503 true'], 'every failure was a 503 with Retry-After');
      await until(async () => (await cluster.api.get('/status')).body.tracker?.running);
      t.same(cluster.workers(), pids, 'no process was restarted');
      t.equal(await cluster.stop(), 0);
      t.same(cluster.logged(/did not|failed\.$/), []);
    },
  };
}

t.test('PostgreSQL is restarted under load', { skip: noPostgres }, async (t) => {
  const server = await startPostgres();
  t.teardown(() => server.stop());
  const service = await startLoaded(t, server.url);
  await server.restart(service.checkOutage);
  await service.checkRecovery(5);
});

t.test('its connections are silently dropped under load', { skip: noPostgres }, async (t) => {
  const DATABASE_URL = await freshDatabase('postgres');
  const proxy = await startLossyProxy(t, DATABASE_URL);
  const service = await startLoaded(t, proxy.url);
  const other = await startCluster(t, { ...service.env, DATABASE_URL, WORKERS: 0 });

  proxy.cut();
  await service.checkOutage();
  // The machine that was cut off may have held the write lock.
  await until(
    async () =>
      (await other.api.put('/collections/hot', { videos: videos.slice(0, 2) })).status === 200,
    'a write on another machine',
  );
  proxy.mend();
  await service.checkRecovery(2);
});

t.test(
  'a machine cut off in mid-commit gives up the write lock',
  { skip: noPostgres },
  async (t) => {
    const url = await freshDatabase('postgres');
    const proxy = await startLossyProxy(t, url);
    const lost = await openDatabase(proxy.url, { patienceMs: 3000 });
    const other = await openDatabase(url, { patienceMs: 60_000 });
    t.teardown(() => Promise.all([lost.close(), other.close()]));

    const unfinished = lost.transaction(async (tx) => {
      await tx.script('CREATE TABLE unfinished (id BIGINT)');
      proxy.cut();
    });
    await t.rejects(unfinished, { code: 'store_unavailable' });
    await other.transaction((tx) => tx.script('CREATE TABLE finished (id BIGINT)'));
    t.same([await other.hasTable('unfinished'), await other.hasTable('finished')], [false, true]);
  },
);
