import { parentPort, workerData } from 'node:worker_threads';
import { yieldToWorkers } from '../platform/cluster/priority.js';
import { startWriter } from './writer.js';

yieldToWorkers();

const port = /** @type {import('node:worker_threads').MessagePort} */ (parentPort);
const post = (/** @type {object} */ message) => port.postMessage(message);
const writer = await startWriter(workerData, post, post);
port.on('message', (message) => {
  if (message === 'close') void writer.close().then(() => port.close());
  else writer.submit(message[0], message[1]);
});
port.postMessage('ready');
