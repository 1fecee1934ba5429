// What a deal will come to, as far as that is known before it settles.
import { roundToMinor } from '../platform/money.js';
import { postsAwaited } from './deliverables.js';
import { paidViewsOf } from './outcome.js';
import { chargesOf, sumOf, tiersOf } from './pricing.js';

/** @import { Standing } from './standing.js' */
/** @import { WholeTerms } from './terms.js' */

/**
 * Each is its price once all its videos are public.
 * @typedef {object} PriceBounds
 * @property {number} fixed of its fees and extras alone; 0 unless it has instalments, which need it
 * @property {number | null} committed at its views so far; null if its amount is final or unresolved
 * @property {number | null} expected the same, or its final amount; null if that is unknown
 * @property {number | null} most at any views; null if it has no bound or no price
 */

/** More than any video can have, for a price that has a bound. */
const ENDLESS_VIEWS = 1e21;

/**
 * @param {Pick<Standing, 'terms' | 'sums' | 'outcome' | 'currency'>} deal
 * @returns {PriceBounds}
 */
export function priceBoundsOf({ terms, sums, outcome: { state, owed }, currency }) {
  const isFinal = state === 'settled' || terms.agreed?.owed !== undefined;
  const toCome = terms.deliverables
    ? postsAwaited({ terms, sums })
    : (terms.expectedVideos ?? 1) - (sums.videos ?? 0);
  const videos = (sums.paidVideos ?? 0) + (terms.ended ? 0 : Math.max(0, toCome));
  /** @type {(views: number, price?: WholeTerms) => number | null} */
  function priceAt(views, price = terms) {
    const charges = chargesOf(price, { views, videos });
    return charges && roundToMinor(sumOf(charges), currency);
  }

  const { fee, feePerVideo, cap, extras } = terms;
  const committed =
    isFinal || state === 'unresolved'
      ? null
      : priceAt(state === 'booked' ? 0 : (paidViewsOf(terms, sums) ?? 0));
  const isEndless =
    Number(tiersOf(terms).at(-1)?.cpm) > 0 &&
    (cap ?? terms.viewCap ?? terms.agreed?.views) === undefined;
  return {
    fixed: (terms.instalments && priceAt(0, { fee, feePerVideo, cap, extras })) ?? 0,
    committed,
    expected: isFinal || owed === null ? owed : committed,
    most: isFinal ? owed : isEndless ? null : priceAt(terms.agreed?.views ?? ENDLESS_VIEWS),
  };
}
