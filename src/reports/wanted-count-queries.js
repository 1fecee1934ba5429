// The posts whose counts a person must give: nothing reads their views, or a deadline went unread.
import { readsAccounts } from '../tracking/accounts/refresh-queries.js';
import { heldBy } from '../videos/member-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/** The wording of the index `videos_elsewhere`. */
const ELSEWHERE = `INSTR(id, ':') > 0 AND left_at IS NULL`;

const HAS_READER = `EXISTS (SELECT 1 FROM windows w JOIN accounts a ON a.name = w.account
  WHERE w.video_id = videos.id AND a.fault IS NULL)`;

/** @param {string} condition */
const firstDeadline = (condition) =>
  `(SELECT MIN(w.deadline) FROM windows w WHERE w.video_id = videos.id AND ${condition})`;

/**
 * The FROM clause that selects them, and its values.
 * @type {(db: Queries, collectionId: string | undefined) => Promise<{ from: string, values: string[] }>}
 */
async function wantedIn(db, collectionId) {
  const isRead = (await readsAccounts(db)) ? HAS_READER : 'false';
  const from = `FROM videos
    WHERE id IN (SELECT id FROM videos WHERE ${ELSEWHERE} AND status <> 'unavailable'
        AND (views IS NULL OR entered_at IS NOT NULL OR NOT ${isRead})
      UNION SELECT video_id FROM windows WHERE count_needed IS NOT NULL)
      ${collectionId ? `AND ${heldBy('c.id = ?')}` : ''}`;
  return { from, values: collectionId ? [collectionId, collectionId] : [] };
}

/**
 * @param {Queries} db
 * @param {string | undefined} collectionId
 */
export async function countWantedCounts(db, collectionId) {
  const { from, values } = await wantedIn(db, collectionId);
  /** @type {{ total: number }[]} */
  const [{ total }] = await db.all(`SELECT COUNT(*) AS total ${from}`, ...values);
  return total;
}

/**
 * Those that a deal needs now come first, then those whose deadline is nearest, then those that
 * were entered last.
 * @param {Queries} db
 * @param {string | undefined} collectionId
 * @param {{ offset: number, limit: number }} page
 * @returns {Promise<{ id: string }[]>}
 */
export async function findWantedCounts(db, collectionId, { offset, limit }) {
  const { from, values } = await wantedIn(db, collectionId);
  return db.all(
    `SELECT id ${from}
     ORDER BY ${firstDeadline('w.count_needed IS NOT NULL')} NULLS LAST, ${firstDeadline('w.figure IS NULL')} NULLS LAST,
       entered_at DESC NULLS FIRST, id
     LIMIT ? OFFSET ?`,
    ...values,
    limit,
    offset,
  );
}
