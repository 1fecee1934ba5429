// Fits the estimate's coefficients on half of some real channels, and judges the shipped ones on
// the other half. The CSV file has a row for each reading, with the columns channel, video,
// published, seconds, views and read.
/** @import { Coefficients, Count } from '../src/estimates/estimate.js' */
import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import {
  COEFFICIENTS,
  FEWEST_UPLOADS,
  coefficientsFor,
  estimateViews,
  levelAndSpread,
} from '../src/estimates/estimate.js';
import { usableUploads } from '../src/estimates/usable-uploads.js';
import { groupBy } from '../src/platform/lists.js';
import { DAY, floorTo } from '../src/platform/time.js';

/** @typedef {{ format: string | null, publishedAt: number, readings: Count[] }} Upload */
/** @typedef {Upload[]} Channel the oldest first */
/** @typedef {{ channel: Channel, counts: Count[], truth: number }} Case */

/** The readings are of this day, where the service estimates day 30. */
const JUDGED_DAY = 28;
/** As many as one call lists. */
const LISTED = 50;
const LONGEST_SHORT_SECONDS = 180;

/**
 * The share of uploads that should fall below each figure. The range and the floor are a little
 * cautious, since they hold less often on channels that they have not seen.
 */
const QUANTILES = { views: 0.5, low: 0.095, high: 0.905, floor: 0.045 };

const HALF_LIVES = [2, 4, 8];
const USUAL_WEIGHTS = [1, 2, 4, 8];
const DOUBTS = [1, 3, 10, 30];

/** @param {string} channel its half depends on nothing else */
const isForFitting = (channel) =>
  createHash('sha256').update(`1 uploads ${channel}`).digest()[0] < 128;

/** @param {number[]} numbers */
const average = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/**
 * @param {number[]} numbers
 * @param {number} [share]
 */
function quantile(numbers, share = 0.5) {
  const sorted = numbers.toSorted((a, b) => a - b);
  const place = share * (sorted.length - 1);
  const below = sorted[Math.floor(place)];
  return below + (place % 1) * (sorted[Math.ceil(place)] - below);
}

/** @param {number} number */
const rounded = (number) => Number(number.toFixed(2));

/**
 * @param {Record<string, string>[]} rows of one upload
 * @returns {Upload}
 */
function readUpload(rows) {
  const [{ published, seconds }] = rows;
  const publishedAt = Date.parse(published);
  const format = Number(seconds) > LONGEST_SHORT_SECONDS ? 'video' : 'short';
  const readings = rows.map(({ read, views }) => ({
    age: Date.parse(read) - floorTo(publishedAt, DAY),
    views: Number(views),
  }));
  readings.sort((a, b) => a.age - b.age);
  return { format: seconds === '' ? null : format, publishedAt, readings };
}

/**
 * @param {string} file
 * @returns {{ fitting: Channel[], heldOut: Channel[] }}
 */
export function readHalves(file) {
  /** @type {Record<string, string>[]} */
  const rows = parse(readFileSync(file), { columns: true });
  /** @type {{ fitting: Channel[], heldOut: Channel[] }} */
  const halves = { fitting: [], heldOut: [] };
  for (const [channel, own] of groupBy(rows, (row) => row.channel)) {
    const uploads = [...groupBy(own, (row) => row.video).values()].map(readUpload);
    uploads.sort((a, b) => a.publishedAt - b.publishedAt);
    halves[isForFitting(channel) ? 'fitting' : 'heldOut'].push(uploads);
  }
  return halves;
}

/**
 * @param {Upload} upload
 * @param {number} day
 */
const viewsReadOn = ({ readings }, day) => readings.find(({ age }) => age === day * DAY)?.views;

/**
 * An earlier upload's last reading by some age. It uses nothing from after that moment.
 * @param {Upload} upload
 * @param {number} age
 */
export const lastCount = ({ readings }, age) => readings.findLast((count) => count.age <= age);

/**
 * The count that a call would have given at some age, which lies between two readings. Past the
 * last reading, that one stands for it, with its own age.
 * @type {typeof lastCount}
 */
function presentCount(upload, age) {
  const before = lastCount(upload, age);
  const after = upload.readings.find((count) => count.age > age);
  if (!before || !after) return before;
  const part = Math.log(age / before.age) / Math.log(after.age / before.age);
  return { age, views: Math.round(before.views + part * (after.views - before.views)) };
}

/**
 * Each upload of a format, with what a lookup would have shown just before it was published.
 * @param {Channel[]} channels
 * @param {string} format
 * @param {typeof lastCount} [countAt]
 * @returns {Case[]}
 */
export function casesOf(channels, format, countAt = presentCount) {
  return channels.flatMap((channel) =>
    channel.flatMap((next, place) => {
      const truth = viewsReadOn(next, JUDGED_DAY);
      if (next.format !== format || truth === undefined) return [];
      const listed = channel.slice(Math.max(0, place - LISTED), place).map((upload) => {
        const count = countAt(upload, next.publishedAt - upload.publishedAt);
        return { ...upload, count, views: count?.views ?? null };
      });
      const counts = usableUploads(listed, format, next.publishedAt).flatMap(
        ({ count }) => count ?? [],
      );
      return counts.length < FEWEST_UPLOADS ? [] : { channel, counts, truth };
    }),
  );
}

/**
 * The power of age by which the median upload grew between two days.
 * @param {Upload[]} uploads
 * @param {number} from
 * @param {number} to
 */
function powerBetween(uploads, from, to) {
  const growths = uploads.map(
    (upload) => Number(viewsReadOn(upload, to)) / Number(viewsReadOn(upload, from)),
  );
  return rounded(Math.log(quantile(growths.filter(Number.isFinite))) / Math.log(to / from));
}

