import { excerpt, prepareLine } from './lines.js';
import { matchLink, requiredLink } from './links.js';
import { matchWords } from './words.js';

/** @import { Line, Match } from './lines.js' */

/**
 * @typedef {object} Finding
 * @property {'present' | 'missing'} status
 * @property {string | null} line the line that matches, or nearly does
 * @property {string | null} nearMiss a clause that says how it falls short
 */

/** @type {{ description: string, lines: Line[] }} */
let last = { description: '', lines: [] };

/** Words that any sponsor's video may carry. */
const DISCLOSURE =
  /^(?:ad(?:s|vert.*)|(?:ge)?spons.*|paid|partner.*|promo(?:tion)?|affiliate|gifted|werbung|anzeige|pub(?:b?li(?:ci.*)?)?|patrocin.*|re[kc]lam.*|реклама)$/iu;

/** @param {string} text */
const wordsOf = (text) => text.normalize('NFKC').trim().split(/,?\s+/);

/**
 * Such an entry would be looked for as one phrase, which is hardly ever meant.
 * @param {string} text one of a deal's `mustContain`
 */
export function runsLinkIntoWords(text) {
  const words = wordsOf(text);
  return words.length > 1 && words.some(requiredLink);
}

/**
 * Whether an upload that holds this is surely the deal's: true of a link, and of a code, which has
 * letters and digits or is one word in capitals. Hashtags and other words may be any sponsor's.
 * @param {string} text one of a deal's `mustContain`
 */
export function identifiesSponsor(text) {
  if (requiredLink(text)) return true;
  const words = wordsOf(text);
  return words.some((word) => {
    if (word.includes('#')) return false;
    if (/\p{L}\p{P}?\d|\d\p{L}{3}/u.test(word)) return true;
    const letters = word.replace(/\P{L}/gu, '');
    return words.length === 1 && /^\p{Lu}{3,}$/u.test(letters) && !DISCLOSURE.test(letters);
  });
}

/**
 * Looks for a link, code or hashtag in a video's description. In doubt it is missing, since a match
 * can attach the video to a paid deal. Ask for one description's requirements in a row: the work
 * on the description is then shared.
 * @param {string} description
 * @param {string} requirement
 * @returns {Finding}
 */
export function findInDescription(description, requirement) {
  if (description !== last.description)
    last = { description, lines: description.split(/[\n\r\u2028\u2029]+/).map(prepareLine) };
  const link = requiredLink(requirement);
  /** @type {Match | undefined} */
  let best;
  for (const match of link ? matchLink(last.lines, link) : matchWords(last.lines, requirement)) {
    if (match.nearMiss === null) return { status: 'present', line: excerpt(match), nearMiss: null };
    best ??= match;
  }
  return { status: 'missing', line: best ? excerpt(best) : null, nearMiss: best?.nearMiss ?? null };
}
