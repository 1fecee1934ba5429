// The questions about orders that a file and the store tell differently.
import { revenueOf } from '../deals/sales/orders.js';
import { amountInWords, dateInWords } from '../platform/in-words.js';
import { fromMinor } from '../platform/money.js';
import { MAX_ERRORS } from '../platform/problems.js';
import { firstFew, some } from '../platform/text.js';
import { badItem, itemsOf } from '../sheets/answers.js';
import { readOrderId } from '../sheets/orders/ids-and-codes.js';
import { quoted, refusal } from '../sheets/questions.js';

/** @import { OrderRow } from '../deals/sales/orders.js' */
/** @import { Choices } from '../sheets/choices.js' */
/** @import { Question } from '../sheets/questions.js' */

/** @typedef {keyof typeof DOUBTS} Doubt */
/** @typedef {keyof typeof QUESTIONS} Parameter */
/** @typedef {ReturnType<typeof createDisputes>} Disputes */

/**
 * Gives the sender's answer, which names one of the outcomes. With none, the order is asked about.
 * @typedef {(doubt: Doubt, outcomes: Record<string, OrderRow>) => string | undefined} Decide
 */

/** Each `asks` has a place for the orders concerned. */
const QUESTIONS = {
  changedOrders: {
    asks: 'This file disagrees with earlier ones about %. Is this file right?',
    labels: { file: 'Yes, go by this file', stored: 'No, keep what is stored' },
  },
  missingOrders: {
    asks: 'This file lacks % from its days. Should such an order stop counting, as when it was cancelled?',
    labels: { drop: 'Yes, count it no more', keep: 'No, it stands: the file has only some orders' },
  },
  missingRefunds: {
    asks: 'This file lacks a stored refund of %, or has it otherwise. Was the stored refund a mistake?',
    labels: { drop: 'Yes, go by this file', keep: 'No, that refund was made' },
  },
  similarRefunds: {
    asks: 'A refund of % may be told twice. Is the refund in this file the one that is stored?',
    labels: { same: 'Yes, take it off once', different: 'No, take off both' },
  },
};

const DOUBTS = /** @satisfies {Record<string, [Parameter, cause: string]>} */ ({
  another: [
    'changedOrders',
    'It has another day or currency. If this file is another shop’s, give that shop a client of its own.',
  ],
  unpaid: ['changedOrders', 'The file has it as not paid yet.'],
  raised: ['changedOrders', 'It was refunded, cancelled or dropped, or had a lower amount.'],
  recoded: ['changedOrders', 'The file lacks one of its codes.'],
  edited: [
    'changedOrders',
    'Its amount before refunds is lower, as in an export from before it was edited.',
  ],
  reverted: ['changedOrders', 'The file brings back what an earlier one corrected.'],
  unreported: [
    'changedOrders',
    'An earlier export of its day lacked it. It was paid after that export, or cancelled after this one.',
  ],
  missingOrder: ['missingOrders', 'The file covers its date.'],
  missingRefund: ['missingRefunds', 'The file covers the date of its refund.'],
  twin: ['similarRefunds', 'A refund’s date or amount may have been corrected.'],
  inAmount: ['similarRefunds', 'A refund that has a row may be off the order’s amount already.'],
});

/**
 * Such as "$100.00 on 15 Apr 2026, less $30.00 on 20 Apr 2026".
 * @param {OrderRow | null} order
 */
function inWords(order) {
  if (!order) return 'not listed';
  /** @type {(units: number, currency: string, at?: number) => string} */
  const amount = (units, currency, at) =>
    amountInWords({ owed: fromMinor(units, currency), currency }) +
    (at === undefined ? '' : ` on ${dateInWords(at)}`);
  const { at, net, currency, pending, refunded } = order;
  const refunds = (order.refunds ?? []).map((one) => amount(one.amount, one.currency, one.at));
  const rows = firstFew(refunds);
  if (at === null) return `refunded ${rows}`;
  const own = amount(net, currency, at);
  const state = refunded
    ? ` (after refunds of ${amount(refunded, currency)})`
    : pending
      ? ' (not paid)'
      : '';
  const codes = order.codes.length > 0 ? `with ${firstFew(order.codes)}` : 'with no code';
  return `${own}${state}, ${codes}${rows && `, less ${rows}`}`;
}

