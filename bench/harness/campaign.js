import { setTimeout as sleep } from 'node:timers/promises';
import { chunksOf } from '../../src/platform/lists.js';
import { keyText, sample } from './workload.js';

/** @import { Workload } from './workload.js' */

/** The collection in the README. */
export const THREE_VIDEOS = ['-4lB5EKS5Uk', '-jlLkTtgWUk', '1FEFpk-uIYo'];

const JSON_BODY = { 'content-type': 'application/json' };

/** @param {string} group one letter @param {string} key nine digits */
export const videoId = (group, key) => `${group}${key}A`;

/** @param {string} group @param {number} from @param {number} count */
export const videoIds = (group, from, count) =>
  Array.from({ length: count }, (_, i) => videoId(group, keyText(from + i)));

/** @param {string} key */
export const tenVideos = (key) => [...'abcdefghij'].map((group) => videoId(group, key));

/** @type {(videos: string[], each: number, more?: object) => object[]} */
export const dealsOf = (videos, each, more) =>
  chunksOf(videos, each).map((own, index) => ({
    ...{ id: `d${index}`, creator: `Creator ${index}`, videos: own },
    ...{ fee: 1000, cpm: 20, guaranteedViews: 1e12, windowDays: 3650, ...more },
  }));

/**
 * @param {string} id
 * @param {string[]} videos
 * @returns {Workload}
 */
export const putCollection = (id, videos) => ({
  method: 'PUT',
  path: `/collections/${id}`,
  headers: JSON_BODY,
  body: JSON.stringify({ videos }),
  status: 201,
  accepts: (body) => JSON.parse(body).videos.length === videos.length,
});

/**
 * A new collection from a CSV file with a deal in each row.
 * @param {number} from the number of its first video
 * @param {number} size
 * @returns {Workload}
 */
export function dealSheet(from, size) {
  const rows = videoIds('s', from, size).map(
    (id, row) =>
      `Invented Creator ${row},https://youtu.be/${id},"$1,${100 + (row % 900)}.00",${10_000 + row}`,
  );
  return {
    method: 'PUT',
    path: `/collections/sheet-${from}`,
    headers: { 'content-type': 'text/csv' },
    body: ['Creator,Link,Fee,Guaranteed views', ...rows].join('\r\n'),
    status: 201,
    accepts: (body) => JSON.parse(body).deals.length === size,
  };
}

/**
 * @param {string} id
 * @param {number} videos how many must be counted
 * @returns {Workload}
 */
export const getStats = (id, videos) => ({
  path: `/collections/${id}/stats`,
  accepts(body) {
    const stats = JSON.parse(body);
    return stats.videos.counted === videos && (videos === 0 || stats.impressions > 0);
  },
});

/**
 * Reads each of `count` seeded collections before it reads any again.
 * @param {number} count
 * @returns {Workload}
 */
export const getSeededStats = (count) => ({ ...getStats('c{n}', 10), keys: count });

/** @returns {Workload} */
export const getHealth = () => ({ path: '/health' });

/**
 * Stores the README's collection and reads it until its reply is cached.
 * @param {{ origin: string }} server
 * @param {Record<string, string>} [headers]
 */
export async function cacheThreeVideos({ origin }, headers = {}) {
  await sample(origin, {
    ...putCollection('launch', THREE_VIDEOS),
    headers: { ...JSON_BODY, ...headers },
  });
  const workload = { ...getStats('launch', THREE_VIDEOS.length), headers };
  for (let attempt = 0; attempt < 100; attempt++, await sleep(50)) {
    const reply = await sample(origin, workload);
    if (/\bhit\b/.test(reply.headers.get('cache-status') ?? '')) return { workload, reply };
  }
  throw new Error('The stats were never served from the cache.');
}

/** @type {(path: string, body: object, status?: number) => Workload} */
export const put = (path, body, status = 200) => ({
  method: 'PUT',
  path,
  body: JSON.stringify(body),
  status,
});

/** Every video is read once, and none again during a run. No reply is cached. */
export const NO_REFRESH = { DAILY_QUOTA: '1000000', REFRESH_SECONDS: '604800', CACHE_MB: '0' };

/** @param {string} origin @param {string} id */
export async function untilRead(origin, id) {
  for (const deadline = Date.now() + 600_000; Date.now() < deadline; await sleep(250)) {
    const { videos } = await (await fetch(`${origin}/collections/${id}/stats`)).json();
    if (videos?.pending === 0) return;
  }
  throw new Error(`The videos of ${id} were not read in ten minutes.`);
}

/** With both cores busy, compiling a write's code takes several seconds. */
export const WRITING = { connections: 300, warmUpSeconds: 6 };
