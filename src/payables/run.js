// A payment run: bills whose amounts and payees are frozen, so that what a file pays is what is recorded.
import { hash } from 'node:crypto';
import { balanceOfBill, openBills, runHolding, showBill } from '../deals/bills/bills.js';
import { FINAL, billAsItIs } from '../deals/bills/rescheduling.js';
import { isChosenId, nameOnPages } from '../deals/deal-names.js';
import { FLAG_TYPES, flagsAgainstPaying } from '../deals/flags.js';
import { amountInWords } from '../platform/in-words.js';
import { groupBy } from '../platform/lists.js';
import { MAX_AMOUNT, sumAmounts } from '../platform/money.js';
import { MAX_ERRORS, Problem } from '../platform/problems.js';

/** @import { Creator } from '../creators/creator.js' */
/** @import { Bill } from '../deals/bills/bills.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { Owner } from './lists.js' */
/** @import { Change } from './run-changes.js' */

/** As many as Wise takes in one file. */
export const MAX_RUN_BILLS = 1000;

export const RUN_STATES = /** @type {const} */ (['open', 'paid', 'cancelled']);

/** @typedef {{ collection: string, deal: string, key: string }} BillKey */
/** @typedef {BillKey & { amount?: number, currency?: string | null }} WantedBill with the balance that its sender saw */

/** @typedef {{ name: string | null, payeeName: string | null, email: string | null, payeeId: string | null, isCompany: boolean }} Payee */

/**
 * @typedef {object} LineFacts
 * @property {string} reference
 * @property {number} amount
 * @property {string | null} currency
 * @property {number} paidBefore what had been paid of its bill
 * @property {string} label
 * @property {string} dueAt
 * @property {string | null} invoice the creator's
 * @property {string} billNumber for a ledger, which takes two bills of one number for one
 * @property {string | null} campaign
 * @property {string | null} client
 * @property {string | null} creatorId
 * @property {string | null} goesBy one of that creator's names, which a merge keeps
 * @property {Payee} payee
 * @property {Change[]} [changes] those that it had when the run was paid
 * @property {'recorded' | 'excepted'} [result] once the run is paid
 */

/** @typedef {BillKey & LineFacts} Line */

/**
 * @typedef {object} RunOutline
 * @property {string} by
 * @property {string | null} paidAt
 * @property {string | null} closedBy who marked it paid, or cancelled it
 * @property {ReturnType<typeof totalsOf>} totals without the lines that were excepted
 */

/** @typedef {{ id: string, state: (typeof RUN_STATES)[number], createdAt: number, outline: RunOutline, lines: Line[] }} Run */

/** @param {BillKey} bill */
export function keyOfBill({ collection, deal, key }) {
  return `${collection} ${deal} ${key}`;
}

/** @param {BillKey} bill */
export function dealOfBill({ collection, deal }) {
  return { collectionId: collection, id: deal };
}

/**
 * A bill as it was when it went into its open run.
 * @param {Standing} deal
 * @param {string} key the one that it had then
 */
export function billInRunOf({ inRuns = {} }, key) {
  return { key, mark: inRuns[key].mark };
}

/** @param {string} id */
export function noSuchRun(id) {
  return new Problem('run_not_found', `There is no run "${id}". GET /runs for their ids.`);
}

/**
 * Whether two lists name the same bills, in any order.
 * @param {BillKey[]} some
 * @param {BillKey[]} others
 */
export function sameBills(some, others) {
  const keys = new Set(some.map(keyOfBill));
  return keys.size === others.length && others.every((bill) => keys.has(keyOfBill(bill)));
}

/** @param {Line[]} lines */
export function totalsOf(lines) {
  return [...groupBy(lines, ({ currency }) => currency)]
    .map(([currency, own]) => ({
      currency,
      count: own.length,
      amount: sumAmounts(own.map(({ amount }) => amount)).toNumber(),
    }))
    .sort((a, b) => ((a.currency ?? '~') < (b.currency ?? '~') ? -1 : 1));
}

/** None can be taken for another when it is read out, or for a number by a spreadsheet. */
const LETTERS = 'ABCDEFGHJKLMNPQRSTUVWXYZ23456789';

/**
 * Ten letters and digits, which every bank takes. A bill keeps it from one run to the next until part
 * of it is paid or its instalment is edited, so a ledger can tell a repeat.
 * @param {Standing} deal its booking tells it from an earlier deal of that id
 * @param {{ key: string, paid: number }} bill
 */
function referenceOf({ collectionId, id, bookedAt, terms, credits = [] }, { key, paid }) {
  const { mark } = billAsItIs(terms, key);
  // A refund takes `paid` back to what it was.
  const earlier = credits.filter(({ bill }) => bill?.mark === mark).length;
  const facts = [collectionId, id, bookedAt, mark, paid, earlier].join(' ');
  const bytes = hash('sha256', facts, 'buffer').subarray(0, 9);
  return `B${Array.from(bytes, (byte) => LETTERS[byte % LETTERS.length]).join('')}`;
}

/**
 * A deal with no creator is paid under its id, if someone chose that.
 * @param {Owner} owner
 * @returns {Payee}
 */
