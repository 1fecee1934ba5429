import { Problem } from '../platform/problems.js';
import { looksLikeDate } from './cells/dates.js';
import { parseWritten } from './cells/numbers.js';
import { checkCharset } from './charsets.js';
import { holdsIds, isWordLike, linksToVideo, videosIn } from './cells/videos.js';
import { readDelimited } from './formats/delimited.js';
import { filledCells, valued } from './formats/grid.js';
import { openWorkbook } from './formats/workbook.js';
import { EXPORT_MARKS, headingKey } from './mapping/headings.js';
import { isProse, proseRows } from './prose.js';
import { columnName, question, quoted, refusal } from './questions.js';

/** @import { BadEntry } from '../platform/problems.js' */
/** @import { Choices } from './choices.js' */
/** @import { Cell, Row, Worksheet } from './formats/grid.js' */
/** @import { Column } from './mapping/columns.js' */
/** @import { SheetKind } from './mapping/mapping.js' */

/**
 * @typedef {object} Table
 * @property {string | null} sheet the worksheet's name
 * @property {Row | undefined} header
 * @property {(string | null)[]} headings one for each column
 * @property {Row[]} rows those below the header
 * @property {Skipped[]} above those above it that hold a video
 * @property {string[]} notes the titles above it, and the rows of a single cell below
 * @property {boolean} exported whether this service wrote it
 * @property {boolean} assumed whether its encoding is only assumed
 */

/** @typedef {{ row: number, code: string, reason: string }} Skipped */

/** @typedef {(text: string) => string | null | undefined} Vocabulary the role that a text suggests as a heading */

export const HEADER_SEARCH = 50;

/**
 * Finds the table in a file: its worksheet, its header and its rows.
 * @param {Uint8Array} bytes
 * @param {SheetKind} kind
 * @param {Choices} choices
 * @param {Choices} remembered
 * @param {string} [declared] the charset of the request's Content-Type
 * @returns {Table}
 */
