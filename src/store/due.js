/** @import { Queries } from './database.js' */

/**
 * @typedef {object} Want
 * @property {number} before the due time, or the last check, must be earlier than this
 * @property {number} limit
 * @property {boolean} detailed false leaves out videos that the counts-only method cannot serve
 */

const COUNTABLE = `AND v.status <> 'unavailable' AND v.started_at IS NOT NULL AND v.read_at IS NOT NULL AND v.detailed_at > 0`;

/** @type {(from: string, order: string) => (db: Queries, want: Want, ...params: unknown[]) => Promise<string[]>} */
const dueQuery = (from, order) => {
  const [detailed, counts] = ['', COUNTABLE].map(
    (more) => `SELECT v.id FROM ${from} ${more} ORDER BY ${order} LIMIT ?`,
  );
  return async (db, want, ...params) =>
    (await db.all(want.detailed ? detailed : counts, ...params, want.before, want.limit)).map(
      (row) => row.id,
    );
};

export const dueAtDeadline = dueQuery(
  'windows w CROSS JOIN videos v WHERE w.figure IS NULL AND w.deadline < ? AND v.id = w.video_id AND v.checked_at < w.deadline',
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

/** @type {(db: Queries, want: { addedBefore: number, now: number, limit: number }) => Promise<string[]>} */
export const unclaimed = async (db, { addedBefore, now, limit }) =>
  (
    await db.all(
      `SELECT id FROM videos WHERE left_at IS NULL AND status = 'pending' AND added_at <= ?
       AND COALESCE(claimed_until, 0) <= CAST(? AS BIGINT) ORDER BY added_at LIMIT ?`,
      addedBefore,
      now,
      limit,
    )
  ).map((row) => row.id);

/** @type {(db: Queries) => Promise<number[]>} how many videos are in each tier */
export async function countTiers(db) {
  const counts = [0, 0, 0];
  const rows = await db.all(
    'SELECT tier, COUNT(*) AS count FROM videos WHERE left_at IS NULL AND tier IS NOT NULL GROUP BY tier',
  );
  for (const { tier, count } of rows) counts[tier] = count;
  return counts;
}

/** @type {(db: Queries, tier: number, before: number) => Promise<{ count: number, checkedAt: number | null }>} */
export const overdueInTier = async (db, tier, before) =>
  (
    await db.all(
      'SELECT COUNT(*) AS count, MIN(checked_at) AS "checkedAt" FROM videos WHERE left_at IS NULL AND tier = ? AND checked_at < ?',
      tier,
      before,
    )
  )[0];

/** @type {(db: Queries) => Promise<{ pending: number, deliveries: number, oldestReadingAt: number | null }>} */
export const countBacklog = async (db) =>
  (
    await db.all(`SELECT (SELECT COUNT(*) FROM videos WHERE left_at IS NULL AND status = 'pending') AS pending,
      (SELECT COUNT(*) FROM deliveries) AS deliveries, (SELECT MIN(oldest_at) FROM videos) AS "oldestReadingAt"`)
  )[0];
