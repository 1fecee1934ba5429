import { mock } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import t from 'tap';
import { createLink } from '../../src/platform/cluster/link.js';
import { openDatabase } from '../../src/platform/db/database.js';
import { videoIds } from '../support/api.js';
import { startCluster, startYouTube, withTimings } from '../support/cluster.js';
import { freshDatabase, noPostgres, testOnEachDatabase } from '../support/databases.js';

t.test('a write waits for as long as the writer is heard from', async (t) => {
  let time = 0;
  mock.method(performance, 'now', () => time);
  mock.timers.enable({ apis: ['setInterval'] });
  t.teardown(() => mock.reset());
  const link = createLink(() => {});
  let outcome = 'waiting';
  link.write('pay', {}).catch((problem) => (outcome = problem.code));
  async function pass(seconds) {
    time += seconds * 1000;
    mock.timers.tick(1000);
    await new Promise(setImmediate);
    return outcome;
  }
  for (let beat = 0; beat < 5; beat++) {
    t.equal(await pass(20), 'waiting');
    link.receive({ type: 'busy' });
  }
  t.equal(await pass(29), 'waiting');
  t.equal(await pass(2), 'store_unavailable');
});

/** Holds the database's write lock, as another machine's large write does. */
async function holdLock(t, url, ms) {
  const db = await openDatabase(url, { patienceMs: 60_000 });
  t.teardown(() => db.close());
  await new Promise((held) => {
    void db.transaction(async (tx) => {
      await tx.all('SELECT 1');
      held();
      await sleep(ms);
    });
  });
}

testOnEachDatabase('a client that waits for its write is not hung up on', async (t, url) => {
  const { uri } = await startYouTube(t);
  const env = { WORKERS: 1, YOUTUBE_URI: uri, DATABASE_URL: url };
  const { api } = await startCluster(t, env, withTimings({ silentConnectionMs: 1000 }));
  await holdLock(t, url, 1500);
  t.equal((await api.put('/collections/c', { videos: videoIds(1) })).status, 201);
});

t.test("a write waits out another machine's long one", { skip: noPostgres }, async (t) => {
  const url = await freshDatabase('postgres');
  const { api } = await startCluster(t, { WORKERS: 1, DATABASE_URL: url });
  await holdLock(t, url, 11_000);
  t.equal((await api.put('/collections/c', { videos: videoIds(1) })).status, 201);
});

t.test(
  'the time limit is not shared by a run of large statements',
  { skip: noPostgres },
  async (t) => {
    const db = await openDatabase(await freshDatabase('postgres'), { patienceMs: 3000 });
    t.teardown(() => db.close());
    const slow = 'SELECT pg_sleep(0.4), CAST(? AS TEXT) IS NULL';
    await t.resolves(
      db.transaction(async (tx) => {
        for (let count = 0; count < 9; count++) await tx.send(slow, 'x'.repeat(200_000));
      }),
    );
  },
);
