import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import root from 'tap';
import { findPostgres, startPostgres } from '../../bench/postgres.js';
import { useDatabase } from '../../src/store/database.js';

const scratch = mkdtempSync(join(tmpdir(), 'influencer-stats-test-'));
process.once('exit', () => rmSync(scratch, { recursive: true, force: true }));

/** An empty folder that is removed when the test file ends. */
export const freshFolder = () => mkdtempSync(join(scratch, 'case-'));

export const noPostgres = findPostgres() ? false : "PostgreSQL's server programs are not installed";

let server;

/** The URL of an empty database. One PostgreSQL server serves a whole test file. */
export async function freshDatabase(kind = 'sqlite') {
  if (kind === 'sqlite') return join(freshFolder(), 'test.db');
  if (!server) {
    server = startPostgres();
    root.teardown(async () => (await server).stop());
  }
  return (await server).createDatabase();
}

/** Declares a test once for each database. `body` gets the test and an empty database's URL. */
export function testOnEachDatabase(name, body) {
  root.test(`${name} (SQLite)`, async (t) => body(t, await freshDatabase('sqlite')));
  root.test(`${name} (PostgreSQL)`, { skip: noPostgres }, async (t) =>
    body(t, await freshDatabase('postgres')),
  );
}

/** Looks into a database from outside the service. */
export const query = (url, sql, ...params) =>
  useDatabase(url, { readOnly: true }, (db) => db.all(sql, ...params));
