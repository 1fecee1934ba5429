// Cuts what a deal comes to into bills, and says when they are due.
import Big from 'big.js';
import { DAY, floorTo, iso, isoOrNull } from '../../platform/time.js';
import { DEFAULT_NET_DAYS } from '../terms.js';
import { ZERO, least, sharePayments, shrinkToFit, totalOf } from './accounts.js';
import { instalmentAmounts, instalmentDueAt, instalmentInWords } from './instalments.js';
import { FINAL, billsAsTheyAre, keyNow } from './rescheduling.js';

/** @import { PriceBounds } from '../price-bounds.js' */
/** @import { Standing } from '../standing.js' */
/** @import { Account } from './accounts.js' */

export const BILL_KEY_PATTERN = `^(?:[1-9][0-9]?|${FINAL})$`;

/**
 * @typedef {object} Bill
 * @property {string} key
 * @property {number | null} amount that of a final bill is what is expected until the deal settles
 * @property {number | null} dueAt
 * @property {number} paid
 * @property {{ amount: number, dueAt: number }} [raise] the part of its balance that is due after `dueAt`, and is not late
 */

/** @typedef {Pick<Standing, 'terms' | 'outcome' | 'settlement' | 'currency' | 'paid' | 'credits' | 'bookedAt' | 'publishedAt' | 'settledInstalments'>} Billed */

/** A bill is late once the day on which it is due has ended, in UTC. @param {number} dueAt */
const lastMomentFor = (dueAt) => floorTo(dueAt, DAY) + DAY - 1;

/**
 * @param {number | null} dueAt
 * @param {number} now
 */
export function isLate(dueAt, now) {
  return dueAt !== null && lastMomentFor(dueAt) < now;
}

/**
 * @param {Billed} deal
 * @param {number} fixed
 * @param {number | undefined} finalDueAt once it has settled
 * @returns {Account[]}
 */
function instalmentAccounts(deal, fixed, finalDueAt) {
  const { instalments = [] } = deal.terms;
  const bills = billsAsTheyAre(deal.terms);
  const atSettling = (deal.outcome.state === 'settled' && deal.settledInstalments) || [];
  const edited = atSettling.filter((was) => !bills.some(({ mark }) => mark === was.mark));
  /** @type {(mark: string, size: string) => number | undefined} One that is only given another date keeps its own. */
  function limitOf(mark, size) {
    const own = atSettling.find((was) => was.mark === mark);
    if (own) return own.amount;
    const place = edited.findIndex((was) => was.size === size);
    return place < 0 ? undefined : edited.splice(place, 1)[0].amount;
  }
  return instalmentAmounts(instalments, fixed, deal.currency).map((full, place) => {
    const { key, mark } = bills[place];
    const size = `${instalments[place].percent}% ${instalments[place].amount}`;
    const amount = least(full, Big(limitOf(mark, size) ?? full));
    // One whose cause never came is due with the rest.
    const at = instalmentDueAt(instalments[place], deal) ?? finalDueAt;
    // A deal that is entered late was still booked before anything else happened.
    const turn = instalments[place].on === 'booking' ? 0 : (at ?? Number.MAX_SAFE_INTEGER);
    const parts = at === undefined ? [] : [{ upTo: amount, at }];
    return { key, mark, size, amount, paid: ZERO, named: ZERO, parts, turn };
  });
}

/** @type {(deal: Billed, amount: number | null) => ReturnType<typeof billDeal>} */
const undatedBill = ({ paid, credits }, amount) => ({
  bills: [{ key: FINAL, amount, dueAt: null, paid, raise: undefined }],
  overdue: 0,
  nextLateAt: undefined,
  credits,
  scheduled: undefined,
  settledInstalments: undefined,
});

/**
 * A deal's bills. Once it has settled they add up to what it owes, and their payments always add up
 * to what is paid.
 * @param {Billed} deal
 * @param {PriceBounds} bounds
 * @param {number} now as far as it is confirmed
 * @returns {Pick<Standing, 'bills' | 'overdue' | 'nextLateAt' | 'credits' | 'scheduled' | 'settledInstalments'>}
 */
