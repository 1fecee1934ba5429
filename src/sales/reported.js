// The times that a client's reports from WooCommerce have covered. Such a report leaves out cancelled
// orders, so an older one can have an order of which the store has never heard.
import { revenueOf } from '../deals/sales/orders.js';
import { withoutRevenue } from './order.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Span } from '../sheets/orders/sent-orders.js' */
/** @import { Decide } from './disputes.js' */

/** A daily report for a year. With more, the oldest gaps between them are closed. */
const MOST_SPANS = 400;

/**
 * @param {Span[]} spans by time, and none touches another
 * @param {Span} span
 * @returns {Span[]} likewise
 */
export function withSpan(spans, { first, last }) {
  const before = spans.filter((other) => other.last < first);
  const after = spans.filter((other) => other.first > last);
  const met = spans.slice(before.length, spans.length - after.length);
  const joined = {
    first: Math.min(first, met[0]?.first ?? first),
    last: Math.max(last, met.at(-1)?.last ?? last),
  };
  const all = [...before, joined, ...after];
  return all.length > MOST_SPANS ? [{ ...all[1], first: all[0].first }, ...all.slice(2)] : all;
}

/**
 * An order that was not stored before. With no code or no revenue, it counts for nobody anyway.
 * @type {(order: OrderRow, spans: Span[], decide: Decide) => OrderRow}
 */
export function admitOrder(order, spans, decide) {
  const { at, codes } = order;
  if (at === null || codes.length === 0 || revenueOf(order) === 0) return order;
  if (!spans.some(({ first, last }) => at > first && at < last)) return order;
  const stored = withoutRevenue(order);
  return decide('unreported', { file: order, stored }) === 'file' ? order : stored;
}
