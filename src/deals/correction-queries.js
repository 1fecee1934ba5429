// The changes in a collection's trail that an old sheet must not undo unasked.

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Terms } from './terms.js' */

/**
 * A change of a deal's terms that was made by hand, or in any way if the deal has a payment. `from`
 * and `to` have the terms that it changed.
 * @typedef {{ dealId: string, isSettled: boolean, from: Partial<Terms>, to: Partial<Terms> }} Correction
 */

const MOST_CORRECTIONS = 100_000;

/**
 * The latest corrections of a collection's deals, without those of an earlier deal with the same id.
 * @param {Queries} db
 * @param {string} collectionId
 * @returns {Promise<Correction[]>}
 */
export async function listCorrections(db, collectionId) {
  /** @type {{ dealId: string, state: string, changes: string }[]} */
  const rows = await db.all(
    `SELECT s.id AS "dealId", s.state, t.changes FROM trail t CROSS JOIN standings s
     WHERE t.collection_id = ? AND t.action = 'deal.changed' AND s.collection_id = t.collection_id AND s.id = t.deal_id
       AND (t.by_hand = 1 OR s.paid <> 0)
       AND NOT EXISTS (SELECT 1 FROM trail r INDEXED BY trail_deal WHERE r.deal_id = t.deal_id
         AND r.collection_id = t.collection_id AND r.id > t.id AND r.action = 'deal.removed')
     ORDER BY t.id DESC LIMIT ?`,
    collectionId,
    MOST_CORRECTIONS,
  );
  return rows.map(({ dealId, state, changes }) => {
    const changed = Object.entries(JSON.parse(changes));
    /** @param {'from' | 'to'} side */
    const termsOn = (side) => Object.fromEntries(changed.map(([name, both]) => [name, both[side]]));
    return { dealId, isSettled: state === 'settled', from: termsOn('from'), to: termsOn('to') };
  });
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
  const removal = rows.findIndex(({ action }) => action === 'collection.removed');
  const own = removal < 0 ? rows : rows.slice(0, removal);
  return own.flatMap(({ changes }) => JSON.parse(changes).currency?.from ?? []);
}
