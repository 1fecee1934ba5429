import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { followChanges, isEmpty, mergeEvictions } from '../db/change-log.js';
import { commit, isHeavy } from '../db/commit.js';
import { openDatabase } from '../db/database.js';
import { isLockedOut, storeUnavailable } from '../db/failures.js';
import { createTurns } from '../db/turns.js';
import { groupBy } from '../lists.js';
import { messageOf, toPlain } from '../problems.js';
import { holdsLongText, unpack } from './batches.js';

/** @import { Evictions } from '../db/change-log.js' */
/** @import { Call, CallResult, WriterSetup } from '../db/commit.js' */
/** @import { StoreHealth } from '../db/database.js' */
/** @import { Turns } from '../db/turns.js' */
/** @import { FromWriter, LargeStage, Submission, Writer } from './messages.js' */

/** @typedef {Call & { peer: number, id: number }} Waiting */

/**
 * What a writer has on a thread of its own.
 * @typedef {object} OwnThread
 * @property {(stage: LargeStage) => void} tell whoever would take over, should a large call end the thread
 * @property {() => void} takeIn submits at once the calls that have come during a commit
 */

const CALLS_PER_COMMIT = 1000;
/** Under a backlog, longer commits write each page fewer times, and so answer sooner on the whole. */
const COMMIT_MS = 100;
const LOCKED_MS = 60_000;
const GATHER_MS = 1000;
const POLL_MS = 200;
const SILENCE_MS = 2000;

/**
 * The machine's one writer. Calls that arrive while a commit is under way share the next one.
 * Each worker bounds its own calls, which bounds this queue.
 * @param {string} databaseUrl
 * @param {WriterSetup} setup
 * @param {(message: FromWriter) => void} post
 * @param {OwnThread} [thread]
 * @returns {Promise<Writer>}
 */
export async function openWriter(databaseUrl, setup, post, thread) {
  const db = await openDatabase(databaseUrl, { tidiesLater: true });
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

  /**
   * Waits out a large write of another machine.
   * @param {Waiting[]} calls
   * @param {() => Promise<Waiting[]>} more
   */
  async function commitInTurn(calls, more) {
    for (const deadline = performance.now() + LOCKED_MS; ; post({ type: 'busy' })) {
      try {
        return await commit(db, setup, calls, more);
      } catch (error) {
        if (!isLockedOut(error) || performance.now() > deadline || closing.signal.aborted)
          throw error;
      }
    }
  }

  /** @type {(calls: Waiting[], more: () => Promise<Waiting[]>) => Promise<{ results: CallResult[], evictions: Evictions }>} */
  async function attempt(calls, more) {
    try {
      if (health === 'unreachable') throw storeUnavailable('it failed its last check');
      const { results, touched, seq, wrote } = await commitInTurn(calls, more);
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
   * @param {Waiting[]} first
   * @param {(count: number) => Promise<Waiting[]>} [more] gives the calls that are to join them
   */
  async function commitAndAnswer(first, more = async () => []) {
    const calls = [...first];
    const { results, evictions } = await attempt(calls, async () => {
      const round = await more(calls.length);
      calls.push(...round);
      return round;
    });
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

  /**
   * For a while, the calls that are waiting or still come join this commit.
   * @param {Waiting[]} first
   */
  function commitShared(first) {
    const deadline = performance.now() + COMMIT_MS;
    return commitAndAnswer(first, async (count) => {
      if (performance.now() > deadline || count >= CALLS_PER_COMMIT) return [];
      if (turns.isEmpty()) thread?.takeIn();
      return turns.nextSmallRound();
    });
  }

  let received = 0;
  /** @param {Waiting} call */
  async function commitAlone(call) {
    db.tidy?.();
    const byPeer = groupBy(turns.waiting(), ({ peer }) => peer);
    /** @type {Submission[]} */
    const waiting = [...byPeer].map(([peer, own]) => [
      peer,
      JSON.stringify(
        own.flatMap(({ id, name, args, isLarge }) => (isLarge ? [] : [[id, name, args]])),
      ),
    ]);
    thread?.tell({ type: 'large', stage: 'running', waiting, received });
    await commitAndAnswer([call], async () => {
      thread?.tell({ type: 'large', stage: 'committing' });
      return [];
    });
    thread?.tell({ type: 'large', stage: 'answered' });
  }

  /** @type {Promise<void> | null} */
  let working = null;
  async function work() {
    let wasLong = false;
    for (await nextTurn(); !turns.isEmpty(); await nextTurn()) {
      let round = turns.firstRound();
      const heavy = round.find((call) => isHeavy(call, setup.commands));
      // Light calls wait for no large one, nor for two commits in a row that take all their time.
      if (heavy && round.length > 1 && (heavy.isLarge || wasLong)) {
        await commitAndAnswer(round.filter((call) => call !== heavy));
        round = [heavy];
      }
      const began = performance.now();
      await (heavy?.isLarge ? commitAlone(heavy) : commitShared(round));
      wasLong = performance.now() - began > COMMIT_MS;
      // Those who have waited out a large write are answered before its checkpoint too.
      thread?.takeIn();
      if (!heavy?.isLarge || turns.isEmpty()) db.tidy?.();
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
      received++;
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
