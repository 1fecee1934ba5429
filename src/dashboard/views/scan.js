/** @import { Queries } from '../../platform/db/database.js' */

const PART = 2000;

/** A row that is only looked at costs a part of one that is worked on. */
const ROW_SHARE = 1 / 8;

/**
 * All the rows of a query, a part at a time. A long scan makes its job a large one.
 * @template Row
 * @param {Queries} db
 * @param {(last: Row | undefined, limit: number) => Promise<Row[]>} following
 */
export async function* scan(db, following) {
  for (let rows = await following(undefined, PART); ; rows = await following(rows.at(-1), PART)) {
    db.expectRows?.(rows.length * ROW_SHARE);
    yield rows;
    if (rows.length < PART) return;
  }
}