function payeeOf({ deal, creator }) {
  const {
    payeeName = null,
    email = null,
    payeeId = null,
    isCompany = false,
  } = creator?.details ?? {};
  const name = creator?.name ?? (isChosenId(deal.id) ? deal.id : null);
  return { name, payeeName, email, payeeId, isCompany };
}

/**
 * A line's payee, with what was blank when the run was made and has been given since.
 * @param {Line} line
 * @param {Owner | undefined} owner
 * @returns {Payee}
 */
export function payeeNow(line, owner) {
  const { payee } = line;
  if (!owner || !isSameCreator(line, owner.creator)) return payee;
  const present = payeeOf(owner);
  return {
    name: line.creatorId ? payee.name : present.name,
    payeeName: payee.payeeName ?? present.payeeName,
    email: payee.email ?? present.email,
    payeeId: payee.payeeId ?? present.payeeId,
    isCompany: payee.isCompany || present.isCompany,
  };
}

/**
 * One who was merged into another is still the same.
 * @param {Line} line
 * @param {Creator | undefined} creator the deal's, now
 */
export function isSameCreator({ creatorId, goesBy }, creator) {
  return (
    !creatorId || creator?.id === creatorId || Boolean(creator?.names.includes(String(goesBy)))
  );
}

/** @type {(wanted: WantedBill, owner: Owner | undefined) => string | undefined} */
function obstacleTo({ key }, owner) {
  if (!owner) return 'there is no such deal';
  const { deal } = owner;
  const run = runHolding(deal, key);
  if (run) return `it is held by the open run “${run}”`;
  const bill = openBills(deal).find((one) => one.key === key);
  if (!bill) return 'it is not a bill with a date and something left to pay';
  const labels = flagsAgainstPaying(deal).map((code) => `“${FLAG_TYPES[code].label}”`);
  if (labels.length > 0) return `its deal is flagged ${labels.join(' and ')}`;
  if (Number(balanceOfBill(bill)) > MAX_AMOUNT) return 'it is more than a payment can be';
}

/** @type {(key: BillKey, owner: Owner) => Line} */
function lineOf({ collection, deal: dealId, key }, owner) {
  const { deal, campaign, creator } = owner;
  const bill = showBill(deal, /** @type {Bill} */ (deal.bills.find((one) => one.key === key)));
  const reference = referenceOf(deal, bill);
  const { invoice = null } = deal.terms;
  const isKeyUsed = bill.paid !== 0 || deal.credits?.some((credit) => credit.bill?.key === key);
  const ofInvoice = deal.bills.length === 1 ? invoice : `${invoice}-${key}`;
  return {
    ...{ collection, deal: dealId, key },
    reference,
    amount: Number(bill.balance),
    currency: deal.currency,
    paidBefore: bill.paid,
    label: bill.label,
    dueAt: String(bill.dueAt),
    invoice,
    billNumber: (invoice && !isKeyUsed && ofInvoice) || reference,
    campaign: campaign?.name ?? null,
    client: campaign?.client ?? null,
    creatorId: creator?.id ?? null,
    goesBy: creator?.names[0] ?? null,
    payee: payeeOf(owner),
  };
}

/**
 * The lines of a new run. Unless every bill can go into it, none does.
 * @param {WantedBill[]} wanted
 * @param {(Owner | undefined)[]} owners one for each
 */
export function linesFor(wanted, owners) {
  /** @param {number} place */
  function billInWords(place) {
    const { collection, deal, key } = wanted[place];
    const owner = owners[place];
    const bill = owner?.deal.bills.find((one) => one.key === key);
    const instalment = owner && bill ? `“${showBill(owner.deal, bill).label}”` : key;
    return `${key === FINAL ? 'The final bill' : `The instalment ${instalment}`} of ${owner ? nameOnPages(owner.deal) : deal} in “${owner?.campaign?.name ?? collection}”`;
  }
  const refused = wanted.flatMap(({ collection, deal, key }, place) => {
    const obstacle = obstacleTo(wanted[place], owners[place]);
    return obstacle ? { collection, deal, key, reason: `${billInWords(place)}: ${obstacle}.` } : [];
  });
  if (refused.length > 0) throw refusalOfBills('bill_not_ready', 'No run was made.', refused);

  const lines = wanted.map((bill, place) => lineOf(bill, /** @type {Owner} */ (owners[place])));
  const changed = lines.flatMap(({ collection, deal, key, amount, currency }, place) => {
    const { amount: seen = amount, currency: seenIn = currency } = wanted[place];
    if (seen === amount && seenIn === currency) return [];
    const reason = `${billInWords(place)} is ${amountInWords({ owed: amount, currency })} now, and not ${amountInWords({ owed: seen, currency: seenIn })}.`;
    return { collection, deal, key, reason };
  });
  if (changed.length > 0) throw refusalOfBills('precondition_failed', 'No run was made.', changed);
  return lines;
}

/**
 * @param {Problem['code']} code
 * @param {string} outcome
 * @param {(BillKey & { reason: string })[]} bills at least one
 */
export function refusalOfBills(code, outcome, bills) {
  const more = bills.length > 1 ? ` "bills" has ${bills.length - 1} more.` : '';
  return new Problem(code, `${bills[0].reason}${more} ${outcome}`, {
    reason: outcome,
    bills: bills.slice(0, MAX_ERRORS),
  });
}
