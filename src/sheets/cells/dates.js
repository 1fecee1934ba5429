import { LRUCache } from 'lru-cache';
import { DateTime, Info } from 'luxon';
import { lazy } from '../../platform/lazy.js';
import { badItem } from '../answers.js';
import { columnName, question, quoted } from '../questions.js';

/** @import { Cell } from '../formats/grid.js' */
/** @import { ColumnReading } from './numbers.js' */

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /i;
const TIME =
  /(?:T|,? (?:at )?)(\d{1,2}):(\d{2})(?::(\d{2})(?:[.,](\d{1,9}))?)? ?(?:([ap])\.?m\.?(?![a-z]))? ?(.*)$/i;

/** @param {...string} formats */
const parsersOf = (...formats) =>
  lazy(() => formats.map((format) => DateTime.buildFormatParser(format, { locale: 'en-US' })));
const CLEAR = parsersOf('yyyy M d', 'yyyyMMdd', 'd MMM yy', 'd MMMM yy', 'MMM d yy', 'MMMM d yy');
const DAY_FIRST = parsersOf('d M yy');
const MONTH_FIRST = parsersOf('M d yy');

/** A spreadsheet's number for a day, as a date becomes when it loses its format. */
const SERIAL = /^[3-6]\d{4}(?:[.,]\d+)?$/;

/** A year outside these is a slip, or of another calendar. */
const [FIRST_YEAR, LAST_YEAR] = [1990, 2100];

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
 * By a day as it is written, what it is with the day first and with the month first.
 */
const days = new LRUCache({
  max: 5000,
  /** @type {(day: string) => { dayFirst?: DateTime, monthFirst?: DateTime }} */
  memoMethod: (day) => {
    const parts = day
      .replace(/(?<=\d)(?:st|nd|rd|th)\b|(?<=\bsep)t\b/gi, '')
      .match(/\d+(?:,\d+)*|[a-z]+/gi);
    if (parts?.length !== 3 && !/^\d{8}$/.test(day)) return {};
    /** @param {typeof CLEAR} parsers */
    const parsed = (parsers) =>
      parsers()
        .map((parser) =>
          DateTime.fromFormatParser(String(parts?.join(' ')), parser, {
            locale: 'en-US',
            zone: 'utc',
          }),
        )
        .find(({ isValid }) => isValid);
    const clear = parsed(CLEAR);
    return { dayFirst: clear ?? parsed(DAY_FIRST), monthFirst: clear ?? parsed(MONTH_FIRST) };
  },
});

/** @param {Cell} cell */
const daysIn = (cell) => days.memo(split(cell).day);

/**
 * Whether the column's dates put the day first. It asks where that matters and nothing says.
 * @param {ColumnReading} reading
 */
function isDayFirst({ entries, index, columns, choices, remembered, ask }) {
  const shown = new Set();
  /** @type {{ row: number, value: string } | undefined} */
  let doubt;
  for (const { row, cell } of entries) {
    const { dayFirst, monthFirst } = daysIn(cell);
    if (!dayFirst !== !monthFirst) shown.add(dayFirst ? 'day-first' : 'month-first');
    if (shown.size > 1 || (dayFirst && monthFirst && +dayFirst !== +monthFirst))
      doubt ??= { row, value: cell.text };
  }
  const order = choices.dates ?? (shown.size === 1 ? [...shown][0] : remembered.dates);
  if (order || !doubt) return order === 'day-first';
  const reason = `${quoted(doubt.value)} could have the day or the month first`;
  const detail = `Row ${doubt.row}: ${reason}, and the rest of ${columnName(columns[index])} does not settle it`;
  const errors = [{ ...doubt, column: columns[index].column, reason }];
  ask(question(detail, 'dates', ['day-first', 'month-first'], errors));
  return true;
}

/**
 * The zone of times that name none.
 * @param {{ timezone?: string }} choices
 */
