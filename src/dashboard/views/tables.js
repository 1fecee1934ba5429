import { NO_FIGURE } from '../format.js';
import { linkTo, pageIn } from './pages.js';
import { orderOf } from './sorting.js';

/** @import { Report } from '../../reports/report.js' */
/** @import { PageQuery } from './pages.js' */
/** @import { TableColumn } from './sorting.js' */

const MOST_ROWS = 5000;
const text = { text: true };
const own = { own: true };
const cost = { own: true, cost: true };
const sales = { sales: true };
const returns = { own: true, cost: true, sales: true };

/** @type {TableColumn<Report['videos'][number]>[]} */
const VIDEOS = [
  ['title', 'Post', (video) => video.title, text],
  ['published', 'Published', ({ publishedAt }) => publishedAt && Date.parse(publishedAt)],
  ['views', 'Views', (video) => video.views],
  ['likes', 'Likes', (video) => video.likes],
  ['comments', 'Comments', (video) => video.comments],
  ['rate', 'Eng. rate', (video) => video.engagementRate, own],
  ['day7', 'Day 7', (video) => video.viewsAtDay[7].views, own],
  ['day30', 'Day 30', (video) => video.viewsAtDay[30].views, own],
];

/** The value of a column that only the store sorts by. */
const IN_STORE = () => null;

/** @type {TableColumn<Report['creators'][number]>[]} */
const CREATORS = [
  ['creator', 'Creator', IN_STORE, text],
  ['videos', 'Posts', IN_STORE],
  ['views', 'Views', (row) => row.impressions],
  ['engagements', 'Engagements', IN_STORE, own],
  ['rate', 'Eng. rate', IN_STORE, own],
  ['cost', 'Cost', IN_STORE, cost],
  ['cpm', 'CPM to date', IN_STORE, cost],
  ['revenue', 'Revenue', IN_STORE, sales],
  ['roas', 'ROAS', IN_STORE, returns],
];

/** @type {TableColumn<Report['deals'][number]>[]} */
const DEALS = [
  ['creator', 'Deal', (deal) => deal.creator ?? deal.creatorName ?? deal.id, text],
  ['state', 'State', IN_STORE, text],
  ['progress', 'Guarantee', IN_STORE, { ...text, ...own }],
  ['views', 'Views counted', IN_STORE, own],
  ['owed', 'Owed', IN_STORE, cost],
  ['billed', 'Billed', IN_STORE, { ...own, billed: true }],
  ['cpm', 'Window CPM', IN_STORE, cost],
];

/** @type {TableColumn<Report['deals'][number]>[]} */
const RESULTS = [
  DEALS[0],
  ['revenue', 'Revenue', IN_STORE],
  ['owed', 'Cost', IN_STORE, cost],
  ['roas', 'ROAS', IN_STORE, cost],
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
 * How a campaign's tables are shown, and to whom.
 * @typedef {object} View
 * @property {PageQuery} query such as `videos=-views&videosPage=2`
 * @property {number} pageSize
 * @property {boolean} forTeam
 * @property {boolean} priced
 * @property {boolean} [withBilled]
 * @property {boolean} withSales
 * @property {boolean} hasOtherNetworks
 * @property {string | null} currency
 * @property {number} now
 */

/** @type {{ [Name in keyof Lists]: [columns: TableColumn<Lists[Name][number]>[], usualOrder: string] }} */
const TABLES = {
  videos: [VIDEOS, '-views'],
  creators: [CREATORS, '-views'],
  deals: [DEALS, 'creator'],
  results: [RESULTS, '-revenue'],
};

/**
 * One page of a table, with the links that sort and turn it.
 * @template {keyof Lists} Name
 * @param {Name} name
 * @param {FindRows<Lists[Name][number]>} findRows
 * @param {View} view
 */
export async function loadTable(name, findRows, view) {
  const { query, pageSize, forTeam, priced, withBilled, withSales } = view;
  const [allColumns, usualOrder] = TABLES[name];
  const limit = query.all ? MOST_ROWS : pageSize;
  const pageName = `${name}Page`;
  /** @param {PageQuery} changes */
  const linkWith = (changes) => linkTo('', { ...query, ...changes, [pageName]: undefined });

  const columns = allColumns.filter(
    ([, , , traits]) =>
      (priced || !traits?.cost) && (withSales || !traits?.sales) && (withBilled || !traits?.billed),
  );
  // The store sorts by the creators' prices, so an order of deals or creators could give those away.
  const isSortable = forTeam || name === 'videos';
  const { by, valueOf, sign, headings } = orderOf(
    columns,
    isSortable && query[name],
    usualOrder,
    (order) => (isSortable ? linkWith({ [name]: order }) : ''),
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
    more: total > limit && !query.all && linkWith({ all: 'true' }),
    most: MOST_ROWS,
  };
}

/**
 * Drops each column that has no figure in any row, and leaves a dash in the other cells that have none.
 * @template {{ headings: object[], rows: { cells: { text: string, known: boolean }[] }[] }} Table
 * @param {Table} table whose first heading is that of its rows' names
 */
export function withoutEmptyColumns(table) {
  const [first, ...others] = table.headings;
  const kept = others.map((_, place) => table.rows.some(({ cells }) => cells[place].known));
  const rows = table.rows.map((row) => ({
    ...row,
    cells: row.cells.flatMap(({ text, known }, place) =>
      kept[place] ? { text: known ? text : NO_FIGURE, known } : [],
    ),
  }));
  return { ...table, headings: [first, ...others.filter((_, place) => kept[place])], rows };
}
