import { openDatabase } from '../platform/db/database.js';
import { applyMigrations } from '../platform/db/ledger.js';
import { rowsParameter } from '../platform/db/table.js';
import { migrations } from './format.js';

/** @import { Queries } from '../platform/db/database.js' */

/** @typedef {{ name: string, key: string[], columns: Record<string, 'int' | 'text'> }} TableLayout */

/**
 * These describe one database's own past. A copy must not bring an ended session back, nor keep
 * YouTube's titles and counts of a lookup beyond their day.
 */
const BOOKKEEPING = ['ledger', 'changes', 'sessions', 'lookups'];

/**
 * The tables that hold the data in a given format. They are read off its migrations, so a later
 * release cannot forget to back up a table, or how an earlier format looked.
 * @param {number} format
 * @returns {Promise<TableLayout[]>}
 */
export async function layoutOf(format) {
  const db = await openDatabase(':memory:');
  await db.transaction((tx) => applyMigrations(tx, migrations, format));
  /** @type {{ owner: string, name: string, type: string, pk: number }[]} */
  const columns = await db.all(
    `SELECT t.name AS owner, c.name, c.type, c.pk FROM sqlite_master t, pragma_table_info(t.name) c
     WHERE t.type = 'table' ORDER BY t.rowid, c.cid`,
  );
  await db.close();

  const names = [...new Set(columns.map((column) => column.owner))];
  return names
    .filter((name) => !BOOKKEEPING.includes(name))
    .map((name) => {
      const own = columns.filter((column) => column.owner === name);
      const key = own.filter((column) => column.pk > 0).sort((a, b) => a.pk - b.pk);
      if (key.length === 0 || own.some(({ type }) => type !== 'BIGINT' && type !== 'TEXT'))
        throw new Error(`To be backed up, ${name} needs a primary key and BIGINT or TEXT columns.`);
      return {
        name,
        key: key.map((column) => column.name),
        columns: Object.fromEntries(
          own.map((column) => [column.name, column.type === 'BIGINT' ? 'int' : 'text']),
        ),
      };
    });
}

const ROWS_PER_ENTRY = 2000;

/**
 * One of their rows can list thousands of videos.
 * @type {Record<string, number>}
 */
const FEWER_ROWS = {
  collections: 25,
  deals: 200,
  settlements: 25,
  trail: 200,
  frozen_reports: 1,
  runs: 5,
};

/**
 * @param {Queries} db
 * @param {TableLayout} table
 * @returns {AsyncGenerator<unknown[][]>}
 */
export async function* pagesOf(db, { name, key, columns }) {
  const select = `SELECT ${Object.keys(columns)} FROM ${name}`;
  const order = `ORDER BY ${key} LIMIT ${FEWER_ROWS[name] ?? ROWS_PER_ENTRY}`;
  const next = `${select} WHERE (${key}) > (${key.map(() => '?')}) ${order}`;
  /** @type {Record<string, unknown>[]} */
  let rows = await db.all(`${select} ${order}`);
  while (rows.length > 0) {
    yield rows.map(Object.values);
    const last = rows[rows.length - 1];
    rows = await db.all(next, ...key.map((column) => last[column]));
  }
}

/**
 * @param {Queries} db
 * @param {TableLayout} table
 */
export async function countRows(db, { name }) {
  /** @type {{ count: number }[]} */
  const [{ count }] = await db.all(`SELECT count(*) AS count FROM ${name}`);
  return count;
}

/**
 * @param {Queries} tx
 * @param {TableLayout} table
 */
export function emptyTable(tx, { name }) {
  return tx.run(`DELETE FROM ${name}`);
}

/**
 * @param {Queries} tx
 * @param {TableLayout} table
 * @param {unknown} rows arrays, in the columns' order
 */
export function insertRows(tx, { name, columns }, rows) {
  return tx.run(
    `INSERT INTO ${name} (${Object.keys(columns)}) SELECT * FROM ${rowsParameter(columns)} g`,
    JSON.stringify(rows),
  );
}
