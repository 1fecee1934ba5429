// An order as it is sent, and how it joins the one that is stored.
import Big from 'big.js';
import { codeKey } from '../deals/sales/claims.js';
import { revenueOf } from '../deals/sales/orders.js';
import { pack } from '../platform/db/plans.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { chunksOf } from '../platform/lists.js';
import { fromMinor, roundToMinor, toMinor } from '../platform/money.js';
import { MINUTE, isoOrNull } from '../platform/time.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Packed } from '../platform/db/plans.js' */

/** @typedef {import('../sheets/orders/orders-sheet.js').SheetOrder} Order as a file or JSON gives it */

/**
 * Shops write an order's number with a "#" in one place and without it in another.
 * @param {string} id
 */
export function orderKey(id) {
  return id.trim().replace(/^#\s*/, '');
}

/**
 * In the form that crosses to the writer, which then holds one part at a time.
 * @param {Order[]} orders no two with one `orderKey`
 * @returns {Packed<Order[]>[]}
 */
export function packOrders(orders) {
  return chunksOf(orders, ROWS_PER_STATEMENT).map(pack);
}

/**
 * A refund of shipping alone is a row of 0, which only its later time tells from the order itself.
 * A spreadsheet may have dropped the seconds of the stored time.
 * @type {(order: Order, stored: OrderRow) => boolean}
 */
function isOnlyRefund({ at, mayBeRefund = false }, stored) {
  return at === null || (mayBeRefund && at > (stored.at ?? Infinity) + MINUTE);
}

/**
 * An order replaces the stored one, but for refunds that are listed apart: a file of one month has
 * neither the orders of the month before nor the refunds of the next.
 * @param {string} clientKey
 * @param {Order} order
 * @param {OrderRow | null} stored
 * @returns {OrderRow}
 */
export function rowAfter(clientKey, order, stored) {
  const kept = stored && isOnlyRefund(order, stored) ? stored : null;
  const { currency } = kept ?? order;
  /** @param {number} amount */
  const inMinor = (amount) => Number(toMinor(roundToMinor(Big(amount), currency), currency));
  const refunds = new Map(Object.entries((order.refunds && stored?.refunds) ?? {}));
  // A file that was saved during a day lacks that day's later refunds.
  for (const [day, amount] of Object.entries(order.refunds ?? {}))
    refunds.set(day, Math.max(refunds.get(day) ?? 0, inMinor(amount)));
  const byDay = refunds.size > 0 ? Object.fromEntries([...refunds].sort()) : null;
  if (kept) return { ...kept, refunds: byDay };
  return {
    clientKey,
    id: orderKey(order.id),
    at: order.at,
    codes: [...new Set(order.codes.map(codeKey))].sort(),
    net: inMinor(order.net),
    currency,
    estimated: Number(Boolean(order.estimated)),
    refunds: byDay,
    collectionId: stored?.collectionId ?? null,
    dealId: stored?.dealId ?? null,
  };
}

/** @param {OrderRow} order */
export function showOrder(order) {
  const { id, at, codes, currency, estimated, collectionId, dealId } = order;
  return {
    id,
    at: isoOrNull(at),
    codes,
    net: at === null ? null : fromMinor(revenueOf(order), currency),
    currency,
    estimated: estimated === 1,
    collection: collectionId,
    deal: dealId,
  };
}
