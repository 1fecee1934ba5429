// A bill's key is only a place in the schedule. Its mark finds it again after an edit of that.
// An edited instalment is another one: nothing guesses which it was.

/** @import { WholeTerms } from '../terms.js' */

/** @typedef {{ key: string, mark: string }} BillAsItWas when it was paid, or went into a run */

/** The key of the bill for what no instalment covers. The others' are 1, 2 and so on. */
export const FINAL = 'final';

/**
 * Each of a deal's bills, in order. The one bill of a deal with no schedule is not the rest of one that has.
 * @param {WholeTerms} terms
 * @returns {BillAsItWas[]}
 */
export function billsAsTheyAre({ instalments = [] }) {
  const steps = instalments.map(({ on, percent, amount, at, netDays = 0 }) =>
    [on, at, netDays, percent, amount].join(),
  );
  const marks = steps.map((step, place) => {
    const equalsBefore = steps.slice(0, place).filter((other) => other === step);
    return `${step},${equalsBefore.length}`;
  });
  return [
    ...marks.map((mark, place) => ({ key: String(place + 1), mark })),
    { key: FINAL, mark: marks.length > 0 ? FINAL : 'whole' },
  ];
}

/**
 * @param {WholeTerms} terms
 * @param {string} key of one of its bills
 */
export function billAsItIs(terms, key) {
  return /** @type {BillAsItWas} */ (billsAsTheyAre(terms).find((bill) => bill.key === key));
}

/**
 * The key that a bill has now, unless it has been edited or removed.
 * @param {WholeTerms} terms
 * @param {BillAsItWas} bill
 */
export function keyNow(terms, { mark }) {
  return billsAsTheyAre(terms).find((bill) => bill.mark === mark)?.key;
}
