import { execFileSync } from 'node:child_process';
import { chownSync, copyFileSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { startPostgres } from '../../../bench/postgres.js';
import { runCli } from '../../support/cluster.js';
import { freshFolder, noPostgres, query } from '../../support/databases.js';
import { startSimulation } from '../../support/simulation.js';

const manual = readFileSync(new URL('../../../docs/operations.md', import.meta.url), 'utf8');

t.test('the manual’s URL reaches PostgreSQL over TLS', { skip: noPostgres }, async (t) => {
  const server = await startPostgres();
  t.teardown(server.stop);
  const [{ data_directory: cwd }] = await query(server.url, 'SHOW data_directory');
  const certify =
    'req -x509 -newkey rsa:2048 -nodes -keyout server.key -out server.crt -subj /CN=localhost -addext subjectAltName=DNS:localhost';
  execFileSync('openssl', certify.split(' '), { cwd, stdio: 'ignore' });
  const { uid, gid } = statSync(cwd);
  chownSync(join(cwd, 'server.key'), uid, gid);
  const authority = join(freshFolder(), 'ca.pem');
  copyFileSync(join(cwd, 'server.crt'), authority);
  await query(server.url, 'ALTER SYSTEM SET ssl = on');
  await server.restart();

  const url = new URL(await server.createDatabase());
  url.hostname = 'localhost';
  url.search = new URL(/DATABASE_URL='(postgres:\S+)'/.exec(manual)[1]).search;
  t.ok(url.searchParams.has('sslrootcert'));
  url.searchParams.set('sslrootcert', authority);
  const { api } = await startSimulation(t, { database: url.href });
  t.equal((await api.put('/collections/a', { videos: [] })).status, 201);
  t.equal((await api.get('/collections/a/videos')).status, 200, 'from a job’s thread too');
  const sql = `SELECT DISTINCT ssl FROM pg_stat_ssl JOIN pg_stat_activity USING (pid) WHERE datname = ?`;
  t.same(await query(server.url, sql, url.pathname.slice(1)), [{ ssl: true }]);

  url.searchParams.delete('sslrootcert');
  t.match(await runCli([], { DATABASE_URL: url.href }), {
    code: 1,
    stderr: /Cannot use the database.*self.signed certificate/,
  });
});
