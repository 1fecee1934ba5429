import { Piscina } from 'piscina';
import { Problem, codeOf, overloaded } from '../problems.js';
import { SECOND } from '../time.js';
import { clientLeft } from './job-thread.js';

/** @import { JobCall, JobOutcome } from './job-thread.js' */

const THREADS = 2;
const MAX_QUEUED = 200;
const HEAP_MB = 1024;

/** With room for a whole part of an export, its objects die young. */
const YOUNG_MB = { small: 16, large: 96 };

/**
 * Some threads, and the jobs that wait for them. The threads start on demand and end when idle, so a
 * worker that only serves stats never pays for them.
 * @param {URL} entry the module whose default export runs a call
 * @param {{ size: 'small' | 'large', deadlineMs: number }} settings are also the threads' `workerData`
 */
export function createJobQueue(entry, settings) {
  const { size, deadlineMs } = settings;
  const pool = new Piscina({
    filename: entry.href,
    workerData: settings,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 60 * SECOND,
    // An idle thread must keep its event loop turning, to notice a closed database connection.
    atomics: 'disabled',
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: YOUNG_MB[size] },
  });
  // A thread that dies between jobs is replaced on demand; one that dies in a job rejects it.
  pool.on('error', () => {});

  /**
   * Jobs wait here, in order. Piscina would leave its own queue standing once its threads had died.
   * @type {Set<() => void>}
   */
  const waiting = new Set();
  let running = 0;

  /** @type {(ended: AbortSignal) => Promise<void>} */
  const takeThread = (ended) =>
    new Promise((resolve, reject) => {
      const start = () => resolve(void running++);
      if (running < THREADS) return start();
      waiting.add(start);
      ended.addEventListener('abort', () => waiting.delete(start) && reject(ended.reason));
    });

  function releaseThread() {
    running--;
    const [next] = waiting;
    if (waiting.delete(next)) next();
  }

  return {
    /**
     * @param {JobCall} call
     * @param {AbortSignal} [unwanted] cancels it
     * @returns {Promise<JobOutcome>}
     */
    async run(call, unwanted) {
      if (unwanted?.aborted) throw clientLeft();
      if (running + waiting.size >= MAX_QUEUED) throw overloaded(`${size} requests`);
      const cancelled = new Int32Array(new SharedArrayBuffer(4));
      // This takes a waiting job off the queue, but ends the thread of a running one.
      const end = new AbortController();
      let started = false;
      const cancel = () => (started ? Atomics.store(cancelled, 0, 1) : end.abort(clientLeft()));
      const expire = () =>
        end.abort(started ? timedOut(deadlineMs) : overloaded(`${size} requests`));
      const timer = setTimeout(expire, deadlineMs).unref();
      unwanted?.addEventListener('abort', cancel);
      try {
        await takeThread(end.signal);
        started = true;
        const outcome = await pool.run({ call, cancelled }, { signal: end.signal });
        if (unwanted?.aborted) throw clientLeft();
        return outcome;
      } catch (error) {
        end.signal.throwIfAborted();
        if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new Problem(
          'too_large',
          `This needs more than ${HEAP_MB} MB of memory. Split it into smaller parts.`,
        );
      } finally {
        clearTimeout(timer);
        unwanted?.removeEventListener('abort', cancel);
        if (started) releaseThread();
      }
    },
    queued: () => running + waiting.size,
    close() {
      // Or they would start new threads.
      waiting.clear();
      return pool.destroy();
    },
  };
}

/** @param {number} ms */
const timedOut = (ms) =>
  new Problem(
    'timed_out',
    `This was stopped, because it was not done after ${ms / SECOND} s. Ask for less at once, or try again when the service is less busy.`,
  );
