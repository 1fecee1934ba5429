// How the refunds that a file lists for an order join those that are stored.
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
 * A file has the last word on an order's refunds within the time that it covers. A stored refund from
 * another time stays, unless it was misread: the file has its date as it was written and reads that
 * otherwise, or it came in one file with an order that now has another time.
 * @param {Refund[]} stored
 * @param {Refund[]} listed those in the file
 * @param {{ span: Span, isRedated: boolean }} file
 * @returns {Refund[]} by time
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
  return [...kept, ...renewed].sort((a, b) => a.at - b.at || a.amount - b.amount);
}

/**
 * Whether one of an order's refunds has gone. One whose date is only read otherwise has not.
 * @param {Refund[] | null | undefined} before
 * @param {Refund[] | null} after
 */
export function losesRefund(before, after) {
  if (!before) return false;
  if (!after || after.length < before.length) return true;
  const marks = new Set(
    after.flatMap(({ amount, at, written }) => [`${amount} ${at}`, `${amount} ${written}`]),
  );
  return before.some(
    ({ amount, at, written }) =>
      !marks.has(`${amount} ${at}`) && !marks.has(`${amount} ${written}`),
  );
}
