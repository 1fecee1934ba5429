import { copyFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { FORMAT } from '../../src/app/format.js';
import { PASSWORD, postForm } from '../access/support.js';
import { copyRelease } from '../platform/cluster/release-copy.js';
import { inPagesWords } from '../release/corrections.js';
import { apiAt } from '../support/api.js';
import { runCli } from '../support/cluster.js';
import { freshDatabase, freshFolder, query, testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { contentsOf, fixture } from './backup-contents.js';

async function answersAsItDid(t, format, database) {
  const { at, sharePath, frozen, token, replies } = JSON.parse(
    readFileSync(fixture(format, 'json')),
  );
  const { api, url } = await startSimulation(t, {
    database,
    at,
    env: { API_TOKEN: 'another-invented-token' },
  });
  for (const [path, body] of Object.entries(replies)) {
    // A deal's flags are put into words when they are read. All that is stored keeps its own.
    const expected = /\/deals(\?|$)/.test(path) ? inPagesWords(body) : body;
    t.hasStrict((await api.get(path)).body, expected, path);
  }
  t.match(await api.get(sharePath), { status: 200, body: 'An invented launch' }, 'its share link');
  if (format > 1) {
    t.equal((await api.get(`${frozen.path}/report.csv`)).body, frozen.csv, 'its final report');
    t.match((await api.get(frozen.path)).body, /Final report.*€1,500\.50/s);
    t.equal((await api.get(`${frozen.path}/report.xlsx`)).status, 200);
    t.equal((await apiAt(url, { token }).get('/deals')).status, 200, 'its token');
    const person = { name: 'Cy Placeholder', password: PASSWORD };
    t.equal((await postForm(url, '/sign-in', person)).status, 303, 'its person');
  }
  t.equal((await api.put('/collections/new', { videos: [] })).status, 201);
}

// A new format fails here until test/fixtures/formats/make.js has been run for it.
for (let format = 1; format <= FORMAT; format++) {
  t.test(`a database of format ${format} opens whole`, async (t) => {
    const file = await freshDatabase();
    copyFileSync(fixture(format, 'db'), file);
    t.match(await query(file, 'SELECT format FROM ledger'), [{ format }]);
    for (const { name } of await query(file, "SELECT name FROM sqlite_master WHERE type = 'table'"))
      t.ok((await query(file, `SELECT 1 FROM ${name}`)).length > 0, `${name} has rows`);
    await answersAsItDid(t, format, file);
  });

  testOnEachDatabase(`a backup of format ${format} restores whole`, async (t, DATABASE_URL) => {
    t.match(await runCli(['restore', fixture(format, 'backup')], { DATABASE_URL }), { code: 0 });
    await answersAsItDid(t, format, DATABASE_URL);
  });
}

testOnEachDatabase('a later release restores and migrates a backup', async (t, DATABASE_URL) => {
  const later = copyRelease();
  later.addMigration(`ALTER TABLE collections RENAME COLUMN name TO title;
    CREATE TABLE titles (title TEXT BYTEWISE PRIMARY KEY);
    INSERT INTO titles SELECT title FROM collections WHERE title IS NOT NULL`);
  t.match(await runCli(['restore', fixture(FORMAT, 'backup')], { DATABASE_URL }, later), {
    code: 0,
  });
  t.same(await query(DATABASE_URL, 'SELECT * FROM titles'), [{ title: 'An invented launch' }]);

  const newer = join(freshFolder(), 'newer');
  t.match(await runCli(['backup', newer], { DATABASE_URL }, later), { code: 0 });
  const again = { DATABASE_URL: await freshDatabase() };
  t.match(
    await runCli(['restore', newer], again),
    { code: 1, stderr: `has format ${FORMAT + 1}, from a newer release` },
    "this release refuses the later one's backup",
  );
  await runCli(['restore', newer], again, later);
  t.equal(
    (await query(again.DATABASE_URL, 'SELECT * FROM titles')).length,
    1,
    'with its new table',
  );
});

t.test('a later release backs up a database without migrating it', async (t) => {
  const later = copyRelease();
  later.addMigration('DROP TABLE shares');
  const [DATABASE_URL, copy, file] = ['old.db', 'copy.db', 'backup'].map((name) =>
    join(freshFolder(), name),
  );
  copyFileSync(fixture(FORMAT, 'db'), DATABASE_URL);
  t.match(await runCli(['backup', file], { DATABASE_URL }, later), { code: 0 });
  t.ok(readFileSync(DATABASE_URL).equals(readFileSync(fixture(FORMAT, 'db'))));
  await runCli(['restore', file], { DATABASE_URL: copy });
  t.strictSame(await contentsOf(copy), await contentsOf(DATABASE_URL));
});
