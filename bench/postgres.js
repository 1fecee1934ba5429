import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import pg from 'pg';
import { freePort } from './free-port.js';

const run = promisify(execFile);
const DEBIAN_ROOT = '/usr/lib/postgresql';
const START_LIMIT_MS = 60_000;

/** @returns {string | null} the folder of PostgreSQL's server programs, the newest first */
export function findPostgres() {
  const versions = existsSync(DEBIAN_ROOT) ? readdirSync(DEBIAN_ROOT) : [];
  const folders = [
    ...versions.sort((a, b) => Number(b) - Number(a)).map((v) => join(DEBIAN_ROOT, v, 'bin')),
    ...(process.env.PATH ?? '').split(delimiter),
  ];
  const complete = (/** @type {string} */ folder) =>
    ['initdb', 'postgres'].every((program) => existsSync(join(folder, program)));
  return folders.find(complete) ?? null;
}

/** PostgreSQL refuses to run as root. */
async function serverAccount() {
  if (process.getuid?.() !== 0) return undefined;
  const id = async (/** @type {string} */ flag) =>
    Number((await run('id', [flag, 'postgres'])).stdout);
  return { uid: await id('-u'), gid: await id('-g') };
}

/**
 * @param {string} url
 * @param {string} sql
 */
async function query(url, sql) {
  const client = new pg.Client({ connectionString: url, connectionTimeoutMillis: 10_000 });
  client.on('error', () => {});
  await client.connect();
  try {
    await client.query(sql);
  } finally {
    await client.end();
  }
}

/** Starts a throw-away server on loopback, with PostgreSQL's default durability. */
export async function startPostgres() {
  const programs = findPostgres();
  if (programs === null) throw new Error("PostgreSQL's initdb and postgres are not installed.");
  const account = await serverAccount();
  const folder = mkdtempSync(join(tmpdir(), 'influencer-stats-pg-'));
  if (account) chownSync(folder, account.uid, account.gid);
  const options = { ...account, cwd: folder };
  const port = await freePort();
  const urlOf = (/** @type {string} */ name) => `postgres://postgres@127.0.0.1:${port}/${name}`;
  const url = urlOf('postgres');
  /** @type {import('node:child_process').ChildProcess | undefined} */
  let server;
  let databases = 0;

  const running = () => server?.exitCode === null && server.signalCode === null;
  const removeFolder = () => rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  const abandon = () => {
    server?.kill('SIGQUIT');
    removeFolder();
  };

  async function start() {
    const settings = [
      'listen_addresses=127.0.0.1',
      'unix_socket_directories=',
      'max_connections=200',
    ];
    const args = ['-D', folder, '-p', String(port), ...settings.flatMap((s) => ['-c', s])];
    server = spawn(join(String(programs), 'postgres'), args, {
      ...options,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    let log = '';
    server.stderr?.on('data', (chunk) => (log = (log + chunk).slice(-2000)));
    for (const deadline = Date.now() + START_LIMIT_MS; ; await sleep(50)) {
      try {
        return await query(url, 'select 1');
      } catch (cause) {
        if (!running() || Date.now() > deadline)
          throw new Error(`PostgreSQL did not start: ${log}`, { cause });
      }
    }
  }

  /** @param {NodeJS.Signals} signal SIGINT is a clean stop, SIGQUIT is like a crash */
  async function halt(signal) {
    if (!server || !running()) return;
    server.kill(signal);
    await once(server, 'exit');
  }

  async function stop() {
    await halt('SIGQUIT');
    process.off('exit', abandon);
    removeFolder();
  }

  process.on('exit', abandon);
  try {
    const flags = ['-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-locale', '--no-sync'];
    await run(join(programs, 'initdb'), ['-D', folder, ...flags], options);
    await start();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    url,
    pid: () => Number(server?.pid),
    /** @returns {Promise<string>} the URL of a new, empty database */
    async createDatabase() {
      const name = `throwaway_${++databases}`;
      await query(url, `create database ${name}`);
      return urlOf(name);
    },
    /**
     * Drops every connection and comes back on the same port with the same data.
     * @param {() => unknown} [whileDown] awaited between the stop and the start
     */
    async restart(whileDown) {
      await halt('SIGINT');
      await whileDown?.();
      await start();
    },
    stop,
  };
}
