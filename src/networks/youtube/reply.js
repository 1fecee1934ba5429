import { Duration } from 'luxon';
import { MINUTE } from '../../platform/time.js';
import { readText, readTime } from '../reply-values.js';
import { failure } from './errors.js';

/** @import { Answer, Content, Counts, Details, Method } from '../network.js' */

export const IDS_PER_CALL = 50;

const LONGEST_SHORT = 3 * MINUTE;

/** A block in all countries can come as a list of them, of which there are 249. */
const EVERYWHERE = 245;

const LIST_KIND = {
  channels: 'youtube#channelListResponse',
  playlistItems: 'youtube#playlistItemListResponse',
  videos: 'youtube#videoListResponse',
  batchGetStats: 'youtube#batchGetStatsResponse',
};

/**
 * Reads a 200 reply. A video left out of the result is taken to be gone, so anything doubtful
 * fails the whole reply instead of being skipped.
 * @param {Method} method
 * @param {string} body
 * @param {readonly string[]} ids the ids asked for
 * @returns {Map<string, Answer>}
 */
export function readReply(method, body, ids) {
  const entries = readList(method, body).items;
  const asked = new Set(ids);
  const answers = entries.filter((entry) => asked.has(entry.id));
  if (entries.length > 0 && answers.length === 0) throw bad('it lists only other videos');

  /** @type {Map<string, Answer>} */
  const items = new Map();
  for (const entry of answers) {
    if (readPart(entry, 'status')?.privacyStatus === 'private') continue;
    items.set(entry.id, {
      counts: readCounts(entry),
      details: method === 'videos' ? readDetails(entry) : null,
      ...(method === 'videos' && { content: readContent(entry) }),
      ...(readPart(entry, 'snippet')?.liveBroadcastContent === 'live' && { isOnAir: true }),
    });
  }
  return items;
}

/** @typedef {Record<string, unknown> & { id: string }} Entry */

/**
 * @param {keyof typeof LIST_KIND} method
 * @param {string} body
 * @returns {{ items: Entry[], nextPageToken?: unknown }}
 */
export function readList(method, body) {
  let reply;
  try {
    reply = JSON.parse(body);
  } catch {
    throw bad('it is not JSON');
  }
  if (reply?.kind !== LIST_KIND[method]) throw bad(`its kind is not ${LIST_KIND[method]}`);
  // The other methods leave an empty list out. None of them decides that a video is gone.
  if (method !== 'videos' && reply.items === undefined) return { items: [] };
  if (!Array.isArray(reply.items)) throw bad('it has no list of items');
  for (const entry of reply.items) {
    if (typeof entry?.id !== 'string') throw bad('an item has no id');
  }
  return reply;
}

/**
 * @param {Entry} entry
 * @param {string} name
 */
export function readPart(entry, name) {
  const part = entry[name];
  if (part === undefined) return undefined;
  if (typeof part !== 'object' || part === null || Array.isArray(part)) {
    throw bad(`${name} of ${entry.id} is not an object`);
  }
  return /** @type {Record<string, unknown>} */ (part);
}

/**
 * @param {Entry} entry
 * @returns {Counts | null}
 */
function readCounts(entry) {
  const statistics = readPart(entry, 'statistics');
  if (!statistics) return null;
  const count = (/** @type {string} */ name) => {
    const value = statistics[name];
    if (value === undefined) return null;
    const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : NaN;
    if (!Number.isSafeInteger(number)) throw bad(`${name} of ${entry.id} is not a count`);
    return number;
  };
  return { views: count('viewCount'), likes: count('likeCount'), comments: count('commentCount') };
}

/**
 * @param {Entry} entry
 * @returns {Details}
 */
function readDetails(entry) {
  const snippet = readPart(entry, 'snippet');
  const publishedAt = readTime(snippet?.publishedAt);
  const actualStart = readTime(readPart(entry, 'liveStreamingDetails')?.actualStartTime);
  const { allowed, blocked } = Object(readPart(entry, 'contentDetails')?.regionRestriction);
  return {
    status: readPart(entry, 'status')?.privacyStatus === 'unlisted' ? 'unlisted' : 'public',
    title: readText(snippet?.title),
    channelId: readText(snippet?.channelId),
    channelTitle: readText(snippet?.channelTitle),
    publishedAt,
    startedAt: snippet?.liveBroadcastContent === 'upcoming' ? null : (actualStart ?? publishedAt),
    format: readFormat(entry),
    blocked: allowed?.length === 0 || blocked?.length >= EVERYWHERE ? 1 : null,
  };
}

/**
 * No field marks a Short, so it is told by its length and its shape. Nor does any tell a finished
 * premiere from a stream.
 * @param {Entry} entry
 * @returns {'video' | 'short' | 'stream' | null}
 */
function readFormat(entry) {
  const duration = Duration.fromISO(String(readPart(entry, 'contentDetails')?.duration));
  if (!duration.isValid) return null;
  const length = duration.toMillis();
  if (length === 0 || readPart(entry, 'liveStreamingDetails')) return 'stream';
  const { embedWidth, embedHeight } = readPart(entry, 'player') ?? {};
  const isWide = Number(embedWidth) > Number(embedHeight);
  return length <= LONGEST_SHORT && !isWide ? 'short' : 'video';
}

/**
 * An empty description lacks every link, while an absent one says nothing.
 * @param {Record<string, unknown> | undefined} snippet
 */
export function readDescription(snippet) {
  return typeof snippet?.description === 'string'
    ? (readText(snippet.description, 10_000) ?? '')
    : null;
}

/**
 * @param {Entry} entry
 * @returns {Content}
 */
function readContent(entry) {
  const label = readPart(entry, 'paidProductPlacementDetails')?.hasPaidProductPlacement;
  return {
    description: readDescription(readPart(entry, 'snippet')),
    paidPromotion: typeof label === 'boolean' ? label : null,
  };
}

/** @param {string} detail */
function bad(detail) {
  return failure('bad_reply', detail);
}
