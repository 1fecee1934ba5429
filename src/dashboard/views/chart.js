import { loadVideoIds } from '../../collections/collection-queries.js';
import { NETWORKS, countingChangesOf, networkOf } from '../../networks/networks.js';
import { groupBy } from '../../platform/lists.js';
import { DAY, iso } from '../../platform/time.js';
import { pointsIn } from '../../reports/history.js';
import { retentionDays } from '../../tracking/retention-queries.js';
import { addKnown } from '../../videos/counts.js';
import { sumReadings } from '../../videos/history-queries.js';
import { oldestReadingOf, undroppedSince } from '../../videos/reading-queries.js';

/** @import { Queries } from '../../platform/db/database.js' */

const CHART_DAYS = 730;
const HOURLY_DAYS = 4;

/**
 * Entered counts outlive the others, and alone they would draw a line that is far too low. So the chart
 * starts where retention has cut, and no later for a post that was long gone and has come back.
 * @type {(db: Queries, videos: string[], now: number) => Promise<number>}
 */
async function startOf(db, videos, now) {
  const first = (await oldestReadingOf(db, videos)) ?? now;
  const since = await undroppedSince(db, videos);
  if (since === null) return first;
  const cut = now - Number(await retentionDays(db)) * DAY;
  return Math.max(first, Math.min(since, cut + DAY));
}

/**
 * Views over time, together and on each network.
 * @param {Queries} db
 * @param {{ id: string, now: number }} args
 */
export async function chartData(db, { id, now }) {
  const videos = await loadVideoIds(db, id);
  const from = Math.max(await startOf(db, videos, now), now - CHART_DAYS * DAY);
  const step = now - from <= HOURLY_DAYS * DAY ? 'hour' : 'day';
  const { items } = pointsIn({ from, to: now, step, limit: CHART_DAYS + 2 });
  const byNetwork = groupBy(videos, networkOf);
  /** @type {{ label: string, sums: { views: number | null, counted: number }[] }[]} */
  const lines = [];
  for (const network of NETWORKS.filter((one) => byNetwork.has(one))) {
    const sums = await sumReadings(db, byNetwork.get(network) ?? [], items, ['views']);
    lines.push({ label: network.label, sums });
  }
  const points = items.map((at, place) => {
    const own = lines.map(({ sums }) => sums[place]);
    return {
      at: iso(at),
      impressions: own.map(({ views }) => views).reduce(addKnown, videos.length === 0 ? 0 : null),
      counted: own.reduce((sum, { counted }) => sum + counted, 0),
    };
  });
  const networks = lines.map(({ label, sums }) => ({
    label,
    impressions: sums.map(({ views }) => views),
  }));
  return {
    points,
    countingChanges: countingChangesOf(videos, from, now),
    ...(networks.length > 1 && { networks }),
  };
}
