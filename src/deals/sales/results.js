// Whether deals paid: their sales against their cost. One deal, a creator and a campaign are summed alike.
import Big from 'big.js';
import { fromMinor, toMinor } from '../../platform/money.js';
import { DAY, isoOrNull } from '../../platform/time.js';
import { rateOf } from '../pricing.js';
import { salesFiguresOf } from './figures.js';

/** @import { Standing } from '../standing.js' */
/** @import { Selling } from './figures.js' */

/**
 * Amounts are in minor units. A rate is over the deals whose cost and whose figure are both known.
 * @typedef {Partial<Record<'withSales' | 'withOrders' | 'withRevenue' | 'withClicks' | 'orders' | 'clicks'
 *   | 'foreign' | 'estimated' | 'provisional' | 'undated' | 'costed' | 'cpaOrders', number>
 *   & Record<'revenue' | 'cpaCost' | 'roasCost' | 'roasRevenue' | `revenue on ${number}`, string>>} ResultSums
 */

/** @typedef {NonNullable<ReturnType<typeof resultsFrom>>} Results */

const ON_DAY = 'revenue on ';

const SALES_SUMS = [
  ...['withSales', 'withOrders', 'withRevenue', 'withClicks', 'orders', 'revenue', 'clicks'],
  ...['foreign', 'estimated', 'provisional', 'undated'],
];

/** @type {(name: string) => boolean} Whether `salesSumsOf` gives it, so that it tells of no cost. */
export const isSalesSum = (name) => SALES_SUMS.includes(name) || name.startsWith(ON_DAY);

/**
 * What one booked deal's sales add to them.
 * @param {Selling} deal
 * @returns {ResultSums | null} null if nothing is known of its sales
 */
export function salesSumsOf(deal) {
  const { clicks } = deal.terms;
  const { orders, revenue, foreign, estimated, isFinal, days } = salesFiguresOf(deal);
  if (orders === null && revenue === null && clicks === undefined) return null;
  /** @type {ResultSums} */
  const sums = {
    withSales: 1,
    withOrders: Number(orders !== null),
    withRevenue: Number(revenue !== null),
    withClicks: Number(clicks !== undefined),
    orders: orders ?? 0,
    revenue: String(toMinor(revenue, deal.currency) ?? 0),
    clicks: clicks ?? 0,
    foreign,
    estimated: Number(estimated),
    provisional: Number(!isFinal && (orders ?? revenue) !== null),
  };
  for (const [day, own] of days ?? []) sums[`${ON_DAY}${day}`] = own;
  if (!days && revenue) sums.undated = 1;
  return sums;
}

/**
 * What it adds to the two sides of the rates.
 * @param {ResultSums} sales the deal's own
 * @param {number | null} cost in minor units
 * @returns {ResultSums | null}
 */
export function returnSumsOf({ withOrders, orders, withRevenue, revenue }, cost) {
  if (cost === null) return null;
  return {
    costed: 1,
    ...(withOrders && { cpaCost: String(cost), cpaOrders: orders }),
    ...(withRevenue && { roasCost: String(cost), roasRevenue: revenue }),
  };
}

/** @type {(sums: ResultSums) => number} How many of the deals with sales have no known amount. */
export const countUncosted = ({ withSales = 0, costed = 0 }) => withSales - costed;

/**
 * The revenue as it added up day by day. Entered revenue has no days.
 * @param {ResultSums} sums
 * @returns {{ at: number, units: number }[]}
 */
export function revenueByDay(sums) {
  const days = [];
  for (const name in sums) {
    if (name.startsWith(ON_DAY))
      days.push({ at: Number(name.slice(ON_DAY.length)) * DAY, units: Number(Object(sums)[name]) });
  }
  days.sort((a, b) => a.at - b.at);
  for (let place = 1; place < days.length; place++) days[place].units += days[place - 1].units;
  return days;
}

/**
 * @param {ResultSums | null} sums
 * @param {string | null} currency
 */
export function resultsFrom(sums, currency) {
  if (!sums?.withSales) return null;
  const cost = Number(sums.roasCost ?? 0);
  const hasPaidBack =
    cost > 0 && Number(sums.revenue) >= cost && !sums.undated && countUncosted(sums) === 0;
  return {
    orders: sums.withOrders ? (sums.orders ?? 0) : null,
    revenue: sums.withRevenue ? fromMinor(Number(sums.revenue ?? 0), currency) : null,
    complete: !sums.foreign,
    cpa: rateOf(fromMinor(Number(sums.cpaCost ?? 0), currency), sums.cpaOrders),
    roas: rateOf(Big(sums.roasRevenue ?? 0), cost),
    paidBackAt: hasPaidBack
      ? isoOrNull(revenueByDay(sums).find(({ units }) => units >= cost)?.at)
      : null,
    clicks: sums.withClicks ? (sums.clicks ?? 0) : null,
    estimated: Boolean(sums.estimated),
    final: !sums.provisional,
  };
}

/** @param {Pick<Standing, 'cost' | 'currency'>} deal */
export function showSales({ cost, currency }) {
  return resultsFrom(cost, currency);
}
