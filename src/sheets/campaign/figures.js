// What a row says was expected of its deal, or came of it. None of these is a price.
import { MEASURES } from '../../deals/matching.js';
import { sumAmounts } from '../../platform/money.js';
import { columnName, question } from '../questions.js';
import { columnGiving } from './sales-columns.js';

/** @import { Memory } from '../answers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Line } from './rows.js' */

/**
 * A row's values without its figures.
 * @param {Line['values']} values
 */
export function withoutFigures(values) {
  if (!MEASURES.some((role) => role in values)) return values;
  return Object.fromEntries(Object.entries(values).filter(([role]) => !MEASURES.includes(role)));
}

/**
 * The figures of one deal's rows. Those that differ are each video's own, and add up. One that is the
 * same on every row may be the deal's, repeated.
 * @param {Line[]} group
 * @param {Column[]} columns
 * @param {{ repeated: string | undefined, ask: Memory['ask'] }} answers
 * @returns {[role: string, { value: number, row: number }][]}
 */
export function figuresOf(group, columns, { repeated, ask }) {
  return MEASURES.flatMap((role) => {
    const lines = group.filter(({ values }) => role in values);
    if (lines.length === 0) return [];
    const figures = lines.map(({ values }) => Number(values[role]));
    const isRepeated = lines.length > 1 && figures.every((one) => one > 0 && one === figures[0]);
    if (isRepeated && !repeated) {
      const column = /** @type {Column} */ (columnGiving(columns, role));
      const detail = `Rows ${lines[0].row} and ${lines[1].row} are one deal, and have the same value in ${columnName(column)}, which could count once or add up`;
      const decidesAmount =
        (role === 'orders' || role === 'revenue') && columnGiving(columns, 'commissionPercent');
      ask({
        ...question(detail, 'repeated', ['once', 'sum']),
        required: decidesAmount ? true : undefined,
      });
    }
    const value = isRepeated && repeated !== 'sum' ? figures[0] : sumAmounts(figures).toNumber();
    return [[role, { value, row: lines[0].row }]];
  });
}
