import { Problem, toPlain } from '../problems.js';
import { appendChange, isEmpty, mergeEvictions } from './change-log.js';
import { isStoreFailure, storeUnavailable } from './failures.js';
import { readLedger } from './ledger.js';

/** @import { PlainProblem } from '../problems.js' */
/** @import { Evictions, Touched } from './change-log.js' */
/** @import { Database, Queries, Session } from './database.js' */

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
/**
 * Only its command knows the type of `args`. One that `isLarge` gets a commit of its own.
 * @typedef {{ name: string, args: never, isLarge?: boolean }} Call
 */
/** @typedef {{ value?: unknown, problem?: PlainProblem }} CallResult */

/** @typedef {{ results: CallResult[], touched: Touched, seq: number | null, wrote: boolean }} Committed */

/** Ends a transaction in which a call's writes must be undone, and no savepoint holds them apart. */
class Undo extends Error {
  /** @param {CallResult[]} results of the calls that are to be undone */
  constructor(results) {
    super('undo');
    this.results = results;
  }
}

/**
 * Runs calls in one durable transaction, and then those that `more` gives, until it gives none. A
 * call that fails leaves its neighbours whole. So does one whose arguments have `dryRun`: it runs
 * like any other, and is then rolled back. Only a failure of the database fails them all.
 *
 * A savepoint copies each page that its call changes, and few calls need one. So the calls first run
 * without, and all run again with one each if any has to be undone.
 * @param {Database} db
 * @param {WriterSetup} setup
 * @param {Call[]} first
 * @param {() => Promise<Call[]>} [more]
 * @returns {Promise<Committed>} with a result for each call, in their order
 */
export async function commit(db, setup, first, more = async () => []) {
  const calls = [...first];
  /** @type {(withSavepoints: boolean, next: typeof more) => Promise<Committed>} */
  const attempt = (withSavepoints, next) =>
    db.transaction(async (session) => {
      const ledger = await readLedger(session);
      if (ledger.format !== setup.format)
        throw storeUnavailable('a newer release has migrated it; upgrade this machine');

      const runner = createRunner(session, setup, withSavepoints);
      const results = [];
      for (let round = calls; round.length > 0; calls.push(...(round = await next())))
        for (const group of groupsOf(round, setup.commands))
          results.push(...(await runner.run(group)));

      const { touched, wrote } = await runner.finish();
      const seq = isEmpty(touched.edited) && isEmpty(touched.read) ? null : ledger.lastChange + 1;
      if (seq !== null) await appendChange({ ...session, run: session.send }, seq, touched);
      return { results, touched, seq, wrote };
    });

  try {
    return await attempt(false, more);
  } catch (error) {
    if (!(error instanceof Undo)) throw error;
    if (calls.length > 1) return attempt(true, async () => []);
    return { results: error.results, touched: { edited: [], read: [] }, seq: null, wrote: false };
  }
}

/**
 * Runs groups of calls in one transaction.
 * @param {Session} session
 * @param {WriterSetup} setup
 * @param {boolean} withSavepoints
 */
function createRunner(session, { commands, settings }, withSavepoints) {
  /** @type {Touched} */
  let touched = { edited: [], read: [] };
  let wrote = false;
  let writes = 0;
  /** @type {Transaction} */
  const tx = {
    all(sql, ...params) {
      if (!sql.startsWith('SELECT')) writes++;
      return session.all(sql, ...params);
    },
    run(sql, ...params) {
      writes++;
      return session.send(sql, ...params);
    },
    settings,
    touch: (why, keys) => void (touched[why] = mergeEvictions(touched[why], keys)),
  };

  /** @type {(group: Call[]) => Promise<CallResult[]>} */
  async function run(group) {
    const before = { touched: { ...touched }, wrote, writes };
    /** @param {CallResult[]} results */
    async function undo(results) {
      if (!withSavepoints) throw new Undo(results);
      await session.script('ROLLBACK TO command; RELEASE command');
      ({ touched, wrote } = before);
      return results;
    }

    if (withSavepoints) await session.run('SAVEPOINT command');
    let values;
    try {
      values = await execute(tx, commands[group[0].name], group);
      if (withSavepoints || isDryRun(group[0])) wrote = (await session.settle()) || wrote;
    } catch (error) {
      if (isStoreFailure(error)) throw error;
      const failed = [{ problem: toPlain(error) }];
      // Most refusals come before the first write. Any other error may have ended the transaction.
      const leftNoTrace = error instanceof Problem && writes === before.writes;
      if (withSavepoints || !leftNoTrace) await undo(failed);
      if (group.length === 1) return failed;
      const alone = [];
      for (const call of group) alone.push(...(await run([call])));
      return alone;
    }
    const results = values.map((value) =>
      value instanceof Error ? { problem: toPlain(value) } : { value },
    );
    if (isDryRun(group[0])) return undo(results);
    if (withSavepoints) await session.run('RELEASE command');
    return results;
  }

  async function finish() {
    try {
      return { touched, wrote: (await session.settle()) || wrote };
    } catch (error) {
      throw isStoreFailure(error) ? error : new Undo([{ problem: toPlain(error) }]);
    }
  }

  return { run, finish };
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
export function isHeavy({ name, args, isLarge }, commands) {
  if (isLarge) return true;
  const command = commands[name];
  if (typeof command !== 'object') return false;
  return 'one' in command || (command.isHeavy?.(args) ?? false);
}
