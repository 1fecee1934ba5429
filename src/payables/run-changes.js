// What has happened to a run's bills since it was made.
import { balanceOfBill } from '../deals/bills/bills.js';
import { keyNow } from '../deals/bills/rescheduling.js';
import { nameOnPages } from '../deals/deal-names.js';
import { flagsAgainstPaying, showFlag } from '../deals/flags.js';
import { listVoidings } from '../events/trail-queries.js';
import { etagOf } from '../platform/http/etag.js';
import { amountInWords } from '../platform/in-words.js';
import { sumAmounts } from '../platform/money.js';
import { iso } from '../platform/time.js';
import { loadOwners } from './lists.js';
import { billInRunOf, dealOfBill, isSameCreator, payeeNow } from './run.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Owner } from './lists.js' */
/** @import { Line, Run } from './run.js' */

export const CHANGE_CODES = /** @type {const} */ ([
  'rescheduled',
  'paid',
  'lowered',
  'raised',
  'payee',
  'flagged',
]);

/** @typedef {{ code: (typeof CHANGE_CODES)[number], detail: string }} Change */

/**
 * Any but a raise makes the run's files unsafe to pay.
 * @param {Change} change
 */
export function stopsFiles({ code }) {
  return code !== 'raised';
}

/** @type {(line: Line, owner: Owner) => Change | undefined} */
function changeOfAmount({ key, amount, currency, paidBefore }, { deal }) {
  /** @param {number} owed */
  const inWords = (owed) => amountInWords({ owed, currency });
  const present = keyNow(deal.terms, billInRunOf(deal, key));
  const bill = deal.bills.find((one) => one.key === present);
  if (!bill) return undefined;
  if (bill.dueAt === null) return { code: 'lowered', detail: 'It is no longer due.' };
  const balance = Math.max(0, Number(balanceOfBill(bill)));
  const left = `${inWords(balance)} is left to pay, and the run has ${inWords(amount)}.`;
  if (bill.paid > paidBefore) {
    const byHand = sumAmounts([bill.paid, -paidBefore]).toNumber();
    return {
      code: 'paid',
      detail: `${inWords(byHand)} of it has been recorded as paid outside this run. ${left}`,
    };
  }
  if (balance < amount) return { code: 'lowered', detail: `It has been lowered: ${left}` };
  if (balance > amount)
    return { code: 'raised', detail: `It has been raised: ${left} The rest stays to be paid.` };
}

/** @type {(line: Line, owner: Owner) => Change | undefined} */
function changeOfPayee(line, { deal, creator }) {
  if (!isSameCreator(line, creator))
    return { code: 'payee', detail: `Its deal is with ${nameOnPages(deal)} now.` };
  const { email, payeeId } = creator?.details ?? {};
  const { payee } = line;
  const differs =
    (payee.email && payee.email.toLowerCase() !== email?.toLowerCase()) ||
    (payee.payeeId && payee.payeeId !== payeeId);
  if (differs)
    return { code: 'payee', detail: 'Its payee’s email or ID has changed since the run was made.' };
}

/** @type {(line: Line, owner: Owner) => Change[]} */
function changesOf(line, owner) {
  const { deal } = owner;
  /** @type {Change[]} */
  const flags = flagsAgainstPaying(deal).map((code) => ({
    code: 'flagged',
    detail: `Its deal is flagged: ${showFlag(deal, code).detail}`,
  }));
  /** @type {Change[]} */
  const moves =
    keyNow(deal.terms, billInRunOf(deal, line.key)) !== line.key
      ? [{ code: 'rescheduled', detail: 'Its deal’s instalments have been edited.' }]
      : [];
  return [moves, changeOfAmount(line, owner) ?? [], changeOfPayee(line, owner) ?? [], flags].flat();
}

/** @param {Omit<Run, 'lines'>} run */
export function showRunOutline({ id, state, createdAt, outline }) {
  return { id, state, createdAt: iso(createdAt), ...outline };
}

/**
 * Whether the payment of each line of a paid run has been voided since. The trail says so even of
 * a deal that has gone.
 * @type {(db: Queries, run: Run) => Promise<boolean[]>}
 */
async function voidedLines(db, { id, lines }) {
  const voidings = await listVoidings(db, lines.map(dealOfBill));
  const references = new Set(
    voidings.flatMap(({ run, reference }) => (run?.from === id ? reference.from : [])),
  );
  return lines.map(({ reference }) => references.has(reference));
}

/**
 * The deal of each line of an open run. None can be removed until the run is closed.
 * @param {Queries} db
 * @param {Run} run
 */
export async function ownersOfLines(db, { lines }) {
  return /** @type {Owner[]} */ (await loadOwners(db, lines.map(dealOfBill)));
}

/**
 * A run as it is shown, with an ETag that stands for its changes, and its lines' deals while it is open.
 * @param {Queries} db
 * @param {Run} run
 */
export async function reviewRun(db, run) {
  const owners = run.state === 'open' ? await ownersOfLines(db, run) : [];
  const voided = run.state === 'paid' ? await voidedLines(db, run) : [];
  const bills = run.lines.map((line, place) => {
    const { paidBefore, goesBy, payee, result = null, changes = [], ...shown } = line;
    const owner = owners.at(place);
    const present = payeeNow(line, owner);
    return {
      ...shown,
      creatorId: (isSameCreator(line, owner?.creator) && owner?.creator?.id) || line.creatorId,
      creator: present.name,
      payee: {
        name: present.payeeName ?? present.name,
        email: present.email,
        payeeId: present.payeeId,
        isCompany: present.isCompany,
      },
      changes: owner ? changesOf(line, owner) : changes,
      result: voided[place] ? 'voided' : result,
    };
  });
  const etag = etagOf(JSON.stringify([run.state, bills.map(({ changes }) => changes)]));
  return { shown: { ...showRunOutline(run), bills }, etag, owners };
}

/** @typedef {Awaited<ReturnType<typeof reviewRun>>['shown']} ShownRun */
/** @typedef {ShownRun['bills'][number]} ShownLine */

/**
 * Each line that has changed, in words.
 * @param {ShownLine[]} lines
 * @param {(change: Change) => boolean} [test]
 */
export function changedLines(lines, test = () => true) {
  return lines.flatMap(({ collection, deal, key, reference, payee, changes }) => {
    const details = changes.filter(test).map(({ detail }) => detail);
    const reason = `${reference}, to ${payee.name ?? deal}: ${details.join(' ')}`;
    return details.length > 0 ? { collection, deal, key, reason } : [];
  });
}
