// The changes in a collection's trail that an old sheet must not undo unasked.

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Terms } from './terms.js' */

/**
 * A change of a deal's terms that was made by hand, or in any way if the deal has a payment. `from`
 * and `to` have the terms that it changed.
 * @typedef {{ dealId: string, isSettled: boolean, byHand: boolean, from: Partial<Terms>, to: Partial<Terms> }} Correction
 */

const MOST_CORRECTIONS = 100_000;

/**
 * The latest corrections of a collection's deals, without those of an earlier deal with the same id.
 * @param {Queries} db
 * @param {string} collectionId
 * @returns {Promise<Correction[]>}
 */
export async function listCorrections(db, collectionId) {
  /** @type {{ dealId: string, state: string, byHand: number | null, changes: string }[]} */
  const rows = await db.all(
    `SELECT s.id AS "dealId", s.state, t.by_hand AS "byHand", t.changes FROM trail t CROSS JOIN standings s
     WHERE t.collection_id = ? AND t.action = 'deal.changed' AND s.collection_id = t.collection_id AND s.id = t.deal_id
       AND (t.by_hand = 1 OR s.paid <> 0)
       AND NOT EXISTS (SELECT 1 FROM trail r INDEXED BY trail_deal WHERE r.deal_id = t.deal_id
         AND r.collection_id = t.collection_id AND r.id > t.id AND r.action = 'deal.removed')
     ORDER BY t.id DESC LIMIT ?`,
    collectionId,
    MOST_CORRECTIONS,
  );
  return rows.map(({ dealId, state, byHand, changes }) => ({
    dealId,
    isSettled: state === 'settled',
    byHand: byHand === 1,
    ...sidesOf(changes),
  }));
}

/** @param {string} changes as the trail stores them */
function sidesOf(changes) {
  const changed = Object.entries(JSON.parse(changes));
  /** @param {'from' | 'to'} side */
  const termsOn = (side) => Object.fromEntries(changed.map(([name, both]) => [name, both[side]]));
  return { from: termsOn('from'), to: termsOn('to') };
}

/**
 * The entries of one kind that were made by hand since a collection was last made, latest first.
 * @type {(db: Queries, collectionId: string, action: string) => Promise<ReturnType<typeof sidesOf>[]>}
 */
async function listByHand(db, collectionId, action) {
  /** @type {{ action: string, changes: string }[]} */
  const rows = await db.all(
    `SELECT action, changes FROM trail WHERE collection_id = ?
       AND (action = 'collection.removed' OR action = ? AND by_hand = 1) ORDER BY id DESC LIMIT ?`,
    collectionId,
    action,
    MOST_CORRECTIONS,
  );
  const removal = rows.findIndex((row) => row.action === 'collection.removed');
  return (removal < 0 ? rows : rows.slice(0, removal)).map(({ changes }) => sidesOf(changes));
}

/**
 * The last terms of a collection's deals that were removed by hand, latest first.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function listRemovedDeals(db, collectionId) {
  const entries = await listByHand(db, collectionId, 'deal.removed');
  return entries.map(({ from }) => /** @type {Terms} */ (from));
}

/**
 * The currencies of a collection that were replaced by hand.
 * @param {Queries} db
 * @param {string} collectionId
 * @returns {Promise<string[]>}
 */
export async function listCorrectedCurrencies(db, collectionId) {
  const entries = await listByHand(db, collectionId, 'collection.changed');
  return entries.flatMap(({ from }) => from.currency ?? []);
}
