// Revenue as it added up, against the cost. It is drawn here, so that it prints and needs no script.
import { DAY } from '../../platform/time.js';
import { date, money } from '../format.js';

/** Room above the highest line. */
const HEADROOM = 1.08;

const IN_BRIEF = new Intl.NumberFormat('en-US', { notation: 'compact' });

/**
 * Two to five round amounts up to a top, for the lines of the scale.
 * @param {number} top
 */
function roundAmountsUpTo(top) {
  const power = 10 ** Math.floor(Math.log10(top / 2));
  const step = power * ([5, 2].find((times) => times * power <= top / 2) ?? 1);
  return Array.from({ length: Math.floor(top / step) }, (_, index) => (index + 1) * step);
}

/**
 * Its places are in per cent of the drawing's width and height, from the top left.
 * @param {{ days: { at: number, revenue: number }[], cost: number | null }} facts
 * @param {string | null | undefined} paidBackAt
 * @param {string | null} currency
 */
export function revenueChart({ days, cost }, paidBackAt, currency) {
  if (days.length === 0) return null;
  const first = days[0];
  const last = days[days.length - 1];
  // Each day's revenue stands for the whole of that day.
  const span = last.at + DAY - first.at;
  const top = Math.max(last.revenue, cost ?? 0) * HEADROOM;
  /** @param {number} at */
  const x = (at) => ((100 * (at - first.at)) / span).toFixed(2);
  /** @param {number} amount */
  const y = (amount) => (100 - (100 * amount) / top).toFixed(2);

  const line = `M0,100${days.map(({ at, revenue }) => `H${x(at)}V${y(revenue)}`).join('')}H100`;
  const revenue = money(last.revenue, currency);
  const against = cost === null ? '' : `, against a cost of ${money(cost, currency)}`;
  return {
    line,
    area: `${line}V100Z`,
    scale: roundAmountsUpTo(top).map((amount) => ({ y: y(amount), text: IN_BRIEF.format(amount) })),
    revenue,
    cost: cost === null ? null : { y: y(cost), text: money(cost, currency) },
    paidBack: paidBackAt ? { x: x(Date.parse(paidBackAt)), text: date(paidBackAt) } : null,
    from: date(first.at),
    to: date(last.at),
    label: `Revenue reached ${revenue} between ${date(first.at)} and ${date(last.at)}${against}.`,
  };
}
