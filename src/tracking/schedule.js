import { idsPerCall, quota } from '../networks/readers.js';
import { DAY, HOUR, floorTo } from '../platform/time.js';
import { FRESH, OLD, YOUNG } from '../videos/video.js';

/** @import { Limits, Meter, Method } from '../networks/network.js' */
/** @import { Upstream } from './breaker.js' */

/**
 * @typedef {object} Plan
 * @property {number} gridMs due times fall on multiples of this, so that calls fill across collections
 * @property {number[]} intervals between readings, by tier; multiples of the grid
 * @property {number[]} previous the intervals before `since`
 * @property {number} since
 * @property {boolean} useBatch whether the second bucket is needed
 * @property {boolean} exhausted whether routine readings have no quota left today
 * @property {WatchPlan} watch
 */

/**
 * @typedef {object} WatchPlan
 * @property {number} channels
 * @property {number} countMs between looks at how many videos each has
 * @property {number} listMs between readings of its uploads, if that number stays
 * @property {number} rate the calls a millisecond that this takes
 */

/** Leaves room for retries, for daily details, and for catching up. */
const HEADROOM = 0.9;

/**
 * Calls a millisecond. Tiers with one interval share their calls.
 * @param {number[]} counts
 * @param {number[]} intervals
 */
export function demandOf(counts, intervals) {
  let demand = 0;
  for (const interval of new Set(intervals)) {
    const videos = counts.reduce(
      (sum, count, tier) => sum + (intervals[tier] === interval ? count : 0),
      0,
    );
    demand += Math.ceil(videos / idsPerCall) / interval;
  }
  return demand;
}

/**
 * Slows old videos first, then young ones, then fresh ones: each to 8 hours, then each to a day,
 * and then further.
 * @type {(counts: number[], rate: number, gridMs: number) => number[]}
 */
function intervalsWithin(counts, rate, gridMs) {
  const intervals = [gridMs, gridMs, gridMs];
  for (let limit = 8 * HOUR; limit < 3650 * DAY; limit = Math.max(DAY, limit * 2)) {
    const most = floorTo(limit, gridMs);
    for (const tier of [OLD, YOUNG, FRESH]) {
      while (demandOf(counts, intervals) > rate && intervals[tier] < most) {
        intervals[tier] = Math.min(most, Math.ceil((intervals[tier] / gridMs) * 1.25) * gridMs);
      }
    }
  }
  // A slower tier that fits in the spare places of a faster one's calls is read with it.
  for (const tier of [YOUNG, OLD]) {
    const faster = intervals.with(tier, intervals[tier - 1]);
    if (demandOf(counts, faster) <= demandOf(counts, intervals)) intervals[tier] = faster[tier];
  }
  return intervals;
}

/** Of the quota, counting channels' videos gets at least this, and the regular listing at most. */
const WATCH_SHARE = 0.2;
/** Listings a channel and day that follow from uploads, as a guess for the plan. */
const UPLOADS_A_DAY = 0.3;

/**
 * @param {number} channels
 * @param {number} spare the calls a millisecond that readings leave over at full speed
 * @param {Limits} limits
 * @returns {WatchPlan}
 */
function watchPlanFor(channels, spare, { dailyQuota, refreshMs }) {
  const share = (WATCH_SHARE * dailyQuota) / DAY;
  const listMs = DAY * Math.max(1, Math.ceil(channels / (WATCH_SHARE * dailyQuota)));
  const listing = channels / listMs + Math.min(share, (channels * UPLOADS_A_DAY) / DAY);
  const calls = Math.ceil(channels / idsPerCall);
  const countMs =
    refreshMs * Math.max(1, Math.ceil(calls / Math.max(share, spare - listing) / refreshMs));
  return { channels, countMs, listMs, rate: listing + calls / countMs };
}

/**
 * The calls that watching may still need today. Channels that were booked together are listed
 * together, perhaps in its last minutes.
 * @param {WatchPlan} watch
 * @param {number} msLeft
 */
