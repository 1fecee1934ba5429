import Big from 'big.js';
import { TERM_FIELDS } from '../../deals/term-fields.js';
import { groupBy } from '../../platform/lists.js';
import { minorDigits } from '../../platform/money.js';
import { columnName, question, quoted } from '../questions.js';
import { currenciesOf, currencyInHeading } from './currencies.js';

/** @import { Memory } from '../answers.js' */
/** @import { Choices } from '../choices.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Sign } from './currencies.js' */

/**
 * One column, with what may settle how it is read.
 * @typedef {object} ColumnReading
 * @property {number} index
 * @property {{ row: number, cell: Cell }[]} entries the cells that will be read
 * @property {{ row: number, cell: Cell }[]} [others] those of skipped rows, which only show the notation
 * @property {ColumnReport[]} columns
 * @property {Choices} choices
 * @property {Choices} remembered
 * @property {Memory['ask']} ask
 * @property {string} [currency] that of amounts with no sign, if the sheet has no column for it
 * @property {boolean} [exact] whether number cells are free of a spreadsheet's binary noise
 */

/**
 * A number as written, with the digits that it has under each decimal mark that fits it.
 * @typedef {{ point?: string, comma?: string, scale: number, negative: boolean, codes?: string[], roles?: string[], english: boolean }} Written
 */

/** @typedef {({ value: number } & Partial<Sign>) | { reason: string }} NumberRead */

