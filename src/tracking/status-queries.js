/** @import { Queries } from '../platform/db/database.js' */

/**
 * Whether retention has dropped a reading of any video that is still stored.
 * @param {Queries} db
 */
export async function hasDroppedHistory(db) {
  const rows = await db.all('SELECT id FROM videos WHERE purged_from IS NOT NULL LIMIT 1');
  return rows.length > 0;
}
