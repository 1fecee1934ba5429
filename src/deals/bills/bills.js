// Cuts what a deal comes to into bills, and says which of them its payments are for.
import Big from 'big.js';
import { groupBy } from '../../platform/lists.js';
import { roundToMinor, sumAmounts } from '../../platform/money.js';
import { DAY, floorTo, iso, isoOrNull } from '../../platform/time.js';
import { DEFAULT_NET_DAYS } from '../terms.js';
import { instalmentAmounts, instalmentDueAt, instalmentInWords } from './instalments.js';
import { isRescheduled, keyNow } from './rescheduling.js';

/** @import { PriceBounds } from '../price-bounds.js' */
/** @import { Standing } from '../standing.js' */

/** The key of the bill for what no instalment covers. The others' are 1, 2 and so on. */
export const FINAL = 'final';
export const BILL_KEY_PATTERN = `^(?:[1-9][0-9]?|${FINAL})$`;

/**
 * @typedef {object} Bill
 * @property {string} key
 * @property {number | null} amount that of a final bill is what is expected until the deal settles
 * @property {number | null} dueAt
 * @property {number} paid
 * @property {{ amount: number, dueAt: number }} [raise] the part of its balance that is due after `dueAt`, and is not late
 */

/**
 * A bill while it is worked out. It is due in `parts`, each `upTo` so much of it.
 * @typedef {{ key: string, amount: Big, paid: Big, parts: { upTo: Big, at: number }[], turn: number }} Account
 */

/** @typedef {Pick<Standing, 'terms' | 'outcome' | 'settlement' | 'currency' | 'paid' | 'paidToBills' | 'bookedAt' | 'publishedAt' | 'paidInstalments' | 'settledInstalments'>} Billed */

const ZERO = Big(0);

/** @type {(...amounts: Big[]) => Big} The smallest, and not below 0. */
function least(...amounts) {
  const smallest = amounts.reduce((one, other) => (other.lt(one) ? other : one));
  return smallest.lt(ZERO) ? ZERO : smallest;
}

/** @param {Account[]} accounts */
const totalOf = (accounts) => accounts.reduce((sum, { amount }) => sum.plus(amount), ZERO);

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
 * A payment that names its bill goes there, and what is left fills the earliest first.
 * @param {Account[]} accounts are changed. The last is the final one, which takes any excess
 * @param {Billed} deal
 */
function sharePayments(accounts, { terms, paid, paidToBills = [], currency }) {
  const inTurn = accounts.toSorted((a, b) => a.turn - b.turn);
  let left = Big(paid);
  /** @type {(account: Account, most: Big) => void} */
  function fill(account, most) {
    const share = least(most, left, account.amount.minus(account.paid));
    account.paid = account.paid.plus(share);
    left = left.minus(share);
  }
  const named = groupBy(paidToBills, (payment) => keyNow(terms, payment));
  for (const account of inTurn.filter(({ key }) => named.has(key))) {
    const amounts = (named.get(account.key) ?? []).map(({ amount }) => amount);
    fill(account, Big(roundToMinor(sumAmounts(amounts), currency)));
  }
  for (const account of inTurn) fill(account, left);
  const final = accounts[accounts.length - 1];
  final.paid = final.paid.plus(left);
}

/**
 * Takes what instalments come to beyond a limit off their unpaid parts, the latest first.
 * @param {Account[]} instalments are changed
 * @param {number} limit
 */
function shrinkToFit(instalments, limit) {
  let excess = totalOf(instalments).minus(limit);
  for (const account of instalments.toSorted((a, b) => a.turn - b.turn).reverse()) {
    const cut = least(excess, account.amount.minus(account.paid));
    account.amount = account.amount.minus(cut);
    excess = excess.minus(cut);
  }
}

/**
 * @param {Billed} deal
 * @param {number} fixed
 * @param {number | undefined} finalDueAt once it has settled
 * @returns {Account[]}
 */
