import { defineTable } from '../platform/db/table.js';
import { toMinor } from '../platform/money.js';
import { folded, nameKey } from '../platform/text.js';
import { dueAtOf, isUnpaid } from './balance.js';
import { noSuchDeal } from './deal.js';
import { FLAG_CODES, raisedCodes } from './flags.js';
import { creatorKeyOf } from './standing.js';
import { videoDueAt, watchedChannel } from './watch.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { FlagCode } from './flags.js' */
/** @import { DealState } from './outcome.js' */
/** @import { DealKey, Standing } from './standing.js' */

/**
 * A standing, with the columns that lists sort, filter and sum by. Amounts are in minor units.
 * @param {Standing} standing
 */
function rowOf(standing) {
  const { collectionId, id, place, currency, terms, outcome } = standing;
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
    creatorKey: creatorKeyOf(terms.creator, standing.firstVideo),
    // Sorts by its bytes as a person would sort the name, with "Creator 9" before "Creator 10".
    sortName: folded(terms.creator ?? id)
      .replace(/\d+/g, (digits) => digits.padStart(10, '0'))
      .slice(0, 200)
      .toWellFormed(),
    channel: watchedChannel(standing),
    standing,
  };
}

/**
 * When its payment or its video becomes overdue, if neither comes.
 * @param {Standing} deal
 */
function nextOverdueAt(deal) {
  const payment = isUnpaid(deal) && !deal.overdue ? dueAtOf(deal) : null;
  const video = deal.late ? null : videoDueAt(deal);
  return payment !== null && video !== null ? Math.min(payment, video) : (payment ?? video);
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
  sortName: 'text',
  channel: 'text',
  standing: 'json',
});

export const standingTable = {
  /** @type {(db: Queries, keys: DealKey[]) => Promise<Standing[]>} in any order */
  get: async (db, keys) => (await table.get(db, keys)).map((row) => row.standing),
  /** @type {(tx: Queries, standings: Standing[]) => Promise<void>} */
  put: (tx, standings) => table.put(tx, standings.map(rowOf)),
  remove: table.remove,
};

