// Fits the forecast's coefficients on half of some real view curves, and judges the shipped ones
// on the other half. The folder holds CSV files with the columns video, channel, hours and views.
/** @import { Coefficients, Forecast } from '../src/videos/forecast.js' */
/** @import { Point } from '../src/videos/milestones.js' */
import { createHash } from 'node:crypto';
import { readFileSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'csv-parse/sync';
import { DAY, HOUR } from '../src/platform/time.js';
import {
  COEFFICIENTS,
  forecastSums,
  forecastViews,
  lookBackTo,
  pooledRange,
} from '../src/videos/forecast.js';
import { viewsAt } from '../src/videos/milestones.js';

/** @typedef {Point[]} Curve a video's readings, timed from its publication */
/** @typedef {{ name: string, fitting: Curve[], heldOut: Curve[] }} CurveSet */
/** @typedef {{ video: Parameters<typeof forecastViews>[0], truth: number }} Case */
/** @typedef {Forecast & { truth: number }} Result */
/**
 * A forecast on `day` of a `window`, with no readings between the days in `unread`, for deals of
 * `pool` videos.
 * @typedef {{ day: number, window: number, unread?: [number, number], pool?: number }} Trial
 */

const SEED = 1;
const POOLS = 1000;

/** @type {Trial[]} */
const MONTHS = [3, 7, 14, 21].map((day) => ({ day, window: 30 }));
/** @type {Trial[]} */
const SINGLES = [
  ...MONTHS,
  { day: 27, window: 30 },
  { day: 4, window: 7 },
  { day: 7, window: 14 },
  { day: 13, window: 30, unread: [0, 10] },
  { day: 23, window: 30, unread: [0, 20] },
  { day: 14, window: 30, unread: [7, 13.5] },
  { day: 14, window: 30, unread: [2, 13.5] },
];
/** @type {Trial[]} */
const POOLED = [7, 14].flatMap((day) => [2, 5, 10].map((pool) => ({ day, window: 30, pool })));

/** @param {string} key gives a number in [0, 1) that depends on nothing else */
const draw = (key) =>
  createHash('sha256').update(`${SEED} ${key}`).digest().readUInt32BE() / 2 ** 32;

/** @param {number[]} numbers */
const mean = (numbers) => numbers.reduce((sum, number) => sum + number, 0) / numbers.length;

/**
 * Each file's curves in two halves. A channel stays in one half, unless it is the only channel.
 * @param {string} folder
 * @returns {CurveSet[]}
 */
export function readSets(folder) {
  const files = readdirSync(folder).filter((file) => file.endsWith('.csv'));
  return files.map((file) => {
    const name = basename(file, '.csv');
    /** @type {Record<string, string>[]} */
    const rows = parse(readFileSync(join(folder, file)), { columns: true });
    const unit = rows.every((row) => row.channel === rows[0].channel) ? 'video' : 'channel';
    /** @type {Map<string, Curve>[]} */
    const [fitting, heldOut] = [new Map(), new Map()];
    for (const row of rows) {
      const half = draw(`${name} ${row[unit]}`) < 0.5 ? fitting : heldOut;
      const point = { at: Math.round(Number(row.hours) * HOUR), views: Number(row.views) };
      half.set(row.video, [...(half.get(row.video) ?? []), point]);
    }
    return { name, fitting: [...fitting.values()], heldOut: [...heldOut.values()] };
  });
}

/**
 * @param {Curve} curve
 * @param {number} moment
 */
function neighboursOf(curve, moment) {
  return {
    before: curve.findLast(({ at }) => at < moment) ?? null,
    after: curve.find(({ at }) => at >= moment) ?? null,
  };
}

/**
 * A forecast is made at the reading nearest to the trial's day. A video is left out if it has none
 * within half a day, if its readings by then span less than a day, or if its views at the
 * deadline are unknown.
 * @param {Curve[]} curves
 * @param {Trial} trial
 * @returns {Case[]}
 */
function casesOf(curves, { day, window, unread: [from, to] = [0, 0] }) {
  const deadline = window * DAY;
  /** @param {Point} point */
  const distance = ({ at }) => Math.abs(at - day * DAY);
  return curves.flatMap((curve) => {
    const video = { goneAt: null, purgedFrom: null };
    const truth = viewsAt(deadline, neighboursOf(curve, deadline), video, Infinity).views;
    const read = curve.filter(({ at }) => at < from * DAY || at >= to * DAY);
    const [latest] = read.toSorted((a, b) => distance(a) - distance(b));
    if (!truth || !latest || distance(latest) > DAY / 2) return [];
    if (latest.at - read[0].at < DAY) return [];
    const known = read.filter(({ at }) => at <= latest.at);
    const neighbours = neighboursOf(known, lookBackTo(0, latest.at));
    return [{ video: { startedAt: 0, deadline, latest, neighbours }, truth }];
  });
}

/**
 * A trial's deals, each as a list of indexes into its cases.
 * @param {Case[]} cases
 * @param {Trial} trial
 */
function dealsOf(cases, { pool }) {
  if (!pool) return cases.map((_, index) => [index]);
  return Array.from({ length: POOLS }, (_, deal) => {
    /** @type {Set<number>} */
    const picked = new Set();
    for (let n = 0; picked.size < Math.min(pool, cases.length); n++) {
      picked.add(Math.floor(draw(`${pool} ${deal} ${n}`) * cases.length));
    }
    return [...picked];
  });
}

/**
 * @param {Curve[]} curves
 * @param {Trial} trial
 * @returns {(fitted?: Coefficients) => Result[]}
 */
function prepareTrial(curves, trial) {
  const cases = casesOf(curves, trial);
  const deals = dealsOf(cases, trial);
  return (fitted) => {
    const shares = cases.map(({ video }) => {
      const forecast = forecastViews(video, fitted);
      if (!forecast) throw new Error(`A video has no forecast on day ${trial.day}.`);
      return forecastSums(forecast, video.latest.views);
    });
    return deals.map((deal) => {
      const sums = { views: 0, truth: 0, below: 0, above: 0 };
      for (const index of deal) {
        sums.views += cases[index].video.latest.views + shares[index].gain;
        sums.truth += cases[index].truth;
        sums.below += shares[index].below;
        sums.above += shares[index].above;
      }
      const { views, truth } = sums;
      const { below, above } = pooledRange(sums);
      return { views, low: views - below, high: views + above, truth };
    });
  };
}

/**
 * The loss that is least when `views` is that quantile of the truth.
 * @param {number} quantile
 * @param {number} views
 * @param {number} truth
 */
function pinballLoss(quantile, views, truth) {
  const error = Math.log((truth + 1) / (views + 1));
  return error * (error > 0 ? quantile : quantile - 1);
}

/**
 * Moves some coefficients, in ever smaller steps, while that lowers the loss. Each set and trial
 * has the same weight, whatever its size and the size of its errors.
 * @param {Coefficients} start
 * @param {(keyof Coefficients)[]} names
 * @param {ReturnType<typeof prepareTrial>[]} trials
 * @param {(result: Result) => number} lossOf
 */
function descend(start, names, trials, lossOf) {
  /** @param {Coefficients} fitted */
  const score = (fitted) => mean(trials.map((run) => Math.log(mean(run(fitted).map(lossOf)))));
  // Coefficients trade off against each other, so they also move in pairs.
  const moves = names.flatMap((first, index) =>
    names
      .slice(index)
      .flatMap((second) =>
        [-1, 1].flatMap((a) => [-1, 1].map((b) => ({ [first]: a, [second]: b }))),
      ),
  );
  let best = { fitted: start, loss: score(start) };
  for (let step = 0.16; step >= 0.01;) {
    const previous = best;
    for (const move of moves) {
      const fitted = { ...best.fitted };
      for (const name of names) {
        fitted[name] = Number((fitted[name] + step * (move[name] ?? 0)).toFixed(2));
      }
      const loss = score(fitted);
      if (loss < best.loss) best = { fitted, loss };
    }
    if (best === previous) step /= 2;
  }
  return best.fitted;
}

/** @param {CurveSet[]} sets */
export function fit(sets) {
  /** @param {Trial[]} trials */
  const prepare = (trials) =>
    sets.flatMap(({ fitting }) => trials.map((trial) => prepareTrial(fitting, trial)));
  /** @param {Result} result */
  const medianLoss = ({ views, truth }) => pinballLoss(0.5, views, truth);
  // A little wider than 80%, since a range holds less often on videos that it has not seen.
  /** @param {Result} result */
  const rangeLoss = ({ low, high, truth }) =>
    pinballLoss(0.09, low, truth) + pinballLoss(0.91, high, truth);

  const powers = { power: 0, powerByMomentum: 1, powerByAge: 0, highestPower: 0.7 };
  const spreads = { spread: 0.3, spreadByHorizon: 0.3, spreadByGap: 0 };
  /** @param {Partial<Coefficients>} group */
  const namesOf = (group) => /** @type {(keyof Coefficients)[]} */ (Object.keys(group));
  const fitted = descend({ ...powers, ...spreads }, namesOf(powers), prepare(MONTHS), medianLoss);
  return descend(fitted, namesOf(spreads), prepare(SINGLES), rangeLoss);
}

/**
 * How the shipped coefficients do, in per cent.
 * @param {Curve[]} curves
 * @param {Trial} trial
 */
export function judge(curves, trial) {
  const results = prepareTrial(curves, trial)();
  const errors = results.map(({ views, truth }) => Math.abs(views / truth - 1));
  errors.sort((a, b) => a - b);
  const middle = (errors.length - 1) / 2;
  /** @param {number[]} numbers */
  const percent = (numbers) => Number((100 * mean(numbers)).toFixed(1));
  return {
    deals: results.length,
    medianError: percent([errors[Math.floor(middle)], errors[Math.ceil(middle)]]),
    inRange: percent(results.map(({ low, high, truth }) => Number(low <= truth && truth <= high))),
    aboveHigh: percent(results.map(({ high, truth }) => Number(truth > high))),
  };
}

/** @param {Trial} trial */
function describe({ day, window, unread, pool }) {
  const parts = [unread && `unread ${unread.join(' to ')}`, pool && `${pool} videos`];
  return [`day ${day} of ${window}`, ...parts].filter(Boolean).join(', ');
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  if (!process.argv[2]) {
    console.error('Usage: node bench/forecast.js <folder of curves>');
    process.exit(2);
  }
  const sets = readSets(process.argv[2]);
  console.table({ shipped: COEFFICIENTS, fitted: fit(sets) });
  for (const { name, fitting, heldOut } of sets) {
    console.log(`${name}: fitted on ${fitting.length} videos, judged on ${heldOut.length} others`);
    const rows = [...SINGLES, ...POOLED].map((trial) => [describe(trial), judge(heldOut, trial)]);
    console.table(Object.fromEntries(rows));
  }
}
