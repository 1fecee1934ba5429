import { fromPlain } from '../problems.js';
import { goesAlone } from './batches.js';
import { createJobQueue } from './job-queue.js';
import { clientLeft } from './job-thread.js';

/** @import { JobThreads } from './job-queue.js' */
/** @import { JobCall, JobOutcome } from './job-thread.js' */

/**
 * @template Job
 * @typedef {Job extends (...all: infer All) => unknown ? (All extends [...unknown[], infer Args] ? Args : never) : never} ArgsOf
 */

/**
 * Jobs as a worker calls them: with the last parameter of each, and a signal that cancels it. `json`
 * gives the result as JSON, which crosses from a thread far faster than the objects in it.
 * @template {Record<string, (...args: never[]) => unknown>} List
 * @typedef {{
 *   run: { [Name in keyof List]: (args: ArgsOf<List[Name]>, unwanted?: AbortSignal) => Promise<Awaited<ReturnType<List[Name]>>> },
 *   json: { [Name in keyof List]: (args: ArgsOf<List[Name]>, unwanted?: AbortSignal) => Promise<string> },
 * }} Jobs
 */

/** @typedef {{ outcome: Promise<JobOutcome>, callers: number, abandoned: AbortController }} SharedJob */

/**
 * Runs work that is too long for an event loop.
 * @param {JobThreads} threads
 * @param {object} rules
 * @param {number} rules.deadlineMs
 * @param {(call: JobCall) => Promise<boolean>} rules.readsMuch whether a call may take seconds
 */
export function createJobPool(threads, { deadlineMs, readsMuch }) {
  const queue = createJobQueue(threads, deadlineMs);
  /**
   * The long jobs that a like call may join, because nothing was stored since they were asked for.
   * @type {Map<string, SharedJob>}
   */
  const joinable = new Map();

  /** @type {(key: string, call: JobCall) => SharedJob} */
  function startShared(key, call) {
    const abandoned = new AbortController();
    const outcome = queue.run(call, { isLong: true, unwanted: abandoned.signal });
    const job = { outcome, callers: 0, abandoned };
    const forget = () => joinable.get(key) === job && joinable.delete(key);
    outcome.then(forget, forget);
    abandoned.signal.addEventListener('abort', forget);
    joinable.set(key, job);
    return job;
  }

  /**
   * Calls that differ only in their time share one job, which is cancelled when its last caller leaves.
   * @type {(call: JobCall, unwanted?: AbortSignal) => Promise<JobOutcome>}
   */
  async function share(call, unwanted) {
    if (unwanted?.aborted) throw clientLeft();
    const key = JSON.stringify({ ...call, args: { ...Object(call.args), now: undefined } });
    const job = joinable.get(key) ?? startShared(key, call);
    job.callers++;
    unwanted?.addEventListener('abort', () => --job.callers === 0 && job.abandoned.abort());
    return job.outcome;
  }

  /** @type {(call: JobCall, unwanted?: AbortSignal) => Promise<JobOutcome>} */
  async function start(call, unwanted) {
    if (goesAlone(call.args)) return queue.run(call, { isLong: true, unwanted });
    if (await readsMuch(call)) return share(call, unwanted);
    return queue.run(call, { isLong: false, unwanted });
  }

  return {
    /** @type {(call: JobCall, unwanted?: AbortSignal) => Promise<unknown>} */
    async run(call, unwanted) {
      const { value, problem } = await start(call, unwanted);
      if (problem) throw fromPlain(problem);
      return value;
    },

    /** Something was stored, which the jobs under way may not see. */
    outdate: () => joinable.clear(),
    queued: queue.queued,
    close: queue.close,
  };
}
