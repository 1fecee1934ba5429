// The settlements and payments of deals. Rows are added, and a payment can be marked void.
import { defineTable, rowsParameter } from '../platform/db/table.js';
import { fromMinor } from '../platform/money.js';
import { keyOfDeal } from './deal.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Payment } from './payments.js' */
/** @import { Settlement } from './settlement.js' */
/** @import { DealKey, Standing } from './standing.js' */

/** @type {Table<{ collectionId: string, dealId: string, number: number, settlement: Settlement }, 'collectionId' | 'dealId' | 'number'>} */
const settlementTable = defineTable('settlements', ['collectionId', 'dealId', 'number'], {
  collectionId: 'text',
  dealId: 'text',
  number: 'int',
  settlement: 'json',
});

/** @type {Table<{ collectionId: string, dealId: string, id: string, number: number, paidAt: string | null, payment: Payment }, 'collectionId' | 'dealId' | 'id'>} */
export const paymentTable = defineTable('payments', ['collectionId', 'dealId', 'id'], {
  collectionId: 'text',
  dealId: 'text',
  id: 'text',
  number: 'int',
  paidAt: 'text',
  payment: 'json',
});

const OF_DEAL = 'WHERE t.collection_id = ? AND t.deal_id = ?';

/**
 * @param {Queries} tx
 * @param {(DealKey & { settlement: Settlement })[]} made
 */
export function addSettlements(tx, made) {
  const rows = made.map(({ collectionId, id, settlement }) => ({
    collectionId,
    dealId: id,
    number: settlement.number,
    settlement,
  }));
  return settlementTable.put(tx, rows);
}

/**
 * Oldest first.
 * @param {Queries} db
 * @param {DealKey} deal
 * @param {{ after: number, limit: number }} range by number
 */
export async function listSettlements(db, { collectionId, id }, { after, limit }) {
  const rest = `${OF_DEAL} AND t.number > ? ORDER BY t.number LIMIT ?`;
  return (await settlementTable.find(db, rest, collectionId, id, after, limit)).map(
    (row) => row.settlement,
  );
}

/**
 * In the order that they were recorded, void ones too.
 * @param {Queries} db
 * @param {DealKey} deal
 */
export async function listPayments(db, { collectionId, id }) {
  return (await paymentTable.find(db, `${OF_DEAL} ORDER BY t.number`, collectionId, id)).map(
    (row) => row.payment,
  );
}

/**
 * The same for many deals, by `keyOfDeal`.
 * @param {Queries} db
 * @param {DealKey[]} deals each once
 */
export async function paymentsOfDeals(db, deals) {
  /** @type {{ collectionId: string, id: string, payment: string }[]} */
  const rows = await db.all(
    `SELECT t.collection_id AS "collectionId", t.deal_id AS id, t.payment
     FROM ${rowsParameter({ collectionId: 'text', id: 'text' })} k CROSS JOIN payments t
     WHERE t.collection_id = k.collection_id AND t.deal_id = k.id ORDER BY t.number`,
    JSON.stringify(deals.map(({ collectionId, id }) => [collectionId, id])),
  );
  /** @type {Map<string, Payment[]>} */
  const byDeal = new Map(deals.map((deal) => [keyOfDeal(deal), []]));
  for (const row of rows) byDeal.get(keyOfDeal(row))?.push(JSON.parse(row.payment));
  return byDeal;
}

/**
 * @param {Queries} tx
 * @param {{ deal: DealKey, payment: Payment, number: number }[]} payments each with its place among its deal's
 */
export function savePayments(tx, payments) {
  const rows = payments.map(({ deal: { collectionId, id: dealId }, payment, number }) => {
    const paidAt = payment.voidedAt ? null : payment.paidAt;
    return { collectionId, dealId, id: payment.id, number, paidAt, payment };
  });
  return paymentTable.put(tx, rows);
}

/**
 * What has been paid to each of a collection's deals that has a payment, even a void one.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function paidByDeal(db, collectionId) {
  /** @type {{ id: string, paid: number, currency: string | null }[]} */
  const rows = await db.all(
    `SELECT s.id, s.paid, s.currency FROM standings s WHERE s.collection_id = ?
       AND s.id IN (SELECT p.deal_id FROM payments p WHERE p.collection_id = ?) ORDER BY s.id`,
    collectionId,
    collectionId,
  );
  return new Map(rows.map(({ id, paid, currency }) => [id, Number(fromMinor(paid, currency))]));
}

/**
 * For deals that are dropped. The trail keeps their payments and last settlement.
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {string[]} dealIds
 */
export async function removeRecords(tx, collectionId, dealIds) {
  if (dealIds.length === 0) return;
  for (const table of ['settlements', 'payments']) {
    const sql = `DELETE FROM ${table} WHERE collection_id = ? AND deal_id IN (SELECT d.value FROM TEXTS[?] d)`;
    await tx.run(sql, collectionId, JSON.stringify(dealIds));
  }
}

/**
 * The last settlement of each deal that has one, by the deal's id.
 * @param {Queries} db
 * @param {Standing[]} deals of one collection
 */
export async function lastSettlements(db, deals) {
  const keys = deals.flatMap(({ collectionId, id, settlement }) =>
    settlement ? { collectionId, dealId: id, number: settlement.number } : [],
  );
  return new Map((await settlementTable.get(db, keys)).map((row) => [row.dealId, row.settlement]));
}

/**
 * The ids of a collection's deals that have a settlement, a payment or a bill in an open run.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function recordedDeals(db, collectionId) {
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT deal_id AS id FROM settlements WHERE collection_id = ?
     UNION SELECT deal_id FROM payments WHERE collection_id = ?
     UNION SELECT deal_id FROM bills WHERE collection_id = ? AND stage = 'inRun'`,
    collectionId,
    collectionId,
    collectionId,
  );
  return new Set(rows.map(({ id }) => id));
}
