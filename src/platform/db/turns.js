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
