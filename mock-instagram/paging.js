// A cursor names a place in the order and not an offset, so a new post shifts no later page.

/** @import { Post } from './posts.js' */

/** @typedef {Pick<Post, 'pinned' | 'publishedAt' | 'code'>} Place */

const DEFAULT_LIMIT = 25;
const MAX_LIMIT = 100;
const CURSOR_TEXT = /^(pinned|unpinned):([\d.]+):([\w-]+)$/;

/**
 * Pinned posts first, then the newest.
 * @param {Place} a
 * @param {Place} b
 */
function compare(a, b) {
  if (a.pinned !== b.pinned) return a.pinned ? -1 : 1;
  if (a.publishedAt !== b.publishedAt) return b.publishedAt - a.publishedAt;
  if (a.code === b.code) return 0;
  return a.code < b.code ? 1 : -1;
}

/** @param {Place} place */
function writeCursor({ pinned, publishedAt, code }) {
  const text = `${pinned ? 'pinned' : 'unpinned'}:${publishedAt}:${code}`;
  return Buffer.from(text).toString('base64url');
}

/**
 * @param {string} cursor
 * @returns {Place | undefined}
 */
function readCursor(cursor) {
  const found = CURSOR_TEXT.exec(Buffer.from(cursor, 'base64url').toString());
  if (!found) return undefined;
  return { pinned: found[1] === 'pinned', publishedAt: Number(found[2]), code: found[3] };
}

/**
 * @param {Post[]} posts
 * @param {{ limit?: string, after?: string }} modifiers
 * @returns {{ posts: Post[], after: string | null } | undefined} undefined if a modifier is malformed
 */
export function cutPage(posts, { limit = String(DEFAULT_LIMIT), after }) {
  const start = after === undefined ? null : readCursor(after);
  if (start === undefined || !/^[1-9]\d*$/.test(limit)) return undefined;
  const rest = posts.filter((post) => !start || compare(start, post) < 0).sort(compare);
  const page = rest.slice(0, Math.min(Number(limit), MAX_LIMIT));
  const isLast = page.length === rest.length;
  return { posts: page, after: isLast ? null : writeCursor(page[page.length - 1]) };
}
