import { DAY } from '../platform/time.js';
import { nextMilestone } from './milestones.js';

/** @import { Answer, Counts } from '../networks/network.js' */

/** @typedef {'pending' | 'public' | 'unlisted' | 'unavailable'} VideoStatus */

/**
 * What is known of a video now. Times are milliseconds.
 * @typedef {object} VideoFacts
 * @property {string} id
 * @property {VideoStatus} status
 * @property {string | null} title
 * @property {string | null} format
 * @property {string | null} channelId
 * @property {string | null} channelTitle
 * @property {number | null} publishedAt
 * @property {number | null} startedAt what its days count from; null until a premiere starts
 * @property {number | null} publicAt when it was first seen public
 * @property {number | null} unpublishedAt the last check that saw it not yet public
 * @property {number | null} readAt the time of the counts
 * @property {number | null} checkedAt when its network last answered for it, with counts or without.
 *   Until that has, when its first count was entered
 * @property {number | null} detailedAt when its title and status were read; 0 asks for them soon
 * @property {number | null} goneAt when it was found unavailable, or to have begun hiding its
 *   views, for as long as that lasts
 * @property {number | null} blocked 1 if it is blocked in every country
 * @property {number | null} tier its age at the last check: an index into the plan's intervals. Like
 *   `detailedAt` and `milestoneAt`, it stays null off the main network, which keeps a post off that schedule
 * @property {number | null} milestoneAt the first milestone after the last check
 * @property {number} addedAt
 * @property {number | null} askedAt when its first reading was first wanted
 * @property {number | null} claimedUntil while a worker is fetching its first reading
 * @property {number | null} leftAt when it stopped being read: it left its last collection, or only
 *   archived ones hold it
 * @property {number | null} oldestAt the time of its oldest retained reading
 * @property {number | null} purgedFrom the time of the oldest reading that retention has dropped
 * @property {number | null} enteredAt when its present counts were entered, if they were
 * @property {string | null} enteredBy
 * @property {number | null} tidyAt when its history is next thinned and purged
 */

/** @typedef {VideoFacts & Counts} Video */

export const [FRESH, YOUNG, OLD] = [0, 1, 2];

/** @type {(video: Video, now: number) => number} */
function tierOf({ startedAt, addedAt, status }, now) {
  if (startedAt === null && status !== 'unavailable') return FRESH;
  const age = now - (startedAt ?? addedAt);
  return age < 2 * DAY ? FRESH : age < 30 * DAY ? YOUNG : OLD;
}

/**
 * A video of the main network after one call.
 * @param {Video} video
 * @param {Answer | undefined} answer undefined when the reply left it out
 * @param {{ at: number, readAt?: number, detailed: boolean }} call `at` is by our clock, which the
 *   schedule follows, and `readAt` is the true time. Only a detailed call decides availability
 * @returns {Video}
 */
export function afterCall(video, answer, { at, readAt = at, detailed }) {
  const counts = answer?.counts;
  // The counts-only method may give hidden views as 0, so the detailed one must say which it is.
  if (!detailed && (!answer || (counts && video.views && !counts.views)))
    return { ...video, detailedAt: 0 };
  // As when it turns members-only. Its last reading then stands, like that of a deleted video.
  const hasHidden = counts?.views === null && video.views !== null;
  const next = { ...video, ...answer?.details, checkedAt: at, claimedUntil: null };
  if (detailed) {
    next.detailedAt = at;
    next.goneAt = answer && !hasHidden ? null : (video.goneAt ?? readAt);
    if (!answer) next.status = 'unavailable';
    Object.assign(next, publicationOf(video, next, counts?.views !== null, readAt));
  }
  if (counts && !hasHidden) {
    Object.assign(next, counts, { readAt, oldestAt: video.oldestAt ?? readAt });
    if (!detailed) distrustZeros(next, video);
  }
  return {
    ...next,
    tier: tierOf(next, readAt),
    milestoneAt: nextMilestone(next.startedAt, at),
    tidyAt: video.tidyAt ?? at + DAY,
  };
}

