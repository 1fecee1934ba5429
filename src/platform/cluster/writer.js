import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { followChanges, isEmpty, mergeEvictions } from '../db/change-log.js';
import { commit, isHeavy } from '../db/commit.js';
import { openDatabase } from '../db/database.js';
import { storeUnavailable } from '../db/failures.js';
import { createTurns } from '../db/turns.js';
import { groupBy } from '../lists.js';
import { messageOf, toPlain } from '../problems.js';
import { holdsLongText, unpack } from './batches.js';

/** @import { Evictions } from '../db/change-log.js' */
/** @import { Call, CallResult, WriterSetup } from '../db/commit.js' */
/** @import { StoreHealth } from '../db/database.js' */
/** @import { Turns } from '../db/turns.js' */
/** @import { FromWriter, Writer } from './messages.js' */

/** @typedef {Call & { peer: number, id: number }} Waiting */

const CALLS_PER_COMMIT = 1000;
const COMMIT_MS = 25;
const GATHER_MS = 1000;
const POLL_MS = 200;
const SILENCE_MS = 2000;

/**
 * The machine's one writer. Calls that arrive while a commit is under way share the next one.
 * Each worker bounds its own calls, which bounds this queue.
 * @param {string} databaseUrl
 * @param {WriterSetup} setup
 * @param {(message: FromWriter) => void} post
 * @returns {Promise<Writer>}
 */
export async function openWriter(databaseUrl, setup, post) {
  const db = await openDatabase(databaseUrl);
  const changes = followChanges(db);
  const closing = new AbortController();

  /** @type {StoreHealth} */
  let health = 'ok';
  /** @type {(next: StoreHealth, cause?: string) => void} */
  function report(next, cause) {
    if (next !== health) post({ type: 'health', health: next, cause: cause ?? null });
    health = next;
  }

  /** @type {Evictions} */
  let gathered = [];
  /** @param {Evictions} evictions */
  function evictSoon(evictions) {
    if (isEmpty(evictions)) return;
    if (isEmpty(gathered)) {
      setTimeout(() => {
        post({ type: 'done', touched: { edited: [], read: gathered }, results: [] });
        gathered = [];
      }, GATHER_MS).unref();
    }
    gathered = mergeEvictions(gathered, evictions);
  }

  /** @type {(calls: Waiting[], more: () => Promise<Waiting[]>) => Promise<{ results: CallResult[], evictions: Evictions }>} */
  async function attempt(calls, more) {
    try {
      if (health === 'unreachable') throw storeUnavailable('it failed its last check');
      const { results, touched, seq, wrote } = await commit(db, setup, calls, more);
      if (seq !== null) changes.skip(seq);
      evictSoon(touched.read);
      if (health === 'unwritable' && wrote) report('ok');
      return { results, evictions: touched.edited };
    } catch (error) {
      const problem = toPlain(error);
      if (problem.code === 'storage_failed' && health === 'ok')
        report('unwritable', problem.detail);
      // If the commit did land, the change log brings its evictions.
      return { results: calls.map(() => ({ problem })), evictions: [] };
    }
  }

  /** @type {Turns<Waiting>} */
  const turns = createTurns(setup.commands);

  /**
   * Commits some calls. With `share`, those that are waiting or still come join them for a while.
   * @param {Waiting[]} first
   * @param {boolean} share
   */
  async function commitAndAnswer(first, share) {
    const calls = [...first];
    const deadline = performance.now() + COMMIT_MS;
    async function more() {
      if (!share || performance.now() > deadline || calls.length >= CALLS_PER_COMMIT) return [];
      if (turns.isEmpty()) await nextTurn();
      const round = turns.nextSmallRound();
      calls.push(...round);
      return round;
    }
    const { results, evictions } = await attempt(calls, more);
    const byPeer = groupBy(calls.keys(), (index) => calls[index].peer);
    post({
      type: 'done',
      touched: { edited: evictions, read: [] },
      results: [...byPeer].map(([peer, own]) => {
        const batch = own.map((index) => [calls[index].id, results[index]]);
        const isLong = own.some((index) => holdsLongText(results[index].value));
        return [peer, isLong ? batch : JSON.stringify(batch)];
      }),
    });
  }

  /** @type {Promise<void> | null} */
  let working = null;
  async function work() {
    let overran = false;
    for (await nextTurn(); !turns.isEmpty(); await nextTurn()) {
      let round = turns.firstRound();
      const heavy = round.find((call) => isHeavy(call, setup.commands));
      // Light calls wait for no large one, nor for two long commits in a row.
      if (heavy && round.length > 1 && (heavy.isLarge || overran)) {
        await commitAndAnswer(
          round.filter((call) => call !== heavy),
          false,
        );
        round = [heavy];
      }
      const began = performance.now();
      await commitAndAnswer(round, !heavy?.isLarge);
      overran = performance.now() - began > 2 * COMMIT_MS;
    }
    working = null;
  }

  async function follow() {
    while (!closing.signal.aborted) {
      await sleep(POLL_MS, undefined, { signal: closing.signal }).catch(() => {});
      // A connection that drops packets gives no error for much longer than this.
      // Counted in beats, so that a long commit on this thread is not taken for silence.
      let beats = 0;
      const silence = setInterval(() => {
        if (++beats * POLL_MS >= SILENCE_MS)
          report('unreachable', 'The database has stopped answering.');
      }, POLL_MS);
      try {
        const { edited, read } = await changes.poll();
        if (!isEmpty(edited)) post({ type: 'done', touched: { edited, read: [] }, results: [] });
        evictSoon(read);
        if (health === 'unreachable') report('ok');
      } catch (error) {
        report('unreachable', messageOf(error));
      }
      clearInterval(silence);
    }
  }
  await changes.poll();
  const following = follow();

  return {
    submit(peer, batch) {
      const calls = /** @type {[number, string, never][]} */ (unpack(batch));
      const isLarge = typeof batch !== 'string';
      for (const [id, name, args] of calls) turns.add({ peer, id, name, args, isLarge });
      working ??= work();
    },
    async close() {
      closing.abort();
      await Promise.all([working, following]);
      await db.close();
    },
  };
}
