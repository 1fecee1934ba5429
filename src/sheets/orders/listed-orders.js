// WooCommerce's export, and any other sheet: each row is a sale, a line of one, or a refund.
import Big from 'big.js';
import { MAX_AMOUNT } from '../../platform/money.js';
import { valued } from '../formats/grid.js';
import { withRole } from '../mapping/columns.js';
import { question } from '../questions.js';
import { paidCheck } from './statuses.js';

/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { OrderCells } from './order-cells.js' */
/** @import { SheetOrder } from './orders-sheet.js' */

/** @typedef {{ place: number, at: number, day: string, amount: Big, currency: string }} Entry a row with an amount */

/** @param {Big[]} amounts */
const sumOf = (amounts) => amounts.reduce((sum, amount) => sum.plus(amount), Big(0));

/**
 * @param {OrderCells} cells
 * @param {Column[]} columns
 * @param {Memory} memory
 * @returns {(id: string, places: number[]) => SheetOrder | undefined}
 */
export function listedReader(cells, columns, memory) {
  const { choices, ask } = memory;
  const isPaid = paidCheck(withRole(columns, 'status')[0], memory);
  const listsRefundsApart = withRole(columns, 'refunded').length === 0;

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
    return { place, at: time.at, day: String(time.written.toISODate()), amount, currency };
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

  /** @param {Entry[]} entries negative ones */
  function refundsByDay(entries) {
    /** @type {Map<string, Entry[]>} */
    const alike = new Map();
    for (const entry of entries) {
      const key = `${entry.at} ${entry.amount}`;
      if (!alike.get(key)?.push(entry)) alike.set(key, [entry]);
    }
    /** @type {Record<string, number>} */
    const refunds = {};
    for (const { day, amount } of [...alike.values()].flatMap((same) => counted(same, 'net')))
      refunds[day] = amount
        .abs()
        .plus(refunds[day] ?? 0)
        .toNumber();
    return refunds;
  }

  /** What the column of refunds says, with or without a minus. @param {number[]} places */
  function refundedIn(places) {
    const entries = filled('refunded', places).flatMap((place) => {
      const amount = cells.amount('refunded', place)?.value.abs();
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

  return (id, places) => {
    const wanted = needingAmounts(places);
    const entries = wanted.flatMap((place) => entryAt(place, places[0]) ?? []);
    if (entries.length < wanted.length) return undefined;
    const { currency } = entries[0];
    const foreign = entries.find((entry) => entry.currency !== currency);
    if (foreign) return cells.refuse('net', foreign.place, `the order is otherwise in ${currency}`);

    const negative = entries.filter(({ amount }) => amount.lt(0));
    const positive = entries.filter(({ amount }) => amount.gt(0));
    const refunds = listsRefundsApart || negative.length > 0 ? refundsByDay(negative) : undefined;
    if (positive.length === 0 && negative.length > 0)
      return { id, at: null, codes: [], net: 0, currency, refunds };

    const sales = positive.length > 0 ? counted(positive, 'net') : entries;
    const stated = positive.filter(({ place }) => cells.cellAt('status', place));
    const statuses = (stated.length > 0 ? stated : sales).map(({ place }) => ({
      place,
      isPaid: isPaid(cells.cellAt('status', place), cells.rowAt(place)),
    }));
    const odd = statuses.find((status) => status.isPaid !== statuses[0].isPaid);
    if (odd)
      return cells.refuse('status', odd.place, 'the order has another status in another row');
    const net = sumOf(sales.map(({ amount }) => amount)).minus(refundedIn(places));
    if (net.gt(MAX_AMOUNT)) return cells.refuse('net', places[0], 'the order’s sum is too large');
    return {
      id,
      at: sales.reduce((first, { at }) => Math.min(first, at), Infinity),
      codes: cells.codes(places),
      net: statuses[0].isPaid && net.gt(0) ? net.toNumber() : 0,
      currency,
      refunds,
      mayBeRefund: listsRefundsApart && positive.length === 0 && statuses[0].isPaid,
    };
  };
}
