import { MAIN_NETWORK, isOnMainNetwork, networkOf } from '../../networks/networks.js';
import { addSums } from '../../platform/tally.js';
import { forecastSums } from '../../videos/forecast.js';
import { MEASURED_WITHIN } from '../../videos/milestones.js';
import { hasGone } from '../../videos/video.js';
import { liveSum, slotSum } from '../deliverables.js';
import { gapsWithin, timeCovered } from '../watching/gaps.js';

/** @import { CountedVideo } from '../../videos/video.js' */
/** @import { Place } from '../deliverables.js' */
/** @import { Check } from '../watching/checks.js' */
/** @import { ViewsForecast } from './forecasts.js' */
/** @import { Gap } from '../watching/gaps.js' */
/** @import { ViewWindow } from './windows.js' */

/**
 * One video of a deal, with its window.
 * @typedef {ViewWindow & { videoId: string, video: CountedVideo, free?: number, twice?: number,
 *   forecast?: ViewsForecast | null, checks?: Check[] | null, gaps?: Gap[] | null,
 *   keepUntil?: number | null, place?: Place | null, countNeeded?: number | null }} DealPart
 *   `free` marks a make-good, and `twice` a video that another collection prices too. `gaps` are
 *   the times at which it was not public, and `countNeeded` marks one whose figure a person must enter
 */

/**
 * All that the rules need to know of a deal's videos. Each is a sum over them, so a reading moves
 * it without the other videos being loaded.
 * @typedef {Partial<ReturnType<typeof sumsOfPart> & ReturnType<typeof forecastPart> & ReturnType<typeof checksPart>
 *   & ReturnType<typeof closingPart> & ReturnType<typeof gapsPart> & ReturnType<typeof otherNetworkPart>
 *   & ReturnType<typeof placePart> & Record<`${'in' | 'live in'} ${string}` | `${'posts' | 'counted' | 'views'} on ${string}`, number>>} DealSums
 */

/**
 * A number that stands for a video. A sum of these changes when the set of videos does.
 * @param {string} id
 */
const markOf = (id = '') =>
  [...id].reduce((mark, letter) => (mark * 131 + letter.charCodeAt(0)) % 2_147_483_647, 7);

const NO_VIEWS = { views: 0, low: 0, high: 0 };

/** @type {(id: string, format: string | null) => boolean} */
function isUnusual(id, format) {
  const { usualFormat, standsFor } = MAIN_NETWORK;
  return (
    isOnMainNetwork(id) &&
    Boolean(format) &&
    (standsFor?.[String(format)] ?? format) !== usualFormat
  );
}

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
  const canFall =
    figure && (!figure.imported || figure.entered) && views !== null && video.views !== null;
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
    jumped: Number(Boolean(figure?.jumped && !figure.entered)),
    /** Its entered count is far below one from before it, or from soon after. */
    belied: Number(Boolean(figure?.jumped && figure.entered)),
    jumpedMark: figure?.jumped ? markOf(videoId + deadline) : 0,
    /** The views of its figure that later counts lack. */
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
 * @param {DealPart} part
 * @param {number} atLeast the views that it is taken to have reached
 */
function otherNetworkPart({ videoId, video, place, figure, countNeeded }, atLeast) {
  const { name } = networkOf(videoId);
  return {
    [`posts on ${name}`]: 1,
    [`counted on ${name}`]: Number(place?.counted !== false),
    [`views on ${name}`]: video.views ?? 0,
    countsNeeded: Number(Boolean(countNeeded)),
    countsNeededMark: countNeeded ? markOf(videoId) : 0,
    /** The views that rest on one count from before the deadline, which none has borne out. */
    unconfirmed: countNeeded && !figure?.after ? atLeast : 0,
    unfound: Number(Boolean(video.isUnfound)),
    unfoundMark: video.isUnfound ? markOf(videoId) : 0,
  };
}

/**
 * @param {DealPart} part
 * @param {Place} place
 */
function placePart({ video, figure, countNeeded }, { slot, counted }) {
  // Its first reading may yet tell its format.
  const isEarly = video.status === 'pending' && !figure && !countNeeded;
  return {
    ...(slot && { [slotSum(slot)]: 1, [liveSum(slot)]: Number(video.wasPublic) }),
    formatless: Number(counted === null && !isEarly),
  };
}

/**
 * The views that a video counts toward its deal.
 * @param {DealPart} part
 */
function viewsCounted({ video, figure, held, place }) {
  if (place && !place.counted) return place.counted === null ? null : 0;
  // Readings from after the deadline are outside the window, so a held one counts its last sound one.
  return held ? (held.before?.views ?? null) : (figure ?? video).views;
}

/**
 * The views that a window with no figure had reached. An entered count can be mistyped, so a lower
 * one that came later takes its place.
 * @param {DealPart} part
 */
function viewsAtLeast({ videoId, figure }) {
  const reached = figure?.before?.views ?? 0;
  return isOnMainNetwork(videoId) ? reached : Math.min(reached, figure?.after?.views ?? Infinity);
}

/**
 * What one video adds to its deal's sums.
 * @param {DealPart} part
 */
export function sumsOfPart(part) {
  const { videoId, video, deadline, figure, held, free, twice, forecast, checks, gaps } = part;
  const { place } = part;
  const counts = !place || place.counted;
  const views = viewsCounted(part);
  const atLeast = views ?? (counts ? viewsAtLeast(part) : 0);
  const neverPublic = video.status !== 'pending' && !video.wasPublic;
  const unavailable = video.status === 'unavailable';
  const gone = hasGone(video);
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
    /** When it was published is still to be heard. */
    unread: Number(video.status === 'pending' && isOnMainNetwork(videoId)),
    latestViews: video.views ?? 0,
    engagements: (video.likes ?? 0) + (video.comments ?? 0),
    neverPublic: Number(neverPublic),
    neverPublicMark: neverPublic ? mark : 0,
    gone: Number(gone),
    goneMark: gone ? mark : 0,
    hiding: Number(hiding),
    hidingMark: hiding ? mark : 0,
    /** Its views mean something else than those of its network's usual videos. */
    unusual: Number(isUnusual(videoId, video.format)),
    twice: twice ?? 0,
    twiceMark: twice ? mark : 0,
  };
  // One that is not counted has nothing to gain.
  const outlook = counts ? forecast : place.counted === false && !figure && NO_VIEWS;
  if (outlook) Object.assign(sums, forecastPart(outlook, views ?? 0, free));
  if (checks) Object.assign(sums, checksPart(checks, videoId));
  if (counts && (figure || held)) Object.assign(sums, closingPart(part, views));
  if (gaps || checks) Object.assign(sums, gapsPart(part));
  if (place) Object.assign(sums, placePart(part, place));
  if (!isOnMainNetwork(videoId)) Object.assign(sums, otherNetworkPart(part, atLeast));
  return sums;
}

/**
 * @param {DealPart[]} parts
 * @returns {DealSums}
 */
export function sumParts(parts) {
  return parts.reduce((/** @type {DealSums} */ sums, part) => addSums(sums, sumsOfPart(part)), {});
}
