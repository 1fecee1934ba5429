// A date that is typed into a form is read as it would be in a sheet.
import { Problem } from '../../platform/problems.js';
import { iso } from '../../platform/time.js';
import { dateReader, looksLikeDate } from '../../sheets/cells/dates.js';
import { textCell } from '../../sheets/formats/grid.js';
import { date, time } from '../format.js';

/** @typedef {{ takes?: 'day' | 'time' | 'either', min?: string, max?: string }} DateField its bounds are days */

/** @param {string} words */
const refusal = (words) => new Problem('invalid_body', words);

/**
 * What a text can mean: two things if it could have the day or the month first. A time that names no
 * zone is in UTC, as all times on the pages are.
 * @param {string} text
 * @param {DateField} field
 * @returns {{ value: string, words: string }[]}
 */
export function typedDate(text, { takes = 'either', min, max }) {
  const cell = textCell(text);
  if (!cell) return [];
  const example = takes === 'time' ? '3 May 2027, 09:00 UTC' : '3 May 2027';
  // A sheet's serial numbers are not dates here: in a form, a bare number is a slip.
  if (!looksLikeDate(cell)) throw refusal(`This is not a date. Write it like ${example}.`);

  const column = { index: 0, entries: [], columns: [], remembered: {}, ask() {} };
  const results = ['day-first', 'month-first'].map((dates) =>
    dateReader({ ...column, choices: { dates } })(cell),
  );
  const moments = results.flatMap((result) => ('reason' in result ? [] : result));
  if (moments.length === 0) {
    const reasons = results.flatMap((result) => ('reason' in result ? result.reason : []));
    const reason = reasons.find((one) => !one.includes('is not a date'));
    throw refusal(
      reason ? `${reason}.` : 'This is not a time. Write it like 3 May 2027, 09:00 UTC.',
    );
  }
  if (takes === 'time' && moments[0].dateAlone)
    throw refusal(`Give the time of day too, like ${example}.`);

  const values = new Set(
    moments.map(({ value, written, dateAlone }) =>
      dateAlone || takes === 'day' ? String(written.toISODate()) : iso(value),
    ),
  );
  const meanings = Array.from(values, (value) => ({
    value,
    words: value.includes('T') ? time(value) : date(value),
  }));
  // A bound must not choose between two meanings.
  if (meanings.length > 1) return meanings;
  const day = meanings[0].value.slice(0, 10);
  if (min && day < min) throw refusal(`Give a day from ${date(min)} on.`);
  if (max && day > max) throw refusal(`Give a day up to ${date(max)}.`);
  return meanings;
}
