// A walk through an account's list of posts, from the newest, and what it shows of each.
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { DAY } from '../../platform/time.js';

/** @import { AccountPage, ListedPost } from '../../networks/network.js' */

/**
 * @typedef {object} Walk
 * @property {string} accountId
 * @property {ListedPost[]} posts as they were listed
 * @property {number} pages
 * @property {boolean} reachedEnd
 */

/**
 * `accountId` is that under which it has been listed, and `openUntil` the deadline of an open window.
 * @typedef {{ id: string, publishedAt: number, accountId: string | null, openUntil: number | null }} WantedPost
 */

/**
 * How far a walk must go: past some posts, and back to the times from which deals take uploads.
 * @typedef {{ posts: WantedPost[], since: number[] }} Goal
 */

/** A post beyond these is not read, and takes entered counts. */
const MOST_PAGES = 10;

/** The time in a post's id is only near that of its publication. */
const MARGIN = DAY;

/**
 * @param {Walk | undefined} walk so far
 * @param {AccountPage} page the next
 * @returns {Walk}
 */
export function walkWith(walk, { accountId, posts, next }) {
  return {
    accountId,
    posts: [...(walk?.posts ?? []), ...posts],
    pages: (walk?.pages ?? 0) + 1,
    reachedEnd: !next,
  };
}

/**
 * The time after which the walk has seen every post.
 * @param {Walk} walk
 */
function seenBackTo({ posts, reachedEnd }) {
  if (reachedEnd) return -Infinity;
  // Old posts can be pinned to the top, and the order is not promised, so no one post decides.
  const last = posts.slice(ACCOUNT_NETWORK.reader.mostPinned).slice(-3);
  return last.length > 0 ? Math.max(...last.map(({ details }) => details.publishedAt)) : Infinity;
}

/**
 * The posts that the walk has gone past without meeting them.
 * @param {Walk} walk
 * @param {WantedPost[]} posts
 */
export function passedBy(walk, posts) {
  const listed = new Set(walk.posts.map(({ id }) => id));
  const reach = seenBackTo(walk);
  return posts.filter(({ id, publishedAt }) => !listed.has(id) && publishedAt - MARGIN > reach);
}

/**
 * Whether a walk need go no further.
 * @param {Walk} walk
 * @param {Goal} goal
 */
export function hasReached(walk, { posts, since }) {
  if (walk.reachedEnd || walk.pages >= MOST_PAGES) return true;
  const decided = new Set([...walk.posts, ...passedBy(walk, posts)].map(({ id }) => id));
  return posts.every(({ id }) => decided.has(id)) && since.every((at) => at > seenBackTo(walk));
}

/**
 * The part of a goal that deadlines need.
 * @param {Goal} goal
 * @param {number} now
 * @returns {Goal}
 */
export function atDeadlines({ posts }, now) {
  return { posts: posts.filter(({ openUntil }) => (openUntil ?? Infinity) <= now), since: [] };
}
