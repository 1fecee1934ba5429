// The stored orders that a file does not name, although it covers their date or that of a refund.
// WooCommerce's report leaves out cancelled orders, and a sheet is corrected by deleting a row.
import { revenueOf } from '../deals/sales/orders.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { listOrdersAround } from './book-queries.js';
import { joinOrder } from './joining.js';
import { rowOf, withoutRevenue } from './order.js';

/** @import { OrderRow, Refund } from '../deals/sales/orders.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Extent, SentOrder } from '../sheets/orders/sent-orders.js' */
/** @import { Disputes } from './disputes.js' */

/** @param {Refund} refund */
const keyOf = ({ at, amount }) => `${at} ${amount}`;

/**
 * Is told of each of a file's orders, and then finds the others.
 * @param {string} clientKey
 * @param {Extent} extent
 * @param {Disputes} disputes
 */
export function createUnlisted(clientKey, extent, disputes) {
  /** @type {Set<string>} */
  const ids = new Set();
  /** @type {Set<string>} */
  const codes = new Set();
  /** @type {Set<string>} */
  const refunds = new Set();
  /** That of its orders, as a file may have nothing but refunds. */
  const sales = { first: Infinity, last: -Infinity };
  /** A file may begin on the day that the last one ended. Unless it repeats an order of that day, it has only the rest. */
  let firstRepeated = Infinity;

  /** A sheet may be one creator's. @param {OrderRow} order */
  const hasItsCode = (order) =>
    order.codes.some((code) => extent.rules === 'woocommerce' || codes.has(code));

  /** @param {OrderRow} order */
  function isExpected(order) {
    const { at } = order;
    const isWithin = at !== null && (at > sales.first || at >= firstRepeated) && at <= sales.last;
    return isWithin && sales.first < sales.last && hasItsCode(order) && revenueOf(order) > 0;
  }

  /** Unless it is another creator's, whose refunds have not passed to one of the file's. @param {OrderRow} order */
  function mayLackRefund(order) {
    if (!order.refunds || !extent.listsRefunds) return false;
    const isOthers = codes.size > 0 && order.codes.length > 0 && !hasItsCode(order);
    return !isOthers || order.refunds.some((refund) => refunds.has(keyOf(refund)));
  }

  /** @param {OrderRow} was */
  function decided(was) {
    const decide = disputes.about(was, null);
    const drop = withoutRevenue(was);
    if (isExpected(was) && decide('missingOrder', { drop, keep: was }) === 'drop') return drop;
    if (!mayLackRefund(was)) return was;
    /** @type {SentOrder} */
    const sent = { kind: 'refunds', id: was.id, currency: was.currency, refunds: [] };
    return joinOrder({ sent, row: rowOf(clientKey, sent), extent }, was, decide);
  }

  return {
    /** @type {(row: OrderRow, was: OrderRow | null) => void} `row` is as the file has it */
    note(row, was) {
      ids.add(row.id);
      row.codes.forEach((code) => codes.add(code));
      row.refunds?.forEach((refund) => refunds.add(keyOf(refund)));
      if (row.at === null) return;
      if (was) firstRepeated = Math.min(firstRepeated, row.at);
      sales.first = Math.min(sales.first, row.at);
      sales.last = Math.max(sales.last, row.at);
    },

    /**
     * @param {Queries} db
     * @returns {AsyncGenerator<{ was: OrderRow, is: OrderRow }[]>}
     */
    async *changes(db) {
      for (let after = ''; ;) {
        const some = await listOrdersAround(db, clientKey, extent.span, after, ROWS_PER_STATEMENT);
        if (some.length === 0) return;
        after = some[some.length - 1].id;
        yield some.flatMap((was) => {
          const is = ids.has(was.id) ? was : decided(was);
          return is === was ? [] : { was, is };
        });
      }
    },
  };
}
