import { Problem } from '../../platform/problems.js';

/** @import { Sign } from '../cells/currencies.js' */

export const MAX_ROWS = 200_000;
export const MAX_COLUMNS = 702;
const MAX_CELLS = 3_000_000;

/**
 * A cell that is not blank. Only XLSX has the members after `raw`.
 * @typedef {object} Cell
 * @property {string} text trimmed
 * @property {string} [raw] the text as written, where trimming changed it
 * @property {number} [number]
 * @property {boolean} [from1904] whether its number, if it stands for a day, counts from 1904
 * @property {number} [date] the date and time shown, as milliseconds if that were UTC
 * @property {boolean} [dateAlone] whether that is a whole day, in a format with no time of day
 * @property {string} [symbol] the text that its number format adds, such as a currency sign
 * @property {Sign} [sign] what its number format says of its currency
 * @property {boolean} [struck] whether any of it is struck through
 * @property {boolean} [uncomputed] whether it is a formula with no saved value
 * @property {string} [link] the hyperlink behind it
 * @property {number} [mergedFrom] the row above whose merged cell covers this one
 * @property {Cell[][]} [pairs] in any format, a list that was gathered from several columns
 * @property {number} [scale] in any format, what the user says to multiply its number by
 */

/**
 * A row that is not blank.
 * @typedef {object} Row
 * @property {number} number as the spreadsheet shows it
 * @property {(Cell | undefined)[]} cells
 * @property {number} [width] in CSV, how many fields the line has, blank ones included
 * @property {boolean} [hidden]
 * @property {{ code: string, reason: string }} [leftOut] why it is not read, whatever it holds
 * @property {string[]} [unused] in a message, why each of its other links is no post
 * @property {{ index: number, text: string }[]} [unread] its cells that may hold an amount, and are not read as one
 * @property {boolean} [kept] whether the user has said that it is to be read
 */

/**
 * A file that is not XLSX has its `text`, and `assumed` if nothing named that text's encoding.
 * @typedef {{ name: string | null, hidden: boolean, text?: string, assumed?: boolean, read: () => Row[] }} Worksheet
 */

/**
 * @param {string} raw
 * @returns {Cell | undefined}
 */
export function textCell(raw) {
  const text = raw.trim();
  if (text === '') return undefined;
  return text === raw ? { text } : { text, raw };
}

/**
 * @param {number} index from 0
 * @returns {string}
 */
export function columnLetter(index) {
  return (
    (index >= 26 ? columnLetter(Math.floor(index / 26) - 1) : '') +
    String.fromCharCode(65 + (index % 26))
  );
}

/** @param {string} letters in capitals */
export function columnIndex(letters) {
  let index = 0;
  for (const letter of letters) index = index * 26 + letter.charCodeAt(0) - 64;
  return index - 1;
}

/** @param {Row} row */
export function filledCells(row) {
  return row.cells.filter((cell) => cell !== undefined);
}

/** @type {(row: Row, header: Row | undefined) => boolean} */
export function repeatsHeader({ cells }, header) {
  return (
    cells.length === header?.cells.length &&
    header.cells.every((cell, index) => cell?.text === cells[index]?.text)
  );
}

/**
 * A cell as its spreadsheet shows it, near enough.
 * @param {Cell} cell
 */
export function shownText({ text, date, dateAlone, symbol }) {
  if (date !== undefined) return dateAlone ? text.slice(0, 10) : text.replace('T', ' ');
  return symbol ? `${text} ${symbol}` : text;
}

/** What people write in a cell that has no value, or none yet. */
const PLACEHOLDER =
  /^(?:[-–—_=.?*\s]+|n\/?a|n\.a\.|none|null|nil|t\.?b\.?[acd]\.?|pending|unknown|hidden)$/i;

/** @param {Cell | undefined} cell */
export function valued(cell) {
  return cell && !PLACEHOLDER.test(cell.text) ? cell : undefined;
}

/** Whether it says that there is no value, rather than none yet. @param {Cell | undefined} cell */
export function saysNone(cell) {
  return /^(?:[-–—]+|n\/?a|n\.a\.|none|nil)$/i.test(cell?.text ?? '');
}

/** @param {string} limit */
export function tooLarge(limit) {
  return new Problem(
    'too_large',
    `The sheet has more than ${limit}. Remove what is not needed, or split it.`,
  );
}

/** Counts what one file makes the reader hold, and refuses it past the limits. */
export function createBudget() {
  let cells = 0;
  return {
    /** @param {number} count */
    spend(count) {
      cells += count;
      if (cells > MAX_CELLS) throw tooLarge(`${MAX_CELLS.toLocaleString('en')} cells`);
    },
    /**
     * @param {number} rows
     * @param {number} columns
     */
    check(rows, columns) {
      if (rows > MAX_ROWS) throw tooLarge(`${MAX_ROWS.toLocaleString('en')} rows`);
      if (columns > MAX_COLUMNS) throw tooLarge(`${MAX_COLUMNS} columns`);
    },
  };
}

/** @typedef {ReturnType<typeof createBudget>} Budget */
