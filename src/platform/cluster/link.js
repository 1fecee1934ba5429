import { storeUnavailable } from '../db/failures.js';
import { fromPlain, overloaded } from '../problems.js';
import { goesAlone, lengthOf, unpack } from './batches.js';

/** @import { Evictions } from '../db/change-log.js' */
/** @import { CallResult } from '../db/commit.js' */
/** @import { StoreHealth } from '../db/database.js' */
/** @import { Snapshot } from '../telemetry/metrics.js' */
/** @import { FromWorker, ToWorker } from './messages.js' */

const MAX_WRITES = 4000;
const MAX_BYTES = 64 * 2 ** 20;
/** A write waits for as long as the writer is heard from, and then for this long. */
const SILENCE_MS = 30_000;
const RESULTS_PER_TURN = 16;
const SETTLE_MS = 25;
const FROM_WRITER = new Set(['results', 'evict', 'busy']);

/**
 * @typedef {object} Listener
 * @property {(ids: Evictions) => void} evict
 * @property {(ids: Evictions) => void} expire
 * @property {(health: StoreHealth) => void} setStoreHealth
 * @property {() => Promise<Snapshot>} snapshot
 * @property {(seconds: number) => void} waited how long a write took
 */

/** @typedef {{ resolve(value: unknown): void, reject(error: Error): void, sentAt: number, bytes: number }} Waiter */
/** @typedef {ReturnType<typeof createLink>} Link */

/**
 * A worker's end of its channel to the hub.
 * @param {(message: FromWorker) => void} send
 */
export function createLink(send) {
  /** @type {Map<number, Waiter>} */
  const waiting = new Map();
  /** @type {Map<number, (text: string) => void>} */
  const scrapes = new Map();
  /** @type {string[]} */
  let outbox = [];
  /** @type {Listener | undefined} */
  let listener;
  /** @type {StoreHealth} */
  let health = 'ok';
  let [lastId, bytesWaiting, heardAt] = [0, 0, 0];

  /** @type {(id: number, bytes: number) => Promise<unknown>} */
  const replyTo = (id, bytes) =>
    new Promise((resolve, reject) => {
      bytesWaiting += bytes;
      waiting.set(id, { resolve, reject, sentAt: performance.now(), bytes });
    });

  /** @param {number} id */
  function take(id) {
    const waiter = waiting.get(id);
    waiting.delete(id);
    bytesWaiting -= waiter?.bytes ?? 0;
    return waiter;
  }

  // A write that is given up still counts against the bound, for it is still in the writer's queue.
  const watch = setInterval(() => {
    for (const waiter of waiting.values()) {
      if (performance.now() - Math.max(waiter.sentAt, heardAt) < SILENCE_MS) break;
      waiter.reject(storeUnavailable('the write timed out, and may yet be stored'));
    }
  }, 1000).unref();

  /** @type {[id: number, CallResult][]} */
  const results = [];
  /**
   * One commit can answer hundreds of writes. Reads get a turn between every few of their replies,
   * but only until a deadline, so that busy readers cannot hold the writes back.
   * @param {number} deadline
   */
  function settle(deadline) {
    const count = performance.now() < deadline ? RESULTS_PER_TURN : results.length;
    for (const [id, { value, problem }] of results.splice(0, count)) {
      const waiter = take(id);
      if (waiter) listener?.waited((performance.now() - waiter.sentAt) / 1000);
      if (problem) waiter?.reject(fromPlain(problem));
      else waiter?.resolve(value);
    }
    if (results.length > 0) setImmediate(settle, deadline);
    else flush();
  }

  /** Calls that are made while results are settled wait for the last of those, and share a commit. */
  function flush() {
    if (results.length === 0) sendOutbox();
  }

  function sendOutbox() {
    if (outbox.length === 0) return;
    send({ type: 'calls', batch: `[${outbox}]` });
    outbox = [];
  }

  /** @type {(name: string, args: unknown) => Promise<unknown>} */
  function write(name, args) {
    if (goesAlone(args)) {
      sendOutbox();
      send({ type: 'calls', batch: [[++lastId, name, args]] });
      return replyTo(lastId, lengthOf(args));
    }
    const call = JSON.stringify([++lastId, name, args]);
    if (outbox.push(call) === 1) setImmediate(flush);
    return replyTo(lastId, call.length);
  }

  /**
   * Refuses work at once, rather than let it wait for a database that is known to be away.
   * @template {(...args: never[]) => Promise<unknown>} Work
   * @param {Work} work
   */
  const whileReachable = (work) =>
    /** @type {Work} */ (
      (...args) =>
        health === 'unreachable'
          ? Promise.reject(storeUnavailable('it failed its last check'))
          : work(...args)
    );

  return {
    whileReachable,

    /** For the service's own work, which bounds itself and must not lose readings to a busy client. */
    write,

    /** For clients. */
    writeOrRefuse: whileReachable((/** @type {string} */ name, /** @type {unknown} */ args) =>
      waiting.size < MAX_WRITES && bytesWaiting < MAX_BYTES
        ? write(name, args)
        : Promise.reject(overloaded('writes')),
    ),

    /** @returns {Promise<string>} the whole cluster's metrics */
    scrape() {
      return new Promise((resolve) => {
        scrapes.set(++lastId, resolve);
        send({ type: 'scrape', id: lastId });
      });
    },

    queued: () => waiting.size,
    storeHealth: () => health,

    /**
     * From here on, writes wait for this worker's evictions.
     * @param {Listener} next
     */
    listen(next) {
      listener = next;
      send({ type: 'caching' });
      listener.setStoreHealth(health);
    },

    /** @param {ToWorker} message */
    receive(message) {
      if (FROM_WRITER.has(message.type)) heardAt = performance.now();
      switch (message.type) {
        case 'results': {
          const idle = results.length === 0;
          results.push(.../** @type {typeof results} */ (unpack(message.batch)));
          return idle ? settle(performance.now() + SETTLE_MS) : undefined;
        }
        case 'evict':
          listener?.evict(message.touched.edited);
          listener?.expire(message.touched.read);
          return send({ type: 'evicted', seq: message.seq });
        case 'health':
          ({ health } = message);
          return listener?.setStoreHealth(health);
        case 'collect':
          return void listener
            ?.snapshot()
            .then((snapshot) => send({ type: 'snapshot', id: message.id, snapshot }));
        case 'scraped':
          scrapes.get(message.id)?.(message.text);
          scrapes.delete(message.id);
      }
    },

    close: () => clearInterval(watch),
  };
}
