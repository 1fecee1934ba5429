import { segmentsOf, toUrl } from '../urls.js';

/** @import { Accounts, ParsedLink } from '../network.js' */

export const INSTAGRAM_HOST = /(?:^|\.)(?:instagram\.com|instagr\.am|ig\.me)$/;

const POST_PATHS = new Set(['p', 'reel', 'reels', 'tv']);
const OTHER_PATHS = new Set(['share', 's', 'stories', 'explore', 'accounts', 'direct']);
const HANDLE = /^[a-z\d._]{1,30}$/;

/** A private account's link adds 28 characters to the code. */
const CODE = /^([A-H][\w-]{10})(?:[\w-]{28})?$/;

/** @type {(code: string, reason: string) => ParsedLink} */
const fault = (code, reason) => ({ code, reason });

/**
 * A shorter code is refused, since one that was cut off would date its post years back.
 * @param {string} text
 * @returns {ParsedLink}
 */
export function readId(text) {
  const id = CODE.exec(text)?.[1];
  if (id) return { id };
  return fault(
    'bad_id',
    "this is not a whole code of an Instagram post; copy the post's link again",
  );
}

/**
 * @param {URL} url
 * @returns {ParsedLink}
 */
export function readLink(url) {
  const path = segmentsOf(url);
  const first = path[0]?.toLowerCase();
  if (first === 'share' || url.hostname.endsWith('ig.me')) {
    return fault(
      'short_link',
      'this Instagram link only leads to a post, and links are never followed; open it in a browser, and copy the address that it arrives at',
    );
  }
  if (first === 'stories' || first === 's') {
    return fault(
      'story',
      'a Story cannot be tracked; give its deal a deliverable of the format "other", and the day that it was delivered',
    );
  }
  // The account's name may stand before the kind of post.
  const [kind = '', code] = POST_PATHS.has(first) ? path : path.slice(1);
  if (POST_PATHS.has(kind.toLowerCase()) && code && code !== 'audio') return readId(code);
  const what = handleIn(url)
    ? 'this is an Instagram profile, not a post'
    : 'this Instagram link names no post';
  return fault('no_video', `${what}; open the post or the Reel, and copy its link`);
}

/** @param {string} code */
export function linkTo(code) {
  return `https://www.instagram.com/p/${code}/`;
}

const EPOCH = 1_314_220_021_721;

/**
 * A code is a number in base 64, whose high bits count milliseconds. That is not official, and may
 * be a quarter of an hour off.
 * @param {string} code
 */
export function timeOf(code) {
  const number = BigInt(`0x${Buffer.from(`A${code}`, 'base64url').toString('hex')}`);
  return Number(number >> 23n) + EPOCH;
}

/** @param {URL} url */
function handleIn(url) {
  const first = segmentsOf(url)[0]?.toLowerCase().replace(/^@/, '') ?? '';
  return HANDLE.test(first) && !POST_PATHS.has(first) && !OTHER_PATHS.has(first) ? first : null;
}

/** @type {Accounts['parse']} */
export function parseAccount(text) {
  const bare = text
    .slice(0, 2000)
    .replace(/\p{Cf}/gu, '')
    .trim();
  // A handle can look like a host, as mara.bakes does.
  const url = toUrl(bare);
  const isLink = url !== null && INSTAGRAM_HOST.test(url.hostname);
  const handle = isLink ? handleIn(url) : bare.toLowerCase().replace(/^@/, '');
  if (handle && HANDLE.test(handle)) return { channel: handle };
  return {
    reason:
      'this is not the handle of an Instagram account; give the name at the top of its profile, or the link to that',
    linked: isLink,
  };
}
