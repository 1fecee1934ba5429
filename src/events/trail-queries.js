import { sharedState } from '../platform/db/shared-state.js';
import { defineTable, rowsParameter } from '../platform/db/table.js';

/** @import { Author } from '../access/access.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { TrailEntry, TrailRow } from './trail.js' */

const COLUMNS = /** @type {const} */ ({
  id: 'int',
  at: 'int',
  author: 'text',
  action: 'text',
  collectionId: 'text',
  dealId: 'text',
  creatorId: 'text',
  changes: 'json',
  byHand: 'int',
});

/** @typedef {Omit<TrailRow, 'changes'> & { changes: string }} WrittenRow its id is 0 until it is stored */

/** @type {Table<TrailRow, 'id'>} */
const trailTable = defineTable('trail', ['id'], COLUMNS);

/** @type {Table<WrittenRow, 'id'>} */
const writtenTable = defineTable('trail', ['id'], { ...COLUMNS, changes: 'text' });

/**
 * A counter of its own, so that no id is used again after a trail is erased.
 * @type {SharedState<{ lastTrail?: number }>}
 */
const state = sharedState();

/**
 * Records changes, in the transaction that makes them.
 * @param {Queries} tx
 * @param {Author} author
 * @param {TrailEntry[]} entries
 */
export function appendTrail(tx, author, entries) {
  return storeTrail(tx, trailRows(author, entries));
}

/**
 * The first half of `appendTrail`, for a write that is planned away from the writer.
 * @param {Author} author
 * @param {TrailEntry[]} entries
 * @returns {WrittenRow[]}
 */
export function trailRows({ by: author, now: at }, entries) {
  return entries.map(({ action, collectionId, dealId, creatorId, changes, byHand }) => {
    const json = JSON.stringify(changes);
    return { id: 0, at, author, action, collectionId, dealId, creatorId, changes: json, byHand };
  });
}

/**
 * @param {Queries} tx
 * @param {WrittenRow[]} rows are given their ids
 */
export async function storeTrail(tx, rows) {
  if (rows.length === 0) return;
  let { lastTrail = 0 } = await state.read(tx, 'lastTrail');
  for (const row of rows) row.id = ++lastTrail;
  await writtenTable.put(tx, rows);
  await state.write(tx, { lastTrail });
}

/**
 * What the entries of some deals' voided payments say.
 * @param {Queries} db
 * @param {{ collectionId: string, id: string }[]} deals
 * @returns {Promise<TrailEntry['changes'][]>}
 */
export async function listVoidings(db, deals) {
  /** @type {{ changes: string }[]} */
  const rows = await db.all(
    `SELECT t.changes FROM ${rowsParameter({ collectionId: 'text', id: 'text' })} k CROSS JOIN trail t
     WHERE t.deal_id = k.id AND t.collection_id = k.collection_id AND t.action = 'payment.voided'`,
    JSON.stringify(deals.map(({ collectionId, id }) => [collectionId, id])),
  );
  return rows.map(({ changes }) => JSON.parse(changes));
}

/**
 * Oldest first.
 * @param {Queries} db
 * @param {{ collection?: string, deal?: string, creator?: string, after: number, limit: number }} which
 */
export function listTrail(db, { collection, deal, creator, after, limit }) {
  const filters = Object.entries({
    collection_id: collection,
    deal_id: deal,
    creator_id: creator,
  }).filter(([, value]) => value);
  const where = filters.map(([column]) => `t.${column} = ? AND `).join('');
  const values = filters.map(([, value]) => value);
  return trailTable.find(
    db,
    `WHERE ${where}t.id > ? ORDER BY t.id LIMIT ?`,
    ...values,
    after,
    limit,
  );
}

/**
 * Newest first.
 * @param {Queries} db
 * @param {{ collectionId: string, id: string }} deal
 * @param {number} limit
 */
export function latestOfTrail(db, { collectionId, id }, limit) {
  const rest = 'WHERE t.collection_id = ? AND t.deal_id = ? ORDER BY t.id DESC LIMIT ?';
  return trailTable.find(db, rest, collectionId, id, limit);
}

/**
 * Newest first.
 * @param {Queries} db
 * @param {string} creatorId
 * @param {number} limit
 */
export function latestOfCreator(db, creatorId, limit) {
  return trailTable.find(db, 'WHERE t.creator_id = ? ORDER BY t.id DESC LIMIT ?', creatorId, limit);
}

/**
 * Gives one creator's entries to the one that they are merged into.
 * @param {Queries} tx
 * @param {{ from: string, to: string }} ids
 */
export function passOnTrail(tx, { from, to }) {
  return tx.run('UPDATE trail SET creator_id = ? WHERE creator_id = ?', to, from);
}

/**
 * When each of a collection's deals was made, as far as the trail knows.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function creationTimes(db, collectionId) {
  /** @type {{ id: string, at: number }[]} */
  const rows = await db.all(
    `SELECT deal_id AS id, MAX(at) AS at FROM trail WHERE collection_id = ? AND action = 'deal.created' GROUP BY deal_id`,
    collectionId,
  );
  return new Map(rows.map(({ id, at }) => [id, at]));
}

const MOST_CURRENCY_CHANGES = 1000;

/**
 * The entries after an id that changed a collection's currency.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {number} after
 */
export async function currencyChangesSince(db, collectionId, after) {
  const rest = `INDEXED BY trail_deal WHERE t.deal_id IS NULL AND t.collection_id = ? AND t.id > ? AND t.action = 'collection.changed'
    AND t.changes LIKE '%"currency":{%' ORDER BY t.id DESC LIMIT ?`;
  return trailTable.find(db, rest, collectionId, after, MOST_CURRENCY_CHANGES);
}

/**
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function countTrail(db, collectionId) {
  /** @type {{ count: number }[]} */
  const [{ count }] = await db.all(
    'SELECT COUNT(*) AS count FROM trail WHERE collection_id = ?',
    collectionId,
  );
  return count;
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 */
export function eraseTrail(tx, collectionId) {
  return tx.run('DELETE FROM trail WHERE collection_id = ?', collectionId);
}
