import anyAscii from 'any-ascii';
import { lazy } from './lazy.js';

export const MAX_TEXT = 300;

/** The form of a collection's id and a deal's. */
export const ID_PATTERN = '^(?!\\.+$)[A-Za-z0-9._~-]{1,128}$';
export const ID_RULE = '1 to 128 of A-Z a-z 0-9 . _ ~ -';

/**
 * A NUL or half a surrogate pair cannot be stored as it was sent.
 * @param {string} text
 * @param {number} most
 */
export function isPlainText(text, most) {
  return text.length <= most && !text.includes('\0') && text.isWellFormed();
}

/**
 * @param {string} name
 * @param {number} most
 */
export function textRule(name, most) {
  return `${name} must be valid text of at most ${most} characters, without NUL`;
}

/**
 * Spellings of a name that differ only in case, spacing or Unicode form have one key.
 * @param {string} name
 */
export function nameKey(name) {
  return name.normalize().trim().replace(/\s+/g, ' ').toLowerCase();
}

/**
 * Text without case or accents, and with letters such as Ł and ß spelt as in English.
 * @param {string} text
 */
export function folded(text) {
  return text
    .normalize('NFKD')
    .replace(/\p{M}/gu, '')
    .replace(/(?![a-z])\p{Script=Latin}/giu, anyAscii)
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .replaceAll('’', "'");
}

const LONGEST_KEY = 400;

/**
 * Text in the form that SQL sorts and searches by its bytes: without case or accents, and with a
 * character before each number that stands for its length, so that "Part 9" comes before "Part 10".
 * @param {string} text
 */
export function textKey(text) {
  return folded(text)
    .replace(/\d+/g, (digits) => String.fromCharCode(Math.min(31, digits.length)) + digits)
    .slice(0, LONGEST_KEY)
    .toWellFormed();
}

const counts = lazy(() => new Intl.NumberFormat('en-US', { maximumFractionDigits: 20 }));

/** @param {number} number */
export function numberInWords(number) {
  return counts().format(number);
}

/**
 * Such as "1 video" or "1,200 videos".
 * @param {number} count
 * @param {string} one
 * @param {string} [many]
 */
export function some(count, one, many = `${one}s`) {
  return `${numberInWords(count)} ${count === 1 ? one : many}`;
}

/** @type {(names: string[], most?: number) => string} */
export function firstFew(names, most = 5) {
  const more = names.length > most ? ` and ${names.length - most} more` : '';
  return names.slice(0, most).join(', ') + more;
}

/**
 * Its first 60 characters, for a label or a sample.
 * @param {string} text
 */
export function shortened(text) {
  return text.replace(/(?<=^.{60}).+/su, '…');
}
