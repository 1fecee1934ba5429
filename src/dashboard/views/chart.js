import { loadVideoIds } from '../../collections/collection-queries.js';
import { countingChangesBetween } from '../../networks/networks.js';
import { DAY, iso } from '../../platform/time.js';
import { pointsIn } from '../../reports/history.js';
import { sumReadings } from '../../videos/history-queries.js';
import { oldestReadingOf } from '../../videos/reading-queries.js';

/** @import { Queries } from '../../platform/db/database.js' */

const CHART_DAYS = 730;
const HOURLY_DAYS = 4;

/**
 * Views over time.
 * @param {Queries} db
 * @param {{ id: string, now: number }} args
 */
export async function chartData(db, { id, now }) {
  const videos = await loadVideoIds(db, id);
  const from = Math.max((await oldestReadingOf(db, videos)) ?? now, now - CHART_DAYS * DAY);
  const step = now - from <= HOURLY_DAYS * DAY ? 'hour' : 'day';
  const { items } = pointsIn({ from, to: now, step, limit: CHART_DAYS + 2 });
  const sums = await sumReadings(db, videos, items, ['views']);
  return {
    points: sums.map(({ at, views, counted }) => ({ at: iso(at), impressions: views, counted })),
    countingChanges: countingChangesBetween(from, now),
  };
}
