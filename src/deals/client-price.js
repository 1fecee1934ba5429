// What an agency's client is billed for a deal. None of this ever changes what its creator is owed.
import Big from 'big.js';
import { roundToMinor } from '../platform/money.js';
import { hasDelivered } from './deliverables.js';

/** @import { Standing } from './standing.js' */

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'currency' | 'markup'>} Billing */

/** @type {(deal: Billing, amount: number | null) => number | null} */
function markedUp({ markup, currency }, amount) {
  if (markup === undefined || amount === null) return null;
  return roundToMinor(Big(markup).plus(100).times(amount).times('0.01'), currency);
}

/**
 * The client's side of a deal's amounts. With neither a markup nor a price of its own they are
 * unknown: taking the creator's price for the client's would give it away.
 * @param {Billing} deal
 * @param {{ owed: number | null, committed: number | null }} amounts the creator's
 * @returns {{ owed: number | null, committed: number | null }}
 */
export function clientAmountsOf(deal, { owed, committed }) {
  const { clientPrice, agreed, ended } = deal.terms;
  if (clientPrice === undefined)
    return { owed: markedUp(deal, owed), committed: markedUp(deal, committed) };
  const price = roundToMinor(Big(clientPrice), deal.currency);
  // It is earned when a fee would be, and not by a deal that was called off for nothing.
  const isAgreed = agreed?.owed === undefined ? agreed && ended : agreed.owed > 0;
  if (hasDelivered(deal) || isAgreed)
    return { owed: deal.terms.proposed ? 0 : price, committed: null };
  return { owed: 0, committed: ended ? null : price };
}

/** @param {Billing & Pick<Standing, 'outcome'>} deal */
export function billedOf(deal) {
  return clientAmountsOf(deal, { owed: deal.outcome.owed, committed: null }).owed;
}
