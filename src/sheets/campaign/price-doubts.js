// Columns of prices that can mean two things, whatever their headings.
import { hasPrice } from '../../deals/pricing.js';
import { TERMS } from '../../deals/terms.js';
import { columnName } from '../cells/naming.js';
import { numbersIn } from '../cells/numbers.js';
import { videoReader } from '../cells/videos.js';
import { valued } from '../formats/grid.js';
import { indexesOf, isSettled, propose, withRole } from '../mapping/columns.js';
import { headingKey, isPerView } from '../mapping/headings.js';
import { question } from '../questions.js';
import { skipCheck } from '../row-kinds.js';

/** @import { Memory } from '../answers.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Doubt } from '../mapping/mapping.js' */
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
 * @returns {Doubt[]}
 */
export function priceDoubts(table, columns) {
  const [fee] = withRole(columns, 'fee');
  const [each, rate] = ['feePerVideo', 'cpm'].map((role) => columnFor(columns, role));
  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const skipOf = skipCheck(table, columns);
  /** @param {(row: Row) => unknown} test */
  const rowWith = (test) => table.rows.find((row) => test(row) && !skipOf(row, readVideos(row)));
  /** @type {Doubt[]} */
  const doubts = [];

  // Some sheets have one column of prices, and another that says which of them are CPMs.
  const byViews = rowWith(
    (row) =>
      isFilled(row, fee) &&
      !isFilled(row, rate) &&
      row.cells.some((cell) => BY_VIEWS.test(cell?.text ?? '')),
  );
  if (byViews) {
    const detail = `Row ${byViews.number} is marked as paid by views, so ${columnName(fee)} may hold its rate rather than a flat fee. Move rates to a column headed "CPM", or say whether this one holds fees`;
    doubts.push({
      columns: [fee],
      key: 'by views',
      question: question(detail, 'feeColumn', [fee.column, 'none']),
    });
  }

  // Beside a fee, a fee for each video is often only that fee divided up.
  const twice = each && rowWith((row) => isFilled(row, each) && isFilled(row, fee));
  if (twice) {
    propose(each, null);
    const detail = `Row ${twice.number} has a fee, and also an amount in ${columnName(each)}. Say whether that column is paid on top of the fee`;
    const key = rowWith((row) => isFilled(row, each) && !isFilled(row, fee))
      ? 'per video, and alone'
      : 'per video';
    doubts.push({
      columns: [each, fee],
      key,
      question: question(detail, 'feePerVideoColumn', [each.column, 'none']),
    });
  }

  if (!rate || headingKey(rate.heading ?? '').startsWith(headingKey(TERMS.cpm.heading)))
    return doubts;
  /** @param {Row} row */
  const hasFee = (row) =>
    isFilled(row, fee) || (each?.role === 'feePerVideo' && isFilled(row, each));
  const rated = table.rows.filter((row) => numbersIn(row.cells[rate.index]).some(Boolean));
  const both = rowWith((row) => isFilled(row, rate) && hasFee(row));
  const alone = rowWith((row) => numbersIn(row.cells[rate.index]).some(Boolean) && !hasFee(row));
  // An answer that a CPM is not paid says nothing of a row that has no other price.
  if (!both && (rate.role || !alone)) return doubts;
  const isWorkedOut =
    !alone &&
    fee &&
    (/^cost per view/i.test(rate.heading ?? '') ||
      withRole(columns, null).some((views) =>
        rated.every(
          (row) => divides(row, [fee, views, rate], rated.length) || skipOf(row, readVideos(row)),
        ),
      ));
  if (!alone) propose(rate, null);
  if (isWorkedOut && !rate.role) return doubts;
  const detail = both
    ? `Row ${both.number} has both a fee and a CPM. The CPM in ${columnName(rate)} could be a rate that is paid on top of the fee, or only worked out from the fee`
    : `Row ${alone?.number} has a CPM and no fee, but the CPM in ${columnName(rate)} was said not to be paid`;
  const key = isWorkedOut ? 'cpm that fits the fee' : alone ? 'cpm, and alone' : 'cpm';
  return [
    ...doubts,
    { columns: [rate], key, question: question(detail, 'cpm', ['rate', 'ignore']) },
  ];
}

/**
 * Whether a row's rate is its fee divided by its views: to the cent, or in several rows to the unit.
 * @type {(row: Row, columns: Column[], rowCount: number) => boolean}
 */
function divides({ cells }, columns, rowCount) {
  const [fees, counts, rates] = columns.map(({ index }) => numbersIn(cells[index]));
  const per = isPerView(columns[2].heading) ? 1 : 1000;
  const results = fees.flatMap((amount) => counts.map((count) => (amount / count) * per));
  return rates.some((rate) => {
    const margin = Number.isInteger(rate) && rowCount > 1 ? 0.5 : 0.005;
    return results.some((result) => Math.abs(result - rate) <= margin + 1e-9);
  });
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