/** @typedef {{ id: string, doubt: Doubt, was: OrderRow | null, row: OrderRow | null, outcomes: Record<string, OrderRow> }} Dispute */

/** @param {Dispute} dispute */
function showDispute({ id, doubt, was, row, outcomes }) {
  return {
    id,
    cause: DOUBTS[doubt][1],
    stored: inWords(was),
    file: inWords(row),
    outcomes: Object.entries(outcomes).map(([answer, order]) => ({
      answer,
      net: order.at === null ? null : fromMinor(revenueOf(order), order.currency),
      currency: order.currency,
    })),
  };
}

/** @type {(parameter: Parameter, open: { count: number, first: Dispute[] }) => Question} */
function questionAbout(parameter, { count, first }) {
  const { asks, labels } = QUESTIONS[parameter];
  return {
    code: parameter,
    parameter,
    detail: asks.replace('%', () =>
      count > 1 ? some(count, 'order') : `order ${quoted(first[0].id)}`,
    ),
    answers: Object.entries(labels).map(([value, label]) => ({ label, parameter, value })),
    required: true,
    orderCount: count,
    orders: first.map(showDispute),
  };
}

/**
 * By order, the answer to one question. That for all the others has an empty key.
 * @type {(parameter: Parameter, choices: Choices) => Map<string, string>}
 */
function answersTo(parameter, choices) {
  const options = Object.keys(QUESTIONS[parameter].labels);
  return new Map(
    itemsOf(choices[parameter]).map((item) => {
      const [answer, ...rest] = item.split(':');
      if (!options.includes(answer))
        throw badItem(parameter, item, `is not ${options.join(' or ')}`);
      const read = rest.length > 0 ? readOrderId(rest.join(':')) : { id: '' };
      if ('reason' in read) throw badItem(parameter, answer, `is for no order: ${read.reason}`);
      return [read.id, answer];
    }),
  );
}

/**
 * Decides each order in doubt by its sender's answers, and gathers those that still need one.
 * @param {Choices} choices
 */
export function createDisputes(choices) {
  const parameters = /** @type {Parameter[]} */ (Object.keys(QUESTIONS));
  const answers = Object.fromEntries(parameters.map((name) => [name, answersTo(name, choices)]));
  /** @type {Map<Parameter, { count: number, first: Dispute[] }>} */
  const open = new Map();
  let decided = 0;

  /** @param {Dispute} dispute */
  function ask(dispute) {
    const [parameter] = DOUBTS[dispute.doubt];
    const asked = open.get(parameter) ?? { count: 0, first: [] };
    open.set(parameter, asked);
    if (asked.count++ < MAX_ERRORS) asked.first.push(dispute);
  }

  return {
    /**
     * An order has one open question at a time, as each depends on the answer before it.
     * @param {OrderRow | null} was
     * @param {OrderRow | null} row as the file has it
     * @returns {Decide}
     */
    about(was, row) {
      const { id } = /** @type {OrderRow} */ (was ?? row);
      let [isOpen, isDecided] = [false, false];
      return (doubt, outcomes) => {
        if (isOpen) return undefined;
        const own = answers[DOUBTS[doubt][0]];
        const answer = own.get(id) ?? own.get('');
        isOpen = answer === undefined;
        if (answer === undefined) return void ask({ id, doubt, was, row, outcomes });
        decided += Number(!isDecided);
        isDecided = true;
        return answer;
      };
    },

    /** Throws if a question is open, which rolls the import back. */
    close() {
      if (open.size > 0) throw refusal([...open].map((entry) => questionAbout(...entry)));
      return { decided };
    },
  };
}
