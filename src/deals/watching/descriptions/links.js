// Whether a link in a description is the agreed one. Links are compared, never followed.
import { LINK_IN_ANY_SCRIPT, LOOKS_LIKE_LINK, UNSPACED, linksIn } from './lines.js';

/** @import { Line, Match } from './lines.js' */

/**
 * What tells one link from another. The scheme, `www.` and a closing slash do not.
 * @typedef {{ host: string, path: string, query: URLSearchParams, fragment: string }} Address
 */

const MAX_HOST = 260;
const HAS_UNSPACED = new RegExp(UNSPACED, 'v');
const SCHEME = /^https?:\/\//i;

const SHORTENERS =
  'bit.ly tinyurl.com t.co t.ly goo.gl ow.ly buff.ly is.gd rb.gy cutt.ly rebrand.ly tiny.cc ' +
  'shorturl.at amzn.to geni.us lnk.to linktr.ee';
const SHORT_LINK = new RegExp(
  String.raw`(?<![\w.@-])(?:${SHORTENERS.replaceAll('.', '\\.').replaceAll(' ', '|')})/\w+` +
    // An unknown shortener shows by its path: a few random letters and digits.
    String.raw`|://[\w.-]+/(?=\w{0,7}[A-Z])(?=\w{0,6}\d[A-Za-z])\w{3,8}(?![\w/-])`,
);

/**
 * @param {string} link
 * @returns {Address | undefined}
 */
function addressOf(link) {
  const bare = link.replace(SCHEME, '').replaceAll('&amp;', '&');
  const [host] = bare.split(/[/?#]/, 1);
  if (host === '' || host.length > MAX_HOST || host.includes('@')) return undefined;
  const url = URL.parse(`${/^http:/i.test(link) ? 'http' : 'https'}://${bare}`);
  if (!url) return undefined;
  return {
    host: url.host.replace(/^www\.|\.$/g, ''),
    path: decode(url.pathname, decodeURI).replace(/\/$/, ''),
    query: url.searchParams,
    fragment: decode(url.hash, decodeURI),
  };
}

/**
 * @param {string} text
 * @param {(text: string) => string} decoder
 */
function decode(text, decoder) {
  if (!text.includes('%')) return text;
  try {
    return decoder(text.replace(/%[\da-f]{2}/gi, (escape) => escape.toUpperCase()));
  } catch {
    return text;
  }
}

/** @param {string} link */
function withoutScheme(link) {
  return link.toLowerCase().replace(/^(?:https?:\/\/)?(?:www\.)?/, '');
}

/** @param {string} requirement */
export function requiredLink(requirement) {
  if (!requirement.includes('.')) return undefined;
  const text = requirement.replace(/\p{Cf}/gu, '').trim();
  if (/\s/.test(text) || !(SCHEME.test(text) || LOOKS_LIKE_LINK.test(text))) return undefined;
  const address = addressOf(text);
  return address && { address, bare: withoutScheme(text) };
}

/**
 * @param {Line[]} lines
 * @param {{ address: Address, bare: string }} wanted
 * @returns {Generator<Match>}
 */
export function* matchLink(lines, { address, bare }) {
  // Text without the host's start cannot hold the link. An international host has two spellings.
  const isInternational = address.host.includes('xn--');
  const clue = isInternational ? '.' : address.host.slice(0, 4);
  const inAnyScript = isInternational || HAS_UNSPACED.test(decode(bare, decodeURI));
  const page = `${address.host}${address.path}`.toLowerCase();
  for (const line of lines) {
    if (!line.lower().includes(clue)) continue;
    const longer = inAnyScript ? linksIn(line.text, LINK_IN_ANY_SCRIPT) : [];
    for (const link of [...line.links(), ...longer]) {
      if (!link.text.toLowerCase().includes(clue)) continue;
      let nearMiss = compare(addressOf(link.text), address);
      if (nearMiss === undefined) {
        const written = withoutScheme(link.text);
        const visible = link.text.replace(/\p{Cf}/gu, '');
        const isCut = /^(?:\.\.\.|…)/.test(line.text.slice(link.end, link.end + 3));
        if (isCut && written.length >= clue.length && bare.startsWith(written)) {
          nearMiss = 'it is cut off';
        } else if (visible !== link.text && compare(addressOf(visible), address) === null) {
          nearMiss = 'an invisible character breaks it';
        } else if (carries(written, page)) {
          nearMiss = 'it is inside another link';
        } else continue;
      }
      yield { line, at: link.start, length: link.text.length, nearMiss };
    }
  }
  for (const line of lines) {
    const short = line.text.includes('/') && SHORT_LINK.exec(line.text);
    if (short)
      yield {
        line,
        at: short.index,
        length: short[0].length,
        nearMiss: 'a short link may lead to it',
      };
  }
}

/**
 * Whether a link names a page in its path or query, as a redirector or an archive does.
 * @param {string} link
 * @param {string} page a host and a path
 */
function carries(link, page) {
  const pieces = decode(link, decodeURIComponent).toLowerCase().split(page);
  return pieces.some(
    (piece, n) =>
      n > 0 && /[/=](?:www\.)?$/.test(pieces[n - 1]) && /^\/?(?:$|[?&#])/.test(piece.slice(0, 2)),
  );
}

/**
 * @param {Address | undefined} found
 * @param {Address} wanted
 * @returns {string | null | undefined} null for the same link, a clause for a near miss, and
 *   undefined for another link
 */
function compare(found, wanted) {
  if (found?.host !== wanted.host) return undefined;
  if (found.path !== wanted.path) {
    if (found.path.toLowerCase() === wanted.path.toLowerCase()) return 'its letter case differs';
    return found.path.startsWith(`${wanted.path}/`) ? 'it leads to another page' : undefined;
  }
  for (const name of new Set(wanted.query.keys())) {
    const parameter = `its tracking parameter ${encodeURIComponent(name)}`;
    if (!found.query.has(name)) return `${parameter} is missing`;
    const [has, needs] = [found, wanted].map(({ query }) =>
      JSON.stringify([...new Set(query.getAll(name))].sort()),
    );
    if (has !== needs) return `${parameter} has another value`;
  }
  if (wanted.fragment === '' || found.fragment === wanted.fragment) return null;
  return 'its part after # is missing or differs';
}