/** @type {(db: Queries, rest: string, ...params: unknown[]) => Promise<Standing[]>} */
async function find(db, rest, ...params) {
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
 * A collection's, in its own order or by name.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {{ byName?: boolean, offset?: number, limit?: number }} [range]
 */
export function listStandings(db, collectionId, { byName, offset = 0, limit = 1e9 } = {}) {
  const order = byName ? 't.sort_name, t.place' : 't.place';
  return find(
    db,
    `WHERE t.collection_id = ? ORDER BY ${order} LIMIT ? OFFSET ?`,
    collectionId,
    limit,
    offset,
  );
}

/**
 * The deals whose payment or video is past its due date, and that do not say so yet.
 * @param {Queries} db
 * @param {number} now
 * @param {number} limit
 */
export function fallingOverdue(db, now, limit) {
  return find(db, 'WHERE t.overdue_at < ? ORDER BY t.overdue_at LIMIT ?', now, limit);
}

/**
 * The deals that await a video from one of these channels, in collections that are not archived.
 * @param {Queries} db
 * @param {string[]} channels
 */
export function dealsAwaiting(db, channels) {
  const rest = `JOIN collections c ON c.id = t.collection_id AND c.archived = 0
    WHERE t.channel IN (SELECT m.value FROM TEXTS[?] m) ORDER BY t.collection_id, t.place`;
  return find(db, rest, JSON.stringify(channels));
}

// Partial indexes hold the unpaid deals and the flagged ones, and serve only the same wording.
const UNPAID = `t.state = 'settled' AND t.owed > t.paid`;
const ANY_FLAG = `t.flags <> ''`;

/** The groups of the payables page. A deal can be both overdue and to be checked. */
const PAYABLE = {
  due: `${UNPAID} AND t.flags = ''`,
  overdue: `t.flags LIKE '%[payment_overdue]%'`,
  check: `t.flags NOT IN ('', '[payment_overdue]') AND (t.state = 'unresolved' OR t.state = 'settled' AND t.owed <> t.paid)`,
  unpaid: UNPAID,
  paid: `t.state = 'settled' AND t.owed <= t.paid AND (t.owed = t.paid OR t.flags = '')`,
};

/** In an archived collection, a flag matters only while the deal's money is not square. */
const TO_DO = `${ANY_FLAG} AND (t.owed IS NULL OR t.owed <> t.paid
  OR EXISTS (SELECT 1 FROM collections c WHERE c.id = t.collection_id AND c.archived = 0))`;

export const PAYABLE_GROUPS = /** @type {(keyof typeof PAYABLE)[]} */ (Object.keys(PAYABLE));

/**
 * Which deals of all collections are meant.
 * @typedef {object} DealFilter
 * @property {string} [client]
 * @property {string} [creator]
 * @property {string} [creatorKey]
 * @property {string} [collection]
 * @property {DealState} [state]
 * @property {FlagCode} [flag]
 * @property {number} [dueBefore]
 * @property {boolean} [unpaid]
 * @property {keyof typeof PAYABLE} [payable]
 * @property {boolean} [toDo]
 */

/** @param {DealFilter} filter */
function conditionOf(filter) {
  const { client, creator, creatorKey, collection, state, flag, dueBefore, unpaid, payable } =
    filter;
  /** @type {[applies: unknown, sql: string, value?: unknown][]} */
  const all = [
    [
      client,
      't.collection_id IN (SELECT c.id FROM collections c WHERE c.client_key = ?)',
      client && nameKey(client),
    ],
    [creator ?? creatorKey, 't.creator_key = ?', creatorKey ?? creatorKeyOf(creator, null)],
    [collection, 't.collection_id = ?', collection],
    [state, 't.state = ?', state],
    [flag, 't.flags LIKE ?', `%[${flag}]%`],
    [dueBefore !== undefined, 't.due_at < ?', dueBefore],
    [unpaid, UNPAID],
    [unpaid === false, `NOT COALESCE(${UNPAID}, false)`],
    [payable, PAYABLE[payable ?? 'due']],
    [filter.toDo, TO_DO],
  ];
  const used = all.filter(([applies]) => applies);
  return {
    where: `WHERE ${used.map(([, sql]) => `(${sql})`).join(' AND ') || 'true'}`,
    values: used.flatMap(([, , ...value]) => value),
  };
}

/** Summing this many deals in SQL takes as long as a small job may. */
const SCANNED_IN_SMALL = 100_000;

/**
 * Makes a job a large one if there are very many deals to go through for this filter.
 * @param {Queries} db
 * @param {DealFilter} filter
 */
export async function expectScan(db, { client, creator, collection, toDo, unpaid }) {
  if (client || creator || collection) return;
  const indexed = toDo ? ANY_FLAG : unpaid ? UNPAID : 'true';
  const beyond = await db.all(
    `SELECT 1 FROM standings t WHERE ${indexed} LIMIT 1 OFFSET ?`,
    SCANNED_IN_SMALL,
  );
  if (beyond.length > 0) db.expectRows?.(Infinity);
}

/**
 * By collection, and then in that collection's order.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {{ after: [collectionId: string, place: number], limit: number }} range
 */
export function findStandings(db, filter, { after, limit }) {
  const { where, values } = conditionOf(filter);
  const rest = `${where} AND (t.collection_id, t.place) > (?, ?) ORDER BY t.collection_id, t.place LIMIT ?`;
  return find(db, rest, ...values, ...after, limit);
}

const STANDINGS_PER_PART = 500;

/**
 * All that a filter finds, in at least one part.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {number} [weight] the work that each will be, in rows
 */
export async function* standingsInParts(db, filter, weight = 1) {
  /** @type {[string, number]} */
  let after = ['', 0];
  for (;;) {
    const found = await findStandings(db, filter, { after, limit: STANDINGS_PER_PART });
    db.expectRows?.(found.length * weight);
    yield found;
    if (found.length < STANDINGS_PER_PART) return;
    const { collectionId, place } = found[found.length - 1];
    after = [collectionId, place];
  }
}

/**
 * By due date, the earliest first unless `latestFirst`.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {{ offset: number, limit: number, latestFirst: boolean }} range
 */
export function findByDueDate(db, filter, { offset, limit, latestFirst }) {
  const { where, values } = conditionOf(filter);
  const order = `t.due_at ${latestFirst ? 'DESC' : 'ASC'} NULLS LAST, t.collection_id, t.place`;
  return find(db, `${where} ORDER BY ${order} LIMIT ? OFFSET ?`, ...values, limit, offset);
}

/**
 * For each currency, the sums over the deals that a filter finds.
 * @param {Queries} db
 * @param {DealFilter} filter
 */
export async function sumStandings(db, filter) {
  const { where, values } = conditionOf(filter);
  // A double holds every sum up to 2^53 minor units exactly, and cannot overflow.
  const sum = (/** @type {string} */ units) => `SUM(CAST(${units} AS DOUBLE PRECISION))`;
  /** @type {{ currency: string | null, deals: number, known: number, owed: number | null, paid: number, balance: number | null, toPay: number }[]} */
  const rows = await db.all(
    `SELECT t.currency, COUNT(*) AS deals, COUNT(t.owed) AS known, ${sum('t.owed')} AS owed, ${sum('t.paid')} AS paid,
       ${sum('t.owed - t.paid')} AS balance, ${sum('CASE WHEN t.owed > t.paid THEN t.owed - t.paid ELSE 0 END')} AS "toPay"
     FROM standings t ${where} GROUP BY t.currency ORDER BY t.currency NULLS LAST`,
    ...values,
  );
  return rows;
}

/**
 * Of the deals that a filter finds, how many meet each condition.
 * @template {string} Name
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {Record<Name, string>} conditions
 */
async function countEach(db, filter, conditions) {
  const { where, values } = conditionOf(filter);
  const counts = Object.entries(conditions).map(
    ([name, sql]) => `COUNT(CASE WHEN ${sql} THEN 1 END) AS "${name}"`,
  );
  /** @type {Record<Name, number>[]} */
  const [row] = await db.all(`SELECT ${counts} FROM standings t ${where}`, ...values);
  return row;
}

/** @type {(db: Queries, filter: DealFilter) => Promise<number>} */
export const countStandings = async (db, filter) =>
  (await countEach(db, filter, { all: 'true' })).all;

/** @type {(db: Queries, filter: DealFilter) => Promise<Record<keyof typeof PAYABLE, number>>} */
export const countPayables = (db, filter) => countEach(db, filter, PAYABLE);

const FLAGGED = Object.fromEntries(FLAG_CODES.map((code) => [code, `t.flags LIKE '%[${code}]%'`]));

/** @type {(db: Queries, filter: DealFilter) => Promise<Record<string, number>>} by flag, and `all` */
export const countFlags = (db, filter) => countEach(db, filter, { ...FLAGGED, all: 'true' });

/** A deal's most urgent flag is its first. */
const URGENCY = `CASE ${FLAG_CODES.map((code, rank) => `WHEN t.flags LIKE '[${code}]%' THEN ${rank}`).join(' ')} END`;

/**
 * By their most urgent flag, and then by due date.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {{ offset: number, limit: number }} range
 */
export function findByUrgency(db, filter, { offset, limit }) {
  const { where, values } = conditionOf(filter);
  const order = `${URGENCY}, t.due_at NULLS LAST, t.collection_id, t.place`;
  return find(db, `${where} ORDER BY ${order} LIMIT ? OFFSET ?`, ...values, limit, offset);
}

/**
 * Each creator's key with each collection that has a deal of theirs, in the order of both.
 * @param {Queries} db
 * @param {[key: string, collectionId: string]} after
 * @param {number} limit
 * @returns {Promise<{ key: string, collectionId: string }[]>}
 */
export function listCreatorKeys(db, after, limit) {
  return db.all(
    `SELECT DISTINCT creator_key AS key, collection_id AS "collectionId" FROM standings
     WHERE (creator_key, collection_id) > (?, ?) ORDER BY creator_key, collection_id LIMIT ?`,
    ...after,
    limit,
  );
}

/**
 * By deal, the unanswered warnings of its sheet, whether their flag is set aside or not.
 * @param {Queries} db
 * @param {string} collectionId
 */
export async function sheetWarningsOf(db, collectionId) {
  const found = await find(
    db,
    `WHERE t.collection_id = ? AND t.standing LIKE '%"sheetWarning":%'`,
    collectionId,
  );
  return new Map(found.map(({ id, sheetWarning }) => [id, sheetWarning]));
}
