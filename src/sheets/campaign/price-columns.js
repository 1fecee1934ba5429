// Columns of prices that can mean two things.
import { videosExpected } from '../../deals/deliverables.js';
import { hasPrice } from '../../deals/pricing.js';
import { TERMS } from '../../deals/terms.js';
import { numbersIn } from '../cells/numbers.js';
import { columnName, question } from '../cells/question.js';
import { videoReader } from '../cells/videos.js';
import { indexesOf } from '../columns.js';
import { valued } from '../formats/grid.js';
import { campaignVocabulary, headingKey, isPerView } from '../headings.js';
import { skipCheck } from '../row-kinds.js';
import { warning } from '../warnings.js';

/** @import { ColumnReport } from '../cells/question.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Row } from '../formats/grid.js' */
/** @import { Table } from '../table.js' */
/** @import { SheetEntry } from './merge.js' */

const BY_VIEWS =
  /^(?:paid )?(?:cpm|cpv|per (?:view|mille|(?:1k|1,?000|thousand) views))(?:[ -]\(?(?:deal|based|only|capped|with cap)\)?)?$/i;

/**
 * Some sheets have one column of prices, and another that says which of them are CPMs.
 * @param {Table} table
 * @param {ColumnReport[]} columns
 */
export function checkFeeIsFlat({ rows, exported }, columns) {
  const [fee] = indexesOf(columns, 'fee');
  const cpm = columns.findIndex(({ heading }) => campaignVocabulary(heading ?? '')?.role === 'cpm');
  if (fee === undefined || exported) return;
  const byViews = rows.find(
    ({ cells }) =>
      valued(cells[fee]) &&
      !valued(cells[cpm]) &&
      cells.some((cell) => BY_VIEWS.test(cell?.text ?? '')),
  );
  if (!byViews) return;
  throw question(
    `Row ${byViews.number} is marked as paid by views, so ${columnName(columns[fee])} may hold its rate rather than a flat fee. Move rates to a column headed "CPM", or say whether this one holds fees`,
    'feeColumn',
    [columns[fee].column, 'none'],
    { columns },
  );
}

/**
 * Beside a fee, a fee for each video is often only that fee divided up.
 * @param {Table} table
 * @param {ColumnReport[]} columns
 * @param {Choices} chosen
 */
export function settleFeePerVideo({ rows, exported }, columns, chosen) {
  const [[each], [fee]] = [indexesOf(columns, 'feePerVideo'), indexesOf(columns, 'fee')];
  const both = !exported && rows.find(({ cells }) => valued(cells[each]) && valued(cells[fee]));
  if (!both) return;
  // Whoever has named the column of fees has said which of the two is paid.
  if (chosen.feeColumn) return void (columns[each].role = null);
  throw question(
    `Row ${both.number} has a fee, and also an amount in ${columnName(columns[each])}. Say whether that column is paid on top of the fee`,
    'feePerVideoColumn',
    [columns[each].column, 'none'],
    { columns },
  );
}

/**
 * Takes the CPM column's role away where it is only worked out from the fee.
 * @param {Table} table
 * @param {ColumnReport[]} columns
 * @param {string | undefined} chosen
 * @param {string | undefined} remembered
 * @returns {number | undefined} the column, if it has lost its role
 */
export function settleCpm(table, columns, chosen, remembered) {
  const [cpm] = indexesOf(columns, 'cpm');
  const fees = [...indexesOf(columns, 'fee'), ...indexesOf(columns, 'feePerVideo')];
  if (cpm === undefined) return;
  const paid = headingKey(columns[cpm].heading ?? '') === headingKey(TERMS.cpm.headings[0]);
  const meaning = chosen ?? (paid ? 'rate' : fees.length === 0 ? undefined : remembered);
  function ignore() {
    columns[cpm].role = null;
    return cpm;
  }
  if (meaning) return meaning === 'ignore' ? ignore() : undefined;

  const readVideos = videoReader(table.rows, indexesOf(columns, 'video'));
  const skipOf = skipCheck(table, columns);
  const both = table.rows.find(
    (row) =>
      valued(row.cells[cpm]) &&
      fees.some((fee) => valued(row.cells[fee])) &&
      !skipOf(row, readVideos(row)),
  );
  if (!both) return;
  if (isPerView(columns[cpm].heading ?? '') && isWorkedOut(table, columns, cpm, fees[0]))
    return ignore();
  throw question(
    `Row ${both.number} has both a fee and a CPM. The CPM in ${columnName(columns[cpm])} could be a rate that is paid on top of the fee, or only worked out from the fee`,
    'cpm',
    ['rate', 'ignore'],
    { columns },
  );
}

/**
 * Whether a column of prices for one view only reports what each fee has come to: it is headed as a
 * cost, or is the fee divided by another column.
 * @type {(table: Table, columns: ColumnReport[], rate: number, fee: number) => boolean}
 */
function isWorkedOut({ rows }, columns, rate, fee) {
  const rated = rows.filter(({ cells }) => numbersIn(cells[rate]).some(Boolean));
  if (!rated.every(({ cells }) => valued(cells[fee]))) return false;
  if (headingKey(columns[rate].heading ?? '').startsWith('cost')) return true;
  /**
   * To the cent, as such a column is shown.
   * @type {(cells: Row['cells'], views: number) => boolean}
   */
  const divides = (cells, views) =>
    numbersIn(cells[fee]).some((amount) =>
      numbersIn(cells[views]).some((count) =>
        numbersIn(cells[rate]).some((each) => Math.abs(amount / count - each) <= 0.005),
      ),
    );
  return indexesOf(columns, null).some((views) =>
    rated.every(({ cells }) => divides(cells, views)),
  );
}

/**
 * "Make-good: yes" on all of a priced deal's videos says that its contract has such a clause, not
 * that they are free. The column is then ignored.
 * @param {SheetEntry[]} entries are changed
 * @param {ColumnReport[]} columns
 */
export function settleMakeGoods(entries, columns) {
  if (
    !entries.some(({ terms }) => hasPrice(terms) && terms.makeGoods?.length === terms.videos.length)
  )
    return;
  for (const { terms } of entries) delete terms.makeGoods;
  columns[indexesOf(columns, 'makeGoods')[0]].role = null;
}

/**
 * Under "Fee ($/video)", a deal of several videos may cost the fee for each.
 * @param {SheetEntry[]} entries
 * @param {ColumnReport[]} columns
 */
export function perVideoWarnings(entries, columns) {
  const column = columns.find(
    ({ role, heading }) => role === 'fee' && /\/ ?video/i.test(heading ?? ''),
  );
  const rows = entries.flatMap(({ rows: [row], terms }) =>
    terms.fee && Math.max(terms.videos.length, videosExpected(terms)) > 1 ? row : [],
  );
  if (!column || rows.length === 0) return [];
  const what = `${columnName(column)} was read as one fee for all of a deal’s videos`;
  return [
    warning('unread_heading', {
      detail: `Row ${rows[0]} has several videos, and ${what}. Is it paid for each?`,
      flag: what,
      column: column.column,
      rows,
      answers: [
        { label: 'For each video', parameter: 'feePerVideoColumn', value: column.column },
        { label: 'Once', parameter: 'feeColumn', value: column.column },
      ],
    }),
  ];
}
