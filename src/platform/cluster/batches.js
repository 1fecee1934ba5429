/**
 * Calls or results on their way between a worker and the writer. As JSON the primary passes them on
 * unread. One that holds a long text travels as it is, since escaping that would hold up an event loop.
 * @typedef {string | unknown[]} Batch
 */

const LONG_TEXT = 64 * 2 ** 10;

/**
 * The characters and bytes in the members of some arguments, or of a result.
 * @param {unknown} value
 */
export function lengthOf(value) {
  if (typeof value !== 'object' || value === null) return 0;
  return Object.values(value).reduce((length, member) => length + (member?.length ?? 0), 0);
}

/** @param {unknown} value */
export const holdsLongText = (value) => lengthOf(value) > LONG_TEXT;

/** @type {(batch: Batch) => unknown[]} */
export const unpack = (batch) => (typeof batch === 'string' ? JSON.parse(batch) : batch);
