import Big from 'big.js';
import { namesTag } from '../platform/http/etag.js';
import { readText, readTime, smallJson } from '../platform/http/json-body.js';
import { closed, described, orNull, text, timeText, yesNo } from '../platform/http/schemas.js';
import { amountInWords, dateInWords } from '../platform/in-words.js';
import { changedFields } from '../platform/lists.js';
import { MAX_AMOUNT, minorDigits, roundToMinor, sumAmounts } from '../platform/money.js';
import { Problem, badEntries } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { balanceOf } from './balance.js';
import { BILL_KEY_PATTERN, balanceOfBill, runHolding } from './bills/bills.js';
import { billAsItIs } from './bills/rescheduling.js';
import { nameOnPages } from './deal-names.js';
import { dealTag } from './deal.js';

/** @import { Author } from '../access/access.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { BillAsItWas } from './bills/rescheduling.js' */
/** @import { Standing } from './standing.js' */
/** @import { Terms } from './terms.js' */

/** Void ones count too. It bounds what recording one has to load. */
const MAX_PAYMENTS = 1000;

/** @typedef {{ expectedPaid?: number, expectedDeal?: string, withinBalance?: boolean, allowFuture?: boolean }} Expectations what its sender believes */
/** @typedef {Expectations & { amount: number, paidAt: string | null, reference: string | null, note: string | null, bill?: string, run?: string }} PaymentInput */

/** @typedef {{ amount: number, paidAt: string | null }} OpeningPayment what was paid before the deal had any recorded */

/**
 * A payment as it is stored and shown.
 * @typedef {object} Payment
 * @property {string} id
 * @property {number} amount negative for a refund
 * @property {string | null} currency the collection's when it was recorded
 * @property {string} paidAt
 * @property {string | null} reference
 * @property {string | null} note
 * @property {string} recordedAt
 * @property {string} by
 * @property {string | null} voidedAt
 * @property {string} [bill] the key of the one that it is for
 * @property {string} [run] the one that recorded it
 */

export const allowFuture = described(yesNo, 'false refuses a paidAt that is still to come');

const paymentSchema = {
  title: 'PaymentInput',
  ...closed(
    {
      amount: {
        type: 'number',
        minimum: -MAX_AMOUNT,
        maximum: MAX_AMOUNT,
        description: 'A refund is negative',
      },
      paidAt: orNull(timeText),
      reference: described(orNull(text), 'Such as an invoice number. The creator sees it'),
      note: described(orNull(text), 'For your team alone'),
      bill: {
        ...text,
        pattern: BILL_KEY_PATTERN,
        description:
          'The key of the bill that it is for. Without one, a payment fills the earliest first',
      },
      expectedPaid: {
        type: 'number',
        description: 'Refuse it unless so much has been paid before',
      },
      expectedDeal: described(text, 'Refuse it unless the deal still has this ETag'),
      withinBalance: described(
        yesNo,
        'Refuse it if it is more than is left to pay outside open runs',
      ),
      allowFuture,
    },
    ['amount'],
  ),
  examples: [{ amount: 5000, reference: 'Invoice 1' }],
};

/** @type {(body: Partial<PaymentInput> & { amount: number }, faults: Faults) => PaymentInput} */
function paymentIn({ amount, paidAt, reference, note, ...expectations }, faults) {
  if (amount === 0) faults.add('/amount', amount, 'amount cannot be 0');
  return {
    amount,
    paidAt: typeof paidAt === 'string' ? iso(readTime('/paidAt', paidAt, faults)) : null,
    reference: readText('reference', reference, faults),
    note: readText('note', note, faults, 2000),
    ...expectations,
  };
}

export const paymentBody = smallJson(paymentSchema, 'A payment is', paymentIn);

/**
 * Refuses a new payment whose sender believes something of the deal that is not so.
 * @param {Standing} deal
 * @param {Terms} terms all of them
 * @param {PaymentInput} input
 * @param {number} now
 */
export function checkExpectations(deal, terms, input, now) {
  const { amount, expectedPaid, expectedDeal, withinBalance } = input;
  const { paid, currency } = deal;
  const balance = balanceOf(deal);
  const facts = { amount, paid, balance, currency };
  /** @param {number} owed */
  const inWords = (owed) => amountInWords({ owed, currency });
  const etag = dealTag(terms, currency);
  if (expectedDeal !== undefined && !namesTag(expectedDeal, etag)) {
    throw new Problem(
      'precondition_failed',
      `Deal "${deal.id}" has changed since it was read. Read it again, then decide.`,
      { subject: 'payee', ...facts, etag, name: nameOnPages(deal), video: terms.videos[0] ?? null },
    );
  }
  if ((expectedPaid ?? paid) !== paid) {
    throw new Problem(
      'precondition_failed',
      `${inWords(paid)} has been paid to deal "${deal.id}", which is not what was expected. GET its /payments, then decide again.`,
      { subject: 'payments', ...facts },
    );
  }
  if (input.bill && !deal.bills.some(({ key }) => key === input.bill)) {
    const reason = `the deal has no bill "${input.bill}"`;
    throw badEntries('invalid_body', [{ pointer: '/bill', value: input.bill, reason }]);
  }
  checkDay(input, now);
  const reason = withinBalance && excessInWords(deal, input);
  if (reason) {
    throw new Problem('above_balance', `${reason} To go ahead, leave out withinBalance.`, {
      reason,
      ...facts,
    });
  }
}

