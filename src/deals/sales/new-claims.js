// What a write changes of its deals' hold on orders.
import { claimKey, claimOf } from './claims.js';
import { paymentKey } from './commission.js';

/** @import { DealKey, Draft, Standing } from '../standing.js' */
/** @import { Claim } from './claims.js' */

/**
 * @typedef {object} ClaimChange
 * @property {Claim} [claim] what it is left with
 * @property {boolean} releases whether the orders that it settled on no longer count as paid to it
 * @property {boolean} isChanged in either way
 */

/** @typedef {DealKey & ClaimChange} NewClaim */

/**
 * Whether it has codes, or had them until now.
 * @param {{ draft: Draft }} deal
 */
export function countsOrders({ draft }) {
  return Boolean(draft.terms.codes || draft.counted);
}

/**
 * @param {{ draft: Draft }[]} deals
 * @returns {NewClaim[]}
 */
export function claimsIn(deals) {
  return deals.map(({ draft }) => {
    const { collectionId, id, counted, paidUnder } = draft;
    const releases = paidUnder !== undefined && paidUnder !== paymentKey(draft);
    const isChanged = releases || claimKey(draft) !== counted?.claim;
    return { collectionId, id, claim: claimOf(draft), releases, isChanged };
  });
}

/**
 * What was paid for a removed deal's orders stays paid.
 * @param {Standing[]} removed
 * @returns {NewClaim[]}
 */
export function claimsEnded(removed) {
  return removed.flatMap(({ collectionId, id, counted, paid }) =>
    counted ? { collectionId, id, releases: paid === 0, isChanged: true } : [],
  );
}
