import { TERM_FIELDS, holdsAmounts } from '../../deals/term-fields.js';
import { sumAmounts } from '../../platform/money.js';
import { isNumber, withRole } from '../mapping/columns.js';
import { isPerView } from '../mapping/headings.js';
import { entriesOf } from '../table.js';
import { extraLabelOf } from './list-columns.js';

/** @import { Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Line } from './rows.js' */

/** @typedef {ColumnReport & { sum: number, stated?: { row: number, text: string } }} ColumnSum */

const SUMMED = TERM_FIELDS.filter(
  (term) => holdsAmounts(term) && !['cpmTiers', 'commissionPerOrder'].includes(term.role),
);

/**
 * Each money column's sum over the rows that were read, to compare with the sheet's own.
 * @param {Line[]} lines
 * @param {Column[]} columns
 * @param {Set<number>} gathered the columns whose cells another took in
 * @param {Row[]} totals the sheet's own
 * @returns {ColumnSum[]}
 */
export function columnSums(lines, columns, gathered, totals) {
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
    const total = entriesOf(totals, index).findLast(({ cell }) => isNumber(cell));
    const stated = total && { stated: { row: total.row, text: total.cell.text } };
    return {
      column: column.column,
      heading,
      role,
      sum: (perView ? sum.div(1000) : sum).toNumber(),
      ...stated,
    };
  });
}
