import { ROWS_PER_STATEMENT, defineTable } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { textKey } from '../platform/text.js';

/** @import { Transaction } from '../platform/db/commit.js' */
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
});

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
  Object.assign({}, video, {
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
 * From a video to its collections.
 * @type {Table<Member, 'videoId' | 'collectionId'>}
 */
export const memberTable = defineTable('members', ['videoId', 'collectionId'], {
  videoId: 'text',
  collectionId: 'text',
});

/** @typedef {{ videoId: string, collectionId: string }} Member */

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

/** @param {Member[]} list */
const videoLists = (list) =>
  chunksOf([...new Set(list.map((member) => member.videoId))], ROWS_PER_STATEMENT).map((ids) =>
    JSON.stringify(ids),
  );

/**
 * A video that joins a collection is read, even if it had left its last one.
 * @param {Queries} tx
 * @param {Member[]} members
 * @param {number} now
 */
export async function addMembers(tx, members, now) {
  await memberTable.put(tx, members);
  for (const ids of videoLists(members)) {
    await tx.run(
      `INSERT INTO videos (id, status, added_at) SELECT m.value, 'pending', CAST(? AS BIGINT) FROM TEXTS[?] m WHERE true
       ON CONFLICT (id) DO UPDATE SET left_at = NULL WHERE videos.left_at IS NOT NULL`,
      now,
      ids,
    );
  }
}

/**
 * @param {Queries} db
 * @param {string[]} ids
 * @returns {Promise<Member[]>}
 */
export function membersOf(db, ids) {
  return memberTable.find(
    db,
    'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m)',
    JSON.stringify(ids),
  );
}

/** Beyond this many memberships, dropping every cached reply is cheaper than naming them. */
const MAX_TOUCHED = 5000;

/**
 * Outdates the cached replies of the collections that hold these videos.
 * @param {Transaction} tx
 * @param {'edited' | 'read'} why
 * @param {string[]} ids
 */
export async function touchHolders(tx, why, ids) {
  /** @type {{ id: string }[]} */
  const rows = await tx.all(
    `SELECT collection_id AS id FROM members WHERE video_id IN (SELECT m.value FROM TEXTS[?] m) LIMIT ${MAX_TOUCHED}`,
    JSON.stringify(ids),
  );
  tx.touch(why, rows.length === MAX_TOUCHED ? 'all' : [...new Set(rows.map((row) => row.id))]);
}

/**
 * Those of the videos that are unavailable or unlisted.
 * @param {Queries} db
 * @param {Member[]} members
 */
export async function loadUnusual(db, members) {
  const rest = `WHERE t.id IN (SELECT m.value FROM TEXTS[?] m) AND t.status IN ('unavailable', 'unlisted')`;
  const found = [];
  for (const ids of videoLists(members)) found.push(...(await videoTable.find(db, rest, ids)));
  return new Map(found.map((video) => [video.id, video]));
}

/**
 * Those of the videos that a collection holds.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function heldVideos(db, ids) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    'SELECT m.value AS id FROM TEXTS[?] m WHERE EXISTS (SELECT 1 FROM members WHERE video_id = m.value)',
    JSON.stringify(ids),
  );
  return new Set(rows.map((row) => row.id));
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
