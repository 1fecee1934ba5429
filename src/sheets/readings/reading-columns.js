// The columns of a sheet of readings: one reading to a row, or several side by side.
import { accepts } from '../answers.js';
import { looksLikeDate } from '../cells/dates.js';
import { holdsPosts, videosIn } from '../cells/videos.js';
import { READING_ROLES } from '../choices.js';
import { isNumber, mostly, withRole } from '../mapping/columns.js';
import { headingKey, listedForReadings } from '../mapping/headings.js';
import { PUBLICATION, readingSynonyms } from '../mapping/synonyms.js';
import { accepting, columnName, unreadable, warning } from '../questions.js';
import { studioFileOf, wrongStudioFile } from '../studio.js';

/** @import { Choices } from '../choices.js' */
/** @import { Cell } from '../formats/grid.js' */
/** @import { Column } from '../mapping/columns.js' */
/** @import { SheetKind } from '../mapping/mapping.js' */
/** @import { ColumnReport } from '../questions.js' */
/** @import { Table } from '../table.js' */

/**
 * The columns of one reading in each row. Its date is in `at`, or is the `day` that heads its views.
 * @typedef {{ at?: Column, time?: Column, day?: Cell, counts: Column[] }} ReadingColumns
 */

export const COUNTS = /** @type {const} */ (['views', 'likes', 'comments']);
const NAMES_ZONE =
  /\b(?:[ECMP][SD]?T|[CEW]ES?T|[BIJK]ST|AE[SD]T|SGT|pacific|eastern|local)\b|(?:UTC|GMT) ?[+-]/i;

/** @type {SheetKind} */
export const READINGS_SHEET = {
  name: 'readings',
  roles: READING_ROLES,
  several: ['at', 'time', ...COUNTS],
  listed: listedForReadings,
  synonyms: readingSynonyms,
  guess,
};

/**
 * The date in a heading such as "2026-12-14" or "Views on 14 Dec 2026".
 * @param {ColumnReport} column
 */
function dayHeading({ heading }) {
  const text = (heading ?? '')
    .replace(/\b(?:views|likes|comments|on|at|as of)\b|[()]|T00:00:00$/gi, '')
    .replace(/^[\s:_-]+|[\s:_-]+$/g, '');
  return looksLikeDate({ text }) ? { text } : undefined;
}

/** @param {Column} column */
const holdsDates = (column) => mostly(column, looksLikeDate) && !PUBLICATION.test(column.name);

/** @param {Column} column */
const postsIn = ({ cells }) => String(cells.flatMap((cell) => videosIn(cell).videos));

/** @type {SheetKind['guess']} */
function guess(table, open, give, columns) {
  /** @type {(role: string, candidates: Column[], most?: number) => void} */
  function fill(role, candidates, most = 1) {
    for (const column of candidates)
      if (open.includes(column) && !column.role && withRole(columns, role).length < most)
        give(column, role);
  }
  const numbers = columns.filter((column) => mostly(column, isNumber));
  /** @param {string} role */
  const headed = (role) =>
    (role === 'time' ? columns : numbers).filter(({ suggests }) => suggests === role);
  fill('video', open.filter(holdsPosts));
  const isChart = studioFileOf(table) === 'Chart data';
  const dates = columns.filter((column) =>
    isChart ? column.index === 0 : holdsDates(column) || headed('at').includes(column),
  );
  const views = headed('views');
  const isWide = dates.length > 1 && dates.length === views.length;
  if (dates.length + withRole(columns, 'at').length === 0)
    for (const column of numbers.filter((one) => dayHeading(one) && one.suggests !== null))
      fill(column.suggests === 'at' ? 'views' : (column.suggests ?? 'views'), [column], Infinity);
  fill('views', views, isWide ? Infinity : 1);
  // A time says more than its day.
  const hasTime = (/** @type {Column} */ { cells }) => Number(cells[0]?.text.includes(':'));
  for (const role of ['at', 'time', 'likes', 'comments']) {
    const all = role === 'at' ? dates : headed(role);
    if (isWide)
      fill(
        role,
        all.filter((_, place) => views[place]?.role === 'views'),
        Infinity,
      );
    else
      fill(
        role,
        all.toSorted((a, b) => hasTime(b) - hasTime(a)),
      );
  }
  const unnamed = numbers.filter(
    (column) => open.includes(column) && column.suggests === undefined,
  );
  if (isChart || unnamed.length === 1) fill('views', unnamed.slice(-1));
}

