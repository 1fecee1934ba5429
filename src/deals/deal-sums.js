import { addSums } from '../platform/tally.js';
import { forecastSums } from '../videos/forecast.js';

/** @import { CountedVideo } from '../videos/video.js' */
/** @import { Check } from './checks.js' */
/** @import { ViewsForecast } from './forecasts.js' */
/** @import { ViewWindow } from './windows.js' */

/**
 * One video of a deal, with its window.
 * @typedef {ViewWindow & { videoId: string, video: CountedVideo, free?: number, twice?: number,
 *   forecast?: ViewsForecast | null, checks?: Check[] | null }} DealPart
 *   `free` marks a make-good, and `twice` a video that another collection prices too
 */

/**
 * All that the rules need to know of a deal's videos. Each is a sum over them, so a reading moves
 * it without the other videos being loaded.
 * @typedef {Partial<ReturnType<typeof sumsOfPart> & ReturnType<typeof forecastPart> & ReturnType<typeof checksPart>>} DealSums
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
 * What one video adds to its deal's sums.
 * @param {DealPart} part
 */
export function sumsOfPart({ videoId, video, deadline, figure, free, twice, forecast, checks }) {
  const { views } = figure ?? video;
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
  return sums;
}

/**
 * @param {DealPart[]} parts
 * @returns {DealSums}
 */
export function sumParts(parts) {
  return parts.reduce((/** @type {DealSums} */ sums, part) => addSums(sums, sumsOfPart(part)), {});
}
