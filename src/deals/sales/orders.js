// An order as it is stored, and what it adds to its deal.
import { DAY } from '../../platform/time.js';

/** @import { Tally } from '../../platform/tally.js' */

/**
 * Amounts are in minor units. Nothing of the buyer is among its fields.
 * @typedef {object} OrderRow
 * @property {string} clientKey
 * @property {string} id
 * @property {number | null} at null while only its refunds are known
 * @property {string[]} codes their keys
 * @property {number} net
 * @property {string} currency
 * @property {number} estimated 1 if `net` is an estimate
 * @property {Record<string, number> | null} refunds by day, those that are not yet taken off `net`
 * @property {string | null} collectionId that of the deal which it counts for
 * @property {string | null} dealId
 * @property {string | null} [paidTo] the `keyOfDeal` of the deal whose commission settled on it
 */

/** @param {Pick<OrderRow, 'net' | 'refunds'>} order */
export function revenueOf({ net, refunds }) {
  return Math.max(
    0,
    Object.values(refunds ?? {}).reduce((left, refund) => left - refund, net),
  );
}

/**
 * One that was cancelled, never paid or wholly refunded is no order: it would earn a commission.
 * Sums are kept by currency, so a deal needs no recount when its own changes.
 * @param {OrderRow} order
 * @returns {Tally}
 */
export function sumsOfOrder(order) {
  const revenue = revenueOf(order);
  if (revenue === 0 || order.at === null) return {};
  const { currency, estimated, at } = order;
  return {
    orders: 1,
    paidBefore: order.paidTo && order.paidTo !== `${order.collectionId} ${order.dealId}` ? 1 : 0,
    [`orders in ${currency}`]: 1,
    [`estimated in ${currency}`]: estimated,
    [`${currency} ${Math.floor(at / DAY)}`]: String(revenue),
  };
}

/**
 * What some orders' sums say to a deal in one currency.
 * @param {Tally} sums
 * @param {string | null} currency
 */
export function readOrderSums(sums, currency) {
  const orders = Number(sums.orders ?? 0);
  /** @type {[day: number, revenue: string][]} */
  const days = Object.entries(sums).flatMap(([name, revenue]) => {
    const [own, day] = name.split(' ');
    return own === currency ? [[Number(day), String(revenue)]] : [];
  });
  return {
    orders,
    foreign: orders - Number(sums[`orders in ${currency}`] ?? 0),
    estimated: Boolean(sums[`estimated in ${currency}`]),
    days,
  };
}
