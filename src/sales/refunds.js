// How the refunds that a file lists for an order join those that are stored.
import { groupBy, outside } from '../platform/lists.js';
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

/** @type {(at: number, covered: Refund['covered']) => boolean} */
const isWithin = (at, [first, last]) => at >= minuteOf(first) && at <= last;

/**
 * A file's refunds of an order, and the stored ones that it says nothing of. Those are from a time that
 * it does not cover, and it does not have their date as it was written, to read it otherwise.
 * @param {Refund[]} stored
 * @param {Refund[]} listed those in the file
 * @param {Span} span
 * @returns {Refund[]}
 */
export function mergeRefunds(stored, listed, { first, last }) {
  const dates = new Set(listed.map(({ written }) => written));
  const kept = stored.filter(
    ({ at, written }) => !isWithin(at, [first, last]) && !dates.has(written),
  );
  // Or the outcome of a later correction would depend on which of two overlapping files came last.
  const before = new Map(stored.map(({ at, covered }) => [at, covered]));
  const renewed = listed.map((refund) => {
    const [from, until] = before.get(refund.at) ?? refund.covered;
    /** @type {Refund['covered']} */
    const covered = [Math.min(from, first), Math.max(until, last)];
    return { ...refund, covered };
  });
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
 * The stored refunds that a file's new ones may be, at most one for each. Either the amount is the same,
 * or the new one is from a time that the stored one's file covered without listing it.
 * @param {Refund[]} kept those that the file lacks
 * @param {Refund[]} added by time
 */
export function possibleTwins(kept, added) {
  const [first, last] = [added.at(0), added.at(-1)];
  if (!first || !last) return [];
  /** @param {Refund} refund */
  const distanceOf = ({ at }) => Math.max(first.at - at, at - last.at);
  const nearestFirst = kept.toSorted((a, b) => distanceOf(a) - distanceOf(b));
  const unpaired = groupBy(added, ({ amount }) => amount);
  const alike = nearestFirst.filter(({ amount }) => unpaired.get(amount)?.pop());
  const others = outside(nearestFirst, alike).filter(
    ({ covered }) => isWithin(first.at, covered) || isWithin(last.at, covered),
  );
  return [...alike, ...others].slice(0, added.length);
}
