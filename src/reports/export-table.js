// How a list of columns and a report's lines become a worksheet.
import { TERM_FIELDS } from '../deals/term-fields.js';
import { cellOfTerm } from '../sheets/cells/term-cells.js';
import { isShown } from './audiences.js';

/** @import { TermField } from '../deals/term-fields.js' */
/** @import { Term } from '../deals/terms.js' */
/** @import { Report } from './report.js' */

/** @typedef {'text' | 'link' | 'count' | 'money' | 'ratio' | 'number' | 'time'} CellKind */
/** @typedef {string | number | null | undefined} CellValue */
/** @typedef {{ headings: string[], rows: { kind: CellKind, value: CellValue }[][] }} ExportTable */

/**
 * `path` leads into the parts of the report that a line is about. It decides both the column's
 * value and whether it is left out with the costs.
 * @typedef {[heading: string, kind: CellKind, path: string, show?: (value: never) => CellValue]} Column
 */

/** @type {Record<Term['kind'], CellKind>} */
const CELL_KINDS = {
  id: 'text',
  text: 'text',
  videos: 'link',
  amount: 'money',
  count: 'count',
  percent: 'number',
  starts: 'time',
  pairs: 'text',
  choice: 'text',
  marks: 'text',
  flag: 'text',
  channel: 'text',
  time: 'time',
  texts: 'text',
  deliverables: 'text',
  instalments: 'text',
  fields: 'text',
};

/**
 * @param {(field: TermField) => boolean} test
 * @returns {Column[]}
 */
export function termColumns(test) {
  return TERM_FIELDS.filter(test).map((field) => [
    field.heading,
    CELL_KINDS[field.kind],
    `deal/${field.path}`,
    (value) => cellOfTerm(field, value),
  ]);
}

/** @param {boolean | null | undefined} value */
export function yesOrNo(value) {
  if (value == null) return null;
  return value ? 'yes' : 'no';
}

/** Most cells are, so they share one object. */
const EMPTY = /** @type {const} */ ({ kind: 'text', value: null });

/**
 * @param {Pick<Report, 'audience' | 'costs'> & { collection?: object, stats: object }} report
 * @param {Column[]} columns
 * @param {object[]} lines
 * @returns {ExportTable}
 */
export function tabulate(report, columns, lines) {
  const { collection, stats } = report;
  const shown = columns
    .filter(([, , path]) => isShown(report, path))
    .map(([heading, kind, path, show]) => ({ heading, kind, keys: path.split('/'), show }));
  const rows = lines.map((own) => {
    const line = Object.assign({ collection, stats }, own);
    return shown.map(({ kind, keys, show }) => {
      /** @type {unknown} */
      let value = line;
      for (const key of keys)
        value = /** @type {Record<string, unknown> | undefined} */ (value)?.[key];
      if (show) value = show(/** @type {never} */ (value));
      return value == null ? EMPTY : { kind, value: /** @type {CellValue} */ (value) };
    });
  });
  return { headings: shown.map(({ heading }) => heading), rows };
}
