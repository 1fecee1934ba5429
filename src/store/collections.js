import { noSuchCollection } from '../problems.js';
import { collections, deals } from './tables.js';

/** @import { Collection } from '../campaign/terms.js' */
/** @import { Database, Queries } from './database.js' */
/** @import { CollectionRow, DealRow } from './tables.js' */

/** @typedef {{ row: CollectionRow, dealRows: DealRow[], collection: Collection }} Stored */

/** @type {(db: Queries, ids: string[]) => Promise<Map<string, Stored>>} */
export async function loadCollections(db, ids) {
  /** @type {Map<string, Stored>} */
  const found = new Map();
  for (const row of await collections.get(
    db,
    ids.map((id) => ({ id })),
  )) {
    const { id, name, currency, videos } = row;
    const dealRows =
      row.dealCount === 0
        ? []
        : await deals.find(db, 'WHERE t.collection_id = ? ORDER BY t.place', id);
    found.set(id, {
      row,
      dealRows,
      collection: { id, name, currency, videos, deals: dealRows.map((deal) => deal.terms) },
    });
  }
  return found;
}

/** @type {(db: Queries, id: string) => Promise<Stored>} */
export async function loadCollection(db, id) {
  const stored = (await loadCollections(db, [id])).get(id);
  if (!stored) throw noSuchCollection(id);
  return stored;
}

/** @type {(db: Queries, id: string) => Promise<Omit<CollectionRow, 'id' | 'videos' | 'updatedAt'> | null>} */
export async function findOutline(db, id) {
  const [row] = await db.all(
    `SELECT name, currency, video_count AS "videoCount", deal_count AS "dealCount", choices FROM collections WHERE id = ?`,
    id,
  );
  return row ? { ...row, choices: JSON.parse(row.choices) } : null;
}

/** @type {(db: Queries, after: string, limit: number) => Promise<Pick<CollectionRow, 'id' | 'name' | 'videoCount' | 'updatedAt'>[]>} */
export const listCollections = (db, after, limit) =>
  db.all(
    `SELECT id, name, video_count AS "videoCount", updated_at AS "updatedAt" FROM collections WHERE id > ? ORDER BY id LIMIT ?`,
    after,
    limit,
  );

/** Up to this many videos, or a tenth as many deals, a collection is summed on the event loop. */
const SMALL = 1000;

/** @param {Pick<CollectionRow, 'videoCount' | 'dealCount'>} outline */
export const isSmall = ({ videoCount, dealCount }) =>
  videoCount <= SMALL && dealCount <= SMALL / 10;

/**
 * @typedef {Pick<import('../campaign/video.js').Video,
 *   'status' | 'views' | 'likes' | 'comments' | 'readAt' | 'checkedAt' | 'tier' | 'askedAt' | 'claimedUntil'>} Latest
 */

const PLAIN = `c.video_count <= ${SMALL} AND c.deal_count = 0`;

/** One row of JSON costs far less than a row object for each video. @type {(list: string, tuple: string) => string} */
const latestQuery = (list, tuple) => `
  SELECT c.video_count AS "videoCount", c.deal_count AS "dealCount", CASE WHEN ${PLAIN} THEN (
    SELECT COALESCE(CAST(${list}(${tuple}(v.status, v.views, v.likes, v.comments, v.read_at, v.checked_at, v.tier,
      v.asked_at, v.claimed_until)) AS TEXT), '[]')
    FROM TEXTS[c.videos] m CROSS JOIN videos v WHERE v.id = m.value) END AS videos
  FROM collections c WHERE c.id = ?`;

const LATEST = {
  sqlite: latestQuery('json_group_array', 'json_array'),
  postgres: latestQuery('json_agg', 'json_build_array'),
};

/** @type {(v: any[]) => Latest} */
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
});

/**
 * The usual cache miss in one query. `videos` is null if the collection has deals or is not small.
 * @type {(db: Database, id: string) => Promise<{ videoCount: number, dealCount: number, videos: Latest[] | null }>}
 */
export async function loadLatest(db, id) {
  const [row] = await db.all(LATEST[db.kind], id);
  if (!row) throw noSuchCollection(id);
  row.videos &&= JSON.parse(row.videos).map(latestOf);
  return row;
}

/**
 * A small collection without deals in one query, or null for any other.
 * @type {(db: Queries, id: string) => Promise<Collection | null>}
 */
export async function findPlainCollection(db, id) {
  const [row] = await db.all(
    `SELECT c.name, c.currency, c.videos FROM collections c WHERE c.id = ? AND ${PLAIN}`,
    id,
  );
  return row
    ? { id, name: row.name, currency: row.currency, videos: JSON.parse(row.videos), deals: [] }
    : null;
}
