import t from 'tap';
import { commit } from '../../../src/platform/db/commit.js';
import { openDatabase } from '../../../src/platform/db/database.js';
import { applyMigrations } from '../../../src/platform/db/ledger.js';
import { Problem } from '../../../src/platform/problems.js';
import { testOnEachDatabase } from '../../support/databases.js';
import { createTurns, inTurns } from '../../../src/platform/db/turns.js';

/** A call's letter is its key. "r" is a command with none, and a capital is heavy. */
const commands = {
  edit: {
    keyOf: (args) => args[0],
    isHeavy: (args) => /[A-Z]/.test(args),
    many: async (_, list) => list,
  },
  read: async (_, args) => args,
};
const calls = (all) =>
  all.split(' ').map((args) => ({ name: args[0] === 'r' ? 'read' : 'edit', args }));
const roundsOf = (all) =>
  inTurns(calls(all), commands).map((round) => round.map(({ args }) => args).join(' '));

t.test('many calls with one key hold up no other, and keep their order', async (t) => {
  t.same(roundsOf('a1 a2 a3 r1 r2 b1'), ['a1 r1 b1', 'a2 r2', 'a3']);
});

t.test('heavy calls go one to a round, and take turns by key among themselves', async (t) => {
  t.same(roundsOf('A1 A2 B1 C1 d1'), ['A1 d1', 'B1', 'C1', 'A2']);
});

const queued = (all) => {
  const turns = createTurns(commands);
  for (const call of calls(all)) turns.add({ ...call, isLarge: call.args.includes('!') });
  return turns;
};
const named = (round) => round.map(({ args }) => args).join(' ');

t.test('a call that has just come takes its turn in the next commit', async (t) => {
  const turns = queued('A1 B1 C1');
  t.equal(named(turns.firstRound()), 'A1');
  turns.add(calls('d1')[0]);
  t.equal(named(turns.nextSmallRound()), 'B1', 'the commit under way keeps to its order');
  t.equal(named(turns.firstRound()), 'C1 d1');
  t.ok(turns.isEmpty());
});

t.test('no commit goes on into a large call', async (t) => {
  const turns = queued('A1 r! C1');
  t.equal(named(turns.firstRound()), 'A1');
  t.same(turns.nextSmallRound(), []);
  t.equal(named(turns.waiting()), 'r! C1');
});

/** Each call adds a note, and then does as its arguments say. */
async function openNotes(t, url) {
  const db = await openDatabase(url);
  t.teardown(() => db.close());
  await db.transaction(async (tx) => {
    await applyMigrations(tx, ['CREATE TABLE notes (text TEXT PRIMARY KEY)']);
  });
  const runs = [];
  async function note(tx, { text, refuse }) {
    runs.push(text);
    if (refuse === 'before') throw new Problem('too_large', text);
    await tx.run('INSERT INTO notes (text) VALUES (?)', text);
    if (refuse === 'after') throw new Problem('too_large', text);
    return text;
  }
  const asCalls = (round) => round.map((args) => ({ name: 'note', args }));
  return async (first, ...later) => {
    runs.length = 0;
    const more = async () => asCalls(later.shift() ?? []);
    const setup = { commands: { note }, format: 1 };
    const { results, wrote } = await commit(db, setup, asCalls(first), more);
    const stored = await db.all('SELECT text FROM notes ORDER BY text');
    await db.run('DELETE FROM notes');
    return {
      results: results.map(({ value, problem }) => value ?? problem.code).join(' '),
      stored: stored.map(({ text }) => text).join(' '),
      runs: runs.join(' '),
      wrote,
    };
  };
}

testOnEachDatabase('calls run again only if one of them has to be undone', async (t, url) => {
  const run = await openNotes(t, url);
  const [a, b, c] = [...'abc'].map((text) => ({ text }));
  t.same(await run([a], [{ ...b, refuse: 'before' }], [c]), {
    ...{ results: 'a too_large c', stored: 'a c' },
    ...{ runs: 'a b c', wrote: true },
  });
  t.same(await run([a], [{ ...b, refuse: 'after' }, c]), {
    ...{ results: 'a too_large c', stored: 'a c' },
    ...{ runs: 'a b a b c', wrote: true },
  });
  t.has(await run([a, { ...b, dryRun: true }, c]), { results: 'a b c', stored: 'a c' });
  t.same(await run([{ ...a, dryRun: true }]), {
    results: 'a',
    stored: '',
    runs: 'a',
    wrote: false,
  });
  t.has(await run([{ ...a, refuse: 'after' }]), { results: 'too_large', stored: '', runs: 'a' });
});

testOnEachDatabase('a failed statement counts against the call that sent it', async (t, url) => {
  const run = await openNotes(t, url);
  const [a, b] = [...'ab'].map((text) => ({ text }));
  t.has(await run([a, a, b]), { results: 'a internal_error b', stored: 'a b' });
  t.has(await run([a, b, b]), { results: 'a b internal_error', stored: 'a b' });
  t.has(await run([a, { ...a, dryRun: true }]), { results: 'a internal_error', stored: 'a' });
});
