import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import t from 'tap';
import { judge, readSets } from '../../bench/forecast.js';
import { DAY, HOUR } from '../../src/platform/time.js';
import { forecastSums, forecastViews, lookBackTo, pooledRange } from '../../src/videos/forecast.js';

const startedAt = Date.UTC(2026, 0, 1);
const timeOf = (day) => startedAt + Math.round(day * DAY);
const daysFrom = (first, last, step = 1) =>
  Array.from({ length: (last - first) / step + 1 }, (_, n) => first + n * step);
const steady = (day) => 100_000 * day ** 0.4;

function forecastFrom(points, deadline) {
  const latest = points.at(-1);
  const moment = lookBackTo(startedAt, latest.at);
  const neighbours = {
    before: points.findLast(({ at }) => at < moment) ?? null,
    after: points.find(({ at }) => at >= moment) ?? null,
  };
  return forecastViews({ startedAt, deadline, latest, neighbours });
}

function forecastOf(curve, days, window = 30) {
  const points = days.map((day) => ({ at: timeOf(day), views: Math.round(curve(day)) }));
  return forecastFrom(points, timeOf(window));
}

const holds = ({ low, high }, views) => low <= views && views <= high;
const widthOf = ({ low, high }) => high - low;

t.test('the range holds a steady curve, and narrows towards the deadline', async (t) => {
  const forecasts = [3, 7, 14, 21, 29].map((day) => forecastOf(steady, daysFrom(0, day)));
  t.ok(forecasts.every((forecast) => holds(forecast, steady(30))));
  const widths = forecasts.map(widthOf);
  t.strictSame(
    widths,
    widths.toSorted((a, b) => b - a),
  );
});

t.test('of two videos with the same views, the one still growing ends higher', async (t) => {
  const growing = forecastOf((day) => 1000 * day, daysFrom(0, 7));
  const spent = forecastOf((day) => 7000 * (1 - 0.3 ** day), daysFrom(0, 7));
  t.ok(growing.low > 14_000);
  t.ok(spent.high < 7500);
});

t.test('how often a video is read hardly moves its forecast', async (t) => {
  const { views } = forecastOf(steady, daysFrom(0, 14, 1 / 64));
  for (const days of [daysFrom(0, 14), daysFrom(0, 14, 3.5), daysFrom(11, 14)]) {
    t.ok(Math.abs(forecastOf(steady, days).views / views - 1) < 0.01);
  }
});

t.test('a gap in the readings widens the range', async (t) => {
  const root = (day) => 100_000 * Math.sqrt(day);
  t.ok(widthOf(forecastOf(root, [1, 14])) > 1.2 * widthOf(forecastOf(root, daysFrom(0, 14))));
});

t.test('an old video that is first read late keeps its pace', async (t) => {
  const { views } = forecastOf((day) => 1e6 + 100 * (day - 400), daysFrom(400, 403), 433);
  t.ok(Math.abs(views - (1e6 + 3300)) < 200);
});

t.test('over ten years, a video slows down', async (t) => {
  const { views } = forecastOf((day) => 1000 * day, daysFrom(0, 7), 3650);
  t.ok(views > 30_000 && views < (1000 * 3650) / 2);
});

t.test('a video with no views is expected to stay there, but may gain a few', async (t) => {
  const { views, low, high } = forecastOf(() => 0, daysFrom(0, 7));
  t.strictSame([low, views], [0, 0]);
  t.ok(high > 0 && high < 100);
});

t.test('a count that fell is expected to hold, and may recover', async (t) => {
  const { views, low, high } = forecastOf((day) => (day < 7 ? 50_000 : 48_000), daysFrom(0, 7));
  t.strictSame([low, views], [48_000, 48_000]);
  t.ok(high > 50_000);
});

t.test('there is no forecast from one reading, on the first day or past the end', async (t) => {
  t.equal(forecastOf(steady, [7]), null);
  t.equal(
    forecastOf(() => 10, [-5, 0.5]),
    null,
  );
  t.equal(forecastOf(steady, daysFrom(0, 31)), null);
});

const count = fc.oneof(fc.nat(5), fc.nat(1e6), fc.integer({ min: 0, max: 2e10 }));
const span = (min, max) => fc.integer({ min, max });
const anyForecast = fc
  .record({
    age: span(DAY, 3650 * DAY),
    left: span(1, 3650 * DAY),
    views: count,
    earlier: fc.array(fc.tuple(fc.oneof(span(1, 72 * HOUR), span(1, 4000 * DAY)), count), {
      minLength: 1,
    }),
  })
  .map(({ age, left, views, earlier }) => {
    const at = startedAt + age;
    const points = [...earlier, [0, views]].map(([ago, views]) => ({ at: at - ago, views }));
    points.sort((a, b) => a.at - b.at);
    return { latest: views, ...forecastFrom(points, at + left) };
  });

t.test('any readings give whole numbers in order, from the latest count up', async (t) => {
  const ordered = fc.property(
    anyForecast,
    ({ latest, low, views, high }) =>
      [low, views, high].every(Number.isSafeInteger) &&
      latest <= low &&
      low <= views &&
      views <= high,
  );
  t.doesNotThrow(() => fc.assert(ordered, { seed: 1, numRuns: 2000 }));
});

t.test("a pool of one video has that video's range", async (t) => {
  const same = fc.property(anyForecast, ({ latest, ...forecast }) => {
    const share = forecastSums(forecast, latest);
    const { below, above } = pooledRange(share);
    const views = latest + share.gain;
    return (
      Object.values(share).every(Number.isSafeInteger) &&
      views === forecast.views &&
      views - below === forecast.low &&
      views + above === forecast.high
    );
  });
  t.doesNotThrow(() => fc.assert(same, { seed: 1, numRuns: 2000 }));
});

t.test("a pool's errors partly cancel, and an empty pool has none", async (t) => {
  const share = forecastSums({ views: 5000, low: 4900, high: 5400 }, 4000);
  t.strictSame(pooledRange({ below: 8 * share.below, above: 8 * share.above }), {
    below: 400,
    above: 1600,
  });
  t.strictSame(pooledRange({}), { below: 0, above: 0 });
});

const folder = fileURLToPath(new URL('../../../shared/curves/', import.meta.url));
const skip = !existsSync(folder) && "the real view curves are not this project's to ship";

t.test('real videos that it was not fitted on are forecast well', { skip }, async (t) => {
  const largestErrors = { talks: { 7: 9, 14: 5.5 }, trending: { 7: 15, 14: 5.5 } };
  const sets = readSets(folder);
  for (const [name, byDay] of Object.entries(largestErrors)) {
    const { heldOut } = sets.find((set) => set.name === name);
    for (const day of [7, 14]) {
      const { medianError, inRange } = judge(heldOut, { day, window: 30 });
      t.ok(medianError <= byDay[day], `${name}, day ${day}: off by ${medianError}%`);
      t.ok(inRange >= 70 && inRange <= 90, `${name}, day ${day}: ${inRange}% in range`);
    }
  }
});
