/** NaN stands for a figure that could not be measured. @typedef {{ median: number, low: number, high: number }} Spread */

/**
 * The nearest-rank percentile.
 * @param {ArrayLike<number>} sorted
 * @param {number} percent
 */
export const percentile = (sorted, percent) =>
  sorted[Math.max(0, Math.ceil((percent * sorted.length) / 100 - 1e-9) - 1)] ?? NaN;

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

/** @param {number[]} values */
export const sum = (values) => values.reduce((a, b) => a + b, 0);

/**
 * @param {number[]} values
 * @returns {Spread}
 */
export const spread = (values) => ({
  median: median(values),
  low: Math.min(...values),
  high: Math.max(...values),
});

/**
 * Ratios are taken within each round, because a machine's speed drifts between rounds.
 * @param {number[]} these
 * @param {number[]} those
 */
export const pairedRatio = (these, those) => spread(these.map((value, i) => value / those[i]));

/** Three significant digits, and whole numbers from 1,000 up. @param {number} value */
export function figure(value) {
  if (!Number.isFinite(value)) return 'n/a';
  const digits = value >= 1000 ? { maximumFractionDigits: 0 } : { maximumSignificantDigits: 3 };
  return value.toLocaleString('en-US', digits);
}

/** @param {Spread} values @param {string} [unit] */
export const withSpread = ({ median, low, high }, unit = '') =>
  `${figure(median)}${unit}${low < high ? ` (${figure(low)}–${figure(high)})` : ''}`;
