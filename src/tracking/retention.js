import { bearsOn } from '../deals/windows/windows.js';
import { isOnMainNetwork } from '../networks/networks.js';
import { outside } from '../platform/lists.js';
import { DAY, HOUR, floorTo } from '../platform/time.js';
import { milestonesOf } from '../videos/milestones.js';
import { isSharpRise } from '../videos/trend.js';

/** @import { Reading } from '../videos/reading-queries.js' */
/** @import { Video } from '../videos/video.js' */

/** Readings younger than this are all kept. */
const THIN_AFTER = 2 * DAY;
const DAILY_AFTER = 14 * DAY;

/** YouTube allows 30 days, whatever the retention of readings. A video is tidied once a day. */
const TITLE_KEPT = 28 * DAY;

/**
 * When its title was last known to hold.
 * @param {Video} video
 */
function describedAt({ status, goneAt, detailedAt, checkedAt }) {
  return (status === 'unavailable' ? goneAt : detailedAt || checkedAt) ?? Infinity;
}

/**
 * Whether it has a title from YouTube that could not be refreshed in time.
 * @param {Video} video
 * @param {number} now
 */
export function hasExpiredTitle(video, now) {
  const hasTitle = video.title !== null || video.channelTitle !== null;
  return hasTitle && isOnMainNetwork(video.id) && describedAt(video) < now - TITLE_KEPT;
}

/**
 * The readings that thinning drops: all but the last of each hour, and later of each day. It
 * spares the first, imported ones, the last before an outage, both sides of each of `moments`,
 * and both sides of a fall or a sharp rise in views, so that a glitch still shows as one.
 * @param {Reading[]} readings oldest first
 * @param {number[]} moments milestones and deadlines
 * @param {number} now
 * @returns {number[]} their times
 */
export function thinnedOut(readings, moments, now) {
  const counted = readings.filter((reading) => reading.views !== null);
  const spared = new Set([readings[0], readings.at(-1), counted.at(-1)]);
  counted.forEach((after, index) => {
    const before = counted[index - 1];
    const fell = before && Number(after.views) < Number(before.views);
    const leapt = before && isSharpRise(Number(before.views), Number(after.views));
    const straddles = moments.some(
      (moment) => (before?.at ?? -Infinity) < moment && moment <= after.at,
    );
    if (fell || leapt || straddles) spared.add(before).add(after);
  });
  return readings
    .filter((reading, index) => {
      const age = now - reading.at;
      if (age < THIN_AFTER || spared.has(reading) || reading.imported || reading.goneAt)
        return false;
      // A step's value is the last reading at or before its end, so steps include their end.
      const step = age < DAILY_AFTER ? HOUR : DAY;
      return floorTo(reading.at - 1, step) === floorTo(readings[index + 1].at - 1, step);
    })
    .map((reading) => reading.at);
}

/**
 * A video once its history is thinned, and what has passed retention is purged. One that is in a
 * deal keeps its last reading, its channel's id and the imported readings near a deadline, as evidence.
 * Entered counts are the team's own, and stay for as long as a collection holds their post.
 * @param {Video} video
 * @param {{ history: Reading[], deadlines: (number | null)[], isHeld?: boolean }} facts `history` is oldest first, and
 *   each deal that it is in has its deadline, and any earlier ones
 * @param {number} retentionMs
 * @param {{ now: number, confirmed: number }} time ages go by the confirmed time
 * @returns {{ video: Video, dropped: number[] }} with the times of the readings to drop
 */
export function tidied(video, { history, deadlines, isHeld }, retentionMs, { now, confirmed }) {
  const inDeal = deadlines.length > 0;
  const floor = confirmed - retentionMs;
  const lastTimes = inDeal
    ? [video.readAt, history.findLast((reading) => reading.views !== null)?.at]
    : [];
  /** @param {Reading} reading */
  const isEvidence = ({ at, imported }) =>
    lastTimes.includes(at) || (imported && deadlines.some((deadline) => bearsOn(at, deadline)));
  const keepsEntries = isHeld && !isOnMainNetwork(video.id);
  /** @param {Reading} reading */
  const lasts = ({ imported }) => keepsEntries && imported;
  const expired = history.filter((reading) => reading.at < floor && !lasts(reading));
  const purged = expired.filter((reading) => !isEvidence(reading)).map((reading) => reading.at);
  const retained = outside(history, expired);
  const moments = [...milestonesOf(video.startedAt), ...deadlines.flatMap((at) => at ?? [])];

  const oldestAt = retained[0]?.at ?? null;
  const nextToExpire = retained.find((reading) => !lasts(reading))?.at ?? now;
  const next = {
    ...video,
    oldestAt,
    purgedFrom: video.purgedFrom ?? purged[0] ?? null,
    tidyAt: Math.max(now + HOUR, Math.min(now + DAY, nextToExpire + retentionMs + 1)),
  };
  if (hasExpiredTitle(video, confirmed)) Object.assign(next, { title: null, channelTitle: null });
  const dropped = [...purged, ...thinnedOut(retained, moments, confirmed)];
  if (inDeal || (keepsEntries && video.enteredAt !== null)) return { video: next, dropped };

  const countsExpired = (video.readAt ?? Infinity) < floor;
  if (countsExpired)
    Object.assign(next, {
      readAt: null,
      views: null,
      likes: null,
      comments: null,
      enteredAt: null,
      enteredBy: null,
    });
  const unavailable = video.status === 'unavailable';
  // A short retention must not take a title between two refreshes.
  const isRefreshed = isHeld && !unavailable && next.title !== null && isOnMainNetwork(video.id);
  if (!isRefreshed && (describedAt(video) < floor || (unavailable && countsExpired)))
    Object.assign(next, { title: null, channelId: null, channelTitle: null });
  return { video: next, dropped };
}
