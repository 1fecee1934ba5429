import { dealTable, listDeals, windowTable } from '../deals/deal-queries.js';
import { defineTable } from '../platform/db/table.js';
import { memberTable } from '../videos/video-queries.js';
import { collectionTag, noSuchCollection } from './collection.js';

/** @import { DealRow } from '../deals/deal-queries.js' */
/** @import { DealKey } from '../deals/standing.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Collection } from './collection.js' */

/**
 * All of a collection's row but its list of videos.
 * @typedef {object} Outline
 * @property {string} id
 * @property {string | null} name
 * @property {string | null} currency
 * @property {string | null} client
 * @property {string | null} clientKey
 * @property {number} archived 1 or 0
 * @property {string} revision
 * @property {number} videoCount
 * @property {number} dealCount
 * @property {number} updatedAt
 * @property {Record<string, string> | null} choices how its last sheet was read
 */

/** @typedef {Outline & { videos: string[] }} CollectionRow */

/** @typedef {{ row: Outline, dealRows: DealRow[], collection: Collection }} StoredCollection */

const OUTLINE = /** @type {const} */ ({
  id: 'text',
  name: 'text',
  currency: 'text',
  client: 'text',
  clientKey: 'text',
  archived: 'int',
  revision: 'text',
  videoCount: 'int',
  dealCount: 'int',
  updatedAt: 'int',
  choices: 'json',
});

/** @type {Table<Outline, 'id'>} */
const outlineTable = defineTable('collections', ['id'], OUTLINE);

/** @type {Table<CollectionRow, 'id'>} */
export const collectionTable = defineTable('collections', ['id'], { ...OUTLINE, videos: 'json' });

/**
 * @param {Outline} row
 * @param {string[]} videos
 * @param {DealRow[]} dealRows
 * @returns {StoredCollection}
 */
export function storedAs(row, videos, dealRows) {
  const { id, name, currency, client } = row;
  const deals = dealRows.map((deal) => deal.terms);
  return {
    row,
    dealRows,
    collection: { id, name, currency, client, archived: row.archived === 1, videos, deals },
  };
}

/**
 * @param {Queries} db
 * @param {string[]} ids
 * @returns {Promise<Map<string, StoredCollection>>}
 */
export async function loadCollections(db, ids) {
  /** @type {Map<string, StoredCollection>} */
  const found = new Map();
  for (const row of await collectionTable.get(
    db,
    ids.map((id) => ({ id })),
  )) {
    found.set(
      row.id,
      storedAs(row, row.videos, row.dealCount === 0 ? [] : await listDeals(db, row.id)),
    );
  }
  return found;
}

/**
 * @param {Queries} db
 * @param {string} id
 * @returns {Promise<StoredCollection>}
 */
export async function loadCollection(db, id) {
  const stored = (await loadCollections(db, [id])).get(id);
  if (!stored) throw noSuchCollection(id);
  return stored;
}

/**
 * The part of a collection that an edit of one deal can touch: that deal, the deals that hold any of
 * `videos`, and those of all their videos that the collection has.
 * @param {Queries} db
 * @param {DealKey} deal
 * @param {string[]} videos
 */
export async function loadAroundDeal(db, { collectionId, id }, videos) {
  const row = await findOutline(db, collectionId);
  if (!row) return undefined;
  const keys = videos.map((videoId) => ({ collectionId, videoId }));
  const ids = new Set([id, ...(await windowTable.get(db, keys)).map((window) => window.dealId)]);
  const dealRows = await dealTable.get(
    db,
    [...ids].map((id) => ({ collectionId, id })),
  );
  const members = (await memberTable.get(db, keys)).map((member) => member.videoId);
  return storedAs(
    row,
    [...new Set([...dealRows.flatMap((deal) => deal.terms.videos), ...members])],
    dealRows,
  );
}

/**
 * Saves what an edit of one deal changes in its collection's row.
 * @param {Queries} tx
 * @param {Outline} row
 * @param {string[]} added videos, for the end of its list
 */
