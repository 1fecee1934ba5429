// Says which of a deal's bills its payments are for, by going through them in the order that they were made.
import Big from 'big.js';
import { roundToMinor, sumAmounts } from '../../platform/money.js';

/** @import { PriceBounds } from '../price-bounds.js' */
/** @import { Standing } from '../standing.js' */
/** @import { BillAsItWas } from './rescheduling.js' */

/**
 * A bill while it is worked out.
 * @typedef {object} Account
 * @property {string} key
 * @property {string} mark
 * @property {string} size its per cent or its sum, as the terms give it
 * @property {Big} amount
 * @property {Big} paid
 * @property {Big} named how much of that was paid for this very bill
 * @property {number} turn in which it is filled
 * @property {{ upTo: Big, at: number }[]} parts in which it is due
 */

/**
 * A payment or a refund, as its deal's bills need it.
 * @typedef {object} Credit
 * @property {number} amount
 * @property {string} [payment] its id, unless it stands for those that a migration brought
 * @property {BillAsItWas} [bill] the one that it named
 * @property {number | null} [owed] what the deal had settled at then, if it had. A refund forgets
 *   that when the deal reopens, so that the instalments that it cut follow the price again
 * @property {Record<string, number>} [amounts] what each instalment came to then, or when it first
 *   came to anything, by its mark and by its size. So one that is only given another date keeps it
 */

/** Room for the most instalments, and for edits of them. */
const MOST_AMOUNTS = 100;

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
 * A deal's credits, which add up to what is paid.
 * @param {Pick<Standing, 'credits' | 'paid' | 'currency'>} deal
 * @returns {Credit[]}
 */
function creditsOf({ credits = [], paid, currency }) {
  const own = credits.filter(({ payment }) => payment);
  const amounts = own.map(({ amount }) => roundToMinor(Big(amount), currency));
  const amount = Big(paid).minus(sumAmounts(amounts)).toNumber();
  return amount === 0 ? own : [{ ...credits.find(({ payment }) => !payment), amount }, ...own];
}

/**
 * A credit's `amounts`, with those of the unpaid instalments that are new to it.
 * @param {Credit} credit
 * @param {Account[]} instalments
 * @param {number | null} most that the deal can come to
 */
function amountsFor({ amounts: known = {} }, instalments, most) {
  const isNew = (/** @type {Account} */ { size, amount, paid }) =>
    !(size in known) && amount.gt(paid);
  if (!instalments.some(isNew) || Object.keys(known).length > MOST_AMOUNTS) return known;
  const cut = instalments.map((account) => ({ ...account }));
  shrinkToFit(cut, most);
  const amounts = { ...known };
  instalments.forEach((account, place) => {
    if (!isNew(account)) return;
    const amount = cut[place].amount.toNumber() || account.amount.toNumber();
    amounts[account.mark] = amount;
    amounts[account.size] = Math.min(amount, amounts[account.size] ?? amount);
  });
  return amounts;
}

/**
 * A payment goes to the bill that it named, and what is left fills the earliest first. An instalment
 * that a payment completed takes no part of a later raise.
 * @param {Account[]} accounts are changed. The last is the final one, which takes any excess
 * @param {Pick<Standing, 'credits' | 'paid' | 'currency' | 'outcome'>} deal
 * @param {PriceBounds} bounds
 * @returns {Credit[]} to keep
 */
export function sharePayments(accounts, deal, { expected, most }) {
  const instalments = accounts.slice(0, -1);
  const final = accounts[accounts.length - 1];
  const isSettled = deal.outcome.state === 'settled';
  const atPresentPrice = instalments.map(({ amount }) => amount);
  /** @param {number} amount from before a change of currency, perhaps */
  const inCurrency = (amount) => Big(roundToMinor(Big(amount), deal.currency));
  let left = ZERO;
  /** @type {(account: Account, share: Big) => void} */
  function move(account, share) {
    account.paid = account.paid.plus(share);
    left = left.minus(share);
  }

  /** @type {(credit: Credit, own: Account | undefined) => void} */
  function pay({ owed = null, amounts = {} }, own) {
    /** @param {Account} account */
    const amountThen = ({ mark, size, amount }) =>
      least(amount, inCurrency(amounts[mark] ?? amounts[size] ?? amount.toNumber()));
    const restNow = Big(expected ?? 0).minus(totalOf(instalments));
    const restThen = instalments.reduce(
      (sum, one) => sum.minus(amountThen(one)),
      inCurrency(owed ?? expected ?? 0),
    );
    // Until the deal had settled, its final bill had no turn.
    for (const account of [own ?? [], inTurn(owed === null ? instalments : accounts)].flat()) {
      const amount = account === final ? least(restThen, restNow) : amountThen(account);
      const share = least(left, amount.minus(account.paid));
      move(account, share);
      if (account === own) account.named = account.named.plus(share);
      if (account !== final && account.paid.gte(amount)) account.amount = account.paid;
    }
  }

  /**
   * Money that was not meant for the bill that it is on comes back first, such as a double payment.
   * @type {(credit: Credit, own: Account | undefined) => void}
   */
  function refund({ owed = null }, own) {
    const latestFirst = inTurn(accounts).reverse();
    for (const account of latestFirst.slice(0, own && latestFirst.indexOf(own)))
      move(account, least(left.neg(), account.paid.minus(account.named)).neg());
    for (const account of [own ?? [], latestFirst].flat()) {
      move(account, least(left.neg(), account.paid).neg());
      account.named = least(account.named, account.paid);
    }
    // One that is unpaid again follows the price, unless the final bill was paid for that part of it.
    for (const [place, account] of instalments.entries())
      if (account.paid.eq(ZERO) && final.paid.eq(ZERO)) account.amount = atPresentPrice[place];
    shrinkToFit(instalments, owed && inCurrency(owed).toNumber());
  }

  const credits = creditsOf(deal).map((stored) => {
    const own = accounts.find(({ mark }) => mark === stored.bill?.mark);
    const { owed = isSettled ? expected : null } = stored;
    /** @type {Credit} */
    const credit = {
      ...stored,
      owed: isSettled || stored.amount > 0 ? owed : null,
      amounts: amountsFor(stored, instalments, most),
    };
    left = left.plus(inCurrency(credit.amount));
    if (left.lt(ZERO)) refund(credit, own);
    else pay(credit, own);
    return credit;
  });
  move(final, left);
  return credits;
}
