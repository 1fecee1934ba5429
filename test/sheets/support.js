import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import { changesBetween } from '../../src/collections/changes.js';
import { readCampaignSheet } from '../../src/sheets/campaign/campaign-sheet.js';
import { mergeSheet } from '../../src/sheets/campaign/merge.js';
import { showQuestions } from '../../src/sheets/questions.js';
import { readReadingsSheet } from '../../src/sheets/readings/readings-sheet.js';
import { asking } from '../../src/sheets/uploads.js';

export const [A, B, C] = ['-4lB5EKS5Uk', '-jlLkTtgWUk', '1FEFpk-uIYo'];
export const link = (id) => `https://youtu.be/${id}`;

export const fixture = (name) =>
  readFileSync(new URL(`../fixtures/sheets/${name}`, import.meta.url));

/**
 * Sends a file, or lines of text, to a collection as the service does. `mappings` is a Map that stands
 * for what all campaigns remember.
 */
export function send(file, options = {}) {
  const { stored, remembered, recorded, paid, mappings, skipInvalid, strict, ...choices } = options;
  const bytes = file instanceof Uint8Array ? file : strToU8([file].flat().join('\n'));
  const before = { videos: [], deals: [], currency: null, ...stored };
  const recall = async ({ id }) => ({
    same: mappings?.get(id),
    others: [...(mappings?.values() ?? [])],
  });
  const context = {
    remembered: remembered ?? null,
    keepIds: new Set(recorded),
    recorded: new Set(recorded),
    paid: new Map(Object.entries(paid ?? {})),
    creators: new Map(),
    now: Date.parse('2026-12-31'),
    corrections: [],
    findRemoved: () => undefined,
    correctedCurrencies: [],
  };
  return asking({ strict }, async (asked) => {
    const sheet = await readCampaignSheet(bytes, asked, {
      choices,
      remembered,
      skipInvalid,
      recall,
      stored: before,
    });
    const { placed, ...merged } = mergeSheet(before, sheet, context, asked.questions);
    if (sheet.mapping) mappings?.set(sheet.mapping.id, sheet.mapping);
    const changes = changesBetween(before, merged, merged);
    return { ...merged, changes, ...sheet.report, warnings: showQuestions(asked.questions) };
  });
}

/** Reads a file of past readings, taking what is proposed unless it is `strict`. */
export function readReadings(file, { strict, ...choices } = {}) {
  const bytes = file instanceof Uint8Array ? file : strToU8([file].flat().join('\n'));
  return asking({ strict }, async (asked) => ({
    ...(await readReadingsSheet(bytes, asked, { choices })),
    warnings: showQuestions(asked.questions),
  }));
}

/** Sends a file to a collection that an earlier sending made. */
export const resend = (stored, file, options) =>
  send(file, { stored, remembered: stored.choices, ...options });

/** Each warning as its code, column and rows. */
export const warned = ({ warnings }) =>
  warnings.map(({ code, column, rows }) => [code, column, rows?.join()].filter(Boolean).join(' '));

/** The problem that a promise is rejected with, as its reply. */
export const refusal = (promise) =>
  promise.then(
    (result) => Promise.reject(new Error(`Not refused: ${JSON.stringify(result)}`)),
    (error) => (error.toJSON ? error.toJSON() : Promise.reject(error)),
  );

const RELATIONS = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships';
const escape = (text) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('"', '&quot;');
const relations = (list) =>
  `<Relationships>${list
    .map(
      ([id, type, target]) =>
        `<Relationship Id="${id}" Type="${RELATIONS}/${type}" Target="${escape(target)}"/>`,
    )
    .join('')}</Relationships>`;

/**
 * A workbook from `{ name: rows | { rows, merges, hidden, hiddenRows } }`. A cell is a text, a number
 * or `{ value, format, link, formula }`.
 */
export function xlsx(worksheets, { date1904 = false, parts = {} } = {}) {
  const formats = [];
  const files = {};
  const listed = Object.entries(worksheets).map(([name, sheet], index) => {
    const {
      rows,
      merges = [],
      hidden,
      hiddenRows = [],
    } = Array.isArray(sheet) ? { rows: sheet } : sheet;
    const links = [];
    const cellXml = (given, address) => {
      if (given === null) return '';
      const { value, format, link, formula } = typeof given === 'object' ? given : { value: given };
      if (link) links.push([address, 'hyperlink', link]);
      const start = `<c r="${address}" s="${format ? formats.push(format) : 0}"`;
      if (typeof value === 'string' && !formula)
        return `${start} t="inlineStr"><is><t>${escape(value)}</t></is></c>`;
      const type = typeof value === 'string' ? ' t="str"' : '';
      return `${start}${type}>${formula ? `<f>${escape(formula)}</f>` : ''}${value === undefined ? '' : `<v>${value}</v>`}</c>`;
    };
    const data = rows.map(
      (cells, row) =>
        `<row r="${row + 1}" hidden="${hiddenRows.includes(row + 1)}">${cells.map((cell, column) => cellXml(cell, `${'ABCDEFGH'[column]}${row + 1}`)).join('')}</row>`,
    );
    files[`xl/worksheets/s${index}.xml`] =
      `<worksheet xmlns:r="${RELATIONS}"><sheetData>${data.join('')}</sheetData>
      <mergeCells>${merges.map((range) => `<mergeCell ref="${range}"/>`).join('')}</mergeCells>
      <hyperlinks>${links.map(([id]) => `<hyperlink ref="${id}" r:id="${id}"/>`).join('')}</hyperlinks></worksheet>`;
    files[`xl/worksheets/_rels/s${index}.xml.rels`] = relations(links);
    return `<sheet name="${name}" r:id="s${index}"${hidden ? ' state="hidden"' : ''}/>`;
  });
  files['xl/workbook.xml'] =
    `<workbook xmlns:r="${RELATIONS}"><workbookPr date1904="${date1904}"/><sheets>${listed.join('')}</sheets></workbook>`;
  files['xl/_rels/workbook.xml.rels'] = relations([
    ['styles', 'styles', 'styles.xml'],
    ...listed.map((_, index) => [`s${index}`, 'worksheet', `worksheets/s${index}.xml`]),
  ]);
  files['xl/styles.xml'] = `<styleSheet>
    <numFmts>${formats.map((code, index) => `<numFmt numFmtId="${200 + index}" formatCode="${escape(code)}"/>`).join('')}</numFmts>
    <cellXfs><xf numFmtId="0"/>${formats.map((_, index) => `<xf numFmtId="${200 + index}"/>`).join('')}</cellXfs></styleSheet>`;
  return zipSync(
    Object.fromEntries(
      Object.entries({ ...files, ...parts }).map(([path, xml]) => [path, strToU8(xml)]),
    ),
  );
}
