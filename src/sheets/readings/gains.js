// A reading is a total so far. YouTube Studio, for one, gives what was gained on each day.
import { DateTime } from 'luxon';
import { dateInWords } from '../../platform/in-words.js';
import { groupBy } from '../../platform/lists.js';
import { numberInWords } from '../../platform/text.js';
import { accepts } from '../answers.js';
import { zoneOf } from '../cells/dates.js';
import { withRole } from '../mapping/columns.js';
import { headingKey } from '../mapping/headings.js';
import { accepting, question, unreadable, warning } from '../questions.js';
import { COUNTS } from './reading-columns.js';

/** @import { Choices } from '../choices.js' */
/** @import { ColumnReport, Question } from '../questions.js' */
/** @import { SheetReading } from './readings-sheet.js' */

/** YouTube Studio is the known source of daily gains, and these are its days. */
export const STUDIO_ZONE = 'America/Los_Angeles';

/** Views gained in a period are not the running count that a reading holds. */
const GAINED = /^(?=.*\bviews\b).*\b(?:daily|weekly|monthly|new|gained|today|days?|\d+ ?[dh])\b/;

/** @param {SheetReading[]} readings */
const seriesOf = (readings) =>
  [...groupBy(readings, ({ video }) => video).values()].map((own) =>
    own.toSorted((a, b) => a.at - b.at),
  );

/**
 * A total can dip when YouTube discounts views, but it does not keep falling.
 * @param {SheetReading[]} series
 * @returns {SheetReading[] | undefined} its first fall
 */
function fallIn(series) {
  const known = series.filter(({ views }) => views !== null);
  const falls = known
    .slice(1)
    .flatMap((reading, place) =>
      reading.at > known[place].at && Number(reading.views) < Number(known[place].views)
        ? [[known[place], reading]]
        : [],
    );
  let [peak, lowest] = [0, 1];
  for (const { views } of known) {
    peak = Math.max(peak, Number(views));
    lowest = Math.min(lowest, peak ? Number(views) / peak : 1);
  }
  const keepsFalling = falls.length > 1 ? lowest < 0.95 : known.length <= 3 && lowest < 0.9;
  const staysDown = Number(known.at(-1)?.views) < peak / 2;
  return keepsFalling || staysDown ? falls[0] : undefined;
}

/**
 * Asks, where the counts may be gains.
 * @param {SheetReading[]} readings
 * @param {ColumnReport[]} columns
 * @param {boolean} studio whether the sheet has the form of Studio's chart
 */
export function seriesQuestions(readings, columns, studio) {
  const [from, to] = seriesOf(readings).map(fallIn).find(Boolean) ?? [];
  const views = withRole(columns, 'views');
  // Side by side, "Views 7d" and "Views 30d" are the totals on those days.
  const headed = views.length === 1 && GAINED.test(headingKey(views[0].heading ?? ''));
  if (!from && !studio && !headed) return [];
  const sign = from
    ? `The views of ${from.video} fall from ${numberInWords(Number(from.views))} in row ${from.row} to ${numberInWords(Number(to.views))} in row ${to.row}`
    : studio
      ? 'The sheet looks like a chart from YouTube Studio'
      : 'The heading of the views names a period';
  const detail = `${sign}, so these may be the views gained on each day, and not the totals so far`;
  return [question(detail, 'series', ['gained', 'totals'])];
}

/**
 * The name of the zone in which the days of gains end. Studio's are not always recognisable: its
 * "Totals.csv" is only dates and views.
 * @param {Choices} choices
 * @param {ColumnReport[]} columns
 */
export function zoneOfGains({ timezone }, columns) {
  const headedUtc = columns.some(
    ({ role, heading }) =>
      (role === 'at' || role === 'time') && /\b(?:UTC|GMT)\b/i.test(heading ?? ''),
  );
  return timezone ?? (headedUtc ? 'UTC' : STUDIO_ZONE);
}

/**
 * Refuses gains whose own offset shows that their days are not those of the zone assumed. UTC shows
 * nothing, as programs write any zone's times in it.
 * @param {DateTime[]} times as they are written
 * @param {Choices} choices
 */
