import t from 'tap';
import { createReplyCache } from '../../src/reports/reply-cache.js';

const reply = (body, holdsUntil = Infinity) => ({ body, etag: body, holdsUntil });

t.test('misses share a computation, but never across an eviction', async (t) => {
  const cache = createReplyCache({ maxBytes: 1e6, now: () => 0 });
  const finishers = [];
  const compute = () => new Promise((resolve) => finishers.push(resolve));
  const early = [cache.fill('a', compute), cache.fill('a', compute)];
  cache.evict(['a']);
  const late = cache.fill('a', compute);
  t.equal(finishers.length, 2);
  finishers[1](reply('new'));
  await late;
  finishers[0](reply('old'));
  await Promise.all(early);
  t.equal(cache.fresh('a').body, 'new');
});

t.test('a reply expires at its time, and the cache is bounded in bytes', async (t) => {
  let time = 0;
  const cache = createReplyCache({ maxBytes: 20_000, now: () => time });
  await cache.fill('a', async () => reply('x', 5));
  t.ok(cache.fresh('a'));
  time = 5;
  t.notOk(cache.fresh('a'));
  t.ok(cache.last('a'));
  for (let index = 0; index < 20; index++)
    await cache.fill(`b${index}`, async () => reply('x'.repeat(1000)));
  t.notOk(cache.last('a'));
});

t.test('a reply that new readings overtook is kept for an outage, but is not fresh', async (t) => {
  for (const ids of [['a'], 'all']) {
    const cache = createReplyCache({ maxBytes: 1e6, now: () => 0 });
    const overtaken = cache.fill('a', async () => reply('old'));
    cache.expire(ids);
    await overtaken;
    t.notOk(cache.fresh('a'));
    t.equal(cache.last('a')?.body, 'old');
  }
});

t.test('a read after new readings shares no computation from before them', async (t) => {
  const cache = createReplyCache({ maxBytes: 1e6, now: () => 0 });
  const finishers = [];
  const compute = () => new Promise((resolve) => finishers.push(resolve));
  const early = cache.fill('a', compute);
  cache.expire(['a']);
  const late = cache.fill('a', compute);
  finishers[1](reply('new'));
  await late;
  finishers[0](reply('old'));
  await early;
  t.equal(cache.fresh('a').body, 'new');
});
