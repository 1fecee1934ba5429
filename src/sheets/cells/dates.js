import { DateTime, Info } from 'luxon';
import { Problem } from '../../platform/problems.js';
import { columnName, question, quoted } from './question.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReading } from './numbers.js' */

const MONTHS = Info.months('long', { locale: 'en' }).map((month) => month.toLowerCase());

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|,? (?:at )?)(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?(?![a-z]))? ?(.*)$/i;
const YEAR_FIRST = /^(\d{4})[-/.](\d{1,2})[-/.](\d{1,2})$|^(20\d\d)(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d{1,2})[-/.] ?(\d{1,2})[-/.] ?(\d{4}|\d{2})$/;
const DAY_NAME = /^(\d{1,2})(?:st|nd|rd|th|\.)?[ /-]?([a-z]{3,9})\.?,?[ /-]?(\d{4}|\d{2})$/i;
const NAME_DAY = /^([a-z]{3,9})\.?[ /-](\d{1,2})(?:st|nd|rd|th)?,?[ /-](\d{4}|\d{2})$/i;

/**
 * @param {number} serial days since the start of Excel's calendar
 * @param {boolean} [from1904] whether that is the later of its two
 */
export function serialToTime(serial, from1904) {
  return Math.round((serial - (from1904 ? 24_107 : 25_569)) * 86_400_000);
}

/** @param {string} name */
function zoneNamed(name) {
  if (/^(?:z|utc|gmt)$/i.test(name)) return Info.normalizeZone('utc');
  const offset = /^(?:utc|gmt)? ?([+-]?\d{1,2}):?(\d{2})?$/i.exec(name);
  // An abbreviation such as CST or IST names several zones.
  if (!offset && !name.includes('/')) return null;
  if (offset && !/^[+-]/.test(offset[1])) return null;
  const zone = Info.normalizeZone(offset ? `UTC${offset[1]}:${offset[2] ?? '00'}` : name);
  return zone.isValid ? zone : null;
}

/** @param {Cell} cell */
function split({ text }) {
  const plain = text.slice(0, 100).normalize('NFKC').replace(/\s+/g, ' ').replace(WEEKDAY, '');
  const time = TIME.exec(plain);
  return { day: time ? plain.slice(0, time.index) : plain, time };
}

/**
 * @param {string} day
 * @param {boolean} dayFirst
 * @returns {number[] | null} year, month and day
 */
function calendarDay(day, dayFirst) {
  /** @param {string} name */
  const month = (name) => MONTHS.findIndex((full) => full.startsWith(name.toLowerCase())) + 1;
  /** @param {string} digits */
  const year = (digits) => Number(digits) + (digits.length === 2 ? 2000 : 0);
  let found = YEAR_FIRST.exec(day);
  if (found) return found.slice(1).filter(Boolean).map(Number);
  found = YEAR_LAST.exec(day);
  if (found) return [year(found[3]), +found[dayFirst ? 2 : 1], +found[dayFirst ? 1 : 2]];
  found = DAY_NAME.exec(day);
  if (found) return [year(found[3]), month(found[2]), +found[1]];
  found = NAME_DAY.exec(day);
  return found && [year(found[3]), month(found[1]), +found[2]];
}

/**
 * Whether the column's dates put the day first. It asks where that matters and nothing says.
 * @param {ColumnReading} reading
 */
function isDayFirst({ entries, index, columns, choices, remembered }) {
  const shown = new Set();
  /** @type {{ row: number, value: string } | undefined} */
  let doubt;
  for (const { row, cell } of entries) {
    const [, first, second] = YEAR_LAST.exec(split(cell).day)?.map(Number) ?? [];
    if (first > 12 && second <= 12) shown.add('day-first');
    else if (second > 12 && first <= 12) shown.add('month-first');
    else if (first <= 12 && first !== second) doubt ??= { row, value: cell.text };
    if (shown.size > 1) doubt ??= { row, value: cell.text };
  }
  const order = choices.dates ?? (shown.size === 1 ? [...shown][0] : remembered.dates);
  if (order || !doubt) return order === 'day-first';
  const reason = `${quoted(doubt.value)} could have the day or the month first`;
  throw question(
    `Row ${doubt.row}: ${reason}, and the rest of ${columnName(columns[index])} does not settle it`,
    'dates',
    ['day-first', 'month-first'],
    { columns, errors: [{ ...doubt, column: columns[index].column, reason }] },
  );
}

