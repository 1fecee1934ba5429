import { readState } from '../store/state.js';
import { meterAt } from './quota.js';

/** @import { Queries } from '../store/database.js' */

/** @typedef {{ holder: string, fence: number, until: number }} Lease */

/**
 * @typedef {object} TrackingState
 * @property {import('./schedule.js').Plan} plan
 * @property {import('./quota.js').Meter} meter
 * @property {import('./breaker.js').Upstream} upstream
 * @property {Lease | undefined} lease
 */

/** @type {(db: Queries, now: number) => Promise<TrackingState>} */
export async function loadTracking(db, now) {
  const {
    plan,
    meter,
    upstream = {},
    lease,
  } = await readState(db, 'plan', 'meter', 'upstream', 'lease');
  return { plan, meter: meterAt(meter, now), upstream, lease };
}
