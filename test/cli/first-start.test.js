import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { noteDatabaseInUse } from '../../src/app/neighbours.js';
import { until } from '../support/api.js';
import { runCli, startCluster, startYouTube } from '../support/cluster.js';
import { freshDatabase, freshFolder, noPostgres, query } from '../support/databases.js';
import { fixture } from './backup-contents.js';
import { CTRL_C, startAtTerminal } from './typing.js';

const real = { YOUTUBE_URI: (await startYouTube(t)).uri };

/** Runs the service in a folder, gives it a campaign, and stops it. */
async function useOnce(t, cwd, env) {
  const service = await startCluster(t, { WORKERS: '0', ...env }, { cwd });
  await service.api.put('/collections/spring', { videos: [] });
  await service.stop();
}

t.test('at a terminal, the start says where to go, and no line is JSON', async (t) => {
  const terminal = startAtTerminal(t, [], { WORKERS: '1', ACCESS_LOG: 'true' }, freshFolder());
  await terminal.waitFor('Ctrl+C stops it');
  const [, url] = /browser:\n\n {2}(\S+)\n/.exec(terminal.shown());
  t.equal((await fetch(`${url}/collections`)).status, 200);
  t.match(terminal.shown(), /Instagram is read from http:\/\/127\.0\.0\.1:\d+/);
  await terminal.answer('GET /collections 200', CTRL_C);
  const { code, output } = await terminal.ended;
  t.equal(code, 0);
  t.match(output, /SIMULATED.*npx influencer-stats setup.*Stopped\./s);
  t.notMatch(output, '{');
});

t.test(
  'a service that a new source has left empty says why, until it has a campaign',
  async (t) => {
    const cwd = freshFolder();
    await useOnce(t, cwd);
    const terminal = startAtTerminal(t, [], { ...real, WORKERS: '0' }, cwd);
    await terminal.answer('stop the service and run', CTRL_C);
    t.match((await terminal.ended).output, /Warning: There are no campaigns.*data\/mock\.db/);

    const warningsOf = async (env) => {
      const service = await startCluster(t, { ...env, WORKERS: '0' }, { cwd });
      await service.stop();
      await until(() => service.logged(/^Stopped/).length > 0);
      return service.logs.filter(({ level }) => level === 40).map(({ msg }) => msg);
    };
    t.match(await warningsOf(real), [/still in its own database/]);
    await useOnce(t, cwd, real);
    t.strictSame(await warningsOf(real), []);
    t.match(await warningsOf({}), [/custom\.db is not shown/], 'so does one that has lost its key');
  },
);

const COMMANDS = [
  ['backup', 'copy'],
  ['admin', 'Ada Example'],
  ['retention', '7', '--yes'],
  ['erase-trail', 'gone', '--yes'],
];

t.test('no command guesses between two databases', async (t) => {
  const cwd = freshFolder();
  await useOnce(t, cwd);
  t.match(await runCli(['backup', 'first'], {}, { cwd }), { code: 0, stdout: 'are simulated' });

  await useOnce(t, cwd, real);
  for (const args of COMMANDS) {
    const refusal = { code: 1, stderr: /mock\.db.*custom\.db.*Set DATABASE_URL/ };
    t.match(await runCli(args, {}, { cwd }), refusal, args[0]);
  }
  t.notOk(existsSync(join(cwd, 'copy')));
  t.match(await runCli(['backup', 'real'], real, { cwd }), { code: 0, stdout: 'custom.db' });
  t.match(await runCli(['backup', 'named'], { DATABASE_URL: 'data/mock.db' }, { cwd }), {
    code: 0,
  });
});

t.test('nor when only the service was given its DATABASE_URL', async (t) => {
  const cwd = freshFolder();
  await useOnce(t, cwd);
  await useOnce(t, cwd, { ...real, DATABASE_URL: await freshDatabase() });
  t.match(await runCli(['backup', 'copy'], {}, { cwd }), { code: 1, stderr: 'test.db' });
  await useOnce(t, cwd);
  t.match(await runCli(['backup', 'copy'], {}, { cwd }), { code: 1 }, 'a start erases nothing');
  rmSync(join(cwd, 'data/databases-used.txt'));
  t.match(await runCli(['backup', 'copy'], {}, { cwd }), { code: 0, stdout: 'mock.db' });
});

t.test('nor after a move that .env does not tell of, until it does', async (t) => {
  const cwd = join(freshFolder(), 'service');
  const first = freshFolder();
  await useOnce(t, first, real);
  renameSync(first, cwd);
  const backUp = (file) => runCli(['backup', file], real, { cwd });
  t.match(await backUp('one'), { code: 0 }, 'moving the folder makes no other database');

  await useOnce(t, cwd, { ...real, DATABASE_URL: 'moved.db' });
  const refusal = { code: 1, stderr: /custom\.db.*moved\.db.*in \.env/ };
  for (const args of COMMANDS) t.match(await runCli(args, real, { cwd }), refusal, args[0]);
  writeFileSync(join(cwd, '.env'), 'DATABASE_URL=data/custom.db\n');
  t.match(await backUp('two'), refusal, 'the service’s own environment has overruled .env');
  writeFileSync(join(cwd, '.env'), 'DATABASE_URL=moved.db\n');
  t.match(await backUp('two'), { code: 0, stdout: 'moved.db' });
});

t.test('the list of databases has no password, and no line for a mere restart', async (t) => {
  const before = process.cwd();
  process.chdir(freshFolder());
  t.teardown(() => process.chdir(before));
  const databaseUrl = 'postgres://ada:secret@localhost/stats?password=secret';
  await noteDatabaseInUse({ databaseUrl, source: 'youtube' });
  await noteDatabaseInUse({ databaseUrl, source: 'youtube' });
  t.equal(readFileSync('data/databases-used.txt', 'utf8'), 'youtube postgres://localhost/stats\n');
});

t.test(
  'a PostgreSQL that is not UTF-8 is refused with the mend',
  { skip: noPostgres },
  async (t) => {
    const server = await freshDatabase('postgres');
    for (const encoding of ['LATIN1', 'SQL_ASCII']) {
      const name = encoding.toLowerCase();
      await query(server, `CREATE DATABASE ${name} ENCODING '${encoding}' TEMPLATE template0`);
      const DATABASE_URL = new URL(name, server).href;
      for (const args of [['serve'], ['restore', fixture(2, 'backup')], ['admin', 'Ada']]) {
        t.match(await runCli(args, { DATABASE_URL }), {
          code: 1,
          stderr: new RegExp(`^[^\n]*encoding is ${encoding}.*createdb --encoding=UTF8.*\n$`),
        });
      }
      t.strictSame(
        await query(DATABASE_URL, `SELECT 1 FROM pg_tables WHERE tablename = 'ledger'`),
        [],
      );
    }
  },
);
