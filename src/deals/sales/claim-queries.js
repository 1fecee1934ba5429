// Each deal's claim is stored by code, so that an order finds its deal without loading any.
import { defineTable, rowsParameter } from '../../platform/db/table.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Table } from '../../platform/db/table.js' */
/** @import { DealKey } from '../standing.js' */
/** @import { SalesPeriod } from './claims.js' */
/** @import { Coverage } from './figures.js' */

/**
 * `coverage` is what its deal's standing was last told.
 * @typedef {SalesPeriod & { collectionId: string, dealId: string, code: string, clientKey: string,
 *   unread: number, coverage: Coverage | null }} ClaimRow
 */

/** @type {Table<ClaimRow, 'collectionId' | 'dealId' | 'code'>} */
export const claimTable = defineTable('claims', ['collectionId', 'dealId', 'code'], {
  collectionId: 'text',
  dealId: 'text',
  code: 'text',
  clientKey: 'text',
  startsAt: 'int',
  endsAt: 'int',
  finalAt: 'int',
  unread: 'int',
  coverage: 'text',
});

/**
 * @param {Queries} db
 * @param {DealKey[]} deals
 */
export function claimsOfDeals(db, deals) {
  const keys = rowsParameter({ collectionId: 'text', dealId: 'text' });
  return claimTable.find(
    db,
    `WHERE (t.collection_id, t.deal_id) IN (SELECT * FROM ${keys} k)`,
    JSON.stringify(deals.map(({ collectionId, id }) => [collectionId, id])),
  );
}

/**
 * @param {Queries} db
 * @param {string} clientKey
 * @param {string[]} codes
 */
export function claimsOnCodes(db, clientKey, codes) {
  const rest = 'WHERE t.client_key = ? AND t.code IN (SELECT m.value FROM TEXTS[?] m)';
  return claimTable.find(db, rest, clientKey, JSON.stringify(codes));
}

/**
 * By collection, the key of its client, which is empty if it has none.
 * @param {Queries} db
 * @param {string[]} collectionIds
 */
export async function clientKeysOf(db, collectionIds) {
  /** @type {{ id: string, clientKey: string }[]} */
  const rows = await db.all(
    `SELECT c.id, COALESCE(c.client_key, '') AS "clientKey" FROM TEXTS[?] m CROSS JOIN collections c WHERE c.id = m.value`,
    JSON.stringify([...new Set(collectionIds)]),
  );
  return new Map(rows.map(({ id, clientKey }) => [id, clientKey]));
}

const THROUGH = '(SELECT b.through FROM order_books b WHERE b.client_key = claims.client_key)';

const ANY_UNREAD =
  'EXISTS (SELECT 1 FROM claims r WHERE r.client_key = claims.client_key AND r.unread = 1)';

/** What was final stays so, or each new video would move all of its client's deals. */
const COVERAGE = `CASE WHEN ${THROUGH} >= final_at THEN
    CASE WHEN COALESCE(coverage, '') <> 'final' AND ${ANY_UNREAD} THEN 'waiting' ELSE 'final' END
  WHEN ${THROUGH} > starts_at OR EXISTS (SELECT 1 FROM orders o
    WHERE o.client_key = claims.client_key AND o.at >= starts_at AND o.at < ends_at) THEN 'partial'
  ELSE 'none' END`;

/** A partial index holds these, and serves only the same wording. */
const UNDECIDED = `(coverage IS NULL OR coverage = 'waiting')`;

/**
 * Brings the coverage of a client's claims up to date, and gives those that it changed.
 * @param {Queries} tx
 * @param {string} clientKey
 * @param {boolean} ofAll false where no order has changed, so that only new and waiting claims can
 * @returns {Promise<(DealKey & { coverage: Coverage })[]>}
 */
export function updateCoverage(tx, clientKey, ofAll) {
  return tx.all(
    `UPDATE claims SET coverage = ${COVERAGE}
     WHERE client_key = ? ${ofAll ? '' : `AND ${UNDECIDED}`} AND COALESCE(coverage, '') <> ${COVERAGE}
     RETURNING collection_id AS "collectionId", deal_id AS id, coverage`,
    clientKey,
  );
}
