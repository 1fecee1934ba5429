// A commission as it stands in a cell: a per cent of revenue, or an amount for each order.
import { columnName, quoted } from '../questions.js';
import { numberReader, numbersIn, parseWritten } from './numbers.js';
import { meansNothing } from './term-cells.js';

/** @import { CellReader } from '../campaign/rows.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReading } from './numbers.js' */

export const PERCENT = 'commissionPercent';
export const PER_ORDER = 'commissionPerOrder';
export const COMMISSIONS = [PERCENT, PER_ORDER];

const OF_REVENUE =
  /^(\d*[.,]?\d+) ?(?:%|per ?cent)(?: commission| rev(?:enue)? ?share)?(?: (?:of|on) (?:net |all )?(?:sales|revenue|orders)| ?(?:per |\/ ?)(?:order|sale))?$/i;
const FOR_EACH_ORDER = /^(.+?) ?(?:\/ ?|per |for each |each )(?:order|sale|conversion|purchase)$/i;

/**
 * The figure in a cell, with the role that the cell's own words give it. A number alone has none.
 * @param {Cell} cell
 * @returns {{ figure: Cell, role?: string } | undefined} undefined if it is no commission
 */
export function commissionIn(cell) {
  // A number format may hold the words, as `0" per order"` does.
  const shown = `${cell.text} ${cell.symbol ?? ''}`.slice(0, 200).normalize('NFKC').trim();
  const percent = OF_REVENUE.exec(shown)?.[1];
  // A per cent has no thousands, so either mark is its decimal one.
  if (percent)
    return { figure: { text: percent, number: Number(percent.replace(',', '.')) }, role: PERCENT };
  const amount = FOR_EACH_ORDER.exec(shown)?.[1];
  if (amount === undefined) return numbersIn(cell).length > 0 ? { figure: cell } : undefined;
  return parseWritten(amount) ? { figure: { text: amount }, role: PER_ORDER } : undefined;
}

/** @param {Cell} cell such as "No" or "0%" */
export function isNoCommission(cell) {
  return meansNothing(cell.text) || numbersIn(commissionIn(cell)?.figure).includes(0);
}

/**
 * A number alone is what its column's role says. A cell that says what it is may be of either kind,
 * so one column can hold both.
 * @param {string} role
 * @param {ColumnReading} reading
 * @returns {CellReader}
 */
export function commissionReader(role, reading) {
  const entries = reading.entries.flatMap(({ row, cell }) => {
    const found = commissionIn(cell);
    return found ? { row, cell: found.figure } : [];
  });
  // A per cent has its decimals even in a currency that has none.
  const currency = role === PERCENT ? undefined : reading.currency;
  const read = numberReader({ ...reading, entries, others: [], currency }, false);

  return (cell) => {
    // A commission of nothing would keep its deal open, waiting for orders.
    if (!reading.exact && isNoCommission(cell)) return {};
    const found = commissionIn(cell);
    if (!found && cell.uncomputed) return read(cell);
    if (!found)
      return { reason: `${quoted(cell.text)} is not a commission, such as 10% or $5 per order` };
    const result = read(found.figure);
    if ('reason' in result) return result;
    if (found.role || role === PER_ORDER) return { ...result, role: found.role };
    if (result.codes)
      return {
        reason: `${quoted(cell.text)} is an amount among per cents; if it is paid for each order, write "per order" after it`,
      };
    if (result.value <= 1 && cell.scale === undefined && !reading.exact) askScale(cell, reading);
    return result;
  };
}

/**
 * A spreadsheet keeps 10% as 0.1, and shows that once the cell has lost its format.
 * @param {Cell} cell
 * @param {ColumnReading} reading
 */
function askScale({ text }, { columns, index, ask }) {
  const { column } = columns[index];
  ask({
    code: 'scale',
    parameter: 'scale',
    column,
    required: true,
    detail: `${quoted(text)} in ${columnName(columns[index])} could be a per cent, or a fraction of the revenue. Write it with a % sign, or say which it is.`,
    answers: [
      { label: 'Fractions: 0.1 is 10%', parameter: 'scale', value: `${column}:100` },
      { label: 'Per cents: 0.1 is 0.1%', parameter: 'scale', value: `${column}:1` },
    ],
  });
}
