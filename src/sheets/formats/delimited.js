import { CsvError, parse } from 'csv-parse/sync';
import { parseVideo } from '../../networks/links.js';
import { badEntries } from '../../platform/problems.js';
import { MAX_COLUMNS, createBudget, textCell } from './grid.js';

/** @import { Row } from './grid.js' */

/** On a tie the earlier wins: a comma is the likeliest to be part of a value. */
const DELIMITERS = ['\t', ';', '|', ','];

const DIALECT = {
  record_delimiter: ['\r\n', '\n', '\r'],
  relax_column_count: true,
  skip_empty_lines: true,
  ltrim: true,
};

/**
 * Reads CSV, TSV or a plain list.
 * @param {string} text
 * @returns {Row[]}
 */
export function readDelimited(text) {
  // Excel obeys this line and does not show it, so it has no row number.
  const declared = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\n|\r)/i.exec(text);
  const body = declared ? text.slice(declared[0].length) : text;
  const delimiter = declared?.[1] ?? sniffDelimiter(body);
  try {
    return readRows(body, delimiter, false);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  try {
    return readRows(body, delimiter, true);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw openQuote(Number(error.records) + Number(error.empty_lines) + 1);
  }
}

/** @param {number} row */
const openQuote = (row) =>
  badEntries('invalid_sheet', [
    {
      row,
      value: '"',
      reason: 'a quotation mark opens a cell and is not closed; close or remove it',
    },
  ]);

/**
 * @param {string} text
 * @param {string} delimiter
 * @param {boolean} strayQuotes whether a quotation mark may stand inside a value
 */
function readRows(text, delimiter, strayQuotes) {
  const budget = createBudget();
  /** @type {Row[]} */
  const rows = [];
  parse(text, {
    ...DIALECT,
    delimiter,
    relax_quotes: strayQuotes,
    // Past the limit the rest of a line stays one field, so a line of separators costs little.
    ignore_last_delimiters: MAX_COLUMNS + 1,
    on_record(fields, { records, empty_lines }) {
      const number = records + empty_lines;
      if (strayQuotes && fields.some((field) => field[0] === '"' && /[\r\n]/.test(field))) {
        throw openQuote(number);
      }
      const cells = fields.map(textCell);
      cells.length = cells.findLastIndex(Boolean) + 1;
      budget.check(records, cells.length);
      budget.spend(cells.length);
      if (cells.length > 0) rows.push({ number, cells, width: fields.length });
      return null;
    },
  });
  return rows;
}

/**
 * The separator that splits the most lines, and splits them most evenly.
 * @param {string} text
 */
function sniffDelimiter(text) {
  const sample = text.slice(0, 65_536);
  const words = sample.split(/[\s,;|]+/, 50).filter(Boolean);
  // A list of nothing but videos has no columns, however many stand on one line.
  if (words.every((word) => /\d|\//.test(word) && 'id' in parseVideo(word))) return '\0';

  const scores = DELIMITERS.map((delimiter) => {
    const records = parse(sample, {
      ...DIALECT,
      delimiter,
      relax_quotes: true,
      skip_records_with_error: true,
      to: 50,
    });
    const widths = records.map((fields) => fields.length).filter((width) => width > 1);
    const alike = widths.map((width) => widths.filter((other) => other === width).length);
    return (widths.length + Math.max(0, ...alike)) / Math.max(1, records.length);
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))];
}
