import { parseVideo } from '../../videos/video-urls.js';
import { linkTo } from './pages.js';
import { searchFor } from './search.js';
import { orderOf, sorted } from './sorting.js';

/** @import { Slice } from '../../collections/listing-queries.js' */
/** @import { Report } from '../../reports/report.js' */
/** @import { PageQuery } from './pages.js' */
/** @import { TableColumn } from './sorting.js' */

/** @typedef {PageQuery} TableQuery such as `videos=-views&videosPage=2` */

const MOST_ROWS = 5000;
const [text, own, cost] = [{ text: true }, { own: true }, { own: true, cost: true }];

/** @type {TableColumn<Report['videos'][number]>[]} */
const VIDEOS = [
  ['title', 'Video', (video) => video.title, text],
  ['published', 'Published', ({ publishedAt }) => publishedAt && Date.parse(publishedAt)],
  ['views', 'Views', (video) => video.views],
  ['likes', 'Likes', (video) => video.likes],
  ['comments', 'Comments', (video) => video.comments],
  ['rate', 'Eng. rate', (video) => video.engagementRate, own],
  ['day7', 'Day 7', (video) => video.viewsAtDay[7].views, own],
  ['day30', 'Day 30', (video) => video.viewsAtDay[30].views, own],
];

/** @type {TableColumn<Report['creators'][number]>[]} */
const CREATORS = [
  ['creator', 'Creator', (row) => row.creator, text],
  ['videos', 'Videos', (row) => row.videos.total],
  ['views', 'Views', (row) => row.impressions],
  ['engagements', 'Engagements', (row) => row.engagements, own],
  ['rate', 'Eng. rate', (row) => row.engagementRate, own],
  ['cost', 'Cost', (row) => row.cost?.total, cost],
  ['cpm', 'CPM to date', (row) => row.cost?.cpm, cost],
];

/** @param {Report['deals'][number]} deal */
const progressOf = ({ views, guaranteedViews }) =>
  views === null || !guaranteedViews ? null : views / guaranteedViews;

/** @type {TableColumn<Report['deals'][number]>[]} */
const DEALS = [
  ['creator', 'Deal', (deal) => deal.creator ?? deal.id, text],
  ['state', 'State', (deal) => deal.state, text],
  ['progress', 'Guarantee', progressOf, { ...text, ...own }],
  ['views', 'Views counted', (deal) => deal.views, own],
  ['owed', 'Owed', (deal) => deal.owed, cost],
  ['cpm', 'Window CPM', (deal) => deal.effectiveCpm, cost],
];

const USUAL_ORDERS = { videos: '-views', creators: '-views', deals: 'creator' };

/** @typedef {keyof typeof USUAL_ORDERS} TableName */
/** @typedef {{ query: TableQuery, costs: boolean, pageSize: number }} TableView */

/**
 * Whether nothing is searched for, and each table is in the order that a large collection stores.
 * @param {TableQuery} query
 */
export function hasUsualOrder(query) {
  return (
    !query.q &&
    Object.entries(USUAL_ORDERS).every(([name, order]) => (query[name] ?? order) === order)
  );
}

/** @type {(name: string, total: number, view: TableView) => Slice & { page: number, pages: number }} */
function sliceFor(name, total, { query, pageSize }) {
  const limit = query.all ? MOST_ROWS : pageSize;
  const pages = Math.max(1, Math.ceil(total / limit));
  const page = Math.min(pages, Number(query[`${name}Page`] ?? 1));
  return { page, pages, offset: (page - 1) * limit, limit };
}

/**
 * The rows that the page shows of each table.
 * @param {Record<TableName, number>} totals
 * @param {TableView} view
 */
export function slicesOf({ videos, creators, deals }, view) {
  return {
    videos: sliceFor('videos', videos, view),
    creators: sliceFor('creators', creators, view),
    deals: sliceFor('deals', deals, view),
  };
}

/**
 * One page of each of a report's tables, with the links that sort and turn it.
 * @param {Report} report
 * @param {TableView & { totals?: Record<TableName, number> }} view with `totals`, the report holds
 *   only the rows of `slicesOf`
 */
export function tablesOf({ videos, creators, deals }, view) {
  const { query, costs, totals } = view;

  /** @param {PageQuery} changes */
  const linkWith = (changes) => linkTo('', { ...query, ...changes });

  /**
   * @template Row
   * @param {TableName} name
   * @param {TableColumn<Row>[]} all
   * @param {Row[]} rows
   */
  function table(name, all, rows) {
    const columns = all.filter(([, , , traits]) => costs || !traits?.cost);
    const { headings, valueOf, sign } = orderOf(columns, query[name], USUAL_ORDERS[name], (order) =>
      linkWith({ [name]: order, [`${name}Page`]: undefined }),
    );
    const total = totals?.[name] ?? rows.length;
    const { page, pages, offset: start, limit } = sliceFor(name, total, view);
    return {
      name,
      headings,
      rows: totals ? rows : sorted(rows, valueOf, sign).slice(start, start + limit),
      start,
      total,
      previous: page > 1 && linkWith({ [`${name}Page`]: page - 1 }),
      next: page < pages && linkWith({ [`${name}Page`]: page + 1 }),
      more: pages > 1 && !query.all && linkWith({ all: 'true', [`${name}Page`]: undefined }),
      most: MOST_ROWS,
    };
  }

  const search = String(query.q ?? '').trim();
  const linked = /[/=]/.test(search) ? parseVideo(search) : {};
  const has = searchFor('id' in linked ? String(linked.id) : search);
  const found = {
    videos: videos.filter((row) => has(row.id, row.title, row.channelTitle, row.creator)),
    creators: creators.filter((row) => has(row.creator)),
    deals: deals.filter((row) => has(row.id, row.creator, ...row.videos)),
  };
  return {
    videos: table('videos', VIDEOS, found.videos),
    creators: table('creators', CREATORS, found.creators),
    deals: table('deals', DEALS, found.deals),
  };
}