/**
 * When a video's days count from, after a detailed call.
 * @param {Video} was
 * @param {Video} is with the start that YouTube gives
 * @param {boolean} showsViews a members-only video is called public, but has no count of views
 * @param {number} at
 * @returns {Partial<Video>}
 */
function publicationOf(was, is, showsViews, at) {
  // YouTube can give a video that is made public again a new publication time. That must not
  // lengthen a deal's window.
  if (was.publicAt !== null && was.startedAt !== null) {
    const given = Math.max(is.startedAt ?? Infinity, was.unpublishedAt ?? 0);
    return { startedAt: Math.min(was.startedAt, given) };
  }
  if (is.status !== 'public' || is.startedAt === null || !showsViews) return { unpublishedAt: at };
  // Nor does YouTube always move that time when a draft or a stream is opened to everyone.
  return { publicAt: at, startedAt: Math.max(is.startedAt, was.unpublishedAt ?? 0) };
}

/**
 * The counts-only method may give a hidden count as 0. One that was hidden stays hidden, and one
 * that drops to 0 is unknown until the detailed method has said which it is.
 * @param {Video} next
 * @param {Video} last
 */
function distrustZeros(next, last) {
  for (const count of /** @type {const} */ (['views', 'likes', 'comments'])) {
    const was = last[count];
    if (was !== null && was > 0 && next[count] === 0) next.detailedAt = 0;
    else if (was !== null) continue;
    next[count] = null;
  }
}

/**
 * It has `startedAt` in a window that starts at another time.
 * @typedef {ReturnType<typeof videoAsCounted> & { startedAt?: number | null }} CountedVideo
 */

/**
 * What a deal's sums have counted of a video, so that it can be taken out of them again. It holds
 * no time, so a reading that changes no count leaves it as it was.
 * @param {Video} video
 */
export function videoAsCounted(video) {
  const { status, format, views, likes, comments, channelId, channelTitle } = video;
  return {
    status,
    format,
    views,
    likes,
    comments,
    channelId,
    channelTitle,
    isRead: video.readAt !== null,
    wasPublic: video.publicAt !== null,
    isHidden: hidesViews(video) || (Boolean(video.blocked) && status !== 'unavailable'),
    /** Its account was looked through and lacks it, and nobody has entered a count. */
    isUnfound: (status === 'pending' && video.unpublishedAt !== null) || undefined,
  };
}

/**
 * Whether it was there once, and is no longer.
 * @param {CountedVideo} video
 */
export function hasGone({ status, isRead, wasPublic }) {
  return status === 'unavailable' && (isRead || wasPublic);
}

/**
 * Whether it is there, but has begun to hide its views.
 * @param {Pick<Video, 'status' | 'goneAt'>} video
 */
function hidesViews({ status, goneAt }) {
  return Boolean(goneAt) && status !== 'unavailable';
}

/**
 * Whether anyone can find it and watch it.
 * @param {Video} video
 */
export function isOpenToAll({ status, goneAt, blocked }) {
  return status === 'public' && !goneAt && !blocked;
}

/**
 * A video counts as public until its first answer, so one that starts out unavailable is reported.
 * @param {VideoStatus} was
 * @param {VideoStatus} is
 * @returns {('video.unavailable' | 'video.restored' | 'video.unlisted')[]}
 */
export function statusEvents(was, is) {
  if (was === is) return [];
  if (is === 'unavailable') return ['video.unavailable'];
  if (was === 'unavailable') return ['video.restored'];
  return is === 'unlisted' ? ['video.unlisted'] : [];
}

/**
 * For a video that a stored collection holds, and that therefore has a row.
 * @param {Map<string, Video>} loaded
 * @param {string} id
 * @returns {Video}
 */
export function storedVideo(loaded, id) {
  return /** @type {Video} */ (loaded.get(id));
}
