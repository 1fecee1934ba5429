import { DAY, HOUR, floorTo } from './time.js';

/** Readings younger than this are all kept. */
export const THIN_AFTER = 2 * DAY;
const DAILY_AFTER = 14 * DAY;

/** @typedef {{ at: number, views: number | null, imported: number, goneAt?: number | null }} Stored */

/**
 * The readings that thinning drops: all but the last of each hour, and later of each day. It
 * spares the first, imported ones, the last before an outage, both sides of each of `moments`,
 * and both sides of a fall in views.
 * @param {Stored[]} readings oldest first
 * @param {number[]} moments milestones and deadlines
 * @param {number} now
 * @returns {number[]} their times
 */
export function thinnedOut(readings, moments, now) {
  const counted = readings.filter((reading) => reading.views !== null);
  const spared = new Set([readings[0], readings.at(-1), counted.at(-1)]);
  counted.forEach((after, index) => {
    const before = counted[index - 1];
    const fell = before && Number(after.views) < Number(before.views);
    const straddles = moments.some(
      (moment) => (before?.at ?? -Infinity) < moment && moment <= after.at,
    );
    if (fell || straddles) spared.add(before).add(after);
  });
  return readings
    .filter((reading, index) => {
      const age = now - reading.at;
      if (age < THIN_AFTER || spared.has(reading) || reading.imported || reading.goneAt)
        return false;
      // A step's value is the last reading at or before its end, so steps include their end.
      const step = age < DAILY_AFTER ? HOUR : DAY;
      return floorTo(reading.at - 1, step) === floorTo(readings[index + 1].at - 1, step);
    })
    .map((reading) => reading.at);
}

/** YouTube has announced only roughly when some changes took effect, hence a range of days. */
const countingChanges = [
  {
    from: '2025-03-31',
    to: '2025-03-31',
    change: 'A Short counts a view each time it starts or replays.',
  },
  {
    from: '2026-08-20',
    to: '2026-08-31',
    change: 'Every format counts a view from the first frame.',
  },
  {
    from: '2026-11-16',
    to: '2026-11-16',
    change: 'People watching together on a TV reportedly each count.',
  },
];

/** @type {(from: number, to: number) => typeof countingChanges} */
export const countingChangesBetween = (from, to) =>
  countingChanges.filter(
    (entry) => from < Date.parse(entry.to) + DAY && to >= Date.parse(entry.from),
  );
