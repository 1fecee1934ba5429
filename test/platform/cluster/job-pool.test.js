import t from 'tap';
import { createJobPool } from '../../../src/platform/cluster/job-pool.js';
import { startJobThreads } from '../../../src/platform/cluster/job-queue.js';
import { until } from '../../support/api.js';

function start(t, deadlineMs = 60_000) {
  const counts = new Int32Array(new SharedArrayBuffer(12));
  const threads = startJobThreads(new URL('job-pool-thread.js', import.meta.url), { counts });
  const pool = createJobPool(threads, { deadlineMs, readsMuch: async ({ args }) => args.much });
  t.teardown(() => pool.close());
  const run = (args, signal) =>
    pool.run({ name: 'job', args }, signal).catch((error) => error.code);
  return {
    pool,
    run,
    large: (name, signal, now) => run({ name, much: true, gated: true, now }, signal),
    started: () => Atomics.load(counts, 0),
    ended: () => Atomics.load(counts, 1),
    open: () => Atomics.store(counts, 2, 1),
  };
}

t.test('a small job does not wait for large ones, even when their queue is full', async (t) => {
  const jobs = start(t);
  const waiting = Array.from({ length: 201 }, (_, n) =>
    jobs.run({ name: n, gated: true, bytes: new Uint8Array(70_000) }),
  );
  t.equal(await waiting.pop(), 'overloaded');
  t.equal(await jobs.run({ name: 'page' }), 'page is done');
  jobs.open();
  t.same(
    await Promise.all(waiting),
    waiting.map((_, n) => `${n} is done`),
  );
});

t.test('like calls share one job, unless something was stored in between', async (t) => {
  const jobs = start(t);
  const before = [1, 2, 3].map((now) => jobs.large('chart', undefined, now));
  await until(() => jobs.pool.queued() === 1 && jobs.started() === 1);
  jobs.pool.outdate();
  const after = jobs.large('chart');
  await until(() => jobs.started() === 2);
  jobs.open();
  t.same(await Promise.all([...before, after]), Array(4).fill('chart is done'));
  t.equal(jobs.started(), 2);
});

t.test('a job ends when its last caller leaves, and one that waits never starts', async (t) => {
  const jobs = start(t);
  const clients = [0, 1, 2, 3].map(() => new AbortController());
  const calls = ['a', 'a', 'b'].map((name, n) => jobs.large(name, clients[n].signal));
  await until(() => jobs.pool.queued() === 2 && jobs.started() === 2);
  const waiting = jobs.run({ gated: true, bytes: new Uint8Array(70_000) }, clients[3].signal);
  clients[3].abort();
  t.equal(await waiting, 'request_timeout');

  clients[0].abort();
  clients[2].abort();
  t.equal(await calls[2], 'request_timeout');
  t.same([jobs.started(), jobs.ended()], [2, 1], 'the job with a caller left goes on');
  jobs.open();
  t.equal(await calls[1], 'a is done');
  t.equal(await jobs.large('late', AbortSignal.abort()), 'request_timeout');
  t.equal(jobs.started(), 2);
});

t.test(
  'a job that runs out of time says so, and one that never got a thread says that',
  async (t) => {
    const timers = [];
    const { setTimeout: real } = globalThis;
    t.capture(globalThis, 'setTimeout', (end, ms, ...rest) => {
      if (ms === 54_321) timers.push(end);
      return real(end, ms, ...rest);
    });
    const jobs = start(t, 54_321);
    const calls = [1, 2, 3, 4, 5].map((name) => jobs.run({ name, gated: true }));
    const last = jobs.run({ name: 'last' });
    await until(() => jobs.started() === 4);
    for (const expire of timers.slice(0, 5)) expire();
    t.same(await Promise.all(calls), [...Array(4).fill('timed_out'), 'overloaded']);
    t.equal(await last, 'last is done', 'the next gets a new thread');
  },
);
