// No open API gives another account's counts, so they are entered.
import { segmentsOf } from '../urls.js';

/** @import { Network, ParsedLink } from '../network.js' */

const POST_PATH =
  /^\/(?:@[^/]*\/(?:video|photo)|v|embed(?:\/v2)?|player\/v1|share\/video|video)\/([^/.]+)/i;

/**
 * An id is too long to be a JavaScript number, so it stays text.
 * @param {string} text
 * @returns {ParsedLink}
 */
function readId(text) {
  if (/^[6-9]\d{18}$/.test(text)) return { id: text };
  return { code: 'bad_id', reason: "a TikTok post's id has 19 digits; copy the post's link again" };
}

/**
 * @param {URL} url
 * @returns {ParsedLink}
 */
function readLink(url) {
  const id = POST_PATH.exec(url.pathname)?.[1];
  if (id) return readId(id);
  const [first = '', second] = segmentsOf(url);
  if (/^v[mt]\./.test(url.hostname) || first === 't') {
    const reason =
      'this short TikTok link only leads to a post, and links are never followed; open it in a browser, and copy the address that it arrives at';
    return { code: 'short_link', reason };
  }
  const what =
    first.startsWith('@') && !second
      ? 'this is a TikTok profile, not a post'
      : 'this TikTok link names no post';
  return { code: 'no_video', reason: `${what}; open the post, and copy its link` };
}

/** @type {Network} */
export const tiktok = {
  name: 'tiktok',
  label: 'TikTok',
  hosts: /(?:^|\.)tiktokv?\.com$/,
  readLink,
  readId,
  // TikTok goes by the id, whatever the handle.
  linkTo: (id) => `https://www.tiktok.com/@/video/${id}`,
  formats: { tiktok: 'TikTok' },
  // Its high bits count seconds. That is not official, and a scheduled post may go public later.
  timeOf: (id) => Number(BigInt(id) >> 32n) * 1000,
};
