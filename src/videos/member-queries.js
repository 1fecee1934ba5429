// Which collections hold which videos. The collection that brings a video in is named in the video's
// own row, which spares a new video the write of a second page. `members` has every other one.
import { isOnMainNetwork } from '../networks/networks.js';
import { ROWS_PER_STATEMENT, defineTable, rowsParameter } from '../platform/db/table.js';
import { chunksOf, outside } from '../platform/lists.js';
import { blankVideo, loadVideos, videoTable } from './video-queries.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Video } from './video.js' */

/** @typedef {{ videoId: string, collectionId: string }} Member */
/** @typedef {Member & { madeAt: number }} KeyedMember with the time that its collection was made */

/**
 * A video's collections are in the order that they were made, so new ones share a page.
 * @type {Table<KeyedMember, keyof KeyedMember>}
 */
const memberTable = defineTable('members', ['videoId', 'madeAt', 'collectionId'], {
  videoId: 'text',
  madeAt: 'int',
  collectionId: 'text',
});

/** @type {Table<{ id: string, status: string, addedAt: number, broughtBy: string }, 'id'>} */
const arrivalTable = defineTable('videos', ['id'], {
  id: 'text',
  status: 'text',
  addedAt: 'int',
  broughtBy: 'text',
});

/**
 * A subquery for the `video_id` and `collection_id` of each member of some videos.
 * @param {string} videos the FROM and WHERE clauses that give them, as `v`
 */
export function membersAmong(videos) {
  return `(WITH held AS MATERIALIZED (SELECT v.id, v.brought_by FROM ${videos})
    SELECT id AS video_id, brought_by AS collection_id FROM held WHERE brought_by IS NOT NULL
    UNION ALL SELECT held.id, m.collection_id FROM held CROSS JOIN members m WHERE m.video_id = held.id)`;
}

const LISTED = 'TEXTS[?] listed CROSS JOIN videos v WHERE v.id = listed.value';

/** The same for one parameter: a JSON list of ids, each once. */
export const MEMBERS_OF_LISTED = membersAmong(LISTED);

/**
 * A condition on a row of `videos`: that some collection `c` holds it, for which `test` is true.
 * @param {string} test
 */
export function heldBy(test) {
  /** @param {string} id */
  const passes = (id) => `(SELECT ${test} FROM collections c WHERE c.id = ${id})`;
  return `(COALESCE(${passes('videos.brought_by')}, false)
    OR EXISTS (SELECT 1 FROM members m WHERE m.video_id = videos.id AND ${passes('m.collection_id')}))`;
}

/**
 * The members for those of a collection's `videos` that are not among the `others`.
 * @param {{ id: string, madeAt: number }} collection
 * @param {string[]} videos
 * @param {string[]} [others]
 * @returns {KeyedMember[]}
 */
export function membersOutside({ id: collectionId, madeAt }, videos, others) {
  return outside(videos, others).map((videoId) => ({ videoId, madeAt, collectionId }));
}

/**
 * A video that joins a collection is read, even if it had left its last one.
 * @param {Queries} tx
 * @param {KeyedMember[]} members none of which is stored
 * @param {number} now
 * @returns those of the videos that are unavailable or unlisted
 */
export async function addMembers(tx, members, now) {
  /** @type {Map<string, KeyedMember>} for each video that has no row yet */
  const bringers = new Map(members.map((member) => [member.videoId, member]));
  // In the order of the key, neighbours find their page at hand.
  const ids = [...bringers.keys()].sort();
  const unusual = [];
  for (const some of chunksOf(ids, ROWS_PER_STATEMENT)) {
    /** @type {Pick<Video, 'id' | 'status' | 'leftAt'>[]} */
    const found = await tx.all(
      `SELECT v.id, v.status, v.left_at AS "leftAt" FROM ${LISTED}`,
      JSON.stringify(some),
    );
    const returning = [];
    for (const { id, status, leftAt } of found) {
      bringers.delete(id);
      if (leftAt !== null) returning.push(id);
      if (status === 'unavailable' || status === 'unlisted') unusual.push(id);
    }
    if (returning.length === 0) continue;
    const sql = 'UPDATE videos SET left_at = NULL WHERE id IN (SELECT m.value FROM TEXTS[?] m)';
    await tx.run(sql, JSON.stringify(returning));
  }

  const arrivals = [];
  const others = [];
  for (const id of ids) {
    const broughtBy = bringers.get(id)?.collectionId;
    if (!broughtBy) continue;
    arrivals.push({ id, status: 'pending', addedAt: now, broughtBy });
    if (!isOnMainNetwork(id)) others.push({ ...blankVideo(id), addedAt: now });
  }
  await arrivalTable.add(tx, arrivals);
  if (others.length > 0) await videoTable.put(tx, others);
  await memberTable.add(
    tx,
    members.filter((member) => bringers.get(member.videoId) !== member),
  );
  return loadVideos(tx, unusual);
}

const GIVEN_MEMBERS = rowsParameter({ videoId: 'text', collectionId: 'text' });

/**
 * @param {Queries} tx
 * @param {KeyedMember[]} members
 */
export async function removeMembers(tx, members) {
  await memberTable.remove(tx, members);
  for (const some of chunksOf(members, ROWS_PER_STATEMENT)) {
    await tx.run(
      `UPDATE videos SET brought_by = NULL WHERE (id, brought_by) IN (SELECT * FROM ${GIVEN_MEMBERS} g)`,
      JSON.stringify(some.map(({ videoId, collectionId }) => [videoId, collectionId])),
    );
  }
}

/**
 * Those of some videos that one collection holds.
 * @param {Queries} db
 * @param {{ id: string, madeAt: number }} collection
 * @param {string[]} ids
 */
export async function videosHeldBy(db, { id, madeAt }, ids) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT v.id FROM ${LISTED} AND (v.brought_by = ?
       OR EXISTS (SELECT 1 FROM members m WHERE m.video_id = v.id AND m.made_at = ? AND m.collection_id = ?))`,
    JSON.stringify(ids),
    id,
    madeAt,
    id,
  );
  return rows.map((row) => row.id);
}

/**
 * Those of the videos that any collection holds.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function heldVideos(db, ids) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT v.id FROM ${LISTED} AND (v.brought_by IS NOT NULL OR EXISTS (SELECT 1 FROM members m WHERE m.video_id = v.id))`,
    JSON.stringify(ids),
  );
  return new Set(rows.map((row) => row.id));
}

/**
 * By video, and then by collection.
 * @param {Queries} db
 * @param {string[]} ids each once
 * @returns {Promise<Member[]>}
 */
export function membersOf(db, ids) {
  return db.all(
    `SELECT m.video_id AS "videoId", m.collection_id AS "collectionId" FROM ${MEMBERS_OF_LISTED} m ORDER BY 1, 2`,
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
    `SELECT m.collection_id AS id FROM ${MEMBERS_OF_LISTED} m LIMIT ${MAX_TOUCHED}`,
    JSON.stringify(ids),
  );
  tx.touch(why, rows.length === MAX_TOUCHED ? 'all' : [...new Set(rows.map((row) => row.id))]);
}
