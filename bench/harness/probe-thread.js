import { Agent, get } from 'node:http';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { parentPort, workerData } from 'node:worker_threads';

const agent = new Agent({ keepAlive: true });

async function timeHealth() {
  const start = performance.now();
  const [reply] = await once(get(`${workerData}/health`, { agent }), 'response');
  if (reply.statusCode !== 200) throw new Error(`/health answered ${reply.statusCode}.`);
  await once(reply.resume(), 'end');
  return performance.now() - start;
}

let stopped = false;
parentPort?.once('message', () => (stopped = true));
for (let i = 0; i < 5; i++) await timeHealth();
parentPort?.postMessage('ready');

let longest = 0;
do {
  longest = Math.max(longest, await timeHealth());
  await sleep(5);
} while (!stopped);
parentPort?.postMessage(longest);
