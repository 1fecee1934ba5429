// What the charts of views have in common.
import { byId } from './dom.js';

/** @type {typeof import('uplot')} */
const Plot = Object(window).uPlot;

/** @typedef {Record<'accent' | 'muted' | 'bad', string> & { others: string[] }} Colours */
/** @typedef {{ options: Pick<import('uplot').Options, 'series' | 'bands' | 'hooks' | 'legend'>, data: import('uplot').AlignedData, label: string }} Drawing */

const HEIGHT = 230;
const COLOURS = ['--accent', '--muted', '--bad', '--line-1', '--line-2', '--line-3'];
const compact = new Intl.NumberFormat('en-US', {
  notation: 'compact',
  maximumSignificantDigits: 4,
});

/** @type {(options: Intl.DateTimeFormatOptions) => (seconds: number) => string} */
const inUtc = (options) => (seconds) =>
  new Date(seconds * 1000).toLocaleString('en-GB', { timeZone: 'UTC', ...options });
export const day = inUtc({ day: 'numeric', month: 'short' });
export const moment = inUtc({ dateStyle: 'medium', timeStyle: 'short' });
const clock = inUtc({ timeStyle: 'short' });

/** @param {number | null} value */
export const count = (value) => value?.toLocaleString('en-US') ?? 'unknown';

/**
 * Keeps the page's chart fitted to its width and its colour scheme.
 * @param {(colours: Colours) => Drawing | null} drawingOf
 * @returns the function that draws it
 */
export function createPlot(drawingOf) {
  const box = byId('chart');
  /** @type {import('uplot') | undefined} */
  let plot;

  function draw() {
    plot?.destroy();
    plot = undefined;
    const style = getComputedStyle(box);
    const [accent, muted, bad, ...others] = COLOURS.map((name) => style.getPropertyValue(name));
    const drawing = drawingOf({ accent, muted, bad, others });
    if (!drawing) return;
    const axis = { stroke: muted, font: `12px ${style.fontFamily}`, ticks: { show: false } };
    plot = new Plot(
      {
        ...drawing.options,
        width: box.clientWidth,
        height: HEIGHT,
        tzDate: (seconds) => Plot.tzDate(new Date(seconds * 1000), 'Etc/UTC'),
        cursor: { y: false, drag: { x: false } },
        scales: { y: { range: (_, __, most) => [0, (most || 1) * 1.1] } },
        axes: [
          {
            ...axis,
            size: 32,
            space: 80,
            grid: { show: false },
            values: (_, ticks) => ticks.map((at) => (at % 86_400 === 0 ? day(at) : clock(at))),
          },
          {
            ...axis,
            space: 45,
            grid: { stroke: `${muted}26`, width: 1 },
            values: (_, ticks) => ticks.map((value) => compact.format(value)),
          },
        ],
      },
      drawing.data,
      box,
    );
    Object.assign(plot.ctx.canvas, { role: 'img', ariaLabel: drawing.label });
  }

  // A canvas does not redraw its text when the font arrives.
  void document.fonts.ready.then(() => plot?.redraw(false, true));
  new ResizeObserver(() => plot?.setSize({ width: box.clientWidth, height: HEIGHT })).observe(box);
  matchMedia('screen and (prefers-color-scheme: dark)').addEventListener('change', draw);
  return draw;
}
