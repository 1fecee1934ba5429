// What is left to pay of a deal, and when.
import Big from 'big.js';
import { DAY } from '../platform/time.js';
import { lastDeliveredAt } from './deliverables.js';
import { DEFAULT_NET_DAYS } from './terms.js';

/** @import { Draft, Standing } from './standing.js' */

/**
 * One part of a settled amount: that beyond the part before, and `upTo` this amount. It is due
 * `netDays` after `from`. An amount that was never raised has one part.
 * @typedef {{ upTo: number, from: number }} DuePart
 */

/** @typedef {Pick<Standing, 'outcome' | 'settlement' | 'terms' | 'paid'>} Payable */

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
export function duePartsAfter(
  { settlement: last, terms, currency, payments, announced, closedAt = 0, agreedAt = 0 },
  owed,
  now,
) {
  const earnedAt = Math.min(now, Math.max(closedAt, agreedAt, lastDeliveredAt(terms)) || now);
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

/**
 * The parts with their due times, the earliest first. There are none unless it is settled.
 * @param {Payable} deal
 */
function dueDates({ outcome, settlement, terms }) {
  if (outcome.state !== 'settled' || !settlement) return [];
  const wait = (terms.netDays ?? DEFAULT_NET_DAYS) * DAY;
  return settlement.parts.map(({ upTo, from }) => ({ upTo, at: from + wait }));
}

/**
 * When its earliest unpaid part is due, or its last if all are paid.
 * @param {Payable} deal
 */
export function dueAtOf(deal) {
  const parts = dueDates(deal);
  return (parts.find(({ upTo }) => upTo > deal.paid) ?? parts.at(-1))?.at ?? null;
}

/**
 * How much of its balance was due before a time.
 * @param {Payable} deal
 * @param {number} time
 */
export function amountOverdue(deal, time) {
  const due = dueDates(deal).findLast(({ at }) => at < time)?.upTo ?? 0;
  return due > deal.paid ? Big(due).minus(deal.paid).toNumber() : 0;
}

/**
 * When more of its balance becomes overdue, if nothing is paid.
 * @param {Payable & Pick<Standing, 'overdue'>} deal
 */
export function nextDueAt(deal) {
  const covered = Big(deal.paid).plus(deal.overdue);
  return dueDates(deal).find(({ upTo }) => covered.lt(upTo))?.at ?? null;
}