export async function saveOutline(
  tx,
  { id, revision, videoCount, dealCount, updatedAt, choices },
  added,
) {
  const sql =
    'UPDATE collections SET revision = ?, video_count = ?, deal_count = ?, updated_at = ?, choices = ? WHERE id = ?';
  await tx.run(
    sql,
    revision,
    videoCount,
    dealCount,
    updatedAt,
    choices && JSON.stringify(choices),
    id,
  );
  if (added.length === 0) return;
  const tail = (videoCount > added.length ? ',' : '') + JSON.stringify(added).slice(1);
  await tx.run(`UPDATE collections SET videos = rtrim(videos, ']') || ? WHERE id = ?`, tail, id);
}

/**
 * @param {Queries} db
 * @param {string} id
 * @returns {Promise<Outline | null>}
 */
export async function findOutline(db, id) {
  return (await outlineTable.find(db, 'WHERE t.id = ?', id))[0] ?? null;
}

/**
 * @param {Queries} db
 * @param {string} id
 */
export async function requireCollection(db, id) {
  const outline = await findOutline(db, id);
  if (!outline) throw noSuchCollection(id);
  return outline;
}

/**
 * @param {Queries} db
 * @param {string} id
 */
export async function loadVideoIds(db, id) {
  const [row] = await collectionTable.get(db, [{ id }]);
  if (!row) throw noSuchCollection(id);
  return row.videos;
}

/**
 * @param {Queries} db
 * @param {string} after
 * @param {number} limit
 */
export function listCollections(db, after, limit) {
  return outlineTable.find(db, 'WHERE t.id > ? ORDER BY t.id LIMIT ?', after, limit);
}

/**
 * Those that are not archived, the last edited first.
 * @param {Queries} db
 * @param {number} limit
 */
export function latestCollections(db, limit) {
  return outlineTable.find(
    db,
    'WHERE t.archived = 0 ORDER BY t.updated_at DESC, t.id LIMIT ?',
    limit,
  );
}

const MOST_CLIENTS = 1000;

/**
 * Each client once, by name.
 * @param {Queries} db
 */
export async function listClients(db) {
  /** @type {{ client: string }[]} */
  const rows = await db.all(
    'SELECT MIN(client) AS client FROM collections WHERE client_key IS NOT NULL GROUP BY client_key ORDER BY client_key LIMIT ?',
    MOST_CLIENTS,
  );
  return rows.map((row) => row.client);
}

/**
 * Up to this many videos, and a tenth as many deals, a collection is read whole and summed on the
 * event loop. A larger one has listings and stored totals.
 */
const MOST_IN_SMALL = 1000;

/** @param {Pick<Outline, 'videoCount' | 'dealCount'>} outline */
export function isSmall({ videoCount, dealCount }) {
  return videoCount <= MOST_IN_SMALL && dealCount <= MOST_IN_SMALL / 10;
}

/** The same condition, for a collection `c`. */
export const IS_SMALL = `c.video_count <= ${MOST_IN_SMALL} AND c.deal_count <= ${MOST_IN_SMALL / 10}`;

/** @param {StoredCollection} stored */
const contentsOf = ({ row, collection }) => ({
  etag: collectionTag(row),
  json: JSON.stringify(collection),
});

/**
 * A small collection without deals in one query, or null for any other.
 * @param {Queries} db
 * @param {string} id
 */
export async function findPlainContents(db, id) {
  const [row] = await collectionTable.find(
    db,
    `WHERE t.id = ? AND t.video_count <= ${MOST_IN_SMALL} AND t.deal_count = 0`,
    id,
  );
  return row ? contentsOf(storedAs(row, row.videos, [])) : null;
}

/**
 * @param {Queries} db
 * @param {{ id: string }} which
 */
export async function loadContents(db, { id }) {
  return contentsOf(await loadCollection(db, id));
}
