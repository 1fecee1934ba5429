// The answers about a sheet, and what is remembered of them.
import { hash } from 'node:crypto';
import { Problem } from '../platform/problems.js';
import { quoted } from './questions.js';

/** @import { Choices } from './choices.js' */
/** @import { Question } from './questions.js' */

/**
 * @typedef {object} Memory
 * @property {Choices} choices what this request chooses
 * @property {Choices} remembered what the campaign's last import was told
 * @property {Choices} remember what the next one will be
 * @property {(question: Question) => void} ask
 */

/** Each one is remembered. */
const MOST_ROWS = 1000;

/** @param {string | undefined} list */
export function itemsOf(list = '') {
  return list
    .split(',')
    .map((item) => item.trim())
    .filter(Boolean);
}

/**
 * Whether `?accept=` names a question: for all that it is asked of, or for this deal, row or video.
 * @type {(choices: Choices, code: string, subject?: string | number) => boolean}
 */
export function accepts({ accept }, code, subject) {
  return (
    Boolean(accept) &&
    itemsOf(accept).some((item) => item === code || item === `${code}:${subject}`)
  );
}

/** @param {string} text */
export const digest = (text) => hash('sha256', text, 'base64url').slice(0, 12);

/**
 * @param {Choices} choices
 * @param {Choices} remembered
 * @param {Question[]} questions is added to. One answer settles a parameter, so each is asked once
 * @returns {Memory}
 */
export function createMemory(choices, remembered, questions) {
  /** @param {Question} question */
  function ask(question) {
    const same =
      question.code === question.parameter && questions.find(({ code }) => code === question.code);
    if (same) same.required ||= question.required;
    else questions.push(question);
  }
  return { choices, remembered, remember: {}, ask };
}

/**
 * @param {string} parameter
 * @param {string} item
 * @param {string} rule
 */
export function badItem(parameter, item, rule) {
  const reason = `${quoted(item)} ${rule}.`;
  return new Problem('invalid_sheet', `In ?${parameter}=, ${reason} Nothing was stored.`, {
    reason,
    parameter,
  });
}

/**
 * The rows that a choice such as `4,7-9` names.
 * @param {Choices} choices
 * @param {string} parameter
 */
export function rowsIn(choices, parameter) {
  /** @type {Set<number>} */
  const rows = new Set();
  for (const item of itemsOf(choices[parameter])) {
    const [, first, last = first] = /^(\d{1,7})(?:-(\d{1,7}))?$/.exec(item) ?? [];
    if (!(+first <= +last)) throw badItem(parameter, item, 'is not a row, nor rows such as 7-9');
    for (let row = +first; row <= +last; row++) {
      if (rows.add(row).size > MOST_ROWS)
        throw badItem(parameter, item, `makes more than ${MOST_ROWS} rows`);
    }
  }
  return rows;
}

/**
 * A list that was remembered, whose items may hold any character.
 * @template Item
 * @param {Choices | null | undefined} remembered
 * @param {string} name
 * @returns {Item[]}
 */
export function recalled(remembered, name) {
  return JSON.parse(remembered?.[name] ?? '[]');
}

/**
 * The same as it is stored, with the latest items if there are too many.
 * @param {Iterable<unknown>} items
 */
export function memorised(items) {
  const list = [...items].slice(-MOST_ROWS);
  return list.length > 0 ? JSON.stringify(list) : undefined;
}
