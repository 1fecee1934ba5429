import t from 'tap';

import { commands } from '../../../src/app/commands.js';
import { FORMAT, migrate } from '../../../src/app/format.js';
import { updateWanted } from '../../../src/collections/membership-queries.js';
import { countFlags, findByUrgency, sumStandings } from '../../../src/deals/filter-queries.js';
import {
  countPayees,
  findBills,
  findBillsByPayee,
  sumBills,
} from '../../../src/payables/payable-queries.js';
import { commit } from '../../../src/platform/db/commit.js';
import { openDatabase } from '../../../src/platform/db/database.js';
import { chunksOf } from '../../../src/platform/lists.js';
import { videoIds } from '../../support/api.js';
import { freshDatabase, noPostgres } from '../../support/databases.js';

/** An empty database, whose tables PostgreSQL never analyses. */
async function open(t, kind) {
  const db = await openDatabase(await freshDatabase(kind));
  t.teardown(() => db.close());
  await migrate(db);
  if (kind === 'postgres')
    for (const table of ['collections', 'members', 'videos', 'windows', 'standings', 'bills'])
      await db.run(`ALTER TABLE ${table} SET (autovacuum_enabled = false)`);
  return db;
}

const ROWS_READ = `SELECT SUM(pg_stat_get_xact_tuples_returned(oid)) AS n FROM pg_class
  WHERE relnamespace = 'public'::regnamespace`;

const checkRowsRead = (t, db, most, work) =>
  db.transaction(async (tx) => {
    const [before] = await tx.all(ROWS_READ);
    await work(tx);
    const [after] = await tx.all(ROWS_READ);
    const read = after.n - before.n;
    t.ok(read > 0 && read <= most, `${read} rows were read`);
  });

const editEach = (db, name, edits) =>
  commit(
    db,
    { commands, format: FORMAT, settings: {} },
    edits.map((edit, index) => ({
      name,
      args: { id: `c${index}`, ...edit, by: 'local', now: 1 },
    })),
  );

/** Ten deals to a collection and four clients. One deal in `every` is unpaid, with a bill, and the next flagged. */
async function insertStandings(db, count, every) {
  const numbers = (end) =>
    `WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i + 1 < ${end})`;
  await db.transaction((tx) =>
    tx.script(`${numbers(count / 10)}
      INSERT INTO collections (id, client_key, archived, revision, video_count, deal_count, made_at, updated_at, videos)
      SELECT 'c' || (100000 + i), 'k' || (i % 4), 0, '1', 0, 10, 1, 1, '[]' FROM n;
      ${numbers(count)}
      INSERT INTO standings (collection_id, id, place, state, owed, paid, due_at, flags, creator_key, sort_name, standing)
      SELECT 'c' || (100000 + i / 10), 'd' || i, i % 10, 'settled', 100, CASE WHEN i % ${every} = 0 THEN 0 ELSE 100 END,
        i * 7919 % 100003, CASE WHEN i % ${every} = 1 THEN '[video_unavailable]' ELSE '' END, '', '',
        '{"padding":"${'x'.repeat(600)}"}' FROM n;
      INSERT INTO bills (collection_id, deal_id, key, creator_id, due_at, balance, raised, stage)
      SELECT collection_id, id, 'final', 'p' || (due_at % 500), due_at, 100, 0, 'ready' FROM standings WHERE paid = 0`),
  );
}

const FIRST_PAGE = { offset: 0, limit: 25 };
const listQueries = (client) => [
  (db) => countFlags(db, { client, toDo: true }),
  (db) => findByUrgency(db, { client, toDo: true }, FIRST_PAGE),
  (db) => sumStandings(db, { client, payable: 'due' }),
];

const billQueries = (owner) => {
  const filter = { ...owner, dueBefore: 50_000, stages: ['ready'] };
  return {
    page: (db) => findBills(db, filter, FIRST_PAGE),
    totals: (db) => sumBills(db, filter, 1000),
    payees: (db) => countPayees(db, filter),
    byPayee: (db) => findBillsByPayee(db, filter, { ...FIRST_PAGE, mostBills: 100 }),
  };
};

