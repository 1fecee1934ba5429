// The changes in a collection's trail that an old sheet must not undo unasked.

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Terms } from './terms.js' */

/**
 * A change of a deal's terms that was made by hand, or in any way if the deal has a payment. `from`
 * and `to` have the terms that it changed.
 * @typedef {{ dealId: string, isSettled: boolean, byHand: boolean, from: Partial<Terms>, to: Partial<Terms> }} Correction
 */

/** @typedef {Omit<Correction, 'isSettled'> & { action: string }} DealEntry */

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
 * What `followRemovals` needs of a collection's trail, oldest first. It is empty if no deal was
 * removed by hand.
 * @param {Queries} db
 * @param {string} collectionId
 * @returns {Promise<DealEntry[]>}
 */
export async function listDealEntries(db, collectionId) {
  const removal =
    "SELECT id FROM trail WHERE collection_id = ? AND action = 'deal.removed' AND by_hand = 1 LIMIT 1";
  if ((await db.all(removal, collectionId)).length === 0) return [];
  /** @type {{ action: string, dealId: string, byHand: number | null, changes: string }[]} */
  const rows = await db.all(
    `SELECT action, deal_id AS "dealId", by_hand AS "byHand", changes FROM trail WHERE collection_id = ?
       AND (action IN ('collection.removed', 'deal.removed') OR action IN ('deal.created', 'deal.changed') AND by_hand = 1)
     ORDER BY id DESC LIMIT ?`,
    collectionId,
    MOST_CORRECTIONS,
  );
  return sinceLastMade(rows)
    .map(({ action, dealId, byHand, changes }) => ({
      action,
      dealId,
      byHand: byHand === 1,
      ...sidesOf(changes),
    }))
    .reverse();
}

/**
 * @template {{ action: string }} Row
 * @param {Row[]} rows of a collection's trail, latest first
 */
function sinceLastMade(rows) {
  const removal = rows.findIndex(({ action }) => action === 'collection.removed');
  return removal < 0 ? rows : rows.slice(0, removal);
}

/**
 * The currencies of a collection that were replaced by hand, since it was last made.
 * @param {Queries} db
 * @param {string} collectionId
 * @returns {Promise<string[]>}
 */
export async function listCorrectedCurrencies(db, collectionId) {
  /** @type {{ action: string, changes: string }[]} */
  const rows = await db.all(
    `SELECT action, changes FROM trail INDEXED BY trail_deal WHERE deal_id IS NULL AND collection_id = ?
       AND (action = 'collection.removed' OR action = 'collection.changed' AND by_hand = 1) ORDER BY id DESC LIMIT ?`,
    collectionId,
    MOST_CORRECTIONS,
  );
  return sinceLastMade(rows).flatMap(({ changes }) => sidesOf(changes).from.currency ?? []);
}
