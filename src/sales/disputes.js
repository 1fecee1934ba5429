// The questions about orders that a file and the store tell differently.
import { revenueOf } from '../deals/sales/orders.js';
import { amountInWords, fromMinor } from '../platform/money.js';
import { MAX_ERRORS } from '../platform/problems.js';
import { some } from '../platform/text.js';
import { isoOrNull } from '../platform/time.js';
import { ORDER_CHOICES } from '../sheets/orders/order-kinds.js';
import { question, quoted, refusal } from '../sheets/questions.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Doubt, Outcomes } from './joining.js' */

/** @typedef {'file' | 'stored' | 'both'} Side */
/** @typedef {{ trustOrders?: string, trustRefunds?: string }} Trust the sender's answers, each a `Side` */

/** @type {Record<Doubt, { parameter: keyof Trust, would: string }>} */
const DOUBTS = {
  another: {
    parameter: 'trustOrders',
    would:
      'get another day or currency, as from another shop’s file (each shop needs a client of its own)',
  },
  unpaid: { parameter: 'trustOrders', would: 'be unpaid again, as in an older export' },
  raised: {
    parameter: 'trustOrders',
    would: 'be worth more, as in an export from before a refund or a cancellation',
  },
  refundMissing: {
    parameter: 'trustRefunds',
    would: 'lose a refund, as this file covers its date and lacks it',
  },
  refundTwice: {
    parameter: 'trustRefunds',
    would: 'have a refund taken off that may be off already',
  },
};

/** @param {keyof Trust} parameter */
const sidesOf = (parameter) => /** @type {Side[]} */ (ORDER_CHOICES[parameter].enum);

/** @param {OrderRow} order */
const figuresOf = (order) => ({
  at: isoOrNull(order.at),
  net: fromMinor(revenueOf(order), order.currency),
  currency: order.currency,
});

/** @param {OrderRow} order */
const revenueInWords = (order) => amountInWords({ ...order, owed: figuresOf(order).net });

/** @typedef {{ counts: Map<Doubt, number>, first: Outcomes[] }} Dispute */

/** @type {(parameter: keyof Trust, dispute: Dispute) => ReturnType<typeof question>} */
function questionAbout(parameter, { counts, first }) {
  const sides = sidesOf(parameter);
  const causes = [...counts].map(
    ([doubt, count]) => `${some(count, 'stored order')} would ${DOUBTS[doubt].would}.`,
  );
  const [{ stored, file, both }] = first;
  const together = sides.includes('both') ? `, or ${revenueInWords(both)} by both` : '';
  const example = `Order ${quoted(file.id)} comes to ${revenueInWords(stored)} as it is stored, and ${revenueInWords(file)} by this file${together}`;
  return {
    ...question([...causes, example].join(' '), parameter, sides),
    orderCount: [...counts.values()].reduce((sum, count) => sum + count),
    orders: first.map((outcomes) => ({
      id: outcomes.file.id,
      ...Object.fromEntries(sides.map((side) => [side, figuresOf(outcomes[side])])),
    })),
  };
}

/**
 * Decides each order of a file by its sender's answers, and gathers those that still need one.
 * @param {Trust} trust
 */
export function createDisputes(trust) {
  /** @type {Map<keyof Trust, Dispute>} */
  const open = new Map();
  let keptAsStored = 0;

  /** @type {(doubt: Doubt, outcomes: Outcomes) => void} */
  function ask(doubt, outcomes) {
    const { parameter } = DOUBTS[doubt];
    /** @type {Dispute} */
    const dispute = open.get(parameter) ?? { counts: new Map(), first: [] };
    open.set(parameter, dispute);
    dispute.counts.set(doubt, (dispute.counts.get(doubt) ?? 0) + 1);
    if (dispute.first.length < MAX_ERRORS) dispute.first.push(outcomes);
  }

  return {
    /** @param {Outcomes} outcomes */
    decide(outcomes) {
      const answers = outcomes.doubts.map((doubt) => trust[DOUBTS[doubt].parameter]);
      if (answers.includes('stored')) {
        keptAsStored++;
        return outcomes.stored;
      }
      for (const [place, doubt] of outcomes.doubts.entries())
        if (!answers[place]) ask(doubt, outcomes);
      return answers.includes('both') ? outcomes.both : outcomes.file;
    },

    /** Throws if a question is open, which rolls the import back. */
    close() {
      if (open.size > 0) throw refusal([...open].map((entry) => questionAbout(...entry)));
      return { keptAsStored };
    },
  };
}
