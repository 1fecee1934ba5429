import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, readFileSync } from 'node:fs';
import { useDatabase } from '../../src/platform/db/database.js';
import { contentsOf, fixture } from '../cli/backup-contents.js';
import { copyRelease } from '../platform/cluster/release-copy.js';
import { runCli, withOnly } from '../support/cluster.js';
import { query, testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';

const { at, replies } = JSON.parse(readFileSync(fixture(1, 'json')));

/** Fills an empty database as the release of format 1 left it. */
async function asFormatOne(url) {
  if (!url.startsWith('postgres')) return copyFileSync(fixture(1, 'db'), url);
  const earlier = copyRelease();
  earlier.edit(
    'src/app/format.js',
    /const migrations = \[initial,.*\]/,
    'const migrations = [initial]',
  );
  earlier.edit('src/app/format.js', /if \(!\(await hasPresentRules.*/, '');
  await runCli(['restore', fixture(1, 'backup')], { DATABASE_URL: url }, earlier);
}

testOnEachDatabase(
  'a killed upgrade leaves format 1 whole, and the next gives each settled deal its settlement',
  async (t, database) => {
    await asFormatOne(database);
    const before = await contentsOf(database, 1);
    const killed = copyRelease();
    killed.edit(
      'src/collections/rework-commands.js',
      /await rulesState.write/,
      "process.kill(process.pid, 'SIGKILL'); $&",
    );
    const child = spawn(
      'env',
      withOnly({ DATABASE_URL: database }, process.execPath, killed.cli, 'retention', '30'),
      { cwd: killed.folder },
    );
    t.same(await once(child, 'exit'), [null, 'SIGKILL']);
    t.match(await query(database, 'SELECT format FROM ledger'), [{ format: 1 }]);
    t.strictSame(await contentsOf(database, 1), before);

    const { api, runUntil } = await startSimulation(t, { database, at });
    const list = async (path) => (await api.get(path)).body.items;
    const events = replies['/collections/launch/events'].items;
    const settledAt = events.find(({ type }) => type === 'deal.settled').at;
    t.hasStrict(await list('/collections/launch/deals/ada/settlements'), [
      { number: 1, cause: 'migration', at: settledAt, owed: 1500.5, currency: 'EUR' },
    ]);
    t.same(await list('/collections/launch/deals/bo/settlements'), [], 'a running deal has none');
    t.hasStrict(await list('/deals'), [
      { id: 'ada', settledAt, balance: 1500.5 },
      { id: 'bo', flags: [{ code: 'priced_twice' }] },
      { flags: [{ code: 'priced_twice' }] },
    ]);
    t.equal((await api.delete('/collections/launch/deals/ada')).status, 409);
    await runUntil(at);
    t.equal(
      (await list('/collections/launch/events')).length,
      events.length,
      'nothing is announced again',
    );
  },
);

testOnEachDatabase(
  'a video that had turned members-only gets its last views back',
  async (t, database) => {
    await asFormatOne(database);
    const { id, views } = replies['/collections/launch/videos'].items.find(
      ({ deal }) => deal === 'bo',
    );
    await useDatabase(database, {}, (db) =>
      db.transaction(async (tx) => {
        await tx.run('INSERT INTO readings (video_id, at, imported) VALUES (?, ?, 0)', id, at + 1);
        await tx.run('UPDATE videos SET views = NULL, read_at = ? WHERE id = ?', at + 1, id);
      }),
    );
    const { api } = await startSimulation(t, { database, at: at + 1 });
    const [, deal] = (await api.get('/collections/launch/deals')).body.items;
    t.hasStrict(deal, { views, owed: replies['/collections/launch/deals'].items[1].owed });
    t.ok(deal.flags.some(({ code }) => code === 'video_blocked'));
  },
);

testOnEachDatabase(
  'a day to publish by stays a whole day, and a running deal is watched again',
  async (t, database) => {
    await asFormatOne(database);
    const channel = 'UCmock000000000000000001';
    const midnight = '2027-03-01T00:00:00.000Z';
    const given = { ada: '2027-03-01T10:00:00.000Z', bo: midnight };
    await useDatabase(database, {}, (db) =>
      db.transaction(async (tx) => {
        const rows = await tx.all("SELECT id, terms FROM deals WHERE collection_id = 'launch'");
        for (const { id, terms } of rows) {
          const more = { channel, publishFrom: midnight, publishBy: given[id], keepDays: 9 };
          const sql = "UPDATE deals SET terms = ? WHERE collection_id = 'launch' AND id = ?";
          await tx.run(
            sql,
            JSON.stringify({ ...JSON.parse(terms), creator: 'Zoë 🍵', ...more }),
            id,
          );
        }
      }),
    );
    const { api, youtube, runUntil } = await startSimulation(t, { database, at });
    t.hasStrict((await api.get('/collections/launch')).body.deals, [
      { publishFrom: midnight, publishBy: given.ada },
      { publishFrom: midnight, publishBy: '2027-03-01', keepDays: 9 },
    ]);
    await runUntil(at);
    t.equal(youtube.calls().playlistItems, 1);
  },
);

testOnEachDatabase(
  'the stored names become creators, with their bills and payments',
  async (t, database) => {
    const two = JSON.parse(readFileSync(fixture(2, 'json')));
    if (database.startsWith('postgres'))
      await runCli(['restore', fixture(2, 'backup')], { DATABASE_URL: database });
    else copyFileSync(fixture(2, 'db'), database);
    const env = { API_TOKEN: 'an-invented-token' };
    const { api } = await startSimulation(t, { database, at: two.at, env });
    const list = async (path) => (await api.get(path)).body.items;

    t.hasStrict(await list('/creators?q=sample'), [{ name: 'Bo Sample', deals: 2 }]);
    const [{ id }] = await list('/creators?q=ada');
    const [{ owed, paid, balance, dueAt }] = two.replies['/collections/launch/deals'].items;
    t.hasStrict(await list(`/bills?creator=${id}`), [
      { deal: 'ada', key: 'final', amount: owed, paid, balance, dueAt },
    ]);
    const [{ amount, paidAt }] = two.replies['/collections/launch/deals/ada/payments'].items;
    t.hasStrict(await list(`/payments?creator=${id}&from=${paidAt}`), [{ amount, paidAt }]);
  },
);
