// Says which of a deal's bills its payments are for, by going through them in the order that they were made.
import Big from 'big.js';
import { sumAmounts } from '../../platform/money.js';
import { instalmentAmounts } from './instalments.js';

/** @import { PriceBounds } from '../price-bounds.js' */
/** @import { Standing } from '../standing.js' */
/** @import { BillAsItWas } from './rescheduling.js' */

/**
 * A bill while it is worked out. It is due in `parts`, each `upTo` so much of it, and is filled in its `turn`.
 * @typedef {BillAsItWas & { amount: Big, paid: Big, parts: { upTo: Big, at: number }[], turn: number }} Account
 */

/**
 * A payment or a refund, as its deal's bills need it.
 * @typedef {object} Credit
 * @property {number} amount
 * @property {string} [payment] its id, unless it stands for those from before the deal had a schedule
 * @property {BillAsItWas} [bill] the one that it named
 * @property {Pick<PriceBounds, 'fixed' | 'most'>} [price] the deal's then, or when it first had a schedule
 */

export const ZERO = Big(0);

/** @type {(...amounts: Big[]) => Big} The smallest, and not below 0. */
export function least(...amounts) {
  const smallest = amounts.reduce((one, other) => (other.lt(one) ? other : one));
  return smallest.lt(ZERO) ? ZERO : smallest;
}

/** @param {Account[]} accounts */
export const totalOf = (accounts) => accounts.reduce((sum, { amount }) => sum.plus(amount), ZERO);

/** @param {Account[]} accounts */
const inTurn = (accounts) => accounts.toSorted((a, b) => a.turn - b.turn);

/**
 * Takes what instalments come to beyond a limit off their unpaid parts, the latest first.
 * @param {Account[]} instalments are changed
 * @param {number | null} limit
 */
export function shrinkToFit(instalments, limit) {
  if (limit === null) return;
  let excess = totalOf(instalments).minus(limit);
  for (const account of inTurn(instalments).reverse()) {
    const cut = least(excess, account.amount.minus(account.paid));
    account.amount = account.amount.minus(cut);
    excess = excess.minus(cut);
  }
}

/**
 * The credits of a deal that has a schedule. They add up to what is paid, and each has its price.
 * @param {Pick<Standing, 'credits' | 'paid'>} deal
 * @param {PriceBounds} bounds
 * @returns {Credit[]}
 */
export function creditsNow({ credits = [], paid }, { fixed, most }) {
  const amount = Big(paid)
    .minus(sumAmounts(credits.map((credit) => credit.amount)))
    .toNumber();
  const all = amount === 0 ? credits : [...credits, { amount }];
  return all.map((credit) => ({ price: { fixed, most }, ...credit }));
}

/**
 * What each instalment came to at an earlier price, and at most what it does now.
 * @param {Account[]} instalments
 * @param {Pick<Standing, 'terms' | 'currency'>} deal
 * @param {Credit['price']} price
 */
function amountsAt(instalments, { terms, currency }, { fixed, most } = { fixed: 0, most: null }) {
  const full = instalmentAmounts(terms.instalments ?? [], fixed, currency);
  const uncut = instalments.map(({ amount }, place) => least(amount, full[place]));
  const cut = instalments.map((account, place) => ({ ...account, amount: uncut[place] }));
  shrinkToFit(cut, most);
  // One that came to nothing then, as before the deal had a price, can be paid all the same.
  return instalments.map(
    ({ amount }, place) => [cut[place].amount, uncut[place]].find((one) => one.gt(ZERO)) ?? amount,
  );
}

/**
 * A payment goes to the bill that it named, and what is left fills the earliest first. A refund
 * comes off the bill that it named, and then off the latest first. An instalment that a payment
 * completed stays at the amount that it had then, whatever the price becomes.
 * @param {Account[]} accounts are changed. The last is the final one, which takes any excess
 * @param {Pick<Standing, 'terms' | 'currency'>} deal
 * @param {Credit[]} credits
 * @param {number} expected what all the bills come to
 */
export function sharePayments(accounts, deal, credits, expected) {
  const instalments = accounts.slice(0, -1);
  const final = accounts[accounts.length - 1];
  let left = ZERO;
  /** @type {(account: Account, share: Big) => void} */
  function credit(account, share) {
    account.paid = account.paid.plus(share);
    left = left.minus(share);
  }

  for (const { amount, bill, price } of credits) {
    left = left.plus(amount);
    const named = accounts.filter(({ mark }) => mark === bill?.mark);
    if (left.lt(ZERO)) {
      for (const account of [...named, ...inTurn(accounts).reverse()])
        credit(account, least(left.neg(), account.paid).neg());
      continue;
    }
    const amounts = amountsAt(instalments, deal, price);
    for (const account of [...named, ...inTurn(accounts)]) {
      const whole = amounts[accounts.indexOf(account)] ?? Big(expected).minus(totalOf(instalments));
      credit(account, least(left, whole.minus(account.paid)));
      if (account !== final && account.paid.gte(whole)) account.amount = account.paid;
    }
  }
  credit(final, left);
}
