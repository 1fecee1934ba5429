// The line that a video's readings have followed for a day, and whether another reading is on it.
import { DAY, HOUR } from '../platform/time.js';

/** @import { Point } from './milestones.js' */

/**
 * @typedef {object} Trend
 * @property {Point} through
 * @property {number} pace in views a millisecond. It is infinite where no rise can be ruled out
 * @property {number} highest of the counts that it was drawn from
 */

/** An hour more than a day, so that it holds one of a video's daily readings. */
const LAST_DAY = DAY + HOUR;

/** Room for two of those. */
export const TREND_SPAN = DAY + LAST_DAY;

const EARLIER_FOR_RISES = 6 * HOUR;
const EARLIER_FOR_FALLS = 12 * HOUR;
const EARLIER_FOR_GROSS_FALLS = DAY;
const STEPS = 24;
const TOLERATED_SHARE = 0.1;
const TOLERATED_VIEWS = 1000;

/** @param {number[]} numbers */
const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/**
 * The counts at even steps, so that a stretch weighs by its length and not by how often it was read.
 * Growth is spread between two readings. A fall counts only from the one that showed it, and until
 * then the count is `stale`.
 * @param {Point[]} points at least two
 * @param {number} start from the first of them, and before the last
 * @returns {(Point & { stale?: true })[]}
 */
function atEvenSteps(points, start) {
  const length = points[points.length - 1].at - start;
  let next = 1;
  return Array.from({ length: STEPS + 1 }, (_, step) => {
    const at = start + Math.round((length * step) / STEPS);
    while (points[next].at < at) next += 1;
    const before = points[next - 1];
    const after = points[next];
    if (after.views < before.views && at < after.at)
      return { at, views: before.views, stale: true };
    const share = (at - before.at) / (after.at - before.at);
    return { at, views: before.views + (after.views - before.views) * share };
  });
}

/**
 * Its pace and its level are medians, so a dip or a spike within that day does not bend it.
 * @param {Point[]} points oldest first. Only YouTube's own from before the moment are used
 * @param {number} moment
 * @param {number | null} startedAt the video's
 * @returns {Trend | null} null with no such reading
 */
function lineBefore(points, moment, startedAt) {
  const own = points.filter(({ at, imported }) => !imported && at < moment);
  if (own.length === 0) return null;
  // A glitch at the moment may have begun a few readings before it.
  const older = own.filter(({ at }) => at < moment - HOUR);
  const usable = older.length > 0 ? older : own;
  // The reading before that day counts too, or after an outage its last hours would stand for all of it.
  const dayStart = moment - LAST_DAY;
  const inLastDay = usable.filter(({ at }) => at > dayStart).length;
  const used = usable.slice(-Math.max(2, inLastDay + 1));
  const [first] = used;
  const highest = Math.max(...used.map(({ views }) => views));

  const wasReadLately = own.some(({ at }) => at >= dayStart);
  if (!wasReadLately) return { highest, through: first, pace: Infinity };
  if (used.length === 1) {
    // Growth slows with age, so the mean pace since the start is a generous one.
    const age = first.at - (startedAt ?? first.at);
    return { highest, through: first, pace: age > 0 ? first.views / age : Infinity };
  }
  const start = inLastDay > 0 ? Math.max(first.at, dayStart) : first.at;
  const steps = atEvenSteps(used, start);
  const gains = steps
    .slice(1)
    .flatMap(({ views, stale }, place) =>
      stale || steps[place].stale ? [] : views - steps[place].views,
    );
  const pace = (Math.max(0, median(gains) ?? 0) * STEPS) / (steps[STEPS].at - start);
  const views = median(steps.map(({ at, views }) => views - pace * (at - start)));
  return { highest, through: { at: start, views }, pace };
}

/** @type {(trend: Trend, at: number) => number} */
const expectedOn = ({ through, pace }, at) =>
  through.views + (at > through.at ? pace * (at - through.at) : 0);

/**
 * Growth that only slows is no dip, so a count is held against one that was already reached.
 * @type {(trend: Trend, at: number) => number}
 */
const reachedOn = (trend, at) => Math.min(expectedOn(trend, at), trend.highest);

/**
 * The line of the day before a moment. A glitch that has lasted over half that day has become the
 * line, so an earlier one holds where the count has since fallen, or doubled.
 * @param {Point[]} points oldest first, from the last that is over `TREND_SPAN` before the moment
 * @param {number} moment
 * @param {number | null} startedAt the video's
 * @returns {Trend | null} null with no reading of YouTube's own before the moment
 */
export function trendBefore(points, moment, startedAt) {
  const line = lineBefore(points, moment, startedAt);
  if (!line) return null;
  const level = { at: moment, views: expectedOn(line, moment) };
  const beforeGrossFall = lineBefore(points, moment - EARLIER_FOR_GROSS_FALLS, startedAt);
  const reachedEarlier = beforeGrossFall ? reachedOn(beforeGrossFall, moment) : 0;
  if (reachedEarlier > 2 * level.views) return beforeGrossFall;
  const beforeFall = lineBefore(points, moment - EARLIER_FOR_FALLS, startedAt);
  if (beforeFall && departureFrom(beforeFall, level) === 'dip') return beforeFall;
  const beforeRise = lineBefore(points, moment - EARLIER_FOR_RISES, startedAt);
  const expectedEarlier = beforeRise ? expectedOn(beforeRise, moment) : Infinity;
  // A count that is back where it was before a long dip has not risen.
  if (reachedOn(line, moment) > 2 * Math.max(expectedEarlier, reachedEarlier)) return beforeRise;
  return line;
}

/**
 * The same pace, from another reading on.
 * @param {Trend} trend
 * @param {Point} point
 * @returns {Trend}
 */
export function movedTo({ pace }, point) {
  return { through: point, pace, highest: point.views };
}

/** @param {number} views */
const tolerance = (views) => Math.max(TOLERATED_VIEWS, TOLERATED_SHARE * views);

/**
 * Whether a count is so far above another that it could be a spike, or the end of a dip.
 * @param {number} from
 * @param {number} to
 */
export function isSharpRise(from, to) {
  return to > from + tolerance(from);
}

/**
 * How a reading is off the line, if it is.
 * @param {Trend} trend
 * @param {Point} point
 * @returns {'dip' | 'spike' | null}
 */
export function departureFrom(trend, { at, views }) {
  if (isSharpRise(expectedOn(trend, at), views)) return 'spike';
  const reached = reachedOn(trend, at);
  return views < reached - tolerance(reached) ? 'dip' : null;
}
