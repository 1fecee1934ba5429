import { execFileSync } from 'node:child_process';
import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { startPostgres } from '../../bench/postgres.js';
import { reconnectingApiAt, until, videoIds } from '../support/api.js';
import { IMPATIENT, findProgram, isAlive, runCli, startCluster } from '../support/cluster.js';
import { freshDatabase, freshFolder, noPostgres, query } from '../support/databases.js';
import { startWrites } from './acknowledged-writes.js';

const noPrlimit = findProgram('prlimit') ? false : 'prlimit (util-linux) is not installed';

async function survivesNoWrites(t, DATABASE_URL, { spoil, mend }) {
  const cluster = await startCluster(t, { ...IMPATIENT, DATABASE_URL });
  const api = reconnectingApiAt(cluster.url);
  for (const id of ['seen', 'unseen']) await api.put(`/collections/${id}`, { videos: videoIds(3) });
  await until(async () => (await api.get('/collections/seen/stats')).body.complete);
  const writes = startWrites(t, () => cluster.api);
  await writes.more(30);

  await spoil(cluster);
  await until(() => writes.tally.failures.some(({ code }) => code === 'storage_failed'));
  await until(async () => (await api.get('/ready')).status === 200);
  t.match(await api.put('/collections/refused', { videos: videoIds(2000, 'r') }), {
    status: 503,
    headers: { 'retry-after': /^\d+$/ },
    body: { code: 'storage_failed', detail: /cannot be written.*disk space/ },
  });
  for (const path of ['seen/stats', 'unseen/stats', 'unseen', 'unseen/videos', 'seen/report.csv'])
    t.equal((await api.get(`/collections/${path}`)).status, 200, `${path} is still served`);

  // A write that changes nothing succeeds even now, and proves no recovery.
  await api.put('/collections/seen?dryRun=true', { videos: [] });
  t.has(await cluster.metrics(), { store_up: 1, store_writable: 0 });
  t.match(cluster.logged(/^The database (cannot be written|is working)/).at(-1).msg, 'cannot');

  await mend(cluster);
  await writes.more(30);
  await writes.check();
  t.equal((await api.get('/collections/refused')).status, 404);
  t.has(await cluster.metrics(), { store_writable: 1, worker_restarts_total: 0 });
}

t.test('a disk that takes no more refuses writes; reads go on', { skip: noPrlimit }, async (t) => {
  const file = await freshDatabase();
  // The kernel then refuses the writer's bytes, as it does on a full disk.
  const limit = (bytes) => (cluster) =>
    execFileSync('prlimit', ['--pid', String(cluster.primary.pid), `--fsize=${bytes}:`]);
  await survivesNoWrites(t, file, { spoil: limit(4096), mend: limit('unlimited') });
  t.same(await query(file, 'PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);
});

t.test('a read-only PostgreSQL refuses writes; reads go on', { skip: noPostgres }, async (t) => {
  // A server of its own, since the setting holds for all of a server's databases.
  const { url, stop } = await startPostgres();
  t.teardown(stop);
  const readOnly = (value) => async () => {
    await query(url, `ALTER SYSTEM SET default_transaction_read_only = ${value}`);
    await query(url, 'SELECT pg_reload_conf()');
  };
  await survivesNoWrites(t, url, { spoil: readOnly('on'), mend: readOnly('off') });
});

t.test('a database that cannot be opened stops the start with one line', async (t) => {
  const file = join(freshFolder(), 'notes.txt');
  const text = 'Not a database. '.repeat(100);
  writeFileSync(file, text);
  for (const DATABASE_URL of [file, join(file, 'below-a-file.db'), freshFolder()]) {
    const { code, stderr } = await runCli([], { DATABASE_URL });
    t.equal(code, 1);
    t.match(stderr, /^influencer-stats: Cannot use the database at .*DATABASE_URL.*\n$/);
  }
  t.equal(statSync(file).size, text.length);
});

for (const WORKERS of [2, 0]) {
  t.test(`a blocked stdout holds up no request, nor the stop (WORKERS=${WORKERS})`, async (t) => {
    const cluster = await startCluster(t, { WORKERS, ACCESS_LOG: 'true' });
    const { api, primary } = cluster;
    const pids = cluster.workers();
    await api.put('/collections/empty', { videos: [] });
    async function logFourMegabytes() {
      const statuses = new Set();
      for (let count = 0; count < 400; count++)
        statuses.add((await api.get(`/collections/empty/stats?${'x'.repeat(10_000)}`)).status);
      t.same([...statuses], [200]);
    }

    primary.stdout.pause();
    await logFourMegabytes();
    t.equal((await api.put('/collections/another', { videos: [] })).status, 201);
    primary.stdout.resume();
    await until(() => cluster.logged(/^Dropped/).length > 0);
    const reported = () => cluster.logged(/^Dropped/).reduce((sum, line) => sum + line.dropped, 0);
    await t.resolves(
      until(async () => (await cluster.metrics()).dropped_logs_total === reported(), 'it', 10_000),
      'the log and /metrics agree on how many lines were dropped',
    );

    primary.stdout.pause();
    await logFourMegabytes();
    t.equal(await cluster.stop(), 0, 'it stops with its output still blocked');
    t.same(pids.filter(isAlive), []);
    primary.stdout.destroy();
  });
}
