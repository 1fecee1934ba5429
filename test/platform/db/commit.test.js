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

