// The least that a durable PUT can cost in the product's shape: a Fastify worker for each core, one
// message for each turn's PUTs, and a writer thread that syncs the product's own tables. It checks
// nothing, counts nothing, and keeps no change log and no cache.
import cluster from 'node:cluster';
import { randomUUID } from 'node:crypto';
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker, isMainThread, parentPort } from 'node:worker_threads';
import Sqlite from 'better-sqlite3';
import Fastify from 'fastify';

/** @typedef {[ticket: number, id: string, videos: string[]]} Put */

const DATABASE = 'yardstick.db';

async function runPrimary() {
  const { withDatabase } = await import('../../src/app/prepare-store.js');
  await withDatabase(DATABASE, async () => {});
  const writer = new Worker(new URL(import.meta.url));
  writer.on('message', ([worker, tickets]) => cluster.workers?.[worker]?.send(tickets));
  cluster.schedulingPolicy = cluster.SCHED_NONE;
  cluster.on('message', (worker, puts) => writer.postMessage([worker.id, puts]));
  for (let count = 0; count < availableParallelism(); count++) cluster.fork();
}

function runWriter() {
  const db = new Sqlite(DATABASE);
  db.exec(`PRAGMA synchronous = FULL; PRAGMA wal_autocheckpoint = 12000`);
  const addCollection = db.prepare(
    `INSERT OR REPLACE INTO collections (id, archived, revision, video_count, deal_count, made_at, updated_at, videos)
     VALUES (?, 0, ?, ?, 0, ?, ?, ?)`,
  );
  const addMember = db.prepare('INSERT OR IGNORE INTO members VALUES (?, ?, ?)');
  const addVideos = db.prepare(
    `INSERT OR IGNORE INTO videos (id, status, added_at) SELECT value, 'pending', ? FROM json_each(?)`,
  );
  const store = db.transaction((/** @type {Put[]} */ puts) => {
    for (const [, id, videos] of puts) {
      const [list, now] = [JSON.stringify(videos), Date.now()];
      addCollection.run(id, randomUUID(), videos.length, now, now, list);
      for (const video of videos) addMember.run(video, now, id);
      addVideos.run(now, list);
    }
  });

  /** @type {[worker: number, puts: Put[]][]} */
  const waiting = [];
  parentPort?.on('message', async ([worker, puts]) => {
    if (waiting.push([worker, JSON.parse(puts)]) > 1) return;
    await nextTurn();
    const batches = waiting.splice(0);
    store(batches.flatMap(([, own]) => own));
    for (const [from, own] of batches)
      parentPort?.postMessage([from, own.map(([ticket]) => ticket)]);
  });
}

async function runWorker() {
  /** @type {Map<number, () => void>} */
  const replies = new Map();
  /** @type {Put[]} */
  const outbox = [];
  let lastTicket = 0;
  process.on('message', (/** @type {number[]} */ tickets) => {
    for (const ticket of tickets) {
      replies.get(ticket)?.();
      replies.delete(ticket);
    }
  });

  const app = Fastify();
  app.get('/health', (_request, reply) => reply.send({ status: 'ok' }));
  app.put('/collections/:id', (request, reply) => {
    const { id } = Object(request.params);
    const { videos } = Object(request.body);
    replies.set(++lastTicket, () => reply.code(201).send({ id, videos }));
    if (outbox.push([lastTicket, id, videos]) === 1)
      setImmediate(() => process.send?.(JSON.stringify(outbox.splice(0))));
  });
  await app.listen({ host: '127.0.0.1', port: Number(process.env.PORT), backlog: 4096 });
}

if (!isMainThread) runWriter();
else await (cluster.isPrimary ? runPrimary() : runWorker());
