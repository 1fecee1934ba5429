// No window closes on a reading of YouTube's that is far off the line of the day before. The next
// day's readings show whether that was a glitch.
import { DAY, HOUR } from '../../platform/time.js';
import { MEASURED_WITHIN, noFigure, viewsAt } from '../../videos/milestones.js';
import { TREND_SPAN, departureFrom, movedTo, trendBefore } from '../../videos/trend.js';

/** @import { Figure, Point } from '../../videos/milestones.js' */
/** @import { Trend } from '../../videos/trend.js' */
/** @import { Video } from '../../videos/video.js' */

/**
 * A window that is due, with the figure that its nearest readings give, and any that it `had`.
 * @typedef {{ deadline: number, figure: Figure, had?: Figure, video: Pick<Video, 'startedAt' | 'checkedAt' | 'goneAt' | 'purgedFrom'> }} Closing
 */

/** @typedef {{ reading: Point, trend: Trend, departure: 'dip' | 'spike' }} Doubt */

/** One reading that is back on the line may be a glitch itself. */
const BACK_FOR = HOUR;

/** Half of the least by which a doubtful reading is off. */
const LEAST_RETURN = 0.05;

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
  return { from: deadline - TREND_SPAN, to: doubtedUntil(last.at) };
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
 * Whether a count has moved back from a reading, by more than the line's pace explains.
 * @type {(point: Point, from: Point, doubt: Doubt) => boolean}
 */
function hasMovedBack(point, from, { trend: { pace }, departure }) {
  const grown = Number.isFinite(pace) ? pace * (point.at - from.at) : 0;
  const moved = departure === 'dip' ? point.views - grown - from.views : from.views - point.views;
  return moved > LEAST_RETURN * Math.min(point.views, from.views);
}

/**
 * The later readings that could show a glitch to be over. A dip ends from one reading to the next:
 * a count that only climbs is growing after a real fall.
 * @type {(later: Point[], doubt: Doubt) => Point[]}
 */
function sinceTurning(later, doubt) {
  if (doubt.departure === 'spike') return later;
  const turn = later.findIndex((point, place) =>
    hasMovedBack(point, later[place - 1] ?? doubt.reading, doubt),
  );
  return turn < 0 ? [] : later.slice(turn);
}

/**
 * The first of the readings that show a glitch to have passed, if any do. Being on the line is not
 * enough, since the line catches up with a real rise.
 * @type {(later: Point[], doubt: Doubt) => Point | undefined}
 */
function firstBack(later, doubt) {
  const { reading, trend } = doubt;
  /** @type {Point | undefined} */
  let first;
  for (const point of later) {
    const hasReturned = !departureFrom(trend, point) && hasMovedBack(point, reading, doubt);
    if (point.imported) return first ?? (hasReturned ? point : undefined);
    first = hasReturned ? (first ?? point) : undefined;
    if (first && (point.at - first.at >= BACK_FOR || point.at >= doubtedUntil(reading.at)))
      return first;
  }
}

/**
 * The figure that holds. While the closing reading is in doubt, it is `pending`.
 * @param {Closing} closing
 * @param {Point[]} points those in `spanToJudge`, and the nearest on each side, oldest first
 * @param {number} now
 * @returns {Figure}
 */
export function soundFigure(closing, points, now) {
  const { deadline, figure, had, video } = closing;
  if (figure.basis === 'lastSeen') return soundLastSeen(closing, points);
  const trend = trendBefore(points, deadline, video.startedAt);
  // Once retention has dropped the readings that it was judged by, its verdict stands.
  if (!trend) return had?.views === figure.views ? had : figure;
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

  const later = points.filter(({ at }) => at > reading.at);
  const until = doubtedUntil(reading.at);
  const witness = later.find(({ at, imported }) => imported || at > until);
  const doubt = { reading, trend, departure };
  const deciding = later.filter(({ at }) => !witness || at <= witness.at);
  const turned = sinceTurning(deciding, doubt);
  const back = firstBack(turned, doubt);
  if (back) return without(back, reading);

  if (!witness) {
    const isOver = Math.min(now, Number(video.checkedAt)) > until;
    const leftOut = { at: reading.at, views: reading.views };
    return { ...noFigure(isOver ? 'unknown' : 'pending', before), leftOut };
  }
  const since = departureFrom(movedTo(trend, reading), witness);
  const hasStayed = turned.length === 0 || since === null || since === departure;
  const isGiven = witness.imported && (!hasStayed || witness.at - deadline <= MEASURED_WITHIN);
  if (isGiven) return without(witness, reading);
  if (!hasStayed) return { ...without(witness, reading), jumped: true };
  // Where an import has borne it out, it is judged again if that is corrected.
  return { ...figure, jumped: true, ...(witness.imported && { imported: true }) };
}
