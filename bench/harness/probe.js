import { Worker } from 'node:worker_threads';
import { once } from 'node:events';

/**
 * Times `work`, while another thread asks for /health every few milliseconds to see whether the
 * server's event loop is held up.
 * @param {string} origin
 * @param {() => Promise<unknown>} work
 * @returns {Promise<{ ms: number, longestWaitMs: number }>}
 */
export async function timeBesideHealth(origin, work) {
  const prober = new Worker(new URL('probe-thread.js', import.meta.url), { workerData: origin });
  try {
    await once(prober, 'message');
    const start = performance.now();
    await work();
    const ms = performance.now() - start;
    prober.postMessage('stop');
    const [longestWaitMs] = await once(prober, 'message');
    return { ms, longestWaitMs };
  } finally {
    await prober.terminate();
  }
}
