// What a channel's next upload is likely to get, from the counts of its latest ones.
import { DAY } from '../platform/time.js';

/** @typedef {{ age: number, views: number }} Count an upload's views, and its age at that time */

/**
 * `low` to `high` is an 80% interval, and `floor` is reached 19 times in 20.
 * @typedef {{ views: number, low: number, high: number, floor: number }} Estimate
 */

/**
 * @typedef {object} Coefficients
 * @property {number} earlyPower views grow as this power of age in the first four weeks
 * @property {number} latePower and as this one afterwards
 * @property {number} halfLife an upload weighs half as much as the one that came this many later
 * @property {number} usualSpread the deviation of a usual channel's logarithms of views
 * @property {number} usualWeight how many of the channel's own uploads that counts for
 * @property {number} doubt with this many uploads, chance doubles the variance; with more, it adds less
 * @property {number} views this and the next three are in spreads from the channel's level
 * @property {number} low
 * @property {number} high
 * @property {number} floor
 */

/**
 * Fitted by bench/estimate.js, on the uploads that docs/estimates.md describes.
 * @type {{ video: Coefficients, short: Coefficients }}
 */
export const COEFFICIENTS = {
  video: {
    earlyPower: 0.2,
    latePower: 0.15,
    usualSpread: 0.46,
    halfLife: 4,
    usualWeight: 4,
    doubt: 10,
    views: -0.15,
    low: -1.03,
    high: 1.05,
    floor: -1.4,
  },
  short: {
    earlyPower: 0.15,
    latePower: 0.15,
    usualSpread: 0.64,
    halfLife: 8,
    usualWeight: 2,
    doubt: 30,
    views: -0.05,
    low: -0.82,
    high: 0.96,
    floor: -1.03,
  },
};

/** The day of the next upload that is estimated. */
export const ESTIMATED_DAY = 30;

/** With fewer, a channel's level and spread are mostly chance. */
export const FEWEST_UPLOADS = 5;

const FOUR_WEEKS = 28 * DAY;

/** Near the most that any video has had. It bounds the range of a wildly uneven channel. */
const MOST_VIEWS = 2e10;

/** A hit or a flop moves the level no more than an upload that is this many spreads away. */
const FURTHEST_PULL = 1;

/**
 * Streams have none of their own, since nothing was at hand to fit them on.
 * @param {string} format
 */
export function coefficientsFor(format) {
  return format === 'short' ? COEFFICIENTS.short : COEFFICIENTS.video;
}

/**
 * The views that an upload had, or will have, on a day.
 * @param {Count} count
 * @param {Coefficients} fitted
 * @param {number} [day]
 */
export function viewsOnDay({ age, views }, { earlyPower, latePower }, day = ESTIMATED_DAY) {
  /** @param {number} time */
  const grownBy = (time) => (time / FOUR_WEEKS) ** (time < FOUR_WEEKS ? earlyPower : latePower);
  return (views * grownBy(day * DAY)) / grownBy(age);
}

/** @param {number[]} numbers */
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

/**
 * A channel's level, as a logarithm of views, and how far its uploads stray from that.
 * @param {Count[]} counts the newest first
 * @param {Coefficients} fitted
 * @param {number} [day]
 */
export function levelAndSpread(counts, fitted, day) {
  const logs = counts.map((count) => Math.log1p(viewsOnDay(count, fitted, day)));
  const weights = logs.map((_, place) => 0.5 ** (place / fitted.halfLife));
  const weight = sum(weights);
  /** @param {number[]} numbers */
  const meanOf = (numbers) => sum(numbers.map((number, place) => number * weights[place])) / weight;

  const mean = meanOf(logs);
  const ownVariance = meanOf(logs.map((log) => (log - mean) ** 2));
  const { usualSpread, usualWeight } = fitted;
  const variance = (weight * ownVariance + usualWeight * usualSpread ** 2) / (weight + usualWeight);

  // Huber's estimate. Ten rounds bring it to within a hair of where it would end.
  const reach = FURTHEST_PULL * usualSpread;
  let level = mean;
  for (let round = 0; round < 10; round++)
    level += meanOf(logs.map((log) => Math.max(-reach, Math.min(reach, log - level))));

  // The level is itself uncertain, and more so with few uploads.
  return { level, spread: Math.sqrt(variance * (1 + fitted.doubt / counts.length)) };
}

/**
 * @param {Count[]} counts of the channel's latest uploads of one format, the newest first
 * @param {Coefficients} fitted
 * @param {number} [day]
 * @returns {Estimate | null} null with too few
 */
export function estimateViews(counts, fitted, day) {
  if (counts.length < FEWEST_UPLOADS) return null;
  const { level, spread } = levelAndSpread(counts, fitted, day);
  /** @param {number} spreads */
  const viewsAt = (spreads) =>
    Math.min(MOST_VIEWS, Math.max(0, Math.round(Math.expm1(level + spreads * spread))));
  return {
    views: viewsAt(fitted.views),
    low: viewsAt(fitted.low),
    high: viewsAt(fitted.high),
    floor: viewsAt(fitted.floor),
  };
}
