// Whether a column plainly holds something else than a role needs. It may then be one of buyers.
import { mayBeDate } from '../cells/dates.js';
import { mayBeAmount, mostly } from '../mapping/columns.js';
import { isEmail, mayNameBuyer } from './ids-and-codes.js';
import { saysTotal } from './total-labels.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */

/** In a column, even words in lower case are taken for names. @param {Cell} cell */
const mayBeId = (cell) => !mayNameBuyer(cell) && /\d|^\S+$/.test(cell.text);

/** @type {Record<string, (column: Column) => boolean>} */
const MISFITS = {
  // One bad cell beside a good one is a fault of its row.
  id: (column) => !mostly(column, (cell) => mayBeId(cell) || saysTotal(cell)),
  at: ({ cells }) =>
    !cells.some((cell) => mayBeDate(cell) || (/\d/.test(cell.text) && !isEmail(cell))),
  net: ({ cells }) => !cells.some(mayBeAmount),
  refunded: ({ cells }) => !cells.some(mayBeAmount),
  // A single address may be a personal code, which is dropped.
  codes: (column) => column.cells.length > 1 && mostly(column, isEmail),
  currency: ({ cells }) => cells.every(({ text }) => text.length > 9),
};

/**
 * @param {Column} column
 * @param {string | null | undefined} role
 */
export function isMisfit(column, role) {
  return column.cells.length > 0 && Boolean(role && MISFITS[role]?.(column));
}
