// Which accounts are due, and for what.
import { accountTable } from '../../deals/watching/account-queries.js';
import { CLOCK_TOLERANCE } from '../../platform/clock.js';
import { sharedState } from '../../platform/db/shared-state.js';
import { HOUR, MINUTE } from '../../platform/time.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { SharedState } from '../../platform/db/shared-state.js' */
/** @import { Failure } from '../breaker.js' */
/** @import { Budget } from './budget.js' */
/** @import { WantedPost } from './walks.js' */

/**
 * What the tracker knows of the reader. It is written before any worker starts.
 * @typedef {object} ReaderState
 * @property {string | null} credentials a digest of them; null without any
 * @property {Failure} [failure]
 * @property {{ expiresAt: number | null, checkAt: number }} [token] `expiresAt` is null if it never
 *   does, or that is not known
 */

/** @typedef {{ accounts: number, unreadable: number, everyMs: number }} AccountPlan */

/** @type {SharedState<{ accountReader: ReaderState, accountPlan: AccountPlan, accountBudget?: Budget }>} */
export const accountState = sharedState();

/**
 * @param {Queries} db
 * @param {number} now
 */
export async function loadReader(db, now) {
  const stored = await accountState.read(db, 'accountReader', 'accountPlan', 'accountBudget');
  const { failure, ...reader } = stored.accountReader;
  // What is stamped in the future would hold calls back until then.
  const isPast = (/** @type {number} */ at) => at <= now + CLOCK_TOLERANCE;
  const { calls = [], usage } = stored.accountBudget ?? {};
  return {
    /** @type {ReaderState} */
    reader: failure && isPast(failure.at) ? { ...reader, failure } : reader,
    plan: stored.accountPlan,
    /** @type {Budget} */
    budget: {
      // Those calls were made all the same, so they count from now.
      calls: calls
        .map((at) => (isPast(at) ? at : now))
        .filter((at) => at > now - HOUR - CLOCK_TOLERANCE),
      usage: usage && isPast(usage.at) ? usage : undefined,
    },
  };
}

/**
 * Whether the service has credentials to read accounts with.
 * @param {Queries} db
 */
export async function readsAccounts(db) {
  return (await accountState.read(db, 'accountReader')).accountReader.credentials !== null;
}

const READ_POSTS = 'windows w CROSS JOIN videos v WHERE v.id = w.video_id AND v.left_at IS NULL';

const WANTED = `(EXISTS (SELECT 1 FROM ${READ_POSTS} AND w.account = t.name)
  OR EXISTS (SELECT 1 FROM standings s JOIN collections c ON c.id = s.collection_id
    WHERE s.account = t.name AND c.archived = 0))`;

/** The open windows `w` of accounts `a` whose deadline is before a time, and has not had its look. */
const UNLOOKED = `windows w CROSS JOIN accounts a
  WHERE w.figure IS NULL AND w.deadline < ? AND a.name = w.account AND w.deadline > a.looked_at`;

/**
 * The latest deadlines first: after an outage, those are the ones that can still be measured.
 * @param {Queries} db
 * @param {{ before: number, now: number, limit: number }} want
 */
export function accountsAtDeadline(db, { before, now, limit }) {
  const rest = `JOIN (SELECT a.name, MAX(w.deadline) AS latest FROM ${UNLOOKED} GROUP BY a.name) d ON d.name = t.name
    WHERE t.retry_at <= ? ORDER BY d.latest DESC, t.name LIMIT ?`;
  return accountTable.find(db, rest, before, now, limit);
}

/**
 * @param {Queries} db
 * @param {{ now: number, limit: number }} want
 */
export function accountsDue(db, { now, limit }) {
  const rest = `WHERE t.due_at <= ? AND t.retry_at <= ? AND ${WANTED} ORDER BY t.due_at, t.name LIMIT ?`;
  return accountTable.find(db, rest, now, now, limit);
}

/**
 * The most calls that the deadlines before a time can still take.
 * @param {Queries} db
 * @param {number} before
 */
export async function callsForDeadlines(db, before) {
  /** @type {{ calls: number | null }[]} */
  const [{ calls }] = await db.all(
    `SELECT SUM(d.pages) AS calls FROM (SELECT DISTINCT a.name, a.pages, w.deadline / ${MINUTE} AS moment FROM ${UNLOOKED}) d`,
    before,
  );
  return calls ?? 0;
}

/**
 * The posts that are read through an account. One that several collections hold comes once for each.
 * @param {Queries} db
 * @param {string} name
 * @returns {Promise<WantedPost[]>}
 */
export function postsOfAccount(db, name) {
  return db.all(
    `SELECT v.id, v.published_at AS "publishedAt", v.channel_id AS "accountId",
       CASE WHEN w.figure IS NULL THEN w.deadline END AS "openUntil"
     FROM ${READ_POSTS} AND w.account = ?`,
    name,
  );
}

/**
 * Forgets the accounts that no deal needs, and brings back stamps from a clock that ran ahead.
 * @param {Queries} tx
 * @param {{ now: number, longestWait: number }} times
 * @returns how many are refreshed, and the calls that one round of them takes
 */
export async function tidyAccounts(tx, { now, longestWait }) {
  await tx.run(`DELETE FROM accounts WHERE NOT EXISTS (SELECT 1 FROM windows w WHERE w.account = accounts.name)
    AND NOT EXISTS (SELECT 1 FROM standings s WHERE s.account = accounts.name)`);
  const latest = now + CLOCK_TOLERANCE;
  await tx.run(
    'UPDATE accounts SET due_at = 0, looked_at = 0, retry_at = 0 WHERE looked_at > ? OR due_at > ? OR retry_at > ?',
    latest,
    latest + longestWait,
    latest + longestWait,
  );
  /** @type {{ accounts: number, unreadable: number, pages: number }[]} */
  const [counts] = await tx.all(
    `SELECT COUNT(*) AS accounts, COUNT(t.fault) AS unreadable, COALESCE(SUM(t.pages) FILTER (WHERE t.fault IS NULL), 0) AS pages
     FROM accounts t WHERE ${WANTED}`,
  );
  return counts;
}
