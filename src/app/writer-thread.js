import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { heapLimits } from '../platform/cluster/thread-heap.js';
import { Problem, codeOf, toPlain } from '../platform/problems.js';
import { MINUTE, SECOND } from '../platform/time.js';

/** @import { FromWriter, LargeStage, Submission, Writer } from '../platform/cluster/messages.js' */
/** @import { Config } from './config.js' */

const ENTRY = new URL('./writer-main.js', import.meta.url);

/** For so long, the workers are told to go on waiting for one large write. */
const LONGEST_WRITE_MS = 5 * MINUTE;

const tooLarge = () =>
  new Problem(
    'too_large',
    'This write needs more memory than the writer has. Nothing was stored. Split it into smaller parts, or give Node a larger --max-old-space-size.',
  );

/**
 * The writer on a thread of its own, so that no event loop waits for the disk. It is given one large
 * call at a time. If that uses up its memory, the call fails alone, and a new thread takes over the
 * others. Any other error goes uncaught and ends the process: nothing works without a writer.
 * @param {Config} config
 * @param {(message: FromWriter) => void} post
 * @param {{ entry?: URL, heapMb?: number }} [options] for a test's own writer
 * @returns {Promise<Writer>}
 */
export async function startWriterThread(config, post, { entry = ENTRY, heapMb } = {}) {
  /** @type {Submission[]} the first is with the thread */
  const large = [];
  /** @type {{ number: number, submission: Submission }[]} those that were sent after it */
  let following = [];
  /** @type {{ waiting: Submission[], received: number, since: number } | null} */
  let running = null;
  let sent = 0;
  let [isClosing, isReplacement] = [false, false];
  let health = 'ok';

  /** @param {Submission} submission */
  function send(submission) {
    thread.postMessage(submission);
    sent++;
    if (large.length > 0 && typeof submission[1] === 'string')
      following.push({ number: sent, submission });
  }

  function sendNextLarge() {
    large.shift();
    following = [];
    if (large.length > 0) send(large[0]);
    else if (isClosing) thread.postMessage('close');
  }

  /** A new thread knows neither of other machines' changes before its start, nor of the last one's troubles. */
  function takeOver() {
    post({ type: 'done', touched: { edited: 'all', read: [] }, results: [] });
    if (health !== 'ok') receive({ type: 'health', health: 'ok', cause: null });
  }

  /** @param {FromWriter | LargeStage | 'ready'} message */
  function receive(message) {
    if (message === 'ready') return isReplacement ? takeOver() : undefined;
    if (message.type === 'health') ({ health } = message);
    if (message.type !== 'large') return post(message);
    running = message.stage === 'running' ? { ...message, since: performance.now() } : null;
    if (message.stage === 'answered') sendNextLarge();
  }

  /** @param {Error} error */
  function recover(error) {
    if (!running || codeOf(error) !== 'ERR_WORKER_OUT_OF_MEMORY') throw error;
    const { waiting, received } = running;
    const unread = following.filter(({ number }) => number > received);
    const [[peer, [call]]] = /** @type {[number, [[number]]][]} */ (large);
    post({
      type: 'done',
      touched: { edited: [], read: [] },
      results: [[peer, [[call[0], { problem: toPlain(tooLarge()) }]]]],
    });
    [running, sent, isReplacement] = [null, 0, true];
    thread = start().on('error', recover);
    for (const submission of [...waiting, ...unread.map((one) => one.submission)]) send(submission);
    sendNextLarge();
  }

  /** @type {() => void} */
  let closed;
  function start() {
    const next = new Worker(entry, { workerData: config, resourceLimits: heapLimits(heapMb) });
    next.on('exit', () => next === thread && closed?.());
    return next.on('message', receive);
  }

  let thread = start();
  await once(thread, 'message');
  thread.on('error', recover);

  const beat = setInterval(() => {
    if (running && performance.now() - running.since < LONGEST_WRITE_MS) post({ type: 'busy' });
  }, SECOND).unref();

  return {
    submit(peer, batch) {
      if (typeof batch === 'string' || large.push([peer, batch]) === 1) send([peer, batch]);
    },
    async close() {
      isClosing = true;
      if (large.length === 0) thread.postMessage('close');
      await new Promise((resolve) => (closed = () => resolve(undefined)));
      clearInterval(beat);
    },
  };
}
