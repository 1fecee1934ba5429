import { TERM_FIELDS, holdsAmounts } from '../../deals/term-fields.js';
import { sumAmounts } from '../../platform/money.js';
import { isNumber, withRole } from '../mapping/columns.js';
import { columnIndex } from '../formats/grid.js';
import { isPerView } from '../mapping/headings.js';
import { extraLabelOf } from './list-columns.js';

/** @import { ColumnReport } from '../cells/naming.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Skipped, Table } from '../table.js' */
/** @import { Line } from './rows.js' */

/** @typedef {ColumnReport & { sum: number, stated?: { row: number, text: string } }} ColumnSum */

const SUMMED = TERM_FIELDS.filter((term) => holdsAmounts(term) && term.role !== 'cpmTiers');

/**
 * Each money column's sum over the rows that were read, to compare with the sheet's own.
 * @param {Line[]} lines
 * @param {Column[]} columns
 * @param {Set<number>} gathered the columns whose cells another took in
 * @returns {ColumnSum[]}
 */
export function columnSums(lines, columns, gathered) {
  return columns.flatMap((column) => {
    const { role, index, heading, cells } = column;
    const isSummed =
      role === 'paid' ? cells.some(isNumber) : SUMMED.some((term) => term.role === role);
    if (!isSummed || (gathered.has(index) && role !== 'extras')) return [];
    const shared = role === 'extras' && withRole(columns, role).length > 1;
    const amounts = lines.flatMap(({ values, paid }) => {
      if (role === 'paid') return typeof paid === 'number' ? paid : [];
      const value = values[String(role)] ?? [];
      if (!Array.isArray(value)) return Number(value);
      return /** @type {{ label?: string, amount: number }[]} */ (value)
        .filter(({ label }) => !shared || label === extraLabelOf(column))
        .map(({ amount }) => amount);
    });
    const sum = sumAmounts(amounts);
    const perView = role === 'cpm' && isPerView(heading);
    return {
      column: column.column,
      heading,
      role,
      sum: (perView ? sum.div(1000) : sum).toNumber(),
    };
  });
}

/**
 * Puts beside each sum what the sheet's own last total says.
 * @param {ColumnSum[]} sums
 * @param {Table} table
 * @param {Skipped[]} skipped
 * @returns {ColumnSum[]}
 */
export function withStatedTotals(sums, { rows }, skipped) {
  const numbers = new Set(skipped.flatMap(({ row, code }) => (code === 'total' ? row : [])));
  const totals = rows.filter(({ number }) => numbers.has(number));
  return sums.map((sum) => {
    const stated = totals
      .flatMap(({ number, cells: { [columnIndex(sum.column)]: cell } }) =>
        cell && isNumber(cell) ? { row: number, text: cell.text } : [],
      )
      .at(-1);
    return stated ? { ...sum, stated } : sum;
  });
}
