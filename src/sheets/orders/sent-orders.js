// What a file or JSON says of each order. Amounts are in major units, and never negative.
import { dateInWords } from '../../platform/in-words.js';
import { DAY } from '../../platform/time.js';

/**
 * @typedef {object} Order
 * @property {string} id
 * @property {number} at
 * @property {string[]} codes
 * @property {number} net without tax and shipping
 * @property {string} currency
 * @property {boolean} [estimated] whether `net` is
 * @property {boolean} [pending] whether its status says that it is not paid yet
 * @property {number} [refunded] how much of its refunds is off `net` already, if that is known
 */

/**
 * A negative row.
 * @typedef {object} SentRefund
 * @property {number} at
 * @property {string} written its date as the file has it
 * @property {number} amount
 */

/**
 * An order, with the refunds that its file lists as rows. Other files may have more of them.
 * @typedef {Order & { kind?: 'sale', refunds?: SentRefund[] }} Sale
 */

/**
 * Refunds of an order that is not in their file.
 * @typedef {{ kind: 'refunds', id: string, currency: string, refunds: SentRefund[] }} Refunds
 */

/**
 * WooCommerce's row of 0. It is a refund of shipping alone if its order is earlier, and else a free order.
 * @typedef {Order & { kind: 'freeOrShipping', refunds: SentRefund[] }} FreeOrShipping
 */

/** @typedef {Sale | Refunds | FreeOrShipping} SentOrder */

/** @typedef {{ first: number, last: number }} Span the times that a file covers, both included */

/**
 * What tells how much a file says by leaving something out.
 * @typedef {object} Extent
 * @property {Span} span
 * @property {'shopify' | 'woocommerce' | 'sheet'} rules whose it is read by
 * @property {boolean} listsRefunds whether it would have a row for each refund in its span
 */

/** Today can end a day and a half from now, in the zone that is furthest west. */
const MOST_AHEAD = 2 * DAY;

/**
 * Why an order or a refund cannot be from this time, if it cannot.
 * @param {number} at
 * @param {number} now
 */
export function futureFault(at, now) {
  if (at <= now + MOST_AHEAD) return undefined;
  return `the date is read as ${dateInWords(at)}, which is still to come; check its year, and the order of its day and month`;
}
