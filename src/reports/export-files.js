import { stringify } from 'csv-stringify/sync';
import { minorDigits } from '../platform/money.js';
import { isDateAlone } from '../platform/time.js';
import { escapeText, plainDigits } from '../sheets/formats/escaping.js';
import { escapeXlsxText, writeXlsx } from './xlsx-writer.js';
import {
  creatorWorksheet,
  evidenceWorksheet,
  summaryWorksheet,
  videoWorksheet,
} from './export-columns.js';

/** @import { XlsxCell } from './xlsx-writer.js' */
/** @import { ExportTable } from './export-table.js' */
/** @import { Report } from './report.js' */

/** @typedef {ExportTable['rows'][number][number]} ExportCell */

/**
 * A report whose lists come in parts. Each part is a report with some of one list.
 * @typedef {{ summary: Report } & Record<'videos' | 'creators' | 'deals', () => AsyncIterable<Report> | Report[]>} ReportParts
 */

/** @typedef {AsyncIterable<ExportTable>} TableParts at least one, and all with the same headings */

/** @type {(report: Report) => ReportParts} */
export function inOnePart(report) {
  const whole = () => [report];
  return { summary: report, videos: whole, creators: whole, deals: whole };
}

/** @type {<From, To>(parts: AsyncIterable<From> | From[], convert: (part: From) => To) => AsyncIterable<To>} */
async function* mapParts(parts, convert) {
  for await (const part of parts) yield convert(part);
}

/** @param {ReportParts} report */
function videoTables(report) {
  const listed = new Set();
  return mapParts(report.videos(), (part) => videoWorksheet(part, listed));
}

/**
 * The report by video.
 * @param {ReportParts} report
 */
export function reportCsv(report) {
  return tableCsv(videoTables(report));
}

export const CSV_DIALECT = {
  record_delimiter: 'windows',
  // Where Excel splits at semicolons, the rest of an unquoted title would start a new cell.
  quoted_match: /[;\t|\r\n]/,
};

/**
 * The byte-order mark makes Excel read it as UTF-8.
 * @param {TableParts} parts
 */
export async function tableCsv(parts) {
  /** @type {Buffer[]} */
  const chunks = [];
  for await (const { headings, rows } of parts) {
    const first = chunks.length === 0;
    const text = stringify(
      [...(first ? [headings] : []), ...rows.map((row) => row.map(csvField))],
      { ...CSV_DIALECT, bom: first },
    );
    chunks.push(Buffer.from(text));
  }
  return Buffer.concat(chunks);
}

/** @param {ExportCell} cell */
function csvField({ kind, value }) {
  if (value == null) return '';
  if (kind === 'time') return isDateAlone(value) ? value : new Date(value).toISOString();
  if (typeof value === 'string') return escapeText(value.replaceAll('\0', ''));
  return plainDigits(value);
}

/** @param {ReportParts} report */
export function reportXlsx(report) {
  const tables = {
    Summary: mapParts([report.summary], summaryWorksheet),
    Videos: videoTables(report),
    Creators: mapParts(report.creators(), creatorWorksheet),
    Deals: mapParts(report.deals(), evidenceWorksheet),
  };
  return tablesXlsx(tables, report.summary.collection.currency);
}

/**
 * @param {Record<string, TableParts>} tables by the name of their worksheet
 * @param {string | null} currency
 */
export function tablesXlsx(tables, currency) {
  const decimals = '0'.repeat(minorDigits(currency));
  const formats = {
    count: '#,##0',
    money: decimals ? `#,##0.${decimals}##` : '#,##0',
    ratio: '0.00%',
    number: '#,##0.00##',
    date: 'yyyy-mm-dd',
    time: 'yyyy-mm-dd hh:mm',
  };

  /** @type {(cell: ExportCell) => XlsxCell} */
  function xlsxCell({ kind, value }) {
    if (value == null) return null;
    if (kind === 'text' || kind === 'link') return escapeXlsxText(String(value));
    if (kind === 'time') {
      const format = isDateAlone(value) ? formats.date : formats.time;
      return { time: new Date(value).getTime(), format };
    }
    // A cost per view is a fraction of even a currency that has no minor unit.
    const fraction = kind === 'money' && !decimals && !Number.isInteger(value);
    return { number: Number(value), format: fraction ? '#,##0.00##' : formats[kind] };
  }

  /** @param {ExportTable} table */
  const cellsOf = ({ headings, rows }) => ({
    columns: headings.map((heading) => ({
      heading,
      width: /^(?:Video|Video link|Title|Value)$/.test(heading)
        ? 45
        : Math.max(heading.length + 3, 20),
    })),
    rows: rows.map((row) => row.map(xlsxCell)),
  });
  return writeXlsx(
    Object.entries(tables).map(([name, parts]) => ({ name, parts: mapParts(parts, cellsOf) })),
  );
}