export function billDeal(deal, bounds, now) {
  const { fixed, expected, most } = bounds;
  const { terms, outcome, settlement } = deal;
  if (terms.proposed) return { ...undatedBill(deal, null), bills: [] };
  const isSettled = outcome.state === 'settled';
  // Most deals of a large import have nothing to cut or to date.
  if (!isSettled && !terms.instalments) return undatedBill(deal, expected);
  const wait = (terms.netDays ?? DEFAULT_NET_DAYS) * DAY;
  const dues = isSettled && settlement ? settlement.parts : [];
  const finalDueAt = dues.length > 0 ? dues[0].from + wait : undefined;

  const instalments = instalmentAccounts(deal, fixed, finalDueAt);
  const turn = finalDueAt ?? Number.MAX_SAFE_INTEGER;
  /** @type {Account} */
  const final = {
    key: FINAL,
    mark: FINAL,
    size: FINAL,
    amount: ZERO,
    paid: Big(terms.instalments ? 0 : deal.paid),
    named: ZERO,
    parts: [],
    turn,
  };
  const accounts = [...instalments, final];
  const credits = terms.instalments ? sharePayments(accounts, deal, bounds) : deal.credits;
  const scheduled = totalOf(instalments);
  shrinkToFit(instalments, most);
  const limits = new Map(deal.settledInstalments?.map(({ mark, amount }) => [mark, amount]));
  if (isSettled && instalments.some(({ mark }) => !limits.has(mark))) {
    const settledInstalments = instalments.map(({ mark, size, amount }) => ({
      mark,
      size,
      amount: limits.get(mark) ?? amount.toNumber() + 0,
    }));
    return billDeal({ ...deal, settledInstalments }, bounds, now);
  }
  const covered = totalOf(instalments);
  // Below 0, it is what instalments were paid beyond the settled amount.
  final.amount = isSettled
    ? Big(expected ?? 0).minus(covered)
    : least(Big(expected ?? 0).minus(scheduled));
  final.parts = dues.map(({ upTo, from }) => ({ upTo: Big(upTo).minus(covered), at: from + wait }));

  return {
    bills: accounts.map((account) => ({
      key: account.key,
      amount: account === final && expected === null ? null : account.amount.toNumber() + 0,
      dueAt: (unpaidParts(account)[0] ?? account.parts.at(-1))?.at ?? null,
      paid: account.paid.toNumber() + 0,
      raise: raiseOf(account, now),
    })),
    ...latenessOf(accounts, now),
    credits: credits?.length ? credits : undefined,
    scheduled: isSettled ? undefined : scheduled.toNumber(),
    settledInstalments: isSettled ? deal.settledInstalments : undefined,
  };
}

/** @param {Account} account */
function unpaidParts({ parts, amount, paid }) {
  return amount.gt(paid) ? parts.filter(({ upTo }) => upTo.gt(paid)) : [];
}

/** @type {(account: Account, now: number) => Bill['raise']} */
function raiseOf(account, now) {
  const parts = unpaidParts(account);
  const first = parts.findIndex(({ at }) => at > parts[0].at && !isLate(at, now));
  if (first < 0) return undefined;
  const amount = least(account.amount.minus(parts[first - 1].upTo)).toNumber();
  return amount > 0 ? { amount, dueAt: parts[first].at } : undefined;
}

/** @type {(accounts: Account[], now: number) => Pick<Standing, 'overdue' | 'nextLateAt'>} */
function latenessOf(accounts, now) {
  let overdue = ZERO;
  /** @type {number[]} */
  const coming = [];
  for (const account of accounts) {
    const unpaid = unpaidParts(account);
    const late = unpaid.findLast(({ at }) => isLate(at, now));
    if (late) overdue = overdue.plus(least(late.upTo, account.amount).minus(account.paid));
    for (const { at } of unpaid) if (!isLate(at, now)) coming.push(lastMomentFor(at));
  }
  const nextLateAt = coming.length > 0 ? Math.min(...coming) : undefined;
  return { overdue: overdue.toNumber(), nextLateAt };
}

/** @param {Bill} bill */
export function balanceOfBill({ amount, paid }) {
  if (amount === null || paid === 0) return amount;
  return Big(amount).minus(paid).toNumber() + 0;
}

/**
 * Those that have a date and a balance.
 * @param {Pick<Standing, 'bills'>} deal
 */
export function openBills({ bills }) {
  return /** @type {(Bill & { amount: number, dueAt: number })[]} */ (
    bills.filter(({ amount, dueAt, paid }) => dueAt !== null && Number(amount) > paid)
  );
}

/**
 * When its earliest unpaid bill is due or, once it is settled and paid, its last was.
 * @param {Pick<Standing, 'bills'>} deal
 */
export function dueAtOf(deal) {
  const open = openBills(deal);
  if (open.length > 0) return Math.min(...open.map(({ dueAt }) => dueAt));
  return deal.bills.at(-1)?.dueAt ?? null;
}

/**
 * The open run that holds a bill. A run whose line is now more than its own bill's balance, or whose
 * bill has moved, may be paying for the deal's other bills, so it holds them all.
 * @param {Pick<Standing, 'terms' | 'bills' | 'inRuns'>} deal
 * @param {string} key
 */
export function runHolding(deal, key) {
  const { bills, inRuns } = deal;
  if (!inRuns) return null;
  const [, overflowing] =
    Object.entries(inRuns).find(([own, { amount }]) => {
      const bill = openBills({ bills }).find((one) => one.key === own);
      return (
        !bill || amount > Number(balanceOfBill(bill)) || keyNow(deal.terms, inRuns[own]) !== own
      );
    }) ?? [];
  return (inRuns[key] ?? overflowing)?.run ?? null;
}

/**
 * @param {Pick<Standing, 'terms'>} deal
 * @param {Bill} bill
 */
export function showBill({ terms: { instalments } }, bill) {
  const { key, amount, dueAt, paid, raise } = bill;
  const instalment = instalments?.[Number(key) - 1];
  const finalLabel = instalments ? 'The rest, on settling' : 'On settling';
  return {
    key,
    label: instalment ? instalmentInWords(instalment) : finalLabel,
    amount,
    dueAt: isoOrNull(dueAt),
    paid,
    balance: balanceOfBill(bill),
    ...(raise && { raise: { amount: raise.amount, dueAt: iso(raise.dueAt) } }),
  };
}
