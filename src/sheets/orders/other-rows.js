// The rows of a file of orders that are no orders: headings, totals and notes.
import { mayBeDate } from '../cells/dates.js';
import { filledCells } from '../formats/grid.js';
import { isNumber } from '../mapping/columns.js';
import { mayBeTotal } from '../row-kinds.js';
import { ORDERS_SHEET } from './order-kinds.js';
import { saysTotal } from './total-labels.js';

/** @import { Cell, Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Skipped } from '../table.js' */

/** With so many likely headings, a row of words begins another table. */
const FEWEST_HEADINGS = 3;

/** @param {Cell | undefined} cell */
export const hasDigit = (cell) => /\d/.test(cell?.text ?? '');

/** A note may have a number in it too, but in several words. @param {Cell | undefined} cell */
export const isPlainId = (cell) => hasDigit(cell) && !/\s/.test(cell?.text ?? '');

/**
 * @param {Row} header
 * @param {Column[]} columns those with a role
 */
export function otherRowChecks(header, columns) {
  const [id] = columns.filter(({ role }) => role === 'id');
  const [at] = columns.filter(({ role }) => role === 'at');
  const others = columns.filter((column) => column !== id && column !== at);
  /** @type {(row: Row, column: Column) => string | undefined} */
  const textAt = ({ cells }, { index }) => cells[index]?.text.toLowerCase();
  const headings = new Set(columns.map((column) => textAt(header, column)));

  /** @param {Row} row */
  function isTotal({ cells }) {
    const idCell = cells[id.index];
    // A row of totals may add up the ids too.
    if (isPlainId(idCell)) return saysTotal(cells[at.index]);
    if (idCell && /\s/.test(idCell.text) && mayBeTotal(idCell.text)) return true;
    return idCell && hasDigit(cells[at.index]) ? saysTotal(idCell) : cells.some(saysTotal);
  }

  /** @param {Row} row */
  const repeatsHeadings = (row) =>
    columns.every((column) => textAt(row, column) === textAt(header, column));

  return {
    /**
     * Why a row under the headings is left out, if it is.
     * @param {Row} row
     * @returns {Omit<Skipped, 'row'> | undefined}
     */
    skipOf(row) {
      if (repeatsHeadings(row))
        return { code: 'repeated_header', reason: 'it repeats the headings' };
      if (isTotal(row)) return { code: 'total', reason: 'it is a total' };
      const hasAmount = others.some(({ index }) => hasDigit(row.cells[index]));
      if (hasAmount || isPlainId(row.cells[id.index])) return undefined;
      const atCell = row.cells[at.index];
      const isDatedId = /^\p{Lu}+$/u.test(row.cells[id.index]?.text ?? '') && hasDigit(atCell);
      return isDatedId ? undefined : { code: 'no_order', reason: 'it holds no order' };
    },

    /**
     * Whether a row has headings that are not the table's, so that the rows under it would be misread.
     * @param {Row} row
     */
    hasOtherHeadings(row) {
      const cells = filledCells(row);
      if (repeatsHeadings(row) || cells.some((cell) => isNumber(cell) || mayBeDate(cell)))
        return false;
      const likely = cells.filter(
        ({ text }) => headings.has(text.toLowerCase()) || ORDERS_SHEET.synonyms(text),
      );
      return likely.length >= FEWEST_HEADINGS;
    },

    /**
     * Whether a row above the headings has two of an order's number, date and amount. A title has not.
     * @param {Row} row
     */
    looksLikeOrder(row) {
      const { cells } = row;
      const atCell = cells[at.index];
      const signs = [
        isPlainId(cells[id.index]),
        atCell && mayBeDate(atCell),
        others.map(({ index }) => cells[index]).some((cell) => cell && isNumber(cell)),
      ];
      return signs.filter(Boolean).length >= 2 && !isTotal(row);
    },
  };
}
