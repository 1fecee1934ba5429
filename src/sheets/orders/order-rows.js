// The rows of a file of orders, with only the columns that have a role. Nothing else of it is kept.
import { MAX_ERRORS } from '../../platform/problems.js';
import { numberInWords } from '../../platform/text.js';
import { rowOfFields, scanDelimited } from '../formats/delimited.js';
import { textCell, tooLarge } from '../formats/grid.js';
import { rowsInWords, unreadable } from '../questions.js';
import { badCell, overflowCheck } from '../table.js';
import { MAX_ORDER_ROWS } from './limits.js';
import { hasDigit, isPlainId, otherRowChecks } from './other-rows.js';

/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Skipped } from '../table.js' */
/** @import { OrderTable } from './order-table.js' */

/**
 * It is held by column, as an object for each row would take several times the memory.
 * @typedef {object} OrderRows
 * @property {number[]} numbers each row's, as a spreadsheet shows it
 * @property {Record<string, (Cell | undefined)[]>} cells by role, one for each row
 * @property {Skipped[]} skipped the first of the rows that are no orders
 * @property {BadEntry[]} faults the first of the rows whose cells have shifted, or that have other headings
 * @property {number[]} above the rows above the headings that look like orders
 */

const MOST_SHARED = 20_000;
const OTHER_HEADINGS =
  'it has other headings than the first table, or has them in another order; send each table as a file of its own';

/**
 * Makes one column's cells. Equal texts share a cell, as most statuses, codes and prices repeat.
 * @param {Column} column
 */
function cellMaker({ scale }) {
  /** @type {Map<string, Cell | undefined>} */
  const shared = new Map();
  return (text = '') => {
    if (shared.has(text)) return shared.get(text);
    if (shared.size === MOST_SHARED) shared.clear();
    const cell = textCell(text);
    if (cell && scale) cell.scale = scale.factor;
    shared.set(text, cell);
    return cell;
  };
}

/**
 * @param {OrderTable} table
 * @param {Column[]} columns those with a role
 */
function createCollector(table, columns) {
  /** @type {OrderRows} */
  const rows = {
    numbers: [],
    cells: Object.fromEntries(columns.map(({ role }) => [role, []])),
    skipped: [],
    faults: [],
    above: [],
  };
  const lists = Object.values(rows.cells);
  const id = columns.findIndex(({ role }) => role === 'id');
  const at = columns.findIndex(({ role }) => role === 'at');
  /** @type {<Entry>(list: Entry[], entry: Entry) => unknown} */
  const note = (list, entry) => list.length < MAX_ERRORS && list.push(entry);

  const { skipOf, hasOtherHeadings, looksLikeOrder } = otherRowChecks(table.header, columns);

  /** @type {(number: number, own: (Cell | undefined)[], whole: () => Row) => void} `own` has a cell for each of `columns` */
  function add(number, own, whole) {
    if (number < table.header.number && looksLikeOrder(whole())) rows.above.push(number);
    if (number <= table.header.number || !own.some(Boolean)) return;
    if (!isPlainId(own[id]) || !hasDigit(own[at])) {
      const row = whole();
      if (hasOtherHeadings(row))
        return void note(rows.faults, { row: number, value: null, reason: OTHER_HEADINGS });
      const skip = skipOf(row);
      if (skip) return void note(rows.skipped, { row: number, ...skip });
    }
    if (rows.numbers.push(number) > MAX_ORDER_ROWS)
      throw tooLarge(`${numberInWords(MAX_ORDER_ROWS)} rows`);
    own.forEach((cell, place) => lists[place].push(cell));
  }

  const makers = columns.map(cellMaker);
  const overflowOf = overflowCheck(table);
  return {
    rows,
    /** @param {Row} row of a workbook */
    takeRow: (row) =>
      add(
        row.number,
        columns.map(({ index }) => row.cells[index]),
        () => row,
      ),
    /** @type {(fields: string[], number: number) => void} */
    take(fields, number) {
      const whole = () => rowOfFields(fields, number);
      const isWider = number > table.header.number && fields.length > Number(table.header.width);
      const overflow = isWider && overflowOf(whole());
      if (overflow) return void note(rows.faults, badCell(whole(), undefined, overflow));
      const own = columns.map(({ index }, place) => makers[place](fields[index]));
      add(number, own, whole);
    },
  };
}

/** @type {(table: OrderTable, columns: Column[]) => Promise<OrderRows>} */
async function collectRows(table, columns) {
  if (table.pieces)
    return (await scanDelimited(table.pieces, () => createCollector(table, columns))).rows;
  const { rows, takeRow } = createCollector(table, columns);
  [...table.rowsAbove, ...table.rows].forEach(takeRow);
  return rows;
}

/**
 * Refuses a file that would lose orders or has none, as it may come with the word that all are in.
 * @param {OrderTable} table
 * @param {Column[]} columns no two of which have one role
 * @returns {Promise<OrderRows>}
 */
export async function readOrderRows(table, columns) {
  const rows = await collectRows(
    table,
    columns.filter(({ role }) => role),
  );
  if (rows.above.length > 0) {
    const what =
      rows.above.length > 1 ? 'look like orders, but are' : 'looks like an order, but is';
    throw unreadable(
      `${rowsInWords(rows.above)} ${what} above the headings in row ${table.header.number}. Move the headings to the top.`,
    );
  }
  if (rows.numbers.length === 0 && rows.faults.length === 0) {
    throw unreadable(
      'The file has headings, but no orders. If there were none, give the day up to which they are complete, with no file.',
    );
  }
  return rows;
}
