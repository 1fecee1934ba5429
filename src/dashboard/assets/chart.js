import { byId } from './dom.js';
import { count, createPlot, day, moment } from './plot.js';

/** @typedef {{ at: string, impressions: number | null, counted: number }} Point */

/** @type {Point[]} */
let points = [];
/** @type {{ label: string, impressions: (number | null)[] }[]} only where there are several */
let networks = [];

/** Lines differ in their dashes too, for print and for those who cannot tell the colours. */
const DASHES = [[], [7, 4], [2, 4], [9, 3, 2, 3]];

const draw = createPlot(({ accent, others }) => {
  if (points.length < 2) return null;
  const times = points.map(({ at }) => Date.parse(at) / 1000);
  const last = points.length - 1;
  return {
    data: [
      times,
      points.map(({ impressions }) => impressions),
      ...networks.map(({ impressions }) => impressions),
    ],
    label: `Views went from ${count(points[0].impressions)} on ${day(times[0])} to ${count(points[last].impressions)} on ${day(times[last])}.`,
    options: {
      // With no cursor on it, the legend gives the latest point.
      series: [
        { label: 'On', value: (_, at) => `${moment(at ?? times[last])} UTC` },
        {
          label: networks.length > 0 ? 'All networks' : 'Views',
          stroke: accent,
          fill: `${accent}14`,
          width: 2,
          points: { show: false },
          value: (_, __, ___, index) => {
            const { impressions, counted } = points[index ?? last];
            return `${count(impressions)} from ${count(counted)} ${counted === 1 ? 'post' : 'posts'}`;
          },
        },
        ...networks.map(({ label, impressions }, place) => ({
          label,
          stroke: others[place % others.length],
          dash: DASHES[place % DASHES.length],
          width: 1.5,
          points: { show: false },
          /** @type {import('uplot').Series.Value} */
          value: (_, __, ___, index) => count(impressions[index ?? last]),
        })),
      ],
    },
  };
});

const MOST_LEAPS = 3;
const DAY_MS = 86_400_000;

/** A video joins the line with all the views that it has by then, which would pass for growth. */
function leapsInWords() {
  const leaps = points.slice(1).flatMap((point, before) => {
    const joined = point.counted - points[before].counted;
    return joined > 0
      ? { ...point, joined, rise: Number(point.impressions) - Number(points[before].impressions) }
      : [];
  });
  if (leaps.length === 0) return [];
  const largest = leaps.toSorted((a, b) => b.rise - a.rise).slice(0, MOST_LEAPS);
  const told = leaps
    .filter((leap) => largest.includes(leap))
    .map(
      ({ at, joined }) =>
        `${count(joined)} ${joined === 1 ? 'post' : 'posts'} by ${day(Date.parse(at) / 1000)}`,
    );
  return `The line leaps where posts were first read, as each joins it with the views that it already had: ${told.join(', ')}${leaps.length > MOST_LEAPS ? ' and others' : ''}.`;
}

function spansADay() {
  const times = points.flatMap(({ at, impressions }) => (impressions ? Date.parse(at) : []));
  return times[times.length - 1] - times[0] >= DAY_MS;
}

export async function loadChart() {
  const reply = await fetch(String(byId('chart').dataset.source), {
    signal: AbortSignal.timeout(70_000),
  });
  if (!reply.ok) throw new Error(`The service answered ${reply.status}.`);
  /** @type {{ points: Point[], countingChanges: { from: string, change: string }[], networks?: typeof networks }} */
  const history = await reply.json();
  points = history.points;
  const counted = history.networks?.filter(({ impressions }) => impressions.some(Boolean)) ?? [];
  networks = counted.length > 1 ? counted : [];
  const section = byId('history');
  // A client's report has no chart until there is a course to show.
  section.hidden = 'optional' in section.dataset && !spansADay();
  byId('chart-note').textContent =
    points.length < 2
      ? 'The chart begins within an hour of the first reading. YouTube gives no earlier history.'
      : history.countingChanges
          .map(({ from, change }) => `YouTube changed its counting around ${from}: ${change}`)
          .concat(leapsInWords())
          .join(' ');
  draw();
}
