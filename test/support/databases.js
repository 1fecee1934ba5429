import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, mkdtempSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import root from 'tap';
import { findPostgres, startPostgres } from '../../bench/postgres.js';
import { useDatabase } from '../../src/platform/db/database.js';

const IN_MEMORY = '/dev/shm';
const NEEDED_BYTES = 2 * 2 ** 30;

function hasRoom(folder) {
  if (!existsSync(folder)) return false;
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize >= NEEDED_BYTES;
}

// In memory, commits wait for no disk. Tests kill processes, never the machine, so they cannot tell.
const scratch = mkdtempSync(join(hasRoom(IN_MEMORY) ? IN_MEMORY : tmpdir(), 'tests-'));
// Under root, PostgreSQL and PgBouncer run as other users, who must reach their own folders.
chmodSync(scratch, 0o711);
process.env.TMPDIR = scratch;
process.once('exit', () => rmSync(scratch, { recursive: true, force: true, maxRetries: 5 }));

/** An empty folder that is removed when the test file ends. */
export const freshFolder = () => mkdtempSync(join(scratch, 'case-'));

export const noPostgres = findPostgres() ? false : "PostgreSQL's server programs are not installed";

async function startServer() {
  const server = await startPostgres();
  root.teardown(() => server.stop());
  return server.url;
}

let serverUrl;

/**
 * The URL of an empty database. A file's tests share one PostgreSQL server, so one that
 * stops the server or changes its settings must start its own.
 */
export async function freshDatabase(kind = 'sqlite') {
  if (kind === 'sqlite') return join(freshFolder(), 'test.db');
  const server = await (serverUrl ??= startServer());
  const name = `test_${randomUUID().replaceAll('-', '')}`;
  await query(server, `CREATE DATABASE ${name}`);
  return new URL(name, server).href;
}

/**
 * Declares a test for SQLite, and with TEST_POSTGRES set, its twin for PostgreSQL. `body` gets the
 * test and an empty database's URL.
 */
export function testOnEachDatabase(name, body) {
  root.test(`${name} (SQLite)`, async (t) => body(t, await freshDatabase('sqlite')));
  if (!process.env.TEST_POSTGRES) return;
  root.test(`${name} (PostgreSQL)`, { skip: noPostgres }, async (t) =>
    body(t, await freshDatabase('postgres')),
  );
}

/** Looks into a database from outside the service. */
export const query = (url, sql, ...params) =>
  useDatabase(url, { readOnly: true }, (db) => db.all(sql, ...params));
