// The flags about the orders that a commission is paid on.
import { amountInWords, timeInWords } from '../../platform/in-words.js';
import { numberInWords, some } from '../../platform/text.js';
import { outcomeOf } from '../outcome.js';
import { commissionOn } from '../pricing.js';
import { salesPeriodOf } from './claims.js';
import { commissionBasis, hasSalesAsSettled, presentBasis } from './commission.js';
import { salesFiguresOf } from './figures.js';

/** @import { FlagFacts, FlagType } from '../flag-type.js' */
/** @import { Sold } from '../pricing.js' */

/** @type {(sold: Sold, currency: string | null) => string} */
function soldInWords({ orders, revenue }, currency) {
  if (orders === null) return 'no imported orders';
  return `${some(orders, 'order')} for ${amountInWords({ owed: revenue, currency })}`;
}

/**
 * Why its commission cannot be worked out, if its sales are final and it cannot.
 * @param {FlagFacts} deal
 */
export function unknownSalesInWords(deal) {
  const { commission } = deal.terms;
  const basis = commissionBasis(deal);
  if (!commission || !basis?.isFinal || commissionOn(commission, basis)) return undefined;
  const { foreign } = salesFiguresOf(deal);
  if (foreign === 0)
    return 'None of its posts has been public, so no order counts for its commission. Record what was agreed.';
  if (!deal.currency)
    return 'Its commission is a per cent of revenue, and its campaign has no currency. Give it that of the orders.';
  return `Its commission is a per cent of revenue, and ${numberInWords(foreign)} of its orders ${foreign === 1 ? 'is' : 'are'} not in ${deal.currency}. Nothing is converted: send ${foreign === 1 ? 'it' : 'them'} again in ${deal.currency}, or record the agreed amount.`;
}

export const SALES_FLAGS = /** @satisfies {Record<string, FlagType>} */ ({
  orders_needed: {
    label: 'Orders needed',
    tone: 'bad',
    cause: (deal) => deal.ordersLate && salesPeriodOf(deal)?.finalAt,
    detail(deal) {
      const { codes, commission } = deal.terms;
      const end = timeInWords(Number(salesPeriodOf(deal)?.finalAt));
      if (codes)
        return `Its commission needs all of the client’s orders up to ${end}. Import them, and say that they are complete through that time.`;
      const figure = commission?.percent === undefined ? 'orders' : 'revenue';
      return `Its commission needs its ${figure} as of ${end}. Give it promo codes and import the orders, or enter the final figure. If the one that is entered is final, record the agreed amount.`;
    },
  },
  orders_paid_before: {
    label: 'Orders paid before',
    tone: 'bad',
    cause: ({ terms, counted }) =>
      terms.commission && terms.agreed?.owed === undefined && counted?.sums.paidBefore,
    detail: ({ counted }) =>
      `${some(Number(counted?.sums.paidBefore), 'of its orders was', 'of its orders were')} among those that another deal’s commission settled on, and would be paid twice. Record an agreed amount for one of the two deals.`,
  },
  sales_changed: {
    label: 'Sales changed',
    tone: 'bad',
    cause(deal) {
      if (!deal.settledSales || deal.terms.agreed?.owed !== undefined) return false;
      if (hasSalesAsSettled(deal)) return false;
      const { orders, revenue } = presentBasis(deal);
      return `${orders} ${revenue}`;
    },
    detail(deal) {
      const { terms, sums, currency, settledSales = presentBasis(deal) } = deal;
      const present = presentBasis(deal);
      const { owed } = outcomeOf(terms, sums, currency, present);
      const effect =
        owed === deal.outcome.owed
          ? 'That would not change its amount.'
          : `By those it would come to ${amountInWords({ owed, currency })}. Its amount stays, unless you record another as agreed.`;
      return `It settled on ${soldInWords(settledSales, currency)}, and now has ${soldInWords(present, currency)}. ${effect}`;
    },
  },
});
