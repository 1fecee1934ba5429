import { headingKey } from '../mapping/headings.js';

/** @import { Cell } from '../formats/grid.js' */

const TOTAL =
  /^(?:grand |sub ?)?(?:totals?|sum|summe|gesamt|gesamtsumme|totale|totaal|totalt|razem)$/;

/**
 * Whether a cell is the label of a row of totals.
 * @param {Cell | undefined} cell
 */
export function saysTotal(cell) {
  return TOTAL.test(headingKey(cell?.text ?? ''));
}