/** @param {Case} one */
function spreadOfCounts({ counts }) {
  const logs = counts.map(({ views }) => Math.log1p(views));
  const mean = average(logs);
  return Math.sqrt(average(logs.map((log) => (log - mean) ** 2)));
}

/**
 * Places each figure where its share of the cases falls below it. The loss is the pinball loss,
 * which is least for figures that are both right that often and close.
 * @param {Case[]} cases
 * @param {Coefficients} start
 */
function withQuantiles(cases, start) {
  const misses = cases.map(({ counts, truth }) => {
    const { level, spread } = levelAndSpread(counts, start, JUDGED_DAY);
    return { spreads: (Math.log1p(truth) - level) / spread, spread };
  });
  const fitted = { ...start };
  let loss = 0;
  for (const name of /** @type {(keyof QUANTILES)[]} */ (Object.keys(QUANTILES))) {
    const share = QUANTILES[name];
    const all = misses.map(({ spreads }) => spreads);
    fitted[name] = rounded(quantile(all, share));
    for (const { spreads, spread } of misses) {
      const error = (spreads - fitted[name]) * spread;
      loss += error * (error > 0 ? share : share - 1);
    }
  }
  return { fitted, loss };
}

/**
 * @param {Channel[]} channels
 * @param {string} format
 */
function fitFormat(channels, format) {
  /** @param {string} wanted */
  const uploadsOf = (wanted) => channels.flat().filter((upload) => upload.format === wanted);
  const cases = casesOf(channels, format);
  const measured = {
    earlyPower: powerBetween(uploadsOf(format), 7, 28),
    // Shorts were not read after four weeks, so they are taken to go on as videos do.
    latePower: powerBetween(uploadsOf('video'), 28, 168),
    usualSpread: rounded(quantile(cases.map(spreadOfCounts))),
  };
  const unplaced = { views: 0, low: 0, high: 0, floor: 0 };
  const trials = HALF_LIVES.flatMap((halfLife) =>
    USUAL_WEIGHTS.flatMap((usualWeight) =>
      DOUBTS.map((doubt) =>
        withQuantiles(cases, { ...measured, halfLife, usualWeight, doubt, ...unplaced }),
      ),
    ),
  );
  return trials.sort((a, b) => a.loss - b.loss)[0].fitted;
}

/** @param {Channel[]} channels */
export function fit(channels) {
  return { video: fitFormat(channels, 'video'), short: fitFormat(channels, 'short') };
}

/** @param {Count[]} counts */
const medianOfTen = (counts) => quantile(counts.slice(0, 10).map(({ views }) => views));

/**
 * How some coefficients do, in per cent. An error is exp(median absolute log error) − 1.
 * @param {Case[]} cases
 * @param {Coefficients} fitted
 */
export function judge(cases, fitted) {
  const results = cases.flatMap(({ counts, truth }) => {
    const estimate = estimateViews(counts, fitted, JUDGED_DAY);
    return estimate ? { ...estimate, truth, baseline: medianOfTen(counts) } : [];
  });
  /** @param {number} share */
  const percent = (share) => Number((100 * share).toFixed(1));
  /** @param {'views' | 'baseline'} guess */
  function errorOf(guess) {
    const errors = results.map((one) => Math.abs(Math.log1p(one[guess]) - Math.log1p(one.truth)));
    return percent(Math.expm1(quantile(errors)));
  }
  /** @param {(result: (typeof results)[number]) => boolean} holds */
  const shareWhere = (holds) => percent(results.filter(holds).length / results.length);
  return {
    uploads: results.length,
    channels: new Set(cases.map(({ channel }) => channel)).size,
    error: errorOf('views'),
    errorOfMedianOfTen: errorOf('baseline'),
    inRange: shareWhere(({ low, high, truth }) => low <= truth && truth <= high),
    belowFloor: shareWhere(({ floor, truth }) => truth < floor),
    highOverLow: rounded(quantile(results.map(({ low, high }) => (high + 1) / (low + 1)))),
  };
}

/**
 * @param {Channel[]} channels
 * @param {string} format
 */
function report(channels, format) {
  const cases = casesOf(channels, format);
  /** @type {(from: number, to: number) => Case[]} */
  const ofSize = (from, to) =>
    cases.filter(({ counts }) => medianOfTen(counts) >= from && medianOfTen(counts) < to);
  const groups = {
    all: cases,
    'ten or more earlier uploads': cases.filter(({ counts }) => counts.length >= 10),
    'five to nine': cases.filter(({ counts }) => counts.length < 10),
    'under 10,000 views': ofSize(0, 1e4),
    '10,000 to 100,000': ofSize(1e4, 1e5),
    '100,000 to 1,000,000': ofSize(1e5, 1e6),
    'over 1,000,000': ofSize(1e6, Infinity),
    'with no count interpolated': casesOf(channels, format, lastCount),
  };
  const rows = Object.entries(groups)
    .filter(([, group]) => group.length > 0)
    .map(([name, group]) => [name, judge(group, coefficientsFor(format))]);
  console.table(Object.fromEntries(rows));
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!process.argv[2]) {
    console.error('Usage: node bench/estimate.js <CSV file of uploads>');
    process.exit(2);
  }
  const { fitting, heldOut } = readHalves(process.argv[2]);
  for (const [format, fitted] of Object.entries(fit(fitting))) {
    console.log(
      `${format}: fitted on ${fitting.length} channels, judged on ${heldOut.length} others`,
    );
    console.table({ shipped: Object(COEFFICIENTS)[format], fitted });
    report(heldOut, format);
  }
}
