// What a sheet says has been paid. It opens a deal's payments, and never changes those that are recorded.
import Big from 'big.js';
import { dealInWords } from '../../deals/deal-names.js';
import { chargesOf, hasPrice, rounded } from '../../deals/pricing.js';
import { PRICE_FIELDS } from '../../deals/term-fields.js';
import { MAX_AMOUNT, amountInWords, roundToMinor, sumAmounts } from '../../platform/money.js';
import { DAY, iso } from '../../platform/time.js';
import { accepts, memorised, recalled } from '../answers.js';
import { dateReader, looksLikeDate } from '../cells/dates.js';
import { quoted } from '../cells/naming.js';
import { numberReader } from '../cells/numbers.js';
import { isTicked } from '../cells/term-cells.js';
import { isNumber } from '../mapping/columns.js';
import { accepting, rowsInWords, warning } from '../questions.js';

/** @import { OpeningPayment } from '../../deals/payments.js' */
/** @import { DraftTerms } from '../../deals/terms.js' */
/** @import { Memory } from '../answers.js' */
/** @import { ColumnReading } from '../cells/numbers.js' */
/** @import { Sheet, SheetContext } from './merge.js' */
/** @import { Placed } from './placing.js' */
/** @import { CellReader, Line } from './rows.js' */

/**
 * With no `amount`, it is paid in full, unless it says why that is `unclear`.
 * @typedef {{ amount?: number, at?: number, unclear?: string }} Paid
 */

const PAID =
  /^\W*(?:(?:fully )?paid(?: in full)?|done|sent|completed?|settled|ja|oui|s[ií]|sim|да|bezahlt|pagad[oa]|pago|payé|оплачено|완료|是)\W*$/iu;
const UNPAID =
  /^\W*(?:no|n|false|nein|non|não|нет|否|(?:un|not )paid|not yet|due|overdue|open|outstanding|invoiced|to (?:be )?pa\w+|awaiting\b.*|[❌✗✘])\W*$/iu;

/** @param {string} status */
export const saysPaid = (status) =>
  /^(?:fully )?(?:paid|bezahlt|pagad[oa])(?: in full)?$/.test(status);

/**
 * Gives an amount, true or false, a date as a list of its time, or else the cell's text.
 * @param {ColumnReading} reading
 * @returns {CellReader}
 */
export function paidReader(reading) {
  const areMarks = reading.entries.every(({ cell }) => !isNumber(cell) || /^[01]$/.test(cell.text));
  const readAmount = numberReader(reading, false);
  const readDate = dateReader(reading);
  return (cell) => {
    if (isNumber(cell) && !areMarks) {
      const read = readAmount(cell);
      return 'value' in read && (read.value < 0 || read.value > MAX_AMOUNT)
        ? { reason: `${quoted(cell.text)} cannot have been paid` }
        : read;
    }
    if (isTicked(cell.text) || PAID.test(cell.text)) return { value: true };
    if (cell.text === '0' || UNPAID.test(cell.text)) return { value: false };
    const date = looksLikeDate(cell) && readDate(cell);
    return { value: date && 'value' in date ? [{ at: date.value }] : cell.text };
  };
}

/**
 * What a deal's rows say has been paid.
 * @param {Line[]} group
 * @param {DraftTerms} terms
 * @param {string | undefined} repeated
 * @returns {Paid | undefined}
 */
export function paidIn(group, terms, repeated) {
  const marked = group.filter(({ paid, paidAt }) => paid ?? paidAt);
  const said = group.find(({ paid }) => paid === 0);
  if (marked.length === 0) return said && { amount: 0 };
  const times = marked.flatMap(({ paid, paidAt }) => paidAt ?? Object(paid)[0]?.at ?? []);
  const at = times.length > 0 ? Math.max(...times) : undefined;
  const words = marked.find(({ paid }) => typeof paid === 'string');
  if (words) return { unclear: `${quoted(String(words.paid))} does not say how much` };

  const amounts = marked.flatMap(({ paid }) => (typeof paid === 'number' ? paid : []));
  if (amounts.length === marked.length) {
    const isRepeat = new Set(amounts).size < amounts.length && repeated !== 'sum';
    if (!isRepeat) return { amount: sumAmounts(amounts).toNumber(), at };
    if (repeated === 'once' && new Set(amounts).size === 1) return { amount: amounts[0], at };
    return { unclear: 'the same amount stands on several of its rows' };
  }
  /** @param {Line} line */
  const isPriced = ({ values }) => PRICE_FIELDS.some(({ role }) => role in values);
  const unpaid = group.filter(
    (line) => !marked.includes(line) && (line.paid === false || isPriced(line)),
  );
  if (amounts.length === 0 && unpaid.length === 0) return { at };
  /** @param {Line[]} lines */
  const feesOf = (lines) => sumAmounts(lines.map(({ values }) => Number(values.fee ?? 0)));
  const hasOwnFees =
    amounts.length === 0 &&
    group.every(({ values }) => values.fee) &&
    feesOf(group).eq(terms.fee ?? 0);
  return hasOwnFees && !terms.extras
    ? { amount: feesOf(marked).toNumber(), at }
    : { unclear: 'only some of its rows are marked' };
}

