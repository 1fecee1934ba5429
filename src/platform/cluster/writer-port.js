import { parentPort, receiveMessageOnPort } from 'node:worker_threads';

/** @import { FromWriter, Submission, Writer } from './messages.js' */
/** @import { OwnThread } from './writer.js' */

/**
 * Runs a writer on this thread, for the thread that started it.
 * @param {(post: (message: FromWriter) => void, thread: OwnThread) => Promise<Writer>} open
 */
export async function serveWriter(open) {
  const port = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);
  const post = (/** @type {object} */ message) => port.postMessage(message);
  /** @param {Submission | 'close'} message */
  function receive(message) {
    if (message === 'close') void writer.close().then(() => port.close());
    else writer.submit(...message);
  }
  function takeIn() {
    for (let next; (next = receiveMessageOnPort(port));) receive(next.message);
  }
  const writer = await open(post, { tell: post, takeIn });
  port.on('message', receive);
  port.postMessage('ready');
}
