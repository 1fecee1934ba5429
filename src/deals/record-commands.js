import { appendTrail } from '../events/trail-queries.js';
import { networkOf } from '../networks/networks.js';
import { changedFields } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { confirmedNow } from '../platform/clock.js';
import { termsOfDeals } from './deal-queries.js';
import { noSuchSuggestion } from './deal.js';
import { showFlag } from './flags.js';
import { storePayments } from './payment-commands.js';
import { checkExpectations, paymentFor } from './payments.js';
import { listPayments } from './record-queries.js';
import { saveStandings } from './standing-commands.js';
import { fallingOverdue, requireStanding } from './standing-queries.js';
import { showStanding } from './standing.js';
import { suggestionsOf, without } from './watching/watch.js';

/** @import { Author } from '../access/access.js' */
/** @import { TrailEntry } from '../events/trail.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { FlagCode } from './flags.js' */
/** @import { Payment, PaymentInput } from './payments.js' */
/** @import { DealKey, Draft, Standing } from './standing.js' */

/** Few enough that the writes queued behind one step wait only milliseconds. */
const OVERDUE_PER_STEP = 100;

/**
 * The writes that change a deal's standing and none of its terms.
 * @param {object} parts
 * @param {(db: Queries, id: string) => Promise<unknown>} parts.requireCollection
 */
export function createRecordCommands({ requireCollection }) {
  /** @type {(tx: Queries, deal: DealKey) => Promise<Standing>} */
  async function load(tx, deal) {
    await requireCollection(tx, deal.collectionId);
    return requireStanding(tx, deal);
  }

  /** @type {(tx: Transaction, was: Standing, facts: Partial<Draft>, author: Author, entry: Pick<TrailEntry, 'action' | 'changes'>) => Promise<void>} */
  async function save(tx, was, facts, author, entry) {
    await appendTrail(tx, author, [{ ...entry, collectionId: was.collectionId, dealId: was.id }]);
    await saveStandings(tx, [{ was, draft: { ...was, ...facts } }], { ...author, cause: 'edit' });
    tx.touch('edited', [was.collectionId]);
  }

  return {
    /** @type {(tx: Transaction, args: Author & { deal: DealKey, input: PaymentInput & { id: string } }) => Promise<{ created: boolean, payment: Payment }>} */
    async recordPayment(tx, { deal, input, ...author }) {
      const was = await load(tx, deal);
      const stored = await listPayments(tx, deal);
      const payment = paymentFor(stored, { ...input, currency: was.currency }, author);
      if (stored.includes(payment)) return { created: false, payment };
      const [terms] = await termsOfDeals(tx, [deal]);
      checkExpectations(was, terms, input, author.now);
      await storePayments(tx, [{ was, payments: [{ payment, number: stored.length }] }], author);
      return { created: true, payment };
    },

    /** @type {(tx: Transaction, args: Author & { deal: DealKey, id: string }) => Promise<void>} */
    async voidPayment(tx, { deal, id, ...author }) {
      const was = await load(tx, deal);
      const stored = await listPayments(tx, deal);
      const payment = stored.find((payment) => payment.id === id);
      if (!payment)
        throw new Problem(
          'payment_not_found',
          `Deal "${deal.id}" has no payment "${id}". GET its /payments for their ids.`,
        );
      if (payment.voidedAt) return;
      const voided = { ...payment, voidedAt: iso(author.now) };
      const payments = [{ payment: voided, number: stored.indexOf(payment) }];
      await storePayments(tx, [{ was, payments }], author);
    },

    /**
     * Sets a flag aside, or without `dismissal` brings it back.
     * @type {(tx: Transaction, args: Author & { deal: DealKey, code: FlagCode, dismissal?: { note: string | null, detail?: string } }) => Promise<object | undefined>}
     */
    async dismissFlag(tx, { deal, code, dismissal: wanted, ...author }) {
      const was = await load(tx, deal);
      const flag = was.flags.find((flag) => flag.code === code);
      if (!flag)
        throw new Problem(
          'flag_not_found',
          `Deal "${deal.id}" does not have the flag ${code} now.`,
        );
      const { detail } = showFlag(was, code);
      if ((wanted?.detail ?? detail) !== detail) {
        throw new Problem(
          'precondition_failed',
          `The flag ${code} has changed since it was read: ${detail} Look at it again, then decide.`,
          { subject: 'flag', flag: { code, detail } },
        );
      }
      /** @param {{ note: string | null }} [dismissal] */
      const forTrail = (dismissal) => dismissal && { dismissed: code, note: dismissal.note };
      const changes = changedFields(forTrail(flag.dismissal), forTrail(wanted));
      let { flags } = was;
      if (Object.keys(changes).length > 0) {
        const dismissal = wanted && { note: wanted.note, by: author.by, at: author.now };
        flags = flags.map((other) => (other === flag ? { ...flag, dismissal } : other));
        await save(tx, was, { flags }, author, {
          action: wanted ? 'flag.dismissed' : 'flag.restored',
          changes,
        });
      }
      return showStanding({ ...was, flags }).dismissals.find((shown) => shown.code === code);
    },

    /** @type {(tx: Transaction, args: Author & { deal: DealKey, video: string }) => Promise<void>} */
    async dismissSuggestion(tx, { deal, video, ...author }) {
      const was = await load(tx, deal);
      const { watches = {} } = was;
      if (watches[networkOf(video).name]?.passed.includes(video)) return;
      if (!suggestionsOf(was).some((one) => one.video === video))
        throw noSuchSuggestion(deal, video);
      await save(tx, was, { watches: without(watches, { passed: [video] }) }, author, {
        action: 'upload.dismissed',
        changes: changedFields(null, { video }),
      });
    },

    /** @type {(tx: Transaction, args: { now: number }) => Promise<boolean>} whether there were any */
    async flagOverdue(tx, { now }) {
      const due = await fallingOverdue(tx, await confirmedNow(tx, now), OVERDUE_PER_STEP);
      const deals = due.map((was) => ({ was, draft: was }));
      await saveStandings(tx, deals, { by: 'service', now, cause: 'reading' });
      return due.length > 0;
    },
  };
}
