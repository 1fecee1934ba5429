import Table from 'cli-table3';
import { minorDigits } from '../platform/money.js';
import { some } from '../platform/text.js';
import { printable } from './terminal.js';

/** @import { Results } from '../deals/sales/results.js' */
/** @import { Report } from '../reports/report.js' */

const UNKNOWN = '–';
const LONGEST_TEXT = 40;

/** cli-table3 lays a table out in more than linear time, so a long one is printed in parts. */
const ROWS_PER_TABLE = 200;

const counts = new Intl.NumberFormat('en');

/** @param {number | null | undefined} value */
const count = (value) => (value == null ? UNKNOWN : counts.format(value));

/** @param {number | null | undefined} value */
const percent = (value) => (value == null ? UNKNOWN : `${(value * 100).toFixed(2)}%`);

/** @param {number | null} value */
const multiple = (value) => (value === null ? UNKNOWN : value.toFixed(2));

/** @param {Results} sales */
const caveatsOf = ({ complete, estimated, final }) =>
  [!complete && 'incomplete', estimated && 'estimate', !final && 'so far']
    .filter(Boolean)
    .join(', ');

/** @param {string | null | undefined} value */
function text(value) {
  const letters = [...printable(value ?? UNKNOWN)];
  return letters.length > LONGEST_TEXT
    ? `${letters.slice(0, LONGEST_TEXT - 1).join('')}…`
    : letters.join('');
}

/**
 * @param {string} title
 * @param {string[]} words the headings of the columns on the left
 * @param {string[]} figures the headings of the columns of numbers after them
 * @param {string[][]} rows
 */
function tables(title, words, figures, rows) {
  const parts = [];
  for (let start = 0; start < rows.length; start += ROWS_PER_TABLE) {
    const table = new Table({
      head: [...words, ...figures],
      colAligns: [...words, ...figures].map((_, index) =>
        index < words.length ? 'left' : 'right',
      ),
      style: { head: [], border: [], compact: true },
    });
    table.push(...rows.slice(start, start + ROWS_PER_TABLE));
    parts.push(table.toString());
  }
  return parts.length > 0 ? ['', title, ...parts] : [];
}

/**
 * A report for people to read in a terminal.
 * @param {Omit<Report, 'collection' | 'costs' | 'audience'> & Pick<Report['collection'], 'id' | 'name' | 'currency'>} report
 */
