// Sorts, searches and pages a collection's videos, deals and creators, whatever its size.
import { fromMinor } from '../platform/money.js';
import { DAY } from '../platform/time.js';
import { neighboursIn, neighboursSql } from '../videos/reading-queries.js';
import { VIDEO_SUMS, VIDEO_SUMS_LIST, videoSumsIn } from '../videos/sum-queries.js';
import { sumResults } from './result-queries.js';
import { IN_CREATOR, IS_NAMED, creatorWords, everyWord, like, wordsIn } from './search-queries.js';

/** @import { Outline } from '../collections/collection-queries.js' */
/** @import { CostSums } from '../deals/cost.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Neighbours } from '../videos/milestones.js' */
/** @import { Video } from '../videos/video.js' */
/** @import { Search } from './search-queries.js' */

/**
 * Which rows of a list are wanted. Unknown values come last, and the collection's order breaks ties.
 * @typedef {object} Selection
 * @property {string} [order] by default the collection's
 * @property {boolean} [descending]
 * @property {Search} [search]
 * @property {keyof typeof DEAL_GROUPS} [only] of deals
 * @property {number} offset
 * @property {number} limit
 */

/** @type {(over: string, under: string) => string} */
const ratio = (over, under) => `CAST(${over} AS DOUBLE PRECISION) / NULLIF(${under}, 0)`;

/** A double holds every sum up to 2^53 minor units exactly, and cannot overflow. @param {string} units */
const sum = (units) => `SUM(CAST(${units} AS DOUBLE PRECISION))`;

/** @type {(value: string | undefined, selection: Selection, place: string) => string} */
function orderSql(value, { descending }, place) {
  const first = value ? `${value} ${descending ? 'DESC' : 'ASC'} NULLS LAST, ` : '';
  return `ORDER BY ${first}${place}`;
}

/** @type {(orders: Record<string, string>, selection: Selection, place: string) => string} */
const pageSql = (orders, selection, place) =>
  `${orderSql(orders[selection.order ?? ''], selection, place)} LIMIT ? OFFSET ?`;

/** Counting a search's rows along with its page spares a second pass. @param {Selection} selection */
const totalSql = ({ search, only }) => (search || only ? 'COUNT(*) OVER ()' : 'NULL');

/** The videos `v` of the collection that is its one parameter, each with its place as `m.key`. */
const LISTED = 'TEXTS[(SELECT videos FROM collections WHERE id = ?)] m CROSS JOIN videos v';

/** Beside each video, the standing `s` of its deal in the collection that is its one parameter. */
const WITH_DEAL = `LEFT JOIN windows w ON w.collection_id = ? AND w.video_id = v.id
  LEFT JOIN standings s ON s.collection_id = w.collection_id AND s.id = w.deal_id`;

/** @type {Record<string, string>} */
const VIDEO_ORDERS = {
  title: 'v.title_key',
  published: 'v.published_at',
  views: 'v.views',
  likes: 'v.likes',
  comments: 'v.comments',
  rate: ratio('v.likes + COALESCE(v.comments, 0)', 'v.views'),
};

/** @type {(id: string, search: Search | undefined) => [sql: string, values: unknown[]]} */
function videosMatching(id, search) {
  if (!search) return [`FROM ${LISTED} WHERE v.id = m.value`, [id]];
  const [words, values] = everyWord(search, ({ inKey }) => [
    `${like('v.title_key')} OR ${like('v.channel_key')} OR ${like('s.sort_name')} AND ${IS_NAMED}`,
    ...[inKey, inKey, inKey],
  ]);
  const sql = `FROM ${LISTED} ${WITH_DEAL} WHERE v.id = m.value AND (${words} OR v.id = ?)`;
  return [sql, [id, id, ...values, search.video ?? '']];
}

/**
 * @param {Queries} db
 * @param {Outline} outline
 * @param {Selection} selection
 */
export async function findVideoIds(db, { id, videoCount }, selection) {
  const [matching, values] = videosMatching(id, selection.search);
  /** @type {{ id: string, total: number | null }[]} */
  const rows = await db.all(
    `SELECT v.id, ${totalSql(selection)} AS total ${matching} ${pageSql(VIDEO_ORDERS, selection, 'm.key')}`,
    ...[...values, selection.limit, selection.offset],
  );
  return {
    ids: rows.map((row) => row.id),
    total: selection.search ? (rows[0]?.total ?? 0) : videoCount,
  };
}

/**
 * All that its views at one of the milestone days depend on, for each video that a search finds.
 * @param {Queries} db
 * @param {string} id the collection's
 * @param {Search | undefined} search
 * @param {number} day
 * @returns {Promise<(Pick<Video, 'id' | 'startedAt' | 'goneAt' | 'purgedFrom'> & { neighbours: Neighbours })[]>}
 */
