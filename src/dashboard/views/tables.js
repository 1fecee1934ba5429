import { linkTo, pageIn } from './pages.js';
import { orderOf } from './sorting.js';

/** @import { Report } from '../../reports/report.js' */
/** @import { PageQuery } from './pages.js' */
/** @import { TableColumn } from './sorting.js' */

/** @typedef {PageQuery} TableQuery such as `videos=-views&videosPage=2` */

const MOST_ROWS = 5000;
const text = { text: true };
const own = { own: true };
const cost = { own: true, cost: true };
const sales = { sales: true };
const returns = { own: true, cost: true, sales: true };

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
  ['revenue', 'Revenue', (row) => row.cost?.sales?.revenue, sales],
  ['roas', 'ROAS', (row) => row.cost?.sales?.roas, returns],
];

/** @param {Report['deals'][number]} deal */
const progressOf = ({ views, guaranteedViews }) =>
  views === null || !guaranteedViews ? null : views / guaranteedViews;

/** @type {TableColumn<Report['deals'][number]>[]} */
const DEALS = [
  ['creator', 'Deal', (deal) => deal.creator ?? deal.creatorName ?? deal.id, text],
  ['state', 'State', (deal) => deal.state, text],
  ['progress', 'Guarantee', progressOf, { ...text, ...own }],
  ['views', 'Views counted', (deal) => deal.views, own],
  ['owed', 'Owed', (deal) => deal.owed, cost],
  ['cpm', 'Window CPM', (deal) => deal.effectiveCpm, cost],
];

/** @type {TableColumn<Report['deals'][number]>[]} */
const RESULTS = [
  DEALS[0],
  ['revenue', 'Revenue', (deal) => deal.sales?.revenue],
  ['owed', 'Cost', (deal) => deal.owed, cost],
  ['roas', 'ROAS', (deal) => deal.sales?.roas, cost],
];

/** @typedef {Pick<Report, 'videos' | 'creators' | 'deals'> & { results: Report['deals'] }} Lists `results` are the deals that have sales */

/**
 * Finds one page of a list, and counts the list. `valueOf` gives what `order` stands for in a row.
 * @template Row
 * @typedef {(wanted: { order: string, valueOf: TableColumn<Row>[2], descending: boolean, offset: number, limit: number })
 *   => Promise<{ rows: Row[], total: number }>} FindRows
 */

/** @typedef {{ [Name in keyof Lists]: FindRows<Lists[Name][number]> }} RowFinders */

/**
 * One page of each of a report's tables, with the links that sort and turn it.
 * @param {RowFinders} find
 * @param {{ query: TableQuery, priced: boolean, withSales: boolean, pageSize: number }} view
 */
export async function loadTables(find, { query, priced, withSales, pageSize }) {
  const limit = query.all ? MOST_ROWS : pageSize;

  /** @param {PageQuery} changes */
  const linkWith = (changes) => linkTo('', { ...query, ...changes });

  /**
   * @template Row
   * @param {keyof Lists} name
   * @param {TableColumn<Row>[]} allColumns
   * @param {string} usualOrder
   * @param {FindRows<Row>} findRows
   */
  async function table(name, allColumns, usualOrder, findRows) {
    const pageName = `${name}Page`;
    const columns = allColumns.filter(
      ([, , , traits]) => (priced || !traits?.cost) && (withSales || !traits?.sales),
    );
    const { by, valueOf, sign, headings } = orderOf(columns, query[name], usualOrder, (order) =>
      linkWith({ [name]: order, [pageName]: undefined }),
    );
    /** @param {number} offset */
    const findFrom = (offset) =>
      findRows({ order: by, valueOf, descending: sign < 0, offset, limit });

    const wanted = Number(query[pageName] ?? 1);
    const found = await findFrom((wanted - 1) * limit);
    // A search counts its rows along with a page, so a page past the end has no count.
    const isPastEnd = wanted > 1 && found.rows.length === 0;
    const { total } = isPastEnd ? await findFrom(0) : found;
    const page = pageIn({ total, limit, page: wanted }, '', query, pageName);
    const { rows } = isPastEnd ? await findFrom(page.offset) : found;
    return {
      ...page,
      name,
      headings,
      rows,
      more: total > limit && !query.all && linkWith({ all: 'true', [pageName]: undefined }),
      most: MOST_ROWS,
    };
  }

  return {
    videos: await table('videos', VIDEOS, '-views', find.videos),
    creators: await table('creators', CREATORS, '-views', find.creators),
    deals: await table('deals', DEALS, 'creator', find.deals),
    results: withSales ? await table('results', RESULTS, '-revenue', find.results) : null,
  };
}
