import { dealName } from '../deals/deal-names.js';
import { FORMATS, MAIN_NETWORK, networkNamed, withoutPrefix } from '../networks/networks.js';
import { dateInWords, moneyInWords, timeInWords } from '../platform/in-words.js';
import { lazy } from '../platform/lazy.js';
import { some } from '../platform/text.js';
import { DAY, HOUR, MINUTE, SECOND } from '../platform/time.js';
import { postTitle } from '../videos/post-title.js';
import { billLabel, lineLabel } from './labels.js';

/** @typedef {number | null | undefined} Figure */

export const UNKNOWN = 'unknown';

/** In a cell of a client's report, and where a figure does not apply. */
export const NO_FIGURE = '–';

const whole = lazy(() => new Intl.NumberFormat('en-US'));
const share = lazy(
  () => new Intl.NumberFormat('en-US', { style: 'percent', minimumFractionDigits: 2 }),
);

/** @param {Figure} value */
export function count(value) {
  return value == null ? UNKNOWN : whole().format(value);
}

/** @param {Figure} value */
export function percent(value) {
  return value == null ? UNKNOWN : share().format(value);
}

/**
 * A figure as a cell or a headline shows it.
 * @param {string} text
 */
export function cell(text) {
  return { text, known: text !== UNKNOWN };
}

export { billLabel, dealName, lineLabel, postTitle, some, withoutPrefix };

/**
 * @param {Figure} value
 * @param {string | null} currency
 * @param {number} [finer] digits beyond the minor unit, shown where they are not 0
 */
export function money(value, currency, finer = 0) {
  return value == null ? UNKNOWN : moneyInWords(value, currency, finer);
}

/**
 * What an unresolved amount lies between, if that is all that is known of it.
 * @param {{ low: number, high: number } | null | undefined} range
 * @param {string | null} currency
 */
export function rangeInWords(range, currency) {
  if (!range || range.low === range.high) return '';
  return `${money(range.low, currency)} to ${money(range.high, currency)}`;
}

/**
 * What sets a post apart from a usual video of the main network, if anything.
 * @param {string | null | undefined} format
 * @param {string} [network] a report from an earlier release names none
 */
export function formatMark(format, network = MAIN_NETWORK.name) {
  if (format) return format === MAIN_NETWORK.usualFormat ? '' : FORMATS.get(format)?.label;
  return network === MAIN_NETWORK.name ? '' : networkNamed(network)?.label;
}

/**
 * Such as "entered by Ada on 3 May 2027, 09:00 UTC". A client is not told by whom.
 * @param {{ by?: string | null, at: string }} entry
 */
export function entryInWords({ by, at }) {
  return `entered ${by ? `by ${by}` : 'by hand'} on ${time(at)}`;
}

/** @param {string | number | null} at */
export function date(at) {
  return at === null ? UNKNOWN : dateInWords(at);
}

/** @param {string | number | null} at */
export function time(at) {
  return at === null ? UNKNOWN : timeInWords(at);
}

/** @param {number} ms */
export function duration(ms) {
  if (ms < MINUTE) return some(Math.floor(ms / SECOND), 'second');
  if (ms < 2 * HOUR) return some(Math.floor(ms / MINUTE), 'minute');
  return ms < 2 * DAY ? some(Math.floor(ms / HOUR), 'hour') : some(Math.floor(ms / DAY), 'day');
}

/**
 * @param {string} at
 * @param {number} now
 */
export function age(at, now) {
  const ms = now - Date.parse(at);
  return ms < MINUTE ? 'less than a minute ago' : `${duration(ms)} ago`;
}
