// An order as it is sent, and how it joins the one that is stored.
import Big from 'big.js';
import { codeKey } from '../deals/sales/claims.js';
import { isEstimated, revenueOf } from '../deals/sales/orders.js';
import { pack } from '../platform/db/plans.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { fromMinor, roundToMinor, toMinor } from '../platform/money.js';
import { isoOrNull } from '../platform/time.js';
import { mergeRefunds, minuteOf } from './refunds.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Packed } from '../platform/db/plans.js' */
/** @import { SentOrder, Span } from '../sheets/orders/sent-orders.js' */

/** @typedef {import('../sheets/orders/sent-orders.js').Order} Order */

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
 * The order itself, unless only refunds of it were sent.
 * @type {(sent: SentOrder, stored: OrderRow | null) => Order | null}
 */
function orderIn(sent, stored) {
  if (sent.kind === 'refunds') return null;
  const isLater = minuteOf(sent.at) > minuteOf(stored?.at ?? sent.at);
  return sent.kind === 'freeOrShipping' && isLater ? null : sent;
}

/**
 * An order replaces the stored one, but for refunds that are listed apart: a file of one month has
 * neither the orders of the month before nor the refunds of the next.
 * @param {string} clientKey
 * @param {SentOrder} sent
 * @param {OrderRow | null} stored
 * @param {Span} [span] that of its file
 * @returns {OrderRow}
 */
export function rowAfter(clientKey, sent, stored, span) {
  const { id, currency, kind = 'final' } = sent;
  const order = orderIn(sent, stored);
  const listed = (sent.refunds ?? []).map(({ at, written, amount }) => ({
    at: minuteOf(at),
    written,
    amount: inMinor(amount, currency),
    currency,
    cameWithOrder: order !== null,
  }));
  const isRedated = order !== null && minuteOf(order.at) !== minuteOf(stored?.at ?? order.at);
  const merged =
    kind === 'final' || !span
      ? listed
      : mergeRefunds(stored?.refunds ?? [], listed, { span, isRedated });
  const refunds = merged.length > 0 ? merged : null;
  if (!order && stored && stored.at !== null) return { ...stored, refunds };
  return {
    clientKey,
    id,
    at: order?.at ?? null,
    codes: [...new Set(order?.codes.map(codeKey))].sort(),
    net: inMinor(order?.net ?? 0, currency),
    currency,
    estimated: Number(Boolean(order?.estimated)),
    refunds,
    collectionId: stored?.collectionId ?? null,
    dealId: stored?.dealId ?? null,
  };
}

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
