import { listOf, orNull, record, text } from './schemas.js';

/** @import { Schema } from './schemas.js' */

export const CURSOR_PATTERN = '^[0-9]{1,15}$';
/** An id, and a position within what it names. */
export const KEYED_CURSOR_PATTERN = '^[A-Za-z0-9._~-]{1,128}:[0-9]{1,15}$';

/** A time, and the three ids of a row of a deal. */
export const DATED_CURSOR_PATTERN = '^[0-9]{1,15}(?::[A-Za-z0-9._~-]{1,128}){3}$';

/** @typedef {{ after?: string, limit: number }} Paging */

export const paging = /** @type {const} */ ({
  after: { type: 'string', pattern: CURSOR_PATTERN, description: 'The `next` of the page before' },
  limit: { type: 'integer', minimum: 1, maximum: 1000, default: 100 },
});

/**
 * @param {Schema} item
 * @param {Record<string, object>} [more]
 * @returns {Schema}
 */
export function pageSchema(item, more) {
  return record(`${item.title}Page`, { items: listOf(item), next: orNull(text), ...more });
}

/**
 * @template T
 * @param {T[]} found up to one more than a page
 * @param {number} limit
 * @param {(last: T) => string | number} cursorOf
 */
export function pageOf(found, limit, cursorOf) {
  const items = found.slice(0, limit);
  return { items, next: found.length > limit ? String(cursorOf(items[limit - 1])) : null };
}

/**
 * A page of a whole list, whose cursor is a position.
 * @template T
 * @param {T[]} all
 * @param {Paging} paging
 * @returns {{ items: T[], next: string | null }}
 */
export function sliceOf(all, { after = '0', limit }) {
  const end = Number(after) + limit;
  return pageOf(all.slice(Number(after), end + 1), limit, () => end);
}
