// What a deal has sold: by the orders that have its codes or, without codes, as a person entered it.
import Big from 'big.js';
import { fromMinor, roundToMinor } from '../../platform/money.js';
import { salesPeriodOf } from './claims.js';
import { readOrderSums } from './orders.js';

/** @import { Tally } from '../../platform/tally.js' */
/** @import { Standing } from '../standing.js' */
/** @import { Claiming } from './claims.js' */

/**
 * How much of a deal's sales period its client's orders cover. It is `final` once they are in
 * through the end of the wait for refunds, and `none` while nothing at all is known of that time.
 * It is `waiting` in place of final while a deal of that client has a video that was never read, as
 * that deal may turn out to have been published later.
 * @typedef {'none' | 'partial' | 'waiting' | 'final'} Coverage
 */

/** @typedef {{ claim: string, coverage: Coverage, sums: Tally }} CountedOrders under which claim, and what they add up to */

/** @typedef {Claiming & Pick<Standing, 'currency' | 'salesEnteredAt' | 'settledSales'>} Selling */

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
  if (!counted || counted.coverage === 'none') return UNKNOWN;
  const { orders, foreign, estimated, days } = readOrderSums(counted.sums, currency);
  const units = days.reduce((sum, [, revenue]) => sum + Number(revenue), 0);
  const isUnknown = (foreign > 0 && foreign === orders) || !Number.isSafeInteger(units);
  return {
    orders,
    revenue: isUnknown ? null : fromMinor(units, currency),
    foreign,
    estimated,
    isFinal: counted.coverage === 'final',
    days,
  };
}

/**
 * A figure that was entered while orders could still come is only that so far. The one that decides is
 * the revenue, unless there is none or a commission goes by the orders.
 * @type {(deal: Selling) => SalesFigures}
 */
function enteredFigures(deal) {
  const { orders, revenue, commission } = deal.terms;
  const byOrders = commission ? commission.percent === undefined : revenue === undefined;
  const figure = byOrders ? 'orders' : 'revenue';
  const enteredAt = deal.terms[figure] === undefined ? undefined : deal.salesEnteredAt?.[figure];
  if (orders === undefined && revenue === undefined) return UNKNOWN;
  return {
    ...UNKNOWN,
    orders: orders ?? null,
    revenue: revenue === undefined ? null : roundToMinor(Big(revenue), deal.currency),
    isFinal: Number(enteredAt) >= (salesPeriodOf(deal)?.finalAt ?? Infinity),
  };
}
