import { chunksOf } from '../lists.js';
import { isHeavy, keyOfCall } from './commit.js';

/** @import { Call, Command } from './commit.js' */

/** @type {<Item>(items: Item[], keyOf: (item: Item) => unknown) => Item[][]} */
function inRounds(items, keyOf) {
  /** @type {(typeof items)[]} */
  const rounds = [];
  /** @type {Map<unknown, number>} */
  const turns = new Map();
  for (const item of items) {
    const key = keyOf(item);
    const turn = turns.get(key) ?? 0;
    turns.set(key, turn + 1);
    (rounds[turn] ??= []).push(item);
  }
  return rounds;
}

const HEAVY = Symbol('all heavy calls');

/**
 * Waiting calls in the rounds that they should run in. A round has one call for each collection,
 * one of each command that has no key, and one heavy call in all. So a small write waits for one
 * round, however many large ones are ahead of it.
 * @template {Call} Waiting
 * @param {Waiting[]} calls
 * @param {Record<string, Command>} commands
 */
export function inTurns(calls, commands) {
  /** @param {Call} call */
  const keyOf = (call) => keyOfCall(call, commands);
  const byKey = inRounds(calls, keyOf).flat();
  return inRounds(byKey, (call) => (isHeavy(call, commands) ? HEAVY : keyOf(call)));
}

const MOST_IN_ROUND = 1000;

/**
 * @template {Call} Waiting
 * @typedef {ReturnType<typeof createTurns<Waiting>>} Turns
 */

/**
 * The calls that wait for the writer.
 * @template {Call} Waiting
 * @param {Record<string, Command>} commands
 */
export function createTurns(commands) {
  /** @type {Waiting[][]} */
  let rounds = [];
  /** @type {Waiting[]} */
  const arrived = [];
  function arrange() {
    const all = inTurns(rounds.flat().concat(arrived.splice(0)), commands);
    rounds = all.flatMap((round) => chunksOf(round, MOST_IN_ROUND));
  }

  return {
    /** @param {Waiting} call */
    add: (call) => void arrived.push(call),
    waiting: () => rounds.flat().concat(arrived),
    isEmpty: () => rounds.length + arrived.length === 0,

    /** For a commit to begin with. Calls that have just come take their turn in it. */
    firstRound() {
      arrange();
      return rounds.shift() ?? [];
    },

    /** For a commit to go on with: none if the next round has a large call. */
    nextSmallRound() {
      if (rounds.length === 0) arrange();
      return rounds[0]?.some((call) => call.isLarge) ? [] : (rounds.shift() ?? []);
    },
  };
}
