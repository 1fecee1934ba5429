// Headings, notes and number formats that may scale a column's numbers, such as "(T€)".
import { badItem, itemsOf, recalled } from '../answers.js';
import { numbersIn, powerIn } from '../cells/numbers.js';
import { columnName, quoted, warning } from '../questions.js';
import { columnsNamed, isNumber, withRole } from './columns.js';

/** @import { Memory } from '../answers.js' */
/** @import { Table } from '../table.js' */
/** @import { Column } from './columns.js' */

/** Numbers that have grown by this much since their scale was given are likely to be in full now. */
const OUTGROWN = 100;

const SCALING_NOTE = /\b(?:in|en|в) |\p{Sc}|[円元원]/iu;

/**
 * The factor that a text suggests.
 * @type {(text: string, role: string | null) => number | undefined}
 */
function factorIn(text, role) {
  const plain = text
    .normalize('NFKC')
    .replace(/(?:\bin|\bx|×) ?1[,. ]?000\b/i, ' k ')
    .replace(/\bper (?:thousand|mille)|[1-9][\d,. ]*k?/gi, ' ');
  if (role?.endsWith('Days'))
    return /week/i.test(plain) ? 7 : /month/i.test(plain) ? 30 : undefined;
  if (/\b(?:cents|pence)\b|¢|\(p\)/i.test(plain)) return 0.01;
  if (/\b000s?\b|\bT\p{Sc}|\b[Tk](?:EUR|USD|CHF)\b/u.test(plain)) return 1000;
  const power = powerIn(plain);
  return power && 10 ** power;
}

/**
 * Scales each column of numbers as is chosen, remembered or proposed.
 * @param {Table} table its cells are changed
 * @param {Column[]} columns
 * @param {string[]} scalable the roles that can be
 * @param {Memory} memory
 */
export function settleScales({ rows, notes }, columns, scalable, { choices, remembered }) {
  /** A bare number, under `undefined`, is for every column in doubt. */
  const chosen = new Map(
    itemsOf(choices.scale).map((item) => {
      const [, name, digits] = /^(?:(.+):)?(\d{1,10}(?:\.\d{1,6})?)$/.exec(item) ?? [];
      const column = name ? columnsNamed(name, columns)?.[0] : undefined;
      if ((name && !column) || !(Number(digits) > 0))
        throw badItem('scale', item, 'is not a column and a factor, such as C:1000');
      return [column, Number(digits)];
    }),
  );
  /** @type {[key: string, { scale: number, largest: number }][]} */
  const ofFormat2 = recalled(remembered, 'scales');
  const [fee] = withRole(columns, 'fee');
  for (const column of new Set([...withRole(columns, 'fee'), ...columns])) {
    const { index, heading, role, scale } = column;
    column.scale = undefined;
    if (!scalable.includes(String(role))) continue;
    const cells = rows.flatMap((row) => row.cells[index] ?? []);
    const symbols = [...new Set(cells.flatMap(({ symbol }) => symbol ?? []))];
    const texts = [heading ?? '', ...symbols, ...notes.filter((note) => SCALING_NOTE.test(note))];
    // What was paid may be in the units of the fee.
    const isPayment = role === 'paid' && (scale || column.cells.some(isNumber));
    const lead = isPayment && fee?.scale?.factor !== 1 ? fee?.scale : undefined;
    const hint =
      texts.find((text) => factorIn(text, role)) ?? (lead ? (fee.heading ?? fee.column) : '');
    const old = ofFormat2.find(([key]) => JSON.parse(key)[0] === (heading ?? column.column))?.[1];
    // A format or a note that is gone takes its answer with it.
    const known = scale?.hint === hint ? scale : old && { ...old, factor: old.scale };
    const given = chosen.get(column) ?? (hint ? chosen.get(undefined) : undefined);
    if (!hint && !given && !known) continue;

    const scaled = symbols.includes(hint) ? cells.filter(({ symbol }) => symbol === hint) : cells;
    const largest = scaled.reduce((most, cell) => Math.max(most, ...numbersIn(cell)), 0);
    const isOutgrown =
      known && known.factor > 1 && largest >= (known.largest || Infinity) * OUTGROWN;
    const likely = lead && largest > lead.largest * 10 ? 1 : (factorIn(hint, role) ?? lead?.factor);
    const factor = given ?? (isOutgrown ? 1 : (known?.factor ?? Number(likely)));
    column.scale = { factor, hint, largest: largest || (known?.largest ?? 0) };
    for (const cell of scaled) cell.scale = factor;
    if (column.basis === 'documented') column.basis = 'answered';
    if (given || (known && !isOutgrown)) continue;

    const reason = lead ? 'of their size beside the fees' : `${quoted(hint)} suggests that`;
    const cause = isOutgrown ? 'they have grown a hundredfold' : reason;
    const detail = `The numbers in ${columnName(column)} are read times ${factor}, because ${cause}.`;
    const answers = [...new Set([factor, 1, (known ?? lead)?.factor ?? 1])].map((value) => ({
      label: `Column ${column.column} times ${value}`,
      parameter: 'scale',
      value: `${column.column}:${value}`,
    }));
    column.questions.push(warning('unread_heading', { detail, column: column.column, answers }));
  }
}
