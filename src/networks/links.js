// Which post an id or a link names. Links are parsed, never followed.
import { MAIN_NETWORK, NETWORKS, networkNamed, networkOf, withoutPrefix } from './networks.js';
import { toUrl } from './urls.js';

/** @import { Network, ParsedLink } from './network.js' */

const BARE_ID = /^[\w-]{11}$/;
const MAX_LENGTH = 4096;
const MAX_REDIRECTS = 3;

/** Mail filters and social sites wrap a link in their own, with the target as a parameter. */
const WRAPPER_HOST =
  /(?:^|\.)(?:google\.(?:com?\.)?[a-z]{2,3}|safelinks\.protection\.outlook\.com|l[m]?\.(?:facebook|messenger)\.com|linkedin\.com|slack-redir\.net)$/;

const OPENERS = '([{<"\'`“‘„«=';
const CLOSERS = ')]}>"\'`”’“».,;:!?';

const LABELS = NETWORKS.map(({ label }) => label);
export const ANY_NETWORK = LABELS.join(', ').replace(/, (?=[^,]*$)/, ' or ');

/**
 * Whether a text is an id with no prefix.
 * @param {string} text
 */
export function isVideoId(text) {
  return BARE_ID.test(text);
}

/** @param {string} id */
export function videoUrl(id) {
  return networkOf(id).linkTo(withoutPrefix(id));
}

/**
 * @param {string} text
 * @returns {ParsedLink & { network?: Network }} with the network of a link that names none of its posts
 */
export function parseVideo(text) {
  if (BARE_ID.test(text)) return { id: text };
  if (text.length > MAX_LENGTH)
    return { code: 'not_a_link', reason: 'this is too long to be a video link' };

  const visible = text.replace(/[\p{Cf}]/gu, '').trim();
  if (/^#(?:[\p{L}¿¡/\d ]+[?!]|N\/A)$/u.test(visible) || /^Err:\d+$/.test(visible)) {
    const reason =
      'a spreadsheet turned an id that starts with a dash into a formula; use the full link';
    return { code: 'formula_error', reason };
  }
  const bare = unwrap(visible);
  if (bare === '')
    return { code: 'empty', reason: 'a video id or link is needed, and this is empty' };
  const [, prefix = '', own] = /^(\w+):(\S*)$/.exec(bare) ?? [];
  const named = networkNamed(prefix.toLowerCase());
  if (named) return ofNetwork(named, named.readId(own));
  const url = toUrl(bare);
  return url ? fromLink(url, 0) : MAIN_NETWORK.readId(bare);
}

/** @type {(network: Network, parsed: ParsedLink) => ReturnType<typeof parseVideo>} */
function ofNetwork(network, parsed) {
  if (network === MAIN_NETWORK) return parsed;
  return 'id' in parsed ? { id: `${network.name}:${parsed.id}` } : { ...parsed, network };
}

/**
 * Drops the brackets, quotes and full stop of running text, and a spreadsheet's `'` or `=`.
 * @param {string} text
 */
function unwrap(text) {
  let start = 0;
  let end = text.length;
  while (start < end && OPENERS.includes(text[start])) start++;
  while (end > start && CLOSERS.includes(text[end - 1])) end--;
  return text.slice(start, end).trim();
}

/**
 * @param {URL} url
 * @param {number} redirects how many wrappers have been opened
 * @returns {ReturnType<typeof parseVideo>}
 */
function fromLink(url, redirects) {
  const host = url.hostname;
  const network = NETWORKS.find(({ hosts }) => hosts.test(host));
  const parsed = network?.readLink(url);
  if (network && parsed && 'id' in parsed) return ofNetwork(network, parsed);

  if ((network || WRAPPER_HOST.test(host)) && redirects < MAX_REDIRECTS) {
    const target = ['q', 'url', 'u', 'continue', 'next']
      .map((name) => url.searchParams.get(name) ?? '')
      .find((value) => /^(?:https?:\/\/|\/watch)/i.test(value));
    const wrapped = target && toUrl(target[0] === '/' ? url.origin + target : target);
    if (wrapped) return fromLink(wrapped, redirects + 1);
  }
  if (network && parsed) return ofNetwork(network, parsed);
  const reason = `this link is to ${host}, not ${ANY_NETWORK}; use the post's own link, as links are never followed`;
  return { code: 'other_site', reason };
}
