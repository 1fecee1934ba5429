import { MAIN_NETWORK } from '../networks/networks.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';
import { defineTable } from '../platform/db/table.js';
import { toMinor } from '../platform/money.js';
import { textKey } from '../platform/text.js';
import { dueAtOf } from './bills/bills.js';
import { creatorNameOf } from './deal-names.js';
import { noSuchDeal } from './deal.js';
import { raisedCodes } from './flags.js';
import { ordersDueAt } from './sales/commission.js';
import { creatorKeyOf } from './standing.js';
import { videoDueAt, watchOn, watchedChannel } from './watching/watch.js';

/** @import { Network } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { DealKey, Standing } from './standing.js' */

/** @type {Record<string, number>} */
const VERDICTS = { met: 1, missed: 0 };

/**
 * A standing, with the columns that lists sort, filter and sum by. Amounts are in minor units.
 * @param {Standing} standing
 */
function rowOf(standing) {
  const { collectionId, id, place, currency, terms, outcome, cost } = standing;
  /** @param {string} [amount] */
  const inMinor = (amount) => (amount ? toMinor(Number(amount), currency) : 0);
  return {
    collectionId,
    id,
    place,
    state: outcome.state,
    currency,
    owed: toMinor(outcome.owed, currency),
    paid: toMinor(standing.paid, currency),
    dueAt: dueAtOf(standing),
    overdueAt: nextOverdueAt(standing),
    flags: raisedCodes(standing.flags)
      .map((code) => `[${code}]`)
      .join(''),
    creatorKey: creatorKeyOf(standing),
    creatorId: standing.creator?.id ?? null,
    sortName: textKey(creatorNameOf(standing) ?? id),
    channel: watchedChannel(watchOn(standing, MAIN_NETWORK)),
    account: watchedChannel(watchOn(standing, ACCOUNT_NETWORK)),
    videoCount: standing.sums.videos ?? 0,
    views: outcome.views,
    guaranteedViews: terms.guaranteedViews ?? null,
    guaranteeMet: VERDICTS[String(outcome.guarantee?.status)] ?? null,
    booked: inMinor(cost.booked),
    exposure: cost.unbounded ? null : inMinor(cost.exposure),
    measuredOwed: inMinor(cost.measuredOwed),
    measuredViews: cost.measuredViews ?? 0,
    measuredEngagements: cost.measuredEngagements ?? 0,
    windowOwed: inMinor(cost.windowOwed),
    windowViews: cost.windowViews ?? 0,
    proposed: cost.proposals ? inMinor(cost.proposed) : null,
    hasSales: cost.withSales ?? null,
    billed: cost.withBilled ? inMinor(cost['client owed']) : null,
    revenue: cost.withRevenue ? Number(cost.revenue ?? 0) : null,
    standing,
  };
}

/**
 * When its payment, its video or its orders become overdue, if none of them comes.
 * @param {Standing} deal
 */
function nextOverdueAt(deal) {
  const payment = deal.nextLateAt;
  const video = deal.late ? null : videoDueAt(deal);
  const orders = deal.ordersLate ? null : ordersDueAt(deal);
  const first = Math.min(payment ?? Infinity, video ?? Infinity, orders ?? Infinity);
  return first === Infinity ? null : first;
}

/** @type {Table<ReturnType<typeof rowOf>, 'collectionId' | 'id'>} */
const table = defineTable('standings', ['collectionId', 'id'], {
  collectionId: 'text',
  id: 'text',
  place: 'int',
  state: 'text',
  currency: 'text',
  owed: 'int',
  paid: 'int',
  dueAt: 'int',
  overdueAt: 'int',
  flags: 'text',
  creatorKey: 'text',
  creatorId: 'text',
  sortName: 'text',
  channel: 'text',
  account: 'text',
  videoCount: 'int',
  views: 'int',
  guaranteedViews: 'int',
  guaranteeMet: 'int',
  booked: 'int',
  exposure: 'int',
  measuredOwed: 'int',
  measuredViews: 'int',
  measuredEngagements: 'int',
  windowOwed: 'int',
  windowViews: 'int',
  proposed: 'int',
  hasSales: 'int',
  billed: 'int',
  revenue: 'int',
  standing: 'json',
});

