// Starts from videos, and asks which collections and deals hold them.
import { MEMBERS_OF_LISTED, heldBy } from '../videos/member-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Member } from '../videos/member-queries.js' */

/**
 * A video is read for a collection that is not archived, for an open window, and once in any case.
 * Each subquery filters by its key alone: given more, PostgreSQL may read every collection or every
 * open window for each video, until the tables are analysed.
 */
const WANTED = `(${heldBy(`c.archived = 0 OR videos.status = 'pending'`)}
  OR (SELECT COUNT(w.figure) < COUNT(*) FROM windows w WHERE w.video_id = videos.id))`;

/**
 * Stops reading those of the videos that nothing wants, and starts again on those that are wanted.
 * @param {Queries} tx
 * @param {string[]} ids
 * @param {number} now
 * @returns the ids of those that changed
 */
export async function updateWanted(tx, ids, now) {
  const among = 'WHERE id IN (SELECT m.value FROM TEXTS[?] m)';
  /** @type {{ id: string }[]} */
  const rows = [
    ...(await tx.all(
      `UPDATE videos SET left_at = ?, tidy_at = ? ${among} AND left_at IS NULL AND NOT ${WANTED} RETURNING id`,
      now,
      now,
      JSON.stringify(ids),
    )),
    ...(await tx.all(
      `UPDATE videos SET left_at = NULL ${among} AND left_at IS NOT NULL AND ${WANTED} RETURNING id`,
      JSON.stringify(ids),
    )),
  ];
  return rows.map((row) => row.id);
}

/**
 * Where these videos are in collections that have deals, and in which deal.
 * @param {Queries} db
 * @param {string[]} ids
 * @returns {Promise<(Member & { dealId: string | null })[]>}
 */
export function placesAmongDeals(db, ids) {
  return db.all(
    `SELECT m.video_id AS "videoId", m.collection_id AS "collectionId", w.deal_id AS "dealId" FROM ${MEMBERS_OF_LISTED} m
     JOIN collections c ON c.id = m.collection_id AND c.deal_count > 0
     LEFT JOIN windows w ON w.collection_id = m.collection_id AND w.video_id = m.video_id
     ORDER BY m.collection_id, m.video_id`,
    JSON.stringify(ids),
  );
}
