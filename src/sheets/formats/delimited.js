import { finished } from 'node:stream/promises';
import { promisify } from 'node:util';
import { Parser } from 'csv-parse';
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

/** An unclosed quotation mark would otherwise make one cell of the rest of a large file. */
const LONGEST_RECORD = 2 ** 20;

/** @typedef {(fields: string[], number: number, records: number) => void} TakeRecord `number` is the row's, as a spreadsheet shows it */

/**
 * Reads CSV, TSV or a plain list.
 * @param {string} text
 * @returns {Row[]}
 */
export function readDelimited(text) {
  const { body, delimiter } = findDelimiter(text);
  try {
    return readRows(body, delimiter, false);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
  }
  try {
    return readRows(body, delimiter, true);
  } catch (error) {
    throw explained(error);
  }
}

/**
 * Reads the same a piece at a time, and holds only what a collector keeps of each record.
 * @template {{ take: TakeRecord, isFull?: () => boolean }} Collector
 * @param {() => Iterable<string>} pieces
 * @param {() => Collector} createCollector is called again if the text has to be read again
 * @returns {Promise<Collector>}
 */
export async function scanDelimited(pieces, createCollector) {
  /** @param {boolean} strayQuotes */
  async function scan(strayQuotes) {
    const collector = createCollector();
    const [opening = ''] = pieces();
    const { body, delimiter } = findDelimiter(opening);
    const options = parserOptions(delimiter, strayQuotes, collector.take);
    const parser = new Parser({ ...options, max_record_size: LONGEST_RECORD });
    // A failure also reaches the write that caused it.
    parser.on('error', () => {}).resume();
    /** @type {(text: string) => Promise<unknown>} */
    const write = promisify(parser.write.bind(parser));
    let isFirst = true;
    for (const piece of pieces()) {
      await write(isFirst ? body : piece);
      isFirst = false;
      if (collector.isFull?.()) return collector;
    }
    await finished(parser.end());
    return collector;
  }
  return scan(false)
    .catch((error) => (error instanceof CsvError ? scan(true) : Promise.reject(error)))
    .catch((error) => Promise.reject(explained(error)));
}

/** @param {string} text */
function findDelimiter(text) {
  // Excel obeys this line and does not show it, so it has no row number.
  const declared = /^"?sep=([^"\r\n])"?[,;\t]*(?:\r\n|\n|\r)/i.exec(text);
  const body = declared ? text.slice(declared[0].length) : text;
  return { body, delimiter: declared?.[1] ?? sniffDelimiter(body) };
}

/** @param {unknown} error */
function explained(error) {
  if (!(error instanceof CsvError)) return error;
  const row = Number(error.records) + Number(error.empty_lines) + 1;
  if (error.code !== 'CSV_MAX_RECORD_SIZE') return openQuote(row);
  const reason = `it is longer than ${LONGEST_RECORD / 2 ** 20} MB; shorten its longest cell, or close a quotation mark that is left open`;
  return badEntries('invalid_sheet', [{ row, value: null, reason }]);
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
 * @param {string} delimiter
 * @param {boolean} strayQuotes whether a quotation mark may stand inside a value
 * @param {TakeRecord} take
 * @returns {import('csv-parse').Options}
 */
function parserOptions(delimiter, strayQuotes, take) {
  return {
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
      take(fields, number, records);
      return null;
    },
  };
}

/**
 * @param {string[]} fields
 * @param {number} number
 * @returns {Row}
 */
export function rowOfFields(fields, number) {
  const cells = fields.map(textCell);
  cells.length = cells.findLastIndex(Boolean) + 1;
  return { number, cells, width: fields.length };
}

/** Keeps every row that is not blank, within the limits of a sheet. */
export function createRowCollector() {
  const budget = createBudget();
  /** @type {Row[]} */
  const rows = [];
  /** @type {TakeRecord} */
  function take(fields, number, records) {
    const row = rowOfFields(fields, number);
    budget.check(records, row.cells.length);
    budget.spend(row.cells.length);
    if (row.cells.length > 0) rows.push(row);
  }
  return { rows, take };
}

/** @type {(text: string, delimiter: string, strayQuotes: boolean) => Row[]} */
function readRows(text, delimiter, strayQuotes) {
  const { rows, take } = createRowCollector();
  parse(text, parserOptions(delimiter, strayQuotes, take));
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