/** @type {Table<DealKey & { standing: Standing }, 'collectionId' | 'id'>} */
const withoutColumns = defineTable('standings', ['collectionId', 'id'], {
  collectionId: 'text',
  id: 'text',
  standing: 'json',
});

export const standingTable = {
  /** @type {(db: Queries, keys: DealKey[]) => Promise<Standing[]>} in any order */
  get: async (db, keys) => (await withoutColumns.get(db, keys)).map((row) => row.standing),
  /** @type {(tx: Queries, standings: Standing[]) => Promise<void>} */
  put: (tx, standings) => table.put(tx, standings.map(rowOf)),
  remove: table.remove,
};

/** @type {(db: Queries, rest: string, ...params: unknown[]) => Promise<Standing[]>} */
export async function selectStandings(db, rest, ...params) {
  /** @type {{ standing: string }[]} */
  const rows = await db.all(`SELECT t.standing FROM standings t ${rest}`, ...params);
  return rows.map((row) => JSON.parse(row.standing));
}

/**
 * @param {Queries} db
 * @param {DealKey} key
 */
export async function requireStanding(db, key) {
  const [standing] = await standingTable.get(db, [key]);
  if (!standing) throw noSuchDeal(key);
  return standing;
}

/**
 * Those of some of a collection's deals that exist.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {string[]} ids
 */
export async function standingsById(db, collectionId, ids) {
  const keys = [...new Set(ids)].map((id) => ({ collectionId, id }));
  return new Map((await standingTable.get(db, keys)).map((standing) => [standing.id, standing]));
}

/**
 * The keys of all the deals of some creators.
 * @param {Queries} db
 * @param {string[]} creatorIds
 * @returns {Promise<DealKey[]>}
 */
export function dealsOfCreators(db, creatorIds) {
  return db.all(
    `SELECT t.collection_id AS "collectionId", t.id FROM TEXTS[?] m CROSS JOIN standings t
     WHERE t.creator_id = m.value ORDER BY t.collection_id, t.place`,
    JSON.stringify(creatorIds),
  );
}

/**
 * The deals whose payment, video or orders are past their time, and that do not say so yet.
 * @param {Queries} db
 * @param {number} now
 * @param {number} limit
 */
export function fallingOverdue(db, now, limit) {
  return selectStandings(db, 'WHERE t.overdue_at < ? ORDER BY t.overdue_at LIMIT ?', now, limit);
}

/**
 * The deals that watch one of these channels, in collections that are not archived.
 * @param {Queries} db
 * @param {Network} network
 * @param {string[]} channels
 */
export async function dealsWatching(db, network, channels) {
  const column = network === MAIN_NETWORK ? 'channel' : 'account';
  const rest = `JOIN collections c ON c.id = t.collection_id AND c.archived = 0
    WHERE t.${column} IN (SELECT m.value FROM TEXTS[?] m) ORDER BY t.collection_id, t.place`;
  const deals = await selectStandings(db, rest, JSON.stringify(channels));
  return deals.flatMap((deal) => watchOn(deal, network) ?? []);
}

/**
 * By deal, the unanswered warnings of its sheet, whether their flag is set aside or not.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function sheetWarningsOf(db, collectionId) {
  /** @type {{ id: string, sheetWarning: string }[]} */
  const found = await db.all(
    `SELECT t.id, JSON[t.standing]->>'sheetWarning' AS "sheetWarning" FROM standings t
     WHERE t.collection_id = ? AND t.standing LIKE '%"sheetWarning":%' ORDER BY t.id`,
    collectionId,
  );
  return new Map(found.map(({ id, sheetWarning }) => [id, sheetWarning]));
}
