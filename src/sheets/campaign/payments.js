// What a sheet says has been paid. It opens a deal's payments, and never changes those that are recorded.
import Big from 'big.js';
import { fixedPriceOf } from '../../deals/pricing.js';
import { PRICE_FIELDS } from '../../deals/term-fields.js';
import { amountInWords } from '../../platform/in-words.js';
import { groupBy } from '../../platform/lists.js';
import { MAX_AMOUNT, roundToMinor, sumAmounts } from '../../platform/money.js';
import { DAY, isoOrNull } from '../../platform/time.js';
import { accepts, itemsOf, memorised, recalled } from '../answers.js';
import { dateReader, looksLikeDate } from '../cells/dates.js';
import { numberReader } from '../cells/numbers.js';
import { isTicked } from '../cells/term-cells.js';
import { valued } from '../formats/grid.js';
import { indexesOf, isNumber } from '../mapping/columns.js';
import { accepting, quoted, rowsInWords, warning } from '../questions.js';
import { statusKey } from '../row-kinds.js';

/** @import { OpeningPayment } from '../../deals/payments.js' */
/** @import { Memory } from '../answers.js' */
/** @import { ColumnReading } from '../cells/numbers.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { Sheet, SheetContext } from './merge.js' */
/** @import { Placed } from './placing.js' */
/** @import { CellReader, Line } from './rows.js' */

/**
 * With no `amount`, it is paid in full, unless it says why that is `unclear`.
 * @typedef {{ amount?: number, at?: number, unclear?: string, byStatus?: boolean }} Paid
 */

const PAID =
  /^\W*(?:(?:fully )?paid(?: in full)?|done|sent|completed?|settled|ja|oui|s[ií]|sim|да|bezahlt|pagad[oa]|pago|payé|оплачено|완료|是)\W*$/iu;
const UNPAID =
  /^\W*(?:no|n|false|nein|non|não|нет|否|未.*|미.*|unpaid|not (?:yet|paid|sent|due)(?: yet| paid)?|processing|scheduled|due|overdue|open|outstanding|invoiced|to (?:be )?pa\w+|awaiting\b.*|[❌✗✘])\W*$/iu;

const PAID_STATUS =
  /^(?:(?:live|published|posted|done|completed?|delivered|invoiced|and|fully) )*(?:paid|bezahlt|pagad[oa])(?: in full)?$/;
const MENTIONS_PAID =
  /(?<!\b(?:not|yet|be|nicht|no|client|brand) )\b(?:paid|bezahlt|pagad[oa])\b(?! (?:media|ad|p[ar]))/;

/**
 * Beside "Pending", or a blank, a date may be when the payment is due.
 * @param {Line[]} lines are changed
 * @param {Column[]} columns
 */
export function markPayments(lines, columns) {
  const [[paid], [status]] = ['paid', 'status'].map((role) => indexesOf(columns, role));
  for (const line of lines) {
    const { [paid]: cell, [status]: said } = line.source.cells;
    const key = statusKey(said);
    if (MENTIONS_PAID.test(key))
      line.paidByStatus =
        (PAID_STATUS.test(key) && !said?.text.includes('?')) || 'only by its status';
    if (paid === undefined || line.paid !== undefined) continue;
    if (cell && !valued(cell) && line.paidByStatus) line.paid = 'only by its status';
    else if (line.paidAt) line.paid = cell ? false : 'only by a date';
  }
}

/**
 * Gives an amount, true or false, a date as a list of its time, or else how the cell is unclear.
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
    return {
      value: date && 'value' in date ? [{ at: date.value }] : `only as ${quoted(cell.text)}`,
    };
  };
}

/**
 * What a deal's rows say has been paid.
 * @param {Line[]} group
 * @param {string | undefined} repeated
 * @returns {Paid | undefined}
 */
export function paidIn(group, repeated) {
  const byStatus = group.every(({ paid, paidAt }) => (paid ?? paidAt) === undefined);
  /** @param {Line} line */
  const markOf = (line) => (byStatus ? line.paidByStatus : (line.paid ?? line.paidAt));
  const marked = group.filter(markOf);
  if (marked.length === 0) return group.some(({ paid }) => paid === 0) ? { amount: 0 } : undefined;
  const times = marked.flatMap(({ paid, paidAt }) => paidAt ?? Object(paid)[0]?.at ?? []);
  const at = times.length > 0 ? Math.max(...times) : undefined;
  const words = marked.map(markOf).find((mark) => typeof mark === 'string');
  if (words) return { unclear: `${words}, which does not say how much` };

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
  return isWhole ? { at, byStatus } : { unclear: 'its rows do not say one amount between them' };
}

/** @param {number[]} rows */
const areMarked = (rows) => `${rowsInWords(rows)} ${rows.length > 1 ? 'are' : 'is'} marked as paid`;

/**
 * The payments to record, by deal. Each figure that is not recorded is asked about, once.
 * @param {Placed[]} placed
 * @param {Sheet} sheet
 * @param {Pick<SheetContext, 'paid' | 'now'> & { currency: string | null }} context
 * @param {Memory} memory
 */
export function openingPayments(placed, { entries, confirmsPayments }, context, memory) {
  const { choices, remembered, remember, ask } = memory;
  const said = new Map(entries.flatMap(({ rows, paid }) => (paid ? [[rows[0], paid]] : [])));
  const passedBefore = new Set(recalled(remembered, 'passedPayments'));
  const isAccepted = accepts(choices, 'opening_payments');
  // Payments that an earlier import left out may be recorded in some other way, and a status says too little.
  const sources = new Set(itemsOf(remembered.readsPayments));
  if (confirmsPayments) sources.add('column');
  /** @type {{ row: number, id: string, code: string, fault: string }[]} */
  const faults = [];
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
    const fault = terms.proposed
      ? 'its deal is only proposed, and can have no payment until it is booked'
      : faultOf({ ...paid, amount }, recorded, context);
    const code = !fault ? 'not_paid' : recorded === undefined ? 'paid_unclear' : 'paid_differs';
    const answer = `${code} ${terms.id} ${amount}`;
    const source = paid.byStatus ? 'status' : 'column';
    if (isAccepted) sources.add(source);
    if (accepts(choices, code, terms.id) || (passedBefore.has(answer) && (fault || !isAccepted)))
      passed.push(answer);
    else if (fault) faults.push({ row, id: terms.id, code, fault });
    else if (!sources.has(source)) unasked.push(row);
    else payments.set(terms.id, { amount: Number(amount), paidAt: isoOrNull(paid.at ?? null) });
  }
  for (const alike of groupBy(faults, ({ fault }) => fault).values()) {
    const [{ code, fault }] = alike;
    const rows = alike.map(({ row }) => row);
    const ids = alike.slice(0, 50).map(({ id }) => `${code}:${id}`);
    const detail = `${areMarked(rows)}, but ${fault}. Mend the sheet, or leave the payments as they are? They can be corrected on a deal’s statement.`;
    const answers = [accepting('Leave them as they are', rows.length > 50 ? code : ids.join())];
    ask(warning(code, { detail, flag: `its row is marked as paid, but ${fault}`, rows, answers }));
  }
  if (unasked.length > 0) {
    const detail = `${areMarked(unasked)}, and no payment is recorded, so that money would fall due again. Is it to be recorded as paid?`;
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
  remember.readsPayments = [...sources].sort().join() || undefined;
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
