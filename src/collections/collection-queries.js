import { listDeals, listTermsAsJson } from '../deals/deal-queries.js';
import { defineTable } from '../platform/db/table.js';
import { withMember } from '../platform/http/requests.js';
import { nameKey } from '../platform/text.js';
import { collectionTag, detailsOf, noSuchCollection } from './collection.js';

/** @import { DealRow } from '../deals/deal-queries.js' */
/** @import { Instalment } from '../deals/terms.js' */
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
 * @property {number} madeAt never changes, since it is part of each member's key
 * @property {number} updatedAt
 * @property {Record<string, string> | null} choices how its last sheet was read
 * @property {Instalment[] | null} instalments for its new deals
 * @property {number | null} budget
 * @property {number | null} markup in per cent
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
  madeAt: 'int',
  updatedAt: 'int',
  choices: 'json',
  instalments: 'json',
  budget: 'json',
  markup: 'json',
});

/** @type {Table<Outline, 'id'>} */
const outlineTable = defineTable('collections', ['id'], OUTLINE);

/** @type {Table<CollectionRow, 'id'>} */
export const collectionTable = defineTable('collections', ['id'], { ...OUTLINE, videos: 'json' });

/**
 * A collection with all its deals' terms.
 * @param {Queries} db
 * @param {string} id
 * @returns {Promise<StoredCollection | undefined>}
 */
export async function findCollection(db, id) {
  const [row] = await collectionTable.get(db, [{ id }]);
  if (!row) return undefined;
  const dealRows = row.dealCount === 0 ? [] : await listDeals(db, id);
  const deals = dealRows.map(({ terms }) => terms);
  return { row, dealRows, collection: { id, ...detailsOf(row), videos: row.videos, deals } };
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
 * @param {string} [client] whose alone
 */
export function latestCollections(db, limit, client) {
  return outlineTable.find(
    db,
    `WHERE t.archived = 0 ${client ? 'AND t.client_key = ?' : ''} ORDER BY t.updated_at DESC, t.id LIMIT ?`,
    ...(client ? [nameKey(client)] : []),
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

/** Up to this many videos, and a tenth as many deals, a collection can be read on an event loop. */
const MOST_IN_SMALL = 1000;

/** @param {Pick<Outline, 'videoCount' | 'dealCount'>} outline */
export function isSmall({ videoCount, dealCount }) {
  return videoCount <= MOST_IN_SMALL && dealCount <= MOST_IN_SMALL / 10;
}

/** The same for the videos of a collection `c`. */
export const HAS_FEW_VIDEOS = `c.video_count <= ${MOST_IN_SMALL}`;

/**
 * The deals' terms go in as they are stored, unparsed.
 * @type {(row: CollectionRow, deals: string[]) => { etag: string, json: string }}
 */
function contentsOf(row, deals) {
  const rest = JSON.stringify({ id: row.id, ...detailsOf(row), videos: row.videos });
  return { etag: collectionTag(row), json: withMember(rest, 'deals', `[${deals}]`) };
}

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
  return row ? contentsOf(row, []) : null;
}

/**
 * A collection as JSON, with its ETag.
 * @param {Queries} db
 * @param {{ id: string }} which
 */
export async function loadContents(db, { id }) {
  const [row] = await collectionTable.get(db, [{ id }]);
  if (!row) throw noSuchCollection(id);
  return contentsOf(row, await listTermsAsJson(db, id));
}
