// Single values in an API's reply. One that is not what it should be is null.
import { MAX_TEXT } from '../platform/text.js';

/**
 * PostgreSQL refuses a NUL or half a surrogate pair, and one such title would fail a whole batch.
 * @param {unknown} value
 * @param {number} [most] characters
 */
export function readText(value, most = MAX_TEXT) {
  if (typeof value !== 'string') return null;
  return value.replaceAll('\0', '').slice(0, most).toWellFormed() || null;
}

/** @param {unknown} value */
export function readTime(value) {
  // Date.parse alone finds a date in almost any text.
  if (typeof value !== 'string' || !/^\d{4}-\d\d-\d\dT[\d:.]+(Z|[+-]\d\d:?\d\d)$/.test(value)) {
    return null;
  }
  const time = Date.parse(value);
  return Number.isNaN(time) ? null : time;
}
