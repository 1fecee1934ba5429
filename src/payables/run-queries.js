import { defineTable } from '../platform/db/table.js';
import { noSuchRun } from './run.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Run } from './run.js' */

const OUTLINE = /** @type {const} */ ({
  id: 'text',
  state: 'text',
  createdAt: 'int',
  outline: 'json',
});

/** @type {Table<Omit<Run, 'lines'>, 'id'>} */
const outlineTable = defineTable('runs', ['id'], OUTLINE);

/** @type {Table<Run, 'id'>} */
export const runTable = defineTable('runs', ['id'], { ...OUTLINE, lines: 'json' });

/**
 * @param {Queries} db
 * @param {string} id
 */
export async function requireRun(db, id) {
  const [run] = await runTable.get(db, [{ id }]);
  if (!run) throw noSuchRun(id);
  return run;
}

/**
 * The latest first, without their lines.
 * @param {Queries} db
 * @param {{ state?: Run['state'], offset: number, limit: number }} which
 */
export function listRuns(db, { state, offset, limit }) {
  const rest = `WHERE t.state = COALESCE(?, t.state) ORDER BY t.created_at DESC, t.id DESC LIMIT ? OFFSET ?`;
  return outlineTable.find(db, rest, state ?? null, limit, offset);
}

/** @param {Queries} db */
export async function countRuns(db) {
  /** @type {{ count: number }[]} */
  const [{ count }] = await db.all('SELECT COUNT(*) AS count FROM runs');
  return count;
}
