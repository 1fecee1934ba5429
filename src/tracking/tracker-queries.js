import { quota } from '../networks/readers.js';
import { sharedState } from '../platform/db/shared-state.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';

/** @import { Meter } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Upstream } from './breaker.js' */
/** @import { Plan } from './schedule.js' */
/** @import { TitleRound } from './titles/round.js' */

/** @typedef {{ holder: string, fence: number, until: number }} Lease */

/**
 * `plan` and `retentionDays` are written before any worker starts.
 * @type {SharedState<{ plan: Plan, retentionDays: number, meter?: Meter, upstream?: Upstream, lease?: Lease, credentials?: string, titleRound?: TitleRound }>}
 */
export const trackerState = sharedState();

/**
 * @param {Queries} db
 * @param {number} now
 */
export async function loadTracking(db, now) {
  const stored = await trackerState.read(db, 'plan', 'meter', 'upstream', 'lease');
  // A failure that is stamped in the future would hold calls back until then.
  const failures = Object.entries(stored.upstream ?? {}).filter(
    ([, { at }]) => at <= now + CLOCK_TOLERANCE,
  );
  /** @type {Upstream} */
  const upstream = Object.fromEntries(failures);
  return { ...stored, meter: quota.meterAt(stored.meter, now), upstream };
}

/**
 * Whether another worker has the lease. One that was stamped by a clock that ran ahead does not count.
 * @param {Lease | undefined} lease
 * @param {{ holder: string, now: number, leaseMs: number }} bid
 */
export function isTaken(lease, { holder, now, leaseMs }) {
  return (
    lease !== undefined &&
    lease.holder !== holder &&
    lease.until > now &&
    lease.until <= now + leaseMs + CLOCK_TOLERANCE
  );
}