/**
 * The zone of times that name none.
 * @param {{ timezone?: string }} choices
 */
export function zoneOf({ timezone = 'UTC' }) {
  // The plus of an offset arrives as a space unless the client encoded it.
  const zone = zoneNamed(timezone.replace(/^(utc |gmt )?(?=\d)/i, '+'));
  if (!zone) {
    const cause =
      'is not a time zone. Use a name such as Europe/Berlin, or an offset such as UTC-5.';
    throw new Problem('invalid_sheet', `?timezone=${timezone} ${cause}`, {
      reason: `${quoted(timezone)} ${cause}`,
      parameter: 'timezone',
    });
  }
  return zone;
}

/** @param {Cell} cell */
export function looksLikeDate(cell) {
  return cell.date !== undefined || Boolean(calendarDay(split(cell).day, true)?.[1]);
}

/**
 * The start of a day that is written so that it can be read in only one way.
 * @param {Cell | undefined} cell
 * @param {import('luxon').Zone} zone
 */
export function plainDayOf(cell, zone) {
  const [one, other] = [true, false].map(
    (dayFirst) => cell && calendarDay(split(cell).day, dayFirst),
  );
  if (!one || String(one) !== String(other)) return undefined;
  const day = DateTime.fromObject({ year: one[0], month: one[1], day: one[2] }, { zone });
  return day.isValid ? day.toMillis() : undefined;
}

/**
 * @typedef {object} DateRead
 * @property {number} value in milliseconds. For a date alone, the start of that day
 * @property {DateTime} written the same moment, in the zone that it is written in
 * @property {boolean} dateAlone whether it is written with no time of day
 */

/** @type {(written: DateTime, dateAlone?: boolean) => DateRead} */
const dateRead = (written, dateAlone = false) => ({
  value: written.toMillis(),
  written,
  dateAlone,
});

/** @param {number} time */
const inUtc = (time) => DateTime.fromMillis(time, { zone: 'utc' });

/**
 * @param {ColumnReading} reading
 * @returns {(cell: Cell) => DateRead | { reason: string }}
 */
export function dateReader(reading) {
  const usualZone = zoneOf({ timezone: reading.choices.timezone ?? reading.remembered.timezone });
  const dayFirst = isDayFirst(reading);

  /** @param {number} shown */
  const inZone = (shown) => inUtc(shown).setZone(usualZone, { keepLocalTime: true });

  return (cell) => {
    if (cell.date !== undefined) return dateRead(inZone(cell.date), cell.dateAlone);
    if (/^[3-6]\d{4}(?:[.,]\d+)?$/.test(cell.text)) {
      const serial = Number(cell.text.replace(',', '.'));
      return dateRead(inZone(serialToTime(serial, cell.from1904)), Number.isInteger(serial));
    }
    if (/^1\d{9}(?:\.\d+)?$/.test(cell.text)) return dateRead(inUtc(Math.round(+cell.text * 1000)));
    if (/^1\d{12}$/.test(cell.text)) return dateRead(inUtc(Number(cell.text)));

    const { day, time } = split(cell);
    const date = calendarDay(day, dayFirst);
    const [, hours = '0', minutes = '0', seconds = '0', fraction = '', half, named] = time ?? [];
    const zone = named ? zoneNamed(named) : usualZone;
    if (!zone)
      return {
        reason: `${quoted(named)} is not a clear time zone; write its offset, such as +02:00`,
      };
    const moment =
      date &&
      DateTime.fromObject(
        {
          year: date[0],
          month: date[1],
          day: date[2],
          hour: half ? (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : +hours,
          minute: +minutes,
          second: +seconds,
          millisecond: +fraction.padEnd(3, '0').slice(0, 3),
        },
        { zone },
      );
    if (moment?.isValid) return dateRead(moment, !time);
    return {
      reason: `${quoted(cell.text)} is not a date; write it like 2026-03-31 or 2026-03-31 14:00`,
    };
  };
}
