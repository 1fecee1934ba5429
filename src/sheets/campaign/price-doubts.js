// Columns of prices that can mean two things, whatever their headings.
import { hasPrice } from '../../deals/pricing.js';
import { TERMS } from '../../deals/terms.js';
import { numbersIn } from '../cells/numbers.js';
import { videoReader } from '../cells/videos.js';
import { valued } from '../formats/grid.js';
import { doubt, indexesOf, isSettled, withRole } from '../mapping/columns.js';
import { headingKey, isPerView } from '../mapping/headings.js';
import { columnName, question } from '../questions.js';
import { skipCheck } from '../row-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Table } from '../table.js' */
/** @import { SheetEntry } from './merge.js' */

const BY_VIEWS =
  /^(?:paid )?(?:cpm|cpv|per (?:view|mille|(?:1k|1,?000|thousand) views))(?:[ -]\(?(?:deal|based|only|capped|with cap)\)?)?$/i;

/** @type {(columns: Column[], role: string) => Column | undefined} that has the role, or would have but for an answer */
function columnFor(columns, role) {
  const declined = withRole(columns, null).filter(
    (column) => column.suggests === role && isSettled(column),
  );
  return withRole(columns, role)[0] ?? declined[0];
}

/** @type {(row: Row, column: Column | undefined) => boolean} */
const isFilled = ({ cells }, column) => Boolean(column && valued(cells[column.index]));

/**
 * `?cpm=` is an answer about the column of CPMs. Store formats 1 and 2 remembered it by that name.
 * @param {Column[]} columns
 * @param {Memory} memory
 */
export function applyCpmChoice(columns, { choices, remembered }) {
  const column = columnFor(columns, 'cpm');
  const hasFee = columns.some(({ role }) => role === 'fee' || role === 'feePerVideo');
  const meaning = choices.cpm ?? (hasFee && !choices.cpmColumn ? remembered.cpm : undefined);
  if (column && meaning)
    Object.assign(column, { role: meaning === 'rate' ? 'cpm' : null, basis: 'answered' });
}

/**
 * @param {Table} table
 * @param {Column[]} columns
 */
export function doubtPrices(table, columns) {
  const [fee] = withRole(columns, 'fee');
  const [each, rate] = ['feePerVideo', 'cpm'].map((role) => columnFor(columns, role));
  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const skipOf = skipCheck(table, columns);
  /** @param {(row: Row) => unknown} test */
  const rowWith = (test) => table.rows.find((row) => test(row) && !skipOf(row, readVideos(row)));

  // Some sheets have one column of prices, and another that says which of them are CPMs.
  const byViews = rowWith(
    (row) =>
      isFilled(row, fee) &&
      !isFilled(row, rate) &&
      row.cells.some((cell) => BY_VIEWS.test(cell?.text ?? '')),
  );
  if (byViews) {
    const detail = `Row ${byViews.number} is marked as paid by views, so ${columnName(fee)} may hold its rate rather than a flat fee. Move rates to a column headed "CPM", or say whether this one holds fees`;
    doubt(fee, 'by views', 'fee', question(detail, 'feeColumn', [fee.column, 'none']));
  }

  // Beside a fee, a fee for each video is often only that fee divided up. Whoever names the column of fees says which is paid.
  const twice = each && rowWith((row) => isFilled(row, each) && isFilled(row, fee));
  if (twice) {
    if (fee.basis === 'answered' && !isSettled(each))
      Object.assign(each, { role: null, basis: 'answered' });
    const detail = `Row ${twice.number} has a fee, and also an amount in ${columnName(each)}. Say whether that column is paid on top of the fee`;
    doubt(each, 'beside a fee', null, question(detail, 'feePerVideoColumn', [each.column, 'none']));
  }

  // An answer that a price is only worked out from the fee says nothing of a row that has no fee.
  /** @type {(row: Row, other: Column) => boolean} */
  const isAlone = (row, other) =>
    numbersIn(row.cells[other.index]).some(Boolean) &&
    ![fee, each].some((one) => one?.role && one !== other && isFilled(row, one));
  const paid = rate && headingKey(rate.heading ?? '').startsWith(headingKey(TERMS.cpm.heading));
  const both =
    rate &&
    !paid &&
    rowWith((row) => numbersIn(row.cells[rate.index]).some(Boolean) && !isAlone(row, rate));
  if (rate && both) {
    const isWorkedOut =
      /^cost per view/.test(rate.name) ||
      withRole(columns, null).some(
        (views) =>
          !rowWith(
            (row) =>
              numbersIn(row.cells[rate.index]).some(Boolean) &&
              !divides(row, [fee ?? each, views, rate]),
          ),
      );
    const detail = `Row ${both.number} has both a fee and a CPM. The CPM in ${columnName(rate)} could be a rate that is paid on top of the fee, or only worked out from the fee`;
    const asked = question(detail, 'cpm', ['rate', 'ignore']);
    const hasOthers = rowWith((row) => isAlone(row, rate));
    if (isWorkedOut && !hasOthers && !(isSettled(rate) && rate.role)) rate.role = null;
    else
      doubt(rate, isWorkedOut ? 'fits the fee' : 'beside a fee', hasOthers ? 'cpm' : null, asked);
  }
  for (const column of [each, rate]) {
    const alone = column && !column.role && rowWith((row) => isAlone(row, column));
    if (!alone) continue;
    const detail = `Row ${alone.number} has no fee, and ${columnName(column)} is not read. Say whether that column is paid`;
    doubt(
      column,
      'alone',
      null,
      question(detail, `${column.suggests}Column`, [column.column, 'none']),
    );
  }
}

/**
 * Whether a row's rate is its fee divided by its views: to the cent, or to the unit from 100 up.
 * @type {(row: Row, columns: Column[]) => boolean}
 */
function divides({ cells }, columns) {
  const [fees, counts, rates] = columns.map(({ index }) => numbersIn(cells[index]));
  const per = isPerView(columns[2].heading) ? 1 : 1000;
  const results = fees.flatMap((amount) => counts.map((count) => (amount / count) * per));
  return rates.some((rate) =>
    results.some((result) => Math.abs(result - rate) <= (rate < 100 ? 0.005001 : 0.5)),
  );
}

/**
 * "Make-good: yes" on all of a priced deal's videos says that its contract has such a clause, not
 * that they are free. The column is then ignored.
 * @param {SheetEntry[]} entries are changed
 * @param {Column[]} columns
 */
export function settleMakeGoods(entries, columns) {
  const [column] = withRole(columns, 'makeGoods');
  if (
    !column ||
    isSettled(column) ||
    !entries.some(({ terms }) => hasPrice(terms) && terms.makeGoods?.length === terms.videos.length)
  )
    return;
  for (const { terms } of entries) delete terms.makeGoods;
  column.role = null;
}
