import { Problem } from '../../platform/problems.js';

/** @import { BadEntry } from '../../platform/problems.js' */
/** @import { ChoiceList, Choices } from '../choices.js' */

/** @typedef {{ column: string, heading: string | null, role: string | null }} ColumnReport */

/**
 * The refusal to guess, naming the query parameter that decides.
 * @param {string} doubt a sentence, without its full stop
 * @param {string} parameter
 * @param {string[]} options
 * @param {{ columns?: ColumnReport[], errors?: BadEntry[] }} [extra]
 */
export function question(doubt, parameter, options, extra) {
  const ways = options.map((option) => `?${parameter}=${option}`).join(' or ') || `?${parameter}=`;
  return new Problem('ambiguous_sheet', `${doubt}. Decide with ${ways}. Nothing was stored.`, {
    reason: `${doubt}.`,
    parameter,
    options,
    ...extra,
  });
}

/** @param {string} text */
export function quoted(text) {
  return `"${text.length > 60 ? `${text.slice(0, 60)}…` : text}"`;
}

/** @param {ColumnReport} report */
export function columnName({ column, heading }) {
  return heading ? `column ${column} (${quoted(heading)})` : `column ${column}`;
}

/**
 * The choices that were made, checked against their list. A blank one is a form's empty field.
 * @param {Choices | null | undefined} choices
 * @param {ChoiceList} list
 * @returns {Choices}
 */
export function checkChoices(choices, list) {
  /** @type {Choices} */
  const made = {};
  for (const [parameter, { enum: options }] of Object.entries(list)) {
    const value = choices?.[parameter]?.trim();
    if (!value) continue;
    if (options && !options.includes(value)) {
      const detail = `?${parameter}=${value} is not known; it is ${options.join(' or ')}.`;
      throw new Problem('invalid_sheet', detail, {
        reason: `${quoted(value)} is not known.`,
        parameter,
        options,
      });
    }
    made[parameter] = value;
  }
  return made;
}
