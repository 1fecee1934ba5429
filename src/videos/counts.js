/** @import { Counts } from '../networks/network.js' */

/**
 * A sum is unknown only until one of its counts is known.
 * @param {number | null} sum
 * @param {number | null} count
 * @returns {number | null}
 */
export function addKnown(sum, count) {
  return count === null ? sum : (sum ?? 0) + count;
}

/** @param {Counts} counts */
export function engagementRateOf({ views, likes, comments }) {
  return views && likes !== null ? (likes + (comments ?? 0)) / views : null;
}
