import { remedyOf } from '../networks/failures.js';
import { quota } from '../networks/readers.js';
import { HOUR } from '../platform/time.js';
import { routineMethods } from './schedule.js';

/** @import { Meter } from '../networks/network.js' */
/** @import { Upstream } from './breaker.js' */
/** @import { Plan } from './schedule.js' */

/** @typedef {{ plan: Plan, meter: Meter, upstream: Upstream }} Tracking */

/**
 * The failures that still hold something up. A stored one is cleared only by a call that succeeds,
 * and no such call is made once a method is not needed.
 * @param {Tracking} tracking
 * @param {number} now
 * @returns {Upstream}
 */
export function lastingFailures({ plan, upstream }, now) {
  /** @type {Record<string, boolean>} */
  const needed = { videos: true, batchGetStats: plan.useBatch, channels: plan.watch.channels > 0 };
  // A refusal is always tried again on time, and any other failure only while something is due.
  const grace = { operator: Infinity, retry: HOUR, wait: HOUR, reset: 0 };
  return Object.fromEntries(
    Object.entries(upstream).filter(
      ([circuit, { kind, retryAt }]) => needed[circuit] && now < retryAt + grace[remedyOf(kind)],
    ),
  );
}

/**
 * The work that DAILY_QUOTA has no calls left for today.
 * @param {Tracking} tracking
 * @param {number} dailyQuota
 */
export function stoppedByQuota({ plan, meter, upstream }, dailyQuota) {
  return {
    first: quota.leftFor(meter.videos, 'videos', 'first', dailyQuota) === 0,
    routine: routineMethods(plan.useBatch, upstream).every(
      (method) => quota.leftFor(meter[method], method, 'routine', dailyQuota) === 0,
    ),
    watch:
      plan.watch.channels > 0 && quota.leftFor(meter.videos, 'videos', 'watch', dailyQuota) === 0,
  };
}
