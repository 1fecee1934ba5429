import { chunksOf } from '../platform/lists.js';
import { onMainNetwork } from './video-queries.js';

/** @import { Counts } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */

const VIDEOS_PER_QUERY = 50;

/** Stands for a count that a reading leaves as it was. One that a network hides is null. */
const LEFT_OUT = -1;

/**
 * An imported reading leaves out what it does not know. Off the main network, so does any reading
 * with no views, since those may have been entered.
 * @param {keyof Counts} name
 */
const countOf = (name) =>
  `COALESCE(${name}, CASE WHEN imported = 1${name === 'views' ? ` OR NOT (${onMainNetwork('m.value')})` : ''} THEN ${LEFT_OUT} END) AS ${name}`;

/**
 * For each video, its readings' times and then each count, as JSON lists: those cost far less than a
 * row for each reading. They begin with the last one by the first time that leaves nothing out.
 * @param {(keyof Counts)[]} counts
 */
const seriesSql = (counts) => `
  SELECT (SELECT CAST(json_array(${['at', ...counts].map((name) => `json_group_array(r.${name})`)}) AS TEXT)
    FROM (SELECT at, ${counts.map(countOf)}
      FROM readings WHERE video_id = m.value AND at <= ? AND at >= COALESCE((SELECT n.at FROM readings n
        WHERE n.video_id = m.value AND n.at <= ? AND n.imported = 0
          AND (n.views IS NOT NULL OR ${onMainNetwork('m.value')}) ORDER BY n.at DESC LIMIT 1), ${Number.MIN_SAFE_INTEGER})
      ORDER BY at) r) AS series
  FROM TEXTS[?] m`;

/**
 * Adds one video's count at each time to the sums, carried forward from its last reading.
 * @param {(number | null)[]} sums
 * @param {number[]} times
 * @param {number[]} readAt
 * @param {(number | null)[]} values
 */
function addSeries(sums, times, readAt, values) {
  let [next, value] = [0, /** @type {number | null} */ (null)];
  for (let point = 0; point < times.length; point++) {
    for (; next < readAt.length && readAt[next] <= times[point]; next++)
      if (values[next] !== LEFT_OUT) value = values[next];
    if (value !== null) sums[point] = (sums[point] ?? 0) + value;
  }
}

/**
 * Some of the videos' counts, summed at each time, and how many videos had been read by then.
 * @template {keyof Counts} Count
 * @param {Queries} db
 * @param {string[]} ids
 * @param {number[]} times in order
 * @param {Count[]} counts
 */
export async function sumReadings(db, ids, times, counts) {
  const sums = counts.map(() => times.map(() => (ids.length === 0 ? 0 : null)));
  const counted = times.map(() => 0);
  for (const chunk of times.length > 0 ? chunksOf(ids.toSorted(), VIDEOS_PER_QUERY) : []) {
    /** @type {{ series: string }[]} */
    const rows = await db.all(seriesSql(counts), times.at(-1), times[0], JSON.stringify(chunk));
    for (const { series } of rows) {
      const [readAt, ...values] = /** @type {number[][]} */ (JSON.parse(series));
      if (!readAt?.length) continue;
      values.forEach((own, index) => addSeries(sums[index], times, readAt, own));
      for (let point = times.length - 1; times[point] >= readAt[0]; point--) counted[point]++;
    }
  }
  return times.map((at, point) => ({
    at,
    counted: counted[point],
    .../** @type {Pick<Counts, Count>} */ (
      Object.fromEntries(counts.map((name, index) => [name, sums[index][point]]))
    ),
  }));
}
