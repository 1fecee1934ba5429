// Records and voids payments, with all that follows: for one deal, or for all those of a run.
import { replaceCreators, loadCreators } from '../creators/creator-queries.js';
import { appendTrail } from '../events/trail-queries.js';
import { keyOfDeal } from './deal.js';
import { onlyProposed } from './guards.js';
import { countPayment } from './payments.js';
import { savePayments } from './record-queries.js';
import { relinkDeals, saveStandings } from './standing-commands.js';

/** @import { Author } from '../access/access.js' */
/** @import { Creator } from '../creators/creator.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { BillAsItWas } from './bills/rescheduling.js' */
/** @import { Payment } from './payments.js' */
/** @import { Draft, Standing } from './standing.js' */

/**
 * One deal's new or newly void payments, each with its place among all of the deal's.
 * @typedef {object} Paying
 * @property {Standing} was
 * @property {{ payment: Payment, number: number, billInRun?: BillAsItWas }[]} payments
 * @property {Partial<Draft>} [facts] what else changes with them
 */

/**
 * @param {Transaction} tx
 * @param {Paying[]} deals each once
 * @param {Author} author
 */
export async function storePayments(tx, deals, author) {
  const proposed = deals.flatMap(({ was }) => (was.terms.proposed ? was : []));
  if (proposed.length > 0) throw onlyProposed(proposed);
  /** @type {TrailEntry[]} */
  const entries = [];
  const drafts = deals.map(({ was, payments, facts: others }) => {
    const draft = { ...was, ...others };
    for (const { payment, billInRun } of payments) {
      const { facts, entry } = countPayment(draft, payment, payment.voidedAt ? -1 : 1, billInRun);
      Object.assign(draft, facts);
      entries.push({ ...entry, collectionId: was.collectionId, dealId: was.id });
    }
    return { was, draft };
  });
  await savePayments(
    tx,
    deals.flatMap(({ was, payments }) => payments.map((one) => ({ ...one, deal: was }))),
  );
  await appendTrail(tx, author, entries);
  await saveStandings(tx, drafts, { ...author, cause: 'edit' });
  await confirmPayees(tx, deals, author);
  tx.touch('edited', [...new Set(deals.map(({ was }) => was.collectionId))]);
}

/**
 * A change of payee is confirmed by a payment of a deal on which its flag has been set aside, for as
 * long as that payment is not void. Any other payment may have gone to the old one.
 * @type {(tx: Transaction, deals: Paying[], author: Author) => Promise<void>}
 */
async function confirmPayees(tx, deals, author) {
  const concerned = deals.filter(
    ({ was, payments }) =>
      was.creator?.payeeChange || payments.some(({ payment }) => payment.voidedAt),
  );
  const creators = await loadCreators(
    tx,
    concerned.map(({ was }) => was.creator?.id),
  );
  /** @type {Set<Creator>} */
  const changed = new Set();
  for (const { was, payments } of concerned) {
    const creator = creators.get(String(was.creator?.id));
    const change = creator?.details?.payeeChange;
    if (!creator || !change) continue;
    const isChecked = was.flags.some(
      ({ code, dismissal }) => code === 'payee_changed' && dismissal,
    );
    for (const { id, amount, voidedAt } of payments.map(({ payment }) => payment)) {
      const mark = `${keyOfDeal(was)} ${id}`;
      if (voidedAt && change.confirmedBy === mark) change.confirmedBy = undefined;
      else if (!voidedAt && !change.confirmedBy && amount > 0 && isChecked)
        change.confirmedBy = mark;
      else continue;
      changed.add(creator);
    }
  }
  await replaceCreators(tx, [], [...changed]);
  await relinkDeals(
    tx,
    [...changed].map(({ id }) => id),
    author,
  );
}
