import { DAY } from '../platform/time.js';
import { videoTable } from '../videos/video-queries.js';
import { trackerState } from './tracker-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/** Few enough that the writes queued behind one step wait only milliseconds. */
const VIDEOS_PER_STEP = 20;

/** @param {Queries} db */
export async function retentionDays(db) {
  return (await trackerState.read(db, 'retentionDays')).retentionDays;
}

/**
 * @param {Queries} tx
 * @param {number} days
 */
export async function setRetention(tx, days) {
  await trackerState.write(tx, { retentionDays: days });
  const ms = days * DAY;
  await tx.run('UPDATE videos SET tidy_at = oldest_at + ? WHERE oldest_at + ? < tidy_at', ms, ms);
}

/**
 * @param {Queries} db
 * @param {number} now
 */
export function dueForTidying(db, now) {
  return videoTable.find(
    db,
    'WHERE t.tidy_at <= ? ORDER BY t.tidy_at LIMIT ?',
    now,
    VIDEOS_PER_STEP,
  );
}

/**
 * For videos whose readings were imported or removed.
 * @param {Queries} tx
 * @param {string[]} ids
 * @param {number} now
 */
export function markUntidy(tx, ids, now) {
  const sql = `UPDATE videos SET tidy_at = ?, oldest_at = (SELECT MIN(at) FROM readings WHERE video_id = videos.id)
    WHERE id IN (SELECT m.value FROM TEXTS[?] m)`;
  return tx.run(sql, now, JSON.stringify(ids));
}

/**
 * @param {Queries} db
 * @param {number} floor
 */
export async function countOlderThan(db, floor) {
  /** @type {{ readings: number, videos: number }[]} */
  const [counts] = await db.all(
    'SELECT COUNT(*) AS readings, COUNT(DISTINCT video_id) AS videos FROM readings WHERE at < ?',
    floor,
  );
  return counts;
}
