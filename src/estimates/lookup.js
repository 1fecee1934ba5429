// What is kept of one look at a channel, and for how long.
import { MAIN_NETWORK } from '../networks/networks.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { DAY, MINUTE } from '../platform/time.js';

/** @import { Accounts } from '../networks/network.js' */
/** @import { SeenUpload } from './usable-uploads.js' */

/**
 * @typedef {object} SeenChannel
 * @property {string} id
 * @property {string | null} title
 * @property {string | null} handle
 * @property {SeenUpload[]} uploads of its latest 50, in all formats
 */

/** @typedef {{ state: 'found', channel: SeenChannel } | { state: 'missing' }} Result */

/**
 * `channel` is the key of the name that was asked for. While one worker makes the calls, the row
 * holds its claim.
 * @typedef {{ channel: string, readAt: number, lookup: Result | { state: 'claimed', forMs: number } }} LookupRow
 */

export const KEPT_MS = DAY;

/** A handle that nobody has may be taken at any time. */
export const MISSING_KEPT_MS = 10 * MINUTE;

export const channelNames = /** @type {Accounts} */ (MAIN_NETWORK.accounts);

/**
 * @param {LookupRow} row
 * @param {number} now
 */
export function stillHolds({ readAt, lookup }, now) {
  // One that was stamped by a clock that ran ahead would hold for too long.
  if (readAt > now + CLOCK_TOLERANCE) return false;
  if (lookup.state === 'claimed') return now < readAt + lookup.forMs;
  return now < readAt + (lookup.state === 'found' ? KEPT_MS : MISSING_KEPT_MS);
}
