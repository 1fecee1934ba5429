import { TERM_FIELDS } from '../deals/term-fields.js';
import { catalogue } from '../platform/problems.js';
import { reworded } from './assets/wording.js';

/** @import { Code, Problem } from '../platform/problems.js' */

/** @type {Partial<Record<Code, [string, string]>>} */
const REWORDED = {
  collection_not_found: ['No such campaign', 'It may have been deleted.'],
  route_not_found: ['No such page', 'Check the address for a typing mistake.'],
  method_not_allowed: ['No such page', 'This address is for programs, and has nothing to show.'],
  deal_not_found: ['No such deal', 'It may have been removed from the campaign.'],
  share_not_found: [
    'This link does not work',
    'It has expired, was revoked, or was not copied in full. Ask its sender for a new one.',
  ],
};

/** The labels of the terms whose names in the API are not words. */
export const TERM_LABELS = Object.fromEntries(
  TERM_FIELDS.filter(({ path }) => /[A-Z/]|^(?:cpm|bonuses|extras)$/.test(path)).map(
    ({ path, label }) => [path.replace('/', '.'), label],
  ),
);

/** @param {string} text */
export const plainly = (text) => reworded(text, TERM_LABELS);

/**
 * A problem for someone who has a page before them rather than a query string.
 * @param {Pick<Problem, 'code' | 'message' | 'extra'>} problem
 */
export function inPlainWords({ code, message, extra }) {
  const [title, detail] = REWORDED[code] ?? [catalogue[code][1], plainly(extra.reason ?? message)];
  return { title, detail };
}
