import { toPlain } from '../problems.js';
import { appendChange, isEmpty, mergeEvictions } from './change-log.js';
import { isStoreFailure, storeUnavailable } from './failures.js';
import { readLedger } from './ledger.js';

/** @import { PlainProblem } from '../problems.js' */
/** @import { Evictions, Touched } from './change-log.js' */
/** @import { Database, Queries } from './database.js' */

/**
 * What a command works with. `touch` names the cached replies that it outdates.
 * @typedef {Queries & { settings: WriterSettings, touch(why: keyof Touched, keys: Evictions): void }} Transaction
 */

/** @typedef {Record<string, unknown>} WriterSettings what commands need to know of this machine */

/**
 * A command that can also run for many callers in the statements of one. `many` gets arguments
 * with distinct keys, if it has `keyOf`, and gives a result or an Error for each. A call that
 * `isHeavy` may take long, and so runs by itself.
 * @template Args, Result
 * @typedef {{ keyOf?(args: Args): string, isHeavy?(args: Args): boolean,
 *   many(tx: Transaction, list: Args[]): Promise<(Result | Error)[]> }} Bulk
 */

/**
 * A command that may take long. It runs by itself, and in turn with the other calls of its key.
 * @template Args, Result
 * @typedef {{ keyOf(args: Args): string, one(tx: Transaction, args: Args): Promise<Result> }} Heavy
 */

/** @typedef {((tx: Transaction, args: never) => Promise<unknown>) | Bulk<never, unknown> | Heavy<never, unknown>} Command */

/**
 * Commands as a worker calls them. A call resolves once the write is on disk and every worker has
 * dropped what it outdates. Arguments and results cross processes, and must be plain JSON values.
 * @template Commands
 * @typedef {{ [Name in keyof Commands]:
 *   Commands[Name] extends Bulk<infer Args, infer Result> ? (args: Args) => Promise<Result>
 *   : Commands[Name] extends Heavy<infer Args, infer Result> ? (args: Args) => Promise<Result>
 *   : Commands[Name] extends (tx: never, args: infer Args) => infer Result ? (args: Args) => Result
 *   : never }} Writes
 */

/** @typedef {{ commands: Record<string, Command>, format: number, settings: WriterSettings }} WriterSetup */
/** @typedef {{ name: string, args: never }} Call only its command knows the type of `args` */
/** @typedef {{ value?: unknown, problem?: PlainProblem }} CallResult */

/**
 * Runs calls in one durable transaction. Each is under a savepoint, so one that fails leaves its
 * neighbours whole. So does one whose arguments have `dryRun`: it runs like any other, and is then
 * rolled back. Only a failure of the database fails them all. Once `budget.ms` has passed, and
 * `budget.atLeast` calls have run, the rest are left for the next commit, and have no result.
 * @param {Database} db
 * @param {WriterSetup} setup
 * @param {Call[]} calls
 * @param {{ ms: number, atLeast: number }} [budget]
 * @returns {Promise<{ results: CallResult[], touched: Touched, seq: number | null, wrote: boolean }>}
 */
export function commit(db, { commands, format, settings }, calls, budget) {
  return db.transaction(async (session) => {
    const ledger = await readLedger(session);
    if (ledger.format !== format)
      throw storeUnavailable('a newer release has migrated it; upgrade this machine');

    /** @type {Touched} */
    let touched = { edited: [], read: [] };
    let wrote = false;
    /** @type {Transaction} */
    const tx = {
      all: session.all,
      async run(sql, ...params) {
        const changed = await session.run(sql, ...params);
        wrote ||= changed > 0;
        return changed;
      },
      settings,
      touch: (why, keys) => void (touched[why] = mergeEvictions(touched[why], keys)),
    };

    /** @type {(group: Call[]) => Promise<CallResult[]>} */
    async function run(group) {
      const before = { touched: { ...touched }, wrote };
      async function rollBack() {
        await session.script('ROLLBACK TO command; RELEASE command');
        ({ touched, wrote } = before);
      }
      await session.run('SAVEPOINT command');
      try {
        const values = await execute(tx, commands[group[0].name], group);
        await (isDryRun(group[0]) ? rollBack() : session.run('RELEASE command'));
        return values.map((value) =>
          value instanceof Error ? { problem: toPlain(value) } : { value },
        );
      } catch (error) {
        if (isStoreFailure(error)) throw error;
        await rollBack();
        if (group.length === 1) return [{ problem: toPlain(error) }];
        const alone = [];
        for (const call of group) alone.push(...(await run([call])));
        return alone;
      }
    }

    const results = [];
    const deadline = performance.now() + (budget?.ms ?? Infinity);
    for (const group of groupsOf(calls, commands)) {
      results.push(...(await run(group)));
      if (results.length >= (budget?.atLeast ?? 0) && performance.now() > deadline) break;
    }
    if (isEmpty(touched.edited) && isEmpty(touched.read))
      return { results, touched, seq: null, wrote };
    await appendChange(session, ledger.lastChange + 1, touched);
    return { results, touched, seq: ledger.lastChange + 1, wrote };
  });
}

/** @param {Call} call */
const isDryRun = ({ args }) => Object(args).dryRun === true;

/** @type {(tx: Transaction, command: Command, group: Call[]) => Promise<unknown[]>} */
async function execute(tx, command, group) {
  const list = group.map((call) => call.args);
  if ('many' in command) return command.many(tx, list);
  return [await ('one' in command ? command.one(tx, list[0]) : command(tx, list[0]))];
}

/**
 * Consecutive calls of one bulk command, with distinct keys, form a group.
 * @type {(calls: Call[], commands: Record<string, Command>) => Call[][]}
 */
function groupsOf(calls, commands) {
  /** @type {Call[][]} */
  const groups = [];
  /** Those of the last group, if that may grow. */
  const keys = new Set();
  for (const call of calls) {
    const key = keyOfCall(call, commands);
    const mayShare =
      'many' in Object(commands[call.name]) && !isHeavy(call, commands) && !isDryRun(call);
    const last = groups.at(-1);
    if (mayShare && keys.size > 0 && last?.[0].name === call.name && !keys.has(key))
      last.push(call);
    else {
      groups.push([call]);
      keys.clear();
    }
    if (mayShare) keys.add(key);
  }
  return groups;
}

/**
 * Calls with one key take turns. That of a plain function is the function.
 * @param {Call} call
 * @param {Record<string, Command>} commands
 */
export function keyOfCall(call, commands) {
  const command = commands[call.name];
  return typeof command === 'object' ? (command.keyOf?.(call.args) ?? call) : command;
}

/**
 * @param {Call} call
 * @param {Record<string, Command>} commands
 */
export function isHeavy({ name, args }, commands) {
  const command = commands[name];
  if (typeof command !== 'object') return false;
  return 'one' in command || (command.isHeavy?.(args) ?? false);
}
