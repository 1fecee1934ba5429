import { promisify } from 'node:util';
import { constants, crc32, deflateRaw } from 'node:zlib';
import { Zip } from 'fflate';
import { Problem } from '../platform/problems.js';
import { DAY } from '../platform/time.js';
import { unescapeText } from '../sheets/formats/escaping.js';

/** @typedef {string | null | { number: number, format: string } | { time: number, format: string }} XlsxCell */

/**
 * @typedef {object} XlsxSheet
 * @property {string} name plain letters
 * @property {AsyncIterable<{ columns: { heading: string, width: number }[], rows: XlsxCell[][] }>} parts
 *   at least one, and all with the same columns
 */

const MOST_ROWS = 1_048_576;
const DAYS_BEFORE_1970 = 25_569;
const [BOLD, FIRST_FORMAT_STYLE, FIRST_FORMAT_ID] = [1, 2, 164];

const SCHEMAS = 'http://schemas.openxmlformats.org';
const MAIN = `xmlns="${SCHEMAS}/spreadsheetml/2006/main"`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';
const PROLOG = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>';

const deflate = promisify(deflateRaw);

/** With room for all its output, zlib compresses a part without coming back to the event loop. */
const PART = { finishFlush: constants.Z_SYNC_FLUSH, chunkSize: 2 ** 18 };

