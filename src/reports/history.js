import { loadVideoIds } from '../collections/collection-queries.js';
import { countingChangesOf, isOnMainNetwork, networkOf } from '../networks/networks.js';
import { pageOf } from '../platform/http/paging.js';
import { Problem } from '../platform/problems.js';
import { DAY, HOUR, floorTo, iso } from '../platform/time.js';
import { addKnown } from '../videos/counts.js';
import { sumReadings } from '../videos/history-queries.js';
import { showEntry } from '../videos/other-posts.js';
import { listReadings, oldestReadingOf } from '../videos/reading-queries.js';
import { loadVideos } from '../videos/video-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { PageRequest } from './lists.js' */

/** @typedef {PageRequest & { from?: number, to?: number }} HistoryRequest */

/**
 * A point at the start of each UTC day or hour in the range, and one at its end.
 * @param {{ from: number, to: number, step: 'day' | 'hour' } & Paging} range
 */
export function pointsIn({ from, to, step, after, limit }) {
  const stepMs = step === 'day' ? DAY : HOUR;
  const start = after === undefined ? from : Math.max(from, Number(after) + 1);

  const times = [];
  for (let at = floorTo(start - 1, stepMs) + stepMs; at < to && times.length <= limit; at += stepMs)
    times.push(at);
  if (start <= to) times.push(to);
  return pageOf(times, limit, (at) => at);
}

/**
 * @param {Queries} db
 * @param {HistoryRequest & { step: 'day' | 'hour', network?: string }} range
 */
export async function collectionHistory(db, { id, now, network, ...range }) {
  const all = await loadVideoIds(db, id);
  const videos = network ? all.filter((video) => networkOf(video).name === network) : all;
  const to = Math.min(range.to ?? now, now);
  const from = range.from ?? (await oldestReadingOf(db, videos)) ?? Infinity;
  const { items, next } = pointsIn({ ...range, from, to });

  return {
    items: (await sumReadings(db, videos, items, ['views', 'likes', 'comments'])).map(
      ({ at, views, likes, comments, counted }) => ({
        at: iso(at),
        impressions: views,
        engagements: addKnown(likes, comments),
        counted,
      }),
    ),
    next,
    countingChanges: countingChangesOf(videos, from, to),
  };
}

/**
 * @param {Queries} db
 * @param {HistoryRequest} range
 */
export async function videoHistory(db, { id, after, limit, now, ...range }) {
  const video = (await loadVideos(db, [id])).get(id);
  if (!video)
    throw new Problem(
      'video_not_found',
      `Video ${id} is not tracked. Add it to a collection first.`,
    );
  const from = range.from ?? video.oldestAt ?? now;
  const to = range.to ?? now;
  // Readings that deals keep as evidence can be older than `oldestAt`.
  const start = Math.max(range.from ?? 0, after === undefined ? 0 : Number(after) + 1);
  const found = await listReadings(db, id, { from: start, to, limit: limit + 1 });
  const { items, next } = pageOf(found, limit, (reading) => reading.at);
  return {
    items: items.map(({ at, views, likes, comments, imported, importedAt, importedBy }) => ({
      at: iso(at),
      views,
      likes,
      comments,
      imported: imported === 1,
      entered:
        imported && !isOnMainNetwork(id)
          ? showEntry({ enteredAt: Number(importedAt), enteredBy: importedBy ?? null })
          : null,
    })),
    next,
    countingChanges: countingChangesOf([id], from, to),
  };
}
