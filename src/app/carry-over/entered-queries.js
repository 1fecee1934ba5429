// What people have entered in the mock's database, told apart from what the mock has made up.
import { loadCreators } from '../../creators/creator-queries.js';
import { selectStandings } from '../../deals/standing-queries.js';

/** @import { Queries } from '../../platform/db/database.js' */

/** @type {(db: Queries, sql: string) => Promise<string[]>} */
async function valuesOf(db, sql) {
  /** @type {{ value: string }[]} */
  const rows = await db.all(sql);
  return rows.map(({ value }) => value);
}

/** @param {Queries} db */
export function listCollectionIds(db) {
  return valuesOf(db, 'SELECT id AS value FROM collections ORDER BY made_at, id');
}

/** @param {Queries} db */
export function listAllStandings(db) {
  return selectStandings(db, 'ORDER BY t.collection_id, t.place');
}

/**
 * The uploads that joined a deal by themselves, even if they have left it since.
 * @param {Queries} db
 */
export function listJoinedUploads(db) {
  return valuesOf(
    db,
    `SELECT video AS value FROM events WHERE type = 'deal.live' UNION SELECT video_id FROM finds`,
  );
}

/** @param {Queries} db */
export async function listEditedCreators(db) {
  const ids = await valuesOf(db, 'SELECT id AS value FROM creators WHERE details IS NOT NULL');
  return [...(await loadCreators(db, ids)).values()];
}

/**
 * Every channel that the mock has named as a video's or a creator's.
 * @param {Queries} db
 */
export function listChannelIds(db) {
  return valuesOf(
    db,
    `SELECT channel_id AS value FROM videos WHERE channel_id IS NOT NULL
     UNION SELECT channel_id FROM creators WHERE channel_id IS NOT NULL`,
  );
}

/**
 * What people made that is not carried over, and that they may want to make again.
 * @param {Queries} copy without readings and orders
 * @param {Queries} original of any format
 */
export async function countLeftBehind(copy, original) {
  /** @type {(db: Queries, sql: string) => Promise<number>} */
  const count = async (db, sql) => Number((await valuesOf(db, sql))[0]);
  return {
    readings: await count(original, 'SELECT COUNT(*) AS value FROM readings WHERE imported = 1'),
    orders: await count(copy, 'SELECT SUM(orders) AS value FROM order_books'),
    shares: await count(copy, 'SELECT COUNT(*) AS value FROM shares'),
    openRuns: await count(copy, `SELECT COUNT(*) AS value FROM runs WHERE state = 'open'`),
  };
}
