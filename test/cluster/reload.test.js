import { Agent } from 'undici';
import t from 'tap';
import { startWrites } from '../faults/acknowledged-writes.js';
import { apiAt, reconnectingApiAt, until, videoIds } from '../support/api.js';
import { isAlive, startCluster } from '../support/cluster.js';
import { testOnEachDatabase } from '../support/databases.js';
import { copyRelease } from './release-copy.js';

testOnEachDatabase('ten reloads under mixed load fail no request', async (t, DATABASE_URL) => {
  const cluster = await startCluster(t, { DATABASE_URL });
  // One connection each, so that none is idle for long enough to be closed as it is used.
  const keptAlive = () => apiAt(cluster.url, { dispatcher: new Agent({ connections: 1 }) });
  await cluster.api.put('/collections/hot', { videos: videoIds(20) });
  await until(async () => (await cluster.api.get('/collections/hot/stats')).body.complete);

  const writes = startWrites(t, () => cluster.api, { lanes: 3, pauseMs: 30 });
  const failed = [];
  let [reading, reads] = [true, 0];
  const readers = [
    [keptAlive(), '/collections/hot/stats'],
    [keptAlive(), '/collections/hot/stats'],
    [keptAlive(), '/collections/hot/videos'],
    [reconnectingApiAt(cluster.url), '/collections/hot/stats'],
  ].map(async ([api, path]) => {
    for (; reading; reads++) {
      const { status } = await api.get(path).catch((error) => ({ status: error.code }));
      if (status !== 200) failed.push({ path, status });
      await new Promise((resolve) => setTimeout(resolve, 5));
    }
  });
  t.teardown(() => (reading = false));

  for (let round = 1; round <= 10; round++) {
    const old = cluster.workers();
    t.match(await cluster.reload(), /^Reloaded/);
    t.same([old.filter(isAlive), cluster.workers().length], [[], 2], 'every worker is new');
  }
  reading = false;
  await Promise.all(readers);
  await writes.check();
  t.same([...failed, ...writes.tally.failures], [], `no failure beside ${reads} other reads`);
  t.same(
    cluster.logs.filter((line) => line.level >= 40),
    [],
    'and no warning',
  );
});

t.test('a reload keeps the old workers unless the new code can work with the writer', async (t) => {
  const release = copyRelease();
  const cluster = await startCluster(t, {}, release);
  const writes = startWrites(t, () => cluster.api, { lanes: 2, pauseMs: 50 });
  const old = cluster.workers();

  for (const [change, cause] of [
    [release.breakWorkers, 'a broken release'],
    [() => release.edit('src/http/app.js', /$/, 'not ( JavaScript'), 'SyntaxError'],
    [() => release.addMigration('SELECT 1'), 'a restart is needed'],
    [() => release.edit('src/cluster/messages.js', /PROTOCOL = /, '$&9'), 'a restart is needed'],
  ]) {
    const undo = change();
    t.match(await cluster.reload(), new RegExp(`abandoned.*${cause}`));
    t.same(cluster.workers(), old);
    undo();
  }

  release.edit('src/http/routes/operations.js', /status: 'ok'/, "status: 'new'");
  t.match(await cluster.reload(), /^Reloaded/);
  t.same((await cluster.api.get('/health')).body, { status: 'new' }, 'sound code is taken up');
  await writes.check();
  t.same(writes.tally.failures, []);
});

t.test('a worker that is slow to start holds up no write, and is not killed for it', async (t) => {
  const release = copyRelease();
  const cluster = await startCluster(t, { WORKERS: 1 }, release);
  const block = 'Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000);';
  release.edit('src/http/app.js', /function buildApp\(.*\{/, `$& ${block}`);
  const writes = startWrites(t, () => cluster.api, { lanes: 1 });
  t.match(await cluster.reload(), /^Reloaded/);
  await writes.check();
});
