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
 * A date alone is stored as its midnight, and what is due by it has all of that day.
 * @param {string} time
 */
export function endOfDate(time) {
  const at = Date.parse(time);
  return at % DAY === 0 ? at + DAY : at;
}
