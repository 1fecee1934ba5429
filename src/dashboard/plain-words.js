// The API's messages name its fields and parameters. These are the same in the words of the pages.
import { TERM_FIELDS } from '../deals/term-fields.js';
import { catalogue } from '../platform/problems.js';
import { parseTime } from '../platform/time.js';
import { date, time } from './format.js';

/** @import { Code, Problem } from '../platform/problems.js' */

/** @type {Partial<Record<Code, [string, string]>>} */
const REWORDED = {
  collection_not_found: ['No such campaign', 'It may have been deleted.'],
  route_not_found: ['No such page', 'Check the address for a typing mistake.'],
  method_not_allowed: ['No such page', 'This address is for programs, and has nothing to show.'],
  deal_not_found: ['No such deal', 'It may have been removed from the campaign.'],
  creator_not_found: [
    'No such creator',
    'They may have been merged into another, or have no deal any more.',
  ],
  run_not_found: ['No such run', 'Check the address for a typing mistake.'],
  payee_incomplete: [
    'A payee lacks what the file needs',
    'Go back and load the run’s page again. It links to each of them.',
  ],
  share_not_found: [
    'This link does not work',
    'It has expired, was revoked, or was not copied in full. Ask its sender for a new one.',
  ],
};

/** @type {[RegExp, string][]} */
const PHRASES = [
  [/,? or name it with \?\w+=/g, ', or choose it below'],
  [/Give it as \?timezone=, such as/g, 'Give it under “More ways to read it”, such as'],
  [/\(\?charset=([\w-]+)\)/g, '(give $1 under “More ways to read it”)'],
  [/ Nothing was stored\./g, ''],
  [/\bfrom deal [\w.~-]+,/g, 'from the stored deal,'],
  [/\bbut deal [\w.~-]+ keeps/g, 'but a stored deal keeps'],
  [/\bin deal "[\w.~-]+"/g, 'in another deal'],
  [/ \(RETENTION_DAYS\)/g, ''],
];

/** @type {Record<string, string>} The API's nouns that the pages do not use. */
const NOUNS = {
  collection: 'campaign',
  collections: 'campaigns',
  video: 'post',
  videos: 'posts',
  id: 'ID',
  ids: 'IDs',
};

/** The labels of the terms whose names in the API are not words. */
const TERM_LABELS = new Map(
  TERM_FIELDS.filter(({ path }) => /[A-Z/]|^(?:cpm|bonuses|extras)$/.test(path)).map(
    ({ path, label }) => [path.replace('/', '.'), label],
  ),
);

/** @param {string} text */
export function plainly(text) {
  const plain = PHRASES.reduce((result, [pattern, words]) => result.replace(pattern, words), text);
  // What stands in quotation marks is the user's own text.
  return plain.replace(/"[^"]*"|“[^”]*”|\b[a-z]\w*(?:\.\w+)*/g, (word, place) => {
    const label = TERM_LABELS.get(word.replace(/\.\d+\..*/, ''));
    if (label) return `“${label}”`;
    const isInLink = plain[place - 1] === '/';
    return Object.hasOwn(NOUNS, word) && !isInLink ? NOUNS[word] : word;
  });
}

const QUOTED_OR_DATE = /"[^"]*"|“[^”]*”|(?<![\w-])(\d{4}-\d\d-\d\d(?:T[\d:.]+Z)?)(?![\w-])/g;

/**
 * The ISO dates and times that tell a program what to send, as the pages write them.
 * @param {string} text
 */
export function withPageDates(text) {
  return text.replace(QUOTED_OR_DATE, (found, at) => {
    if (!at || parseTime(at) === null) return found;
    return at.includes('T') ? time(at) : date(at);
  });
}

/**
 * A problem for someone who has a page before them rather than a query string.
 * @param {Pick<Problem, 'code' | 'message' | 'extra'>} problem
 */
export function inPlainWords({ code, message, extra }) {
  const [title, detail] = REWORDED[code] ?? [catalogue[code][1], plainly(extra.reason ?? message)];
  return { title, detail };
}
