// Counts the real videos whose deal would be held back or flagged for its views. The folder is as
// for bench/forecast.js. Between a curve's own readings, the counts lie on a straight line.
import { fileURLToPath } from 'node:url';
import { soundFigure } from '../src/deals/windows/sound-figures.js';
import { DAY, HOUR, MINUTE } from '../src/platform/time.js';
import { viewsAt } from '../src/videos/milestones.js';
import { readSets } from './forecast.js';

/** @import { Point } from '../src/videos/milestones.js' */

const VIDEO = { startedAt: 0, checkedAt: 0, goneAt: null, purgedFrom: null };

/** @type {(curve: Point[], at: number) => Point[]} none outside the curve */
function readingOf(curve, at) {
  const place = curve.findIndex((point) => point.at >= at);
  if (place < 1) return [];
  const [before, after] = curve.slice(place - 1);
  const share = (at - before.at) / (after.at - before.at);
  return [{ at, views: Math.round(before.views + (after.views - before.views) * share) }];
}

/** @type {(curve: Point[], closing: Point, every: number) => boolean} */
function isHeld(curve, closing, every) {
  const deadline = closing.at;
  const earlier = Array.from({ length: Math.ceil((3 * DAY) / every) }, (_, step) =>
    readingOf(curve, deadline - (step + 1) * every),
  )
    .flat()
    .reverse();
  const neighbours = { before: earlier.at(-1) ?? null, after: closing };
  const window = { deadline, figure: viewsAt(deadline, neighbours, VIDEO, deadline), video: VIDEO };
  return soundFigure(window, [...earlier, closing], deadline).basis === 'pending';
}

/**
 * For each set: its `videos` that reach the deadline, those that are `held` there, and the others
 * that have `fallen` by over 5% at a later reading.
 * @param {string} folder
 * @param {number} windowDays
 * @param {number} every the time between readings
 */
export function judgeClosings(folder, windowDays, every) {
  const deadline = windowDays * DAY;
  return readSets(folder).map(({ name, fitting, heldOut }) => {
    const fates = [...fitting, ...heldOut].flatMap((curve) =>
      readingOf(curve, deadline).map((closing) => {
        if (isHeld(curve, closing, every)) return 'held';
        const later = curve.filter(({ at }) => at > deadline);
        return later.some(({ views }) => views < 0.95 * closing.views) ? 'fallen' : 'clear';
      }),
    );
    /** @param {string} wanted */
    const count = (wanted) => fates.filter((fate) => fate === wanted).length;
    return { name, videos: fates.length, held: count('held'), fallen: count('fallen') };
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!process.argv[2]) {
    console.error('Usage: node bench/closings.js <folder of curves>');
    process.exit(2);
  }
  const rows = [30, 14, 7, 3, 2].flatMap((windowDays) =>
    [5 * MINUTE, 8 * HOUR, DAY].flatMap((every) =>
      judgeClosings(process.argv[2], windowDays, every).map((set) => ({
        windowDays,
        everyMinutes: every / MINUTE,
        ...set,
      })),
    ),
  );
  console.table(rows);
}
