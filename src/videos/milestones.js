import { DAY, HOUR, MINUTE, iso } from '../platform/time.js';

export const MILESTONE_DAYS = [1, 7, 14, 30];
export const MEASURED_WITHIN = 15 * MINUTE;
export const LONGEST_GAP = 72 * HOUR;

/**
 * A reading with known views. `goneAt` is when the video was found unavailable right after it,
 * and `goneUntil`, once it has returned, the last time that it was found so.
 * @typedef {{ at: number, views: number, imported?: boolean, goneAt?: number | null, goneUntil?: number | null }} Point
 */

/** @typedef {{ before: Point | null, after: Point | null }} Neighbours `after` may be at the moment */
/** @typedef {'measured' | 'entered' | 'interpolated' | 'lastSeen' | 'pending' | 'expired' | 'unknown'} Basis */

/**
 * Only a deal's figure has the last three. `leftOut` is a reading that was far off the line of the day
 * before, `jumped` says that the count left that line for good, and `entered` who gave it and when.
 * @typedef {Neighbours & { views: number | null, basis: Basis, imported?: true, leftOut?: Point, jumped?: true,
 *   entered?: { by: string | null, at: string } }} Figure
 */

/** @param {number | null} startedAt */
export function milestonesOf(startedAt) {
  return startedAt === null ? [] : MILESTONE_DAYS.map((day) => startedAt + day * DAY);
}

/**
 * @param {number | null} startedAt
 * @param {number} after
 * @returns {number | null}
 */
export function nextMilestone(startedAt, after) {
  return milestonesOf(startedAt).find((at) => at > after) ?? null;
}

/**
 * How far apart two readings may be to give the views at a moment between them. A young video's
 * curve bends too much for a long straight line.
 * @param {number} moment
 * @param {{ startedAt?: number | null }} video
 */
export function longestGap(moment, { startedAt }) {
  return Math.min(LONGEST_GAP, moment - (startedAt ?? -Infinity));
}

/**
 * A video's views at a moment, and what that figure rests on.
 * @param {number} moment
 * @param {Neighbours} neighbours
 * @param {{ goneAt: number | null, purgedFrom: number | null, startedAt?: number | null }} video
 * @param {number} now
 * @returns {Figure}
 */
export function viewsAt(moment, { before, after }, video, now) {
  /** @type {(basis: Basis, views?: number | null, ...used: Point[]) => Figure} */
  const figure = (basis, views = null, ...used) => ({
    views,
    basis,
    before,
    after,
    ...(used.some((point) => point.imported) && { imported: true }),
  });

  if (moment > now) return figure('pending');
  if (after && after.at - moment <= MEASURED_WITHIN) return figure('measured', after.views, after);
  if (!before) {
    const hadReadings = video.purgedFrom !== null && video.purgedFrom <= moment + MEASURED_WITHIN;
    if (hadReadings) return figure('expired');
  } else {
    const goneAt = before.goneAt ?? (after ? null : video.goneAt);
    const gap = longestGap(moment, video);
    const closeTogether = after && after.at - before.at <= gap;
    // Found gone only after the moment, and long after its last reading, it may have gained any
    // number of views in between.
    const wasGone =
      goneAt !== null &&
      (before.goneUntil ?? Infinity) >= moment &&
      (goneAt <= moment || (!closeTogether && goneAt - before.at <= gap));
    if (wasGone) return figure('lastSeen', before.views, before);
    if (closeTogether) {
      const share = (moment - before.at) / (after.at - before.at);
      return figure(
        'interpolated',
        Math.round(before.views + (after.views - before.views) * share),
        before,
        after,
      );
    }
  }
  return figure(!after && now - moment <= MEASURED_WITHIN ? 'pending' : 'unknown');
}

/**
 * @param {Basis} basis
 * @param {Point | null} [before]
 * @returns {Figure}
 */
export function noFigure(basis, before = null) {
  return { views: null, basis, before, after: null };
}

/** @param {Point | null} point */
const showPoint = (point) => point && { at: iso(point.at), views: point.views };

/** @param {Figure} figure */
export function showFigure({ leftOut, ...figure }) {
  return {
    ...figure,
    before: showPoint(figure.before),
    after: showPoint(figure.after),
    ...(leftOut && { leftOut: showPoint(leftOut) }),
  };
}

/** @typedef {ReturnType<typeof showFigure>} ShownFigure */
