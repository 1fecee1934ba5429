// The demo's invented orders.
import { DAY, HOUR } from '../platform/time.js';
import { DEMO_DAYS } from './demo-campaign.js';

/** @import { Order } from '../sheets/orders/sent-orders.js' */

/** Each code's first day, and its orders on that day. They then fall by a tenth a day. */
const CODES = [
  { code: 'ADA10', from: 0, peak: 22 },
  { code: 'BO10', from: 2, peak: 4 },
  { code: 'HAL15', from: 23, peak: 14 },
];

const PRICES = [79, 79, 129, 79, 158];

/**
 * @param {number} start
 * @returns {Order[]}
 */
export function demoOrders(start) {
  /** @type {Order[]} */
  const orders = [];
  for (const { code, from, peak } of CODES) {
    for (let day = from; day < DEMO_DAYS; day++) {
      for (let hour = 0; hour < Math.round(peak * 0.9 ** (day - from)); hour++) {
        orders.push({
          id: String(1001 + orders.length),
          at: start + day * DAY + (hour + 1) * HOUR,
          codes: [code],
          net: PRICES[orders.length % PRICES.length],
          currency: 'USD',
        });
      }
    }
  }
  return orders;
}
