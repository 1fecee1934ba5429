import { workerData } from 'node:worker_threads';
import { yieldToWorkers } from '../platform/cluster/priority.js';
import { serveWriter } from '../platform/cluster/writer-port.js';
import { startWriter } from './writer.js';

yieldToWorkers();

await serveWriter((post, thread) => startWriter(workerData, post, thread));
