import { Problem } from '../platform/problems.js';
import { iso, isoOrNull } from '../platform/time.js';

/**
 * A link to one collection's read-only report, or to one deal's statement.
 * @typedef {object} Share
 * @property {string} id
 * @property {string} collectionId
 * @property {string | null} dealId
 * @property {string} secretHash
 * @property {string | null} label
 * @property {string | null} note which its report opens with
 * @property {number} showCosts 1 or 0
 * @property {number} showPrices 1 or 0, and never 1 beside `showCosts`
 * @property {number} showSales 1 or 0
 * @property {number} frozen 1 if it shows the report as it was when the link was made, or 0
 * @property {number} createdAt
 * @property {number | null} expiresAt
 */

const MAX_SHARES = 100;

/**
 * @param {Share} share
 * @param {number} now
 */
export function showShare(share, now) {
  return {
    id: share.id,
    label: share.label,
    note: share.note,
    showCosts: share.showCosts === 1,
    showPrices: share.showPrices === 1,
    showSales: share.showSales === 1,
    frozen: share.frozen === 1,
    createdAt: iso(share.createdAt),
    expiresAt: isoOrNull(share.expiresAt),
    expired: hasExpired(share, now),
  };
}

/**
 * Whom a link's report is made for.
 * @param {Pick<Share, 'showCosts' | 'showPrices' | 'showSales'>} share
 */
export function readerOfShare({ showCosts, showPrices, showSales }) {
  return {
    audience: /** @type {const} */ ('client'),
    costs: showCosts === 1,
    prices: showPrices === 1,
    sales: showSales === 1,
  };
}

/**
 * @param {Pick<Share, 'expiresAt'>} share
 * @param {number} now
 */
export function hasExpired({ expiresAt }, now) {
  return expiresAt !== null && expiresAt <= now;
}

/**
 * The links that make room for one more. Expired ones stay listed until their room is needed.
 * @param {Share[]} stored
 * @param {number} now
 * @returns {Share[]}
 */
export function displacedShares(stored, now) {
  if (stored.length < MAX_SHARES) return [];
  const expired = stored.filter((share) => hasExpired(share, now));
  if (expired.length > 0) return expired;
  throw new Problem(
    'too_many_shares',
    `A ${stored[0].dealId ? 'deal' : 'collection'} has at most ${MAX_SHARES} share links. Revoke one first.`,
  );
}

export function noSuchLink() {
  return new Problem('share_not_found', 'This link has expired, was revoked or is incomplete.');
}