export async function listVideosAtDay(db, id, search, day) {
  const [matching, values] = videosMatching(id, search);
  const facts = 'CAST(json_array(m.key, v.id, v.started_at, v.gone_at, v.purged_from) AS TEXT)';
  const neighbours = neighboursSql('v.id', `v.started_at + ${day * DAY}`);
  /** @type {{ list: string | null }[]} */
  const [{ list }] = await db.all(
    `SELECT string_agg('[' || ${facts} || ',' || ${neighbours} || ']', ',') AS list ${matching}`,
    ...values,
  );
  /** @type {[[place: number, string, number | null, number | null, number | null], number[] | null, number[] | null][]} */
  const rows = JSON.parse(`[${list ?? ''}]`);
  return rows
    .sort(([[one]], [[other]]) => one - other)
    .map(([[, id, startedAt, goneAt, purgedFrom], before, after]) => {
      return { id, startedAt, goneAt, purgedFrom, neighbours: neighboursIn(before, after) };
    });
}

/** @type {Record<string, string>} */
const DEAL_ORDERS = {
  creator: 's.sort_name',
  state: 's.state',
  progress: ratio('s.views', 's.guaranteed_views'),
  views: 's.views',
  owed: 's.owed',
  billed: 's.billed',
  cpm: ratio('s.owed', 's.views'),
  revenue: 's.revenue',
  roas: ratio('s.revenue', 's.owed'),
};

const DEAL_GROUPS = { booked: `s.state <> 'proposed'`, withSales: 's.has_sales IS NOT NULL' };

/**
 * @param {Queries} db
 * @param {Outline} outline
 * @param {Selection} selection
 */
export async function findDealIds(db, { id, dealCount }, selection) {
  const { search, only } = selection;
  const inName = `${like('s.sort_name')} OR ${like('LOWER(s.id)')}`;
  const inFields = `s.id IN (SELECT d.id FROM deals d INDEXED BY deals_with_fields
    WHERE d.collection_id = ? AND d.fields_key IS NOT NULL AND ${like('d.fields_key')})`;
  const inCreator = `EXISTS (SELECT 1 FROM creators c WHERE c.id = s.creator_id AND (${IN_CREATOR}))`;
  const [words, values] = everyWord(search, (word) => [
    `${inName} OR ${inFields} OR ${inCreator}`,
    ...[word.inKey, word.inText, id, word.inText, ...creatorWords(word)],
  ]);
  const holdsVideo =
    's.id = (SELECT w.deal_id FROM windows w WHERE w.collection_id = ? AND w.video_id = ?)';
  /** @type {{ id: string, total: number | null }[]} */
  const rows = await db.all(
    `SELECT s.id, ${totalSql(selection)} AS total FROM standings s WHERE s.collection_id = ? AND (${words} OR ${holdsVideo})
     ${only ? `AND ${DEAL_GROUPS[only]}` : ''} ${pageSql(DEAL_ORDERS, selection, 's.place')}`,
    ...[id, ...values, id, search?.video ?? '', selection.limit, selection.offset],
  );
  return {
    ids: rows.map((row) => row.id),
    total: search || only ? (rows[0]?.total ?? 0) : dealCount,
  };
}

/** Creators who have only deals without a video come after all those with one. */
const AFTER_VIDEOS = 1_000_000;

/**
 * A row for each video, under the creator of its deal or else its channel, and one for each booked
 * deal that has no video. So the groups add up to the collection.
 */
const CREATORS_ROWS = `
  SELECT CASE WHEN ${IS_NAMED} THEN s.creator_key ELSE 'channel ' || COALESCE(v.channel_id, '') END AS creator_key,
    CASE WHEN ${IS_NAMED} THEN s.sort_name ELSE v.channel_key END AS name_key, m.key AS place,
    v.id, v.status, v.views, v.likes, v.comments
  FROM ${LISTED} ${WITH_DEAL} WHERE v.id = m.value
  UNION ALL
  SELECT s.creator_key, CASE WHEN ${IS_NAMED} THEN s.sort_name END, ${AFTER_VIDEOS} + s.place,
    NULL, NULL, NULL, NULL, NULL
  FROM standings s WHERE s.collection_id = ? AND s.video_count = 0 AND ${DEAL_GROUPS.booked}`;

/** A total of no videos is 0. @param {string} sql */
const orNone = (sql) => `CASE WHEN ${VIDEO_SUMS.total} = 0 THEN 0 ELSE ${sql} END`;

/** @type {Record<string, string>} */
const CREATOR_ORDERS = {
  creator: 'MIN(v.name_key)',
  videos: VIDEO_SUMS.total,
  views: orNone(VIDEO_SUMS.views),
  engagements: orNone('COALESCE(SUM(v.likes) + SUM(v.comments), SUM(v.likes), SUM(v.comments))'),
  rate: ratio(VIDEO_SUMS.ratedEngagements, VIDEO_SUMS.ratedViews),
  cost: 'CASE WHEN COUNT(d.creator_key) = 0 THEN 0 ELSE MIN(d.owed) END',
  cpm: 'MIN(d.cpm)',
  revenue: 'MIN(d.revenue)',
  roas: 'MIN(d.roas)',
};

