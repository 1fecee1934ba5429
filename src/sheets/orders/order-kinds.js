// The files of orders that are known by their headings, and what any other sheet's columns can be.
import { currenciesOf } from '../cells/currencies.js';
import { looksLikeDate } from '../cells/dates.js';
import { columnChoices, common } from '../choices.js';
import { indexesOf, isNumber, mostly } from '../mapping/columns.js';
import { headingKey } from '../mapping/headings.js';
import { isMisfit } from './misfits.js';

/** @import { ChoiceList } from '../choices.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { SheetKind } from '../mapping/mapping.js' */

export const ORDER_ROLES = {
  id: 'the order’s number',
  at: 'the date of the order',
  codes: 'the promo codes',
  net: 'the revenue without tax and shipping',
  refunded: 'the refunds to take off it',
  currency: 'the currency',
  status: 'the status',
};

/** @param {string} description */
const forOrders = (description) => ({
  description: `${description}. An item with a colon and an order’s number after it is for that order alone`,
  list: true,
});

/** @type {ChoiceList} */
export const ORDER_CHOICES = {
  currency: { description: 'The currency of amounts that name none, as an ISO 4217 code' },
  repeated: {
    description: 'Whether the amounts on several rows of one order count once or add up',
    enum: ['once', 'sum'],
  },
  keepStatuses: { description: 'Statuses of orders that are paid, and count', list: true },
  skipStatuses: { description: 'Statuses of orders that count for nothing', list: true },
  cancelledRows: {
    description: 'What was called off, where a negative row is cancelled or voided',
    enum: ['order', 'refund'],
  },
  changedOrders: forOrders('Where the file would undo what is stored of an order: file or stored'),
  missingOrders: forOrders('Stored orders from the file’s days that it lacks: drop or keep'),
  missingRefunds: forOrders('Stored refunds from the file’s days that it lacks: drop or keep'),
  similarRefunds: forOrders('Whether two refunds of one order are the same or different'),
  accept: { description: 'With columns, it confirms the proposed columns', list: true },
  ...common,
  timezone: {
    description:
      'The shop’s zone, such as Europe/Berlin: that of times that name none, and of a date alone in an order or in through',
  },
  ...columnChoices(ORDER_ROLES),
};

/**
 * @typedef {object} Shop
 * @property {'shopify' | 'woocommerce'} name
 * @property {string} label
 * @property {string[][]} marks its file has a heading from each of these lists
 * @property {Record<string, string>} needed the heading of each role
 * @property {Record<string, string>} [optional]
 */

/** @type {Shop[]} */
const SHOPS = [
  {
    name: 'shopify',
    label: 'Shopify',
    marks: [['Financial Status'], ['Lineitem quantity', 'Lineitem price', 'Lineitem name']],
    needed: {
      id: 'Name',
      at: 'Created at',
      codes: 'Discount Code',
      currency: 'Currency',
      status: 'Financial Status',
      cancelled: 'Cancelled at',
      subtotal: 'Subtotal',
      shipping: 'Shipping',
      taxes: 'Taxes',
      total: 'Total',
      discount: 'Discount Amount',
      refunded: 'Refunded Amount',
      quantity: 'Lineitem quantity',
      price: 'Lineitem price',
    },
  },
  {
    name: 'woocommerce',
    label: 'WooCommerce',
    marks: [['Order #'], ['Net Sales'], ['Coupon(s)', 'Customer type', 'Items sold', 'Product(s)']],
    needed: { id: 'Order #', at: 'Date', codes: 'Coupon(s)', net: 'Net Sales', status: 'Status' },
    optional: { currency: 'Currency' },
  },
];

/**
 * A heading's words, without a currency in brackets. So "Order #" is "Order", but "Coupon(s)" is not "Coupons".
 * @param {string} heading
 */
const wordsOf = (heading) =>
  headingKey(
    heading.replace(/\(([^()]+)\)/, (found, inside) => (currenciesOf(inside) ? '' : found)),
  );

/** @param {string} heading */
const lettersOf = (heading) => wordsOf(heading).replaceAll(' ', '');

/**
 * @param {Record<string, string>} lists by role, with commas between the headings
 * @returns {SheetKind['listed']}
 */
