// The writes that change a collection's list of videos.
import { windowTable } from '../deals/deal-queries.js';
import { Problem } from '../platform/problems.js';
import { membersOutside } from '../videos/member-queries.js';
import { collectionTable, loadContents } from './collection-queries.js';
import {
  checkSize,
  collectionTag,
  detailsOf,
  newRevision,
  newRow,
  noSuchCollection,
  withAdded,
} from './collection.js';
import { findTable } from './find-queries.js';
import { joinCollections, leaveCollections } from './member-commands.js';
import { attachVideo, detachVideo } from './one-deal-commands.js';
import { checkCollection } from './preconditions.js';
import { readIfWanted } from './video-commands.js';

/** @import { Bulk, Transaction } from '../platform/db/commit.js' */
/** @import { CollectionRow } from './collection-queries.js' */
/** @import { Details } from './collection.js' */
/** @import { Edit } from './preconditions.js' */

/** @typedef {{ created: boolean, etag: string, json: string }} Saved the JSON crosses threads far faster than its objects */
/** @typedef {Edit & Partial<Details> & { videos?: string[] }} VideoList */

/** A longer list takes a commit's whole share of time. */
const MOST_IN_BATCH = 100;

/**
 * @param {VideoList} request
 * @param {CollectionRow | undefined} stored
 * @returns {{ result: Saved, row?: CollectionRow }} with no `row` if nothing changes
 */
function planVideoList(request, stored) {
  checkCollection(request, stored);
  const { id, videos = stored?.videos ?? [] } = request;
  const collection = { id, ...detailsOf(stored, request), videos, deals: [] };
  const json = JSON.stringify(collection);
  if (
    stored &&
    json === JSON.stringify({ ...collection, ...detailsOf(stored), videos: stored.videos })
  )
    return { result: { created: false, etag: collectionTag(stored), json } };
  const row = newRow(collection, stored, request.now);
  return { result: { created: !stored, etag: collectionTag(row), json }, row };
}

/**
 * Creates or replaces collections that have no deals, many in the statements of one. For one that
 * has deals it does nothing, and gives null.
 * @type {Bulk<VideoList, Saved | null>}
 */
export const replaceVideos = {
  keyOf: ({ id }) => id,
  isHeavy: ({ videos = [] }) => videos.length > MOST_IN_BATCH,

  async many(tx, requests) {
    const stored = new Map((await collectionTable.get(tx, requests)).map((row) => [row.id, row]));
    /** @type {CollectionRow[]} */
    const rows = [];
    const results = requests.map((request) => {
      if (stored.get(request.id)?.dealCount) return null;
      try {
        const { result, row } = planVideoList(request, stored.get(request.id));
        if (row) rows.push(row);
        return result;
      } catch (error) {
        if (error instanceof Problem) return error;
        throw error;
      }
    });

    const { now } = requests[0];
    /** @param {string} id */
    const videosBefore = (id) => stored.get(id)?.videos ?? [];
    await collectionTable.add(
      tx,
      rows.filter(({ id }) => !stored.has(id)),
    );
    await collectionTable.put(
      tx,
      rows.filter(({ id }) => stored.has(id)),
    );
    const joined = rows.flatMap((row) => membersOutside(row, row.videos, videosBefore(row.id)));
    await joinCollections(tx, joined, now);
    const left = rows.flatMap((row) => membersOutside(row, videosBefore(row.id), row.videos));
    await leaveCollections(tx, left, now);
    const archived = rows.filter(({ id, archived }) => archived || stored.get(id)?.archived);
    await readIfWanted(
      tx,
      archived.flatMap(({ videos }) => videos),
      now,
    );
    tx.touch(
      'edited',
      rows.map(({ id }) => id),
    );
    return results;
  },
};

/** @type {(tx: Transaction, request: Edit) => Promise<CollectionRow>} */
async function rowToEdit(tx, request) {
  const [stored] = await collectionTable.get(tx, [request]);
  checkCollection(request, stored);
  if (!stored) throw noSuchCollection(request.id);
  return stored;
}

/** @type {(tx: Transaction, stored: CollectionRow, videos: string[], now: number) => Promise<string>} gives the ETag */
async function saveVideoList(tx, stored, videos, now) {
  const row = {
    ...stored,
    videos,
    videoCount: videos.length,
    revision: newRevision(),
    updatedAt: now,
  };
  await collectionTable.put(tx, [row]);
  tx.touch('edited', [row.id]);
  return collectionTag(row);
}

/**
 * @param {Transaction} tx
 * @param {Edit & { videos: string[] }} request
 * @returns {Promise<Saved>}
 */
export async function addVideos(tx, request) {
  const { id, now } = request;
  const stored = await rowToEdit(tx, request);
  const joined = membersOutside(stored, request.videos, stored.videos);
  if (joined.length > 0) {
    const added = joined.map(({ videoId }) => videoId);
    checkSize(stored.videoCount + added.length, stored.dealCount);
    const choices = withAdded(stored.choices, 'addedVideos', added);
    await saveVideoList(tx, { ...stored, choices }, [...stored.videos, ...added], now);
    await joinCollections(tx, joined, now);
    if (stored.archived) await readIfWanted(tx, added, now);
  }
  return { created: false, ...(await loadContents(tx, { id })) };
}

/**
 * Removes a video that no deal holds, or one that the service found for a deal.
 * @param {Transaction} tx
 * @param {Edit & { video: string }} request
 * @returns {Promise<{ etag: string }>}
 */
export async function removeVideo(tx, request) {
  const { id, video, now } = request;
  const stored = await rowToEdit(tx, request);
  if (!stored.videos.includes(video))
    throw new Problem('video_not_found', `Collection "${id}" does not hold video ${video}.`);

  const [member] = membersOutside(stored, [video]);
  const [window] = await windowTable.get(tx, [member]);
  if (window) {
    const [find] = await findTable.get(tx, [member]);
    if (!find) {
      throw new Problem(
        'video_in_deal',
        `Deal "${window.dealId}" holds video ${video}. Take it out of the deal first.`,
      );
    }
    await detachVideo(tx, request, stored, find);
  }
  const others = stored.videos.filter((other) => other !== video);
  const etag = await saveVideoList(tx, stored, others, now);
  await leaveCollections(tx, [member], now);
  return { etag };
}

/**
 * Gives a deal an upload in place of one of its videos. If the service had brought that one in, it
 * leaves the collection too.
 * @param {Transaction} tx
 * @param {Edit & { deal: string, video: string, inPlaceOf: string }} request
 * @returns {Promise<Saved>} as `attachVideo` does
 */
export async function swapVideo(tx, request) {
  const { id, deal, inPlaceOf, by, now } = request;
  const [find] = await findTable.get(tx, [{ collectionId: id, videoId: inPlaceOf }]);
  const saved = await attachVideo(tx, request);
  if (find?.dealId !== deal) return saved;
  await findTable.remove(tx, [find]);
  return { ...saved, ...(await removeVideo(tx, { id, video: inPlaceOf, by, now })) };
}