const COSTS_TO_SORT_BY = `LEFT JOIN (SELECT s.creator_key, ${sum('s.owed')} AS owed,
    ${ratio(sum('s.measured_owed'), 'SUM(s.measured_views)')} AS cpm, ${sum('s.revenue')} AS revenue,
    ${ratio(sum('CASE WHEN s.owed IS NOT NULL THEN s.revenue END'), sum('CASE WHEN s.revenue IS NOT NULL THEN s.owed END'))} AS roas
  FROM standings s WHERE s.collection_id = ? GROUP BY s.creator_key) d ON d.creator_key = v.creator_key`;

/** @typedef {Awaited<ReturnType<typeof findCreators>>['groups'][number]} CreatorGroup */

/**
 * Each creator's videos, summed. All are grouped for the one figure that orders them, and only
 * those of the page for the rest.
 * @param {Queries} db
 * @param {string} id the collection's
 * @param {Selection} selection
 */
export async function findCreators(db, id, selection) {
  const byCost = ['cost', 'cpm', 'revenue', 'roas'].includes(selection.order ?? '');
  const [words, values] = wordsIn(selection.search, 'v.name_key');
  const rank = CREATOR_ORDERS[selection.order ?? ''];
  const order = orderSql(rank && 'rank', selection, 'first');
  /** @type {{ key: string, summed: string, total: number }[]} */
  const rows = await db.all(
    `WITH grouped AS MATERIALIZED (
       SELECT v.creator_key AS key, CAST(json_group_array(v.id) AS TEXT) AS ids, ${rank ?? 0} AS rank, MIN(v.place) AS first
       FROM (${CREATORS_ROWS}) v ${byCost ? COSTS_TO_SORT_BY : ''} WHERE ${words} GROUP BY v.creator_key)
     SELECT g.key, (SELECT COUNT(*) FROM grouped) AS total, (
       SELECT CAST(json_array(MIN(v.channel_title), json_group_array(DISTINCT v.channel_id), ${VIDEO_SUMS_LIST}) AS TEXT)
       FROM TEXTS[g.ids] m CROSS JOIN videos v WHERE v.id = m.value) AS summed
     FROM (SELECT * FROM grouped ${order} LIMIT ? OFFSET ?) g ${order}`,
    ...[id, id, id, ...(byCost ? [id] : []), ...values, selection.limit, selection.offset],
  );
  const groups = rows.map(({ key, summed }) => {
    /** @type {[string | null, (string | null)[] | null, ...number[]]} */
    const [channelTitle, channels, ...sums] = JSON.parse(summed);
    const channelIds = (channels ?? []).flatMap((channel) => channel ?? []).sort();
    return { key, channelTitle, channelIds, videos: videoSumsIn(sums) };
  });
  return { groups, total: rows[0]?.total ?? 0 };
}

const COST_AMOUNTS = {
  owed: 'owed',
  paid: 'paid',
  booked: 'booked',
  proposed: 'proposed',
  exposure: 'exposure',
  measuredOwed: 'measured_owed',
  windowOwed: 'window_owed',
};

/**
 * For those of some creators who have deals: what these cost, and the id of the first.
 * @param {Queries} db
 * @param {Outline} outline
 * @param {string[]} keys
 * @returns {Promise<Map<string, { cost: CostSums, firstDeal: string }>>}
 */
export async function sumCreatorsDeals(db, { id, currency }, keys) {
  const amounts = Object.entries(COST_AMOUNTS).map(
    ([name, column]) => `${sum(`s.${column}`)} AS "${name}"`,
  );
  /** @type {(Record<string, number> & { key: string, firstDeal: string })[]} */
  const rows = await db.all(
    `SELECT g.*, f.id AS "firstDeal" FROM (
       SELECT s.creator_key AS key, MIN(s.place) AS place, COUNT(*) - COUNT(s.proposed) AS deals,
         COUNT(*) - COUNT(s.owed) AS unknown, COUNT(s.has_sales) AS "withSales", COUNT(s.billed) AS "withBilled",
         COUNT(*) - COUNT(s.exposure) AS unbounded, SUM(s.measured_views) AS "measuredViews",
         SUM(s.measured_engagements) AS "measuredEngagements", ${sum('s.window_views')} AS "windowViews", ${amounts.join(', ')}
       FROM TEXTS[?] k CROSS JOIN standings s INDEXED BY standings_creator
       WHERE s.creator_key = k.value AND s.collection_id = ? GROUP BY s.creator_key) g
     CROSS JOIN standings f WHERE f.collection_id = ? AND f.place = g.place`,
    ...[JSON.stringify(keys), id, id],
  );
  const withMore = rows.flatMap(({ key, withSales, withBilled }) =>
    withSales || withBilled ? key : [],
  );
  const results = await sumResults(db, 'creator_key', withMore, { collection: id });
  return new Map(
    rows.map(({ key, firstDeal, place, ...sums }) => {
      const exact = Object.keys(COST_AMOUNTS).map((name) => [
        name,
        String(fromMinor(sums[name] ?? 0, currency)),
      ]);
      return [
        key,
        {
          cost: { ...results.get(`${key} ${currency}`), ...sums, ...Object.fromEntries(exact) },
          firstDeal,
        },
      ];
    }),
  );
}
