import { openDatabase } from './database.js';
import { migrateTo } from './migrate.js';

/** @typedef {{ name: string, key: string[], columns: Record<string, 'int' | 'text'> }} TableLayout */

/** These describe one database's own past, and mean nothing in a copy. */
const BOOKKEEPING = ['ledger', 'changes'];

/**
 * The tables that hold the data in a given format. They are read off its migrations, so a later
 * release cannot forget to back up a table, or how an earlier format looked.
 * @param {number} format
 * @returns {Promise<TableLayout[]>}
 */
export async function layoutOf(format) {
  const db = await openDatabase(':memory:');
  await db.transaction((tx) => migrateTo(tx, format));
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
