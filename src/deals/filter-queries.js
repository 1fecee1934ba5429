// Finds, sums and counts the deals of all collections that a filter names.
import { idsOfCreator } from '../creators/creator-queries.js';
import { scan } from '../platform/db/scan.js';
import { nameKey } from '../platform/text.js';
import { FLAG_CODES } from './flags.js';
import { selectStandings } from './standing-queries.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { FlagCode } from './flags.js' */
/** @import { DealState } from './outcome.js' */
/** @import { Standing } from './standing.js' */

// Partial indexes hold the unpaid deals and the flagged ones, and serve only the same wording.
const UNPAID = `t.state = 'settled' AND t.owed > t.paid`;
const ANY_FLAG = `t.flags <> ''`;

/** The groups of closed deals. A deal can be both overdue and to be checked. */
const PAYABLE = {
  due: `${UNPAID} AND t.flags = '' AND NOT EXISTS (SELECT 1 FROM bills b
    WHERE b.collection_id = t.collection_id AND b.deal_id = t.id AND b.stage = 'inRun')`,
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
 * @property {string} [creator] their id, name or alias
 * @property {string} [collection]
 * @property {DealState} [state]
 * @property {FlagCode} [flag]
 * @property {number} [dueBefore]
 * @property {boolean} [unpaid]
 * @property {keyof typeof PAYABLE} [payable]
 * @property {boolean} [toDo]
 * @property {boolean} [hasNoVideo]
 */

/** @typedef {[applies: unknown, sql: string, ...values: unknown[]]} Condition */

/**
 * The WHERE clause of those of some conditions that apply.
 * @param {Condition[]} conditions
 */
export function whereAll(conditions) {
  const used = conditions.filter(([applies]) => applies);
  return {
    where: `WHERE ${used.map(([, sql]) => `(${sql})`).join(' AND ') || 'true'}`,
    values: used.flatMap(([, , ...values]) => values),
  };
}

/**
 * Whose the rows `t` are.
 * @param {{ client?: string, creator?: string }} filter
 * @param {string} creatorId the SQL for a row's creator
 * @returns {Condition[]}
 */
export function ownerConditions({ client = '', creator = '' }, creatorId) {
  const [ids, ...values] = idsOfCreator(creator);
  const ofClient = 't.collection_id IN (SELECT c.id FROM collections c WHERE c.client_key = ?)';
  return [
    [client, ofClient, nameKey(client)],
    [creator, `${creatorId} IN ${ids}`, ...values],
  ];
}

/** @param {DealFilter} filter */
function conditionOf(filter) {
  const { collection, state, flag, dueBefore, unpaid, payable } = filter;
  return whereAll([
    ...ownerConditions(filter, 't.creator_id'),
    [collection, 't.collection_id = ?', collection],
    [state, 't.state = ?', state],
    [flag, 't.flags LIKE ?', `%[${flag}]%`],
    [dueBefore !== undefined, 't.due_at < ?', dueBefore],
    [filter.hasNoVideo, 't.video_count = 0'],
    [unpaid, UNPAID],
    [unpaid === false, `NOT COALESCE(${UNPAID}, false)`],
    [payable, PAYABLE[payable ?? 'due']],
    // Asked for by name, a collection shows every flag that its own page counts, archived or not.
    [filter.toDo, collection ? ANY_FLAG : TO_DO],
  ]);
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
  return selectStandings(db, rest, ...values, ...after, limit);
}

const STANDINGS_PER_PART = 500;

/**
 * All that a filter finds, in at least one part.
 * @param {Queries} db
 * @param {DealFilter} filter
 */
export function standingsInParts(db, filter) {
  /** @type {(last: Standing | undefined, limit: number) => Promise<Standing[]>} */
  const following = (last, limit) =>
    findStandings(db, filter, { after: [last?.collectionId ?? '', last?.place ?? 0], limit });
  return scan(following, STANDINGS_PER_PART);
}

/**
 * One page in this order. Collection and place break ties, so no deal is on two pages.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {string} order
 * @param {{ offset: number, limit: number }} range
 */
function findPage(db, filter, order, { offset, limit }) {
  const { where, values } = conditionOf(filter);
  const sorted = `ORDER BY ${order}, t.collection_id, t.place`;
  // The page is found in an index, and only then are its rows read.
  const rest = `JOIN (SELECT t.collection_id, t.place FROM standings t ${where} ${sorted} LIMIT ? OFFSET ?) p
    ON p.collection_id = t.collection_id AND p.place = t.place ${sorted}`;
  return selectStandings(db, rest, ...values, limit, offset);
}

/**
 * Those that are proposed, and then the last booked first.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {{ offset: number, limit: number }} range
 */
export function findLatest(db, filter, range) {
  return findPage(
    db,
    filter,
    `CAST(JSON[t.standing]->>'bookedAt' AS BIGINT) DESC NULLS FIRST`,
    range,
  );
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

/** @type {(db: Queries, filter: DealFilter) => Promise<Record<string, number>>} by flag, and `all` */
export async function countFlags(db, filter) {
  const { where, values } = conditionOf(filter);
  /** @type {{ flags: string, count: number }[]} */
  const rows = await db.all(
    `SELECT t.flags, COUNT(*) AS count FROM standings t ${where} GROUP BY t.flags`,
    ...values,
  );
  /** @param {string} mark */
  const countWith = (mark) =>
    rows.reduce((sum, { flags, count }) => (flags.includes(mark) ? sum + count : sum), 0);
  const counts = FLAG_CODES.map((code) => [code, countWith(`[${code}]`)]);
  return { ...Object.fromEntries(counts), all: countWith('') };
}

/** A deal's most urgent flag is its first. This is its place among all of them. */
const URGENCY = `INSTR('[${FLAG_CODES.join('][')}]', SUBSTR(t.flags, 1, INSTR(t.flags, ']')))`;

/**
 * By their most urgent flag, and then by due date.
 * @param {Queries} db
 * @param {DealFilter} filter
 * @param {{ offset: number, limit: number }} range
 */
export function findByUrgency(db, filter, range) {
  return findPage(db, filter, `${URGENCY}, t.due_at NULLS LAST`, range);
}
