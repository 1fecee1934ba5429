// What is known of a post that is not on the main network. Its counts are entered, or read with the
// rest of its account, or both by turns.
import { networkOf, withoutPrefix } from '../networks/networks.js';
import { DAY, iso } from '../platform/time.js';

/** @import { Answer } from '../networks/network.js' */
/** @import { Reading } from './reading-queries.js' */
/** @import { Video } from './video.js' */

/**
 * All that its id tells. Nothing may ever check that it is public, so its link is taken to say so.
 * @param {string} id
 */
export function factsInId(id) {
  const { timeOf, formats } = networkOf(id);
  const at = timeOf?.(withoutPrefix(id)) ?? null;
  const [format, another] = Object.keys(formats);
  return { publishedAt: at, startedAt: at, publicAt: at, format: another ? null : format };
}

/**
 * A reading with no views leaves the last ones standing, with their time and their source. An entry
 * leaves out what it does not know, while a network leaves out what is hidden.
 * @param {Video} video
 * @param {Omit<Reading, 'videoId'>} reading the latest
 * @returns {Video}
 */
function withReading(video, { at, views, likes, comments, imported, importedAt, importedBy }) {
  const next = {
    ...video,
    likes: imported ? (likes ?? video.likes) : likes,
    comments: imported ? (comments ?? video.comments) : comments,
  };
  if (views === null && video.views !== null) return next;
  return {
    ...next,
    views,
    readAt: at,
    enteredAt: importedAt ?? null,
    enteredBy: importedBy ?? null,
  };
}

/**
 * The post after a look through its account.
 * @param {Video} video
 * @param {Answer | undefined} answer undefined if the list went past its date without it
 * @param {{ at: number, readAt: number }} call `at` is by our clock, and `readAt` is the true time
 * @returns {Video}
 */
export function afterListing(video, answer, { at, readAt }) {
  if (!answer?.counts) {
    // One that was never listed may be another account's, as a joint post is.
    if (video.channelId === null) return { ...video, unpublishedAt: readAt };
    return { ...video, status: 'unavailable', goneAt: video.goneAt ?? readAt, checkedAt: at };
  }
  return {
    ...withReading(video, { ...answer.counts, at: readAt, imported: 0 }),
    ...answer.details,
    checkedAt: at,
    goneAt: null,
    unpublishedAt: null,
    oldestAt: video.oldestAt ?? readAt,
    tidyAt: video.tidyAt ?? at + DAY,
  };
}

const UNCOUNTED = {
  views: null,
  likes: null,
  comments: null,
  readAt: null,
  enteredAt: null,
  enteredBy: null,
};

/**
 * The post after counts were entered or removed.
 * @param {Video} video
 * @param {Reading[]} readings oldest first: all that were entered, and the network's latest
 * @param {number} now
 * @returns {Video}
 */
export function afterEntries(video, readings, now) {
  const next = readings.reduce(withReading, /** @type {Video} */ ({ ...video, ...UNCOUNTED }));
  const wasListed = video.channelId !== null || video.status === 'unavailable';
  if (wasListed) return next;
  return readings.length > 0
    ? { ...next, status: 'public', checkedAt: video.checkedAt ?? now }
    : { ...next, status: 'pending', checkedAt: null };
}

/**
 * Who entered a post's present counts, and when.
 * @param {Pick<Video, 'enteredAt' | 'enteredBy'>} video
 */
export function showEntry({ enteredAt, enteredBy }) {
  return enteredAt === null ? null : { by: enteredBy, at: iso(enteredAt) };
}