export function checkOffsets(times, choices) {
  const zone = zoneOf(choices);
  const foreign = times.find((time) => ![0, zone.offset(time.toMillis())].includes(time.offset));
  if (!foreign) return;
  throw unreadable(
    `The gains are dated in ${foreign.zoneName}, so the zone in which their days end is not clear. Give it as ?timezone=, such as Europe/Berlin or UTC-5.`,
    'timezone',
  );
}

/** @param {DateTime} time its day is that of its own zone */
const dayInWords = (time) => dateInWords(String(time.toISODate()));

/**
 * Turns each day's gains into the totals at that day's end.
 * @param {SheetReading[]} gains
 * @param {Map<number, DateTime>} written each of their times, in the zone that it is written in
 * @param {Choices} choices
 * @param {(video: string) => number | null} publishedAt
 * @returns {{ readings: SheetReading[], warnings: Question[] }}
 */
export function addUpGains(gains, written, choices, publishedAt) {
  const zone = zoneOf(choices);
  /** @type {Map<number, DateTime>} */
  const days = new Map();
  // Programs write a day as a midnight, often that of UTC whichever zone the day is of.
  const labelled = [...written.values()].every((time) => time.equals(time.startOf('day')));
  for (const [at, time] of written)
    days.set(at, time.setZone(zone, { keepLocalTime: labelled }).startOf('day'));
  const ends = new Map(
    [...days].map(([at, day]) => [at, day.plus({ days: 1 }).startOf('day').toMillis()]),
  );
  /** @param {SheetReading} gain */
  const dayOf = ({ at }) => /** @type {DateTime} */ (days.get(at));

  /** @type {Question[]} */
  const warnings = [];
  /** @type {(code: string, row: number, detail: string) => unknown} */
  const warn = (code, row, detail) =>
    accepts(choices, code) ||
    warnings.push(
      warning(code, {
        detail: `${detail} Are the totals to be imported as they are?`,
        rows: [row],
        answers: [accepting('Import them as they are', code)],
      }),
    );

  const readings = seriesOf(gains).flatMap((series) => {
    const [{ video, row }] = series;
    const published = publishedAt(video);
    if (published !== null && dayOf(series[0]).toMillis() > published) {
      const day = dayInWords(DateTime.fromMillis(published, { zone }));
      warn(
        'starts_late',
        row,
        `The series of ${video} starts on ${dayInWords(dayOf(series[0]))}, after its publication on ${day}, so its totals lack the views before that, and would underpay. Export it again from ${day}.`,
      );
    }
    const steps = series.slice(1).map((gain, place) => ({
      gain,
      gap: dayOf(gain).toMillis() - Number(ends.get(series[place].at)),
    }));
    if (steps.length > 1 && steps.every(({ gap }) => gap > 0)) {
      throw unreadable(
        `No two rows of ${video} are a day apart. Gains can be added up only by day, so export them daily.`,
      );
    }
    const again = steps.find(({ gap }) => gap < 0)?.gain;
    if (again)
      warn(
        'repeated_days',
        again.row,
        `The series of ${video} has ${dayInWords(dayOf(again))} more than once, and all of its rows were added up, which overpays if they are the same views.`,
      );
    const blank = series.slice(0, -1).find(({ views }) => views === null);
    if (blank)
      warn(
        'missing_days',
        blank.row,
        `The series of ${video} has no views for ${dayInWords(dayOf(blank))}, so its later totals lack whatever was gained then.`,
      );
    const gapped = steps.find(({ gap }) => gap > 0)?.gain;
    if (gapped)
      warn(
        'missing_days',
        gapped.row,
        `The series of ${video} has no row for the day before ${dayInWords(dayOf(gapped))}, so its later totals lack whatever was gained then.`,
      );

    /** @type {Map<number, SheetReading>} */
    const totals = new Map();
    const sums = { views: 0, likes: 0, comments: 0 };
    for (const gain of series) {
      const total = { ...gain, at: Number(ends.get(gain.at)) };
      for (const count of COUNTS) {
        sums[count] += gain[count] ?? 0;
        if (gain[count] !== null) total[count] = sums[count];
      }
      totals.set(total.at, total);
    }
    return [...totals.values()];
  });
  return { readings, warnings };
}
