import { readFileSync } from 'node:fs';
import t from 'tap';

import { commands } from '../../src/app/commands.js';
import { FORMAT, migrate } from '../../src/app/format.js';
import { adoptSettings } from '../../src/app/prepare-store.js';
import { findCollection, listCollections } from '../../src/collections/collection-queries.js';
import { CLOCK_TOLERANCE } from '../../src/platform/clock.js';
import { followChanges } from '../../src/platform/db/change-log.js';
import { commit } from '../../src/platform/db/commit.js';
import { openDatabase } from '../../src/platform/db/database.js';
import { sharedState } from '../../src/platform/db/shared-state.js';
import { loadVideos } from '../../src/videos/video-queries.js';
import { TIMINGS } from '../../src/app/timings.js';
import { videoIds } from '../support/api.js';
import { freshDatabase, testOnEachDatabase } from '../support/databases.js';

async function openStore(t, url, extra) {
  const db = await openDatabase(url);
  t.teardown(() => db.close());
  await migrate(db);
  const run = (...calls) =>
    commit(db, { commands: { ...commands, ...extra }, format: FORMAT, settings: {} }, calls);
  const write = async (name, args) => (await run({ name, args })).results[0].value;
  return { db, run, write };
}

const edit = (name, id, args) => ({ name, args: { id, by: 'local', now: 1, ...args } });
const put = (id, videos, more) => edit('replaceVideos', id, { videos, ...more });
const [a, b] = videoIds(2);
const { claimMs, leaseMs } = TIMINGS;

testOnEachDatabase(
  'a command that fails leaves no trace and spares its neighbours',
  async (t, url) => {
    const broken = async (tx) => {
      await sharedState().write(tx, { half: 'done' });
      await tx.run('INSERT INTO changes (seq, touched) VALUES (1, NULL)');
    };
    const { db, run } = await openStore(t, url, { broken });
    const { results, touched } = await run(
      put('one', [a]),
      { name: 'broken' },
      edit('editCollection', 'none', { remove: true }),
      put('two', [b]),
    );
    t.strictSame(
      results.map((result) => result.problem?.code),
      [undefined, 'internal_error', 'collection_not_found', undefined],
    );
    t.strictSame(touched.edited, ['one', 'two']);
    t.strictSame(await sharedState().read(db, 'half'), {});
    t.equal((await listCollections(db, '', 10)).length, 2);
  },
);

testOnEachDatabase('edits of one collection in one commit apply in order', async (t, url) => {
  const { db, run } = await openStore(t, url);
  await run(
    put('c', [a]),
    edit('addVideos', 'c', { videos: [b] }),
    edit('removeVideo', 'c', { video: a }),
  );
  t.strictSame((await findCollection(db, 'c')).collection.videos, [b]);
});

testOnEachDatabase('a video is tracked while any collection holds it', async (t, url) => {
  const { db, run } = await openStore(t, url);
  const leftAt = async () => (await loadVideos(db, [a])).get(a).leftAt;
  await run(put('one', [a]));
  await run(put('one', []), put('two', [a]));
  t.equal(await leftAt(), null);
  await run(put('two', []));
  t.equal(await leftAt(), 1);
  await run(put('one', [a]));
  t.equal(await leftAt(), null);
});

testOnEachDatabase('text stays text, and ids sort by their bytes', async (t, url) => {
  const { db, run } = await openStore(t, url);
  const name = `'); DROP TABLE videos; -- ? $1 \\u0000 \\ "Zoë" 🎬 TEXTS[x] y`;
  await run(
    ...['b', 'B', '_', '-', '10', '9', '1e3'].map((id) => put(id, [], { name })),
    put('n', [], { name: '007' }),
  );
  const rows = await listCollections(db, '', 10);
  t.strictSame(
    rows.map((row) => row.id),
    ['-', '10', '1e3', '9', 'B', '_', 'b', 'n'],
  );
  t.strictSame([rows[0].name, rows.at(-1).name], [name, '007']);
});

testOnEachDatabase('a first reading is claimed once, until the claim expires', async (t, url) => {
  const { run, write } = await openStore(t, url);
  await run(put('c', [a, b]));
  t.strictSame((await write('claimCollection', { id: 'c', now: 10, claimMs })).sort(), [a, b]);
  t.strictSame(await write('claimCollection', { id: 'c', now: 11, claimMs }), []);
  t.strictSame(await write('claimPending', { addedBefore: 12, now: 12, limit: 50, claimMs }), []);
  t.equal(
    (await write('claimPending', { addedBefore: 12, now: 60_000, limit: 50, claimMs })).length,
    2,
  );
});

