// A writer whose commands add a note, and may use up its memory first.
import { workerData } from 'node:worker_threads';
import { serveWriter } from '../../../src/platform/cluster/writer-port.js';
import { openWriter } from '../../../src/platform/cluster/writer.js';
import { storageFailed } from '../../../src/platform/db/failures.js';

async function note(tx, { text, isGreedy, isFull }) {
  if (isFull) throw storageFailed('no space');
  await tx.run('INSERT INTO notes (text) VALUES (?)', text);
  const kept = [];
  while (isGreedy) kept.push(Array(10_000).fill(text));
  return text;
}

const setup = { commands: { note }, format: 1, settings: {} };
await serveWriter((post, thread) => openWriter(workerData.databaseUrl, setup, post, thread));
