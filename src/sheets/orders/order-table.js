// Finds the table in a file of orders. Of a text file it holds only the first rows.
import { Problem } from '../../platform/problems.js';
import { looksLikeDate } from '../cells/dates.js';
import { checkCharset } from '../charsets.js';
import { createRowCollector, scanDelimited } from '../formats/delimited.js';
import { filledCells } from '../formats/grid.js';
import { isZip, openText, openWorkbook } from '../formats/workbook.js';
import { SAMPLED_CELLS, isNumber } from '../mapping/columns.js';
import { unreadable } from '../questions.js';
import {
  HEADER_SEARCH,
  chosenWorksheet,
  refuseWrappedJson,
  tableUnder,
  whichWorksheet,
} from '../table.js';
import { isEmail } from './ids-and-codes.js';
import { MAX_ORDER_MB } from './limits.js';
import { ORDERS_SHEET } from './order-kinds.js';

/** @import { Choices } from '../choices.js' */
/** @import { Cell, Row, Worksheet } from '../formats/grid.js' */
/** @import { Table } from '../table.js' */

/** @typedef {Table & { header: Row, rowsAbove: Row[], pieces?: () => Iterable<string> }} OrderTable `pieces` give all of a text file */

/** An order has at least an id, a date and an amount. */
const FEWEST_CELLS = 3;

/**
 * How the bodies begin that are sent in place of a file by mistake.
 * @type {[RegExp, string][]}
 */
const WRONG_BODIES = [
  [
    /^--.+\r?\ncontent-disposition: *form-data/i,
    'This is a form with a file in it. Send the file itself as the body: with curl, use --data-binary @orders.csv in place of -F.',
  ],
  [/^\s*\[\s*[{\]]/, 'This is a JSON array. Send it as {"orders": […]}.'],
];

/** @param {Cell} cell */
const isValue = (cell) => isNumber(cell) || looksLikeDate(cell) || isEmail(cell);

/**
 * Headings are remembered, so a row with a buyer in it must never pass for them.
 * @param {Row[]} rows
 * @returns {number} the header's place in `rows`, or -1
 */
function findHeader(rows) {
  let best = -1;
  let bestScore = 0;
  for (const [place, row] of rows.slice(0, HEADER_SEARCH).entries()) {
    const cells = filledCells(row);
    if (cells.length < FEWEST_CELLS) continue;
    if (cells.some(isValue)) {
      if (best >= 0 && cells.filter(isValue).length > 1) break;
      continue;
    }
    const known = cells.filter(({ text }) => ORDERS_SHEET.synonyms(text) !== undefined);
    const score = cells.length + known.length;
    if (score > bestScore) [best, bestScore] = [place, score];
  }
  return best;
}

/** @type {(sheet: Pick<Worksheet, 'name' | 'assumed'>, rows: Row[]) => OrderTable[]} none if it has no header */
function tablesIn(sheet, rows) {
  const place = findHeader(rows);
  if (place < 0) return [];
  const rowsAbove = rows.slice(0, place);
  // A note below the header may be a buyer's.
  const notes = rowsAbove.flatMap((row) => filledCells(row).map(({ text }) => text));
  const header = rows[place];
  // Cells past the end of a CSV file's header have shifted, and make no column.
  const within = rows.map((row) =>
    header.width ? { ...row, cells: row.cells.slice(0, header.width) } : row,
  );
  return [{ ...tableUnder(sheet, within, place), header, rowsAbove, notes }];
}

/** @type {(bytes: Uint8Array, choices: Choices) => OrderTable[]} */
function tablesInWorkbook(bytes, { sheet: choice }) {
  if (bytes.length > MAX_ORDER_MB.workbook * 2 ** 20) {
    throw new Problem(
      'too_large',
      `A workbook can be at most ${MAX_ORDER_MB.workbook} MB. Save it as CSV, or unpack it if it is a ZIP file.`,
    );
  }
  const worksheets = openWorkbook(bytes, [], '');
  const wanted = choice
    ? [chosenWorksheet(worksheets, choice)]
    : worksheets.filter(({ hidden }) => !hidden);
  return wanted.flatMap((sheet) => tablesIn(sheet, sheet.read()));
}

/** @type {(bytes: Uint8Array, charsets: (string | undefined)[]) => Promise<OrderTable[]>} */
async function tablesInText(bytes, charsets) {
  const { assumed, pieces } = openText(bytes, charsets);
  const [opening = ''] = pieces();
  refuseWrappedJson(opening);
  const { rows } = await scanDelimited(pieces, () => {
    const collector = createRowCollector();
    return { ...collector, isFull: () => collector.rows.length > HEADER_SEARCH + SAMPLED_CELLS };
  });
  return tablesIn({ name: null, assumed }, rows).map((table) => ({ ...table, pieces }));
}

/**
 * @param {Uint8Array} bytes
 * @param {Choices} choices
 * @param {string} [declared] the charset of the request's Content-Type
 * @returns {Promise<OrderTable>}
 */
export async function findOrderTable(bytes, choices, declared) {
  checkCharset(choices.charset);
  const opening = new TextDecoder().decode(bytes.subarray(0, 300));
  const wrong = WRONG_BODIES.find(([start]) => start.test(opening));
  if (wrong) throw unreadable(wrong[1]);
  const tables = isZip(bytes)
    ? tablesInWorkbook(bytes, choices)
    : await tablesInText(bytes, [choices.charset, declared]);
  if (tables.length > 1) throw whichWorksheet(tables);
  if (tables.length === 1) return tables[0];
  throw unreadable(
    'The file has no row of headings at its top. Put one above the orders, such as Order, Date, Code, Net, Currency. If sorting has moved it down, move it back.',
  );
}
