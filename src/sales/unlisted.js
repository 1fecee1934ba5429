// The stored orders that a file does not name, although it covers their date or that of a refund.
// WooCommerce's report leaves out cancelled orders, and a sheet is corrected by deleting a row.
import { revenueOf } from '../deals/sales/orders.js';
import { ROWS_PER_STATEMENT } from '../platform/db/table.js';
import { listOrdersAround } from './book-queries.js';
import { joinOrder } from './joining.js';
import { rowOf } from './order.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Extent, SentOrder } from '../sheets/orders/sent-orders.js' */
/** @import { Disputes } from './disputes.js' */

/**
 * Is told of each of a file's orders, and then finds the others.
 * @param {string} clientKey
 * @param {Extent} extent
 * @param {Disputes} disputes
 */
export function createUnlisted(clientKey, { span, orders, listsRefunds }, disputes) {
  /** @type {Set<string>} */
  const ids = new Set();
  /** @type {Set<string>} */
  const codes = new Set();
  /** That of its orders, as a file may have nothing but refunds. */
  const sales = { first: Infinity, last: -Infinity };

  /**
   * One with no code counts for nobody, and one at either end may belong to the next file.
   * @param {OrderRow} order
   */
  function isExpected(order) {
    const isWithin = order.at !== null && order.at > sales.first && order.at < sales.last;
    const hasItsCode = order.codes.some((code) => orders === 'all' || codes.has(code));
    return isWithin && hasItsCode && revenueOf(order) > 0;
  }

  /** @param {OrderRow} was */
  function decided(was) {
    const decide = disputes.about(was, null);
    const drop = { ...was, net: 0, refunded: 0 };
    const order = isExpected(was) ? (decide('missingOrder', { drop, keep: was }) ?? was) : was;
    if (order === drop || !was.refunds || !listsRefunds) return order;
    /** @type {SentOrder} */
    const sent = { kind: 'refunds', id: was.id, currency: was.currency, refunds: [] };
    return joinOrder({ sent, row: rowOf(clientKey, sent), span }, was, decide);
  }

  return {
    /** @param {OrderRow} row as the file has it */
    note({ id, at, codes: own }) {
      ids.add(id);
      if (at === null) return;
      own.forEach((code) => codes.add(code));
      sales.first = Math.min(sales.first, at);
      sales.last = Math.max(sales.last, at);
    },

    /**
     * @param {Queries} db
     * @returns {AsyncGenerator<{ was: OrderRow, is: OrderRow }[]>}
     */
    async *changes(db) {
      for (let after = ''; ;) {
        const some = await listOrdersAround(db, clientKey, span, after, ROWS_PER_STATEMENT);
        if (some.length === 0) return;
        after = some[some.length - 1].id;
        yield some.filter(({ id }) => !ids.has(id)).map((was) => ({ was, is: decided(was) }));
      }
    },
  };
}
