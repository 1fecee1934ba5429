import { dealsWatching } from '../../deals/standing-queries.js';
import { accountTable } from '../../deals/watching/account-queries.js';
import { uploadsCountFrom } from '../../deals/watching/watch.js';
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { CLOCK_TOLERANCE } from '../../platform/clock.js';
import { DAY, HOUR, SECOND } from '../../platform/time.js';
import { recordAnswers } from '../answer-commands.js';
import { PROBE_MS, afterFailure, hasRecovered, passable } from '../breaker.js';
import { changeWatches, placeListing, storePlaces } from '../placing-commands.js';
import { trackerState } from '../tracker-queries.js';
import { callsLeft, refreshInterval } from './budget.js';
import { accountState, loadReader, postsOfAccount, tidyAccounts } from './refresh-queries.js';
import { atDeadlines, hasReached, passedBy } from './walks.js';

/** @import { AccountRow } from '../../deals/watching/account-queries.js' */
/** @import { Kind } from '../../networks/failures.js' */
/** @import { Answer } from '../../networks/network.js' */
/** @import { CallTimes } from '../../platform/clock.js' */
/** @import { Transaction, Writes } from '../../platform/db/commit.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Walk } from './walks.js' */

/** An account that cannot be read is tried again this seldom, and at each deadline. */
const UNREADABLE_EVERY = 6 * HOUR;
const SHORTEST_RETRY = 20 * SECOND;

const { label, reader } = ACCOUNT_NETWORK;

/**
 * All that a refresh of an account is for.
 * @param {Queries} db
 * @param {string} name
 */
export async function loadGoal(db, name) {
  const watching = await dealsWatching(db, ACCOUNT_NETWORK, [name]);
  return { watching, posts: await postsOfAccount(db, name), since: watching.map(uploadsCountFrom) };
}

/**
 * Books one call before it is made, and says whether it may be. The later pages of a walk pass the
 * breaker, since its first has just been answered.
 * @type {(tx: Queries, args: { fence: number, isLater?: boolean, now: number }) => Promise<boolean>}
 */
async function bookAccountCall(tx, { fence, isLater, now }) {
  const { lease } = await trackerState.read(tx, 'lease');
  const { reader: state, budget } = await loadReader(tx, now);
  const failure = isLater ? undefined : state.failure;
  if (fence !== lease?.fence || passable(failure, now) < 1 || callsLeft(budget) < 1) return false;
  await accountState.write(tx, {
    accountBudget: { ...budget, calls: [...budget.calls, now] },
    ...(failure && {
      accountReader: { ...state, failure: { ...failure, retryAt: now + PROBE_MS } },
    }),
  });
  return true;
}

/**
 * What any good reply says of the network.
 * @type {(tx: Queries, reply: { at: number, usage?: number | null }, now: number) => Promise<void>}
 */
async function recordHealth(tx, { at, usage }, now) {
  const { reader: state, budget } = await loadReader(tx, now);
  await accountState.write(tx, {
    ...(hasRecovered(state.failure, at) && { accountReader: { ...state, failure: undefined } }),
    ...(usage != null && { accountBudget: { ...budget, usage: { percent: usage, at } } }),
  });
}

/**
 * @param {AccountRow} row
 * @param {Walk | null} walk
 */
function faultOf({ name, accountId }, walk) {
  if (!walk)
    return `${label} does not show the account ${name}. ${reader.unreadable}. Check the handle, or enter its counts by hand.`;
  if ((accountId ?? walk.accountId) === walk.accountId) return null;
  return `The ${label} handle ${name} now belongs to another account than before. Give the creator's new handle, or enter its counts by hand.`;
}

/**
 * Stores the readings that a walk gave, and which posts it did not meet.
 * @param {Transaction} tx
 * @param {Walk} walk
 * @param {Awaited<ReturnType<typeof loadGoal>>} goal
 * @param {CallTimes} times
 */
function recordPosts(tx, walk, { posts }, times) {
  const wanted = new Set(posts.map(({ id }) => id));
  /** @type {[string, Answer][]} */
  const answers = walk.posts.flatMap(({ id, ...answer }) => (wanted.has(id) ? [[id, answer]] : []));
  // A post that another account lists is not gone for being absent from this one.
  const absent = passedBy(walk, posts).filter(
    ({ accountId }) => (accountId ?? walk.accountId) === walk.accountId,
  );
  const ids = [...answers.map(([id]) => id), ...absent.map(({ id }) => id)];
  return recordAnswers(tx, { ...times, ids, answers, detailed: true });
}

/** @type {(tx: Transaction, name: string, walk: Walk, times: { at: number, now: number }) => Promise<void>} */
async function placePosts(tx, name, { accountId, posts }, times) {
  const listed = [...new Map(posts.map((post) => [post.id, post])).values()];
  const places = await placeListing(tx, await dealsWatching(tx, ACCOUNT_NETWORK, [name]), {
    channelId: accountId,
    uploads: listed.map(({ id, details: { title, publishedAt }, content: { description } }) => ({
      video: id,
      title,
      description,
      publishedAt,
    })),
    formats: listed.map(({ id, details }) => [id, details.format]),
  });
  await storePlaces(tx, places, times);
}

