/**
 * Calls or results on their way between a worker and the writer. As JSON the primary passes them on
 * unread. One that holds a long text travels as it is, since escaping that would hold up an event loop.
 * @typedef {string | unknown[]} Batch
 */

const LONG_TEXT = 64 * 2 ** 10;

/** @type {(member: unknown) => number} */
function sizeOf(member) {
  if (typeof member === 'string' || member instanceof Uint8Array) return member.length;
  return Array.isArray(member) ? member.reduce((sum, item) => sum + 1 + sizeOf(item), 0) : 0;
}

/**
 * The characters and bytes in the members of some arguments, or of a result, and in their lists.
 * @param {unknown} value
 */
export function lengthOf(value) {
  let length = 0;
  if (typeof value === 'object') for (const name in value) length += sizeOf(Object(value)[name]);
  return length;
}

/** @param {unknown} value */
export const holdsLongText = (value) => lengthOf(value) > LONG_TEXT;

/**
 * Whether a call is large. Such a write is sent by itself and gets a commit of its own, and such a job is long.
 * @param {unknown} args
 */
export const goesAlone = (args) => Object(args).alone === true || holdsLongText(args);

/** @type {(batch: Batch) => unknown[]} */
export const unpack = (batch) => (typeof batch === 'string' ? JSON.parse(batch) : batch);
