import { setTimeout as sleep } from 'node:timers/promises';
import { tryAddress } from '../http/server.js';
import { messageOf } from '../problems.js';
import { forkWorker } from './fork.js';

/** @import { Forked } from './fork.js' */

/** Long enough for a signal sent to the workers first, as PM2 does, to reach the primary too. */
const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 10_000;
const STEADY_MS = 5000;
const START_ATTEMPTS = 3;
const GRACE_MS = { reload: 2000, stop: 100 };

/**
 * Keeps one worker in each of `config.workers` places. Resolves once they all listen.
 * @param {Parameters<typeof forkWorker>[0]} parts
 */
export async function startSupervisor(parts) {
  const { hub } = parts;
  const config = { ...parts.config };
  const { log } = parts.logging;
  const stopping = new AbortController();
  /**
   * Starting and draining ones too.
   * @type {Set<Forked>}
   */
  const alive = new Set();
  /** @type {(Forked | null)[]} */
  const places = Array.from({ length: config.workers }, () => null);
  const failures = places.map(() => 0);

  /**
   * Puts a new worker in a place, then retires the one that was there.
   * @param {number} place
   */
  async function fill(place) {
    stopping.signal.throwIfAborted();
    const worker = forkWorker({ ...parts, config });
    alive.add(worker);
    void worker.ended.then(() => alive.delete(worker));
    await worker.listening;

    const [old, since] = [places[place], performance.now()];
    places[place] = worker;
    log.debug({ worker: worker.pid }, 'A worker is listening.');
    void worker.ended.then((cause) => {
      if (places[place] !== worker || stopping.signal.aborted) return;
      places[place] = null;
      if (performance.now() - since > STEADY_MS) failures[place] = 0;
      void replace(place, worker.pid, cause);
    });
    await old?.retire(GRACE_MS.reload);
  }

  /** @param {number} place */
  const pause = (place) =>
    sleep(Math.min(LONGEST_PAUSE_MS, FIRST_PAUSE_MS * 2 ** failures[place]++), undefined, {
      signal: stopping.signal,
    });

  /** @type {(place: number, pid: number | undefined, cause: string) => Promise<void>} */
  async function replace(place, pid, cause) {
    try {
      await pause(place);
      if (places[place]) return;
      log.warn({ worker: pid }, `Replacing a worker. ${cause}`);
      hub.countRestart();
      await fill(place);
    } catch (error) {
      if (!stopping.signal.aborted) void replace(place, undefined, messageOf(error));
    }
  }

  /**
   * The port is chosen here, as it closes when the last worker dies, and with PORT=0 the next would
   * get another. Until a worker listens any program may take it, so each try chooses again.
   */
  async function fillAll() {
    for (let attempt = 1; ; attempt++) {
      const empty = [...places.keys()].filter((place) => !places[place]);
      if (empty.length === places.length) config.port = await tryAddress(parts.config);
      const starts = await Promise.allSettled(empty.map(fill));
      const failed = starts.find((start) => start.status === 'rejected');
      if (!failed) return;
      if (attempt === START_ATTEMPTS) throw failed.reason;
      await pause(empty[starts.indexOf(failed)]);
    }
  }

  async function stop() {
    stopping.abort();
    await Promise.all([...alive].map((worker) => worker.retire(GRACE_MS.stop)));
  }

  async function replaceAll() {
    try {
      for (const place of places.keys()) await fill(place);
      log.info('Reloaded: every worker is new.');
    } catch (error) {
      if (!stopping.signal.aborted)
        log.error(`The reload was abandoned, and the running workers stay. ${messageOf(error)}`);
    }
  }

  let reloads = Promise.resolve();
  let reloadWaiting = false;

  await fillAll().catch(async (error) => {
    await stop();
    throw error;
  });
  return {
    port: config.port,
    stop,
    /** A request during a reload is served by one more, since the code may have changed again. */
    reload() {
      if (reloadWaiting) return;
      reloadWaiting = true;
      reloads = reloads.then(() => {
        reloadWaiting = false;
        return replaceAll();
      });
    },
  };
}
