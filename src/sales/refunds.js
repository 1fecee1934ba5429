// How the refunds that a file lists for an order join those that are stored.
import { groupBy } from '../platform/lists.js';
import { MINUTE, floorTo } from '../platform/time.js';

/** @import { Refund } from '../deals/sales/orders.js' */
/** @import { Span } from '../sheets/orders/sent-orders.js' */

/**
 * Times are told apart by their minute, since a spreadsheet drops the seconds when it saves a file.
 * @param {number} time
 */
export function minuteOf(time) {
  return floorTo(time, MINUTE);
}

/**
 * Refunds as an order holds them.
 * @param {Refund[]} refunds
 */
export function inOrder(refunds) {
  return refunds.length > 0 ? refunds.toSorted((a, b) => a.at - b.at || a.amount - b.amount) : null;
}

/**
 * A file has the last word on an order's refunds within the time that it covers. A stored refund from
 * another time stays, unless it was misread: the file has its date as it was written and reads that
 * otherwise, or it came in one file with an order that now has another time.
 * @param {Refund[]} stored
 * @param {Refund[]} listed those in the file
 * @param {{ span: Span, isRedated: boolean }} file
 * @returns {Refund[]}
 */
export function mergeRefunds(stored, listed, { span, isRedated }) {
  const standing = stored.filter(({ cameWithOrder }) => !(isRedated && cameWithOrder));
  const dates = new Set(listed.map(({ written }) => written));
  const kept = standing.filter(
    ({ at, written }) => (at < minuteOf(span.first) || at > span.last) && !dates.has(written),
  );
  // Or the outcome of a later correction would depend on which of two overlapping files came last.
  const withOrder = new Set(standing.filter((one) => one.cameWithOrder).map(({ at }) => at));
  const renewed = listed.map((one) =>
    withOrder.has(one.at) ? { ...one, cameWithOrder: true } : one,
  );
  return [...kept, ...renewed];
}

/**
 * Those of some refunds that the others lack. One whose date is only read otherwise is not lacking.
 * @param {Refund[]} refunds
 * @param {Refund[]} others
 */
export function refundsNotIn(refunds, others) {
  for (const date of /** @type {const} */ (['at', 'written'])) {
    /** @param {Refund} refund */
    const keyOf = (refund) => `${refund.amount} ${refund.currency} ${refund[date]}`;
    const unmatched = groupBy(others, keyOf);
    refunds = refunds.filter((refund) => !unmatched.get(keyOf(refund))?.pop());
    others = [...unmatched.values()].flat();
  }
  return refunds;
}

/**
 * The stored refunds that a file's new ones may be, under another date. Either the amount is the same,
 * or the new one is from a time that the stored one's file covered without listing it.
 * @param {Refund[]} kept those that the file lacks
 * @param {Refund[]} added
 */
export function possibleTwins(kept, added) {
  const amounts = new Set(added.map(({ amount }) => amount));
  const earliest = added.reduce((first, { at }) => Math.min(first, at), Infinity);
  return kept.filter(
    ({ amount, at, cameWithOrder }) => amounts.has(amount) || (cameWithOrder && earliest < at),
  );
}
