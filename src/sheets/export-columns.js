import { videoUrl } from '../campaign/links.js';
import { EXPORT_HEADINGS, PAID_CPM } from './headings.js';

/** @import { Report } from '../stats/report.js' */

/** @typedef {'text' | 'link' | 'count' | 'money' | 'ratio' | 'time'} Kind */
/** @typedef {string | number | null | undefined} Value */

/**
 * `cost` marks what a report without costs leaves out, beside every `money` column.
 * @template Item
 * @typedef {{ heading: string, kind: Kind, value: (item: Item) => Value, cost?: boolean }} Column
 */

/** @typedef {Report['deals'][number]} DealItem */

/**
 * A line of the list of videos. A deal's terms stand only on its first line, so that a column
 * can be summed. A booked deal has a line with no video.
 * @typedef {{ video?: Report['videos'][number], deal?: DealItem, first?: DealItem }} VideoLine
 */

/**
 * @template Item
 * @param {[heading: string, kind: Kind, value: (item: Item) => Value, cost?: boolean][]} list
 * @returns {Column<Item>[]}
 */
const columns = (list) =>
  list.map(([heading, kind, value, cost]) => ({
    heading,
    kind,
    value,
    cost: cost ?? kind === 'money',
  }));

/** @type {<Part, Item>(list: Column<Part>[], partOf: (item: Item) => Part | undefined) => Column<Item>[]} */
const within = (list, partOf) =>
  list.map((column) => ({
    ...column,
    value(item) {
      const part = partOf(item);
      return part && column.value(part);
    },
  }));

/** @param {Report} report */
const sourceOf = ({ stats }) =>
  stats.source === 'mock' ? 'mock (simulated numbers)' : stats.source;

/** @type {Column<DealItem>[]} */
const TERMS = columns([
  ['Fee', 'money', (deal) => deal.fee],
  [PAID_CPM, 'money', (deal) => deal.cpm],
  ['Cap', 'money', (deal) => deal.cap],
  ['Guaranteed views', 'count', (deal) => deal.guaranteedViews],
  [EXPORT_HEADINGS.windowDays, 'count', (deal) => deal.windowDays],
  ['Expected videos', 'count', (deal) => deal.expectedVideos],
  ['Agreed final views', 'count', (deal) => deal.agreed?.views],
  ['Agreed amount owed', 'money', (deal) => deal.agreed?.owed],
  // A note on what was agreed is likely to name the amount.
  ['Agreement note', 'text', (deal) => deal.agreed?.note, true],
]);

/** @type {Column<DealItem>[]} */
const OUTCOME = columns([
  ['Deal state', 'text', (deal) => deal.state],
  ['Views counted', 'count', (deal) => deal.views],
  ['Guarantee status', 'text', (deal) => deal.guarantee?.status],
  ['Shortfall', 'count', (deal) => deal.guarantee?.shortfall],
  ['Owed', 'money', (deal) => deal.owed],
  ['Effective CPM', 'money', (deal) => deal.effectiveCpm],
]);

/** @type {Column<Report['stats'] | Report['creators'][number]>[]} */
const TOTALS = columns([
  ['Videos', 'count', (totals) => totals.videos.total],
  ['Videos counted', 'count', (totals) => totals.videos.counted],
  ['Videos pending', 'count', (totals) => totals.videos.pending],
  ['Videos unavailable', 'count', (totals) => totals.videos.unavailable],
  ['Views', 'count', (totals) => totals.impressions],
  ['Likes', 'count', (totals) => totals.likes],
  ['Comments', 'count', (totals) => totals.comments],
  ['Engagements', 'count', (totals) => totals.engagements],
  ['Engagement rate', 'ratio', (totals) => totals.engagementRate],
  ['Total cost', 'money', ({ cost }) => cost?.total],
  ['Every cost known', 'text', ({ cost }) => cost && (cost.complete ? 'yes' : 'no'), true],
  ['Booked fees', 'money', ({ cost }) => cost?.booked],
  ['Cost per 1,000 views', 'money', ({ cost }) => cost?.cpm],
  ['Cost per view', 'money', ({ cost }) => cost?.cpv],
  ['Cost per engagement', 'money', ({ cost }) => cost?.cpe],
]);

/**
 * @param {Report} report
 * @returns {VideoLine[]}
 */
function videoLines({ collection, videos, deals }) {
  const outcomes = new Map(deals.map((deal) => [deal.id, deal]));
  const items = new Map(videos.map((video) => [video.id, video]));
  // The terms are the stored ones: a list item may show a default that was never agreed.
  const stored = collection.deals.map((terms) => {
    const item = { ...outcomes.get(terms.id), windowDays: undefined };
    return /** @type {DealItem} */ ({ ...item, ...terms });
  });
  const holders = new Map(stored.flatMap((deal) => deal.videos.map((video) => [video, deal])));
  const shown = new Set();
  const lines = collection.videos.map((id) => {
    const deal = holders.get(id);
    const first = shown.has(deal) ? undefined : deal;
    shown.add(deal);
    return { video: items.get(id), deal, first };
  });
  const booked = stored.filter((deal) => deal.videos.length === 0);
  return [...lines, ...booked.map((deal) => ({ deal, first: deal }))];
}

/** "constructor" has the form of a video's id, and every object has one. @param {VideoLine} line */
const startOf = ({ deal, video }) =>
  video && deal?.startsAt && Object.hasOwn(deal.startsAt, video.id)
    ? deal.startsAt[video.id]
    : null;

