import { packages } from '../lazy.js';
import { Problem, codeOf, overloaded } from '../problems.js';
import { SECOND } from '../time.js';
import { handedOver } from './handing-over.js';
import { clientLeft } from './job-thread.js';
import { heapLimits } from './thread-heap.js';

/** @import { JobCall, JobOutcome, JobTask } from './job-thread.js' */

const THREADS = 4;
/** Long jobs leave the other threads free, so that a page never waits for an export. */
const LONG_AT_ONCE = 2;
/** Counted for long and short jobs apart, so that a crowd of exports turns no page away. */
const MAX_QUEUED = 200;

const HEAP_MB = 1024;

/**
 * @typedef {object} JobThreads
 * @property {(task: JobTask, options: { signal: AbortSignal, transferList: ArrayBuffer[] }) => Promise<JobOutcome>} run
 * @property {() => Promise<void>} destroy
 */

/**
 * The threads start on demand and end when idle, so a worker that only serves stats never pays for them.
 * @param {URL} entry the module whose default export runs a task
 * @param {object} workerData
 * @returns {JobThreads}
 */
export function startJobThreads(entry, workerData) {
  /** @type {JobThreads | undefined} */
  let threads;
  return {
    run: (task, options) => (threads ??= startPool(entry, workerData)).run(task, options),
    destroy: async () => threads?.destroy(),
  };
}

/** @type {typeof startJobThreads} */
function startPool(entry, workerData) {
  const threads = new (packages.piscina().Piscina)({
    filename: entry.href,
    workerData,
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 60 * SECOND,
    // An idle thread must keep its event loop turning, to notice a closed database connection.
    atomics: 'disabled',
    recordTiming: false,
    resourceLimits: heapLimits(HEAP_MB),
  });
  // A thread that dies between jobs is replaced on demand; one that dies in a job rejects it.
  threads.on('error', () => {});
  return threads;
}

/**
 * The jobs that wait for a thread. Piscina's own queue is left empty: it knows nothing of long
 * jobs, and would stand still once its threads had died.
 * @param {JobThreads} threads
 * @param {number} deadlineMs
 */
export function createJobQueue(threads, deadlineMs) {
  /**
   * In the order that they came. One that has no `start` is running.
   * @type {Set<{ isLong: boolean, start?: () => void }>}
   */
  const jobs = new Set();

  function startWaitingJobs() {
    const running = [...jobs].filter((job) => !job.start);
    for (const job of jobs) {
      if (running.length === THREADS) return;
      if (!job.start) continue;
      if (job.isLong && running.filter(({ isLong }) => isLong).length === LONG_AT_ONCE) continue;
      job.start();
      job.start = undefined;
      running.push(job);
    }
  }

  return {
    /**
     * @param {JobCall} call
     * @param {{ isLong: boolean, unwanted?: AbortSignal }} how `unwanted` cancels it
     * @returns {Promise<JobOutcome>}
     */
    async run(call, { isLong, unwanted }) {
      if (unwanted?.aborted) throw clientLeft();
      const tooMany = () => overloaded(isLong ? 'large requests' : 'small requests');
      if ([...jobs].filter((job) => job.isLong === isLong).length >= MAX_QUEUED) throw tooMany();

      /** @type {{ isLong: boolean, start?: () => void }} */
      const job = { isLong };
      const cancelled = new Int32Array(new SharedArrayBuffer(4));
      // This takes a waiting job off the queue, but ends the thread of a running one.
      const end = new AbortController();
      const cancel = () => (job.start ? end.abort(clientLeft()) : Atomics.store(cancelled, 0, 1));
      const expire = () => end.abort(job.start ? tooMany() : timedOut(deadlineMs));
      const timer = setTimeout(expire, deadlineMs).unref();
      unwanted?.addEventListener('abort', cancel);
      try {
        await new Promise((resolve, reject) => {
          job.start = () => resolve(undefined);
          end.signal.addEventListener('abort', reject);
          jobs.add(job);
          startWaitingJobs();
        });
        const options = { signal: end.signal, transferList: handedOver(call.args) };
        const outcome = await threads.run({ call, cancelled }, options);
        if (unwanted?.aborted) throw clientLeft();
        return outcome;
      } catch (error) {
        end.signal.throwIfAborted();
        if (codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new Problem(
          'too_large',
          `This needs more memory than a job has: ${HEAP_MB} MB, or Node's --max-old-space-size where that is set. Split it into smaller parts.`,
        );
      } finally {
        clearTimeout(timer);
        unwanted?.removeEventListener('abort', cancel);
        jobs.delete(job);
        startWaitingJobs();
      }
    },
    queued: () => jobs.size,
    close() {
      // Or those that wait would start new threads.
      jobs.clear();
      return threads.destroy();
    },
  };
}

/** @param {number} ms */
const timedOut = (ms) =>
  new Problem(
    'timed_out',
    `This was stopped, because it was not done after ${ms / SECOND} s. Ask for less at once, or try again when the service is less busy.`,
  );
