// Reads the cells of a file of orders by role and row, and notes those that cannot be read.
import Big from 'big.js';
import { MAX_AMOUNT } from '../../platform/money.js';
import { MAX_ERRORS } from '../../platform/problems.js';
import { chosenCurrency, currenciesOf, currencyInHeading } from '../cells/currencies.js';
import { dateReader } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { valued } from '../formats/grid.js';
import { SAMPLED_CELLS, withRole } from '../mapping/columns.js';
import { columnName, question, quoted } from '../questions.js';
import { isPrivate, readCodes, readOrderId } from './ids-and-codes.js';
import { futureFault } from './sent-orders.js';

/** @import { Memory } from '../answers.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { OrderRows } from './order-rows.js' */
/** @import { Span } from './sent-orders.js' */

/** @typedef {ReturnType<typeof createOrderCells>} OrderCells a `place` is that of a row among those kept, from 0 */

const AMOUNTS = ['net', 'subtotal', 'shipping', 'taxes', 'total', 'discount', 'refunded', 'price'];
const USUAL_CURRENCIES = ['USD', 'EUR', 'GBP'];

/** ISO 4217's code for no currency. It stands in until the question is answered. */
const UNKNOWN_CURRENCY = 'XXX';

/** What a spreadsheet makes of a long number, or of one in a column that is formatted for amounts. */
const REFORMATTED = /^\d(?:[.,]\d+)?e\+\d+$|^\d\.\d+e\d+$|^\d{1,3}(?:[.,'\s]\d{3})+$|^\d+[.,]0+$/i;

/**
 * @param {OrderRows} rows
 * @param {Column[]} columns
 * @param {Memory} memory
 * @param {number} now
 */
export function createOrderCells({ numbers, cells, faults }, columns, memory, now) {
  const { choices, ask } = memory;
  const errors = [...faults];
  const byRole = Object.fromEntries(
    Object.keys(cells).map((role) => [role, withRole(columns, role)[0]]),
  );

  /** @type {(role: string, place: number) => Cell | undefined} */
  const cellAt = (role, place) => cells[role]?.[place];

  /** @type {(role: string, place: number, reason: string) => undefined} */
  function refuse(role, place, reason) {
    if (errors.length >= MAX_ERRORS) return;
    const column = byRole[role];
    const cell = cellAt(role, place);
    errors.push({
      row: numbers[place],
      column: column.column,
      value: cell && !isPrivate(role, cell) ? cell.text : null,
      reason: `in ${columnName(column)}, ${reason}`,
    });
  }

  /** A column's different cells, each with the first row that has it. @type {(role: string, most?: number) => { row: number, cell: Cell }[]} */
  function entriesOf(role, most = Infinity) {
    const seen = new Set();
    const entries = [];
    for (let place = 0; place < numbers.length && entries.length < most; place++) {
      const cell = valued(cellAt(role, place));
      if (!cell || seen.has(cell)) continue;
      seen.add(cell);
      entries.push({ row: numbers[place], cell });
    }
    return entries;
  }

  /** @param {string} role */
  const readingOf = (role) => ({
    ...memory,
    columns,
    index: byRole[role].index,
    entries: entriesOf(role),
  });
  const readDate = dateReader(readingOf('at'));
  const amounts = AMOUNTS.filter((role) => role in cells);
  // One program wrote all the amounts, so each column shows the others' decimal mark.
  const others = amounts.flatMap((role) => entriesOf(role, SAMPLED_CELLS));
  const readNumber = Object.fromEntries(
    amounts.map((role) => [role, numberReader({ ...readingOf(role), others }, false)]),
  );
  if (cells.quantity) readNumber.quantity = numberReader(readingOf('quantity'), true);

  const chosen = choices.currency && chosenCurrency(choices.currency);
  const inHeading = currencyInHeading(byRole.net?.heading ?? '');
  /** @type {Map<string, string[] | undefined>} */
  const signs = new Map();
  const ofRefunds = currencyInHeading(byRole.refunded?.heading ?? '');

  /** @type {Span} */
  const span = { first: Infinity, last: -Infinity };
  /** @type {import('luxon').DateTime | undefined} the latest time, if it names its zone */
  let latest;

  /** @type {(role: string, place: number) => { value: Big, signs?: string[] } | undefined} */
  function amount(role, place) {
    const cell = valued(cellAt(role, place));
    const read = cell ? readNumber[role](cell) : { reason: 'the amount is missing' };
    if ('reason' in read) return refuse(role, place, read.reason);
    if (Math.abs(read.value) > MAX_AMOUNT) return refuse(role, place, 'the amount is too large');
    return { value: Big(read.value), signs: read.codes };
  }

  return {
    errors,
    amount,
    /** That of the times which have been read. */
    span,
    /** That which the latest of them is written with, such as +10:00. */
    offset: () => latest?.toFormat('ZZ'),
    cellAt,
    refuse,
    /** @param {number} place */
    rowAt: (place) => numbers[place],

    /** The places of each order's rows, by its id. */
    groupById() {
      /** @type {Map<string, number[]>} */
      const groups = new Map();
      for (let place = 0; place < numbers.length; place++) {
        const read = readId(cellAt('id', place));
        if ('reason' in read) refuse('id', place, read.reason);
        else if (!groups.get(read.id)?.push(place)) groups.set(read.id, [place]);
      }
      return groups;
    },

    /**
     * A date alone is the end of that day, so that the day of publication counts for a deal.
     * @param {number} place
     */
    time(place) {
      const cell = valued(cellAt('at', place));
      const read = cell ? readDate(cell) : { reason: 'the date is missing' };
      if ('reason' in read) return refuse('at', place, read.reason);
      if (!read.isZoned && !choices.timezone) {
        const doubt = `The dates in ${columnName(byRole.at)} name no time zone. Give the shop’s, such as Europe/Berlin`;
        ask(question(doubt, 'timezone', ['UTC']));
      }
      const at = read.dateAlone ? read.written.endOf('day').toMillis() : read.value;
      const fault = futureFault(at, now);
      if (fault) return refuse('at', place, fault);
      if (at > span.last) latest = read.isZoned ? read.written : undefined;
      span.first = Math.min(span.first, read.value);
      span.last = Math.max(span.last, at);
      return { at, written: String(cell?.text) };
    },

    /**
     * An amount of an order whose currency is known.
     * @type {(currency: string, role: string, place: number) => Big | undefined}
     */
    amountIn(currency, role, place) {
      const read = amount(role, place);
      if (!read || read.value.eq(0) || currency === UNKNOWN_CURRENCY) return read?.value;
      const marks = [read.signs, role === 'refunded' ? ofRefunds : undefined];
      if (marks.every((codes) => codes?.includes(currency) ?? true)) return read.value;
      return refuse(role, place, `the amount is not in ${currency}, as its order is`);
    },

    /** @type {(place: number, ofAmount?: string[]) => string | undefined} `ofAmount` are those that its amount's sign can be */
    currency(place, ofAmount) {
      const text = valued(cellAt('currency', place))?.text;
      if (text && !signs.has(text)) signs.set(text, currenciesOf(text));
      const stated = text ? signs.get(text) : inHeading;
      if (text && !stated)
        return refuse('currency', place, `${quoted(text)} is not a currency, such as USD`);
      const possible = stated?.filter((code) => ofAmount?.includes(code) ?? true) ?? ofAmount;
      if (possible?.length === 1) return possible[0];
      if (chosen && (possible?.includes(chosen) ?? true)) return chosen;
      if (chosen || possible?.length === 0) {
        const wanted = stated?.length === 1 ? stated[0] : (chosen ?? 'the row’s currency');
        return refuse(byRole.net ? 'net' : 'currency', place, `the sign is not that of ${wanted}`);
      }
      const doubt = `The file does not say which currency row ${numbers[place]} is in. Give the shop’s, such as USD`;
      ask(question(doubt, 'currency', possible ?? USUAL_CURRENCIES));
      return UNKNOWN_CURRENCY;
    },

    /** @param {number[]} places those of one order */
    codes(places) {
      const read = readCodes(places.flatMap((place) => valued(cellAt('codes', place))?.text ?? []));
      return 'codes' in read ? read.codes : (refuse('codes', places[0], read.reason) ?? []);
    },
  };
}

/**
 * @param {Cell | undefined} cell
 * @returns {{ id: string } | { reason: string }}
 */
function readId(cell) {
  const read = readOrderId(valued(cell)?.text ?? '');
  if (!cell || 'reason' in read) return read;
  if (cell.struck)
    return { reason: 'the order is struck through; remove the row, or give it a status' };
  const isRounded = cell.number !== undefined && Math.abs(cell.number) >= 1e15;
  if (isRounded || cell.date !== undefined || cell.uncomputed || REFORMATTED.test(read.id)) {
    return {
      reason: `a spreadsheet has rewritten the order’s number as ${quoted(read.id)}; send the file as the shop exported it, or format that column as text`,
    };
  }
  return read;
}
