import { DAY, HOUR, SECOND } from '../platform/time.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { onMainNetwork } from '../videos/video-queries.js';

/** @import { Queries } from '../platform/db/database.js' */

/**
 * @typedef {object} Want
 * @property {number} before the due time, or the last check, must be earlier than this
 * @property {number} limit
 * @property {boolean} detailed false leaves out videos that the counts-only method cannot serve
 */

const PENDING = `left_at IS NULL AND status = 'pending' AND ${onMainNetwork('id')}`;
const COUNTABLE = `AND v.gone_at IS NULL AND v.public_at IS NOT NULL AND v.read_at IS NOT NULL AND v.detailed_at > 0`;

/** @type {(rows: { id: string }[]) => string[]} */
const idsOf = (rows) => rows.map((row) => row.id);

/** @type {(from: string, order: string) => (db: Queries, want: Want, ...params: unknown[]) => Promise<string[]>} */
function dueQuery(from, order) {
  const [detailed, counts] = ['', COUNTABLE].map(
    (more) => `SELECT v.id FROM ${from} ${more} ORDER BY ${order} LIMIT ?`,
  );
  return async (db, want, ...params) =>
    idsOf(await db.all(want.detailed ? detailed : counts, ...params, want.before, want.limit));
}

export const dueAtDeadline = dueQuery(
  `windows w CROSS JOIN videos v WHERE w.figure IS NULL AND w.deadline < ? AND ${onMainNetwork('w.video_id')}
    AND v.id = w.video_id AND v.checked_at < w.deadline`,
  'w.deadline DESC',
);

/** The latest first: after an outage, those are the ones that can still be measured. */
export const dueAtMilestone = dueQuery(
  'videos v WHERE v.left_at IS NULL AND v.milestone_at < ?',
  'v.milestone_at DESC',
);

export const dueInTier = dueQuery(
  'videos v WHERE v.left_at IS NULL AND v.tier = ? AND v.checked_at < ?',
  'v.checked_at',
);

export const dueForDetails = dueQuery(
  'videos v WHERE v.left_at IS NULL AND v.detailed_at < ?',
  'v.detailed_at',
);

/**
 * @param {Queries} db
 * @returns {Promise<number[]>} how many videos are in each tier
 */
export async function countTiers(db) {
  const counts = [0, 0, 0];
  /** @type {{ tier: number, count: number }[]} */
  const rows = await db.all(
    'SELECT tier, COUNT(*) AS count FROM videos WHERE left_at IS NULL AND tier IS NOT NULL GROUP BY tier',
  );
  for (const { tier, count } of rows) counts[tier] = count;
  return counts;
}

/**
 * @param {Queries} db
 * @param {{ addedBefore: number, now: number, limit: number }} want
 */
export async function unclaimed(db, { addedBefore, now, limit }) {
  const sql = `SELECT id FROM videos WHERE ${PENDING} AND added_at <= ?
    AND COALESCE(claimed_until, 0) <= CAST(? AS BIGINT) ORDER BY added_at LIMIT ?`;
  return idsOf(await db.all(sql, addedBefore, now, limit));
}

/**
 * Gives those of a collection's videos that had not been asked for.
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {number} now
 */
export async function markAsked(tx, collectionId, now) {
  const sql = `UPDATE videos SET asked_at = ? WHERE asked_at IS NULL AND checked_at IS NULL AND ${onMainNetwork('id')}
    AND id IN (SELECT m.value FROM collections c CROSS JOIN TEXTS[c.videos] m WHERE c.id = ?) RETURNING id`;
  return idsOf(await tx.all(sql, now, collectionId));
}

/**
 * @param {Queries} tx
 * @param {string[]} ids
 * @param {{ now: number | null, until: number | null }} claim
 */
export function setClaims(tx, ids, { now, until }) {
  const sql =
    'UPDATE videos SET claimed_until = ?, asked_at = COALESCE(asked_at, ?) WHERE id IN (SELECT m.value FROM TEXTS[?] m)';
  return tx.run(sql, until, now, JSON.stringify(ids));
}

/**
 * @param {Queries} db
 * @param {number} tier
 * @param {number} before
 * @returns {Promise<{ count: number, checkedAt: number | null }[]>}
 */
export function overdueInTier(db, tier, before) {
  const sql =
    'SELECT COUNT(*) AS count, MIN(checked_at) AS "checkedAt" FROM videos WHERE left_at IS NULL AND tier = ? AND checked_at < ?';
  return db.all(sql, tier, before);
}

/** @param {Queries} db */
export async function countBacklog(db) {
  /** @type {{ pending: number, deliveries: number, oldestReadingAt: number | null, purged: number }[]} */
  const [backlog] = await db.all(`SELECT (SELECT COUNT(*) FROM videos WHERE ${PENDING}) AS pending,
      (SELECT COUNT(*) FROM deliveries) AS deliveries, MIN(oldest_at) FILTER (WHERE entered_at IS NULL) AS "oldestReadingAt",
      COUNT(purged_from) AS purged FROM videos`);
  return backlog;
}

/**
 * Brings back the scheduling stamps that a clock set ahead has left in the future, where they would
 * stop all work until their time came.
 * @param {Queries} tx
 * @param {number[]} intervals between readings, by tier
 * @param {number} now
 */
export async function healStamps(tx, intervals, now) {
  const limit = now + CLOCK_TOLERANCE;
  for (const [tier, interval] of intervals.entries()) {
    const sql =
      'UPDATE videos SET checked_at = ?, detailed_at = 0 WHERE left_at IS NULL AND tier = ? AND checked_at > ?';
    await tx.run(sql, now - interval, tier, limit);
  }
  await tx.run(
    `UPDATE videos SET added_at = ?, claimed_until = NULL WHERE ${PENDING} AND (added_at > ? OR claimed_until > ?)`,
    now - SECOND,
    limit,
    limit,
  );
  await tx.run('UPDATE videos SET tidy_at = ? WHERE tidy_at > ?', now, limit + DAY);
  await tx.run(
    'UPDATE deliveries SET due_at = ? WHERE due_at > ? AND (attempts = 0 OR due_at > ?)',
    now,
    limit,
    limit + HOUR,
  );
}
