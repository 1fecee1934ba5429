// The accounts through which posts are read and watched for.
import { ROWS_PER_STATEMENT, defineTable } from '../../platform/db/table.js';
import { chunksOf } from '../../platform/lists.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Table } from '../../platform/db/table.js' */

/**
 * @typedef {object} AccountRow
 * @property {string} name its key, as deals name it
 * @property {string | null} accountId the network's, once it has been read
 * @property {number} pages how many calls a refresh takes
 * @property {number} dueAt when it is next refreshed
 * @property {number} lookedAt the deadlines before this time have had their look
 * @property {number} retryAt after a failed call, it waits until then
 * @property {number | null} failingSince
 * @property {string | null} fault why it cannot be read
 */

/** @type {Table<AccountRow, 'name'>} */
export const accountTable = defineTable('accounts', ['name'], {
  name: 'text',
  accountId: 'text',
  pages: 'int',
  dueAt: 'int',
  lookedAt: 'int',
  retryAt: 'int',
  failingSince: 'int',
  fault: 'text',
});

/**
 * Has these accounts refreshed before any other that is merely due.
 * @param {Queries} tx
 * @param {string[]} names
 */
export async function wakeAccounts(tx, names) {
  const sql = `INSERT INTO accounts (name, pages, due_at, looked_at, retry_at) SELECT m.value, 1, 0, 0, 0
    FROM TEXTS[?] m WHERE true ON CONFLICT (name) DO UPDATE SET due_at = 0`;
  for (const chunk of chunksOf([...new Set(names)], ROWS_PER_STATEMENT))
    await tx.run(sql, JSON.stringify(chunk));
}
