// What is known of one client's orders as a whole.
import { orderTable } from '../deals/sales/order-queries.js';
import { defineTable, rowsParameter } from '../platform/db/table.js';

/** @import { DealKey } from '../deals/standing.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Span } from '../sheets/orders/sent-orders.js' */

/**
 * @typedef {object} OrderBook
 * @property {string} clientKey empty for the collections that name no client
 * @property {string} client
 * @property {number} orders how many are stored
 * @property {number | null} through the time up to which their sender has said that all are in
 * @property {Span[]} reported the times that its reports from WooCommerce have covered
 * @property {number} importedAt later with each import, so that it also tells one state of the orders from the next
 */

/** @type {Table<OrderBook, 'clientKey'>} */
export const bookTable = defineTable('order_books', ['clientKey'], {
  clientKey: 'text',
  client: 'text',
  orders: 'int',
  through: 'int',
  reported: 'json',
  importedAt: 'int',
});

/**
 * @param {Queries} db
 * @param {string} clientKey
 * @returns {Promise<OrderBook | null>}
 */
export async function findBook(db, clientKey) {
  return (await bookTable.get(db, [{ clientKey }]))[0] ?? null;
}

/**
 * @param {Queries} db
 * @param {string} clientKey
 * @param {string} after
 * @param {number} limit
 */
export function listOrders(db, clientKey, after, limit) {
  const rest = 'WHERE t.client_key = ? AND t.id > ? ORDER BY t.id LIMIT ?';
  return orderTable.find(db, rest, clientKey, after, limit);
}

/**
 * The orders from some time, and those from any time that have refunds.
 * @param {Queries} db
 * @param {string} clientKey
 * @param {Span} span
 * @param {string} after
 * @param {number} limit
 */
export function listOrdersAround(db, clientKey, { first, last }, after, limit) {
  const rest = `WHERE t.client_key = ? AND t.id > ? AND (t.refunds IS NOT NULL OR t.at BETWEEN ? AND ?)
    ORDER BY t.id LIMIT ?`;
  return orderTable.find(db, rest, clientKey, after, first, last, limit);
}

/**
 * @param {Queries} db
 * @param {DealKey} deal
 * @param {string} after
 * @param {number} limit
 */
export function listOrdersOfDeal(db, { collectionId, id }, after, limit) {
  const rest = 'WHERE t.collection_id = ? AND t.deal_id = ? AND t.id > ? ORDER BY t.id LIMIT ?';
  return orderTable.find(db, rest, collectionId, id, after, limit);
}

/**
 * The times of a client's first and last order, and the first from which one of its deals counts orders.
 * @param {Queries} db
 * @param {string} clientKey
 * @returns {Promise<{ first: number | null, last: number | null, firstClaim: number | null }>}
 */
export async function spanOfOrders(db, clientKey) {
  /** @type {{ first: number | null, last: number | null, firstClaim: number | null }[]} */
  const [span] = await db.all(
    `SELECT (SELECT MIN(at) FROM orders WHERE client_key = ?) AS first,
       (SELECT MAX(at) FROM orders WHERE client_key = ?) AS last,
       (SELECT MIN(starts_at) FROM claims WHERE client_key = ?) AS "firstClaim"`,
    ...[clientKey, clientKey, clientKey],
  );
  return span;
}

/**
 * The starts of those of some spans in which a client has no order.
 * @param {Queries} db
 * @param {string} clientKey
 * @param {[startsAt: number, endsAt: number][]} spans
 */
export async function emptySpans(db, clientKey, spans) {
  /** @type {{ startsAt: number }[]} */
  const rows = await db.all(
    `SELECT k.starts_at AS "startsAt" FROM ${rowsParameter({ startsAt: 'int', endsAt: 'int' })} k
     WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.client_key = ? AND o.at >= k.starts_at AND o.at < k.ends_at)
     ORDER BY k.starts_at`,
    JSON.stringify(spans),
    clientKey,
  );
  return rows.map(({ startsAt }) => startsAt);
}

/**
 * The ids of a client's campaigns.
 * @param {Queries} db
 * @param {string} clientKey
 */
export async function listCampaignIds(db, clientKey) {
  /** @type {{ id: string }[]} */
  const rows = await (clientKey
    ? db.all('SELECT id FROM collections WHERE client_key = ?', clientKey)
    : db.all('SELECT id FROM collections WHERE client_key IS NULL AND deal_count > 0'));
  return rows.map(({ id }) => id);
}
