import Big from 'big.js';

/** Starts that a spreadsheet would run as a formula, and those that importing would change. */
const RISKY = /^(?:[=+\-@＝＋－＠'\s]|$)/;

/**
 * Keeps a spreadsheet from running a text of a CSV file as a formula.
 * @param {string} text
 */
export function escapeText(text) {
  return RISKY.test(text) ? `'${text}` : text;
}

/** @param {string} text */
export function unescapeText(text) {
  return text.startsWith("'") && RISKY.test(text.slice(1)) ? text.slice(1) : text;
}

/**
 * A number that reads back the same: 1.125 could be taken for 1,125, and 1.1250 cannot.
 * @param {number} number
 */
export function plainDigits(number) {
  if (Number.isSafeInteger(number)) return String(number);
  const digits = Big(number).toFixed();
  return /\.\d{3}$/.test(digits) ? `${digits}0` : digits;
}