/** @typedef {{ headings: string[], rows: { kind: Kind, value: Value }[][] }} ExportTable */

/**
 * @template Item
 * @param {Column<Item>[]} all
 * @param {Item[]} items
 * @param {boolean} costs
 * @returns {ExportTable}
 */
function tabulate(all, items, costs) {
  const shown = all.filter((column) => costs || !column.cost);
  return {
    headings: shown.map((column) => column.heading),
    rows: items.map((item) => shown.map(({ kind, value }) => ({ kind, value: value(item) }))),
  };
}

/** @type {<Item>(report: Report) => Column<Item>[]} */
const closing = (report) =>
  columns([
    ['Currency', 'text', () => report.collection.currency, true],
    [EXPORT_HEADINGS.source, 'text', () => sourceOf(report)],
  ]);

/** The table that imports back. @type {(report: Report, costs: boolean) => ExportTable} */
export function videoTable(report, costs) {
  /** @type {Column<VideoLine>[]} */
  const own = columns([
    [EXPORT_HEADINGS.video, 'link', ({ video }) => video && videoUrl(video.id)],
    ['Title', 'text', ({ video }) => video?.title],
    ['Channel', 'text', ({ video }) => video?.channelTitle],
    ['Published', 'time', ({ video }) => video?.publishedAt],
    ['Video status', 'text', ({ video }) => video?.status],
    ['Views', 'count', ({ video }) => video?.views],
    ['Likes', 'count', ({ video }) => video?.likes],
    ['Comments', 'count', ({ video }) => video?.comments],
    ['Engagement rate', 'ratio', ({ video }) => video?.engagementRate],
    ['Read at', 'time', ({ video }) => video?.readAt],
    ['Day 1 views', 'count', ({ video }) => video?.viewsAtDay?.[1]?.views],
    ['Day 7 views', 'count', ({ video }) => video?.viewsAtDay?.[7]?.views],
    ['Day 14 views', 'count', ({ video }) => video?.viewsAtDay?.[14]?.views],
    ['Day 30 views', 'count', ({ video }) => video?.viewsAtDay?.[30]?.views],
    [EXPORT_HEADINGS.id, 'text', ({ deal }) => deal?.id],
    ['Creator', 'text', ({ deal }) => deal?.creator],
    ['Window start', 'time', startOf],
  ]);
  const ofDeal = within([...TERMS, ...OUTCOME], (/** @type {VideoLine} */ line) => line.first);
  return tabulate([...own, ...ofDeal, ...closing(report)], videoLines(report), costs);
}

/** @type {(report: Report, costs: boolean) => ExportTable} */
export function summaryTable(report, costs) {
  const { collection, stats } = report;
  /** @type {Column<Report['stats']>[]} */
  const about = columns([
    ['Collection', 'text', () => collection.name ?? collection.id],
    ['As of (UTC)', 'time', () => stats.asOf],
    ['Up to date', 'text', () => (stats.stale ? 'no' : 'yes')],
  ]);
  const { headings, rows } = tabulate([...about, ...closing(report), ...TOTALS], [stats], costs);
  return {
    headings: ['Figure', 'Value'],
    rows: headings.map((value, index) => [{ kind: 'text', value }, rows[0][index]]),
  };
}

/** @type {(report: Report, costs: boolean) => ExportTable} */
export function creatorTable(report, costs) {
  /** @type {Column<Report['creators'][number]>[]} */
  const name = columns([['Creator', 'text', (item) => item.creator]]);
  return tabulate([...name, ...TOTALS, ...closing(report)], report.creators, costs);
}

/** One line for each video of a deal, with its evidence. @type {(report: Report, costs: boolean) => ExportTable} */
export function dealTable(report, costs) {
  /** @typedef {{ deal: DealItem, first?: DealItem, proof?: DealItem['evidence'][number] }} DealLine */
  /** @type {DealLine[]} */
  const lines = report.deals.flatMap((deal) =>
    deal.evidence.length === 0
      ? [/** @type {DealLine} */ ({ deal, first: deal })]
      : deal.evidence.map((proof, place) => ({
          deal,
          proof,
          first: place === 0 ? deal : undefined,
        })),
  );
  /** @type {Column<DealLine>[]} */
  const name = columns([
    ['Deal', 'text', ({ deal }) => deal.id],
    ['Creator', 'text', ({ deal }) => deal.creator],
  ]);
  /** @type {Column<DealLine>[]} */
  const evidence = columns([
    ['Video', 'link', ({ proof }) => proof && videoUrl(proof.video)],
    ['Deadline', 'time', ({ proof }) => proof?.deadline],
    ['Views at deadline', 'count', ({ proof }) => proof?.views],
    ['Basis', 'text', ({ proof }) => proof && proof.basis + (proof.imported ? ' (imported)' : '')],
    ['Reading before', 'time', ({ proof }) => proof?.before?.at],
    ['Views before', 'count', ({ proof }) => proof?.before?.views],
    ['Reading after', 'time', ({ proof }) => proof?.after?.at],
    ['Views after', 'count', ({ proof }) => proof?.after?.views],
  ]);
  const ofDeal = within([...OUTCOME, ...TERMS], (/** @type {DealLine} */ line) => line.first);
  return tabulate([...name, ...ofDeal, ...evidence, ...closing(report)], lines, costs);
}
