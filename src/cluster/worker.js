import { startService } from '../compose.js';
import { OperatorError } from '../problems.js';
import { openLog } from '../telemetry/logging.js';
import { createLink } from './link.js';
import { VERSION } from './messages.js';

/** @import { FromWorker, ToWorker } from './messages.js' */

/** The callback swallows the error of a closed channel; the worker ends on `disconnect` anyway. */
const send = (/** @type {FromWorker} */ message, done = () => {}) =>
  void process.send?.(message, done);

const link = createLink(send);
/** @type {ReturnType<typeof start> | undefined} */
let running;
let draining = false;

/** @param {import('../config.js').Config} config */
async function start(config) {
  const logging = openLog({ level: config.logLevel });
  try {
    const service = await startService({ config, link, logging });
    service.tracker.start();
    send({ type: 'listening' });
    return { service, logging };
  } catch (error) {
    if (!(error instanceof OperatorError)) throw error;
    send({ type: 'failed', cause: error.message }, () => process.exit(1));
  }
}

/** @param {number} [graceMs] */
async function drain(graceMs) {
  if (draining) return;
  draining = true;
  const started = await running;
  if (!started) process.exit(0);
  await started.service.close(graceMs);
  await started.logging.close();
  // Or what it counted since the last scrape would be lost.
  const snapshot = await started.service.services.metrics.snapshot();
  send({ type: 'snapshot', id: 0, snapshot }, () => process.exit(0));
}

process.on('message', (/** @type {ToWorker} */ message) => {
  if (message.type === 'start') running = start(message.config);
  else if (message.type === 'drain') void drain(message.graceMs);
  else link.receive(message);
});
// A terminal and PM2 signal every process, not just the primary.
process.on('SIGINT', () => void drain());
process.on('SIGTERM', () => void drain());
process.on('SIGHUP', () => {});
send({ type: 'hello', version: VERSION });
