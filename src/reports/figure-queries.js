// One figure of each of many collections, for a list that is sorted by it.
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { membersAmong } from '../videos/member-queries.js';
import { VIDEO_SUMS } from '../videos/sum-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/**
 * As their stats give them: 0 of no videos, and null if none has a count.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function viewsOfCollections(db, ids) {
  /** @type {Map<string, number | null>} */
  const found = new Map();
  for (const some of chunksOf(ids, ROWS_PER_STATEMENT)) {
    /** @type {{ id: string, views: number | null }[]} */
    const rows = await db.all(
      `SELECT c.id, CASE WHEN c.video_count = 0 THEN 0 ELSE (
         SELECT ${VIDEO_SUMS.views} FROM TEXTS[c.videos] m CROSS JOIN videos v INDEXED BY videos_latest
         WHERE v.id = m.value AND v.checked_at IS NOT NULL) END AS views
       FROM TEXTS[?] k CROSS JOIN collections c WHERE c.id = k.value`,
      JSON.stringify(some),
    );
    for (const { id, views } of rows) found.set(id, views);
  }
  return found;
}

/**
 * The ids of the collections that hold an unavailable video.
 * @param {Queries} db
 */
export async function holdersOfUnavailable(db) {
  const members = membersAmong(`videos v WHERE v.status = 'unavailable'`);
  /** @type {{ id: string }[]} */
  const rows = await db.all(`SELECT DISTINCT m.collection_id AS id FROM ${members} m`);
  return new Set(rows.map(({ id }) => id));
}