function rolesByHeading(lists) {
  const roles = new Map(
    Object.entries(lists).flatMap(([role, list]) =>
      list.split(', ').map((heading) => [lettersOf(heading), { role, rank: 0 }]),
    ),
  );
  return (heading) => roles.get(lettersOf(heading));
}

/** @param {(string | null)[]} headings */
export function shopWith(headings) {
  const present = new Set(headings.map((heading) => wordsOf(heading ?? '')));
  return SHOPS.find(({ marks }) =>
    marks.every((some) => some.some((heading) => present.has(wordsOf(heading)))),
  );
}

/**
 * Whether a sheet is WooCommerce's export with translated headings, by where its columns are: Date,
 * Order #, and later Status, four others, Coupon(s) and Net sales.
 * @param {Column[]} columns
 */
export function hasWooCommerceLayout(columns) {
  /** @param {string} role */
  const placeOf = (role) => indexesOf(columns, role)[0];
  const status = placeOf('status');
  return (
    placeOf('at') === 0 &&
    placeOf('id') === 1 &&
    placeOf('codes') === status + 5 &&
    placeOf('net') === status + 6
  );
}

/**
 * No other column of a shop's file has a role, whatever its heading.
 * @param {Shop} shop
 * @returns {SheetKind}
 */
export function kindOfShop({ needed, optional }) {
  const listed = rolesByHeading({ ...needed, ...optional });
  return { ...ORDERS_SHEET, listed: (heading) => listed(heading) ?? { role: null, rank: 0 } };
}

/** The headings that docs/orders.md lists. */
export const ORDER_HEADINGS = {
  id: 'Order, Order ID, Order number',
  at: 'Date, Order date',
  codes: 'Code, Codes, Promo code, Discount code, Coupon',
  net: 'Net, Net revenue, Net sales',
  currency: 'Currency',
  status: 'Status',
};

/**
 * What other headings are likely to mean. The first rule that fits decides, and of two columns for
 * one role, the one with the earlier rule is proposed.
 * @type {[role: string | null, RegExp][]}
 */
const LIKELY = [
  [
    null,
    /formatted|formatiert|customer|kunde|client|buyer|billing|mail|phone|zip|post|country|\bby$/,
  ],
  ['refunded', /(?:amount|total) refunded|^refund(?:s|ed)?(?: amount)?$|erstatt|rembours|reembols/],
  ['currency', /currency|wahrung|devise|moneda|moeda|valuta|waluta/],
  ['status', /(?:payment|financial) status/],
  [null, /shipping|versand|fulfil|\bsku\b|product|produ[ik]t|(?:discount|coupon) (?:amount|value)/],
  ['status', /status|statut|estado|stato|^etat$/],
  ['at', /created|placed|ordered/],
  ['at', /date|datum|fecha|^data$|\btime|^day$/],
  ['codes', /coupon|voucher|promo|gutschein|cupo[nm]|kupon|rabattcode|kortingscode|\bcodes?\b/],
  ['net', /\bnet|\bliquid/],
  ['net', /sub ?total|zwischensumme|sous total/],
  [null, /\btax|\bvat\b|steuer|discount|\bfees?\b|items|quantity/],
  ['net', /revenue|sales|umsatz|amount|betrag|montant|importe|value|total|summe/],
  ['id', /order|bestell|commande|pedido|ordine|zamowieni/],
  ['id', /^(?:id|no|nr|number|ref|reference|invoice|transaction)\b/],
];

/** @param {string | null} heading */
const ruleFor = (heading) =>
  LIKELY.findIndex(([, pattern]) => pattern.test(headingKey(heading ?? '')));

/** @type {SheetKind['guess']} */
function guess(_, open, give) {
  /** @param {Column} column */
  const fits = (column) =>
    column.suggests === 'net' ? mostly(column, isNumber) : !isMisfit(column, column.suggests);
  for (const column of open.toSorted((a, b) => ruleFor(a.heading) - ruleFor(b.heading)))
    if (!column.role && fits(column)) give(column, column.suggests);
  for (const column of open.filter(({ role, suggests }) => !role && suggests === undefined))
    if (mostly(column, looksLikeDate)) give(column, 'at');
}

/** @type {SheetKind} */
export const ORDERS_SHEET = {
  name: 'orders',
  roles: ORDER_ROLES,
  several: [],
  listed: rolesByHeading(ORDER_HEADINGS),
  synonyms: (heading) => LIKELY[ruleFor(heading)]?.[0],
  guess,
};
