import { Piscina } from 'piscina';
import { SECOND } from './campaign/time.js';
import { Problem, fromPlain, overloaded } from './problems.js';

/** @import { Jobs } from './jobs.js' */

const THREADS = 2;
const MAX_QUEUED = 200;
const DEADLINE_MS = 60 * SECOND;
const HEAP_MB = 1024;

/** @typedef {<Name extends keyof Jobs>(name: Name, args: Parameters<Jobs[Name]>[0]) => Promise<Awaited<ReturnType<Jobs[Name]>>>} RunJob */

/**
 * Threads for the jobs in jobs.js. They start on demand and end when idle, so a worker that only
 * serves stats never pays for them.
 * @param {string} databaseUrl
 */
export function createJobPool(databaseUrl) {
  const pool = new Piscina({
    filename: new URL('./jobs.js', import.meta.url).href,
    workerData: { databaseUrl },
    minThreads: 0,
    maxThreads: THREADS,
    idleTimeout: 60 * SECOND,
    // An idle thread must keep its event loop turning, to notice a closed database connection.
    atomics: 'disabled',
    recordTiming: false,
    resourceLimits: { maxOldGenerationSizeMb: HEAP_MB, maxYoungGenerationSizeMb: 16 },
  });
  // A thread that dies between jobs is replaced on demand; one that dies in a job rejects it.
  pool.on('error', () => {});
  let waiting = 0;

  return {
    /** @type {RunJob} */
    async run(name, args) {
      if (waiting >= MAX_QUEUED) throw overloaded('large requests');
      const deadline = new AbortController();
      const timer = setTimeout(() => deadline.abort(), DEADLINE_MS);
      waiting++;
      try {
        const { value, problem } = await pool.run({ name, args }, { signal: deadline.signal });
        if (problem) throw fromPlain(problem);
        return value;
      } catch (error) {
        if (deadline.signal.aborted) throw overloaded('large requests');
        if (Reflect.get(Object(error), 'code') !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
        throw new Problem(
          'too_large',
          `This needs more than ${HEAP_MB} MB of memory. Split it into smaller parts.`,
        );
      } finally {
        clearTimeout(timer);
        waiting--;
      }
    },
    queued: () => waiting,
    close: () => pool.destroy(),
  };
}
