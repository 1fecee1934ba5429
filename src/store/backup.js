import { existsSync } from 'node:fs';
import { OperatorError, messageOf } from '../problems.js';
import { badBackup, notABackup, readBackupFile, writeBackupFile } from './backup-file.js';
import { isPostgres, neverUsed, useDatabase } from './database.js';
import { isStoreFailure } from './failures.js';
import { layoutOf } from './layout.js';
import { FORMAT, formatOf, migrateTo } from './migrate.js';
import { readState } from './state.js';
import { given } from './table.js';

/** @import { Queries } from './database.js' */
/** @import { TableLayout } from './layout.js' */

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
const ROWS_PER_ENTRY = 2000;

/** One of their rows can list thousands of videos. @type {Record<string, number>} */
const FEWER_ROWS = { collections: 25, deals: 200 };

/** @param {Header} header */
export const totalRows = (header) => Object.values(header.rows).reduce((sum, n) => sum + n, 0);

/** @type {(db: Queries, table: TableLayout) => AsyncGenerator<unknown[][]>} */
async function* pagesOf(db, { name, key, columns }) {
  const select = `SELECT ${Object.keys(columns)} FROM ${name}`;
  const order = `ORDER BY ${key} LIMIT ${FEWER_ROWS[name] ?? ROWS_PER_ENTRY}`;
  const next = `${select} WHERE (${key}) > (${key.map(() => '?')}) ${order}`;
  for (let rows = await db.all(`${select} ${order}`); rows.length > 0;) {
    yield rows.map(Object.values);
    const last = rows.at(-1);
    rows = await db.all(next, ...key.map((column) => last[column]));
  }
}

/** @typedef {{ file: string, now: number, progress: Progress, signal?: AbortSignal }} Order */

/** @type {(db: Queries, order: Order) => Promise<Header>} */
async function copyOut(db, { file, now, progress, signal }) {
  const format = await formatOf(db);
  const layout = await layoutOf(format);
  const { source } = await readState(db, 'source');
  /** @type {Header} */
  const header = { kind: KIND, format, createdAt: new Date(now).toISOString(), source, rows: {} };
  for (const { name } of layout)
    header.rows[name] = (await db.all(`SELECT count(*) AS count FROM ${name}`))[0].count;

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
 * @type {(url: string, order: Order) => Promise<Header>}
 */
export async function backUp(url, order) {
  if (!isPostgres(url) && !existsSync(url)) throw neverUsed(url);
  return useDatabase(url, { readOnly: true }, async (db) => {
    if (!(await db.hasTable('ledger'))) throw neverUsed(url);
    return db.snapshot((reader) => copyOut(reader, order));
  });
}

/** @type {(entry: any) => Header} */
function headerOf(entry) {
  if (entry?.kind !== KIND || !Number.isInteger(entry.format) || entry.format < 1)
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
  const header = headerOf((await entries.next()).value);
  const layout = await layoutOf(header.format);

  /** @param {import('./database.js').Session} tx */
  async function copyIn(tx) {
    if ((await migrateTo(tx, header.format)) > 0) {
      throw new OperatorError(
        'The database is not empty. Set DATABASE_URL to a new file or database, and restore before the service first starts on it. Nothing was restored.',
      );
    }
    // The backup has its own copy of any rows that a migration inserts.
    for (const { name } of layout) await tx.run(`DELETE FROM ${name}`);

    let done = 0;
    for await (const entry of entries) {
      const table = layout.find(({ name }) => name === entry?.table);
      if (!table || String(entry.columns) !== String(Object.keys(table.columns)))
        throw badBackup(`is damaged (its tables are not those of format ${header.format})`);
      const { name, columns } = table;
      const insert = `INSERT INTO ${name} (${Object.keys(columns)}) SELECT * FROM ${given(columns)} g`;
      done += await tx.run(insert, JSON.stringify(entry.rows)).catch((error) => {
        throw isStoreFailure(error) ? error : badBackup(`is damaged (${messageOf(error)})`);
      });
      progress(done, totalRows(header));
    }
    if (done !== totalRows(header))
      throw badBackup(`is cut short: it has ${done} of its ${totalRows(header)} rows`);

    // Or PostgreSQL would plan its first minutes' queries for empty tables.
    if (isPostgres(url)) await tx.script(`ANALYZE ${layout.map(({ name }) => name)}`);
    await migrateTo(tx, FORMAT);
  }
  await useDatabase(url, {}, (db) => db.transaction(copyIn)).finally(() => entries.return());
  return header;
}
