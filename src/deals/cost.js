import Big from 'big.js';
import { costByNetwork } from './by-network.js';
import { videosAwaited } from './deliverables.js';
import { rateOf } from './pricing.js';

/** @import { FlagCode } from './flags.js' */
/** @import { PriceBounds } from './price-bounds.js' */
/** @import { Standing } from './standing.js' */

/**
 * What some deals cost, as sums that can be added to and taken from.
 * @typedef {Partial<ReturnType<typeof costOfDeal> & Record<FlagCode, number>>} CostSums
 *   with the number of deals that have each flag
 */

/** @typedef {ReturnType<typeof costFrom>} Cost */

/**
 * What one deal adds to its collection's cost.
 * @param {Pick<Standing, 'terms' | 'sums' | 'outcome' | 'paid' | 'forecast'>} deal
 * @param {PriceBounds} bounds
 */
export function costOfDeal({ terms, sums, outcome, paid, forecast }, { committed, most }) {
  const { state, owed, views } = outcome;
  const undecided = state === 'running' && outcome.guarantee?.status === 'pending';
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
    // A fee that is not yet in `owed` is booked, so that none drops out of both.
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