/** The steps of SQLite's plans for some work, one to a line. */
async function planOf(db, work) {
  const steps = [];
  await work({
    async all(sql, ...params) {
      const plan = await db.all(`EXPLAIN QUERY PLAN ${sql}`, ...params);
      steps.push(...plan.map((step) => step.detail));
      return db.all(sql, ...params);
    },
  });
  return steps.join('\n');
}

t.test('on tables that PostgreSQL has not analysed yet', { skip: noPostgres }, async (t) => {
  const checkDeciding = (t, db, asked) =>
    checkRowsRead(t, db, 10 * asked.length, async (tx) =>
      t.strictSame(await updateWanted(tx, asked, 2), []),
    );

  t.test('deciding on some videos does not read every collection for each', async (t) => {
    const db = await open(t, 'postgres');
    const videos = videoIds(10_000);
    await editEach(
      db,
      'replaceVideos',
      chunksOf(videos, 10).map((videos) => ({ videos })),
    );
    await checkDeciding(t, db, videos.slice(0, 200));
  });

  t.test('deciding on some videos does not read every window for each', async (t) => {
    const db = await open(t, 'postgres');
    const videos = videoIds(2000);
    await editEach(
      db,
      'editCollection',
      chunksOf(videos, 10).map((videos) => ({
        videos,
        currency: 'USD',
        deals: JSON.stringify([{ id: 'd', videos, cpm: 20, windowDays: 30 }]),
      })),
    );
    await editEach(db, 'editCollection', Array(10).fill({ remove: true }));
    t.strictSame(await db.all('SELECT COUNT(*) AS n FROM windows WHERE figure IS NULL'), [
      { n: 1900 },
    ]);
    // Half of them are in no collection any more.
    await checkDeciding(t, db, videos.slice(0, 200));
  });

  t.test(
    "a client's flagged and unpaid deals are not read again for each collection",
    async (t) => {
      const db = await open(t, 'postgres');
      await insertStandings(db, 10_000, 2);
      for (const query of listQueries('k3')) await checkRowsRead(t, db, 20_000, query);
    },
  );

  t.test('bills are not read again for each collection or payee', async (t) => {
    const db = await open(t, 'postgres');
    await insertStandings(db, 10_000, 2);
    for (const owner of [{}, { client: 'k3' }])
      for (const query of Object.values(billQueries(owner)))
        await checkRowsRead(t, db, 20_000, query);
  });
});

t.test('SQLite finds the flagged and the unpaid deals by their own indexes', async (t) => {
  const db = await open(t, 'sqlite');
  for (const query of listQueries())
    t.match(await planOf(db, query), /^SCAN t USING COVERING INDEX standings_(flagged|unpaid)$/m);
});

t.test(
  "SQLite finds bills by their dates, and a client's or a creator's by their owner",
  async (t) => {
    const db = await open(t, 'sqlite');
    const { page, totals, payees } = billQueries({});
    t.equal(await planOf(db, page), 'SEARCH t USING INDEX bills_due (due_at<?)');
    t.match(await planOf(db, totals), 'SEARCH t USING COVERING INDEX bills_due');
    t.match(await planOf(db, payees), 'SCAN t USING COVERING INDEX bills_payee');
    for (const [owner, key] of [
      [{ client: 'k3' }, 'collection_id'],
      [{ creator: 'p7' }, 'creator_id'],
    ]) {
      for (const [name, query] of Object.entries(billQueries(owner))) {
        const plan = await planOf(db, query);
        t.match(plan, new RegExp(`^SEARCH t .*\\(${key}=\\?`, 'm'), `${name} by ${key}`);
        t.notMatch(plan, /^SCAN t|bills_due/m);
      }
    }
  },
);
