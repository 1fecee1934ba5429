import { workerData } from 'node:worker_threads';
import { yieldToWorkers } from '../platform/cluster/priority.js';
import { createJobRunner } from './job-runner.js';

yieldToWorkers();

export default createJobRunner(workerData.databaseUrl).run;
