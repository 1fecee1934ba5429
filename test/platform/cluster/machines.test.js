import Sqlite from 'better-sqlite3';
import t from 'tap';
import { FORMAT } from '../../../src/app/format.js';
import { withDatabase } from '../../../src/app/prepare-store.js';
import { startWrites } from '../../faults/acknowledged-writes.js';
import { until, videoIds } from '../../support/api.js';
import { runCli, startCluster, startYouTube } from '../../support/cluster.js';
import {
  freshDatabase,
  freshFolder,
  noPostgres,
  query,
  testOnEachDatabase,
} from '../../support/databases.js';
import { noPgBouncer, startPgBouncer } from './pgbouncer.js';
import { copyRelease } from './release-copy.js';

const BUSY = { WORKERS: 1, REFRESH_SECONDS: 1, DAILY_QUOTA: 1e9 };
const stats = async ({ api }, id) => (await api.get(`/collections/${id}/stats`)).body;

async function actAsOne(t, DATABASE_URL) {
  const youtube = await startYouTube(t, { dailyQuota: Infinity });
  const env = { ...BUSY, DATABASE_URL, YOUTUBE_URI: youtube.uri };
  const machines = await Promise.all([startCluster(t, env), startCluster(t, env)]);
  const videos = videoIds(100);
  const moreCalls = (count) => {
    const before = youtube.calls().total;
    return until(() => youtube.calls().total >= before + count);
  };

  const began = Date.now();
  await machines[0].api.put('/collections/launch', { videos });
  await Promise.all(
    machines.map((one) => until(async () => (await stats(one, 'launch')).complete)),
  );
  await moreCalls(14);
  const ofOne = 2 * (Math.floor(Date.now() / 1000) - Math.floor(began / 1000) + 1);
  t.ok(youtube.calls().total <= ofOne, `${youtube.calls().total} calls, where one makes ${ofOne}`);

  for (const [state, unavailable] of [
    ['deleted', 1],
    ['public', 0],
  ]) {
    youtube.setVideo(videos[0], { state });
    for (const machine of machines)
      await until(async () => (await stats(machine, 'launch')).videos.unavailable === unavailable);
    await moreCalls(2);
  }
  for (const { api } of machines) {
    const { items } = (await api.get('/collections/launch/events')).body;
    t.same(
      items.map((event) => event.type),
      ['video.unavailable', 'video.restored'],
    );
  }

  const lags = [];
  for (let total = 1; total <= 21; total++) {
    const [writer, reader] = total % 4 < 2 ? machines : machines.toReversed();
    await stats(reader, 'edited');
    await writer.api.put('/collections/edited', { videos: videos.slice(0, total) });
    const acknowledged = performance.now();
    await until(async () => (await stats(reader, 'edited')).videos?.total === total);
    lags.push(Math.round(performance.now() - acknowledged));
  }
  // The median, because a busy test machine can stall any one round.
  lags.sort((a, b) => a - b);
  t.ok(lags[10] < 1000, `the other sees a write after ${lags[10]} ms, at worst ${lags[20]} ms`);

  const writes = startWrites(t, () => machines[0].api);
  await writes.more(100);
  await writes.check(machines[1].api);
  t.same(writes.tally.failures, []);
  t.match(await runCli(['backup', `${freshFolder()}/copy`], env), { code: 0 });
}

t.test('two machines on one PostgreSQL act as one', { skip: noPostgres }, async (t) =>
  actAsOne(t, await freshDatabase('postgres')),
);

t.test('and do so through PgBouncer in transaction mode', { skip: noPgBouncer }, async (t) =>
  actAsOne(t, await startPgBouncer(t, await freshDatabase('postgres'))),
);

t.test('another machine takes over the tracking', { skip: noPostgres }, async (t) => {
  const youtube = await startYouTube(t, { dailyQuota: Infinity });
  const env = { ...BUSY, DATABASE_URL: await freshDatabase('postgres'), YOUTUBE_URI: youtube.uri };
  const videos = videoIds(1);
  const first = await startCluster(t, env);
  await first.api.put('/collections/launch', { videos });
  await until(() => youtube.calls().total >= 2, 'the first machine to track');
  const second = await startCluster(t, env);

  await first.killEverything();
  youtube.setVideo(videos[0], { views: 4242 });
  await until(async () => (await stats(second, 'launch')).impressions === 4242);
  const calls = youtube.calls().total;
  const { tracker, quota } = (await second.api.get('/status')).body;
  t.equal(tracker.running, true);
  t.ok(quota.used >= calls, "the dead machine's calls still count against the quota");
});

testOnEachDatabase('services that start together migrate once', async (t, DATABASE_URL) => {
  // Slow enough for the others to arrive meanwhile, and a second run would leave a second row.
  const release = copyRelease();
  release.addMigration(`CREATE TABLE IF NOT EXISTS trials (steps BIGINT);
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 1000000)
    INSERT INTO trials SELECT count(*) FROM n`);
  const env = { DATABASE_URL, WORKERS: 0 };
  const machines = await Promise.all([1, 2, 3, 4].map(() => startCluster(t, env, release)));
  for (const { api } of machines) t.equal((await api.get('/ready')).status, 200);
  t.equal((await query(DATABASE_URL, 'SELECT * FROM trials')).length, 1);

  const older = await runCli([], env);
  t.equal(older.code, 1, 'the release before is then refused');
  t.match(older.stderr, new RegExp(`^.*format ${FORMAT + 1}, from a newer release.*\n$`));
});

t.test('a start waits for another program that is creating the same SQLite file', async (t) => {
  const file = await freshDatabase();
  const other = new Sqlite(file).exec('BEGIN IMMEDIATE');
  setTimeout(() => other.close(), 200);
  await t.resolves(withDatabase(file, async () => {}));
});
