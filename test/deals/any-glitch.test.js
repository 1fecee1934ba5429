// Whatever one short glitch does to the readings, a window's figure stays near the truth.
import fc from 'fast-check';
import t from 'tap';
import { soundFigure, spanToJudge } from '../../src/deals/windows/sound-figures.js';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';
import { viewsAt } from '../../src/videos/milestones.js';

const video = { startedAt: 0, checkedAt: 0, goneAt: null, purgedFrom: null };

const cases = fc.record({
  windowDays: fc.constantFrom(7, 14, 30),
  every: fc.constantFrom(5 * MINUTE, 20 * MINUTE, HOUR),
  finalViews: fc.integer({ min: 50_000, max: 50_000_000 }),
  burstDays: fc.integer({ min: 1, max: 4 }),
  startsAfter: fc.integer({ min: -30 * 60, max: 60 }).map((minutes) => minutes * MINUTE),
  lasts: fc.integer({ min: 4, max: 8 * 60 }).map((minutes) => minutes * MINUTE),
  factor: fc.constantFrom(0, 0.003, 0.5, 0.8, 1.25, 2, 9),
});

t.test('a glitch of up to eight hours never decides a figure, and never flags it', async (t) => {
  const holds = fc.property(cases, ({ windowDays, every, finalViews, burstDays, ...glitch }) => {
    const deadline = windowDays * DAY;
    const truthAt = (at) => Math.round((finalViews * at) / (at + burstDays * DAY));
    const from = deadline + glitch.startsAfter;
    const all = Array.from({ length: (4.5 * DAY) / every }, (_, step) => {
      const at = deadline - 3 * DAY + step * every;
      const factor = at >= from && at < from + glitch.lasts ? glitch.factor : 1;
      return { at, views: Math.round(truthAt(at) * factor) };
    });
    const neighbours = {
      before: all.findLast(({ at }) => at < deadline),
      after: all.find(({ at }) => at >= deadline),
    };
    const now = all.at(-1).at;
    const closing = { deadline, video, figure: viewsAt(deadline, neighbours, video, now) };
    const points = all.filter(({ at }) => at >= spanToJudge(closing).from);
    const { views, jumped } = soundFigure(closing, points, now);
    return !jumped && Math.abs(views / truthAt(deadline) - 1) < 0.01;
  });
  t.doesNotThrow(() => fc.assert(holds, { seed: 1, numRuns: 400 }));
});
