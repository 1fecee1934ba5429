// What a deal will come to, as far as that is known before it settles.
import { roundToMinor } from '../platform/money.js';
import { postsAwaited } from './deliverables.js';
import { paidViewsOf } from './outcome.js';
import { NOTHING_SOLD, chargesOf, sumOf, tiersOf } from './pricing.js';
import { salesPeriodOf } from './sales/claims.js';
import { commissionBasis } from './sales/commission.js';

/** @import { Sold } from './pricing.js' */
/** @import { Selling } from './sales/figures.js' */
/** @import { Standing } from './standing.js' */
/** @import { WholeTerms } from './terms.js' */

/**
 * Each is its price once all its videos are public.
 * @typedef {object} PriceBounds
 * @property {number} fixed of its fees and extras alone; 0 unless it has instalments, which need it
 * @property {number | null} committed at its views and sales so far, or if it is proposed at the views
 *   that are expected; null if its amount is final, or its views leave it unresolved
 * @property {number | null} expected the same, or its final amount; null if that is unknown
 * @property {number | null} most at any views and sales; null if it has no bound or no price
 */

/** More than any video can have, for a price that has a bound. */
const ENDLESS_VIEWS = 1e21;
const ENDLESS_SALES = { orders: 1e21, revenue: 1e21 };

/**
 * @param {Selling & Pick<Standing, 'sums' | 'outcome'>} deal
 * @returns {PriceBounds}
 */
export function priceBoundsOf(deal) {
  const { terms, sums, currency } = deal;
  const { state, owed } = deal.outcome;
  const isFinal = state === 'settled' || terms.agreed?.owed !== undefined;
  const toCome = terms.deliverables
    ? postsAwaited({ terms, sums })
    : (terms.expectedVideos ?? 1) - (sums.videos ?? 0);
  const videos = (sums.paidVideos ?? 0) + (terms.ended ? 0 : Math.max(0, toCome));
  /** @type {(views: number, sold?: Sold, price?: WholeTerms) => number | null} */
  function priceAt(views, sold = NOTHING_SOLD, price = terms) {
    const charges = chargesOf(price, { views, videos, sold });
    return charges && roundToMinor(sumOf(charges), currency);
  }

  if (terms.proposed) {
    const committed = terms.agreed?.owed ?? priceAt(terms.estimatedViews ?? 0);
    return { fixed: 0, committed, expected: null, most: null };
  }
  const { fee, feePerVideo, cap, commission, extras } = terms;
  const basis = commissionBasis(deal);
  const soldSoFar = basis && { orders: basis.orders ?? 0, revenue: basis.revenue ?? 0 };
  // Where only its revenue is in doubt, its fees are still committed.
  const committed =
    isFinal || (state === 'unresolved' && basis?.revenue !== null)
      ? null
      : priceAt(state === 'booked' ? 0 : (paidViewsOf(terms, sums) ?? 0), soldSoFar);
  const growsWithViews =
    Number(tiersOf(terms).at(-1)?.cpm) > 0 && (terms.viewCap ?? terms.agreed?.views) === undefined;
  const finalSales = basis?.isFinal && salesPeriodOf(deal) ? basis : undefined;
  const growsWithSales = !finalSales && Boolean(commission?.percent || commission?.perOrder);
  const isEndless = cap === undefined && (growsWithViews || growsWithSales);
  return {
    fixed: (terms.instalments && priceAt(0, NOTHING_SOLD, { fee, feePerVideo, cap, extras })) ?? 0,
    committed,
    expected: isFinal || owed === null ? owed : committed,
    most: isFinal
      ? owed
      : isEndless
        ? null
        : priceAt(terms.agreed?.views ?? ENDLESS_VIEWS, finalSales ?? ENDLESS_SALES),
  };
}
