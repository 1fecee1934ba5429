// What an import says of the orders that it was sent.
import { keyOfDeal } from '../deals/deal.js';
import { hasStrayRefund, isEstimated, revenueOf } from '../deals/sales/orders.js';
import { fromMinor } from '../platform/money.js';
import { MAX_ERRORS } from '../platform/problems.js';
import { endOfMonth, iso, isoOrNull } from '../platform/time.js';
import { isAnotherOrder } from './joining.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { SentOrder } from '../sheets/orders/sent-orders.js' */

/** @typedef {{ orders: number, byCurrency: Map<string, number> }} Takings in minor units */

/** @returns {Takings} */
const noTakings = () => ({ orders: 0, byCurrency: new Map() });

/** @type {(takings: Takings, order: OrderRow) => void} */
function add(takings, order) {
  takings.orders++;
  const { byCurrency } = takings;
  byCurrency.set(order.currency, (byCurrency.get(order.currency) ?? 0) + revenueOf(order));
}

/** @param {Takings} takings */
function showTakings({ orders, byCurrency }) {
  const revenue = [...byCurrency]
    .sort(([, a], [, b]) => b - a)
    .map(([currency, units]) => ({ currency, amount: fromMinor(units, currency) }));
  return { orders, revenue };
}

/**
 * What an order says, without the notes that help a later file to join it.
 * @param {OrderRow} order
 */
function contentOf(order) {
  const { at, codes, currency, estimated, refunds } = order;
  const rows = refunds?.map((refund) => [refund.at, refund.amount, refund.currency]);
  return JSON.stringify([at, codes, revenueOf(order), currency, estimated, rows]);
}

/** Is told of each order in turn. */
export function createImportReport() {
  const counts = {
    orders: 0,
    added: 0,
    replaced: 0,
    redated: 0,
    raised: 0,
    lowered: 0,
    refundsKept: 0,
    strayRefunds: 0,
    withoutRevenue: 0,
    refundsOnly: 0,
  };
  const all = noTakings();
  const attributed = noTakings();
  const others = { estimated: 0, withoutCode: 0, outsidePeriod: 0 };
  /** @type {Map<string, Takings & { collectionId: string, id: string }>} */
  const deals = new Map();
  /** @type {Map<string, number>} */
  const unknownCodes = new Map();
  let first = Infinity;
  let last = -Infinity;

  /** @type {(order: OrderRow, isClaimed: (code: string) => boolean) => void} */
  function noteSale(order, isClaimed) {
    const { codes, collectionId, dealId: id } = order;
    add(all, order);
    others.estimated += Number(isEstimated(order));
    for (const code of codes.filter((one) => !isClaimed(one)))
      unknownCodes.set(code, (unknownCodes.get(code) ?? 0) + 1);
    if (collectionId && id) {
      const key = keyOfDeal({ collectionId, id });
      const deal = deals.get(key) ?? { ...noTakings(), collectionId, id };
      deals.set(key, deal);
      add(deal, order);
      add(attributed, order);
    } else if (codes.length === 0) others.withoutCode++;
    else if (codes.some(isClaimed)) others.outsidePeriod++;
  }

  /** @param {{ was: OrderRow, is: OrderRow }} change */
  function noteRevenue({ was, is }) {
    if (was.at === null) return;
    if (revenueOf(is) > revenueOf(was)) counts.raised++;
    if (revenueOf(is) < revenueOf(was)) counts.lowered++;
  }

  return {
    /** Of a stored order that was not sent. */
    noteUnlisted: noteRevenue,

    /** @type {(change: { was: OrderRow | null, sent: SentOrder, is: OrderRow }, isClaimed: (code: string) => boolean) => void} */
    note({ was, sent, is }, isClaimed) {
      counts.orders++;
      if (!was) counts.added++;
      else if (contentOf(was) !== contentOf(is)) counts.replaced++;
      if ((is.refunds?.length ?? 0) > (sent.refunds?.length ?? 0)) counts.refundsKept++;
      if (is.at === null) return void counts.refundsOnly++;
      if (was && isAnotherOrder(is, was)) counts.redated++;
      else if (was) noteRevenue({ was, is });
      if (hasStrayRefund(is)) counts.strayRefunds++;
      first = Math.min(first, is.at);
      last = Math.max(last, is.at);
      if (revenueOf(is) === 0) counts.withoutRevenue++;
      else noteSale(is, isClaimed);
    },

    show: () => ({
      ...counts,
      firstAt: isoOrNull(first === Infinity ? null : first),
      lastAt: isoOrNull(first === Infinity ? null : last),
      revenue: showTakings(all).revenue,
      ...others,
      attributed: showTakings(attributed),
      dealCount: deals.size,
      deals: [...deals.values()]
        .sort((a, b) => b.orders - a.orders)
        .slice(0, MAX_ERRORS)
        .map((deal) => ({ collection: deal.collectionId, deal: deal.id, ...showTakings(deal) })),
      unknownCodeCount: unknownCodes.size,
      unknownCodes: [...unknownCodes]
        .sort(([, a], [, b]) => b - a)
        .slice(0, MAX_ERRORS)
        .map(([code, orders]) => ({ code, orders })),
    }),
  };
}

const MOST_MONTHS = 120;

/**
 * The calendar months, in UTC, that have a moment from one time to just before another. At most the
 * last ten years.
 * @param {number} from
 * @param {number} until
 * @returns {[startsAt: number, endsAt: number][]}
 */
export function monthsBetween(from, until) {
  /** @type {[number, number][]} */
  const months = [];
  if (!(from < until)) return months;
  for (let at = Date.parse(iso(from).slice(0, 7)); at < until; at = endOfMonth(at))
    months.push([at, endOfMonth(at)]);
  return months.slice(-MOST_MONTHS);
}
