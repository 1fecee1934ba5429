import cluster from 'node:cluster';
import { OperatorError } from '../problems.js';

/** @import { Address } from '../http/server.js' */
/** @import { Logging } from '../telemetry/logging.js' */
/** @import { Hub } from './hub.js' */
/** @import { FromWorker, ToWorker } from './messages.js' */

const START_MS = 60_000;
const DRAIN_MS = 12_000;

/**
 * V8 would come to make parts of each connection in its old space, where they keep the closed socket
 * alive. With many new connections, that makes each pause of the collector three times as long.
 */
const NO_PRETENURING = '--no-allocation-site-pretenuring';

// Workers accept for themselves. Handing each connection over costs more than answering it.
cluster.schedulingPolicy = cluster.SCHED_NONE;

/** @typedef {ReturnType<typeof forkWorker>} Forked */

/**
 * One worker process, from its start to its end.
 * @param {object} parts
 * @param {string} parts.entry the path of its first module
 * @param {string} parts.version a worker that says another is not let in
 * @param {Address & { workers: number }} parts.config is handed to the worker whole
 * @param {Hub} parts.hub
 * @param {Logging} parts.logging
 */
export function forkWorker({ entry, version, config, hub, logging }) {
  cluster.setupPrimary({
    exec: entry,
    args: [],
    execArgv: [...process.execArgv, NO_PRETENURING],
    serialization: 'advanced',
    stdio: ['ignore', 'pipe', 'pipe', 'ipc'],
  });
  const worker = cluster.fork();
  const { pid, stdout, stderr } = worker.process;
  /** @param {ToWorker} message */
  const send = (message) => void worker.send(message, () => {});

  /** @type {string | undefined} */
  let cause;
  /** @param {string} why */
  function kill(why) {
    cause ??= why;
    worker.process.kill('SIGKILL');
  }

  let lastWords = '';
  for (const output of [stdout, stderr]) if (output) logging.forward(output);
  stderr?.on('data', (chunk) => (lastWords = (lastWords + chunk).slice(-4000)));
  // A message to a worker that has just died is no news, but a fork that fails is.
  worker.on('error', (error) => void (pid === undefined && (cause = error.message)));

  /** @type {ReturnType<typeof hub.join> | undefined} */
  let member;
  const slow = setTimeout(kill, START_MS, `It did not listen within ${START_MS / 1000} s.`);

  /** @type {Promise<string>} why it ended */
  const ended = new Promise((resolve) => {
    worker.process.once('close', (code, signal) => {
      clearTimeout(slow);
      member?.leave();
      resolve(
        cause ??
          /^\w*Error\b.*/m.exec(lastWords)?.[0] ??
          `It ended with ${signal ?? `code ${code}`}.`,
      );
    });
  });

  /** @type {Promise<void>} */
  const listening = new Promise((resolve, reject) => {
    void ended.then((why) => reject(new OperatorError(why)));
    worker.on('message', (/** @type {FromWorker} */ message) => {
      if (message.type === 'hello') {
        if (message.version !== version) {
          return kill(
            'The code on disk has another store format or writer protocol, so a restart is needed.',
          );
        }
        member = hub.join({
          send,
          kill: () => kill('It did not confirm an eviction in time, and was killed.'),
        });
        send({ type: 'start', config });
      } else if (message.type === 'listening') {
        clearTimeout(slow);
        resolve();
      } else if (message.type === 'failed') ({ cause } = message);
      else member?.receive(message);
    });
  });

  return {
    pid,
    listening,
    ended,
    /** @param {number} graceMs how long idle connections stay open */
    async retire(graceMs) {
      if (member) send({ type: 'drain', graceMs });
      const timer = setTimeout(kill, member ? DRAIN_MS : 0, 'It did not drain in time.');
      await ended;
      clearTimeout(timer);
    },
  };
}
