import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import t from 'tap';
import { heapLimits } from '../../../src/platform/cluster/thread-heap.js';

const GREEDY = 'for (const kept = []; ; ) kept.push(Array(10_000).fill(0));';

t.test('a thread that runs out of memory ends alone, whatever its limit', async (t) => {
  for (const heapMb of [64, 100, 150, 200, 256]) {
    const thread = new Worker(GREEDY, { eval: true, resourceLimits: heapLimits(heapMb) });
    const [error] = await once(thread, 'error');
    t.equal(error.code, 'ERR_WORKER_OUT_OF_MEMORY', `${heapMb} MB`);
  }
});
