import { countingChangesBetween } from '../campaign/history.js';
import { DAY, HOUR, floorTo, iso } from '../campaign/time.js';
import { addKnown } from '../campaign/totals.js';
import { Problem } from '../problems.js';
import { loadCollection } from '../store/collections.js';
import { listReadings, oldestReadingOf, sumReadings } from '../store/readings.js';
import { loadVideos } from '../store/videos.js';
import { pageOf } from './lists.js';

/** @import { Queries } from '../store/database.js' */

/** @typedef {{ id: string, from?: number, to?: number, after?: string, limit: number, now: number }} Range */

/**
 * A point at the start of each UTC day or hour in the range, and one at its end.
 * @param {Queries} db
 * @param {Range & { step: 'day' | 'hour' }} range
 */
export async function collectionHistory(db, { id, step, after, limit, now, ...range }) {
  const { videos } = (await loadCollection(db, id)).collection;
  const stepMs = step === 'day' ? DAY : HOUR;
  const to = Math.min(range.to ?? now, now);
  const from = range.from ?? (await oldestReadingOf(db, videos)) ?? Infinity;
  const start = after === undefined ? from : Math.max(from, Number(after) + 1);

  const times = [];
  for (let at = floorTo(start - 1, stepMs) + stepMs; at < to && times.length <= limit; at += stepMs)
    times.push(at);
  if (start <= to) times.push(to);
  const { items, next } = pageOf(times, limit, (at) => at);

  return {
    items: (await sumReadings(db, videos, items)).map(
      ({ at, views, likes, comments, counted }) => ({
        at: iso(at),
        impressions: views,
        engagements: addKnown(likes, comments),
        counted,
      }),
    ),
    next,
    countingChanges: countingChangesBetween(from, to),
  };
}

/** @param {Queries} db @param {Range} range */
export async function videoHistory(db, { id, after, limit, now, ...range }) {
  const video = (await loadVideos(db, [id])).get(id);
  if (!video)
    throw new Problem(
      'video_not_found',
      `Video ${id} is not tracked. Add it to a collection first.`,
    );
  const from = range.from ?? video.oldestAt ?? now;
  const to = range.to ?? now;
  const found = await listReadings(
    db,
    id,
    after === undefined ? from : Math.max(from, Number(after) + 1),
    to,
    limit + 1,
  );
  const { items, next } = pageOf(found, limit, (reading) => reading.at);
  return {
    items: items.map(({ at, views, likes, comments, imported }) => ({
      at: iso(at),
      views,
      likes,
      comments,
      imported: imported === 1,
    })),
    next,
    countingChanges: countingChangesBetween(from, to),
  };
}
