import { parseVideo } from '../networks/links.js';
import { FORMATS, NETWORKS } from '../networks/networks.js';
import { dateTime, oneOf, orNull, record, text } from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';

/** @import { Faults } from '../platform/http/json-body.js' */

export const videoList = { type: 'array', items: text, description: 'Video ids or links' };
export const videoId = { ...text, description: "A video's id", examples: ['-jlLkTtgWUk'] };
export const videoStatus = oneOf('VideoStatus', ['pending', 'public', 'unlisted', 'unavailable']);
export const videoFormat = orNull(oneOf('VideoFormat', [...FORMATS.keys()]));
export const networkName = /** @type {const} */ ({
  title: 'NetworkName',
  type: 'string',
  enum: NETWORKS.map(({ name }) => name),
});
export const entrySchema = record('Entry', { by: orNull(text), at: dateTime });

/**
 * The video that a parameter names.
 * @param {string} value
 * @param {string} [name]
 */
export function videoParameter(value, name = ':videoId') {
  const parsed = parseVideo(value);
  if ('id' in parsed) return parsed.id;
  throw badParameter(name, value, parsed.reason);
}

/**
 * @param {string} pointer
 * @param {unknown} value
 * @param {Faults} faults
 * @returns {string | undefined}
 */
export function readVideo(pointer, value, faults) {
  if (typeof value !== 'string') return undefined;
  const parsed = parseVideo(value);
  if ('id' in parsed) return parsed.id;
  faults.add(pointer, value, parsed.reason);
}

/**
 * The ids in a body's list of ids and links, each once.
 * @param {string} pointer
 * @param {unknown} list
 * @param {Faults} faults
 * @returns {string[]}
 */
export function readVideoList(pointer, list, faults) {
  if (!Array.isArray(list)) return [];
  /** @type {Set<string>} */
  const ids = new Set();
  for (let index = 0; index < list.length && !faults.isFull(); index++) {
    const id = readVideo(`${pointer}/${index}`, list[index], faults);
    if (id) ids.add(id);
  }
  return [...ids];
}
