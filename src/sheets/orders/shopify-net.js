// The net revenue of a paid order, from the totals in Shopify's export.
import Big from 'big.js';
import { roundToMinor } from '../../platform/money.js';

/**
 * @typedef {object} ShopifyTotals
 * @property {Big} subtotal after discounts. It holds the tax if the shop's prices do
 * @property {Big} shipping
 * @property {Big} taxes
 * @property {Big} total
 * @property {Big} discount that on shipping too
 * @property {Big} refunded with tax and shipping
 * @property {Big} lines the sum of each line's price times its quantity
 */

/**
 * The export neither says whether prices hold tax, nor splits a refund into goods and tax. So both
 * are taken off in proportion, and the result is then an estimate.
 * @param {ShopifyTotals} totals none is negative
 * @param {string} currency
 */
export function shopifyNet(totals, currency) {
  const { subtotal, shipping, taxes, total, discount, refunded, lines } = totals;
  const taxIncluded = taxes.gt(0) && total.eq(lines.minus(discount).plus(shipping));
  const partlyRefunded = refunded.gt(0);
  const charged = taxIncluded ? subtotal : subtotal.plus(taxes);

  // It is kept as a fraction, so that it is divided and rounded only once.
  let numerator = subtotal;
  let denominator = Big(1);
  if (taxIncluded) {
    numerator = numerator.times(total.minus(taxes));
    denominator = total;
  }
  if (partlyRefunded && numerator.gt(0)) {
    numerator = numerator.times(charged.minus(refunded));
    denominator = denominator.times(charged);
  }
  const net = numerator.gt(0) ? roundToMinor(numerator.div(denominator), currency) : 0;
  return { net, taxIncluded: net > 0 && taxIncluded, partlyRefunded: net > 0 && partlyRefunded };
}
