import { isOnMainNetwork } from '../networks/networks.js';
import { ROWS_PER_STATEMENT, defineTable } from '../platform/db/table.js';
import { chunksOf, copyWith } from '../platform/lists.js';
import { textKey } from '../platform/text.js';
import { factsInId } from './other-posts.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Video } from './video.js' */

const VIDEO = /** @type {const} */ ({
  id: 'text',
  status: 'text',
  views: 'int',
  likes: 'int',
  comments: 'int',
  readAt: 'int',
  checkedAt: 'int',
  tier: 'int',
  askedAt: 'int',
  claimedUntil: 'int',
  addedAt: 'int',
  leftAt: 'int',
  detailedAt: 'int',
  goneAt: 'int',
  milestoneAt: 'int',
  oldestAt: 'int',
  purgedFrom: 'int',
  tidyAt: 'int',
  publishedAt: 'int',
  startedAt: 'int',
  publicAt: 'int',
  channelId: 'text',
  channelTitle: 'text',
  title: 'text',
  unpublishedAt: 'int',
  blocked: 'int',
  format: 'text',
  enteredAt: 'int',
  enteredBy: 'text',
});

const BLANK = /** @type {Video} */ ({
  ...Object.fromEntries(Object.keys(VIDEO).map((field) => [field, null])),
  status: 'pending',
});

/**
 * One of which nothing is known but its id.
 * @param {string} id
 * @returns {Video}
 */
export function blankVideo(id) {
  return isOnMainNetwork(id) ? { ...BLANK, id } : { ...BLANK, id, ...factsInId(id) };
}

/**
 * SQL for whether a video's id is of the main network. Partial indexes serve only this wording.
 * @param {string} id a column
 */
export function onMainNetwork(id) {
  return `INSTR(${id}, ':') = 0`;
}

/** @type {Table<Video, 'id'>} */
const factsTable = defineTable('videos', ['id'], VIDEO);

/** @type {Table<Video & { titleKey: string | null, channelKey: string | null }, 'id'>} */
const keyedTable = defineTable('videos', ['id'], {
  ...VIDEO,
  titleKey: 'text',
  channelKey: 'text',
});

/**
 * A video, with the keys by which lists sort and search it.
 * @param {Video} video
 */
const withKeys = (video) =>
  copyWith(video, {
    titleKey: video.title && textKey(video.title),
    channelKey: video.channelTitle && textKey(video.channelTitle),
  });

export const videoTable = {
  ...factsTable,
  /** @type {(tx: Queries, videos: Video[]) => Promise<void>} */
  put: (tx, videos) => keyedTable.put(tx, videos.map(withKeys)),
};

/**
 * In the order of their ids.
 * @param {Queries} db
 * @param {string} after
 * @param {number} limit
 */
export function listVideos(db, after, limit) {
  return videoTable.find(db, 'WHERE t.id > ? ORDER BY t.id LIMIT ?', after, limit);
}

/**
 * @param {Queries} db
 * @param {Iterable<string>} ids
 * @returns {Promise<Map<string, Video>>}
 */
export async function loadVideos(db, ids) {
  const keys = [...new Set(ids)].map((id) => ({ id }));
  const rows = await videoTable.get(db, keys);
  return new Map(rows.map((video) => [video.id, video]));
}

/**
 * The same for a write that is planned before its videos are added, and stored after. It reads no
 * video of which nothing is known, and gives a blank one for each.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function loadVideosOrBlanks(db, ids) {
  const rest = `WHERE t.id IN (SELECT m.value FROM TEXTS[?] m)
    AND COALESCE(t.checked_at, t.oldest_at, t.purged_from, t.unpublished_at) IS NOT NULL`;
  const videos = new Map(ids.map((id) => [id, blankVideo(id)]));
  for (const some of chunksOf([...videos.keys()], ROWS_PER_STATEMENT))
    for (const video of await videoTable.find(db, rest, JSON.stringify(some)))
      videos.set(video.id, video);
  return videos;
}

/**
 * When YouTube last answered for any video.
 * @param {Queries} db
 */
export async function lastCheck(db) {
  /** @type {{ at: number | null }[]} */
  const [{ at }] = await db.all('SELECT MAX(checked_at) AS at FROM videos');
  return at;
}

/**
 * Has these videos read in full soon, even while most readings are of counts alone.
 * @param {Queries} tx
 * @param {string[]} ids
 */
export async function askForDetails(tx, ids) {
  const sql =
    'UPDATE videos SET detailed_at = 0 WHERE detailed_at > 0 AND id IN (SELECT m.value FROM TEXTS[?] m)';
  for (const chunk of chunksOf(ids, ROWS_PER_STATEMENT)) await tx.run(sql, JSON.stringify(chunk));
}

/**
 * Those of the videos that are unavailable.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function unavailableAmong(db, ids) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT v.id FROM TEXTS[?] m CROSS JOIN videos v WHERE v.id = m.value AND v.status = 'unavailable'`,
    JSON.stringify(ids),
  );
  return rows.map((row) => row.id);
}
