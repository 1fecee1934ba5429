// Finds and sums bills and payments across collections.
import { billTable } from '../deals/bills/bill-queries.js';
import { ownerConditions, whereAll } from '../deals/filter-queries.js';
import { paymentTable } from '../deals/record-queries.js';
import { fromMinor } from '../platform/money.js';
import { iso } from '../platform/time.js';

/** @import { Stage } from '../deals/bills/bill-queries.js' */
/** @import { Queries } from '../platform/db/database.js' */

/** @typedef {{ client?: string, creator?: string, dueBefore?: number, stages?: Stage[] }} BillFilter */
/** @typedef {{ client?: string, creator?: string, from?: number, before?: number }} PaymentFilter */

/** @typedef {[time: number, collection: string, deal: string, id: string]} Position of a row in its list */
/** @typedef {{ after?: Position, offset?: number, limit: number }} Range */

const BILL_ORDER = 't.due_at, t.collection_id, t.deal_id, t.key';

/** @param {BillFilter} filter */
function billsWhere(filter) {
  const { client, creator, dueBefore, stages = [] } = filter;
  // One client's few are found by their collections, and not by going through everyone's dates or names.
  const dueAt = client || creator ? 't.due_at + 0' : 't.due_at';
  const payee = client ? `t.creator_id || ''` : 't.creator_id';
  const conditions = whereAll([
    ...ownerConditions(filter, 't.creator_id'),
    [dueBefore !== undefined, `${dueAt} < ?`, dueBefore],
    [stages.length > 0, `t.stage IN (${stages.map(() => '?')})`, ...stages],
  ]);
  return { ...conditions, payee, order: BILL_ORDER.replace('t.due_at', dueAt) };
}

/**
 * The earliest first.
 * @param {Queries} db
 * @param {BillFilter} filter
 * @param {Range} range
 */
export function findBills(db, filter, { after, offset = 0, limit }) {
  const { where, values, order } = billsWhere(filter);
  const rest = `${where} ${after ? `AND (${order}) > (?, ?, ?, ?)` : ''} ORDER BY ${order} LIMIT ? OFFSET ?`;
  return billTable.find(db, rest, ...values, ...(after ?? []), limit, offset);
}

/**
 * The bills of one page of payees, the payee with the earliest bill first.
 * @param {Queries} db
 * @param {BillFilter} filter
 * @param {{ offset: number, limit: number, mostBills: number }} range
 */
export async function findBillsByPayee(db, filter, { offset, limit, mostBills }) {
  const { where, values, payee } = billsWhere(filter);
  const onPage = `t.creator_id IN (SELECT ${payee} FROM bills t ${where}
    GROUP BY 1 ORDER BY MIN(t.due_at), 1 LIMIT ? OFFSET ?)`;
  // Or PostgreSQL may go through a client's bills once for each payee.
  const rest = `${where} AND ${filter.client ? `(${onPage}) IS TRUE` : onPage}
    ORDER BY MIN(t.due_at) OVER (PARTITION BY t.creator_id), t.creator_id, ${BILL_ORDER} LIMIT ?`;
  return billTable.find(db, rest, ...values, ...values, limit, offset, mostBills);
}

/**
 * @param {Queries} db
 * @param {BillFilter} filter
 */
export async function countPayees(db, filter) {
  const { where, values, payee } = billsWhere(filter);
  /** @type {{ count: number }[]} */
  const [{ count }] = await db.all(
    `SELECT COUNT(*) AS count FROM (SELECT ${payee} FROM bills t ${where} GROUP BY 1) p`,
    ...values,
  );
  return count;
}

/**
 * @param {Queries} db
 * @param {BillFilter} filter
 */
export async function countBills(db, filter) {
  const { where, values } = billsWhere(filter);
  /** @type {{ count: number }[]} */
  const [{ count }] = await db.all(`SELECT COUNT(*) AS count FROM bills t ${where}`, ...values);
  return count;
}

/**
 * For each currency, how many bills a filter finds, their balance, and how much of that was due before a time.
 * @param {Queries} db
 * @param {BillFilter} filter
 * @param {number} lateBefore
 */
export async function sumBills(db, filter, lateBefore) {
  const { where, values } = billsWhere(filter);
  // A double holds every sum up to 2^53 minor units exactly, and cannot overflow.
  const balance = 'CAST(t.balance AS DOUBLE PRECISION)';
  /** @type {{ currency: string | null, count: number, balance: number | null, late: number | null }[]} */
  const rows = await db.all(
    `SELECT t.currency, COUNT(*) AS count, SUM(${balance}) AS balance, SUM(CASE WHEN t.due_at < ? THEN ${balance} - t.raised END) AS late
     FROM bills t ${where} GROUP BY t.currency ORDER BY t.currency NULLS LAST`,
    lateBefore,
    ...values,
  );
  return rows.map(({ currency, count, balance: units, late }) => ({
    currency,
    count,
    balance: units === null ? null : fromMinor(units, currency),
    late: fromMinor(late ?? 0, currency),
  }));
}

const CREATOR_OF_PAYMENT =
  '(SELECT s.creator_id FROM standings s WHERE s.collection_id = t.collection_id AND s.id = t.deal_id)';

/** A later time would be written with a sign, and sort first. */
const LAST_TIME = Date.parse('9999-12-31T23:59:59.999Z');

/** @param {PaymentFilter} filter */
function paymentsWhere(filter) {
  const { from, before } = filter;
  return whereAll([
    [true, 't.paid_at IS NOT NULL'],
    ...ownerConditions(filter, CREATOR_OF_PAYMENT),
    [from, 't.paid_at >= ?', iso(Math.min(from ?? 0, LAST_TIME))],
    [before !== undefined, 't.paid_at < ?', iso(Math.min(before ?? 0, LAST_TIME))],
  ]);
}

/**
 * Those that are not void, the latest first.
 * @param {Queries} db
 * @param {PaymentFilter} filter
 * @param {Range} range
 */
export function findPayments(db, filter, { after, offset = 0, limit }) {
  const { where, values } = paymentsWhere(filter);
  const columns = ['t.paid_at', 't.collection_id', 't.deal_id', 't.id'];
  const position = after ? [iso(after[0]), ...after.slice(1)] : [];
  const rest = `${where} ${after ? `AND (${columns}) < (?, ?, ?, ?)` : ''}
    ORDER BY ${columns.map((column) => `${column} DESC`)} LIMIT ? OFFSET ?`;
  return paymentTable.find(db, rest, ...values, ...position, limit, offset);
}

/**
 * For each currency that they were recorded in.
 * @param {Queries} db
 * @param {PaymentFilter} filter
 */
export async function sumPayments(db, filter) {
  const { where, values } = paymentsWhere(filter);
  // No currency has more than three decimals, so these are whole numbers and add up exactly.
  const thousandths = `ROUND(CAST(JSON[t.payment]->>'amount' AS DOUBLE PRECISION) * 1000)`;
  /** @type {{ currency: string | null, count: number, sum: number }[]} */
  const rows = await db.all(
    `SELECT JSON[t.payment]->>'currency' AS currency, COUNT(*) AS count, SUM(${thousandths}) AS sum
     FROM payments t ${where} GROUP BY 1 ORDER BY 1 NULLS LAST`,
    ...values,
  );
  return rows.map(({ currency, count, sum }) => ({ currency, count, amount: sum / 1000 }));
}