export function zoneOf({ timezone = 'UTC' }) {
  // The plus of an offset arrives as a space unless the client encoded it.
  const zone = zoneNamed(timezone.replace(/^(utc |gmt )?(?=\d)/i, '+'));
  if (zone) return zone;
  const rule = 'is not a time zone. Use a name such as Europe/Berlin, or an offset such as UTC-5';
  throw badItem('timezone', timezone, rule);
}

/** @param {Cell} cell */
export function looksLikeDate(cell) {
  const { dayFirst, monthFirst } = daysIn(cell);
  return cell.date !== undefined || Boolean(dayFirst ?? monthFirst);
}

/** Under a heading for dates, a serial number is one too. @param {Cell} cell */
export const mayBeDate = (cell) => looksLikeDate(cell) || SERIAL.test(cell.text);

/**
 * The start of a day that is written so that it can be read in only one way.
 * @param {Cell | undefined} cell
 * @param {import('luxon').Zone} zone
 */
export function plainDayOf(cell, zone) {
  const { dayFirst, monthFirst } = cell ? daysIn(cell) : {};
  const isClear = dayFirst && monthFirst?.equals(dayFirst);
  return isClear ? dayFirst.setZone(zone, { keepLocalTime: true }).toMillis() : undefined;
}

/**
 * @typedef {object} DateRead
 * @property {number} value in milliseconds. For a date alone, the start of that day
 * @property {DateTime} written the same moment, in the zone that it is written in
 * @property {boolean} dateAlone whether it is written with no time of day
 * @property {boolean} isZoned whether it is the same moment whatever zone is chosen
 */

/** @type {(written: DateTime, form: { dateAlone?: boolean, isZoned?: boolean }) => DateRead} */
const dateRead = (written, { dateAlone = false, isZoned = false }) => ({
  value: written.toMillis(),
  written,
  dateAlone,
  isZoned,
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
    if (cell.date !== undefined) return dateRead(inZone(cell.date), cell);
    if (SERIAL.test(cell.text)) {
      const serial = Number(cell.text.replace(',', '.'));
      const dateAlone = Number.isInteger(serial);
      return dateRead(inZone(serialToTime(serial, cell.from1904)), { dateAlone });
    }
    if (/^1\d{9}(?:\.\d+)?$/.test(cell.text))
      return dateRead(inUtc(Math.round(+cell.text * 1000)), { isZoned: true });
    if (/^1\d{12}$/.test(cell.text)) return dateRead(inUtc(Number(cell.text)), { isZoned: true });

    const { day, time } = split(cell);
    const date = days.memo(day)[dayFirst ? 'dayFirst' : 'monthFirst'];
    if (date && (date.year < FIRST_YEAR || date.year > LAST_YEAR))
      return {
        reason: `${quoted(cell.text)} is in the year ${date.year}; write the year of the Gregorian calendar`,
      };
    const [, hours = '0', minutes = '0', seconds = '0', fraction = '', half, named] = time ?? [];
    const zone = named ? zoneNamed(named.replace(/(?<=\d) \(.*\)$|[()]/g, '')) : usualZone;
    if (!zone)
      return {
        reason: `${quoted(named)} is not a clear time zone; write its offset, such as +02:00`,
      };
    const moment =
      date &&
      DateTime.fromObject(
        {
          year: date.year,
          month: date.month,
          day: date.day,
          hour: half ? (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : +hours,
          minute: +minutes,
          second: +seconds,
          millisecond: +fraction.padEnd(3, '0').slice(0, 3),
        },
        { zone },
      );
    const isOnTheClock = !half || +hours <= (half.toLowerCase() === 'p' ? 23 : 12);
    if (moment?.isValid && isOnTheClock)
      return dateRead(moment, { dateAlone: !time, isZoned: Boolean(named) });
    return {
      reason: `${quoted(cell.text)} is not a date; write it like 2026-03-31 or 2026-03-31 14:00`,
    };
  };
}
