// What a deal has sold: by the orders that have its codes or, without codes, as a person entered it.
import Big from 'big.js';
import { fromMinor, roundToMinor } from '../../platform/money.js';
import { awaitsRecount, salesPeriodOf } from './claims.js';
import { readOrderSums } from './orders.js';

/** @import { Tally } from '../../platform/tally.js' */
/** @import { Standing } from '../standing.js' */

/**
 * How much of a deal's sales period its client's orders cover. It is `final` once they are in
 * through the end of the wait for refunds, and `none` while nothing at all is known of that time.
 * @typedef {'none' | 'partial' | 'final'} Coverage
 */

/** @typedef {{ claim: string, coverage: Coverage, sums: Tally }} CountedOrders under which claim, and what they add up to */

/** @typedef {Pick<Standing, 'terms' | 'currency' | 'publishedAt' | 'counted' | 'salesEnteredAt' | 'settledSales'>} Selling */

/**
 * @typedef {object} SalesFigures
 * @property {number | null} orders
 * @property {number | null} revenue of those in the deal's currency
 * @property {number} foreign how many orders are in another
 * @property {boolean} estimated
 * @property {boolean} isFinal whether no more can come
 * @property {[day: number, revenue: string][] | null} days in minor units; null if it was entered
 */

/** @type {SalesFigures} */
const UNKNOWN = {
  orders: null,
  revenue: null,
  foreign: 0,
  estimated: false,
  isFinal: false,
  days: null,
};

/**
 * @param {Selling} deal
 * @returns {SalesFigures}
 */
export function salesFiguresOf(deal) {
  const { terms, currency, counted } = deal;
  if (!terms.codes) return enteredFigures(deal);
  if (!counted || counted.coverage === 'none' || awaitsRecount(deal)) return UNKNOWN;
  const { orders, foreign, estimated, days } = readOrderSums(counted.sums, currency);
  const units = days.reduce((sum, [, revenue]) => sum + Number(revenue), 0);
  return {
    orders,
    revenue: foreign > 0 && foreign === orders ? null : fromMinor(units, currency),
    foreign,
    estimated,
    isFinal: counted.coverage === 'final',
    days,
  };
}

/**
 * Figures that were entered while orders could still come are only those so far.
 * @type {(deal: Selling) => SalesFigures}
 */
function enteredFigures(deal) {
  const { orders = null, revenue } = deal.terms;
  if (orders === null && revenue === undefined) return UNKNOWN;
  return {
    ...UNKNOWN,
    orders,
    revenue: revenue === undefined ? null : roundToMinor(Big(revenue), deal.currency),
    isFinal: Number(deal.salesEnteredAt) >= (salesPeriodOf(deal)?.finalAt ?? Infinity),
  };
}
