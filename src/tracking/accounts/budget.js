// How an hour's calls are shared out. A call counts for 60 minutes, so one that is made now must
// leave room for every deadline of the coming hour.
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { HOUR, MINUTE } from '../../platform/time.js';

/**
 * @typedef {object} Budget
 * @property {number[]} calls when each of the last hour's was booked
 * @property {{ percent: number, at: number }} [usage] what the network last said of its own limits
 */

const { callsPerHour } = ACCOUNT_NETWORK.reader;

/** Routine refreshes are paced to take this much of the limit. */
const ROUTINE_SHARE = 0.6;
/** This much is kept for retries, and for lists that have grown by a page. */
const SPARE_SHARE = 0.1;

/** The network also limits time and work, which can run out before the calls do. */
const HIGH_USAGE = 90;
const REST_MS = 10 * MINUTE;

/** @param {Budget} budget */
export function callsLeft({ calls }) {
  return Math.max(0, callsPerHour - calls.length);
}

/**
 * @param {Budget} budget
 * @param {number} forDeadlines the calls that those of the coming hour need
 * @param {number} now
 */
export function routineCallsLeft(budget, forDeadlines, now) {
  const { usage } = budget;
  if (usage && usage.percent >= HIGH_USAGE && now < usage.at + REST_MS) return 0;
  return Math.max(0, callsLeft(budget) - forDeadlines - Math.ceil(SPARE_SHARE * callsPerHour));
}

/**
 * The time between two refreshes of an account.
 * @param {number} pages of all accounts together
 * @param {number} refreshMs the shortest that is wanted. The result is a multiple of it
 */
export function refreshInterval(pages, refreshMs) {
  const needed = (pages * HOUR) / (ROUTINE_SHARE * callsPerHour);
  return Math.max(1, Math.ceil(needed / refreshMs)) * refreshMs;
}
