import { statSync } from 'node:fs';
import root from 'tap';
import { startWriterThread } from '../../../src/app/writer-thread.js';
import { unpack } from '../../../src/platform/cluster/batches.js';
import { useDatabase } from '../../../src/platform/db/database.js';
import { applyMigrations } from '../../../src/platform/db/ledger.js';
import { until } from '../../support/api.js';
import { freshDatabase, query, testOnEachDatabase } from '../../support/databases.js';

const THREAD = {
  entry: new URL('./writer-thread-main.js', import.meta.url),
  heapMb: 64,
};

const addNotes = (url) =>
  useDatabase(url, {}, (db) =>
    db.transaction((tx) => applyMigrations(tx, ['CREATE TABLE notes (text TEXT NOT NULL)'])),
  );

testOnEachDatabase('a write that is too large for the writer fails alone', async (t, url) => {
  await addNotes(url);
  const answers = [];
  const writer = await startWriterThread(
    { databaseUrl: url },
    ({ results = [] }) => answers.push(...results.flatMap(([, batch]) => unpack(batch))),
    THREAD,
  );
  let id = 0;
  const small = () => writer.submit(1, JSON.stringify([[++id, 'note', { text: `n${id}` }]]));
  const large = (isGreedy) => writer.submit(2, [[++id, 'note', { text: `n${id}`, isGreedy }]]);

  // Calls of one command take turns, so some of these still wait in the thread that dies.
  small();
  large(true);
  for (let count = 0; count < 5; count++) small();
  large(false);
  large(true);
  const meanwhile = setInterval(small, 5);
  await until(() => answers.some(([answered]) => answered === 9));
  clearInterval(meanwhile);
  large(false);
  await writer.close();

  const all = Array.from({ length: id }, (_, index) => index + 1);
  answers.sort(([a], [b]) => a - b);
  t.strictSame(
    answers.map(([, { value, problem }]) => value ?? problem.code),
    all.map((one) => (one === 2 || one === 9 ? 'too_large' : `n${one}`)),
  );
  t.match(answers[1][1].problem.detail, /more memory than the writer.* Nothing was stored/);
  const stored = await query(url, 'SELECT text FROM notes');
  t.strictSame(
    stored.map(({ text }) => Number(text.slice(1))).sort((a, b) => a - b),
    all.filter((one) => one !== 2 && one !== 9),
    'every other call is stored once',
  );
});

testOnEachDatabase(
  'a new thread leaves no reply or trouble of the last one standing',
  async (t, url) => {
    await addNotes(url);
    const said = [];
    const writer = await startWriterThread(
      { databaseUrl: url },
      ({ type, health, touched, results }) =>
        type !== 'busy' && said.push(health ?? (results.length > 0 ? 'answer' : touched.edited)),
      THREAD,
    );
    writer.submit(1, JSON.stringify([[1, 'note', { isFull: true }]]));
    writer.submit(1, [[2, 'note', { text: 'n', isGreedy: true }]]);
    await writer.close();
    t.strictSame(said, ['unwritable', 'answer', 'answer', 'all', 'ok']);
  },
);

root.test("SQLite's log does not grow with the writes", async (t) => {
  const url = await freshDatabase();
  await addNotes(url);
  let [answered, longest] = [0, 0];
  const writer = await startWriterThread(
    { databaseUrl: url },
    ({ results = [] }) => {
      answered += results.length;
      longest = Math.max(longest, statSync(`${url}-wal`).size);
    },
    { entry: THREAD.entry },
  );
  const text = 'x'.repeat(10e6);
  for (let id = 1; id <= 12; id++) writer.submit(1, [[id, 'note', { text }]]);
  await until(() => answered === 12);
  await writer.close();
  t.ok(longest > 40e6 && longest < 80e6, `${longest} bytes, after 120 MB of notes`);
});