function instalmentAccounts(deal, fixed, finalDueAt) {
  const {
    terms: { instalments = [] },
    currency,
    paidInstalments = [],
  } = deal;
  return instalmentAmounts(instalments, fixed, currency).map((full, place) => {
    const amount = least(full, Big(paidInstalments[place] ?? full));
    // One whose cause never came is due with the rest.
    const at = instalmentDueAt(instalments[place], deal) ?? finalDueAt;
    // A deal that is entered late was still booked before anything else happened.
    const turn = instalments[place].on === 'booking' ? 0 : (at ?? Number.MAX_SAFE_INTEGER);
    const parts = at === undefined ? [] : [{ upTo: amount, at }];
    return { key: String(place + 1), amount, paid: ZERO, parts, turn };
  });
}

/** @type {(amount: number | null, paid: number) => ReturnType<typeof billDeal>} */
const undatedBill = (amount, paid) => ({
  bills: [{ key: FINAL, amount, dueAt: null, paid, raise: undefined }],
  overdue: 0,
  nextLateAt: undefined,
  paidInstalments: undefined,
  settledInstalments: undefined,
});

/**
 * A deal's bills. Once it has settled they add up to what it owes, and their payments always add up
 * to what is paid.
 * @param {Billed} deal
 * @param {PriceBounds} bounds
 * @param {number} now as far as it is confirmed
 * @returns {Pick<Standing, 'bills' | 'overdue' | 'nextLateAt' | 'paidInstalments' | 'settledInstalments'>}
 */
export function billDeal(deal, bounds, now) {
  const { fixed, expected, most } = bounds;
  const { terms, outcome, settlement } = deal;
  const isSettled = outcome.state === 'settled';
  // Most deals of a large import have nothing to cut or to date.
  if (!isSettled && !terms.instalments) return undatedBill(expected, deal.paid);
  const wait = (terms.netDays ?? DEFAULT_NET_DAYS) * DAY;
  const dues = isSettled && settlement ? settlement.parts : [];
  const finalDueAt = dues.length > 0 ? dues[0].from + wait : undefined;

  const instalments = instalmentAccounts(deal, fixed, finalDueAt);
  const unshrunk = instalments.map(({ amount }) => amount);
  const atSettling = (isSettled && deal.settledInstalments) || [];
  for (const [place, account] of instalments.entries())
    account.amount = least(account.amount, Big(atSettling[place] ?? account.amount));
  const rest = () => Big(expected ?? 0).minus(totalOf(instalments));
  /** @type {Account} */
  const final = {
    key: FINAL,
    amount: least(rest()),
    paid: ZERO,
    parts: [],
    turn: finalDueAt ?? Number.MAX_SAFE_INTEGER,
  };
  const accounts = [...instalments, final];
  if (deal.paid !== 0) sharePayments(accounts, deal);
  if (most !== null) shrinkToFit(instalments, most);
  // Below 0, it is what instalments were paid beyond the settled amount.
  if (isSettled) final.amount = rest();
  const covered = totalOf(instalments);
  final.parts = dues.map(({ upTo, from }) => ({ upTo: Big(upTo).minus(covered), at: from + wait }));

  const { paidInstalments: before = [] } = deal;
  const paidInFull = instalments.map(({ paid }, place) =>
    paid.gt(ZERO) && paid.eq(unshrunk[place]) ? (before[place] ?? paid.toNumber()) : null,
  );
  // One that is no longer paid follows the price again.
  const stillPaid = before.map((amount, place) => paidInFull[place] && amount);
  if (stillPaid.some((amount, place) => amount !== before[place]))
    return billDeal({ ...deal, paidInstalments: stillPaid }, bounds, now);
  return {
    bills: accounts.map((account) => ({
      key: account.key,
      amount: account === final && expected === null ? null : account.amount.toNumber() + 0,
      dueAt: (unpaidParts(account)[0] ?? account.parts.at(-1))?.at ?? null,
      paid: account.paid.toNumber() + 0,
      raise: raiseOf(account, now),
    })),
    ...latenessOf(accounts, now),
    paidInstalments: paidInFull.some(Boolean) ? paidInFull : undefined,
    settledInstalments:
      isSettled && terms.instalments
        ? instalments.map(({ amount }, place) => atSettling[place] ?? amount.toNumber() + 0)
        : undefined,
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
  return deal.bills[deal.bills.length - 1].dueAt;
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
        !bill || amount > Number(balanceOfBill(bill)) || isRescheduled(deal.terms, inRuns[own])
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
