// A deal's instalments in one cell, as in `50% on booking; 50% on publication net 15`.
import Big from 'big.js';
import { sumAmounts } from '../../platform/money.js';
import { isDateAlone, iso, parseTime } from '../../platform/time.js';
import { plainDigits } from '../formats/escaping.js';
import { quoted } from '../questions.js';
import { numberReader } from './numbers.js';

/** @import { Instalment } from '../../deals/terms.js' */
/** @import { CellReader } from '../campaign/rows.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReading } from './numbers.js' */

/** @typedef {{ size: string, on: Instalment['on'] | 'settling', at?: string, netDays?: number }} Step as it is written */

const LONGEST = 2000;
const APART = /[;\n+]|, | \/ | and | then /i;
const STEP =
  /^(.+?) (?:due )?(?:(?:within )?(\d{1,4}) days? (?:after|from|of) |(?:on|upon|at|after|by|when|in) )?(?:the )?(?:(sign(?:ing|ature)|booking|up[ -]?front|advance|deposit)|(publi(?:cation|shing|shed)|post(?:ing|ed)|go(?:ing)?[ -]live|live)|(settl(?:ing|ement))|(\d{4}-\d\d-\d\d\S*))(?: \(?net ?(\d{1,4})\)?)?\.?$/i;
const PERCENT = /^(\d{1,3}(?:[.,]\d+)?) ?%$/;
const REST = /^(?:the )?(?:rest|remainder|balance)$/i;

/** A heading such as "Deposit %", under which a per cent alone is due on booking. */
export const DEPOSIT_HEADING = /deposit|up[ -]?front|advance/i;

/** @param {Instalment} instalment */
export function writeInstalment({ on, percent, amount, at, netDays }) {
  const size = percent === undefined ? plainDigits(Number(amount)) : `${plainDigits(percent)}%`;
  return `${size} on ${at ?? on}${netDays === undefined ? '' : ` net ${netDays}`}`;
}

/** @type {(entry: string) => Step | undefined} */
function stepIn(entry) {
  const [, size, daysBefore, booking, publication, settling, day, daysAfter] =
    STEP.exec(entry) ?? [];
  const time = day ? parseTime(day) : 0;
  if (!size || /%./.test(size) || time === null || (daysBefore && daysAfter)) return undefined;
  const days = daysBefore ?? daysAfter;
  return {
    size,
    on: booking ? 'booking' : publication ? 'publication' : settling ? 'settling' : 'date',
    at: day && (isDateAlone(day) ? day : iso(time)),
    netDays: days ? Number(days) : undefined,
  };
}

/**
 * @param {Cell} cell
 * @param {string | null} heading
 * @returns {Step[] | null} null unless all of it can be read
 */
export function stepsIn({ text }, heading) {
  if (text.length > LONGEST) return null;
  if (PERCENT.test(text) && DEPOSIT_HEADING.test(heading ?? ''))
    return [{ size: text, on: 'booking' }];
  const steps = text
    .replace(/[^\S\n]+/g, ' ')
    .replace(/, (?=\(?net ?\d)/gi, ' ')
    .split(APART)
    .map((entry) => entry.trim().replace(/^(?:and|then) /i, ''))
    .filter(Boolean)
    .map(stepIn);
  return steps.length > 0 && steps.every(Boolean) ? /** @type {Step[]} */ (steps) : null;
}

/** @param {Step} step */
const percentIn = ({ size }) =>
  /^half$/i.test(size) ? 50 : Number(PERCENT.exec(size)?.[1].replace(',', '.'));

/** @param {Step} step */
const isAmount = (step) => Number.isNaN(percentIn(step)) && !REST.test(step.size);

/**
 * Amounts are read as a column of their own would be, with the same questions.
 * @param {ColumnReading} reading
 * @param {(text: string) => boolean} meansNothing
 * @returns {CellReader}
 */
export function instalmentsReader(reading, meansNothing) {
  const { heading } = reading.columns[reading.index];
  const entries = reading.entries.flatMap(({ row, cell }) =>
    (stepsIn(cell, heading) ?? [])
      .filter(isAmount)
      .map(({ size }) => ({ row, cell: { text: size } })),
  );
  const readAmount = numberReader({ ...reading, entries, others: [] }, false);

  return (cell) => {
    const { text } = cell;
    if (meansNothing(text) || /^(?:0 ?%|none|on settling)$/i.test(text)) return { value: [] };
    const steps = stepsIn(cell, heading);
    if (/^net ?\d+$/i.test(text))
      return { reason: `${quoted(text)} is no instalment; give it in a column headed "Net days"` };
    if (!steps)
      return {
        reason: `${quoted(text)} is not a schedule such as "50% on booking; 50% on publication net 15"`,
      };
    if (steps.some(({ on, netDays }) => on === 'settling' && netDays !== undefined))
      return {
        reason: `${quoted(text)} has days to pay after settling; give those under "Net days"`,
      };
    const value = [];
    /** @type {{ codes?: string[], means?: string[] }} */
    let sign = {};
    for (const step of steps.filter(({ on }) => on !== 'settling')) {
      const { size, ...when } = step;
      if (REST.test(size)) {
        const others = steps.filter((other) => other !== step).map(percentIn);
        if (others.some(Number.isNaN))
          return {
            reason: `${quoted(text)} does not say how much the rest is; give it as an amount`,
          };
        value.push({ ...when, percent: Big(100).minus(sumAmounts(others)).toNumber() });
      } else if (isAmount(step)) {
        const read = readAmount({ text: size });
        if ('reason' in read) return read;
        if (sign.codes && read.codes && String(sign.codes) !== String(read.codes))
          return { reason: `${quoted(text)} mixes currencies` };
        if (read.codes) sign = { codes: read.codes, means: read.means };
        value.push({ ...when, amount: read.value });
      } else value.push({ ...when, percent: percentIn(step) });
    }
    return { value, ...sign };
  };
}
