// Each of these is one transaction, and a run is paid only while it is open. So no repeat, and no
// crash, can record its payments twice.
import { hash } from 'node:crypto';
import { billAsItIs, keyNow } from '../deals/bills/rescheduling.js';
import { keyOfDeal } from '../deals/deal.js';
import { storePayments } from '../deals/payment-commands.js';
import { checkDay, paymentFor } from '../deals/payments.js';
import { paymentsOfDeals } from '../deals/record-queries.js';
import { saveStandings } from '../deals/standing-commands.js';
import { appendTrail } from '../events/trail-queries.js';
import { namesTag } from '../platform/http/etag.js';
import { changedFields, groupBy } from '../platform/lists.js';
import { MAX_ERRORS, Problem, badEntries } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { loadOwners } from './lists.js';
import { changedLines, ownersOfLines, reviewRun } from './run-changes.js';
import { requireRun, runTable } from './run-queries.js';
import {
  billInRunOf,
  dealOfBill,
  keyOfBill,
  linesFor,
  payeeNow,
  sameBills,
  totalsOf,
} from './run.js';

/** @import { Author } from '../access/access.js' */
/** @import { Standing } from '../deals/standing.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Heavy, Transaction } from '../platform/db/commit.js' */
/** @import { Owner } from './lists.js' */
/** @import { BillKey, Line, Run, WantedBill } from './run.js' */

/** @typedef {{ paidAt: string | null, except?: BillKey[], allowFuture?: boolean }} Marking */

/** @type {(lines: Line[], owners: Owner[]) => { was: Standing, lines: Line[] }[]} */
function byDeal(lines, owners) {
  return [...groupBy(lines.keys(), (place) => owners[place])].map(([{ deal }, places]) => ({
    was: deal,
    lines: places.map((place) => lines[place]),
  }));
}

/** @type {(deal: Standing, run: Run) => Standing['inRuns']} */
function inOtherRuns({ inRuns = {} }, { id }) {
  const others = Object.entries(inRuns).filter(([, { run }]) => run !== id);
  return others.length > 0 ? Object.fromEntries(others) : undefined;
}

/** @type {(tx: Transaction, deals: { was: Standing, inRuns: Standing['inRuns'] }[], author: Author) => Promise<void>} */
async function markDeals(tx, deals, author) {
  const drafts = deals.map(({ was, inRuns }) => ({ was, draft: { ...was, inRuns } }));
  await saveStandings(tx, drafts, { ...author, cause: 'edit' });
}

/** @type {(tx: Transaction, run: Run, action: TrailEntry['action'], author: Author) => Promise<void>} */
async function saveRun(tx, run, action, author) {
  await runTable.put(tx, [run]);
  const { totals, paidAt } = run.outline;
  const changes = changedFields(null, { run: run.id, totals, paidAt });
  await appendTrail(tx, author, [{ action, collectionId: null, changes }]);
}

/** @type {(tx: Transaction, run: Run, created?: boolean) => Promise<{ created: boolean, etag: string, json: string }>} */
async function replyOf(tx, run, created = false) {
  const { shown, etag } = await reviewRun(tx, run);
  return { created, etag, json: JSON.stringify(shown) };
}

/** @param {string} reason */
const conflict = (reason) => new Problem('run_conflict', reason, { reason });

/**
 * @param {Transaction} tx
 * @param {Author & { id: string, bills: WantedBill[] }} request
 */
async function makeRun(tx, { id, bills, ...author }) {
  const [stored] = await runTable.get(tx, [{ id }]);
  if (stored?.state === 'cancelled')
    throw conflict(`Run “${id}” was cancelled, and files bear its name. Make another run.`);
  if (stored && !sameBills(bills, stored.lines))
    throw conflict(
      `Run “${id}” has been made, with other bills. Look at it before you make another.`,
    );
  if (stored) return replyOf(tx, stored);

  const owners = await loadOwners(tx, bills.map(dealOfBill));
  const lines = linesFor(bills, owners);
  const deals = byDeal(lines, /** @type {Owner[]} */ (owners)).map(({ was, lines: own }) => {
    const held = own.map(({ key, amount }) => [
      key,
      { ...billAsItIs(was.terms, key), run: id, amount },
    ]);
    return { was, inRuns: { ...was.inRuns, ...Object.fromEntries(held) } };
  });
  await markDeals(tx, deals, author);
  const outline = { by: author.by, paidAt: null, closedBy: null, totals: totalsOf(lines) };
  /** @type {Run} */
  const run = { id, state: 'open', createdAt: author.now, outline, lines };
  await saveRun(tx, run, 'run.created', author);
  return replyOf(tx, run, true);
}

