import { defineTable } from '../platform/db/table.js';
import { outside } from '../platform/lists.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Find } from './finds.js' */

/** @type {Table<Find, 'collectionId' | 'videoId'>} */
export const findTable = defineTable('finds', ['collectionId', 'videoId'], {
  collectionId: 'text',
  videoId: 'text',
  dealId: 'text',
});

/**
 * Those of a collection, or of one of its deals.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {string} [dealId]
 */
export function findsIn(db, collectionId, dealId) {
  return dealId === undefined
    ? findTable.find(db, 'WHERE t.collection_id = ?', collectionId)
    : findTable.find(db, 'WHERE t.collection_id = ? AND t.deal_id = ?', collectionId, dealId);
}

/**
 * @param {Queries} tx
 * @param {Find[]} finds
 * @param {Find[]} kept those among them that stay
 */
export function removeFindsBut(tx, finds, kept) {
  return findTable.remove(tx, outside(finds, kept));
}
