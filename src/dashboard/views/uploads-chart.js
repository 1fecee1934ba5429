// Where each mark goes in the chart of a channel's uploads. All places are per cents of the plot,
// from its left and its top, so that it fits any screen and its text keeps its size.
import { lazy } from '../../platform/lazy.js';

/** @import { ChannelEstimate } from '../../estimates/channel-estimate.js' */

/** A hit that is more times the top of the range is cut off, or it would flatten all the rest. */
const TALLEST_BAR = 2;
const MOST_STEPS = 5;
const BAR_SHARE = 0.64;

const compact = lazy(() => new Intl.NumberFormat('en-US', { notation: 'compact' }));

/** @param {number} share */
const percent = (share) => `${(100 * share).toFixed(2)}%`;

/**
 * A round step between the lines of a scale that reaches this far.
 * @param {number} most
 */
function stepFor(most) {
  const power = 10 ** Math.floor(Math.log10(Math.max(1, most / MOST_STEPS)));
  const steps = [1, 2, 5].map((digit) => digit * power);
  return steps.find((step) => most <= MOST_STEPS * step) ?? 10 * power;
}

/**
 * The oldest upload is on the left.
 * @param {ChannelEstimate} estimate
 */
export function uploadsChart({ views, low, high, floor, uploads }) {
  if (views === null) return null;
  const tallest = Math.max(...uploads.map(({ viewsAtDay30 }) => viewsAtDay30));
  const most = Math.max(1, high, Math.min(tallest, TALLEST_BAR * high));
  const step = stepFor(most);
  const steps = Math.ceil(most / step);
  const top = steps * step;
  /** @param {number} value */
  const heightOf = (value) => Math.min(1, value / top);
  /** @param {number} value */
  const yOf = (value) => percent(1 - heightOf(value));

  return {
    lines: Array.from({ length: steps + 1 }, (_, n) => ({
      y: yOf(n * step),
      label: compact().format(n * step),
    })),
    range: { y: yOf(high), height: percent(heightOf(high) - heightOf(low)) },
    likelyY: yOf(views),
    floorY: yOf(floor),
    bars: uploads.toReversed().map((upload, place) => ({
      ...upload,
      x: percent((place + (1 - BAR_SHARE) / 2) / uploads.length),
      middle: percent((place + 0.5) / uploads.length),
      width: percent(BAR_SHARE / uploads.length),
      y: yOf(upload.viewsAtDay30),
      height: percent(heightOf(upload.viewsAtDay30)),
      cutLabel: upload.viewsAtDay30 > top ? compact().format(upload.viewsAtDay30) : null,
    })),
  };
}