/**
 * Stores a walk, which may have been cut short. Deals may have changed while it was made, so only
 * here is it known whether it went far enough.
 * @param {Transaction} tx
 * @param {CallTimes & { name: string, walk: Walk | null, usage: number | null, now: number }} args `walk` is
 *   null if the network shows no such account
 * @returns what to tell the operator of the clock, if anything
 */
async function recordWalk(tx, { name, walk, usage, now, ...times }) {
  const { at } = times;
  await recordHealth(tx, { at, usage }, now);
  const [row] = await accountTable.get(tx, [{ name }]);
  if (!row) return null;
  const goal = await loadGoal(tx, name);
  const fault = faultOf(row, walk);
  // No last look is owed to an account that cannot be read.
  const change = fault ? { fault, lookedAt: undefined } : { fault: undefined };
  await changeWatches(
    tx,
    goal.watching.map((watched) => ({ watched, change })),
    now,
  );
  const { accountPlan: plan } = await accountState.read(tx, 'accountPlan');
  if (fault || !walk) {
    const dueAt = at + Math.max(plan.everyMs, UNREADABLE_EVERY);
    await accountTable.put(tx, [
      { ...row, fault, pages: 1, dueAt, lookedAt: at, failingSince: null },
    ]);
    return null;
  }

  const isWhole = hasReached(walk, goal);
  // This comes first, so that what follows from the readings can wake the account again.
  await accountTable.put(tx, [
    {
      ...row,
      fault,
      accountId: walk.accountId,
      ...(isWhole
        ? { pages: walk.pages, dueAt: at + plan.everyMs, failingSince: null }
        : { pages: Math.max(row.pages, walk.pages + 1) }),
      ...(hasReached(walk, atDeadlines(goal, at)) && { lookedAt: at }),
    },
  ]);
  const warning = await recordPosts(tx, walk, goal, times);
  if (isWhole) await placePosts(tx, name, walk, { at, now });
  return warning;
}

/**
 * An account that fails waits, so that it is not the one by which the network is tried again.
 * @type {(tx: Queries, args: { name?: string, kind: Kind, message: string, sentAt: number, now: number, jitter: number }) => Promise<void>}
 */
async function recordAccountFailure(tx, { name = '', ...failed }) {
  const { now } = failed;
  const { reader: state } = await loadReader(tx, now);
  await accountState.write(tx, {
    accountReader: { ...state, failure: afterFailure(state.failure, failed) },
  });
  const rows = (await accountTable.get(tx, [{ name }])).map((row) => {
    const failingSince = row.failingSince ?? now;
    const wait = Math.min(HOUR, Math.max(SHORTEST_RETRY, (now - failingSince) / 2));
    return { ...row, failingSince, retryAt: Math.ceil(now + wait) };
  });
  await accountTable.put(tx, rows);
}

/**
 * Without `found`, the network did not say, and is asked again soon.
 * @type {(tx: Queries, args: { found?: { expiresAt: number | null }, at: number }) => Promise<void>}
 */
async function recordToken(tx, { found, at }) {
  if (found) await recordHealth(tx, { at }, at);
  const { reader: state } = await loadReader(tx, at);
  const { expiresAt = null } = found ?? state.token ?? {};
  const token = { expiresAt, checkAt: at + (found ? DAY : HOUR) };
  await accountState.write(tx, { accountReader: { ...state, token } });
}

/**
 * @param {Transaction} tx
 * @param {{ refreshMs: number, now: number }} args
 */
export async function replanAccounts(tx, { refreshMs, now }) {
  const { accountPlan: last, accountBudget } = await accountState.read(
    tx,
    'accountPlan',
    'accountBudget',
  );
  if (accountBudget?.calls.some((at) => at > now + CLOCK_TOLERANCE))
    await accountState.write(tx, { accountBudget: (await loadReader(tx, now)).budget });
  const longestWait = Math.max(UNREADABLE_EVERY, last?.everyMs ?? 0);
  const { accounts, unreadable, pages } = await tidyAccounts(tx, { now, longestWait });
  const accountPlan = { accounts, unreadable, everyMs: refreshInterval(pages, refreshMs) };
  if (JSON.stringify(accountPlan) === JSON.stringify(last)) return;
  await accountState.write(tx, { accountPlan });
  if (accountPlan.everyMs !== last?.everyMs) tx.touch('read', 'all');
}

/**
 * What failed with other credentials says nothing about these.
 * @param {Queries} tx
 * @param {string | null} credentials their digest
 */
export async function adoptAccountCredentials(tx, credentials) {
  const { accountReader } = await accountState.read(tx, 'accountReader');
  if (accountReader?.credentials !== credentials)
    await accountState.write(tx, { accountReader: { credentials } });
}

export const accountCommands = { bookAccountCall, recordWalk, recordAccountFailure, recordToken };

/** @typedef {Writes<typeof accountCommands>} AccountWrites */
