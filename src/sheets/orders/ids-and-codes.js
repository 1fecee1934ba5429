// The one rule for an order's number and its codes, in JSON and in files. Neither may name a buyer.
import { MAX_CODE, MAX_PAIRS } from '../../deals/terms.js';
import { isPlainText } from '../../platform/text.js';
import { MAX_ORDER_ID } from './limits.js';

/** @param {{ text: string }} cell */
export function isEmail({ text }) {
  return /[^\s@]@[\p{L}\d-]+\.\p{L}/u.test(text);
}

/**
 * An email address, or capitalised words such as "Jane Doe".
 * @param {string} text
 */
function namesBuyer(text) {
  return (!/\d/.test(text) && /^\P{Ll}.*\s/u.test(text)) || isEmail({ text });
}

/**
 * Also one word such as "Jane". Some random ids look like that, so only a whole column of them is refused.
 * @param {{ text: string }} cell
 */
export function mayNameBuyer({ text }) {
  return /^\p{Lu}\p{Ll}+$/u.test(text) || namesBuyer(text);
}

/**
 * Whether a cell in a column of some role must not be quoted or shown.
 * @param {string | null} role
 * @param {{ text: string }} cell
 */
export function isPrivate(role, cell) {
  return role === 'id' ? mayNameBuyer(cell) : isEmail(cell);
}

/**
 * Shops write a number with a "#" in one place and without it in another, and spreadsheets drop its
 * leading zeros. A reason never quotes the text.
 * @param {string} text
 * @returns {{ id: string } | { reason: string }}
 */
export function readOrderId(text) {
  const id = text
    .trim()
    .replace(/^="(.*)"$/, '$1')
    .replace(/^['#\s]+/, '');
  if (!id) return { reason: 'the order’s number is missing' };
  if (!isPlainText(id, MAX_ORDER_ID))
    return { reason: `an order’s number is valid text of at most ${MAX_ORDER_ID} characters` };
  if (namesBuyer(id))
    return { reason: 'this looks like a name or an email address, and not an order’s number' };
  return { id: id.replace(/^0+(?=\d+$)/, '') };
}

/**
 * Some shops make a buyer's email their personal code, which is no deal's and must not be stored.
 * @param {string[]} texts each may hold several codes
 * @returns {{ codes: string[] } | { reason: string }}
 */
export function readCodes(texts) {
  const all = texts.flatMap((text) => text.split(/[,;|\n]|\s\+\s/)).map((text) => text.trim());
  const codes = [...new Set(all.filter((text) => text && !isEmail({ text })))];
  if (codes.length <= MAX_PAIRS && codes.every((code) => isPlainText(code, MAX_CODE)))
    return { codes };
  return {
    reason: `an order has at most ${MAX_PAIRS} codes, each valid text of at most ${MAX_CODE} characters`,
  };
}
