// What a reader cannot settle by itself. It reads on with a proposal, so that all are asked at once.
import { MAX_ERRORS, Problem } from '../platform/problems.js';
import { numberInWords, some } from '../platform/text.js';

/** @import { BadEntry } from '../platform/problems.js' */
/** @import { Column } from './mapping/columns.js' */

const MOST_ROWS = 1000;

export const OPTION_LABELS = new Map(
  Object.entries({
    rate: 'It is paid on top of the fee',
    ignore: 'It is only worked out from the fee',
    once: 'It counts once',
    sum: 'It adds up',
    join: 'It is part of that deal',
    apart: 'It stands apart',
    point: 'Point, as in 1,234.50',
    comma: 'Comma, as in 1.234,50',
    'day-first': 'Day first',
    'month-first': 'Month first',
    gained: 'Gained on each day',
    totals: 'Totals so far',
    keep: 'Read them',
    skip: 'Leave them out',
    none: 'No column',
    order: 'The order: take the amount off',
    refund: 'The refund: take nothing off',
  }),
);

/** @typedef {{ label: string, parameter: string, value: string }} Answer */

/**
 * @typedef {object} Question
 * @property {string} code
 * @property {string} detail
 * @property {string} [column]
 * @property {number[]} [rows]
 * @property {object[]} [orders] the first of the stored orders in doubt
 * @property {number} [orderCount] how many those are in all
 * @property {string} parameter that of the first answer
 * @property {Answer[]} answers
 * @property {boolean} [required] whether it stops even an import that takes what is proposed
 * @property {BadEntry[]} [errors] the cell in doubt
 * @property {string} [flag] what the deals concerned are flagged with. It names no row, since rows move
 * @property {string[] | 'all'} [deals] those concerned, if not the deals of `rows`
 */

/** @typedef {{ questions: Question[], columns?: Column[] }} Asked */

/** @typedef {{ column: string, heading: string | null, role: string | null }} ColumnReport */

/** @param {string} text */
export function quoted(text) {
  return `"${text.length > 60 ? `${text.slice(0, 60).toWellFormed()}…` : text}"`;
}

/** @param {ColumnReport} report */
export function columnName({ column, heading }) {
  return heading ? `column ${column} (${quoted(heading)})` : `column ${column}`;
}

/**
 * A question that has a proposal.
 * @param {string} code
 * @param {Omit<Question, 'code' | 'parameter'>} parts
 * @returns {Question}
 */
export function warning(code, parts) {
  return { code, ...parts, parameter: parts.answers[0].parameter };
}

/**
 * A question that only the user can settle, with the query parameter that does.
 * @param {string} doubt a sentence, without its full stop
 * @param {string} parameter
 * @param {string[]} options
 * @param {BadEntry[]} [errors]
 * @returns {Question}
 */
export function question(doubt, parameter, options, errors) {
  const prefix = parameter.endsWith('Column') ? 'Column ' : '';
  const answers = options.map((value) => ({
    label: OPTION_LABELS.get(value) ?? prefix + value,
    parameter,
    value,
  }));
  return { code: parameter, detail: `${doubt}.`, parameter, answers, required: true, errors };
}

/**
 * The refusal of a whole sheet.
 * @type {(reason: string, parameter?: string) => Problem}
 */
export const unreadable = (reason, parameter) =>
  new Problem('invalid_sheet', `${reason} Nothing was stored.`, { reason, parameter });

/** @type {(label: string, value: string) => Answer} */
export const accepting = (label, value) => ({ label, parameter: 'accept', value });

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
 * The questions as a reply lists them.
 * @param {Question[]} questions
 */
export function showQuestions(questions) {
  return questions.slice(0, MAX_ERRORS).map(({ flag, deals, errors, ...rest }) => ({
    ...rest,
    rows: rest.rows?.slice(0, MOST_ROWS),
  }));
}

/**
 * @param {Question[]} open at least one
 * @param {BadEntry[]} [errors]
 */
export function refusal(open, errors = open[0].errors) {
  const [{ detail, parameter, answers }] = open;
  const ways = answers.slice(0, 4).map((answer) => `?${answer.parameter}=${answer.value}`);
  const more = open.length > 1 ? ` "questions" has ${some(open.length - 1, 'other')}.` : '';
  const questions = showQuestions(open);
  return new Problem(
    'ambiguous_sheet',
    `${detail} Decide with ${ways.join(' or ') || `?${parameter}=`}.${more} Nothing was stored.`,
    {
      reason: detail,
      parameter,
      options: answers.flatMap((answer) => (answer.parameter === parameter ? answer.value : [])),
      answers,
      errors,
      questions,
      warnings: questions.filter(({ required }) => !required),
    },
  );
}