export function formatReport({ id, name, currency, stats, videos, creators, deals }) {
  const digits = minorDigits(currency);
  const amounts = new Intl.NumberFormat('en', {
    minimumFractionDigits: digits,
    maximumFractionDigits: digits,
  });
  /** @param {number | null | undefined} value */
  const money = (value) => (value == null ? UNKNOWN : amounts.format(value));
  const unit = currency ? ` ${currency}` : '';
  const { cost } = stats;
  const { total, counted, pending, unavailable } = stats.videos;

  const summary = [
    name ? `${name} (${id})` : id,
    `Source: ${stats.source}${stats.source === 'mock' ? ' (simulated numbers)' : ''}` +
      `${stats.asOf ? `, as of ${stats.asOf}` : ''}${stats.stale ? ', stale' : ''}`,
    `Videos: ${count(counted)} of ${count(total)} counted` +
      (stats.complete ? '' : `, ${count(pending)} pending, ${count(unavailable)} unavailable`),
    `Views: ${count(stats.impressions)}   Engagements: ${count(stats.engagements)}   Rate: ${percent(stats.engagementRate)}`,
  ];
  if (cost) {
    summary.push(
      `Cost: ${money(cost.total)}${unit}${cost.complete ? '' : ' (some amounts are not known)'}   Booked: ${money(cost.booked)}   CPM: ${money(cost.cpm)}`,
    );
    if (cost.budget !== null)
      summary.push(
        `Budget: ${money(cost.budget)}${unit}   Committed: ${money(cost.committed)}   Remaining: ${money(cost.remaining)}`,
      );
    if (typeof cost.billed === 'number')
      summary.push(
        `Billed: ${money(cost.billed)}${unit}${cost.billedComplete ? '' : ' (not for every deal)'}   Margin: ${money(cost.margin)}`,
      );
    const proposals = deals.filter(({ proposed }) => proposed).length;
    if (proposals > 0)
      summary.push(
        `Proposed: ${money(cost.proposed)}${unit} in ${some(proposals, 'deal')}, not in the cost`,
      );
  }

  /** @type {(label: string, sales: Results | null | undefined) => string[][]} */
  function resultRow(label, sales) {
    if (!sales) return [];
    const { paidBackAt, clicks, orders, revenue, cpa, roas } = sales;
    const words = [text(label), text(paidBackAt?.slice(0, 10)), caveatsOf(sales)];
    return [[...words, count(clicks), count(orders), money(revenue), money(cpa), multiple(roas)]];
  }
  /** @type {(title: string, heading: string, rows: string[][]) => string[]} */
  const results = (title, heading, rows) =>
    tables(
      title,
      [heading, 'Paid back', 'Note'],
      ['Clicks', 'Orders', `Revenue${unit}`, 'CPA', 'ROAS'],
      rows,
    );

  return [
    ...summary.map(printable),
    ...tables(
      'Videos',
      ['Video', 'Title', 'Status'],
      ['Views', 'Likes', 'Comments', 'Rate'],
      videos.map((video) => [
        ...[video.id, video.title, video.status].map(text),
        ...[video.views, video.likes, video.comments].map(count),
        percent(video.engagementRate),
      ]),
    ),
    ...tables(
      'Creators',
      ['Creator'],
      ['Videos', 'Views', 'Engagements', ...(cost ? [`Cost${unit}`, 'CPM'] : [])],
      creators.map((item) => [
        text(item.creator),
        ...[item.videos.total, item.impressions, item.engagements].map(count),
        ...(cost ? [item.cost?.total, item.cost?.cpm].map(money) : []),
      ]),
    ),
    ...tables(
      'Deals',
      ['Deal', 'Creator', 'State', 'Guarantee'],
      ['Views', `Owed${unit}`],
      deals
        .filter(({ proposed }) => !proposed)
        .map(({ id, creatorName, state, guarantee, views, owed, agreed }) => [
          ...[id, creatorName, agreed ? `${state}, agreed` : state].map(text),
          text(
            guarantee?.status === 'missed'
              ? `missed by ${count(guarantee.shortfall)}`
              : guarantee?.status,
          ),
          count(views),
          money(owed),
        ]),
    ),
    ...tables(
      'Proposed deals',
      ['Deal', 'Creator'],
      ['Expected views', `Fee${unit}`, 'CPM'],
      deals
        .filter(({ proposed }) => proposed)
        .map((deal) => [
          text(deal.id),
          text(deal.creatorName),
          count(deal.estimatedViews),
          money(deal.fee),
          money(deal.cpm),
        ]),
    ),
    ...results('Results', 'Campaign', resultRow(name ?? id, cost?.sales)),
    ...results(
      'Results by creator',
      'Creator',
      creators.flatMap((item) => resultRow(item.creator ?? UNKNOWN, item.cost?.sales)),
    ),
    ...results(
      'Results by deal',
      'Deal',
      deals.flatMap((deal) => resultRow(deal.id, deal.sales)),
    ),
    ...tables(
      'Payments',
      ['Deal', 'Due', 'Flags'],
      [`Paid${unit}`, `Balance${unit}`],
      deals
        .filter(({ balance, paid, flags }) => balance || paid || flags.length > 0)
        .map(({ id, dueAt, flags, paid, balance }) => [
          text(id),
          text(dueAt?.slice(0, 10)),
          flags.map(({ code }) => printable(code)).join('\n'),
          money(paid),
          money(balance),
        ]),
    ),
    ...tables(
      'How each amount adds up',
      ['Deal', 'Line'],
      [`Amount${unit}`],
      deals.flatMap(({ id, lines }) =>
        lines.length > 1
          ? lines.map(({ label, amount }, index) => [
              index === 0 ? text(id) : '',
              printable(label).slice(0, 70),
              money(amount),
            ])
          : [],
      ),
    ),
    ...(cost
      ? [
          '',
          `Paid: ${money(cost.paid)}${unit}   CPM to date: ${money(cost.cpm)}   Window CPM: ${money(cost.windowCpm)}   Most it can cost: ${cost.exposure === null ? 'no bound' : money(cost.exposure)}`,
        ]
      : []),
  ].join('\n');
}
