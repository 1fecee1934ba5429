import { Problem, toPlain } from '../problems.js';
import { freeHandedOver, handedOver } from './handing-over.js';
import { collectGarbage } from './thread-heap.js';

/** @import { Queries } from '../db/database.js' */
/** @import { PlainProblem } from '../problems.js' */

/** @typedef {{ name: string, args: unknown, asJson: boolean }} JobCall */
/** @typedef {{ value?: unknown, problem?: PlainProblem }} JobOutcome */

/**
 * `cancelled` is a flag in memory that the thread shares with its worker.
 * @typedef {{ call: JobCall, cancelled: Int32Array }} JobTask
 */

/** @typedef {(db: Queries) => Queries} Cancellable makes a job's next query end it once it is unwanted */

export const clientLeft = () =>
  new Problem('request_timeout', 'The client left before its reply was ready.');

/**
 * What a job thread does with each call.
 * @param {(call: JobCall, cancellable: Cancellable) => Promise<unknown>} work
 * @returns {(task: JobTask) => Promise<JobOutcome>}
 */
export function serveJobs(work) {
  return async ({ call, cancelled }) => {
    /** @type {Cancellable} */
    const cancellable = (db) => ({
      run: db.run,
      all: (sql, ...params) =>
        Atomics.load(cancelled, 0) ? Promise.reject(clientLeft()) : db.all(sql, ...params),
    });
    try {
      const value = await work(call, cancellable);
      return { value: call.asJson ? JSON.stringify(value) : value };
    } catch (error) {
      return { problem: toPlain(error) };
    } finally {
      freeHandedOver(call.args);
      // Reading a large file leaves about as much garbage as the writer then needs to store it.
      if (handedOver(call.args).length > 0) setImmediate(collectGarbage);
    }
  };
}