/**
 * Whether a sheet that was sent as a campaign has the form of readings.
 * @param {Table} table
 * @param {Column[]} columns
 */
export function readingsIn(table, columns) {
  const dates = columns.filter(holdsDates);
  const videos = withRole(columns, 'video')[0]?.cells.map(({ text }) => text) ?? [];
  if (columns.filter(dayHeading).length > 1 || studioFileOf(table) === 'Chart data')
    return 'series';
  if (dates.length === 0 || !columns.some((column) => mostly(column, isNumber))) return null;
  if (new Set(videos).size < videos.length) return 'series';
  /** @type {(some: Column[], role: string) => boolean} */
  const heads = (some, role) => some.some(({ heading }) => readingSynonyms(heading ?? '') === role);
  return heads(dates, 'at') && heads(columns, 'views') ? 'single' : null;
}

/**
 * Times under "Date (PST)" would otherwise be taken as UTC.
 * @param {ColumnReport[]} columns
 */
export function checkZone(columns) {
  const zoned = columns.find(
    ({ role, heading }) => (role === 'at' || role === 'time') && NAMES_ZONE.test(heading ?? ''),
  );
  if (!zoned) return;
  throw unreadable(
    `The heading of ${columnName(zoned)} names a time zone. Give it as ?timezone=, such as Europe/Berlin or UTC-5.`,
  );
}

/**
 * The only date in Studio's table is that of publication, when the video had none of those views.
 * @param {ColumnReport} column that of the date
 * @param {Choices} choices
 */
export function dateWarnings(column, choices) {
  const code = 'publication_date';
  if (!PUBLICATION.test(headingKey(column.heading ?? '')) || accepts(choices, code)) return [];
  return [
    warning(code, {
      detail: `The dates in ${columnName(column)} look like those of publication. Unless the views were counted then, add a column with the day on which they were. Were they counted then?`,
      column: column.column,
      answers: [accepting('They were counted then', code)],
    }),
  ];
}

/**
 * The nth column of views goes with the nth of dates, or else has its date in its heading.
 * @param {Table} table
 * @param {Column[]} columns
 * @returns {ReadingColumns[]}
 */
export function readingColumns(table, columns) {
  // With no date beside it, a column headed "Time" is the whole moment.
  if (withRole(columns, 'at').length === 0)
    for (const column of withRole(columns, 'time')) column.role = 'at';
  // "Video" may hold the titles beside "Link", and "Video ID" the same posts again.
  const [first, ...rest] = withRole(columns, 'video').sort(
    (a, b) => postsIn(b).length - postsIn(a).length,
  );
  for (const column of rest)
    if (!holdsPosts(column) || postsIn(column) === postsIn(first)) column.role = null;
  const [dates, times, views] = ['at', 'time', 'views'].map((role) => withRole(columns, role));
  const isHeadedByDays = dates.length === 0 && views.length > 0 && views.every(dayHeading);
  const lacking = /** @type {const} */ (['video', 'at', 'views']).find(
    (role) => withRole(columns, role).length === 0 && !(role === 'at' && isHeadedByDays),
  );
  const file = studioFileOf(table);
  if (lacking && file && file !== 'Chart data') throw wrongStudioFile(file);
  if (lacking) {
    throw unreadable(
      `No column holds ${READING_ROLES[lacking]}. Add one, or name it with ?${lacking}Column=.`,
      `${lacking}Column`,
    );
  }
  const others = ['likes', 'comments'].map((role) => withRole(columns, role));
  if (
    withRole(columns, 'video').length > 1 ||
    [dates, times, ...others].some(({ length }) => length > 0 && length !== views.length)
  ) {
    throw unreadable(
      'A sheet of readings has one column of videos, and as many of dates, likes and comments as of views. Give the others no role.',
    );
  }
  return views.map((column, place) => ({
    at: dates[place],
    time: times[place],
    day: isHeadedByDays ? dayHeading(column) : undefined,
    counts: [column, ...others.flatMap((some) => some[place] ?? [])],
  }));
}
