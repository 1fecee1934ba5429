import { UpstreamError } from '../../networks/failures.js';
import { ACCOUNT_NETWORK } from '../../networks/readers.js';
import { steadyTime } from '../../platform/clock.js';
import { DAY, HOUR, MINUTE, floorTo } from '../../platform/time.js';
import { passable } from '../breaker.js';
import { loadGoal } from './account-commands.js';
import { callsLeft, routineCallsLeft } from './budget.js';
import {
  accountsAtDeadline,
  accountsDue,
  callsForDeadlines,
  loadReader,
} from './refresh-queries.js';
import { atDeadlines, hasReached, walkWith } from './walks.js';

/** @import { AccountRow } from '../../deals/watching/account-queries.js' */
/** @import { AccountClient, Limits } from '../../networks/network.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { AccountWrites } from './account-commands.js' */
/** @import { Goal } from './walks.js' */

const PARALLEL_WALKS = 4;

/** A deadline's look may come this late, so a routine call must leave room a little beyond its hour. */
const LOOK_AHEAD = HOUR + 2 * MINUTE;

/**
 * The first of some accounts whose walks the calls are enough for. A walk that cannot end would
 * spend them on its first pages again and again.
 * @type {(rows: AccountRow[], calls: number) => AccountRow[]}
 */
function affordable(rows, calls) {
  let left = calls;
  return rows.filter(({ pages }) => (left -= pages) >= 0);
}

/** @typedef {ReturnType<typeof createAccountRefresher>} AccountRefresher */

/**
 * The one road to the network that is read by account. It has its own budget and breaker, and the
 * tracker gives it a loop of its own.
 * @param {object} parts
 * @param {AccountClient} parts.client
 * @param {Queries} parts.db
 * @param {AccountWrites} parts.write
 * @param {Limits} parts.limits
 * @param {boolean} parts.hasRealToken a simulation's is not asked about until an account is read
 * @param {() => number} parts.now
 * @param {import('pino').Logger} parts.log
 * @param {(method: string, outcome: string) => void} parts.onCall
 */
export function createAccountRefresher(parts) {
  const { client, db, write, limits, hasRealToken, now, log, onCall } = parts;
  let closed = false;

  /**
   * @template Reply
   * @param {string} kind of call, for the metrics
   * @param {Promise<Reply>} call
   */
  async function outcomeOf(kind, call) {
    const reply = await call.catch((error) => {
      if (error instanceof UpstreamError) return error;
      throw error;
    });
    onCall(`${ACCOUNT_NETWORK.name}.${kind}`, reply instanceof UpstreamError ? reply.kind : 'ok');
    return reply;
  }

  /** @type {(error: UpstreamError, sentAt: number, name?: string) => Promise<void>} */
  async function recordFailure({ kind, message }, sentAt, name) {
    if (closed) return;
    log.warn({ network: ACCOUNT_NETWORK.name, kind }, message);
    await write.recordAccountFailure({
      name,
      kind,
      message,
      sentAt,
      now: now(),
      jitter: Math.random(),
    });
  }

  /** @type {(name: string, goal: Goal, fence: number) => Promise<boolean>} whether a page was read */
  async function walkThrough(name, goal, fence) {
    if (!(await write.bookAccountCall({ fence, now: now() }))) return false;
    const times = { at: now(), steadyAt: steadyTime() };
    const first = await outcomeOf('posts', client.page(name));
    if (first instanceof UpstreamError)
      return recordFailure(first, times.at, name).then(() => false);

    let { page, usage } = first;
    let walk = page && walkWith(undefined, page);
    let failure;
    while (walk && page && !hasReached(walk, goal)) {
      if (!(await write.bookAccountCall({ fence, isLater: true, now: now() }))) break;
      const reply = await outcomeOf('posts', client.page(name, page.next));
      if (reply instanceof UpstreamError) {
        failure = reply;
        break;
      }
      ({ page, usage } = reply);
      walk = page && walkWith(walk, page);
    }
    const args = { ...times, date: first.date, name, walk, usage, now: now() };
    const warning = await write.recordWalk(args);
    if (warning) log.warn(warning);
    if (failure) await recordFailure(failure, times.at, name);
    return true;
  }

  /** @param {number} fence */
  async function checkToken(fence) {
    if (!(await write.bookAccountCall({ fence, now: now() }))) return false;
    const at = now();
    const reply = await outcomeOf('token', client.inspectToken());
    const failed = reply instanceof UpstreamError;
    if (closed) return false;
    await write.recordToken({ found: failed ? undefined : reply, at });
    // A token can be good for reading, and still not be allowed to ask about itself.
    if (failed && reply.kind === 'token_invalid') await recordFailure(reply, at);
    return true;
  }

  return {
    /**
     * Does the most urgent work that the budget allows: deadlines, then the token, then refreshes.
     * @param {number} fence
     * @returns {Promise<boolean>} whether more may be waiting
     */
    async refresh(fence) {
      const time = now();
      const { reader, plan, budget } = await loadReader(db, time);
      const want = { now: time, limit: Math.min(PARALLEL_WALKS, passable(reader.failure, time)) };
      if (closed || want.limit === 0) return false;

      /** @type {(rows: AccountRow[], narrow: (goal: Goal) => Goal) => Promise<boolean>} */
      async function walkAll(rows, narrow) {
        const walks = rows.map(async ({ name }) =>
          walkThrough(name, narrow(await loadGoal(db, name)), fence),
        );
        return (await Promise.all(walks)).includes(true);
      }

      // Deadlines are gathered for a minute, so that an account's posts share a walk.
      const before = floorTo(time, Math.min(MINUTE, limits.refreshMs)) + 1;
      const urgent = await accountsAtDeadline(db, { ...want, before });
      if (urgent.length > 0)
        return walkAll(affordable(urgent, callsLeft(budget)), (goal) => atDeadlines(goal, now()));

      const due = await accountsDue(db, want);
      const { checkAt = 0 } = reader.token ?? {};
      const checksToken =
        (hasRealToken || plan.accounts > 0) && (time >= checkAt || checkAt > time + DAY + MINUTE);
      if (due.length === 0 && !checksToken) return false;
      const left = routineCallsLeft(budget, await callsForDeadlines(db, time + LOOK_AHEAD), time);
      if (checksToken && left > 0) return checkToken(fence);
      return walkAll(affordable(due, left), (goal) => goal);
    },

    close() {
      closed = true;
      return client.close();
    },
  };
}