/** @param {string} text */
const escapeXml = (text) => text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** @type {(index: number) => string} A, B, … Z, AA */
const columnName = (index) =>
  (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') +
  String.fromCharCode(65 + (index % 26));

/**
 * @param {XlsxSheet} sheet
 * @param {(format: string) => number} styleOf
 */
async function* worksheetXml({ name, parts }, styleOf) {
  let count = 0;
  /** @type {string[]} */
  let letters = [];
  /** @type {(cells: XlsxCell[], textStyle?: string) => string} */
  function rowXml(cells, textStyle = '') {
    if (++count > MOST_ROWS)
      throw new Problem(
        'too_large',
        `"${name}" has more rows than a worksheet can hold. Ask for CSV.`,
      );
    let xml = `<row r="${count}">`;
    for (let index = 0; index < cells.length; index++) {
      const cell = cells[index];
      if (cell === null) continue;
      const start = `<c r="${letters[index]}${count}"`;
      if (typeof cell === 'string')
        xml += `${start}${textStyle} t="inlineStr"><is><t xml:space="preserve">${escapeXml(cell)}</t></is></c>`;
      else {
        const value = 'time' in cell ? cell.time / DAY + DAYS_BEFORE_1970 : cell.number;
        xml += `${start} s="${styleOf(cell.format)}"><v>${value}</v></c>`;
      }
    }
    return `${xml}</row>`;
  }

  for await (const { columns, rows } of parts) {
    if (count === 0) {
      letters = columns.map((_, index) => columnName(index));
      const widths = columns.map(
        ({ width }, n) => `<col min="${n + 1}" max="${n + 1}" width="${width}" customWidth="1"/>`,
      );
      const frozen = '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/>';
      yield `${PROLOG}<worksheet ${MAIN}><sheetViews><sheetView workbookViewId="0">${frozen}</sheetView></sheetViews><cols>${widths.join('')}</cols><sheetData>`;
      yield rowXml(
        columns.map(({ heading }) => heading),
        ` s="${BOLD}"`,
      );
    }
    yield rows.map((cells) => rowXml(cells)).join('');
  }
  yield '</sheetData></worksheet>';
}

/** @param {string[]} formats */
function stylesXml(formats) {
  const font = (/** @type {string} */ weight) =>
    `<font>${weight}<sz val="12"/><name val="Calibri"/></font>`;
  const codes = formats.map(
    (code, n) => `<numFmt numFmtId="${FIRST_FORMAT_ID + n}" formatCode="${escapeXml(code)}"/>`,
  );
  const styles = formats.map(
    (_, n) => `<xf numFmtId="${FIRST_FORMAT_ID + n}" fontId="0" applyNumberFormat="1"/>`,
  );
  return [
    `<styleSheet ${MAIN}>`,
    codes.length > 0 ? `<numFmts count="${codes.length}">${codes.join('')}</numFmts>` : '',
    `<fonts count="2">${font('')}${font('<b/>')}</fonts>`,
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill></fills>',
    '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0"/></cellStyleXfs>',
    `<cellXfs count="${FIRST_FORMAT_STYLE + styles.length}"><xf numFmtId="0" fontId="0"/><xf numFmtId="0" fontId="1" applyFont="1"/>${styles.join('')}</cellXfs>`,
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles>',
    '</styleSheet>',
  ].join('');
}

/** @param {[kind: string, path: string][]} targets */
const relationsXml = (targets) =>
  `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${targets
    .map(
      ([kind, path], n) => `<Relationship Id="r${n}" Type="${RELATION}/${kind}" Target="${path}"/>`,
    )
    .join('')}</Relationships>`;

/**
 * The files that tie the worksheets together.
 * @param {string[]} names
 * @param {[kind: string, path: string][]} targets the worksheets first
 */
function indexFiles(names, targets) {
  const types = [['sheet.main', 'workbook.xml'], ...targets].map(
    ([kind, path]) => `<Override PartName="/xl/${path}" ContentType="${TYPE}.${kind}+xml"/>`,
  );
  const sheets = names.map((name, n) => `<sheet name="${name}" sheetId="${n + 1}" r:id="r${n}"/>`);
  return {
    '[Content_Types].xml': `<Types xmlns="${SCHEMAS}/package/2006/content-types"><Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/><Default Extension="xml" ContentType="application/xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relationsXml([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': `<workbook ${MAIN} xmlns:r="${RELATION}"><bookViews><workbookView/></bookViews><sheets>${sheets.join('')}</sheets></workbook>`,
    'xl/_rels/workbook.xml.rels': relationsXml(targets),
  };
}

/**
 * A workbook whose rows are compressed as they come. Each sheet has a bold, frozen row of headings.
 * @param {XlsxSheet[]} sheets
 */
export async function writeXlsx(sheets) {
  /** @type {Uint8Array[]} */
  const chunks = [];
  const zip = new Zip((error, chunk) => {
    if (error) throw error;
    chunks.push(chunk);
  });

  /**
   * zlib, several times faster than fflate's own compression, works on one part while the next is made.
   * @param {string} filename
   * @param {AsyncIterable<string> | string[]} texts
   */
  async function addFile(filename, texts) {
    /** @type {import('fflate').ZipInputFile} */
    const file = { filename, compression: 8, size: 0, crc: 0 };
    zip.add(file);
    let before = Promise.resolve(Buffer.alloc(0));
    for await (const text of texts) {
      const bytes = Buffer.from(text);
      if (bytes.length === 0) continue;
      file.size += bytes.length;
      file.crc = crc32(bytes, file.crc);
      // A copy, which lets go of the room that was not needed.
      file.ondata?.(null, Buffer.from(await before), false);
      before = deflate(bytes, PART);
    }
    file.ondata?.(null, Buffer.concat([await before, await deflate('')]), true);
  }

  /** @type {[string, string][]} */
  const targets = sheets.map((_, n) => ['worksheet', `worksheets/sheet${n + 1}.xml`]);
  const index = indexFiles(
    sheets.map(({ name }) => name),
    [...targets, ['styles', 'styles.xml']],
  );
  for (const [path, xml] of Object.entries(index)) await addFile(path, [PROLOG + xml]);

  /** @type {string[]} */
  const formats = [];
  /** @param {string} format */
  const styleOf = (format) =>
    FIRST_FORMAT_STYLE +
    (formats.includes(format) ? formats.indexOf(format) : formats.push(format) - 1);
  for (const [n, sheet] of sheets.entries())
    await addFile(`xl/${targets[n][1]}`, worksheetXml(sheet, styleOf));
  await addFile('xl/styles.xml', [PROLOG + stylesXml(formats)]);
  zip.end();
  return Buffer.concat(chunks);
}

/**
 * A text cell of an XLSX file never runs, so it needs the apostrophe only to survive importing.
 * What XML cannot carry is written in the format's own `_xHHHH_` form.
 * @param {string} text
 */
export function escapeXlsxText(text) {
  const kept = text.trim() === '' || unescapeText(text) !== text ? `'${text}` : text;
  /** @param {string} found */
  const encode = (found) =>
    found.replace(
      /[^]/g,
      (unit) => `_x${unit.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    );
  return kept.replace(
    /_(?=x[\da-f]{4})|(?![\n\t])[\p{Cc}\p{Noncharacter_Code_Point}\ufffd]/giu,
    encode,
  );
}
