import { SECOND } from '../../platform/time.js';
import { readText, readTime } from '../reply-values.js';
import { toUrl } from '../urls.js';
import { failure } from './errors.js';
import { readLink } from './links.js';
import { instagram } from './network.js';

/** @import { AccountPage, AccountReader, ListedPost } from '../network.js' */

/** @typedef {Record<string, unknown>} Members */

const LONGEST_TITLE = 100;
const LONGEST_CAPTION = 10_000;

/** Base 64 in either alphabet, which has nothing that means anything in a `fields` expression. */
const CURSOR = /^[\w+/=-]{1,2000}$/;

const { asInCaption } = /** @type {AccountReader} */ (instagram.reader);

/**
 * Reads a 200 reply of Business Discovery. A post left out of the result is later taken to be
 * removed, so anything doubtful fails the whole reply.
 * @param {string} body
 * @param {{ isFirst: boolean }} asked `isFirst` if the call had no cursor
 * @returns {AccountPage}
 */
export function readPage(body, { isFirst }) {
  const account = readObject(parse(body).business_discovery, 'business_discovery');
  const id = readText(account.id);
  const username = readText(account.username);
  if (!id || !username) throw bad('the account has no id or no username');

  const media = account.media === undefined ? { data: [] } : readObject(account.media, 'media');
  if (!Array.isArray(media.data)) throw bad('it has no list of posts');
  if (media.data.length === 0) {
    if (isFirst && account.media_count !== 0) {
      throw bad('it lists no posts, and does not say that the account has none');
    }
    return { accountId: id, posts: [], next: null };
  }

  const posts = media.data.map((entry) => readPost(readObject(entry, 'a post'), { id, username }));
  const after = Object(media).paging?.cursors?.after;
  return {
    accountId: id,
    posts: posts.filter((post) => post !== null),
    next: after === undefined ? null : readCursor(after),
  };
}

/**
 * Gives back a cursor that is safe to put in a request.
 * @param {unknown} value
 */
export function readCursor(value) {
  if (typeof value === 'string' && CURSOR.test(value)) return value;
  throw bad('the cursor of its next page is malformed');
}

/**
 * @param {Members} entry
 * @param {{ id: string, username: string }} account
 * @returns {ListedPost | null} null if its link has no code by which it could be tracked
 */
function readPost(entry, account) {
  const { permalink, caption = '' } = entry;
  if (typeof permalink !== 'string' || !permalink) throw bad('a post has no permalink');
  const publishedAt = readTime(entry.timestamp);
  if (publishedAt === null) throw bad('a post has no readable timestamp');
  if (typeof caption !== 'string') throw bad('the caption of a post is not text');
  const counts = {
    views: readCount(entry, 'view_count'),
    likes: readCount(entry, 'like_count'),
    comments: readCount(entry, 'comments_count'),
  };

  const url = toUrl(permalink);
  const link = url && readLink(url);
  if (!link || !('id' in link)) return null;

  const text = readText(caption, LONGEST_CAPTION) ?? '';
  const [firstLine] = text.trim().split(/[\r\n]/, 1);
  return {
    id: `${instagram.name}:${link.id}`,
    counts,
    details: {
      status: 'public',
      title: readText(firstLine.trim(), LONGEST_TITLE),
      channelId: account.id,
      channelTitle: readText(`@${account.username}`),
      publishedAt,
      startedAt: publishedAt,
      format: entry.media_product_type === 'REELS' ? 'reel' : 'post',
      blocked: null,
    },
    content: { description: asInCaption(text), paidPromotion: null },
  };
}

/**
 * A count that is hidden, or that this kind of post lacks, is absent.
 * @param {Members} entry
 * @param {string} name
 */
function readCount(entry, name) {
  const value = entry[name];
  if (value === undefined) return null;
  if (!isWholeNumber(value)) throw bad(`${name} of a post is not a count`);
  return value;
}

/**
 * Reads a 200 reply of /debug_token.
 * @param {string} body
 * @returns {{ expiresAt: number | null }}
 */
export function readToken(body) {
  const token = readObject(parse(body).data, 'data');
  if (token.is_valid === false) throw failure('token_invalid', 'Meta says that it is not valid');
  if (token.is_valid !== true) throw bad('it does not say whether the token is valid');
  const ends = [token.expires_at ?? 0, token.data_access_expires_at ?? 0];
  if (!ends.every(isWholeNumber)) throw bad("the token's expiry is not a time");
  // A 0 stands for never.
  const realEnds = ends.filter((seconds) => seconds > 0);
  return { expiresAt: realEnds.length > 0 ? Math.min(...realEnds) * SECOND : null };
}

/**
 * The highest of the percentages in X-App-Usage, since any one of them can throttle the app.
 * @param {string | string[] | undefined} header
 */
export function readUsage(header) {
  try {
    const { call_count, total_cputime, total_time } = JSON.parse(String(header));
    const percentages = [call_count, total_cputime, total_time].filter(
      (value) => Number.isFinite(value) && value >= 0,
    );
    return percentages.length > 0 ? Math.max(...percentages) : null;
  } catch {
    // Meta does not always send it, and the posts are good without it.
    return null;
  }
}

/** @param {string} body */
function parse(body) {
  let reply;
  try {
    reply = JSON.parse(body);
  } catch {
    throw bad('it is not JSON');
  }
  return readObject(reply, 'its body');
}

/**
 * @param {unknown} value
 * @param {string} name
 */
function readObject(value, name) {
  const isObject = typeof value === 'object' && value !== null && !Array.isArray(value);
  if (!isObject) throw bad(`${name} is missing or is not an object`);
  return /** @type {Members} */ (value);
}

/**
 * @param {unknown} value
 * @returns {value is number}
 */
function isWholeNumber(value) {
  return Number.isSafeInteger(value) && Number(value) >= 0;
}

/** @param {string} detail never a quote from the reply, which could hold the token */
function bad(detail) {
  return failure('bad_reply', detail);
}
