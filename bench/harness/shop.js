// An invented shop's orders, as JSON and as Shopify exports them.
import { iso } from '../../src/platform/time.js';

/** @typedef {{ count: number, from: number, until: number, codes: string[] }} Shop its orders are spread evenly over that time */

const SHOPIFY_HEADINGS = `Name, Email, Financial Status, Paid at, Fulfillment Status, Fulfilled at,
  Accepts Marketing, Currency, Subtotal, Shipping, Taxes, Total, Discount Code,
  Discount Amount, Shipping Method, Created at, Lineitem quantity, Lineitem name,
  Lineitem price, Lineitem compare at price, Lineitem sku, Lineitem requires shipping,
  Lineitem taxable, Lineitem fulfillment status, Billing Name, Billing Street,
  Billing Address1, Billing Address2, Billing Company, Billing City, Billing Zip,
  Billing Province, Billing Country, Billing Phone, Shipping Name, Shipping Street,
  Shipping Address1, Shipping Address2, Shipping Company, Shipping City, Shipping Zip,
  Shipping Province, Shipping Country, Shipping Phone, Notes, Note Attributes,
  Cancelled at, Payment Method, Payment Reference, Refunded Amount, Vendor,
  Outstanding Balance, Employee, Location, Device ID, Id, Tags, Risk Level, Source,
  Lineitem discount, Tax 1 Name, Tax 1 Value, Tax 2 Name, Tax 2 Value, Tax 3 Name,
  Tax 3 Value, Tax 4 Name, Tax 4 Value, Tax 5 Name, Tax 5 Value, Phone, Receipt Number,
  Duties, Billing Province Name, Shipping Province Name, Payment ID, Payment Terms Name,
  Next Payment Due At, Payment References`.split(/,\s+/);

/** @param {number} cents */
const amount = (cents) => (cents / 100).toFixed(2);

/**
 * Two in three have a code. Prices vary, so that few orders share their totals.
 * @param {Shop} shop
 */
function ordersOf({ count, from, until, codes }) {
  return Array.from({ length: count }, (_, index) => ({
    id: 1001 + index,
    at: from + Math.floor(((until - from) * index) / count),
    code: index % 3 > 0 ? codes[index % codes.length] : undefined,
    prices: Array.from(
      { length: [1, 1, 1, 2, 3][index % 5] },
      (_, line) => 900 + (((index + line) * 7919) % 20_000),
    ),
  }));
}

/** @param {number[]} prices */
const sumOf = (prices) => prices.reduce((sum, price) => sum + price);

/** @param {Shop} shop */
export function ordersAsJson(shop) {
  const orders = ordersOf(shop).map(({ id, at, code, prices }) => ({
    id: String(id),
    at: iso(at),
    codes: code ? [code] : [],
    net: sumOf(prices) / 100,
    currency: 'USD',
  }));
  return JSON.stringify({ orders });
}

/** @type {(kind: string, id: number) => Record<string, string>} */
const addressOf = (kind, id) => ({
  [`${kind} Name`]: `Invented Büyer ${id}`,
  [`${kind} Street`]: `"${id} Example Road, Flat 12"`,
  [`${kind} Address1`]: `${id} Example Road`,
  [`${kind} Address2`]: 'Flat 12',
  [`${kind} City`]: 'Exampleville',
  [`${kind} Zip`]: "'01001",
  [`${kind} Province`]: 'MA',
  [`${kind} Province Name`]: 'Massachusetts',
  [`${kind} Country`]: 'US',
  [`${kind} Phone`]: '+15555550100',
});

/**
 * With all 79 columns, a row for each line, and a partial refund on one order in twenty.
 * @param {Shop} shop
 */
export function ordersAsShopify(shop) {
  const rows = ordersOf(shop).flatMap(({ id, at, code = '', prices }) => {
    const time = `${iso(at).slice(0, 19).replace('T', ' ')} +0000`;
    const subtotal = sumOf(prices);
    const taxes = Math.round(subtotal * 0.08);
    const isRefunded = id % 20 === 0;
    const reference = `rInventedPaymentRef${id}`;
    const head = {
      ...{ 'Financial Status': isRefunded ? 'partially_refunded' : 'paid', 'Paid at': time },
      ...{ 'Fulfillment Status': 'fulfilled', 'Fulfilled at': time, 'Accepts Marketing': 'no' },
      ...{ Currency: 'USD', Subtotal: amount(subtotal), Shipping: '5.00', Taxes: amount(taxes) },
      ...{ Total: amount(subtotal + 500 + taxes), 'Refunded Amount': isRefunded ? '5.40' : '0.00' },
      ...{ 'Discount Code': code, 'Discount Amount': '0.00', 'Shipping Method': 'Standard' },
      ...addressOf('Billing', id),
      ...addressOf('Shipping', id),
      ...{ 'Payment Method': 'Shopify Payments', 'Payment Reference': reference },
      ...{ 'Payment ID': reference, 'Payment References': reference, Id: String(9e12 + id) },
      ...{ 'Outstanding Balance': '0.00', 'Risk Level': 'Low', Source: 'web' },
      ...{ 'Tax 1 Name': 'State Tax 8%', 'Tax 1 Value': amount(taxes) },
    };
    return prices.map((price, line) => {
      /** @type {Record<string, string>} */
      const cells = {
        ...(line === 0 && head),
        ...{ Name: `#${id}`, Email: `buyer${id}@example.com`, 'Created at': time },
        ...{ 'Lineitem quantity': '1', 'Lineitem price': amount(price) },
        ...{ 'Lineitem name': '"Socks, wool - M"', 'Lineitem sku': `SOCK-${price}` },
        ...{ 'Lineitem requires shipping': 'true', 'Lineitem taxable': 'true' },
        ...{ 'Lineitem fulfillment status': 'fulfilled', 'Lineitem discount': '0.00' },
        Vendor: 'Example Outfitters',
      };
      return SHOPIFY_HEADINGS.map((heading) => cells[heading] ?? '').join();
    });
  });
  return [SHOPIFY_HEADINGS.join(), ...rows].join('\n');
}