export function neededForWatching({ channels, listMs, rate }, msLeft) {
  return Math.ceil(rate * msLeft + (channels * DAY) / listMs);
}

/**
 * The methods that routine readings are planned on.
 * @param {boolean} useBatch
 * @param {Upstream} upstream
 * @returns {Method[]}
 */
export function routineMethods(useBatch, upstream) {
  if (!useBatch || upstream.batchGetStats) return ['videos'];
  return upstream.videos?.kind === 'quota_exceeded'
    ? ['batchGetStats']
    : ['videos', 'batchGetStats'];
}

/**
 * @param {{ counts: number[], channels?: number, meter: Meter, upstream: Upstream, last?: Plan }} facts
 * @param {Limits} limits
 * @param {number} now
 * @returns {Plan}
 */
export function planFor({ counts, channels = 0, meter, upstream, last }, limits, now) {
  const { dailyQuota, refreshMs: gridMs } = limits;
  // Never faster than a whole day could bear. Never under half of that either: a spent quota has to
  // show as stale figures, not hide behind an endless interval.
  /** @param {Method} method */
  const wholeRateOf = (method) => {
    const { steady, left } = quota.routineRates(meter, method, dailyQuota, now);
    return HEADROOM * Math.min(steady, Math.max(left, steady / 2));
  };
  const fullSpeed = demandOf(counts, [gridMs, gridMs, gridMs]);
  const watch = watchPlanFor(channels, wholeRateOf('videos') - fullSpeed, limits);
  /** @param {Method} method */
  const rateOf = (method) =>
    Math.max(wholeRateOf(method) / 4, wholeRateOf(method) - (method === 'videos' ? watch.rate : 0));
  const mainSpent = upstream.videos?.kind === 'quota_exceeded';
  const useBatch = mainSpent || fullSpeed > rateOf('videos');
  const methods = routineMethods(useBatch, upstream);
  const intervals = intervalsWithin(
    counts,
    methods.reduce((sum, method) => sum + rateOf(method), 0),
    gridMs,
  );

  const unchanged = last && String(last.intervals) === String(intervals);
  return {
    gridMs,
    intervals,
    previous: unchanged ? last.previous : (last?.intervals ?? intervals),
    since: unchanged ? Math.min(last.since, now) : now,
    useBatch,
    watch,
    exhausted: methods.every(
      (method) => quota.leftFor(meter[method], method, 'routine', dailyQuota) === 0,
    ),
  };
}

/**
 * A video of this tier is due if it was last checked before the returned time.
 * @param {Plan} plan
 * @param {number} tier
 * @param {number} now
 */
export function dueCutoff({ gridMs, intervals }, tier, now) {
  return floorTo(now, gridMs) - intervals[tier] + gridMs;
}

/**
 * How lately some videos were heard of.
 * @typedef {object} Recency
 * @property {(number | null)[]} heardAt by tier, the earliest among the videos that are still read
 * @property {number | null} asOf the oldest reading among those that are available
 */

/**
 * Whether figures are stale, and until when that answer holds with no write to change it.
 * @param {Recency} recency
 * @param {{ plan: Plan, failing: boolean }} context
 * @param {number} now
 */
export function freshnessOf({ heardAt }, { plan, failing }, now) {
  let staleAt = Infinity;
  for (const [tier, at] of heardAt.entries()) {
    if (at === null) continue;
    const slot = floorTo(at, plan.gridMs);
    // A plan that speeds up makes nothing late in hindsight.
    const plannedAt = Math.max(
      slot + plan.intervals[tier],
      Math.min(plan.since, slot + plan.previous[tier]),
    );
    staleAt = Math.min(staleAt, failing ? plannedAt : plannedAt + plan.intervals[tier]);
  }
  const stale = now >= staleAt;
  return { stale, holdsUntil: stale ? Infinity : staleAt };
}
