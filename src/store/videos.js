import { chunksOf } from './table.js';
import { members, videos } from './tables.js';

/** @import { Video } from '../campaign/video.js' */
/** @import { Transaction } from './commit.js' */
/** @import { Queries } from './database.js' */

/** @typedef {{ videoId: string, collectionId: string }} Member */

/** @type {(db: Queries, ids: Iterable<string>) => Promise<Map<string, Video>>} */
export async function loadVideos(db, ids) {
  const rows = await videos.get(
    db,
    [...new Set(ids)].map((id) => ({ id })),
  );
  return new Map(rows.map((video) => [video.id, video]));
}

/**
 * For a video that a stored collection holds, and that therefore has a row.
 * @type {(loaded: Map<string, Video>, id: string) => Video}
 */
export const held = (loaded, id) => /** @type {Video} */ (loaded.get(id));

/** @param {Member[]} list */
const videoLists = (list) =>
  chunksOf([...new Set(list.map((member) => member.videoId))]).map((ids) => JSON.stringify(ids));

/**
 * A video that leaves its last collection is no longer read, but keeps its history.
 * @type {(tx: Queries, change: { joined: Member[], left: Member[] }, now: number) => Promise<void>}
 */
export async function changeMembers(tx, { joined, left }, now) {
  await members.put(tx, joined);
  await members.remove(tx, left);
  for (const ids of videoLists(joined)) {
    await tx.run(
      `INSERT INTO videos (id, status, added_at) SELECT m.value, 'pending', CAST(? AS BIGINT) FROM TEXTS[?] m WHERE true
       ON CONFLICT (id) DO UPDATE SET left_at = NULL WHERE videos.left_at IS NOT NULL`,
      now,
      ids,
    );
  }
  for (const ids of videoLists(left)) {
    await tx.run(
      `UPDATE videos SET left_at = ?, tidy_at = ? WHERE id IN (SELECT m.value FROM TEXTS[?] m)
       AND NOT EXISTS (SELECT 1 FROM members WHERE members.video_id = videos.id)`,
      now,
      now,
      ids,
    );
  }
}

/** @type {(db: Queries, ids: string[]) => Promise<Member[]>} */
export const membersOf = (db, ids) =>
  members.find(db, 'WHERE t.video_id IN (SELECT m.value FROM TEXTS[?] m)', JSON.stringify(ids));

/** Beyond this many memberships, dropping every cached reply is cheaper than naming them. */
const MAX_TOUCHED = 5000;

/** @type {(tx: Transaction, why: 'edited' | 'read', ids: string[]) => Promise<void>} */
export async function touchHolders(tx, why, ids) {
  const rows = await tx.all(
    `SELECT collection_id AS id FROM members WHERE video_id IN (SELECT m.value FROM TEXTS[?] m) LIMIT ${MAX_TOUCHED}`,
    JSON.stringify(ids),
  );
  tx.touch(why, rows.length === MAX_TOUCHED ? 'all' : [...new Set(rows.map((row) => row.id))]);
}
