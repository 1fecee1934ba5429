import { once } from 'node:events';
import { Worker } from 'node:worker_threads';

/**
 * The writer on a thread of its own, so that no event loop waits for the disk. If the thread dies,
 * its error goes uncaught and ends the process: nothing works without a writer.
 * @type {import('./messages.js').StartWriter}
 */
export async function startWriterThread(settings, post) {
  const thread = new Worker(new URL('./writer-main.js', import.meta.url), { workerData: settings });
  await once(thread, 'message');
  thread.on('message', post);
  return {
    submit: (peer, json) => thread.postMessage([peer, json]),
    async close() {
      thread.postMessage('close');
      await once(thread, 'exit');
    },
  };
}
