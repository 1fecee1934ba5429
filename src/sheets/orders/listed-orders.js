// WooCommerce's export, and any other sheet: each row is a sale, a line of one, or a refund.
import Big from 'big.js';
import { groupBy } from '../../platform/lists.js';
import { MAX_AMOUNT } from '../../platform/money.js';
import { DAY } from '../../platform/time.js';
import { valued } from '../formats/grid.js';
import { withRole } from '../mapping/columns.js';
import { question } from '../questions.js';
import { isPartlyRefunded, isPending, statusChecks } from './statuses.js';

/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { OrderCells } from './order-cells.js' */
/** @import { Order, SentOrder, SentRefund } from './sent-orders.js' */

/** @typedef {{ place: number, at: number, written: string, amount: Big, currency: string }} Entry a row with an amount */

/** @param {Big[]} amounts */
const sumOf = (amounts) => amounts.reduce((sum, amount) => sum.plus(amount), Big(0));

/**
 * @param {OrderCells} cells
 * @param {Column[]} columns
 * @param {Memory} memory
 * @param {boolean} isWooCommerce
 * @returns {(id: string, places: number[]) => SentOrder | undefined}
 */
export function listedReader(cells, columns, memory, isWooCommerce) {
  const { choices, ask } = memory;
  const { isPaid, isRefundMade } = statusChecks(withRole(columns, 'status')[0], memory);

  /** @type {(role: string, places: number[]) => number[]} */
  const filled = (role, places) => places.filter((place) => valued(cells.cellAt(role, place)));

  /**
   * The further lines of a sale may leave its date and its currency to the first.
   * @type {(place: number, first: number) => Entry | undefined}
   */
  function entryAt(place, first) {
    const { value: amount, signs } = cells.amount('net', place) ?? {};
    const time = cells.time(cells.cellAt('at', place) || amount?.lt(0) ? place : first);
    const currency = cells.currency(cells.cellAt('currency', place) ? place : first, signs);
    if (!amount || !time || !currency) return undefined;
    return { place, ...time, amount, currency };
  }

  /**
   * Those of some amounts that count: a sheet may repeat an order's total on each of its lines.
   * @template {{ place: number, amount: Big }} Amount
   * @param {Amount[]} entries
   * @param {string} role
   */
  function counted(entries, role) {
    if (entries.length <= 1 || choices.repeated === 'sum') return entries;
    const [first, second] = entries.map(({ place }) => cells.rowAt(place));
    if (!choices.repeated) {
      const doubt = `Rows ${first} and ${second} are of one order, and both have an amount. That is either the order’s own, repeated, or each line’s`;
      ask(question(doubt, 'repeated', ['once', 'sum']));
      return entries;
    }
    const other = entries.find(({ amount }) => !amount.eq(entries[0].amount));
    if (other) cells.refuse(role, other.place, `row ${first} has another amount for this order`);
    return entries.slice(0, 1);
  }

  /**
   * WooCommerce gives a refund its order's status, and lists only those that were made.
   * @param {Entry[]} entries negative ones
   * @returns {SentRefund[]}
   */
  function refundsIn(entries) {
    const made = entries.filter(
      ({ place }) =>
        isWooCommerce || isRefundMade(cells.cellAt('status', place), cells.rowAt(place)),
    );
    return [...groupBy(made, ({ at, amount }) => `${at} ${amount}`).values()]
      .flatMap((alike) => counted(alike, 'net'))
      .map(({ at, written, amount }) => ({ at, written, amount: amount.abs().toNumber() }));
  }

  /**
   * What the column of refunds says, with or without a minus.
   * @type {(places: number[], currency: string) => Big}
   */
  function refundedIn(places, currency) {
    const entries = filled('refunded', places).flatMap((place) => {
      const amount = cells.amountIn(currency, 'refunded', place)?.abs();
      return amount?.gt(0) ? { place, amount } : [];
    });
    return sumOf(counted(entries, 'refunded').map(({ amount }) => amount));
  }

  /**
   * The rows that must have an amount. Unless lines add up, one row may have it for all the lines of
   * its date. A row of another date is no such line, and may be a refund.
   * @param {number[]} places
   */
  function needingAmounts(places) {
    const priced = filled('net', places);
    if (choices.repeated === 'sum' || priced.length === 0) return places;
    /** @param {number} place */
    const dateOf = (place) => cells.cellAt('at', place)?.text;
    const dates = new Set(priced.map(dateOf)).add(undefined);
    return places.filter(
      (place) => valued(cells.cellAt('net', place)) || !dates.has(dateOf(place)),
    );
  }

  /**
   * The rows of the order itself. A row of 0 is a refund's if it has that refund's time. In WooCommerce,
   * where an order has one row, any further row of 0 is a refund of shipping.
   * @param {Entry[]} entries
   */
  function linesOfSale(entries) {
    const positive = entries.filter(({ amount }) => amount.gt(0));
    const negative = entries.filter(({ amount }) => amount.lt(0));
    const zero = entries.filter(({ amount }) => amount.eq(0));
    if (!isWooCommerce) {
      const timesOfRefunds = new Set(negative.map(({ at }) => at));
      return [...positive, ...zero.filter(({ at }) => !timesOfRefunds.has(at))];
    }
    if (zero.length < entries.length) return positive;
    return zero.sort((a, b) => a.at - b.at).slice(0, 1);
  }

  /**
   * @param {string} id
   * @param {number[]} places all of the order's
   * @param {Entry[]} lines those of its sale
   * @returns {{ order: Order, isPaid: boolean } | undefined}
   */
  function readSale(id, places, lines) {
    const first = lines.reduce((earliest, line) => (line.at < earliest.at ? line : earliest));
    const late = lines.find(({ at }) => at > first.at + DAY);
    if (late) {
      const reason = `row ${cells.rowAt(first.place)} has this order’s number on another day; keep one of the rows, or give each order its own number`;
      return cells.refuse('at', late.place, reason);
    }

    const positive = lines.filter(({ amount }) => amount.gt(0));
    const sales = positive.length > 0 ? counted(positive, 'net') : lines;
    const stated = positive.filter(({ place }) => cells.cellAt('status', place));
    const statuses = (stated.length > 0 ? stated : sales).map(({ place }) => ({
      place,
      isPaid: isPaid(cells.cellAt('status', place), cells.rowAt(place)),
    }));
    const odd = statuses.find((status) => status.isPaid !== statuses[0].isPaid);
    if (odd)
      return cells.refuse('status', odd.place, 'the order has another status in another row');

    const { at, currency } = first;
    const sum = sumOf(sales.map(({ amount }) => amount));
    if (sum.gt(MAX_AMOUNT)) return cells.refuse('net', places[0], 'the order’s sum is too large');
    const [{ place, isPaid: counts }] = statuses;
    const whole = counts ? sum : Big(0);
    const inColumn = refundedIn(places, currency);
    const refunded = inColumn.gt(whole) ? whole : inColumn;
    const status = cells.cellAt('status', place);
    const mayBeAfterRefunds = isPartlyRefunded(status) && inColumn.eq(0);
    const order = {
      id,
      at,
      codes: cells.codes(places),
      net: whole.minus(refunded).toNumber(),
      currency,
      pending: !counts && isPending(status),
      refunded: mayBeAfterRefunds ? undefined : refunded.toNumber(),
    };
    return { order, isPaid: counts };
  }

  return (id, places) => {
    const wanted = needingAmounts(places);
    const entries = wanted.flatMap((place) => entryAt(place, places[0]) ?? []);
    if (entries.length < wanted.length) return undefined;
    const { currency } = entries[0];
    const foreign = entries.find((entry) => entry.currency !== currency);
    if (foreign) return cells.refuse('net', foreign.place, `the order is otherwise in ${currency}`);

    const negative = entries.filter(({ amount }) => amount.lt(0));
    const refunds = refundsIn(negative);
    const lines = linesOfSale(entries);
    if (lines.length === 0) return { kind: 'refunds', id, currency, refunds };
    if (refunds.length > 0 && refundedIn(places, currency).gt(0)) {
      const reason =
        'this order also has an amount in the column of refunds, so its refund would come off twice; remove one of them, or give ?refundedColumn=none';
      return cells.refuse('net', negative[0].place, reason);
    }
    const sale = readSale(id, places, lines);
    if (!sale) return undefined;
    const mayBeShipping = isWooCommerce && sale.isPaid && lines[0].amount.eq(0);
    return { kind: mayBeShipping ? 'freeOrShipping' : 'sale', ...sale.order, refunds };
  };
}
