import { defineTable, rowsParameter } from '../../platform/db/table.js';
import { groupBy } from '../../platform/lists.js';
import { keyOfDeal } from '../deal.js';
import { NEVER } from './claims.js';

/** @import { DealKey } from '../standing.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Table } from '../../platform/db/table.js' */
/** @import { ClaimRow } from './claim-queries.js' */
/** @import { OrderRow } from './orders.js' */

/** @type {Table<OrderRow, 'clientKey' | 'id'>} */
export const orderTable = defineTable('orders', ['clientKey', 'id'], {
  clientKey: 'text',
  id: 'text',
  at: 'int',
  codes: 'json',
  net: 'int',
  currency: 'text',
  estimated: 'int',
  pending: 'int',
  refunded: 'int',
  formerAmount: 'int',
  overruled: 'int',
  refunds: 'json',
  collectionId: 'text',
  dealId: 'text',
  paidTo: 'text',
});

/** @type {Table<{ clientKey: string, code: string, at: number, orderId: string }, 'clientKey' | 'code' | 'at' | 'orderId'>} */
const codeTable = defineTable('order_codes', ['clientKey', 'code', 'at', 'orderId'], {
  clientKey: 'text',
  code: 'text',
  at: 'int',
  orderId: 'text',
});

/** @param {OrderRow | null} order */
function codeRowsOf(order) {
  if (!order || order.at === null) return [];
  const { clientKey, at, id: orderId } = order;
  return order.codes.map((code) => ({ clientKey, code, at, orderId }));
}

/**
 * Stores changed orders, and keeps the list of orders by code in step.
 * @param {Queries} tx
 * @param {{ was: OrderRow | null, is: OrderRow | null }[]} changes
 */
export async function saveOrders(tx, changes) {
  const recoded = changes.filter(
    ({ was, is }) => was?.at !== is?.at || String(was?.codes) !== String(is?.codes),
  );
  await codeTable.remove(
    tx,
    recoded.flatMap(({ was }) => codeRowsOf(was)),
  );
  await codeTable.add(
    tx,
    recoded.flatMap(({ is }) => codeRowsOf(is)),
  );
  await orderTable.remove(
    tx,
    changes.flatMap(({ was, is }) => (was && !is ? was : [])),
  );
  await orderTable.put(
    tx,
    changes.flatMap(({ is }) => is ?? []),
  );
}

/**
 * The ids of a client's orders with any of some claims' codes, from the first of their days to the last.
 * @param {Queries} db
 * @param {string} clientKey
 * @param {ClaimRow[]} claims
 */
export async function ordersWithin(db, clientKey, claims) {
  const published = claims.filter(({ startsAt }) => startsAt !== NEVER);
  const spans = Array.from(
    groupBy(published, ({ code }) => code),
    ([code, own]) => [
      code,
      own.reduce((first, { startsAt }) => Math.min(first, startsAt), NEVER),
      own.reduce((last, { endsAt }) => Math.max(last, endsAt), 0),
    ],
  );
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT DISTINCT c.order_id AS id
     FROM ${rowsParameter({ code: 'text', startsAt: 'int', endsAt: 'int' })} k CROSS JOIN order_codes c
     WHERE c.client_key = ? AND c.code = k.code AND c.at >= k.starts_at AND c.at < k.ends_at`,
    JSON.stringify(spans),
    clientKey,
  );
  return rows.map(({ id }) => id);
}

/**
 * Notes on each of some deals' orders that a commission has settled on it, unless another has before.
 * @param {Queries} tx
 * @param {DealKey[]} deals
 */
export async function markOrdersPaid(tx, deals) {
  const sql =
    'UPDATE orders SET paid_to = ? WHERE collection_id = ? AND deal_id = ? AND paid_to IS NULL';
  for (const deal of deals) await tx.run(sql, keyOfDeal(deal), deal.collectionId, deal.id);
}

/**
 * Some of the orders that are marked as paid to any of these deals.
 * @param {Queries} db
 * @param {DealKey[]} deals
 * @param {number} limit
 */
export function ordersPaidTo(db, deals, limit) {
  const rest = 'WHERE t.paid_to IN (SELECT m.value FROM TEXTS[?] m) LIMIT ?';
  return orderTable.find(db, rest, JSON.stringify(deals.map(keyOfDeal)), limit);
}
