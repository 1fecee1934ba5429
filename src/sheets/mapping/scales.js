// Headings, notes and number formats that may scale a column's numbers, such as "(T€)".
import { badItem, itemsOf, recalled } from '../answers.js';
import { columnName, quoted } from '../cells/naming.js';
import { numbersIn, powerIn } from '../cells/numbers.js';
import { warning } from '../questions.js';
import { columnsNamed } from './columns.js';

/** @import { Memory } from '../answers.js' */
/** @import { Table } from '../table.js' */
/** @import { Column } from './columns.js' */
/** @import { Doubt } from './mapping.js' */

export const SCALES = new Map([
  [1, 'As they stand'],
  [1000, 'In thousands'],
  [10_000, 'In ten thousands'],
  [100_000, 'In lakhs'],
  [1_000_000, 'In millions'],
  [0.01, 'In cents'],
]);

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
    .replace(/\bper (?:thousand|mille)|\d[\d,. ]*k?(?<!\b000)|[1-9][\d,. ]*/gi, ' ');
  if (role?.endsWith('Days'))
    return /week/i.test(plain) ? 7 : /month/i.test(plain) ? 30 : undefined;
  if (/\b(?:cents|pence)\b|¢|\(p\)/i.test(plain)) return 0.01;
  if (/\b000s?\b|\bT\p{Sc}|\b[Tk](?:EUR|USD|CHF)\b/u.test(plain)) return 1000;
  const power = powerIn(plain);
  return power && 10 ** power;
}

/**
 * The scales that the request gives. A bare number, under `undefined`, is for every column in doubt.
 * @type {(list: string | undefined, columns: Column[]) => Map<Column | undefined, number>}
 */
function chosenScales(list, columns) {
  return new Map(
    itemsOf(list).map((item) => {
      const [, name, digits] = /^(?:(.+):)?(\d{1,10}(?:\.\d{1,6})?)$/.exec(item) ?? [];
      const column = name ? columnsNamed(name, columns)?.[0] : undefined;
      if ((name && !column) || !(Number(digits) > 0))
        throw badItem('scale', item, 'is not a column and a factor, such as C:1000');
      return [column, Number(digits)];
    }),
  );
}

/**
 * Scales each column of numbers as is chosen, remembered or proposed.
 * @param {Table} table its cells are changed
 * @param {Column[]} columns
 * @param {(column: Column) => boolean} isScalable
 * @param {Memory} memory
 * @returns {Doubt[]} one for each proposal
 */
export function settleScales({ rows, notes }, columns, isScalable, { choices, remembered }) {
  const chosen = chosenScales(choices.scale, columns);
  /** @type {[key: string, { scale: number, largest: number }][]} */
  const ofFormat2 = recalled(remembered, 'scales');
  return columns.flatMap((column) => {
    const { index, heading, role } = column;
    let known = column.scale;
    column.scale = undefined;
    if (!isScalable(column)) return [];
    const cells = rows.flatMap((row) => row.cells[index] ?? []);
    const symbols = [...new Set(cells.flatMap(({ symbol }) => symbol ?? []))];
    const texts = [heading ?? '', ...symbols, ...notes.filter((note) => SCALING_NOTE.test(note))];
    const hint = texts.find((text) => factorIn(text, role)) ?? '';
    const earlier = ofFormat2.find(
      ([key]) => JSON.parse(key)[0] === (heading ?? column.column),
    )?.[1];
    known ??= earlier && { factor: earlier.scale, largest: earlier.largest, hint };
    const given = chosen.get(column) ?? (hint ? chosen.get(undefined) : undefined);
    // A format or a note that is gone takes its answer with it.
    if (known?.hint !== hint) known = undefined;
    if (!hint && !given && !known) return [];

    const scaled = symbols.includes(hint) ? cells.filter(({ symbol }) => symbol === hint) : cells;
    const largest = scaled.reduce((most, cell) => Math.max(most, ...numbersIn(cell)), 0);
    const isOutgrown =
      known && known.factor > 1 && known.largest > 0 && largest >= known.largest * OUTGROWN;
    const answered = given ?? (isOutgrown ? undefined : known?.factor);
    const factor = answered ?? (isOutgrown ? 1 : Number(factorIn(hint, role)));
    column.scale = { factor, hint, largest };
    if (given && column.basis === 'documented') column.basis = 'answered';
    for (const cell of scaled) cell.scale = factor;
    if (answered) return [];

    const cause = isOutgrown ? 'They have grown a hundredfold' : `${quoted(hint)} suggests that`;
    const detail = `The numbers in ${columnName(column)} are read ${factor === 1 ? 'as they stand' : `times ${factor}`}. ${cause}.`;
    const answers = [...new Set([factor, 1, known?.factor ?? 1])].map((value) => ({
      label: `Column ${column.column}: ${SCALES.get(value)?.toLowerCase() ?? `times ${value}`}`,
      parameter: 'scale',
      value: `${column.column}:${value}`,
    }));
    return {
      columns: [column],
      question: warning('unread_heading', { detail, column: column.column, answers }),
    };
  });
}
