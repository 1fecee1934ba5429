import { defineTable } from '../platform/db/table.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Share } from './shares.js' */

/** @type {Table<Share, 'id'>} */
export const shareTable = defineTable('shares', ['id'], {
  id: 'text',
  collectionId: 'text',
  dealId: 'text',
  secretHash: 'text',
  label: 'text',
  note: 'text',
  showCosts: 'int',
  showPrices: 'int',
  showSales: 'int',
  frozen: 'int',
  createdAt: 'int',
  expiresAt: 'int',
});

/** @type {Table<{ id: string, report: string }, 'id'>} by their share links' ids */
export const frozenTable = defineTable('frozen_reports', ['id'], { id: 'text', report: 'text' });

/**
 * @param {Queries} tx
 * @param {Pick<Share, 'id'>[]} shares
 */
export async function removeShares(tx, shares) {
  await shareTable.remove(tx, shares);
  await frozenTable.remove(tx, shares);
}

/**
 * Those to a collection's report, or to one deal's statement. Oldest first.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {string | null} [dealId]
 */
export function listShares(db, collectionId, dealId) {
  const rest = `WHERE t.collection_id = ? AND COALESCE(t.deal_id, '') = ? ORDER BY t.created_at, t.id`;
  return shareTable.find(db, rest, collectionId, dealId ?? '');
}

/**
 * @param {Queries} db
 * @param {string} secretHash
 * @returns {Promise<Share | undefined>}
 */
export async function findShare(db, secretHash) {
  return (await shareTable.find(db, 'WHERE t.secret_hash = ?', secretHash))[0];
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 */
export async function removeSharesOf(tx, collectionId) {
  await removeShares(tx, await listShares(tx, collectionId));
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {string[]} dealIds
 */
export async function removeSharesOfDeals(tx, collectionId, dealIds) {
  if (dealIds.length === 0) return;
  const sql =
    'DELETE FROM shares WHERE collection_id = ? AND deal_id IN (SELECT d.value FROM TEXTS[?] d)';
  await tx.run(sql, collectionId, JSON.stringify(dealIds));
}
