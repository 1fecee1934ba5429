// What a sheet says has been paid. It opens a deal's payments, and never changes those that are recorded.
import Big from 'big.js';
import { dealInWords } from '../../deals/deal-names.js';
import { fixedPriceOf } from '../../deals/pricing.js';
import { PRICE_FIELDS } from '../../deals/term-fields.js';
import { MAX_AMOUNT, amountInWords, roundToMinor, sumAmounts } from '../../platform/money.js';
import { DAY, isoOrNull } from '../../platform/time.js';
import { accepts, memorised, recalled } from '../answers.js';
import { dateReader, looksLikeDate } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { isTicked } from '../cells/term-cells.js';
import { isNumber } from '../mapping/columns.js';
import { accepting, quoted, rowsInWords, warning } from '../questions.js';

/** @import { OpeningPayment } from '../../deals/payments.js' */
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
 * @param {string | undefined} repeated
 * @returns {Paid | undefined}
 */
export function paidIn(group, repeated) {
  const marked = group.filter(({ paid, paidAt }) => paid ?? paidAt);
  const said = group.find(({ paid }) => paid === 0);
  if (marked.length === 0) return said && { amount: 0 };
  const times = marked.flatMap(({ paid, paidAt }) => paidAt ?? Object(paid)[0]?.at ?? []);
  const at = times.length > 0 ? Math.max(...times) : undefined;
  const words = marked.find(({ paid }) => typeof paid === 'string');
  if (words) return { unclear: `${quoted(String(words.paid))} does not say how much` };

  const amounts = marked.flatMap(({ paid }) => (typeof paid === 'number' ? paid : []));
  const counted = repeated === 'once' ? [...new Set(amounts)] : amounts;
  const addsUp =
    repeated === 'sum' ||
    (repeated ? counted.length === 1 : new Set(amounts).size === amounts.length);
  if (amounts.length === marked.length && addsUp)
    return { amount: sumAmounts(counted).toNumber(), at };
  /** @param {Line} line */
  const isOwed = ({ paid, values }) =>
    paid === false || PRICE_FIELDS.some(({ role }) => role in values);
  const isWhole =
    amounts.length === 0 && group.every((line) => marked.includes(line) || !isOwed(line));
  return isWhole ? { at } : { unclear: 'its rows do not say one amount between them' };
}

/**
 * The payments to record, by deal. Each figure that is not recorded is asked about, once.
 * @param {Placed[]} placed
 * @param {Sheet} sheet
 * @param {Pick<SheetContext, 'paid' | 'now' | 'remembered'> & { currency: string | null }} context
 * @param {Memory} memory
 */
export function openingPayments(placed, { entries, paidBy }, context, memory) {
  const { choices, remembered, remember, ask } = memory;
  const said = new Map(entries.flatMap(({ rows, paid }) => (paid ? [[rows[0], paid]] : [])));
  const passedBefore = new Set(recalled(remembered, 'passedPayments'));
  const source = paidBy === 'status' ? 'status' : 'column';
  const isAccepted = accepts(choices, 'opening_payments');
  // Payments that an earlier import left out may be recorded in some other way, and a status says too little.
  const isNew = paidBy === 'new column' || (paidBy === 'column' && !context.remembered);
  remember.readsPayments = isAccepted || isNew ? source : remembered.readsPayments;
  /** @type {{ passed: string[], unasked: number[], payments: Map<string, OpeningPayment> }} */
  const { passed, unasked, payments } = { passed: [], unasked: [], payments: new Map() };

  for (const { row, terms, whole } of placed) {
    const paid = !whole && said.get(row);
    if (!paid) continue;
    const amount = paid.unclear
      ? undefined
      : (paid.amount ?? fixedPriceOf(terms, context.currency));
    const recorded = context.paid.get(terms.id);
    if (amount === (recorded ?? 0) || (amount === undefined && recorded !== undefined)) continue;
    const fault = faultOf({ ...paid, amount }, recorded, context);
    const code = !fault ? 'not_paid' : recorded === undefined ? 'paid_unclear' : 'paid_differs';
    const answer = `${code} ${terms.id} ${amount}`;
    if (accepts(choices, code, terms.id) || (passedBefore.has(answer) && (fault || !isAccepted)))
      passed.push(answer);
    else if (fault) {
      const detail = `Row ${row} marks ${dealInWords(terms)} as paid, but ${fault}. Mend the row, or leave the payments as they are? They can be corrected on the deal’s statement.`;
      const answers = [accepting('Leave them as they are', `${code}:${terms.id}`)];
      ask(
        warning(code, {
          detail,
          flag: `its row is marked as paid, but ${fault}`,
          rows: [row],
          answers,
        }),
      );
    } else if (remember.readsPayments !== source) unasked.push(row);
    else payments.set(terms.id, { amount: Number(amount), paidAt: isoOrNull(paid.at ?? null) });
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
  return payments;
}

/** @type {(paid: Paid, recorded: number | undefined, context: { currency: string | null, now: number }) => string | undefined} */
function faultOf({ amount, unclear, at = 0 }, recorded, { currency, now }) {
  if (amount === undefined) return unclear ?? 'its terms alone do not say how much that is';
  if (recorded !== undefined)
    return `it says ${amountInWords({ owed: amount, currency })}, and ${amountInWords({ owed: recorded, currency })} is recorded`;
  if (roundToMinor(Big(amount), currency) !== amount) return `${amount} has too many decimals`;
  return at > now + DAY ? 'the day of that payment is still to come' : undefined;
}
