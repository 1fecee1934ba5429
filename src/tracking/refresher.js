import { setTimeout as sleep } from 'node:timers/promises';
import pLimit from 'p-limit';
import { UpstreamError, remedyOf } from '../networks/failures.js';
import { idsPerCall } from '../networks/readers.js';
import { chunksOf } from '../platform/lists.js';
import { messageOf } from '../platform/problems.js';
import { steadyTime } from '../platform/clock.js';
import { circuitOf } from './breaker.js';

/** @import { ChannelFilter, IdClient, Limits, Method, Purpose } from '../networks/network.js' */
/** @import { TrackerWrites } from './tracker-commands.js' */

export const PARALLEL_CALLS = 24;
const MAX_QUEUED_CALLS = 400;
const ATTEMPTS = 3;
const RETRY_MS = 200;

/** @typedef {{ method: Method, purpose: Purpose, fence?: number, attempts?: number }} Order */
/** @typedef {ReturnType<typeof createRefresher>} Refresher */

/** @type {(fence: number) => Order} */
const watching = (fence) => ({ method: 'videos', purpose: 'watch', fence });

/**
 * A lookup has no call to spare for a second attempt.
 * @type {Order}
 */
const LOOKUP = { method: 'videos', purpose: 'lookup', attempts: 1 };

/**
 * The one road to YouTube: books each call, makes it, and stores what came of it.
 * @param {object} parts
 * @param {IdClient} parts.client
 * @param {TrackerWrites} parts.write
 * @param {Limits} parts.limits
 * @param {() => number} parts.now
 * @param {import('pino').Logger} parts.log
 * @param {(method: string, outcome: string) => void} parts.onCall
 */
export function createRefresher({ client, write, limits, now, log, onCall }) {
  const limit = pLimit(PARALLEL_CALLS);
  /** @type {Set<Promise<unknown>>} */
  const running = new Set();
  let closed = false;

  /**
   * Books a call and makes it, again if that may help. A failure is recorded.
   * @template Reply
   * @param {Order} order
   * @param {string} name of the call, for the metrics and the log
   * @param {() => Promise<Reply>} make
   * @returns {Promise<{ reply: Reply, at: number, steadyAt: number } | null>}
   */
  async function attempt({ attempts = ATTEMPTS, ...order }, name, make) {
    let failed;
    for (
      let turn = 1;
      !closed && (await write.bookCall({ ...order, limits, now: now() }));
      turn++
    ) {
      const [at, steadyAt] = [now(), steadyTime()];
      const reply = await make().catch((error) => {
        if (error instanceof UpstreamError) return error;
        throw error;
      });
      onCall(name, reply instanceof UpstreamError ? reply.kind : 'ok');
      if (!(reply instanceof UpstreamError)) return { reply, at, steadyAt };
      failed = { method: circuitOf(order), kind: reply.kind, message: reply.message, sentAt: at };
      // A call that used up its whole deadline is left to the breaker.
      if (turn === attempts || remedyOf(reply.kind) !== 'retry' || reply.kind === 'timeout') break;
      await sleep(RETRY_MS * turn * (0.5 + Math.random()));
    }
    if (failed && !closed) {
      log.warn({ method: name, kind: failed.kind }, failed.message);
      await write.recordFailure({ ...failed, now: now(), jitter: Math.random() });
    }
    return null;
  }

  /**
   * A call whose reply is no reading, and is the caller's to store.
   * @template Reply
   * @param {Order} order
   * @param {string} name
   * @param {(client: IdClient) => Promise<Reply>} make
   */
  async function callAside(order, name, make) {
    const made = await attempt(order, name, () => make(client));
    if (!made) return null;
    // If this call was the breaker's probe, the caller's next one must not wait for another.
    await write.recordSuccess({ circuit: circuitOf(order), sentAt: made.at });
    return made.reply;
  }

  /** @type {(ids: string[], order: Order) => Promise<boolean>} whether a reply was stored */
  async function call(ids, order) {
    const { method } = order;
    /** @type {number | null} */
    let date = null;
    const made = await attempt(order, method, () =>
      client.fetch(method, ids, (given) => (date = given)),
    );
    if (!made) return false;
    const { reply, ...times } = made;
    const warning = await write.recordReply({ method, ids, answers: [...reply], ...times, date });
    if (warning) log.warn(warning);
    return true;
  }

  /** @type {(ids: string[], order: Order) => Promise<boolean>} */
  async function readChunk(ids, order) {
    try {
      const stored = limit.pendingCount < MAX_QUEUED_CALLS && (await limit(call, ids, order));
      if (!stored && order.purpose === 'first') await write.releaseClaims({ ids });
      return stored;
    } catch (error) {
      if (!closed)
        log.error(`Readings were not stored, and will be taken again: ${messageOf(error)}`);
      return false;
    }
  }

  return {
    /**
     * Never rejects: what is not read stays due.
     * @type {(ids: string[], order: Order) => Promise<boolean>} whether any reply was stored
     */
    async read(ids, order) {
      const all = Promise.all(chunksOf(ids, idsPerCall).map((chunk) => readChunk(chunk, order)));
      running.add(all);
      const stored = await all;
      running.delete(all);
      return stored.includes(true);
    },

    /**
     * Like `uploads`, it gives null if the call could not be booked, or failed.
     * @param {ChannelFilter} filter
     * @param {number} fence
     */
    channels: (filter, fence) =>
      attempt(watching(fence), 'channels', () => client.channels(filter)),

    /**
     * @param {string} playlist
     * @param {string | null} page
     * @param {number} fence
     */
    uploads: (playlist, page, fence) =>
      attempt(watching(fence), 'playlistItems', () => client.uploads(playlist, page)),

    /**
     * What YouTube shows of some uploads that no collection holds. Nothing is stored.
     * @param {string[]} ids
     * @param {number} fence
     */
    details: (ids, fence) => attempt(watching(fence), 'videos', () => client.fetch('videos', ids)),

    /**
     * One call for titles. It gives null if the call could not be booked, or failed.
     * @template Reply
     * @param {string} name of the call, for the metrics and the log
     * @param {(client: IdClient) => Promise<Reply>} make makes one call
     * @param {number} fence
     */
    forTitles: (name, make, fence) =>
      callAside({ method: 'videos', purpose: 'titles', fence }, name, make),

    /**
     * One call of a lookup. It gives null if the call could not be booked, or failed.
     * @template Reply
     * @param {string} name of the call, for the metrics and the log
     * @param {(client: IdClient) => Promise<Reply>} make makes one call
     */
    forLookup: (name, make) => callAside(LOOKUP, name, make),

    /**
     * Has the time confirmed, for when no video is being read. An upstream that is away confirms none.
     */
    async confirmTime() {
      const [at, steadyAt] = [now(), steadyTime()];
      const date = await client.askTime().catch(() => undefined);
      if (date === undefined) return;
      const { warning } = await write.recordTime({ at, steadyAt, date });
      if (warning) log.warn(warning);
    },

    queued: () => limit.pendingCount,
    async close() {
      closed = true;
      await client.close();
      await Promise.all(running);
    },
  };
}
