/**
 * Node gives a thread that runs out of memory 16 MB more to end in, and otherwise ends the whole
 * process. One collection can move a third of the young generation into the old, so that must fit.
 */
const YOUNG_MB = 48;

/**
 * The `resourceLimits` of a thread that can run out of memory by itself.
 * @param {number} [heapMb] Node's own limit, unless given
 * @returns {import('node:worker_threads').ResourceLimits}
 */
export function heapLimits(heapMb) {
  return { maxOldGenerationSizeMb: heapMb, maxYoungGenerationSizeMb: YOUNG_MB };
}

/** Gives back what this thread's last job has left on its heap. An idle thread would keep it until it ends. */
export async function collectGarbage() {
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // A session must not end while it is still delivering its reply.
  setImmediate(() => session.disconnect());
}
