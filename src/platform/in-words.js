// The one way in which pages, flags, events and chat messages write money and dates. An Intl format
// is costly to make, so each is made at its first use, and kept.
import { lazy } from './lazy.js';
import { minorDigits } from './money.js';

/** A rate, or an amount as it was typed, can have more decimals than its currency. */
const FINER_DIGITS = 4;

/**
 * At most one for each currency and precision.
 * @type {Map<string, Intl.NumberFormat>}
 */
const moneyFormats = new Map();

const days = lazy(() => new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeZone: 'UTC' }));

/**
 * Such as "$2,600.00".
 * @param {number} amount
 * @param {string | null} currency
 * @param {number} [finer] digits beyond the minor unit, shown where they are not 0
 */
export function moneyInWords(amount, currency, finer = FINER_DIGITS) {
  const key = `${currency} ${finer}`;
  let format = moneyFormats.get(key);
  if (!format) {
    const digits = minorDigits(currency);
    format = new Intl.NumberFormat('en-US', {
      ...(currency && { style: 'currency', currency }),
      minimumFractionDigits: digits,
      maximumFractionDigits: digits + finer,
    });
    moneyFormats.set(key, format);
  }
  return format.format(amount);
}

/**
 * The same within a sentence, for an amount that may be unknown.
 * @param {{ owed?: number | null, currency?: string | null }} sum
 */
export function amountInWords({ owed = null, currency = null }) {
  return owed === null ? 'an unknown amount' : moneyInWords(owed, currency);
}

/**
 * Such as "31 Dec 2026", in UTC.
 * @param {string | number} at
 */
export function dateInWords(at) {
  return days().format(new Date(at));
}

/**
 * Such as "31 Dec 2026, 09:00 UTC".
 * @param {string | number} at
 * @param {{ seconds?: boolean }} [precision]
 */
export function timeInWords(at, { seconds = false } = {}) {
  const clock = new Date(at).toISOString().slice(-13, seconds ? -5 : -8);
  return `${dateInWords(at)}, ${clock} UTC`;
}
