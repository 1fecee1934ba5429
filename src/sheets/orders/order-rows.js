// The rows of a file of orders, with only the columns that have a role. Nothing else of it is kept.
import { MAX_ERRORS } from '../../platform/problems.js';
import { numberInWords } from '../../platform/text.js';
import { rowOfFields, scanDelimited } from '../formats/delimited.js';
import { textCell, tooLarge } from '../formats/grid.js';
import { headingKey } from '../mapping/headings.js';
import { badCell, overflowCheck } from '../table.js';
import { MAX_ORDER_ROWS } from './limits.js';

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
 * @property {BadEntry[]} faults the first of the rows whose cells have shifted
 */

const MOST_SHARED = 20_000;
const TOTAL =
  /^(?:grand |sub ?)?(?:totals?|sum|summe|gesamt|gesamtsumme|totale|totaal|totalt|razem)$/;

/** @param {Cell | undefined} cell */
const hasDigit = (cell) => /\d/.test(cell?.text ?? '');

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
  };
  const lists = Object.values(rows.cells);
  const id = columns.findIndex(({ role }) => role === 'id');
  const at = columns.findIndex(({ role }) => role === 'at');
  /** @type {<Entry>(list: Entry[], entry: Entry) => unknown} */
  const note = (list, entry) => list.length < MAX_ERRORS && list.push(entry);

  /** @type {(row: Row) => Omit<Skipped, 'row'> | undefined} */
  function skipOf({ cells }) {
    const [idCell, atCell] = [cells[columns[id].index], cells[columns[at].index]];
    if (idCell?.text === columns[id].heading && atCell?.text === columns[at].heading)
      return { code: 'repeated_header', reason: 'it repeats the headings' };
    // A note may have a number in it, but an id is one word. A row of totals may add up the ids too.
    const hasId = /^\S*\d\S*$/.test(idCell?.text ?? '');
    if ((hasId ? [atCell] : cells).some((cell) => cell && TOTAL.test(headingKey(cell.text))))
      return { code: 'total', reason: 'it is a total' };
    const hasAmount = columns.some(
      ({ index }, place) => place !== id && place !== at && hasDigit(cells[index]),
    );
    return hasId || hasAmount ? undefined : { code: 'no_order', reason: 'it holds no order' };
  }

  /** @type {(number: number, own: (Cell | undefined)[], whole: () => Row) => void} `own` has a cell for each of `columns` */
  function add(number, own, whole) {
    if (number <= table.header.number || !own.some(Boolean)) return;
    const skip = own[id] && hasDigit(own[at]) ? undefined : skipOf(whole());
    if (skip) return void note(rows.skipped, { row: number, ...skip });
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

/**
 * @param {OrderTable} table
 * @param {Column[]} columns no two of which have one role
 * @returns {Promise<OrderRows>}
 */
export async function readOrderRows(table, columns) {
  const kept = columns.filter(({ role }) => role);
  if (table.pieces)
    return (await scanDelimited(table.pieces, () => createCollector(table, kept))).rows;
  const { rows, takeRow } = createCollector(table, kept);
  table.rows.forEach(takeRow);
  return rows;
}
