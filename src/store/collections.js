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
export const SMALL = 1000;

/** @param {Pick<CollectionRow, 'videoCount' | 'dealCount'>} outline */
export const isSmall = ({ videoCount, dealCount }) =>
  videoCount <= SMALL && dealCount <= SMALL / 10;

/**
 * @typedef {Pick<import('../campaign/video.js').Video,
 *   'status' | 'views' | 'likes' | 'comments' | 'readAt' | 'checkedAt' | 'tier' | 'askedAt' | 'claimedUntil'>} Latest
 */

/**
 * The usual cache miss in one query. `videos` is null if the collection has deals or is not small.
 * @type {(db: Database, id: string) => Promise<{ videoCount: number, dealCount: number, videos: Latest[] | null }>}
 */
export async function loadLatest(db, id) {
  const rows = await db.all(
    `SELECT c.video_count AS "videoCount", c.deal_count AS "dealCount", v.status, v.views, v.likes, v.comments,
       v.read_at AS "readAt", v.checked_at AS "checkedAt", v.tier, v.asked_at AS "askedAt", v.claimed_until AS "claimedUntil"
     FROM collections c
     LEFT JOIN TEXTS[CASE WHEN c.video_count <= ${SMALL} AND c.deal_count = 0 THEN c.videos END] m ON true
     LEFT JOIN videos v ON v.id = m.value
     WHERE c.id = ?`,
    id,
  );
  if (rows.length === 0) throw noSuchCollection(id);
  const [{ videoCount, dealCount }] = rows;
  const plain = videoCount <= SMALL && dealCount === 0;
  return { videoCount, dealCount, videos: !plain ? null : videoCount === 0 ? [] : rows };
}