const SHAPE = /^([^\d.,]*(?:(?<=\p{L})\.)? ?)([.,]?\d(?:[\d.,' ]*\d)?)(.*)$/u;
const EXPONENT = /^e([+-]?\d{1,2})(?!\d)/i;

/** The words for each power of ten. */
const POWERS = new Map(
  Object.entries({
    3: 'k thousand thousands tsd tausend milliers тыс 千 천',
    4: '万 萬 만',
    5: 'lakh lakhs lac lacs',
    6: 'm mn mio million millions млн 百万 백만',
    7: 'cr crore crores',
    9: 'b bn',
  }).flatMap(([power, words]) => words.split(' ').map((word) => [word, Number(power)])),
);
/** Yen, yuan and won follow their scale without a space. */
const WORD = /\p{L}+?(?=[円元원]|\P{L}|$)/gu;

/**
 * The power of ten that a heading or a note names.
 * @param {string} text
 */
export function powerIn(text) {
  const words = text.toLowerCase().match(WORD) ?? [];
  return words.map((word) => POWERS.get(word)).find((power) => power && power < 9);
}

/** A word after a number must suit the column: "$20 CPM" among the fees is not a fee of 20. */
const UNITS = groupBy(
  [
    ...TERM_FIELDS.flatMap(({ role, units = [] }) => units.map((unit) => ({ unit, role }))),
    ...['views', 'likes', 'comments'].map((role) => ({ unit: role, role })),
  ],
  ({ unit }) => unit,
);

/** @param {string} [unit] */
export const rolesOfUnit = (unit = '') => UNITS.get(unit.toLowerCase())?.map(({ role }) => role);

/** A fee of nothing, in words or as the accounting format shows it. */
const NO_FEE =
  /^(?:free|gift|gifted|gifting|barter|product only|no fee|\p{Sc}\s*[-–]|[-–]\s*\p{Sc})$/iu;

/** Groups are of three digits, or in the Indian way of two before the last. */
const NOTATION = {
  point: /^(\d*|[1-9]\d{0,2}(?:[,' ]\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  comma: /^(\d*|[1-9]\d{0,2}(?:[.' ]\d{3})+)(?:,(\d+))?$/,
};

/**
 * @param {string} text
 * @returns {Written | null}
 */
export function parseWritten(text) {
  if (text.length > 400) return null;
  const plain = text
    .normalize('NFKC')
    .replace(/^'/, '')
    .replace(/’/g, "'")
    .replace(/[−–]/g, '-')
    .replace(/(?:[.,]|\s?\/)-{1,2}(?!\d)/, '');
  const bracketed = /^\(.*\)$/.test(plain);
  const found = SHAPE.exec(bracketed ? plain.slice(1, -1) : plain);
  if (!found) return null;

  const before = found[1].replace(/[-+]/, '').trim();
  const rest = found[3].replace(/^\.$|-$/, '').trim();
  const word = rest && /^\p{L}/u.test(rest) ? (rest.match(WORD)?.[0] ?? '') : '';
  const exponent = EXPONENT.exec(rest);
  const scale = exponent ? Number(exponent[1]) : (POWERS.get(word.toLowerCase()) ?? 0);
  const after = rest
    .slice(exponent?.[0].length ?? (scale ? word.length : 0))
    .replace(/^\./, '')
    .trim();
  const roles = rolesOfUnit(after);
  const mark = before + (roles ? '' : after);
  const codes = mark ? currenciesOf(mark) : undefined;
  if (mark && !codes) return null;

  /** @param {RegExp} notation */
  const digits = (notation) => {
    const parts = notation.exec(found[2]);
    return parts ? `${parts[1].replace(/\D/g, '') || 0}.${parts[2] ?? 0}` : undefined;
  };
  const [point, comma] = [digits(NOTATION.point), digits(NOTATION.comma)];
  if (!point && !comma) return null;
  return {
    point,
    comma,
    scale,
    negative: bracketed || found[1].includes('-') || found[3].endsWith('-'),
    codes,
    roles,
    english: /^(?:(?:US)?[$£]|₹|Rs\.?)$/.test(before) && !scale && found[2].includes(','),
  };
}

/**
 * Such as "15%", "500 + product", "150만원", "50 per 1000 views" or "100k: $500".
 * @param {Cell} cell
 */
export const isWordedFigure = ({ text, date }) =>
  date === undefined &&
  !text.includes('://') &&
  /\p{Sc} ?\d|\d ?[\p{Sc}%]|^[Nn]et ?\d|^[\d.,]+k? ?(?:per |for |each|plus |\+)|^\W?(?:\d{3}|\d+[.,]\d|\d+ ?k\b)[\d.,' ]*(?:\D*$|[-–] ?[\d.,]+k?$|: ?\d)/u.test(
    text.slice(0, 200),
  );

/**
 * Each number that a cell could be.
 * @param {Cell | undefined} cell
 */
export function numbersIn(cell) {
  if (cell?.number !== undefined) return [cell.number];
  const { point, comma, scale = 0 } = parseWritten(cell?.text ?? '') ?? {};
  return [point, comma].flatMap((digits) => (digits ? Number(`${digits}e${scale}`) : []));
}

/**
 * The decimal mark that the cell itself calls for, `either` where both give the same number, or
 * `doubt`. A count has no fraction, nor has a won, and `$1,500` is in no country a dollar and a half.
 * @param {Written} written
 * @param {boolean} whole
 * @param {ColumnReading} reading
 */
function notationOf({ point, comma, scale, english, codes }, whole, { columns, index, currency }) {
  if (point === comma) return 'either';
  if (!point || !comma) return point ? 'point' : 'comma';
  const { heading, role } = columns[index];
  const possible = codes ?? currencyInHeading(heading ?? '') ?? (currency ? [currency] : undefined);
  const hasNoCents =
    role !== 'cpm' &&
    possible &&
    possible.length < 3 &&
    possible.some((code) => minorDigits(code) === 0);
  return ((whole || hasNoCents) && scale === 0) || english ? 'grouped' : 'doubt';
}

/**
 * @param {ColumnReading} reading
 * @param {boolean} whole
 * @returns {string | undefined} undefined where every cell can speak for itself
 */
function settleDecimal(reading, whole) {
  const { entries, others = [], index, columns, choices, remembered, ask } = reading;
  /** @type {Map<string, { row: number, cell: Cell }>} */
  const firstOf = new Map();
  /** @param {{ cell: Cell }} entry */
  const kindOf = ({ cell }) => {
    const written = cell.number === undefined && /[.,]/.test(cell.text) && parseWritten(cell.text);
    return written ? notationOf(written, whole, reading) : 'either';
  };
  for (const entry of entries) {
    const kind = kindOf(entry);
    if (!firstOf.has(kind)) firstOf.set(kind, entry);
  }
  const mixed = !whole && firstOf.has('point') && firstOf.has('comma');
  const doubt = firstOf.get('doubt') ?? (mixed ? firstOf.get('comma') : undefined);
  const kinds = new Set([...firstOf.keys(), ...others.map(kindOf)]);
  const shown = ['point', 'comma'].filter((mark) => kinds.has(mark));
  if (!doubt) return !whole && firstOf.has('grouped') ? choices.decimal : undefined;

  const decimal = choices.decimal ?? (shown.length === 1 ? shown[0] : remembered.decimal);
  if (decimal) return decimal;
  const { row, cell } = doubt;
  const reason = firstOf.has('doubt')
    ? `${quoted(cell.text)} could have a decimal mark or a thousands separator`
    : `${quoted(cell.text)} has a decimal comma, while row ${firstOf.get('point')?.row} has a decimal point`;
  const errors = [{ row, column: columns[index].column, value: cell.text, reason }];
  const detail = `Row ${row}: ${reason}, and the rest of ${columnName(columns[index])} does not settle it`;
  ask(question(detail, 'decimal', ['point', 'comma'], errors));
  return 'point';
}

/**
 * Reads a column of amounts, or of counts.
 * @param {ColumnReading} reading
 * @param {boolean} count
 * @returns {(cell: Cell) => NumberRead}
 */
export function numberReader(reading, count) {
  // In thousands, even a count can have a fraction.
  const whole = count && !reading.entries.some(({ cell }) => (cell.scale ?? 1) > 1);
  const decimal = settleDecimal(reading, whole);
  const role = reading.columns[reading.index].role ?? '';
  // Most cells are like these, and need none of the slower reading below.
  const plain = count || decimal === 'comma' ? /^\d{1,15}$/ : /^\d{1,13}(?:\.\d\d?)?$/;
  const wanted = count ? 'a count, such as 50000 or 50k' : 'an amount, such as 1500 or $1,500.00';

  return (cell) => {
    /** @param {number} value */
    const scaled = (value) => (cell.scale ? Big(value).times(cell.scale).toNumber() : value);
    if (cell.uncomputed) {
      const reason = `the formula ${quoted(cell.text)} has no saved value; open the workbook, recalculate it and save it again`;
      return { reason };
    }
    if (role === 'fee' && NO_FEE.test(cell.text)) return { value: 0 };
    if (rolesOfUnit(cell.symbol)?.includes(role) === false) {
      return { reason: `${quoted(`${cell.text} ${cell.symbol}`)} is not ${wanted}` };
    }
    const formatSign = count ? undefined : cell.sign;
    if (cell.number !== undefined) {
      const noisy = !reading.exact && !Number.isInteger(cell.number);
      return {
        value: scaled(noisy ? Number(cell.number.toPrecision(15)) : cell.number),
        ...formatSign,
      };
    }
    if (plain.test(cell.text)) return { value: scaled(Number(cell.text)), ...formatSign };

    const written = parseWritten(cell.text);
    if (!written || (count && written.codes) || written.roles?.includes(role) === false)
      return { reason: `${quoted(cell.text)} is not ${wanted}` };
    const kind = notationOf(written, whole, reading);
    const readings = [written.point, written.comma];
    let digits = written.point ?? written.comma;
    if (decimal && (kind === 'doubt' || !whole)) digits = readings[decimal === 'point' ? 0 : 1];
    else if (kind === 'grouped') digits = readings.find((digits) => digits?.endsWith('.0'));
    if (!digits) return { reason: `${quoted(cell.text)} does not have a decimal ${decimal}` };

    const inFull = Big(`${digits}e${written.scale}`).toNumber();
    // "1.5k" under a heading in thousands is not a million and a half.
    const value = written.scale ? inFull : scaled(inFull);
    const sign = written.codes ? { codes: written.codes } : formatSign;
    return { value: written.negative && value > 0 ? -value : value, ...sign };
  };
}
