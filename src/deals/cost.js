import Big from 'big.js';
import { sumAmounts, toMinor } from '../platform/money.js';
import { costByNetwork } from './by-network.js';
import { clientAmountsOf } from './client-price.js';
import { videosAwaited } from './deliverables.js';
import { isPlanSum, planSumsOf } from './plan.js';
import { rateOf } from './pricing.js';
import { isSalesSum, resultsFrom, returnSumsOf, salesSumsOf } from './sales/results.js';

/** @import { Tally } from '../platform/tally.js' */
/** @import { FlagCode } from './flags.js' */
/** @import { PlanSums } from './plan.js' */
/** @import { PriceBounds } from './price-bounds.js' */
/** @import { Selling } from './sales/figures.js' */
/** @import { ResultSums } from './sales/results.js' */
/** @import { Standing } from './standing.js' */

/**
 * What some deals cost, as sums that can be added to and taken from. Each sum that depends on the
 * amount is there a second time at the client's prices, under its name with `CLIENT` before it.
 * @typedef {Partial<ReturnType<typeof countsOf> & ReturnType<typeof amountSumsOf> & Proposals & Billed
 *   & Record<FlagCode, number>> & PlanSums & ResultSums} CostSums with the number of deals that have each flag
 */

/** @typedef {ReturnType<typeof costFrom>} Cost */

/** @typedef {{ proposals: number, proposed: string }} Proposals */

/** @typedef {{ withBilled: number, withMargin: number, margin: string, 'client owed': string }} Billed */

/** @typedef {Selling & Pick<Standing, 'sums' | 'outcome' | 'paid' | 'forecast' | 'markup'>} Costing */

const CLIENT = 'client ';

/**
 * What one deal adds to its collection's cost.
 * @param {Costing} deal
 * @param {PriceBounds} bounds
 * @returns {CostSums}
 */
export function costOfDeal(deal, bounds) {
  if (deal.terms.proposed) return { proposals: 1, proposed: String(bounds.committed ?? 0) };
  const sales = salesSumsOf(deal);
  const amounts = { owed: deal.outcome.owed, committed: bounds.committed };
  return Object.assign(
    countsOf(deal, bounds),
    amountSumsOf(deal, amounts, sales),
    sales,
    planSumsOf(deal),
    billedSumsOf(deal, clientAmountsOf(deal, amounts), sales),
  );
}

/**
 * @param {Costing} deal
 * @param {PriceBounds} bounds
 */
function countsOf({ terms, sums, outcome, paid, forecast }, { most }) {
  const { state, owed } = outcome;
  const undecided = state === 'running' && outcome.guarantee?.status === 'pending';
  return {
    deals: 1,
    awaiting: Number(videosAwaited({ terms, sums }) > 0),
    unchecked: Number(Boolean(sums.unchecked) && !(state === 'settled' && paid >= Number(owed))),
    /** Its guarantee is neither met nor forecast to be, with the whole range. */
    unsure: Number(undecided && !(forecast && forecast.low >= Number(terms.guaranteedViews))),
    held: Number(Boolean(sums.held) && state === 'running'),
    unknown: Number(owed === null),
    paid: String(paid),
    unbounded: Number(most === null),
    exposure: String(most ?? 0),
  };
}

/**
 * The sums that follow from a deal's amount, be that the creator's or the client's.
 * @param {Costing} deal
 * @param {{ owed: number | null, committed: number | null }} amounts
 * @param {ResultSums | null} sales
 */
function amountSumsOf({ terms, sums, currency, outcome: { views } }, { owed, committed }, sales) {
  const measured = owed !== null && Boolean(sums.counted);
  const windowed = owed !== null && views !== null && Boolean(sums.videos);
  const cost = {
    owed: String(owed ?? 0),
    // A fee that is not yet in `owed` is booked, so that none drops out of both.
    booked:
      committed === null
        ? '0'
        : Big(committed)
            .minus(owed ?? 0)
            .toFixed(),
    measuredOwed: measured ? String(owed) : '0',
    measuredViews: measured ? (sums.latestViews ?? 0) : 0,
    measuredEngagements: measured ? (sums.engagements ?? 0) : 0,
    windowOwed: windowed ? String(owed) : '0',
    windowViews: windowed ? views : 0,
  };
  if (owed !== null) Object.assign(cost, costByNetwork({ terms, sums }, cost));
  if (sales) Object.assign(cost, returnSumsOf(sales, toMinor(owed, currency)));
  return cost;
}

/**
 * @param {Costing} deal
 * @param {{ owed: number | null, committed: number | null }} billed
 * @param {ResultSums | null} sales
 * @returns {Tally | null}
 */
function billedSumsOf(deal, billed, sales) {
  if (billed.owed === null) return null;
  const { owed } = deal.outcome;
  /** @type {Tally} */
  const sums = { withBilled: 1 };
  if (owed !== null)
    Object.assign(sums, { withMargin: 1, margin: Big(billed.owed).minus(owed).toFixed() });
  for (const [name, sum] of Object.entries(amountSumsOf(deal, billed, sales)))
    sums[CLIENT + name] = sum;
  return sums;
}

/**
 * The same deals as their client sees them: what is billed stands in the place of what is owed, and
 * no sum is left that tells of the creators' prices.
 * @param {CostSums} sums
 * @returns {CostSums}
 */
export function atClientPrices(sums) {
  const { deals = 0, withBilled = 0 } = sums;
  /** @type {Tally} */
  const seen = { deals, unknown: deals - withBilled };
  for (const [name, sum] of Object.entries(sums)) {
    if (name.startsWith(CLIENT)) seen[name.slice(CLIENT.length)] = sum;
    else if (isSalesSum(name) || isPlanSum(name)) seen[name] = sum;
  }
  return /** @type {CostSums} */ (seen);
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
    billed: sums.withBilled ? Number(sums['client owed'] ?? 0) : null,
    margin: sums.withMargin ? Number(sums.margin ?? 0) : null,
    billedComplete: (sums.withBilled ?? 0) === (deals ?? 0),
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
