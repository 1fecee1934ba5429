/** @import { Neighbours, Point } from './milestones.js' */
import { DAY } from '../platform/time.js';

/** @typedef {{ views: number, low: number, high: number }} Forecast `low` to `high` is an 80% interval */
/** @typedef {{ gain: number, below: number, above: number }} Share */

/** Fitted by bench/forecast.js, on the curves that docs/watching.md describes. */
export const COEFFICIENTS = {
  // Views still to come grow as a power of age. These give that power.
  power: -0.82,
  powerByMomentum: 1.51,
  powerByAge: 0.14,
  highestPower: 0.72,
  // These give the logarithm of the factor by which the gain may be off.
  spread: 0.29,
  spreadByHorizon: 0.24,
  spreadByGap: 0.39,
};

/** @typedef {typeof COEFFICIENTS} Coefficients */

/** Margins add up as this power: between errors that never cancel (1) and independent ones (2). */
const POOLING = 1.5;

/** Near the most that any video has had. It also keeps a share far below 2 ** 53. */
const LARGEST_GAIN = 1e10;

/**
 * The earlier moment whose neighbouring readings a forecast needs. It is at least a day back, so
 * that a quiet night is not taken for the video's pace.
 * @param {number} startedAt
 * @param {number} readAt
 */
export function lookBackTo(startedAt, readAt) {
  return readAt - Math.max(DAY, Math.round(0.15 * (readAt - startedAt)));
}

/**
 * A video's views at its deadline, or null where the readings show no pace.
 * @param {{ startedAt: number, deadline: number, latest: Point, neighbours: Neighbours }} video
 *   `neighbours` are the readings around the moment that `lookBackTo` gives
 * @param {Coefficients} [fitted]
 * @returns {Forecast | null}
 */
export function forecastViews({ startedAt, deadline, latest, neighbours }, fitted = COEFFICIENTS) {
  const age = latest.at - startedAt;
  const after = neighbours.after ?? latest;
  const before = neighbours.before ?? after;
  const since = Math.max(before.at, lookBackTo(startedAt, latest.at));
  if (age < DAY || since >= latest.at || deadline < latest.at) return null;

  // Views rise more nearly in line with the square root of age than with age.
  /** @param {number} time */
  const rootOf = (time) => Math.sqrt(Math.max(0, time - startedAt) / age);
  const gap = rootOf(after.at) - rootOf(before.at);
  const part = gap && (rootOf(since) - rootOf(before.at)) / gap;
  const gained = latest.views - before.views - part * (after.views - before.views);
  const horizon = Math.log((deadline - startedAt) / age);

  // Momentum is the present pace as a multiple of the mean pace since the start.
  const total = Math.max(1, latest.views);
  /** @param {number} recentViews gained since looking back */
  const momentumOf = (recentViews) => Math.max(0, recentViews) / (2 * (1 - rootOf(since))) / total;

  /**
   * @param {number} momentum
   * @param {number} factor
   */
  function project(momentum, factor) {
    const power = Math.min(
      fitted.highestPower,
      fitted.power + fitted.powerByMomentum * momentum + fitted.powerByAge * Math.log(age / DAY),
    );
    const gain = total * momentum * (power ? Math.expm1(power * horizon) / power : horizon);
    return latest.views + Math.round(Math.min(LARGEST_GAIN, gain * factor));
  }

  const spread = fitted.spread + fitted.spreadByHorizon * horizon + fitted.spreadByGap * gap;
  // A small count is partly chance. A count that fell was corrected, which hides its real growth.
  const chance = Math.sqrt(Math.abs(gained) + 1);
  return {
    views: project(momentumOf(gained), 1),
    low: project(momentumOf(gained - chance), Math.exp(-spread)),
    high: project(momentumOf(Math.abs(gained) + chance), Math.exp(spread)),
  };
}

/**
 * What one video adds to a pooled deal's sums. Its margins are raised to a power, and so are no
 * longer in views.
 * @param {Forecast} forecast
 * @param {number} latestViews
 * @returns {Share}
 */
export function forecastSums({ views, low, high }, latestViews) {
  return {
    gain: views - latestViews,
    below: Math.round((views - low) ** POOLING),
    above: Math.round((high - views) ** POOLING),
  };
}

/**
 * How far a pool's range reaches below and above the sum of its forecasts.
 * @param {Partial<Share>} sums
 */
export function pooledRange({ below = 0, above = 0 }) {
  /** @param {number} sum */
  const marginOf = (sum) => Math.round(Math.max(0, sum) ** (1 / POOLING));
  return { below: marginOf(below), above: marginOf(above) };
}
