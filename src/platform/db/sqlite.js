import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import Sqlite from 'better-sqlite3';
import { storageFailed, storeUnavailable } from './failures.js';
import { checkBinding } from './sqlite-binding.js';

/** @import { Database, OpenOptions, Session } from './database.js' */

checkBinding();

const BUSY_MS = 5000;
const RETRY_MS = 25;

/** Readers share the system's page cache, where they would otherwise copy each page out of it. */
const MAPPED_BYTES = 2 ** 31;

/**
 * At SQLite's own 1,000, each commit of a few hundred edits is followed by a checkpoint, which writes
 * and syncs its pages a second time. These still fit in the size that the log is cut back to.
 */
const CHECKPOINT_PAGES = 12_000;

/** @param {unknown} error */
function translate(error) {
  const code = error instanceof Sqlite.SqliteError ? error.code : '';
  if (/^SQLITE_(FULL|IOERR|READONLY|CANTOPEN|PERM)/.test(code)) return storageFailed(error);
  return /^SQLITE_(BUSY|LOCKED|CORRUPT|NOTADB|PROTOCOL)/.test(code)
    ? storeUnavailable(error)
    : error;
}

/** @param {string} sql */
const dialect = (sql) =>
  sql
    .replace(/(?:TEXTS|TUPLES)\[(.+?)\]/g, 'json_each($1)')
    .replace(/JSON\[(.+?)\]/g, '$1')
    .replace(/ROWS\[(.+?)\]/, (_, types) => `VALUES (${types.replace(/\w+/g, '?')})`);

/** @param {string} sql */
const schemaDialect = (sql) =>
  sql.replace(/ (BYTEWISE|COVERING)\b/g, '').replaceAll(') INCLUDE (', ', ');

/**
 * Binding each row's values is many times faster than taking them out of JSON.
 * @type {(statement: Sqlite.Statement, params: unknown[]) => number}
 */
function run(statement, params) {
  const rows = Array.isArray(params[0]) ? params[0] : [params];
  let changed = 0;
  for (const row of rows) changed += statement.run(...row).changes;
  return changed;
}

/**
 * @param {string} path
 * @param {OpenOptions} options
 * @returns {Database}
 */
export function open(path, { readOnly = false, tidiesLater = false }) {
  if (!readOnly) mkdirSync(dirname(path), { recursive: true });
  const sqlite = new Sqlite(path, { readonly: readOnly, timeout: readOnly ? 1000 : BUSY_MS });
  if (readOnly) sqlite.pragma(`mmap_size = ${MAPPED_BYTES}`);

  /**
   * Bounded by the source code: values are always parameters.
   * @type {Map<string, Sqlite.Statement>}
   */
  const statements = new Map();
  /** @param {string} sql */
  function prepared(sql) {
    let statement = statements.get(sql);
    if (!statement) {
      statement = sqlite.prepare(dialect(sql));
      statements.set(sql, statement);
    }
    return statement;
  }

  /** @type {<T>(work: () => T) => Promise<T>} */
  const attempt = async (work) => {
    try {
      return work();
    } catch (error) {
      throw translate(error);
    }
  };

  let changed = 0;
  /** @type {Session['run']} */
  const send = (sql, ...params) => attempt(() => void (changed += run(prepared(sql), params)));

  /** @type {Session} */
  const session = {
    all: (sql, ...params) => attempt(() => /** @type {never[]} */ (prepared(sql).all(params))),
    run: (sql, ...params) => attempt(() => void run(prepared(sql), params)),
    send,
    async settle() {
      const any = changed > 0;
      changed = 0;
      return any;
    },
    script: (sql) =>
      attempt(() => {
        sqlite.exec(schemaDialect(sql));
        changed = 0;
      }),
  };

  /**
   * One connection holds one transaction, so they take turns.
   * @type {Promise<unknown>}
   */
  let turn = Promise.resolve();
  /** @type {<T>(begin: () => Promise<unknown>, work: (db: Session) => Promise<T>) => Promise<T>} */
  function inTurn(begin, work) {
    const result = turn.then(async () => {
      await begin();
      changed = 0;
      try {
        const value = await work(session);
        await session.run('COMMIT');
        return value;
      } finally {
        if (sqlite.inTransaction) await session.run('ROLLBACK');
      }
    });
    turn = result.catch(() => {});
    return result;
  }

  /** While another program creates the same file, SQLite refuses this at once instead of waiting. */
  async function enterWal() {
    for (const deadline = performance.now() + BUSY_MS; ; await sleep(RETRY_MS)) {
      try {
        return sqlite.pragma('journal_mode = WAL');
      } catch (error) {
        const busy = error instanceof Sqlite.SqliteError && error.code === 'SQLITE_BUSY';
        if (!busy || performance.now() > deadline) throw translate(error);
      }
    }
  }

  // Set at the first write, so that opening a database only to refuse it leaves it untouched.
  let durable = false;
  async function beginWrite() {
    if (!durable) {
      await enterWal();
      await session.script(`PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;
        PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY;
        PRAGMA wal_autocheckpoint = ${tidiesLater ? 0 : CHECKPOINT_PAGES}`);
      durable = true;
    }
    await session.run('BEGIN IMMEDIATE');
  }

  return {
    kind: 'sqlite',
    all: session.all,
    run: session.run,
    firstAtOnce: (sql, ...params) => /** @type {never} */ (prepared(sql).get(params)),
    snapshot: (work) => inTurn(() => session.run('BEGIN'), work),
    transaction: (work) => inTurn(beginWrite, work),
    tidy() {
      try {
        const { log } = Object(prepared('PRAGMA wal_checkpoint(NOOP)').get());
        if (log >= CHECKPOINT_PAGES) sqlite.pragma('wal_checkpoint(PASSIVE)');
      } catch (error) {
        // The log is durable as it is. If the disk is at fault, the next commit says so.
        if (!(error instanceof Sqlite.SqliteError)) throw error;
      }
    },
    hasTable: async (table) =>
      (await session.all('SELECT 1 FROM sqlite_master WHERE name = ?', table)).length > 0,
    close: () => turn.then(() => void sqlite.close()),
  };
}
