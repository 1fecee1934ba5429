import Big from 'big.js';
import { sumAmounts } from '../platform/money.js';
import { costByNetwork } from './by-network.js';
import { videosAwaited } from './deliverables.js';
import { rateOf } from './pricing.js';
import { resultsFrom, resultSumsOf } from './sales/results.js';

/** @import { FlagCode } from './flags.js' */
/** @import { PriceBounds } from './price-bounds.js' */
/** @import { Selling } from './sales/figures.js' */
/** @import { ResultSums } from './sales/results.js' */
/** @import { Standing } from './standing.js' */

/**
 * What some deals cost, as sums that can be added to and taken from.
 * @typedef {Partial<ReturnType<typeof costOfBookedDeal> & Proposals & Record<FlagCode, number>> & ResultSums} CostSums
 *   with the number of deals that have each flag
 */

/** @typedef {ReturnType<typeof costFrom>} Cost */

/** @typedef {{ proposals: number, proposed: string }} Proposals */

/** @typedef {Selling & Pick<Standing, 'sums' | 'outcome' | 'paid' | 'forecast'>} Costing */

/**
 * What one deal adds to its collection's cost.
 * @param {Costing} deal
 * @param {PriceBounds} bounds
 * @returns {CostSums}
 */
export function costOfDeal(deal, bounds) {
  if (deal.terms.proposed) return { proposals: 1, proposed: String(bounds.committed ?? 0) };
  return Object.assign(costOfBookedDeal(deal, bounds), resultSumsOf(deal));
}

/**
 * @param {Costing} deal
 * @param {PriceBounds} bounds
 */
function costOfBookedDeal({ terms, sums, outcome, paid, forecast }, { committed, most }) {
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
 * @param {number | null} [budget]
 */
export function costFrom(sums, currency, budget = null) {
  const { deals, unknown, measuredOwed = 0, measuredViews } = sums;
  const total = unknown && unknown === deals ? null : Number(sums.owed ?? 0);
  const booked = Number(sums.booked ?? 0);
  const committed = booked === 0 ? total : sumAmounts([total ?? 0, booked]).toNumber();
  return {
    currency,
    total,
    booked,
    complete: !unknown,
    cpm: rateOf(measuredOwed, measuredViews, 1000),
    cpv: rateOf(measuredOwed, measuredViews),
    cpe: rateOf(measuredOwed, sums.measuredEngagements),
    paid: Number(sums.paid ?? 0),
    windowCpm: rateOf(sums.windowOwed ?? 0, sums.windowViews, 1000),
    exposure: sums.unbounded ? null : Number(sums.exposure ?? 0),
    committed,
    proposed: Number(sums.proposed ?? 0),
    budget,
    remaining:
      budget === null || committed === null ? null : sumAmounts([budget, -committed]).toNumber(),
    sales: resultsFrom(sums, currency),
  };
}

/**
 * Whether they are of any deal, booked or proposed.
 * @param {CostSums} sums
 */
export function hasDeals({ deals, proposals }) {
  return Boolean(deals || proposals);
}