/** @type {(run: Run, except: BillKey[]) => Set<string>} */
function exceptedKeys(run, except) {
  const own = new Set(run.lines.map(keyOfBill));
  const errors = except.flatMap((bill, place) =>
    own.has(keyOfBill(bill))
      ? []
      : {
          pointer: `/except/${place}`,
          value: keyOfBill(bill),
          reason: 'this bill is not in the run',
        },
  );
  if (errors.length > 0) throw badEntries('invalid_body', errors);
  if (except.length === own.size)
    throw conflict('That leaves nothing paid. Cancel the run instead.');
  return new Set(except.map(keyOfBill));
}

/**
 * Records what the file paid, whatever has become of the bills since.
 * @param {Transaction} tx
 * @param {Author & Marking & { id: string, ifMatch?: string }} request
 */
async function markRunPaid(tx, { id, paidAt: day, except, allowFuture, ifMatch, ...author }) {
  const run = await requireRun(tx, id);
  if (run.state === 'cancelled')
    throw conflict(`Run “${id}” was cancelled, so nothing was recorded.`);
  if (run.state === 'paid') {
    const excepted = run.lines.filter(({ result }) => result === 'excepted');
    if (!except || sameBills(except, excepted)) return replyOf(tx, run);
    throw conflict(
      `Run “${id}” was marked paid by ${run.outline.closedBy}, with other bills left out. Nothing more was recorded. Correct a payment on its deal’s statement.`,
    );
  }
  const excepted = exceptedKeys(run, except ?? []);
  const review = await reviewRun(tx, run);
  if (ifMatch !== undefined && !namesTag(ifMatch, review.etag)) {
    throw new Problem(
      'precondition_failed',
      `A bill of run "${id}" has changed since it was read. Read it again, then decide.`,
      {
        subject: 'run',
        etag: review.etag,
        bills: changedLines(review.shown.bills).slice(0, MAX_ERRORS),
      },
    );
  }
  checkDay({ paidAt: day, allowFuture }, author.now);

  const paidAt = day ?? iso(author.now);
  const { owners } = review;
  /** @type {Line[]} */
  const lines = run.lines.map((line, place) => ({
    ...line,
    payee: payeeNow(line, owners[place]),
    changes: review.shown.bills[place].changes,
    result: excepted.has(keyOfBill(line)) ? 'excepted' : 'recorded',
  }));
  const deals = byDeal(lines, owners);
  const stored = await paymentsOfDeals(
    tx,
    deals.map(({ was }) => was),
  );
  const paying = deals.map(({ was, lines: own }) => {
    const earlier = stored.get(keyOfDeal(was)) ?? [];
    const payments = own
      .filter(({ result }) => result === 'recorded')
      .map(({ key, amount, currency, reference }, place) => {
        const paymentId = `run-${hash('sha256', `${id} ${run.createdAt}`).slice(0, 16)}-${key}`;
        const billInRun = billInRunOf(was, key);
        const bill = keyNow(was.terms, billInRun);
        const input = { amount, currency, paidAt, reference, note: null, bill, run: id };
        const payment = paymentFor(earlier, { ...input, id: paymentId }, author);
        return { payment, number: earlier.length + place, billInRun };
      });
    return { was, payments, facts: { inRuns: inOtherRuns(was, run) } };
  });
  await storePayments(tx, paying, author);

  const totals = totalsOf(lines.filter(({ result }) => result !== 'excepted'));
  const outline = { ...run.outline, paidAt, closedBy: author.by, totals };
  /** @type {Run} */
  const paid = { ...run, state: 'paid', outline, lines };
  await saveRun(tx, paid, 'run.paid', author);
  return replyOf(tx, paid);
}

/**
 * It stays, so that its id names no other run's files.
 * @param {Transaction} tx
 * @param {Author & { id: string }} request
 */
async function cancelRun(tx, { id, ...author }) {
  const run = await requireRun(tx, id);
  if (run.state === 'cancelled') return;
  if (run.state === 'paid')
    throw conflict(`Run “${id}” is paid. To take a payment back, void it on its deal’s statement.`);
  const deals = byDeal(run.lines, await ownersOfLines(tx, run)).map(({ was }) => ({
    was,
    inRuns: inOtherRuns(was, run),
  }));
  await markDeals(tx, deals, author);
  const outline = { ...run.outline, closedBy: author.by };
  await saveRun(tx, { ...run, state: 'cancelled', outline }, 'run.cancelled', author);
}

/**
 * @template Args, Result
 * @param {(tx: Transaction, args: Args) => Promise<Result>} one
 * @returns {Heavy<Args, Result>}
 */
const inTurn = (one) => ({ keyOf: () => 'payment runs', one });

export const runCommands = {
  makeRun: inTurn(makeRun),
  markRunPaid: inTurn(markRunPaid),
  cancelRun: inTurn(cancelRun),
};
