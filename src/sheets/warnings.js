// What a reader could not account for. It stops the import until it is answered.
import { MAX_ERRORS, Problem } from '../platform/problems.js';
import { numberInWords } from '../platform/text.js';

const MOST_ROWS = 1000;

/** @typedef {{ label: string, parameter: string, value: string }} Answer */

/**
 * @typedef {object} Warning
 * @property {string} code
 * @property {string} detail ends in a plain question
 * @property {string} [column]
 * @property {number[]} [rows]
 * @property {string} parameter that of the first answer
 * @property {Answer[]} answers
 * @property {string} [flag] what the deals concerned are flagged with. It names no row, since rows move
 * @property {string[]} [deals] those concerned, if not the deals of `rows`
 */

/**
 * @param {string} code
 * @param {Omit<Warning, 'code' | 'parameter'>} parts
 * @returns {Warning}
 */
export function warning(code, parts) {
  return { code, ...parts, parameter: parts.answers[0].parameter };
}

/**
 * Such as "Row 4" or "Rows 4, 5, 6 and 20 more".
 * @param {number[]} rows
 */
export function rowsInWords(rows) {
  if (rows.length === 1) return `Row ${rows[0]}`;
  const last = rows.length > 4 ? `${numberInWords(rows.length - 3)} more` : rows.at(-1);
  return `Rows ${rows.slice(0, Math.min(3, rows.length - 1)).join(', ')} and ${last}`;
}

/**
 * The warnings as a reply lists them. With `strict`, any one refuses the import.
 * @param {Warning[]} warnings
 * @param {boolean} [strict]
 */
export function showWarnings(warnings, strict) {
  const shown = warnings.slice(0, MAX_ERRORS).map(({ flag, deals, ...rest }) => ({
    ...rest,
    rows: rest.rows?.slice(0, MOST_ROWS),
  }));
  if (!strict || shown.length === 0) return shown;
  const [{ detail, parameter }] = shown;
  const more = shown.length > 1 ? `, and the other ${shown.length - 1} in "warnings"` : '';
  throw new Problem(
    'ambiguous_sheet',
    `${detail} Answer that with ?${parameter}=${more}. Nothing was stored.`,
    { parameter, warnings: shown },
  );
}