/**
 * What a deal comes to, if its terms alone decide that.
 * @type {(terms: DraftTerms, currency: string | null) => number | undefined}
 */
function fixedPriceOf(terms, currency) {
  if (terms.agreed?.owed !== undefined) return roundToMinor(Big(terms.agreed.owed), currency);
  const videos = terms.videos.length - (terms.makeGoods?.length ?? 0);
  const isOpen =
    terms.feePerVideo !== undefined && (terms.deliverables || videos < (terms.expectedVideos ?? 1));
  if (!hasPrice(terms) || isOpen || terms.onShortfall === 'proRata') return undefined;
  const charges = chargesOf(terms, { views: null, videos, scaled: false });
  return charges ? rounded(charges, currency).owed : undefined;
}

/**
 * The payments to record, by deal. Each figure that is not recorded is asked about, once.
 * @param {Placed[]} placed
 * @param {Sheet} sheet
 * @param {Pick<SheetContext, 'paid' | 'now' | 'remembered'> & { currency: string | null }} context
 * @param {Memory} memory
 */
export function openingPayments(
  placed,
  { entries, paidBy },
  { paid: recorded, now, currency, ...context },
  memory,
) {
  const { choices, remembered, remember, ask } = memory;
  const said = new Map(entries.flatMap(({ rows, paid }) => (paid ? [[rows[0], paid]] : [])));
  const passedBefore = new Set(recalled(remembered, 'passedPayments'));
  // Payments that an earlier import left out may be recorded in some other way, and a status says too little.
  const isWanted =
    accepts(choices, 'opening_payments') ||
    remembered.readsPayments === (paidBy === 'status' ? 'status' : 'column') ||
    paidBy === 'new column' ||
    (paidBy === 'column' && !context.remembered);
  /** @type {string[]} */
  const passed = [];
  /** @type {number[]} */
  const unasked = [];
  /** @type {Map<string, OpeningPayment>} */
  const payments = new Map();
  /** @param {number} owed */
  const inWords = (owed) => amountInWords({ owed, currency });

  for (const { row, terms, whole } of said.size > 0 ? placed : []) {
    const paid = whole ? undefined : said.get(row);
    if (!paid) continue;
    const amount = paid.unclear ? undefined : (paid.amount ?? fixedPriceOf(terms, currency));
    const before = recorded.get(terms.id);
    if (amount === (before ?? 0) || (amount === undefined && before !== undefined)) continue;
    const doubt = before === undefined ? faultOf(paid, amount, currency, now) : undefined;
    const code = before !== undefined ? 'paid_differs' : doubt ? 'paid_unclear' : 'not_paid';
    const answer = `${code} ${terms.id} ${amount}`;
    const isRecorded = code === 'not_paid' && accepts(choices, 'opening_payments');
    if (
      !isRecorded &&
      (accepts(choices, code) ||
        accepts(choices, `${code}:${terms.id}`) ||
        passedBefore.has(answer))
    )
      passed.push(answer);
    else if (code === 'not_paid' && !isWanted) unasked.push(row);
    else if (code === 'not_paid')
      payments.set(terms.id, { amount: Number(amount), paidAt: paid.at ? iso(paid.at) : null });
    else {
      const flag = doubt
        ? `its row is marked as paid, but ${doubt}`
        : `its row says that ${inWords(Number(amount))} is paid, and ${inWords(Number(before))} is recorded`;
      const detail = doubt
        ? `Row ${row} marks ${dealInWords(terms)} as paid, but ${doubt}. Mend that, or go on and record the payment on its statement?`
        : `Row ${row} says that ${inWords(Number(amount))} is paid for ${dealInWords(terms)}, but ${inWords(Number(before))} is recorded. A sheet never changes recorded payments: correct them on the deal’s statement. Go on?`;
      const answers = [
        accepting(doubt ? 'Record nothing for it' : 'Keep what is recorded', `${code}:${terms.id}`),
      ];
      ask(warning(code, { detail, flag, rows: [row], answers }));
    }
  }
  if (unasked.length > 0) {
    const detail = `${rowsInWords(unasked)} ${unasked.length > 1 ? 'are' : 'is'} marked as paid, and no payment is recorded, so that money would fall due again. Is it to be recorded as paid?`;
    const answers = [
      accepting('Record it as paid', 'opening_payments'),
      accepting('Record nothing', 'not_paid'),
    ];
    ask(
      warning('opening_payments', {
        detail,
        flag: 'its row is marked as paid, which was not recorded',
        rows: unasked,
        answers,
      }),
    );
  }
  remember.passedPayments = memorised(passed);
  remember.readsPayments = isWanted
    ? paidBy === 'status'
      ? 'status'
      : 'column'
    : remembered.readsPayments;
  return payments;
}

/** @type {(paid: Paid, amount: number | undefined, currency: string | null, now: number) => string | undefined} */
function faultOf({ unclear, at = 0 }, amount, currency, now) {
  if (amount === undefined) return unclear ?? 'its terms alone do not say how much that is';
  if (roundToMinor(Big(amount), currency) !== amount) return `${amount} has too many decimals`;
  return at > now + DAY ? 'the day of that payment is still to come' : undefined;
}
