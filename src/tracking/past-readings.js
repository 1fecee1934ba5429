import { bearsOn } from '../deals/windows/windows.js';
import { isOnMainNetwork, networkOf } from '../networks/networks.js';
import { timeInWords } from '../platform/in-words.js';
import { groupBy } from '../platform/lists.js';
import { Problem } from '../platform/problems.js';
import { some } from '../platform/text.js';
import { DAY, iso } from '../platform/time.js';

/** @import { Counts } from '../networks/network.js' */
/** @import { Reading } from '../videos/reading-queries.js' */

/**
 * One that has no `at` is of the moment at which it is stored.
 * @typedef {Counts & { video: string, at: number, row?: number, pointer?: string }} PastReading
 */

/**
 * `skipped` are the rows that a sheet's reader has already left out.
 * @typedef {{ readings: PastReading[], skipped?: object[] }} PastReadings
 */

/** @type {(video: string, at: number) => string} */
const keyOf = (video, at) => `${video} ${at}`;

/**
 * Sorts imported readings into those to store and those to skip.
 * @param {PastReading[]} readings
 * @param {object} facts
 * @param {Set<string>} facts.held
 * @param {Reading[]} facts.stored the readings with the same videos and times
 * @param {Map<string, { deadline: number | null }[]>} facts.windows by video
 * @param {number} facts.days the retention
 * @param {{ by: string, now: number }} facts.author
 */
export function screenReadings(readings, { held, stored, windows, days, author: { by, now } }) {
  const last = new Map(readings.map((reading) => [keyOf(reading.video, reading.at), reading]));
  const existing = new Map(stored.map((row) => [keyOf(row.videoId, row.at), row]));

  /** @type {(reading: PastReading) => [code: string, reason: string] | undefined} */
  function obstacleTo(reading) {
    const key = keyOf(reading.video, reading.at);
    if (!held.has(reading.video))
      return ['untracked', 'no collection holds this video; add it first'];
    if (reading.at > now) return ['future', 'its time is in the future'];
    const isNeeded =
      !isOnMainNetwork(reading.video) ||
      windows.get(reading.video)?.some(({ deadline }) => bearsOn(reading.at, deadline));
    if (reading.at < now - days * DAY && !isNeeded)
      return [
        'too_old',
        `it is older than the ${days} days that readings are kept (RETENTION_DAYS)`,
      ];
    if (existing.get(key)?.imported === 0)
      return [
        'from_youtube',
        `a reading from ${networkOf(reading.video).label} has this very time`,
      ];
    if (last.get(key) !== reading)
      return ['duplicate', 'a later entry has the same video and time'];
  }

  const skipped = [];
  const rows = [];
  for (const reading of readings) {
    const { video, at, views, likes, comments, row, pointer } = reading;
    const [code, reason] = obstacleTo(reading) ?? [];
    // An entered count that is corrected keeps the likes and comments that it had.
    const replacing = isOnMainNetwork(video) ? undefined : existing.get(keyOf(video, at));
    if (code) skipped.push({ row, pointer, video, at: iso(at), code, reason });
    else
      rows.push({
        videoId: video,
        at,
        views,
        likes: likes ?? replacing?.likes ?? null,
        comments: comments ?? replacing?.comments ?? null,
        imported: 1,
        importedAt: now,
        importedBy: by,
      });
  }
  const replaced = rows.filter((row) => existing.has(keyOf(row.videoId, row.at))).length;
  return { rows, replaced, skipped };
}

/**
 * The time that each video's series covers. It reaches half a step beyond each end, so that the same
 * days in another time zone fall inside it, and the day before does not.
 * @param {PastReading[]} readings those that are too old to store too
 * @param {boolean} replacing whether the sender asks for that. Only then has a lone reading a span
 */
export function spansOf(readings, replacing) {
  return [...groupBy(readings, ({ video }) => video)].flatMap(([videoId, own]) => {
    const times = [...new Set(own.map(({ at }) => at))].sort((a, b) => a - b);
    if (times.length < 2)
      return replacing ? { videoId, from: times[0] - DAY / 2, to: times[0] + DAY / 2 } : [];
    const last = times.length - 1;
    /** @param {number} step */
    const half = (step) => Math.floor(Math.min(step, DAY) / 2);
    const from = times[0] - half(times[1] - times[0]);
    const to = times[last] + half(times[last] - times[last - 1]);
    return { videoId, from, to };
  });
}

/**
 * Two series of one span, mixed, would give a figure that neither holds.
 * @param {Reading[]} earlier
 */
export function askOfEarlier(earlier) {
  const [{ videoId, at }] = earlier;
  const reason = `${some(earlier.length, 'reading that was imported earlier falls', 'readings that were imported earlier fall')} in the same span, at other moments, such as that of ${videoId} on ${timeInWords(at)}. Should this import replace them, or be added beside them?`;
  const parameter = 'earlier';
  const answers = [
    { label: 'Replace them', parameter, value: 'replace' },
    { label: 'Keep them too', parameter, value: 'keep' },
  ];
  const questions = [{ code: parameter, detail: reason, parameter, answers, required: true }];
  return new Problem(
    'ambiguous_sheet',
    `${reason} Decide with ?earlier=replace or ?earlier=keep. Nothing was stored.`,
    { reason, parameter, options: ['replace', 'keep'], answers, questions },
  );
}