testOnEachDatabase('a new plan ends only a claim that a clock set ahead made', async (t, url) => {
  const { run, write } = await openStore(t, url);
  await run(put('usual', [a]), put('ahead', [b]));
  await write('claimCollection', { id: 'usual', now: 10, claimMs });
  await write('claimCollection', { id: 'ahead', now: 10 + CLOCK_TOLERANCE, claimMs });
  await write('replan', { limits: { dailyQuota: 100, refreshMs: 1000 }, now: 10 });
  t.strictSame(await write('claimPending', { addedBefore: 12, now: 12, limit: 50, claimMs }), [b]);
});

testOnEachDatabase('a tracker that lost its lease can book nothing', async (t, url) => {
  const { write } = await openStore(t, url);
  const book = (fence) =>
    write('bookCall', {
      method: 'videos',
      purpose: 'first',
      fence,
      limits: { dailyQuota: 100, refreshMs: 1000 },
      now: 9000,
    });
  const first = await write('holdLease', { holder: 'x', now: 0, leaseMs });
  t.equal(await write('holdLease', { holder: 'y', now: 1000, leaseMs }), null);
  const second = await write('holdLease', { holder: 'y', now: 9000, leaseMs });
  t.strictSame([await book(first), await book(second)], [false, true]);
});

testOnEachDatabase('a reply that arrives after a newer one changes nothing', async (t, url) => {
  const { db, run, write } = await openStore(t, url);
  await run(put('c', [a]));
  const details = {
    status: 'public',
    title: 't',
    channelId: 'c',
    channelTitle: 'c',
    publishedAt: 0,
    startedAt: 0,
  };
  await write('recordReply', {
    method: 'videos',
    ids: [a],
    answers: [[a, { details, counts: { views: 2 ** 40, likes: 1, comments: 1 } }]],
    at: 20,
  });
  await write('recordReply', { method: 'videos', ids: [a], answers: [], at: 10 });
  t.hasStrict((await loadVideos(db, [a])).get(a), { status: 'public', views: 2 ** 40, readAt: 20 });
});

testOnEachDatabase(
  "the change log names others' writes, and a gap drops everything",
  async (t, url) => {
    const { db, run } = await openStore(t, url);
    const changes = followChanges(db);
    await changes.poll();
    changes.skip((await run(put('own', []))).seq);
    await run(put('other', []));
    t.strictSame(await changes.poll(), { edited: ['other'], read: [] });
    t.strictSame(await changes.poll(), { edited: [], read: [] });
    const { seq } = await run(put('lost', []));
    await run(put('next', []));
    await db.run('DELETE FROM changes WHERE seq = ?', seq);
    t.equal((await changes.poll()).edited, 'all');
  },
);

testOnEachDatabase(
  'a database keeps its source, and its retention never shortens by itself',
  async (t, url) => {
    const { db } = await openStore(t, url);
    const adopt = (source, retentionDays) =>
      db.transaction((tx) => adoptSettings(tx, { source, retentionDays }));
    await adopt('mock', 60);
    await adopt('mock', null);
    await t.rejects(adopt('youtube', null), /source "mock".*"youtube"/);
    await t.rejects(adopt('mock', 30), /influencer-stats retention 30/);
    t.strictSame(await sharedState().read(db, 'source', 'retentionDays'), {
      source: 'mock',
      retentionDays: 60,
    });
  },
);

testOnEachDatabase(
  'a newer format is refused, at the start and by a running writer',
  async (t, url) => {
    const { db, run } = await openStore(t, url);
    await db.run('UPDATE ledger SET format = ?', FORMAT + 1);
    await t.rejects(migrate(db), /newer release/);
    await t.rejects(run(put('c', [])), /newer release/);
  },
);

t.test('SQLite syncs each commit, and a refused file is left byte for byte', async (t) => {
  const path = await freshDatabase();
  const db = await openDatabase(path);
  await migrate(db);
  t.strictSame(
    [await db.all('PRAGMA journal_mode'), await db.all('PRAGMA synchronous')],
    [[{ journal_mode: 'wal' }], [{ synchronous: 2 }]],
  );
  await db.run('UPDATE ledger SET format = 99');
  await db.close();
  const before = readFileSync(path);
  const again = await openDatabase(path);
  await t.rejects(migrate(again), /format 99/);
  await again.close();
  t.ok(readFileSync(path).equals(before));
});
