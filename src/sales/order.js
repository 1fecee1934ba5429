// An order as it is sent, stored and shown.
import Big from 'big.js';
import { codeKey } from '../deals/sales/claims.js';
import { isEstimated, revenueOf } from '../deals/sales/orders.js';
import { pack } from '../platform/db/plans.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { fromMinor, roundToMinor, toMinor } from '../platform/money.js';
import { isoOrNull } from '../platform/time.js';
import { inOrder, minuteOf } from './refunds.js';

/** @import { OrderRow, Refund } from '../deals/sales/orders.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { SentOrder, Span } from '../sheets/orders/sent-orders.js' */

/**
 * In the form that crosses to the writer, which then holds one part at a time.
 * @param {SentOrder[]} orders no two with one id
 * @returns {Packed<SentOrder[]>[]}
 */
export function packOrders(orders) {
  return chunksOf(orders, ROWS_PER_STATEMENT).map(pack);
}

/** @type {(amount: number, currency: string) => number} */
const inMinor = (amount, currency) =>
  Number(toMinor(roundToMinor(Big(amount), currency), currency));

/**
 * An order as it would be stored if nothing were known of it yet.
 * @param {string} clientKey
 * @param {SentOrder} sent
 * @param {Span} [span] that of its file
 * @returns {OrderRow}
 */
export function rowOf(clientKey, sent, span) {
  const { id, currency } = sent;
  const order = sent.kind === 'refunds' ? null : sent;
  /** @type {Refund[]} */
  const refunds = (sent.refunds ?? []).map(({ at, written, amount }) => ({
    at: minuteOf(at),
    written,
    amount: inMinor(amount, currency),
    currency,
    covered: [span?.first ?? at, span?.last ?? at],
  }));
  // A file that lists an order's refunds as rows has not taken them off it.
  const refunded = order?.refunded ?? (order && refunds.length === 0 ? null : 0);
  return {
    clientKey,
    id,
    at: order?.at ?? null,
    codes: [...new Set(order?.codes.map(codeKey))].sort(),
    net: inMinor(order?.net ?? 0, currency),
    currency,
    estimated: Number(Boolean(order?.estimated)),
    pending: Number(!order || Boolean(order.pending) || order.kind === 'freeOrShipping'),
    refunded: refunded === null ? null : inMinor(refunded, currency),
    formerAmount: null,
    overruled: null,
    refunds: inOrder(refunds),
    collectionId: null,
    dealId: null,
  };
}

/** @type {(order: OrderRow) => OrderRow} As if it had been cancelled. */
export const withoutRevenue = (order) => ({ ...order, net: 0, refunded: 0 });

/** @param {OrderRow} order */
export function showOrder(order) {
  const { id, at, codes, currency, collectionId, dealId } = order;
  return {
    id,
    at: isoOrNull(at),
    codes,
    net: at === null ? null : fromMinor(revenueOf(order), currency),
    currency,
    estimated: isEstimated(order),
    collection: collectionId,
    deal: dealId,
  };
}
