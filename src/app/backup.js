import { existsSync } from 'node:fs';
import { isPostgres, neverUsed, openDatabase, useDatabase } from '../platform/db/database.js';
import { isStoreFailure } from '../platform/db/failures.js';
import { applyMigrations, formatOf } from '../platform/db/ledger.js';
import { OperatorError, messageOf } from '../platform/problems.js';
import { sourceState } from '../networks/source.js';
import { badBackup, notABackup, readBackupFile, writeBackupFile } from './backup-file.js';
import { countRows, emptyTable, insertRows, layoutOf, pagesOf } from './backup-queries.js';
import { FORMAT, migrations, upgrade } from './format.js';

/** @import { Queries, Session } from '../platform/db/database.js' */

/**
 * A backup's first entry. The others are `{ table, columns, rows }`, with rows as arrays.
 * @typedef {object} Header
 * @property {typeof KIND} kind
 * @property {number} format the store's
 * @property {string} createdAt
 * @property {string} source
 * @property {Record<string, number>} rows by table
 */

/** @typedef {(done: number, total: number) => void} Progress */

const KIND = 'influencer-stats backup';

/** @param {Header} header */
export function totalRows(header) {
  return Object.values(header.rows).reduce((sum, n) => sum + n, 0);
}

/** @typedef {{ file: string, now: number, progress: Progress, signal?: AbortSignal }} BackupRequest */

/** @type {(db: Queries, order: BackupRequest) => Promise<Header>} */
async function copyOut(db, { file, now, progress, signal }) {
  const format = await formatOf(db, migrations);
  const layout = await layoutOf(format);
  const { source } = await sourceState.read(db, 'source');
  /** @type {Header} */
  const header = { kind: KIND, format, createdAt: new Date(now).toISOString(), source, rows: {} };
  for (const table of layout) header.rows[table.name] = await countRows(db, table);

  async function* entries() {
    yield header;
    let done = 0;
    for (const table of layout) {
      for await (const rows of pagesOf(db, table)) {
        yield { table: table.name, columns: Object.keys(table.columns), rows };
        progress((done += rows.length), totalRows(header));
      }
    }
  }
  await writeBackupFile(file, entries(), signal);
  return header;
}

/**
 * Copies the database as it is at one instant. It is not migrated, so a new release can take the
 * backup before its own first start.
 * @param {string} url
 * @param {BackupRequest} order
 * @returns {Promise<Header>}
 */
export async function backUp(url, order) {
  if (!isPostgres(url) && !existsSync(url)) throw neverUsed(url);
  return useDatabase(url, { readOnly: true }, async (db) => {
    if (!(await db.hasTable('ledger'))) throw neverUsed(url);
    return db.snapshot((reader) => copyOut(reader, order));
  });
}

/**
 * Reads a database of any format as one of the present format, without changing it: `work` gets a
 * migrated copy in memory, as it was at one instant.
 * @template T
 * @param {string} url
 * @param {string[]} leftOut tables that stay empty in the copy
 * @param {(copy: Queries, original: Queries) => Promise<T>} work
 */
export function withMigratedCopy(url, leftOut, work) {
  /** @type {(original: Queries, copy: Session) => Promise<T>} */
  async function fill(original, copy) {
    const format = await formatOf(original, migrations);
    await applyMigrations(copy, migrations, format);
    for (const table of await layoutOf(format)) {
      if (leftOut.includes(table.name)) continue;
      for await (const rows of pagesOf(original, table)) await insertRows(copy, table, rows);
    }
    await upgrade(copy, Date.now());
    return work(copy, original);
  }
  return useDatabase(url, { readOnly: true }, async (db) => {
    const memory = await openDatabase(':memory:');
    return db
      .snapshot((original) => memory.transaction((copy) => fill(original, copy)))
      .finally(memory.close);
  });
}

/** @type {(entry: Header) => Header} */
function headerOf(entry) {
  if (entry.kind !== KIND || !Number.isInteger(entry.format) || entry.format < 1)
    throw notABackup();
  if (entry.format > FORMAT) {
    throw badBackup(
      `has format ${entry.format}, from a newer release; this one knows format ${FORMAT}. Upgrade influencer-stats`,
    );
  }
  if (!entry.rows) throw notABackup();
  return entry;
}

/**
 * In one transaction, builds the tables of the backup's own format, fills them, and migrates them
 * as the service would.
 * @param {string} url
 * @param {{ file: string, progress: Progress }} order
 */
export async function restore(url, { file, progress }) {
  const entries = readBackupFile(file);
  const header = headerOf(Object((await entries.next()).value));
  const layout = await layoutOf(header.format);

  /** @param {Session} tx */
  async function copyIn(tx) {
    if ((await applyMigrations(tx, migrations, header.format)) > 0) {
      throw new OperatorError(
        'The database is not empty. Set DATABASE_URL to a new file or database, and restore before the service first starts on it. Nothing was restored.',
      );
    }
    // The backup has its own copy of any rows that a migration inserts.
    for (const table of layout) await emptyTable(tx, table);

    let done = 0;
    for await (const entry of entries) {
      const table = layout.find(({ name }) => name === entry?.table);
      if (!table || String(entry.columns) !== String(Object.keys(table.columns)))
        throw badBackup(`is damaged (its tables are not those of format ${header.format})`);
      await insertRows(tx, table, entry.rows).catch((error) => {
        throw isStoreFailure(error) ? error : badBackup(`is damaged (${messageOf(error)})`);
      });
      done += Object(entry.rows).length;
      progress(done, totalRows(header));
    }
    if (done !== totalRows(header))
      throw badBackup(`is cut short: it has ${done} of its ${totalRows(header)} rows`);

    // Or PostgreSQL would plan its first minutes' queries for empty tables.
    if (isPostgres(url)) await tx.script(`ANALYZE ${layout.map(({ name }) => name)}`);
    await upgrade(tx, Date.now());
  }
  await useDatabase(url, {}, (db) => db.transaction(copyIn)).finally(() => entries.return());
  return header;
}
