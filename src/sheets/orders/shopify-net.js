// The net revenue of a paid order, from the totals in Shopify's export.
import Big from 'big.js';
import { roundToMinor } from '../../platform/money.js';

/**
 * @typedef {object} ShopifyTotals
 * @property {Big} subtotal after discounts. It holds the tax if the shop's prices do
 * @property {Big} shipping
 * @property {Big} taxes
 * @property {Big} total with any tip and duties
 * @property {Big} discount that on shipping too
 * @property {Big} refunded with tax and shipping
 * @property {Big} lines the sum of each line's price times its quantity
 */

/**
 * The total that no order can have, if there is one. A gift card or an edit may leave `total` below
 * `subtotal`, but the lines then bear `subtotal` out.
 * @param {ShopifyTotals} totals
 * @returns {{ role: string, reason: string } | undefined}
 */
export function impossibleTotal({ subtotal, taxes, total, lines }) {
  const mend = 'export the order again';
  if (subtotal.gt(total) && subtotal.gt(lines))
    return {
      role: 'subtotal',
      reason: `the amount is more than both the order’s total and its lines; ${mend}`,
    };
  if (taxes.gt(total) && taxes.gt(subtotal))
    return { role: 'taxes', reason: `the amount is more than the order’s total; ${mend}` };
  return undefined;
}

/**
 * Where the tax is: `inside` the prices, `outside` them or nowhere, or `unclear`.
 * @param {ShopifyTotals} totals
 * @returns {'inside' | 'outside' | 'unclear'}
 */
function placeOfTax({ subtotal, shipping, taxes, total, discount, lines }) {
  const beyondLines = total.minus(lines.minus(discount).plus(shipping));
  if (taxes.gt(0) && beyondLines.eq(0)) return 'inside';
  if (subtotal.gt(total)) return 'unclear';
  if (taxes.eq(0) || beyondLines.eq(taxes)) return 'outside';

  // The lines do not add up, as after an edit. So only the totals can tell.
  const beyondGoods = total.minus(subtotal).minus(shipping);
  const mostOffShipping = discount.lt(shipping) ? discount : shipping;
  const roomForTax = beyondGoods.plus(mostOffShipping);
  if (beyondGoods.eq(taxes)) return 'outside';
  // Too little for the tax, and nothing missing: the rest is a tip or duties.
  if (roomForTax.gte(0) && roomForTax.lt(taxes)) return 'inside';
  if (beyondGoods.eq(0)) return roomForTax.eq(taxes) ? 'unclear' : 'inside';
  const hasFreeShipping = mostOffShipping.eq(shipping) && roomForTax.eq(taxes);
  return hasFreeShipping ? 'outside' : 'unclear';
}

/**
 * The export neither says whether prices hold tax, nor splits a refund into goods and tax. So both
 * are taken off in proportion, and the result is then an estimate. Where the totals leave the tax
 * unclear, `subtotal` stands, as an estimate too.
 * @param {ShopifyTotals} totals none is negative
 * @param {string} currency
 */
export function shopifyNet(totals, currency) {
  const { subtotal, taxes, total, refunded } = totals;
  const tax = placeOfTax(totals);
  const taxIncluded = tax === 'inside';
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
  return {
    net,
    taxIncluded: net > 0 && taxIncluded,
    partlyRefunded: net > 0 && partlyRefunded,
    unclearTotals: net > 0 && tax === 'unclear',
  };
}
