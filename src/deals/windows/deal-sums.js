import { addSums } from '../../platform/tally.js';
import { forecastSums } from '../../videos/forecast.js';
import { MEASURED_WITHIN } from '../../videos/milestones.js';
import { gapsWithin, timeCovered } from '../watching/gaps.js';

/** @import { CountedVideo } from '../../videos/video.js' */
/** @import { Check } from '../watching/checks.js' */
/** @import { ViewsForecast } from './forecasts.js' */
/** @import { Gap } from '../watching/gaps.js' */
/** @import { ViewWindow } from './windows.js' */

/**
 * One video of a deal, with its window.
 * @typedef {ViewWindow & { videoId: string, video: CountedVideo, free?: number, twice?: number,
 *   forecast?: ViewsForecast | null, checks?: Check[] | null, gaps?: Gap[] | null,
 *   keepUntil?: number | null }} DealPart
 *   `free` marks a make-good, and `twice` a video that another collection prices too. `gaps` are
 *   the times at which it was not public
 */

/**
 * All that the rules need to know of a deal's videos. Each is a sum over them, so a reading moves
 * it without the other videos being loaded.
 * @typedef {Partial<ReturnType<typeof sumsOfPart> & ReturnType<typeof forecastPart> & ReturnType<typeof checksPart>
 *   & ReturnType<typeof closingPart> & ReturnType<typeof gapsPart>>} DealSums
 */

/**
 * A number that stands for a video. A sum of these changes when the set of videos does.
 * @param {string} id
 */
const markOf = (id = '') =>
  [...id].reduce((mark, letter) => (mark * 131 + letter.charCodeAt(0)) % 2_147_483_647, 7);

/**
 * @param {ViewsForecast} forecast
 * @param {number} views so far
 * @param {number} [free]
 */
function forecastPart(forecast, views, free) {
  const sums = forecastSums(forecast, views);
  return Object.assign(sums, { forecasts: 1, paidGain: free ? 0 : sums.gain });
}

/**
 * @param {Check[]} checks
 * @param {string} videoId
 */
function checksPart(checks, videoId) {
  const failed = checks.filter(({ missingSince }) => missingSince);
  return {
    failed: failed.length,
    failedMark: failed.reduce(
      (sum, check) => sum + markOf(videoId + check.requirement + check.missingSince),
      0,
    ),
    unchecked: checks.filter(({ status }) => status === 'unknown').length,
  };
}

/**
 * How sure the figure is of a window that is past its deadline.
 * @param {DealPart} part
 * @param {number | null} views those that it counts
 */
function closingPart({ videoId, video, deadline, figure, held, free }, views) {
  const isHeldAcrossGap = Number(held?.leftOut?.at) - Number(deadline) > MEASURED_WITHIN;
  const sides =
    figure?.basis === 'interpolated'
      ? [figure.before, figure.after]
      : isHeldAcrossGap
        ? [held?.leftOut]
        : [];
  const offsets = views === null ? [] : sides.map((side) => Number(side?.views) - views);
  const fewer = -Math.min(0, ...offsets);
  const more = Math.max(0, ...offsets);
  const readLater = views === null && figure?.after;
  const canFall = figure && !figure.imported && views !== null && video.views !== null;
  return {
    held: Number(Boolean(held)),
    /** Its deadline lies between two readings, of which the later is in doubt. */
    heldAcrossGap: Number(isHeldAcrossGap),
    /** How far the readings on the two sides of its deadline are from its figure. */
    fewer,
    more,
    paidFewer: free ? 0 : fewer,
    paidMore: free ? 0 : more,
    /** It has no figure, but a count from after its deadline. */
    readLater: Number(Boolean(readLater)),
    laterViews: readLater ? readLater.views : 0,
    jumped: Number(Boolean(figure?.jumped)),
    jumpedMark: figure?.jumped ? markOf(videoId + deadline) : 0,
    /** The views of its figure that YouTube has taken away since. */
    fallen: canFall ? Math.max(0, views - Number(video.views)) : 0,
  };
}

/** @param {DealPart} part */
function gapsPart({ videoId, video, gaps, checks, keepUntil }) {
  const notPublic = gapsWithin(gaps, keepUntil);
  const all = notPublic.concat(checks?.flatMap((check) => gapsWithin(check.gaps, keepUntil)) ?? []);
  const last = notPublic.at(-1);
  const unlisted = video.status === 'unlisted' && last && (last.isOpen || last.to === keepUntil);
  return {
    gapTime: timeCovered(all),
    gapMark: all.reduce((sum, { from, isOpen }) => sum + markOf(videoId + from + isOpen), 0),
    unlisted: Number(Boolean(unlisted)),
    unlistedMark: unlisted ? markOf(videoId + last.from) : 0,
  };
}

/**
 * What one video adds to its deal's sums.
 * @param {DealPart} part
 */
export function sumsOfPart(part) {
  const { videoId, video, deadline, figure, held, free, twice, forecast, checks, gaps } = part;
  // Readings from after the deadline are outside the window, so a held one counts its last sound one.
  const views = held ? (held.before?.views ?? null) : (figure ?? video).views;
  const atLeast = views ?? figure?.before?.views ?? 0;
  const neverPublic = video.status !== 'pending' && !video.wasPublic;
  const unavailable = video.status === 'unavailable';
  const gone = unavailable && (video.isRead || video.wasPublic);
  const hiding = video.isHidden;
  // A video that is still to be published has earned nothing so far.
  const awaited = !figure && neverPublic;
  const mark = neverPublic || gone || hiding || twice ? markOf(videoId) : 0;
  const sums = {
    videos: 1,
    open: Number(!figure),
    /** Open for good: a video that was never visible has no deadline. */
    unseen: Number(!figure && deadline === null && unavailable),
    unknown: Number(views === null),
    views: views ?? 0,
    atLeast,
    paidAtLeast: free ? 0 : atLeast,
    freeUnknown: Number(Boolean(free) && views === null && !awaited),
    paidVideos: Number(!free),
    paidPublic: Number(!free && video.wasPublic),
    paidUnknown: Number(!free && views === null && !awaited),
    paidViews: free ? 0 : (views ?? 0),
    counted: Number(video.isRead),
    latestViews: video.views ?? 0,
    engagements: (video.likes ?? 0) + (video.comments ?? 0),
    neverPublic: Number(neverPublic),
    neverPublicMark: neverPublic ? mark : 0,
    gone: Number(gone),
    goneMark: gone ? mark : 0,
    hiding: Number(hiding),
    hidingMark: hiding ? mark : 0,
    twice: twice ?? 0,
    twiceMark: twice ? mark : 0,
  };
  if (forecast) Object.assign(sums, forecastPart(forecast, views ?? 0, free));
  if (checks) Object.assign(sums, checksPart(checks, videoId));
  if (figure || held) Object.assign(sums, closingPart(part, views));
  if (gaps || checks) Object.assign(sums, gapsPart(part));
  return sums;
}

/**
 * @param {DealPart[]} parts
 * @returns {DealSums}
 */
export function sumParts(parts) {
  return parts.reduce((/** @type {DealSums} */ sums, part) => addSums(sums, sumsOfPart(part)), {});
}
