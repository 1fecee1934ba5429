import { existsSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import fc from 'fast-check';
import t from 'tap';
import { casesOf, fit, judge, lastCount, readHalves } from '../../bench/estimate.js';
import { ACCURACY } from '../../src/estimates/accuracy.js';
import { COEFFICIENTS, estimateViews, viewsOnDay } from '../../src/estimates/estimate.js';
import { usableUploads } from '../../src/estimates/usable-uploads.js';
import { DAY } from '../../src/platform/time.js';

const { video } = COEFFICIENTS;
const estimateOf = (views, days = 30) =>
  estimateViews(
    views.map((count) => ({ age: days * DAY, views: count })),
    video,
  );
const alike = (count, views) => Array(count).fill(views);
const widthOf = ({ low, high }) => high / low;

t.test('five uploads give an estimate, and four give none', async (t) => {
  t.equal(estimateOf(alike(4, 1000)), null);
  const { low, high } = estimateOf(alike(5, 1000));
  t.ok(low < 1000 && 1000 < high);
});

t.test('the same views count for more on younger uploads', async (t) => {
  t.equal(viewsOnDay({ age: 30 * DAY, views: 1000 }, video), 1000);
  t.equal(viewsOnDay({ age: 7 * DAY, views: 1000 }, video, 28), 1000 / 0.25 ** video.earlyPower);
  const [young, old] = [7, 168].map((days) => estimateOf(alike(10, 1000), days).views);
  t.ok(young > 1000 && old < 1000);
});

t.test('the latest uploads weigh most', async (t) => {
  const rising = [...alike(5, 2000), ...alike(5, 1000)];
  t.ok(estimateOf(rising).views > 1.25 * estimateOf(rising.toReversed()).views);
});

t.test('one hit or flop moves the estimate little', async (t) => {
  const usual = estimateOf(alike(20, 10_000)).views;
  for (const odd of [100, 1e6]) {
    const { views } = estimateOf(alike(20, 10_000).with(2, odd));
    t.ok(views > usual / 1.5 && views < usual * 1.5, `${views} beside an upload of ${odd}`);
  }
});

t.test('the range is wider for an uneven channel, and with few uploads', async (t) => {
  const steady = widthOf(estimateOf(alike(20, 10_000)));
  t.ok(widthOf(estimateOf(alike(10, [2000, 50_000]).flat())) > 2 * steady);
  t.ok(widthOf(estimateOf(alike(5, 10_000))) > steady);
});

t.test('a channel that hardly anyone watches can guarantee nothing', async (t) => {
  t.hasStrict(estimateOf(alike(10, 1)), { views: 1, floor: 0 });
});

t.test('the figures are whole numbers in order, whatever the counts', async (t) => {
  const count = fc.record({
    age: fc.integer({ min: 7 * DAY, max: 365 * DAY }),
    views: fc.oneof(fc.nat(10), fc.integer({ min: 0, max: 1e10 })),
  });
  const counts = fc.array(count, { minLength: 5, maxLength: 20 });
  const isInOrder = (given, fitted) => {
    const { floor, low, views, high } = estimateViews(given, fitted);
    const areCounts = [floor, low, views, high].every(Number.isSafeInteger);
    return areCounts && floor >= 0 && floor <= low && low <= views && views <= high;
  };
  const formats = fc.constantFrom(...Object.values(COEFFICIENTS));
  t.doesNotThrow(() => fc.assert(fc.property(counts, formats, isInOrder), { seed: 1 }));
  const extreme = [1e10, 0, 1e10, 0, 1e10].map((views) => ({ age: 7 * DAY, views }));
  t.ok(isInOrder(extreme, COEFFICIENTS.short));
});

t.test('it rests on the latest twenty, from a week to a year old', async (t) => {
  const agesUsed = (days) => {
    const uploads = days.map((age) => ({
      format: 'video',
      publishedAt: -age * DAY,
      views: 1,
      age,
    }));
    return usableUploads(uploads, 'video', 0).map(({ age }) => age);
  };
  t.strictSame(agesUsed([365.1, 365, 6.9, 7]), [7, 365]);
  const many = Array.from({ length: 30 }, (_, place) => 10 + place);
  t.strictSame(agesUsed(many.toReversed()), many.slice(0, 20));
});

const file = fileURLToPath(new URL('../../../shared/uploads/uploads.csv', import.meta.url));
const skip = !existsSync(file) && "the real uploads are not this project's to ship";

t.test('real channels that it was not fitted on are estimated well', { skip }, async (t) => {
  const { fitting, heldOut } = readHalves(file);
  t.strictSame(fit(fitting), COEFFICIENTS, 'the shipped coefficients are the fitted ones');
  for (const [format, fitted] of Object.entries(COEFFICIENTS)) {
    const judged = judge(casesOf(heldOut, format), fitted);
    t.hasStrict(judged, ACCURACY[format], 'the page gives the measured figures');
    const uninterpolated = judge(casesOf(heldOut, format, lastCount), fitted);
    for (const { error, errorOfMedianOfTen, inRange, belowFloor } of [judged, uninterpolated]) {
      t.ok(error <= errorOfMedianOfTen, `${format}: off by ${error}%`);
      t.ok(inRange >= 77 && inRange <= 85, `${format}: ${inRange}% in range`);
      t.ok(belowFloor <= 7, `${format}: ${belowFloor}% under the floor`);
    }
  }
});
