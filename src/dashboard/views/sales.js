// Orders and revenue, and what they come to against the cost, in the words that pages print.
import { countUncosted, revenueByDay } from '../../deals/sales/results.js';
import { fromMinor } from '../../platform/money.js';
import { UNKNOWN, cell, count, date, dealName, money, some } from '../format.js';
import { revenueChart } from './revenue-chart.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Results } from '../../deals/sales/results.js' */
/** @import { Report } from '../../reports/report.js' */

/** @typedef {Results | null | undefined} Sales without its rates, where its reader may not see the cost */

/** @typedef {NonNullable<ReturnType<typeof salesFactsOf>>} SalesFacts */

/** @type {(sales: Sales, figure: string) => string} An incomplete figure can only be higher. */
const atLeast = (sales, figure) =>
  sales?.complete === false && figure !== UNKNOWN ? `≥ ${figure}` : figure;

/**
 * @param {Sales} sales
 * @param {string | null} currency
 */
export function revenueInWords(sales, currency) {
  const figure = money(sales?.revenue, currency);
  return sales?.complete && sales.estimated ? `≈ ${figure}` : atLeast(sales, figure);
}

/** @param {Sales} sales */
export function roasInWords(sales) {
  const roas = sales?.roas ?? null;
  // Rounded down, so that 0.999 does not read as having paid back.
  return atLeast(
    sales,
    roas === null ? UNKNOWN : `${(Math.floor(roas * 100 + 1e-9) / 100).toFixed(2)}×`,
  );
}

/** @param {Results} sales */
function paidBackInWords({ paidBackAt, roas, complete, final }) {
  if (paidBackAt) return date(paidBackAt);
  if (roas === null || (roas < 1 && !complete)) return UNKNOWN;
  return roas >= 1 ? 'yes' : final ? 'no' : 'not yet';
}

/**
 * Such as "12 orders at $25.00 each · paid back on 3 May 2027".
 * @param {Results} sales
 * @param {string | null} currency
 */
export function ordersInWords({ orders, cpa, paidBackAt, clicks }, currency) {
  const notes = [
    orders !== null && some(orders, 'order'),
    cpa && `${money(cpa, currency)} CPA`,
    paidBackAt && `paid back on ${date(paidBackAt)}`,
    clicks !== null && some(clicks, 'click'),
  ];
  return notes.filter(Boolean).join(' · ');
}

/**
 * @param {Results} sales
 * @param {string | null} currency
 */
export function salesFigures(sales, currency) {
  const { orders, clicks, cpa, final } = sales;
  const figures = [
    {
      label: 'Orders',
      text: count(orders),
      note: [!final && 'so far', clicks !== null && `from ${some(clicks, 'click')}`]
        .filter(Boolean)
        .join(', '),
    },
    {
      label: 'Revenue',
      text: revenueInWords(sales, currency),
      note: 'without tax, shipping and refunds',
    },
  ];
  if (cpa === undefined) return figures;
  return figures.concat(
    { label: 'CPA\u00a0*', text: money(cpa, currency), note: 'cost for each order' },
    { label: 'ROAS\u00a0*', text: roasInWords(sales), note: 'revenue over cost' },
    {
      label: 'Paid back\u00a0*',
      text: paidBackInWords(sales),
      note: 'when revenue reached the cost',
    },
  );
}

/**
 * What a section on sales needs beside its figures. Final reports store this.
 * @param {CostSums} sums of a campaign, or of one deal
 * @param {string | null} currency
 * @param {boolean} withCost
 */
export function salesFactsOf(sums, currency, withCost) {
  if (!sums.withSales) return null;
  const uncosted = countUncosted(sums);
  return {
    days: revenueByDay(sums).map(({ at, units }) => ({ at, revenue: fromMinor(units, currency) })),
    cost: withCost && uncosted === 0 ? fromMinor(Number(sums.roasCost ?? 0), currency) : null,
    deals: sums.deals ?? 0,
    withSales: sums.withSales,
    foreign: sums.foreign ?? 0,
    undated: sums.undated ?? 0,
    uncosted: withCost ? uncosted : 0,
  };
}

/**
 * @param {Results} sales
 * @param {SalesFacts} facts
 * @param {string | null} currency
 */
export function salesSection(sales, facts, currency) {
  const { deals, withSales, foreign, undated, uncosted } = facts;
  const chart = revenueChart(facts, sales.paidBackAt, currency);
  const notes = [
    deals > 1 &&
      uncosted > 0 &&
      `CPA and ROAS leave out ${some(uncosted, 'deal')} whose amount is unknown.`,
    foreign > 0 &&
      `${some(foreign, 'order is', 'orders are')} not in ${currency ?? 'the campaign’s currency, as it has none'}. Such an order is counted, but its revenue is left out: nothing is converted.`,
    sales.estimated &&
      'Revenue is partly an estimate: for some orders the shop does not say how much of a price or a refund is tax or shipping.',
    undated > 0 &&
      `Revenue that was entered by hand has no dates${chart ? ', and is not in the chart' : ''}.`,
  ];
  const scope =
    withSales < deals &&
    `Of ${count(withSales)} of its ${some(deals, 'deal')}. Nothing is known of the others’ sales.`;
  return {
    scope,
    figures: salesFigures(sales, currency).map((one) => ({ ...one, ...cell(one.text) })),
    chart,
    notes: notes.filter(Boolean),
  };
}

/**
 * A deal's row in a campaign's table of results.
 * @param {Report['deals'][number]} deal one with sales
 * @param {{ priced: boolean, currency: string | null }} context
 */
export function resultLine(deal, { priced, currency }) {
  const { id, sales, owed } = deal;
  const figures = [
    revenueInWords(sales, currency),
    ...(priced ? [money(owed, currency), roasInWords(sales)] : []),
  ];
  return {
    id,
    name: dealName(deal, deal.evidence[0]?.title),
    note: sales && ordersInWords(sales, currency),
    cells: figures.map(cell),
  };
}
