// What an entry of the table of flags is.
import { numberInWords } from '../platform/text.js';

/** @import { Standing } from './standing.js' */

/** @typedef {Omit<Standing, 'flags' | 'cost' | 'announced'>} FlagFacts */

/**
 * @typedef {object} FlagType
 * @property {string} label on pages
 * @property {'bad' | 'warn'} tone its colour there
 * @property {(deal: FlagFacts) => unknown} cause falsy unless the flag applies. When it changes, a
 *   flag that was set aside comes back
 * @property {(deal: FlagFacts) => string} detail changes when the cause grows worse, as a dismissal may name it
 */

/** @type {(count: number | undefined, one: string, many: string) => string} */
export const ofVideos = (count = 0, one, many) =>
  `${numberInWords(count)} of its posts ${count === 1 ? one : many}`;
