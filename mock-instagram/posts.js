import { countsOnCurve, draw, hash } from '../mock-youtube/catalogue.js';
import { InputError } from '../mock-youtube/input.js';

/**
 * What the control can change about a post. Times are in milliseconds.
 * @typedef {object} Overrides
 * @property {'public' | 'deleted'} [state]
 * @property {number} [publishedAt]
 * @property {'reel' | 'photo' | 'carousel' | 'video'} [kind]
 * @property {string} [caption]
 * @property {number} [views]
 * @property {number} [likes]
 * @property {number} [comments]
 * @property {number} [finalViews]
 * @property {boolean} [hideLikes]
 * @property {boolean} [hideViews]
 * @property {boolean} [pinned]
 */

/** @typedef {{ code: string, handle: string, publishedAt: number }} Origin a post as it was first published */
/** @typedef {ReturnType<typeof describePost>} Post */

const EPOCH = 1_314_220_021_721;
const TIME_BITS = 40;
const SERIAL_BITS = 23;

/**
 * A code as Instagram makes them: a number in base 64 whose high bits count milliseconds.
 * @param {number} publishedAt
 * @param {number} serial tells the posts of one millisecond apart
 */
export function makeCode(publishedAt, serial) {
  const elapsed = Math.floor(publishedAt) - EPOCH;
  if (elapsed < 0 || elapsed >= 2 ** TIME_BITS) {
    throw new InputError('A code can only hold a publishedAt from late 2011 to mid-2046: give one');
  }
  const number = (BigInt(elapsed) << BigInt(SERIAL_BITS)) + BigInt(serial % 2 ** SERIAL_BITS);
  // Nine bytes are twelve characters, of which the first is always A.
  return Buffer.from(number.toString(16).padStart(18, '0'), 'hex').toString('base64url').slice(1);
}

/**
 * Fills in what was not given. The figures follow from the handle and the code.
 * @param {Origin} origin
 * @param {Overrides} overrides
 */
export function describePost(origin, overrides) {
  const { code, handle } = origin;
  const seed = hash(code);
  const typicalViews = 10 ** (4 + 1.7 * draw(hash(handle), 1));
  const kind = overrides.kind ?? 'reel';
  return {
    ...origin,
    id: `179${String(seed).padStart(14, '0')}`,
    url: `https://www.instagram.com/${kind === 'reel' ? 'reel' : 'p'}/${code}/`,
    kind,
    state: 'public',
    caption: '',
    pinned: false,
    finalViews: Math.round(typicalViews * 3 ** (2 * draw(seed, 1) - 1)),
    burstDays: 0.5 + 2 * draw(seed, 2),
    likeRate: 0.02 + 0.04 * draw(seed, 3),
    commentRate: 0.0005 + 0.002 * draw(seed, 4),
    ...overrides,
  };
}

/**
 * The true counts, whether or not the API shows them.
 * @param {Post} post
 * @param {number} at
 */
export function countsOf(post, at) {
  return countsOnCurve(post, at - post.publishedAt);
}
