import Table from 'cli-table3';
import { minorDigits } from '../platform/money.js';
import { printable } from './terminal.js';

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
  }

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
      deals.map(({ id, creatorName, state, guarantee, views, owed, agreed }) => [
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