/**
 * @param {{ paidAt: string | null, allowFuture?: boolean }} input
 * @param {number} now
 */
export function checkDay({ paidAt, allowFuture = true }, now) {
  if (allowFuture || paidAt === null || Date.parse(paidAt) <= now) return;
  const reason = `${dateInWords(paidAt)} is still to come: it is ${dateInWords(now)} in UTC. It would count as paid from now.`;
  throw new Problem('future_payment', `${reason} To go ahead, leave out allowFuture.`, { reason });
}

/**
 * Why a payment may be too much, if it may. Before a deal settles, that goes by what it is expected to come to.
 * @type {(deal: Standing, input: PaymentInput) => string | undefined}
 */
function excessInWords(deal, { amount, bill }) {
  const { bills, inRuns = {}, currency } = deal;
  /** @param {number} owed */
  const inWords = (owed) => amountInWords({ owed, currency });
  const held = Object.values(inRuns).find(({ run }) => !bill || run === runHolding(deal, bill));
  if (held && amount > 0) {
    const { run, amount: inRun } = (bill && inRuns[bill]) || held;
    return `${inWords(inRun)} of this deal is in the open run “${run}”. If this is that payment, mark the run paid instead, or it will count twice.`;
  }
  const named = bills.find(({ key }) => key === bill);
  const own = named?.dueAt ? balanceOfBill(named) : null;
  if (own !== null && amount > own)
    return `${inWords(amount)} is more than the ${inWords(own)} that is left to pay on this bill.`;
  const balances = bills.map(balanceOfBill);
  if (balances.includes(null)) return undefined;
  const left = sumAmounts(balances.map(Number)).toNumber();
  if (amount > Math.max(0, left))
    return `${inWords(amount)} is more than the ${inWords(left)} that is left to pay.`;
}

/**
 * What is paid after a payment is recorded or voided. More cannot come back than was paid.
 * @param {Pick<Standing, 'payments' | 'paid' | 'currency'>} deal
 * @param {number} change
 */
function paymentsAfter({ payments, paid, currency }, change) {
  const sum = Big(payments).plus(change).toNumber();
  if (sum >= 0 || change > 0) return sum;
  throw new Problem(
    'refund_too_large',
    `${amountInWords({ owed: paid, currency })} has been paid, so ${amountInWords({ owed: -change, currency })} cannot be taken off it. Check the amount. To void a payment that was refunded, void the refund first.`,
  );
}

/**
 * What the trail says of a payment that is recorded or voided, and the deal's facts after it.
 * @param {Pick<Standing, 'payments' | 'paymentCount' | 'paid' | 'credits' | 'terms' | 'currency'>} was
 * @param {Payment} payment
 * @param {1 | -1} sign
 * @param {BillAsItWas} [billInRun] the one that a run's file paid
 */
export function countPayment(was, payment, sign, billInRun) {
  const { id, amount, currency, paidAt, reference, note, bill, run } = payment;
  const shown = { payment: id, amount, currency, paidAt, reference, note, run };
  const payments = paymentsAfter(was, sign * amount);
  const paid = roundToMinor(Big(payments), was.currency);
  const credits = (was.credits ?? []).filter((other) => other.payment !== id);
  const named = billInRun ?? (bill ? billAsItIs(was.terms, bill) : undefined);
  if (sign > 0) credits.push({ payment: id, amount, bill: named });
  /** @type {Pick<TrailEntry, 'action' | 'changes'>} */
  const entry = {
    action: sign > 0 ? 'payment.recorded' : 'payment.voided',
    changes: {
      ...(sign > 0 ? changedFields(null, shown) : changedFields(shown, null)),
      paid: { from: was.paid, to: paid },
    },
  };
  return {
    entry,
    facts: {
      payments,
      paid,
      credits: credits.length > 0 ? credits : undefined,
      paymentCount: was.paymentCount + sign,
    },
  };
}

/**
 * The payment that a PUT makes, or the stored one that it repeats. None is ever changed.
 * @param {Payment[]} stored the deal's
 * @param {PaymentInput & { id: string, currency: string | null }} input
 * @param {Author} author
 * @returns {Payment}
 */
export function paymentFor(stored, input, { by, now }) {
  const { id, amount, currency, paidAt, reference, note, bill, run } = input;
  const known = stored.find((payment) => payment.id === id);
  if (known) {
    const same =
      known.amount === amount &&
      known.reference === reference &&
      known.note === note &&
      known.bill === bill &&
      (paidAt ?? known.paidAt) === known.paidAt;
    if (same && !known.voidedAt) return known;
    const mend = known.voidedAt
      ? 'was voided. Record the payment under another id'
      : 'is recorded with other details. To correct it, void it with DELETE, and record the right one under another id';
    throw new Problem('payment_conflict', `Payment "${id}" ${mend}.`);
  }
  if (roundToMinor(Big(amount), currency) !== amount) {
    const reason = `an amount${currency ? ` in ${currency}` : ''} has at most ${minorDigits(currency)} decimals`;
    throw badEntries('invalid_body', [{ pointer: '/amount', value: amount, reason }]);
  }
  if (stored.length >= MAX_PAYMENTS)
    throw new Problem('too_large', `A deal holds at most ${MAX_PAYMENTS} payments.`);
  return {
    id,
    amount,
    currency,
    paidAt: paidAt ?? iso(now),
    reference,
    note,
    recordedAt: iso(now),
    by,
    voidedAt: null,
    ...(bill && { bill }),
    ...(run && { run }),
  };
}
