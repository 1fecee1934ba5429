// Why no channel can be looked up just now, and when to try again.
import { quota } from '../networks/readers.js';
import { Problem } from '../platform/problems.js';
import { SECOND } from '../platform/time.js';

/** @import { Tracking } from '../tracking/troubles.js' */

/**
 * @param {string} detail
 * @param {number} waitMs
 */
export function unavailable(detail, waitMs) {
  const retryAfter = Math.max(1, Math.ceil(waitMs / SECOND));
  return new Problem('estimate_unavailable', detail, { retryAfter });
}

/**
 * A lookup starts only if all of its calls can be paid for, and while neither the readings' breaker
 * nor its own holds calls back.
 * @param {Pick<Tracking, 'meter' | 'upstream'>} tracking
 * @param {number} dailyQuota
 * @param {number} now
 * @returns {Problem | null}
 */
export function obstacleToLookup({ meter, upstream }, dailyQuota, now) {
  for (const failure of [upstream.videos, upstream.lookups]) {
    if (failure && now < failure.retryAt)
      return unavailable(failure.message, failure.retryAt - now);
  }
  if (quota.leftForLookups(meter, dailyQuota, now) >= quota.CALLS_PER_LOOKUP) return null;
  return unavailable(
    'Today’s quota for looking up channels is spent, and the rest is kept for readings. It returns at midnight Pacific time. Channels that were looked up in the last day can still be estimated.',
    meter.resetsAt - now,
  );
}
