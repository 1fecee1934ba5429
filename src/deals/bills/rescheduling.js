// A bill's key is only a place in the schedule. This finds the same instalment after an edit of that.

/** @import { Standing } from '../standing.js' */
/** @import { Instalment, WholeTerms } from '../terms.js' */

/**
 * A bill as it was when it was paid, or went into a run. The final one has no instalment.
 * @typedef {{ key: string, instalment?: Instalment }} BillAsItWas
 */

/** @param {Instalment} [instalment] */
export function timingOf(instalment) {
  return instalment && `${instalment.on} ${instalment.at} ${instalment.netDays ?? 0}`;
}

/** @type {(one: Instalment, other: Instalment) => boolean} */
const sameSize = (one, other) => one.percent === other.percent && one.amount === other.amount;

/**
 * The likeness of two instalments, the closest first.
 * @type {((one: Instalment, other: Instalment) => boolean)[]}
 */
const LIKENESSES = [
  (one, other) => timingOf(one) === timingOf(other) && sameSize(one, other),
  (one, other) => timingOf(one) === timingOf(other),
  (one, other) => one.on === other.on && sameSize(one, other),
  (one, other) => one.on === other.on,
];

/**
 * @param {WholeTerms} terms
 * @param {string} key
 * @returns {BillAsItWas}
 */
export function billAsItIs({ instalments }, key) {
  return { key, instalment: instalments?.[Number(key) - 1] };
}

/**
 * The key that a bill has now, unless its instalment has gone.
 * @param {WholeTerms} terms
 * @param {BillAsItWas} bill
 */
export function keyNow({ instalments = [] }, { key, instalment }) {
  if (!instalment) return key;
  for (const isLike of LIKENESSES) {
    const keys = instalments.flatMap((one, place) =>
      isLike(one, instalment) ? String(place + 1) : [],
    );
    if (keys.length > 0) return keys.includes(key) ? key : keys[0];
  }
}

/**
 * Whether a bill's instalment has another place or another time now, or has gone.
 * @param {WholeTerms} terms
 * @param {BillAsItWas} bill
 */
export function isRescheduled(terms, bill) {
  const { instalment } = billAsItIs(terms, bill.key);
  return keyNow(terms, bill) !== bill.key || timingOf(instalment) !== timingOf(bill.instalment);
}

/**
 * The limits of a deal's instalments, at their places in another schedule.
 * @param {Standing} deal
 * @param {WholeTerms} terms
 * @returns {Pick<Standing, 'paidInstalments' | 'settledInstalments'>}
 */
export function limitsAfterRescheduling(deal, terms) {
  const before = deal.terms.instalments ?? [];
  const after = terms.instalments ?? [];
  /** @type {(number | undefined)[]} for each, its earlier place */
  const origins = after.map(() => undefined);
  // One of another size has been given that on purpose.
  for (const isLike of LIKENESSES)
    after.forEach((one, place) => {
      const origin = before.findIndex(
        (old, at) => !origins.includes(at) && isLike(one, old) && sameSize(one, old),
      );
      if (origin >= 0) origins[place] ??= origin;
    });
  /** @param {(number | null)[]} [limits] */
  const moved = (limits) => limits && origins.map((origin) => limits[Number(origin)] ?? null);
  return {
    paidInstalments: moved(deal.paidInstalments),
    settledInstalments: moved(deal.settledInstalments),
  };
}
