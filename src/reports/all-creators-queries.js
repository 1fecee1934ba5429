// Sorts, searches and sums creators over the deals of all collections.
import { ownerConditions, whereAll } from '../deals/filter-queries.js';
import { nameKey } from '../platform/text.js';
import { creatorMatching } from './search-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Search } from './search-queries.js' */

/** A double holds every sum up to 2^53 minor units exactly, and cannot overflow. */
const sumWhere = (/** @type {string} */ column, /** @type {string} */ condition) =>
  `SUM(CASE WHEN ${condition} THEN CAST(t.${column} AS DOUBLE PRECISION) END)`;

const BOOKED = `t.state <> 'proposed'`;
const SETTLED = `t.state = 'settled'`;
const CLOSED = `t.state IN ('settled', 'unresolved') AND t.views IS NOT NULL AND t.video_count > 0`;

/** Amounts are compared in one currency, which is the parameter `m.currency`. */
const IN_CURRENCY = `COALESCE(t.currency, '') = m.currency`;

/** What each order ranks a creator's deals by. */
const RANKS = {
  name: '(SELECT c.sort_name FROM creators c WHERE c.id = t.creator_id)',
  deals: `COUNT(*) FILTER (WHERE ${BOOKED})`,
  spend: sumWhere('owed', `${BOOKED} AND ${IN_CURRENCY}`),
  cpm: `${sumWhere('window_owed', `${SETTLED} AND ${IN_CURRENCY}`)}
    / NULLIF(${sumWhere('window_views', `${SETTLED} AND ${IN_CURRENCY}`)}, 0)`,
  // Of two who met them all, the one with more comes first.
  guarantees: 'AVG(CAST(t.guarantee_met AS DOUBLE PRECISION)) + SUM(t.guarantee_met) * 1e-12',
};

/** @type {Partial<typeof RANKS>} */
const RANKS_WITHOUT_DEALS = { name: 'c.sort_name', deals: '0' };

export const CREATOR_ORDERS = /** @type {(keyof typeof RANKS)[]} */ (Object.keys(RANKS));

/**
 * @typedef {object} CreatorSelection
 * @property {keyof typeof RANKS} order
 * @property {boolean} descending
 * @property {string | null} currency the one in which amounts are compared
 * @property {string} [client]
 * @property {Search} [search]
 */

/** One client's few deals are found by their collections. @param {string | undefined} client */
const standingsFor = (client) =>
  `standings t INDEXED BY ${client ? 'standings_place' : 'standings_of_creator'}`;

/** @param {{ client?: string, search?: Search }} selection */
function dealsWhere({ client, search }) {
  const [matching, words] = creatorMatching(search);
  return whereAll([
    [true, 't.creator_id IS NOT NULL'],
    ...ownerConditions({ client }, 't.creator_id'),
    [search, `t.creator_id IN (SELECT c.id FROM creators c WHERE ${matching})`, ...words],
  ]);
}

/**
 * The ids of one page. Those with no figure come last.
 * @param {Queries} db
 * @param {CreatorSelection} selection
 * @param {{ offset: number, limit: number }} range
 */
export async function findCreatorIds(db, selection, { offset, limit }) {
  const { order, descending, currency, client, search } = selection;
  const { where, values } = dealsWhere(selection);
  const [matching, words] = creatorMatching(search);
  // One who has details but no deal is listed too, or those could be neither merged nor cleared.
  const withoutDeals = `UNION ALL SELECT c.id, ${RANKS_WITHOUT_DEALS[order] ?? 'NULL'} FROM creators c
    WHERE c.details IS NOT NULL AND ${matching} AND NOT EXISTS (SELECT 1 FROM standings s WHERE s.creator_id = c.id)`;
  /** @type {{ id: string }[]} */
  const rows = await db.all(
    `SELECT t.creator_id AS id, ${RANKS[order]} AS rank
     FROM (SELECT CAST(? AS TEXT) AS currency) m CROSS JOIN ${standingsFor(client)} ${where} GROUP BY t.creator_id
     ${client ? '' : withoutDeals} ORDER BY 2 ${descending ? 'DESC' : 'ASC'} NULLS LAST, 1 LIMIT ? OFFSET ?`,
    ...[currency ?? '', ...values, ...(client ? [] : words), limit, offset],
  );
  return rows.map(({ id }) => id);
}

/**
 * @param {Queries} db
 * @param {{ client?: string, search?: Search }} selection
 */
export async function countCreators(db, selection) {
  const { where, values } = dealsWhere(selection);
  const [matching, words] = creatorMatching(selection.search);
  /** @type {{ count: number }[]} */
  const [{ count }] = selection.client
    ? await db.all(
        `SELECT COUNT(DISTINCT t.creator_id) AS count FROM ${standingsFor(selection.client)} ${where}`,
        ...values,
      )
    : await db.all(`SELECT COUNT(*) AS count FROM creators c WHERE ${matching}`, ...words);
  return count;
}

/**
 * The currencies of the collections that have deals, the one with the most deals first.
 * @param {Queries} db
 * @param {string} [client]
 */
export async function listCurrencies(db, client) {
  /** @type {{ currency: string | null }[]} */
  const rows = await db.all(
    `SELECT currency FROM collections WHERE deal_count > 0 ${client ? 'AND client_key = ?' : ''}
     GROUP BY currency ORDER BY SUM(deal_count) DESC, currency NULLS LAST`,
    ...(client ? [nameKey(client)] : []),
  );
  return rows.map(({ currency }) => currency);
}

/**
 * The sums of some creators' deals in each currency, with amounts in minor units.
 * @param {Queries} db
 * @param {string[]} ids
 * @param {string} [client]
 * @returns {Promise<{ id: string, currency: string | null, deals: number, proposals: number, withSales: number, known: number, owed: number | null,
 *   paid: number | null, toPay: number | null, windowOwed: number | null, windowViews: number | null,
 *   closed: number, views: number | null, met: number | null, decided: number }[]>}
 */
export function sumDealsOfCreators(db, ids, client) {
  const { where, values } = whereAll([
    [true, 't.creator_id IN (SELECT m.value FROM TEXTS[?] m)', JSON.stringify(ids)],
    ...ownerConditions({ client }, 't.creator_id'),
  ]);
  return db.all(
    `SELECT t.creator_id AS id, t.currency, COUNT(*) FILTER (WHERE ${BOOKED}) AS deals, COUNT(t.proposed) AS proposals,
       COUNT(t.has_sales) AS "withSales", COUNT(t.owed) FILTER (WHERE ${BOOKED}) AS known, ${sumWhere('owed', BOOKED)} AS owed,
       ${sumWhere('paid', 'true')} AS paid, ${sumWhere('owed - t.paid', 't.owed > t.paid')} AS "toPay",
       ${sumWhere('window_owed', SETTLED)} AS "windowOwed", ${sumWhere('window_views', SETTLED)} AS "windowViews",
       COUNT(CASE WHEN ${CLOSED} THEN 1 END) AS closed, ${sumWhere('views', CLOSED)} AS views,
       SUM(t.guarantee_met) AS met, COUNT(t.guarantee_met) AS decided
     FROM ${standingsFor(client)} ${where}
     GROUP BY t.creator_id, t.currency ORDER BY t.currency NULLS LAST`,
    ...values,
  );
}