export function findTable(bytes, kind, choices, remembered, declared) {
  /** A sentence, a link, an id or an error such as #NAME? is no heading. @type {Vocabulary} */
  const vocabulary = (text) => {
    const isShort = /^[^#/\d\s][^/\s]{0,30}(?: [^/\s]+){0,2}$/.test(text);
    const isId = holdsIds({ text }) && !isWordLike(text);
    return kind.listed(text)?.role ?? (isShort && !isId ? kind.synonyms(text) : null);
  };
  checkCharset(choices.charset);
  const worksheets = openWorkbook(bytes, [choices.charset, declared, remembered.charset]);
  /** @param {Worksheet} sheet */
  const read = (sheet) => toTable(sheet, sheet.read(), vocabulary);
  if (worksheets[0].name === null) {
    const chosen = Object.keys(choices).some((name) => name.endsWith('Column'));
    return chosen ? read(worksheets[0]) : tableOrProse(worksheets[0], vocabulary);
  }

  if (choices.sheet) return read(chosenWorksheet(worksheets, choices.sheet));

  const last = worksheetNamed(worksheets, remembered.sheet);
  const visible = worksheets.filter((sheet) => !sheet.hidden && sheet !== last);
  const tables = [];
  for (const sheet of last ? [last, ...visible] : visible) {
    const table = read(sheet);
    if (table.exported || (sheet === last && hasVideos(table))) return table;
    tables.push(table);
  }
  const candidates =
    [
      tables.filter(hasVideos),
      tables.filter((table) => table.header && headingScore(table.header, vocabulary) > 1),
    ].find((found) => found.length > 0) ?? [];
  if (candidates.length <= 1) return candidates[0] ?? tables[0] ?? read(worksheets[0]);
  throw whichWorksheet(candidates);
}

/** @type {(worksheets: Worksheet[], name: string | undefined) => Worksheet | undefined} */
const worksheetNamed = (worksheets, name) =>
  worksheets.find((sheet) => sheet.name?.trim().toLowerCase() === name?.trim().toLowerCase());

/**
 * @param {Worksheet[]} worksheets
 * @param {string} choice a name, or a number from 1
 */
export function chosenWorksheet(worksheets, choice) {
  const chosen = worksheetNamed(worksheets, choice) ?? worksheets[Number(choice) - 1];
  if (chosen) return chosen;
  const names = worksheets.map((sheet) => String(sheet.name));
  throw refusal([question(`There is no worksheet ${quoted(choice)}`, 'sheet', names)]);
}

/** @param {Table[]} candidates */
export function whichWorksheet(candidates) {
  const names = candidates.map((table) => String(table.sheet));
  return refusal([question('More than one worksheet could be the one to read', 'sheet', names)]);
}

/** @param {Cell} cell */
const isVideo = (cell) => linksToVideo(cell) || (holdsIds(cell) && !isWordLike(cell.text));

/** @param {Table} table */
const hasVideos = ({ rows }) => rows.some((row) => filledCells(row).some(isVideo));

/** @type {(row: Row, vocabulary: Vocabulary) => number} */
const headingScore = (row, vocabulary) =>
  new Set(filledCells(row).flatMap((cell) => vocabulary(cell.text) ?? [])).size;

/**
 * Whether a row holds a video, or a failed try at one, which must not pass for a title.
 * @param {Row} row
 * @param {Vocabulary} vocabulary
 */
const isData = (row, vocabulary) =>
  filledCells(row).some((cell) => {
    if (vocabulary(cell.text) && !cell.text.includes('/')) return false;
    if (isVideo(cell)) return true;
    const code = videosIn({ text: cell.text }).fault?.code ?? 'not_a_link';
    return code === 'bad_id'
      ? !isWordLike(cell.text) && !looksLikeDate(cell)
      : code !== 'not_a_link';
  });

/**
 * @param {Row[]} rows
 * @param {Vocabulary} vocabulary
 * @returns {number} the header's place in `rows`, or -1
 */
function findHeader(rows, vocabulary) {
  const top = rows.slice(0, HEADER_SEARCH);
  const firstData = top.findIndex((row) => isData(row, vocabulary));
  /** @param {Row} row */
  const countNumbers = (row) => filledCells(row).filter(({ text }) => parseWritten(text)).length;
  let best = -1;
  let bestScore = 0;
  top.forEach((row, place) => {
    if (filledCells(row).some((cell) => !cell.link && linksToVideo(cell))) return;
    // "Total" beside a number is a sum, though it could head a column.
    const score = headingScore(row, vocabulary) - 2 * countNumbers(row);
    const early = firstData < 0 || place < firstData;
    const wider = best < 0 || filledCells(row).length >= filledCells(top[best]).length;
    if (
      score > Math.max(bestScore, early ? 0 : 1) ||
      (early && score > 0 && score === bestScore && wider)
    ) {
      [best, bestScore] = [place, score];
    }
  });
  const end = firstData < 0 ? top.findIndex(countNumbers) : firstData;
  if (best >= 0 || end < 1) return best;
  // No heading is known, so take the widest row above the data, unless it is an id or has an amount.
  const widest = Math.max(...top.slice(0, end).map((row) => filledCells(row).length));
  const place = top.findIndex((row) => filledCells(row).length === widest);
  const [first, ...rest] = filledCells(top[place]);
  if (rest.some(({ text }) => parseWritten(text))) return -1;
  return widest === 1 && /^([\w-])\1{10}$|^[a-z]{11}$/.test(first.text) ? place - 1 : place;
}

/** @param {string} text */
export function refuseWrappedJson(text) {
  if (/[{,]\s*"(?:deals|videos|readings|orders)"\s*:\s*\[/.test(text.slice(0, 65_536)))
    throw new Problem(
      'invalid_sheet',
      'This is JSON with other text before it. Send the JSON alone.',
    );
}

/**
 * @param {Worksheet} sheet a text file
 * @param {Vocabulary} vocabulary
 * @returns {Table}
 */
function tableOrProse(sheet, vocabulary) {
  const { text = '' } = sheet;
  // Read as a message, it would give its links and lose its deals.
  refuseWrappedJson(text);
  /** @param {Row[]} rows */
  const isRunningText = (rows) =>
    !rows.slice(0, HEADER_SEARCH).some((row) => headingScore(row, vocabulary) > 1) && isProse(rows);
  // A quotation mark that a message leaves open is no fault, so this looks at the text without them.
  const opening = text.length > 65_536 ? text.slice(0, text.lastIndexOf('\n', 65_536) + 1) : text;
  const plain = opening.replace(/"(?<=(?:^|[,;\t|] *)")(?:[^"]|"")*"(?=[,;\t|]|$)|"/gm, (found) =>
    found.length > 1 ? found : '',
  );
  if (!isRunningText(readDelimited(plain))) return toTable(sheet, sheet.read(), vocabulary);
  return {
    ...toTable(sheet, [], vocabulary),
    headings: [null],
    rows: proseRows(text),
    assumed: false,
  };
}

/** @type {(sheet: Worksheet, all: Row[], vocabulary: Vocabulary) => Table} */
const toTable = (sheet, all, vocabulary) => tableUnder(sheet, all, findHeader(all, vocabulary));

/**
 * @param {Pick<Worksheet, 'name' | 'assumed'>} sheet
 * @param {Row[]} all its rows
 * @param {number} place that of the header among them, or -1
 * @returns {Table}
 */
export function tableUnder(sheet, all, place) {
  const header = place < 0 ? undefined : all[place];
  const top = all.slice(0, Math.max(0, place));
  const rows = all.slice(place + 1);
  const width = rows.reduce(
    (most, row) => Math.max(most, row.cells.length),
    header?.cells.length ?? 0,
  );

  // A heading of two rows leaves the lower one blank where it has a single name.
  const upper = place > 0 && filledCells(all[place - 1]).length > 1 ? all[place - 1] : undefined;
  const headings = Array.from(
    { length: width },
    (_, index) => (header?.cells[index] ?? upper?.cells[index])?.text.slice(0, 200) ?? null,
  );
  const keys = new Set(headings.map((heading) => headingKey(heading ?? '')));
  return {
    sheet: sheet.name,
    header,
    headings,
    rows,
    above: top
      .filter((row) => row.cells.some(linksToVideo))
      .map(({ number }) => ({
        row: number,
        code: 'above_header',
        reason: 'it is above the headings',
      })),
    notes: [...top, ...rows.filter((row) => row.cells.length === 1)].flatMap((row) =>
      filledCells(row).map(({ text }) => text),
    ),
    exported: EXPORT_MARKS.every((heading) => keys.has(headingKey(heading))),
    assumed: sheet.assumed ?? false,
  };
}

/** @type {(rows: Row[], index: number) => { row: number, cell: Cell }[]} */
export const entriesOf = (rows, index) =>
  rows.flatMap(({ number, cells }) => {
    const cell = valued(cells[index]);
    return cell ? { row: number, cell } : [];
  });

/** @type {(row: Row, column: Column | undefined, reason: string) => BadEntry} */
export const badCell = ({ number, cells }, column, reason) => ({
  row: number,
  column: column?.column,
  value: cells[column?.index ?? -1]?.text ?? null,
  reason: column ? `in ${columnName(column)}, ${reason}` : reason,
});

/**
 * Finds CSV rows with more fields than the header: an unquoted `1,500` shifts all that follows.
 * @param {Table} table
 * @returns {(row: Row) => string | undefined} the reason, for such a row
 */
export function overflowCheck({ header, rows }) {
  const width = header?.width ?? Infinity;
  const allWider = rows.every((row) => (row.width ?? 0) > width);
  return (row) => {
    if ((row.width ?? 0) <= width) return undefined;
    const split = row.cells.some(
      (cell, index) => /\d$/.test(cell?.text ?? '') && /^\d/.test(row.cells[index + 1]?.text ?? ''),
    );
    if (row.cells.length <= width && (allWider || !split)) return undefined;
    return `it has ${row.width} cells and the header has ${width}; put a value that holds the separator in quotation marks`;
  };
}
