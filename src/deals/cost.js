import Big from 'big.js';
import { roundToMinor } from '../platform/money.js';
import { costByNetwork } from './by-network.js';
import { postsAwaited, videosAwaited } from './deliverables.js';
import { paidViewsOf } from './outcome.js';
import { chargesOf, rateOf, sumOf, tiersOf } from './pricing.js';

/** @import { FlagCode } from './flags.js' */
/** @import { Standing } from './standing.js' */

/**
 * What some deals cost, as sums that can be added to and taken from.
 * @typedef {Partial<ReturnType<typeof costOfDeal> & Record<FlagCode, number>>} CostSums
 *   with the number of deals that have each flag
 */

/** @typedef {ReturnType<typeof costFrom>} Cost */

/** More than any video can have, for a price that has a bound. */
const ENDLESS_VIEWS = 1e21;

/**
 * What one deal adds to its collection's cost.
 * @param {Pick<Standing, 'terms' | 'sums' | 'outcome' | 'paid' | 'currency' | 'forecast'>} deal
 */
export function costOfDeal({ terms, sums, outcome, paid, currency, forecast }) {
  const { state, owed, views } = outcome;
  const undecided = state === 'running' && outcome.guarantee?.status === 'pending';
  const final = state === 'settled' || terms.agreed?.owed !== undefined;
  const toCome = terms.deliverables
    ? postsAwaited({ terms, sums })
    : (terms.expectedVideos ?? 1) - (sums.videos ?? 0);
  const videos = (sums.paidVideos ?? 0) + (terms.ended ? 0 : Math.max(0, toCome));
  /**
   * Its price once all its videos are public.
   * @param {number} paidViews
   */
  const priceAt = (paidViews) => {
    const charges = chargesOf(terms, { views: paidViews, videos });
    return charges && roundToMinor(sumOf(charges), currency);
  };

  // A fee that is not yet in `owed` is booked, so that none drops out of both.
  const committed =
    final || state === 'unresolved'
      ? null
      : priceAt(state === 'booked' ? 0 : (paidViewsOf(terms, sums) ?? 0));
  const endless =
    Number(tiersOf(terms).at(-1)?.cpm) > 0 &&
    (terms.cap ?? terms.viewCap ?? terms.agreed?.views) === undefined;
  const most = final ? owed : endless ? null : priceAt(terms.agreed?.views ?? ENDLESS_VIEWS);
  const measured = owed !== null && Boolean(sums.counted);
  const windowed = owed !== null && views !== null && Boolean(sums.videos);
  const cost = {
    deals: 1,
    awaiting: Number(videosAwaited({ terms, sums }) > 0),
    unchecked: Number(Boolean(sums.unchecked) && !(state === 'settled' && paid >= Number(owed))),
    /** Its guarantee is neither met nor forecast to be, with the whole range. */
    unsure: Number(undecided && !(forecast && forecast.low >= Number(terms.guaranteedViews))),
    held: Number(Boolean(sums.held) && state === 'running'),
    unknown: Number(owed === null),
    owed: String(owed ?? 0),
    booked:
      committed === null
        ? '0'
        : Big(committed)
            .minus(owed ?? 0)
            .toFixed(),
    paid: String(paid),
    unbounded: Number(most === null),
    exposure: String(most ?? 0),
    measuredOwed: measured ? String(owed) : '0',
    measuredViews: measured ? (sums.latestViews ?? 0) : 0,
    measuredEngagements: measured ? (sums.engagements ?? 0) : 0,
    windowOwed: windowed ? String(owed) : '0',
    windowViews: windowed ? views : 0,
  };
  if (owed !== null) Object.assign(cost, costByNetwork({ terms, sums }, cost));
  return cost;
}

/**
 * @param {CostSums} sums
 * @param {string | null} currency
 */
export function costFrom(sums, currency) {
  const { deals, unknown, measuredOwed = 0, measuredViews } = sums;
  return {
    currency,
    total: unknown && unknown === deals ? null : Number(sums.owed ?? 0),
    booked: Number(sums.booked ?? 0),
    complete: !unknown,
    cpm: rateOf(measuredOwed, measuredViews, 1000),
    cpv: rateOf(measuredOwed, measuredViews),
    cpe: rateOf(measuredOwed, sums.measuredEngagements),
    paid: Number(sums.paid ?? 0),
    windowCpm: rateOf(sums.windowOwed ?? 0, sums.windowViews, 1000),
    exposure: sums.unbounded ? null : Number(sums.exposure ?? 0),
  };
}
