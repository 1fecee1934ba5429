import { membersAmong } from '../../src/videos/member-queries.js';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import root from 'tap';
import { isPostgres } from '../../src/platform/db/database.js';
import { until } from '../support/api.js';
import { isAlive, signal, startCluster, startYouTube, withTimings } from '../support/cluster.js';
import { query, testOnEachDatabase } from '../support/databases.js';
import { startWrites } from './acknowledged-writes.js';

const ROUNDS = Number(process.env.FAULT_ROUNDS ?? 5);
const SEED = Number(process.env.FAULT_SEED ?? 7);

const SHORT_CLAIMS = withTimings({ claimMs: 4000, leaseMs: 2000 });

// Much of each test is spent waiting for frozen and dead workers to be noticed.
root.jobs = 2;
root.setTimeout(200_000 + ROUNDS * 20_000);

async function checkIntegrity(t, url) {
  if (isPostgres(url)) {
    await query(url, 'CREATE EXTENSION amcheck');
    const tables = "FROM pg_class c WHERE relnamespace = 'public'::regnamespace AND relkind =";
    t.same(await query(url, `SELECT verify_heapam(c.oid) ${tables} 'r'`), []);
    await t.resolves(query(url, `SELECT bt_index_check(c.oid, true) ${tables} 'i'`));
  } else t.same(await query(url, 'PRAGMA integrity_check'), [{ integrity_check: 'ok' }]);

  const pairs = async (sql) => (await query(url, sql)).map(({ c, v }) => `${c} ${v}`).sort();
  t.same(
    await pairs(`SELECT collection_id AS c, video_id AS v FROM ${membersAmong('videos v')} m`),
    await pairs('SELECT k.id AS c, m.value AS v FROM collections k CROSS JOIN TEXTS[k.videos] m'),
    'no write was stored in part',
  );
}

testOnEachDatabase(`${ROUNDS} rounds of killed and frozen processes`, async (t, DATABASE_URL) => {
  t.setTimeout(200_000 + ROUNDS * 20_000);
  const youtube = await startYouTube(t, { dailyQuota: Infinity });
  youtube.setLatency(30);
  const env = { DATABASE_URL, YOUTUBE_URI: youtube.uri, REFRESH_SECONDS: 2, DAILY_QUOTA: 1e9 };
  let cluster = await startCluster(t, env, SHORT_CLAIMS);
  const writes = startWrites(t, () => cluster.api, { pauseMs: 40 });
  const seen = new Set();
  t.teardown(() => [...seen].filter(isAlive).forEach((pid) => signal(pid, 'SIGKILL')));

  async function restartAfter(kill, pids) {
    await kill();
    await until(() => !pids.some(isAlive), 'the workers to end with their primary');
    cluster = await startCluster(t, env, SHORT_CLAIMS);
  }
  const faults = {
    'a worker is killed': (victim) => signal(victim, 'SIGKILL'),
    async 'a worker is frozen for a moment'(victim) {
      signal(victim, 'SIGSTOP');
      await sleep(1000);
      signal(victim, 'SIGCONT');
    },
    async 'a worker is frozen until it is killed for it'(victim) {
      signal(victim, 'SIGSTOP');
      await until(() => !isAlive(victim), 'the frozen worker to be killed');
    },
    'the primary is killed': (_, pids) => restartAfter(() => cluster.stop('SIGKILL'), pids),
    'every process is killed': (_, pids) => restartAfter(cluster.killEverything, pids),
  };

  // Each run of five rounds has every fault once, in an order and at moments that the seed picks.
  const kinds = Object.keys(faults);
  const sample = (values) => fc.sample(fc.noBias(values), { seed: SEED, numRuns: ROUNDS });
  const order = sample(fc.shuffledSubarray(kinds, { minLength: kinds.length })).flat();
  for (const [round, [which, delayMs]] of sample(fc.tuple(fc.nat(1), fc.nat(500))).entries()) {
    const whole = async () => (await cluster.metrics().catch(() => ({}))).workers === 2;
    await until(async () => (await whole()) && cluster.workers().length === 2, 'two workers');
    await writes.more(20);
    await sleep(delayMs);
    const pids = cluster.workers();
    for (const pid of pids) seen.add(pid);
    await faults[order[round]](pids[which] ?? pids[0], pids);
    await writes.more(10);
    t.pass(`round ${round + 1}: writes go on after ${order[round]}`);
  }

  await writes.check();
  t.same(
    writes.tally.failures.filter(({ status }) => status < 503 || /TIMEOUT/.test(status)),
    [],
    'requests were cut off or told to retry, but none hung or met a fault',
  );
  const unread = "SELECT id FROM videos WHERE status = 'pending' AND left_at IS NULL";
  await t.resolves(
    until(async () => (await query(DATABASE_URL, unread)).length === 0 || sleep(500)),
    'no claim is stuck: every video gets its first reading',
  );
  for (const pid of cluster.workers()) seen.add(pid);
  t.equal(await cluster.stop(), 0);
  t.same([...seen].filter(isAlive), [], 'no process remains');
  await checkIntegrity(t, DATABASE_URL);
});
