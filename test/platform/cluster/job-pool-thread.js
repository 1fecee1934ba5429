import { setTimeout as sleep } from 'node:timers/promises';
import { workerData } from 'node:worker_threads';
import { serveJobs } from '../../../src/platform/cluster/job-thread.js';

/** A job that queries until its gate opens. It counts its starts and ends in shared memory. */
export default serveJobs(async ({ args: { gated, name } }, cancellable) => {
  const { counts } = workerData;
  const db = cancellable({ all: () => sleep(2) });
  Atomics.add(counts, 0, 1);
  try {
    while (gated && Atomics.load(counts, 2) === 0) await db.all('');
    return `${name} is done`;
  } finally {
    Atomics.add(counts, 1, 1);
  }
});
