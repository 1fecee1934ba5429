import { IS_SMALL } from '../collections/collection-queries.js';
import { noSuchCollection } from '../collections/collection.js';

/** @import { CostSums } from '../deals/cost.js' */
/** @import { Database, Queries } from '../platform/db/database.js' */
/** @import { Video, VideoStatus } from '../videos/video.js' */

/**
 * @typedef {Pick<Video, 'status' | 'views' | 'likes' | 'comments' | 'readAt' | 'checkedAt' | 'tier'
 *   | 'askedAt' | 'claimedUntil' | 'goneAt' | 'leftAt'>} Latest
 */

/** One row of JSON costs far less than a row object for each video. */
const LATEST = `
  SELECT c.currency, CASE WHEN ${IS_SMALL} THEN (
    SELECT COALESCE(CAST(json_group_array(json_array(v.status, v.views, v.likes, v.comments, v.read_at, v.checked_at, v.tier,
      v.asked_at, v.claimed_until, v.gone_at, v.left_at)) AS TEXT), '[]')
    FROM TEXTS[c.videos] m CROSS JOIN videos v INDEXED BY videos_latest WHERE v.id = m.value) END AS videos,
    CASE WHEN c.deal_count > 0 THEN (SELECT s.sums FROM costs s WHERE s.collection_id = c.id) END AS cost
  FROM collections c WHERE c.id = ?`;

/** @type {(v: [VideoStatus, ...(number | null)[]]) => Latest} */
const latestOf = (v) => ({
  status: v[0],
  views: v[1],
  likes: v[2],
  comments: v[3],
  readAt: v[4],
  checkedAt: v[5],
  tier: v[6],
  askedAt: v[7],
  claimedUntil: v[8],
  goneAt: v[9],
  leftAt: v[10],
});

/** @typedef {{ currency: string | null, videos: string | null, cost: string | null }} LatestRow */

/**
 * `videos` is null if the collection is not small.
 * @param {LatestRow} row
 * @returns {{ currency: string | null, videos: Latest[] | null, cost: CostSums }}
 */
function decode({ currency, videos, cost }) {
  return {
    currency,
    videos: videos && JSON.parse(videos).map(latestOf),
    cost: cost ? JSON.parse(cost) : {},
  };
}

/**
 * The usual cache miss in one query.
 * @param {Queries} db
 * @param {string} id
 */
export async function loadLatest(db, id) {
  /** @type {LatestRow[]} */
  const [row] = await db.all(LATEST, id);
  if (!row) throw noSuchCollection(id);
  return decode(row);
}

/**
 * The same without a wait, if the database can do that and the collection exists.
 * @param {Database} db
 * @param {string} id
 */
export function latestAtOnce(db, id) {
  /** @type {LatestRow | undefined} */
  const row = db.firstAtOnce?.(LATEST, id);
  return row && decode(row);
}

/**
 * The state of a collection's videos that were never answered for. Like ones come once.
 * @param {Queries} db
 * @param {string} id
 * @returns {Promise<Pick<Video, 'askedAt' | 'claimedUntil'>[]>}
 */
export function loadPending(db, id) {
  return db.all(
    `SELECT DISTINCT v.asked_at AS "askedAt", v.claimed_until AS "claimedUntil" FROM videos v WHERE v.left_at IS NULL
     AND v.status = 'pending' AND EXISTS (SELECT 1 FROM members m WHERE m.video_id = v.id AND m.collection_id = ?)`,
    id,
  );
}
