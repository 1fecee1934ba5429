// What is left to pay of a deal, and from when its settled amount is due.
import Big from 'big.js';
import { lastDeliveredAt } from './deliverables.js';
import { commissionEarnedAt } from './sales/commission.js';

/** @import { Draft, Standing } from './standing.js' */

/**
 * One part of a settled amount: that beyond the part before, and `upTo` this amount. It is due
 * `netDays` after `from`. An amount that was never raised has one part.
 * @typedef {{ upTo: number, from: number }} DuePart
 */

/** Beyond so many raises, the oldest part becomes due with the next. */
const MOST_PARTS = 20;

/** @param {Pick<Standing, 'outcome' | 'paid'>} deal */
export function balanceOf({ outcome: { owed }, paid }) {
  return owed === null ? null : Big(owed).minus(paid).toNumber() + 0;
}

/**
 * When it first settled; null unless it is settled now.
 * @param {Pick<Standing, 'outcome' | 'settlement'>} deal
 */
export function settledAtOf({ outcome, settlement }) {
  return outcome.state === 'settled' && settlement ? settlement.firstAt : null;
}

/**
 * The parts of a new settlement. Its amount is due from when it was earned, however late the
 * service notices, and a raise from when it is made.
 * @param {Draft} deal with its last settlement, if any
 * @param {number} owed
 * @param {number} now
 * @returns {DuePart[]}
 */
export function duePartsAfter(deal, owed, now) {
  const { settlement: last, terms, currency, payments, announced } = deal;
  const { closedAt = 0, agreedAt = 0 } = deal;
  const lastCause = Math.max(closedAt, agreedAt, lastDeliveredAt(terms), commissionEarnedAt(deal));
  const earnedAt = Math.min(now, lastCause || now);
  const ranAgain = last && !announced.settled && closedAt > last.at;
  if (!last || ranAgain) return [{ upTo: owed, from: earnedAt }];
  // Amounts in two currencies cannot be compared, so neither is a raise of the other.
  if (last.currency !== currency && last.owed !== owed) {
    const unpaid = last.parts.find(({ upTo }) => upTo > payments) ?? last.parts[0];
    return [{ upTo: owed, from: unpaid.from }];
  }
  const below = last.parts.filter(({ upTo }) => upTo < owed);
  const from = last.parts[below.length]?.from ?? now;
  return [...below, { upTo: owed, from }].slice(-MOST_PARTS);
}
