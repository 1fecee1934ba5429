// An order as it is stored, and what it adds to its deal.
import { DAY, HOUR, MINUTE } from '../../platform/time.js';

/** @import { Tally } from '../../platform/tally.js' */

/**
 * A refund that a file listed as a row of its own.
 * @typedef {object} Refund
 * @property {number} at its minute
 * @property {string} written its date as the file had it
 * @property {number} amount in minor units
 * @property {string} currency
 * @property {[first: number, last: number]} covered the time that the files which listed it covered
 */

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
 * @property {number} pending 1 while it has never had revenue, and a later file may give it some
 * @property {number | null} refunded how much of its refunds is off `net` already, or null if that is unknown
 * @property {number | null} formerAmount its amount before refunds, as it was until a file last changed that
 * @property {number | null} overruled the revenue that it had until an answer last raised that
 * @property {Refund[] | null} refunds those that are not yet taken off `net`
 * @property {string | null} collectionId that of the deal which it counts for
 * @property {string | null} dealId
 * @property {string | null} [paidTo] the `keyOfDeal` of the deal whose commission settled on it
 */

/**
 * Nothing is converted, and no order is refunded before it is placed. One with a date alone is stored
 * at the end of its day.
 * @type {(refund: Refund, order: OrderRow) => boolean}
 */
const fits = (refund, { at, currency }) =>
  at === null || (refund.currency === currency && refund.at >= at - DAY);

/**
 * Whether it has a refund that cannot be taken off. That is kept, as a corrected file may make it fit.
 * @param {OrderRow} order
 */
export function hasStrayRefund(order) {
  return (order.refunds ?? []).some((refund) => !fits(refund, order));
}

/** @param {OrderRow} order */
export function isEstimated(order) {
  return order.estimated === 1 || hasStrayRefund(order);
}

/**
 * What some refunds take off an order.
 * @param {Refund[]} refunds
 * @param {OrderRow} order
 */
export function sumOfRefunds(refunds, order) {
  return refunds.reduce((sum, refund) => sum + (fits(refund, order) ? refund.amount : 0), 0);
}

/** @param {OrderRow} order */
export function revenueOf(order) {
  return Math.max(0, order.net - sumOfRefunds(order.refunds ?? [], order));
}

/**
 * The day that an order is charted on. One with a date alone is stored at the last millisecond of that
 * date in its shop's zone, which west of UTC is in the next day. Ten hours earlier it is in its own,
 * from Hawaii to New Zealand.
 * @param {number} at
 */
function dayOf(at) {
  const endsADay = (at + 1) % (15 * MINUTE) === 0;
  return Math.floor((endsADay ? at - 10 * HOUR : at) / DAY);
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
  const { currency, at } = order;
  return {
    orders: 1,
    paidBefore: order.paidTo && order.paidTo !== `${order.collectionId} ${order.dealId}` ? 1 : 0,
    [`orders in ${currency}`]: 1,
    [`estimated in ${currency}`]: Number(isEstimated(order)),
    [`${currency} ${dayOf(at)}`]: String(revenue),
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
