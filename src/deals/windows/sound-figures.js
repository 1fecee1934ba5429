// No window closes on a reading of YouTube's that is far off the line of the day before. The next
// day's readings show whether that was a glitch.
import { DAY } from '../../platform/time.js';
import { LONGEST_GAP, noFigure, viewsAt } from '../../videos/milestones.js';
import { TREND_SPAN, departureFrom, movedTo, trendBefore } from '../../videos/trend.js';

/** @import { Figure, Point } from '../../videos/milestones.js' */
/** @import { Trend } from '../../videos/trend.js' */
/** @import { Video } from '../../videos/video.js' */

/**
 * A window that is due, with the figure that its nearest readings give.
 * @typedef {{ deadline: number, figure: Figure, video: Pick<Video, 'startedAt' | 'checkedAt' | 'goneAt' | 'purgedFrom'> }} Closing
 */

/**
 * The first reading after this time decides on one that is in doubt.
 * @param {number} readAt
 */
export function doubtedUntil(readAt) {
  return readAt + DAY;
}

/**
 * The span of the readings that a figure is judged by, or null if it is taken as given.
 * @param {Closing} closing
 */
export function spanToJudge({ deadline, figure: { views, basis, before, after } }) {
  if (views === null) return null;
  const last = /** @type {Point} */ (basis === 'lastSeen' ? before : after);
  if (last.imported && (basis !== 'interpolated' || before?.imported)) return null;
  if (basis === 'lastSeen') return { from: last.at - TREND_SPAN, to: last.at };
  const from = Math.min(deadline - TREND_SPAN, before?.at ?? Infinity);
  return { from: Math.max(from, deadline - LONGEST_GAP), to: doubtedUntil(last.at) };
}

/** @type {(points: Point[], moment: number, trend: Trend) => Point | null} */
const lastSoundBefore = (points, moment, trend) =>
  points.findLast(
    (point) => point.at < moment && (point.imported || !departureFrom(trend, point)),
  ) ?? null;

/**
 * A video that has gone has no later readings to decide on its last one.
 * @type {(closing: Closing, points: Point[]) => Figure}
 */
function soundLastSeen({ figure, video }, points) {
  const { at, views } = /** @type {Point} */ (figure.before);
  const trend = trendBefore(points, at, video.startedAt);
  if (!trend || !departureFrom(trend, { at, views })) return figure;
  return { ...noFigure('unknown', lastSoundBefore(points, at, trend)), leftOut: { at, views } };
}

/**
 * The figure that holds. While the closing reading is in doubt, it is `pending`.
 * @param {Closing} closing
 * @param {Point[]} points those in `spanToJudge`, and the first after it, oldest first
 * @param {number} now
 * @returns {Figure}
 */
export function soundFigure(closing, points, now) {
  const { deadline, figure, video } = closing;
  if (figure.basis === 'lastSeen') return soundLastSeen(closing, points);
  const trend = trendBefore(points, deadline, video.startedAt);
  if (!trend) return figure;
  const reading = /** @type {Point} */ (figure.after);
  const before = lastSoundBefore(points, deadline, trend);
  /** @type {(after: Point, leftOut: Point) => Figure} */
  const without = (after, { at, views }) => ({
    ...viewsAt(deadline, { before, after }, video, now),
    leftOut: { at, views },
  });

  const departure = reading.imported ? null : departureFrom(trend, reading);
  if (!departure) {
    const other = figure.basis === 'interpolated' && figure.before;
    return other && !other.imported && departureFrom(trend, other)
      ? without(reading, other)
      : figure;
  }

  // Being on the line is not enough, since a growing count drifts back to it after a real change.
  const halfway = (reading.views + (before?.views ?? trend.first)) / 2;
  /** @param {Point} point */
  const isBack = (point) =>
    !departureFrom(trend, point) &&
    (departure === 'dip' ? point.views > halfway : point.views < halfway);
  const later = points.filter(({ at }) => at > reading.at);
  const back = later.find((point) => point.imported || isBack(point));
  if (back) return without(back, reading);

  const until = doubtedUntil(reading.at);
  const dayAfter = later.find(({ at }) => at > until);
  if (!dayAfter) {
    const hasGone = Math.min(now, Number(video.checkedAt)) > until;
    const leftOut = { at: reading.at, views: reading.views };
    return { ...noFigure(hasGone ? 'unknown' : 'pending', before), leftOut };
  }
  const since = departureFrom(movedTo(trend, reading), dayAfter);
  const hasStayed = since === null || since === departure;
  return { ...(hasStayed ? figure : without(dayAfter, reading)), jumped: true };
}
