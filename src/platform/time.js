export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** @param {number} time */
export function iso(time) {
  return new Date(time).toISOString();
}

/** @param {number | null | undefined} time */
export function isoOrNull(time) {
  return time == null ? null : iso(time);
}

/**
 * @param {number} time
 * @param {number} step
 */
export function floorTo(time, step) {
  return Math.floor(time / step) * step;
}

const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)(?:[T ]\d\d:\d\d(?::\d\d(?:\.\d{1,9})?)?(?:Z|[+-]\d\d:?\d\d))?$/i;

export const TIME_RULE =
  'must be an ISO 8601 date since 1970, or a time with its zone, such as 2026-03-01T12:00:00Z';

/**
 * A date alone is midnight UTC. A time with no zone is refused: it could be a day out.
 * @param {string} text
 * @returns {number | null}
 */
export function parseTime(text) {
  const date = ISO_TIME.exec(text.trim())?.[1];
  const time = Date.parse(text.trim());
  if (!date || !(time >= 0)) return null;
  // Date.parse turns 30 February into March.
  return iso(Date.parse(date)).startsWith(date) ? time : null;
}

/**
 * Whether a time is written as a date with no time of day, such as 2026-12-30.
 * @param {unknown} time
 */
export function isDateAlone(time) {
  return typeof time === 'string' && /^\d{4}-\d\d-\d\d$/.test(time);
}

/**
 * What is due by a date alone has all of that day, in UTC. A time is that very moment.
 * @param {string} time
 */
export function endOfDate(time) {
  return Date.parse(time) + (isDateAlone(time) ? DAY : 0);
}

/**
 * The first moment of the next month, in UTC.
 * @param {number} time
 */
export function endOfMonth(time) {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1);
}
