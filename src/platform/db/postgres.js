import pg from 'pg';
import { lockedOut, storageFailed, storeUnavailable } from './failures.js';
import { columnsOfTuple } from './table.js';

/** @import { Database, OpenOptions, Session } from './database.js' */

/** Any number that no other program uses as an advisory lock in this database. */
const WRITE_LOCK = 7_310_593_862;
const CONNECT_MS = 3000;
/** Characters of parameters. The time limit of a statement runs while it waits behind those before it. */
const MOST_UNANSWERED = 2 ** 18;

/** @param {unknown} error */
function translate(error) {
  if (!(error instanceof pg.DatabaseError)) return storeUnavailable(error);
  if (error.code === '55P03') return lockedOut();
  if (/^(53100|25006|58030|42501)/.test(error.code ?? '')) return storageFailed(error);
  return /^(08|25P03|28|3D|40|53|55|57|58)/.test(error.code ?? '')
    ? storeUnavailable(error)
    : error;
}

/** @param {string} sql */
function dialect(sql) {
  let count = 0;
  return sql
    .replace(
      /ROWS\[(.+?)\]/,
      (_, types) => `SELECT ${columnsOfTuple(types.split(','))} FROM TUPLES[?] r`,
    )
    .replace(
      /TEXTS\[(.+?)\] (\w+)/g,
      'jsonb_array_elements_text(($1)::jsonb) WITH ORDINALITY AS $2(value, key)',
    )
    .replace(/TUPLES\[(.+?)\] (\w+)/g, 'jsonb_array_elements(($1)::jsonb) AS $2(value)')
    .replace(/JSON\[(.+?)\]/g, '($1)::jsonb')
    .replace(/ INDEXED BY \w+/g, '')
    .replaceAll('INSTR(', 'STRPOS(')
    .replaceAll('json_group_array(', 'json_agg(')
    .replaceAll('json_array(', 'json_build_array(')
    .replaceAll('json_object(', 'json_build_object(')
    .replace(/\?/g, () => `$${++count}`);
}

/** @param {unknown} param */
const asText = (param) => (Array.isArray(param) ? JSON.stringify(param) : param);

/**
 * A covering index is left out: until a table is analysed, the planner would rather read the whole
 * of such an index for one of its later columns than look rows up by their key.
 * @param {string} sql
 */
function schemaDialect(sql) {
  return sql
    .replaceAll(' BYTEWISE', ' COLLATE "C"')
    .replaceAll(' WITHOUT ROWID', '')
    .replaceAll('INSTR(', 'STRPOS(')
    .replace(/CREATE COVERING INDEX [^;]+;/g, '');
}

/**
 * Counts and times are all below 2^53.
 * @type {pg.CustomTypesConfig}
 */
const types = {
  getTypeParser: (/** @type {number} */ id) =>
    id === pg.types.builtins.INT8 || id === pg.types.builtins.NUMERIC
      ? Number
      : pg.types.getTypeParser(id),
};

/**
 * Keeps no state on a connection between transactions, so it works through PgBouncer.
 * @param {string} url
 * @param {OpenOptions} options
 * @returns {Database}
 */
export function open(url, { patienceMs = 10_000 }) {
  const pool = new pg.Pool({
    connectionString: url,
    application_name: 'influencer-stats',
    max: 4,
    types,
    connectionTimeoutMillis: CONNECT_MS,
    query_timeout: patienceMs,
    keepAlive: true,
    pipeline: true,
  });
  // The pool drops a broken connection by itself, and a query in flight reports its own failure.
  pool.on('error', () => {});
  pool.on('connect', (client) => client.on('error', () => {}));

  /** @type {<T>(work: (db: Session) => Promise<T>) => Promise<T>} */
  async function connected(work) {
    const client = await pool.connect().catch((error) => Promise.reject(storeUnavailable(error)));
    /** @type {Error | undefined} */
    let broken;
    /** @type {Error | undefined} of a statement that was sent. Those after it fail only because of it */
    let unreported;
    /** @type {Promise<unknown>} */
    let sent = Promise.resolve();
    let [changed, unanswered] = [false, 0];
    /** @type {(sql: string, params?: unknown[]) => Promise<pg.QueryResult>} */
    const query = async (sql, params) => {
      if (broken) throw broken;
      try {
        return await client.query(sql, params);
      } catch (error) {
        const failure = /** @type {Error} */ (translate(error));
        if (failure !== error) broken ??= failure;
        throw broken ?? failure;
      }
    };
    /** @type {(sql: string, params: unknown[]) => Promise<pg.QueryResult>} */
    const statement = (sql, params) =>
      query(dialect(sql), params.map(asText)).catch(async (error) => {
        await sent;
        throw unreported ?? error;
      });
    try {
      return await work({
        all: async (sql, ...params) => (await statement(sql, params)).rows,
        run: async (sql, ...params) => void (await statement(sql, params)),
        async send(sql, ...params) {
          const texts = params.map(asText);
          const length = texts.reduce(
            (/** @type {number} */ sum, text) => sum + String(text).length,
            0,
          );
          if ((unanswered += length) > MOST_UNANSWERED) {
            await sent;
            unanswered = length;
          }
          sent = query(dialect(sql), texts).then(
            ({ rowCount }) => (changed ||= Boolean(rowCount)),
            (error) => (unreported ??= error),
          );
        },
        async settle() {
          await sent;
          if (unreported) throw unreported;
          const any = changed;
          changed = false;
          return any;
        },
        async script(sql) {
          await sent;
          await query(schemaDialect(sql));
          [unreported, changed] = [undefined, false];
        },
      });
    } finally {
      client.release(broken);
    }
  }

  /** @type {<T>(begin: string, work: (db: Session) => Promise<T>) => Promise<T>} */
  const within = (begin, work) =>
    connected(async (session) => {
      try {
        await session.send(begin);
        const value = await work(session);
        // After a failed statement, COMMIT rolls back and reports no error of its own.
        await session.run('COMMIT');
        await session.settle();
        return value;
      } catch (error) {
        await session.script('ROLLBACK').catch(() => {});
        throw error;
      }
    });

  // The server must give up on a machine that vanished in mid-commit, or the lock would stay taken.
  // JIT compilation costs more than any of these queries.
  const beginWrite = `BEGIN ISOLATION LEVEL READ COMMITTED; SET LOCAL jit = off;
    SET LOCAL idle_in_transaction_session_timeout = ${patienceMs}; SET LOCAL statement_timeout = ${patienceMs};
    SELECT set_config('synchronous_commit', 'on', true) WHERE current_setting('synchronous_commit') = 'off';
    SET LOCAL lock_timeout = ${0.8 * patienceMs}; SELECT pg_advisory_xact_lock(${WRITE_LOCK})`;
  const beginRead = `BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off;
    SET LOCAL idle_in_transaction_session_timeout = ${patienceMs}; SET LOCAL statement_timeout = ${patienceMs}`;

  return {
    kind: 'postgres',
    all: (sql, ...params) => connected((session) => session.all(sql, ...params)),
    run: (sql, ...params) => connected((session) => session.run(sql, ...params)),
    snapshot: (work) => within(beginRead, work),
    transaction: (work) => within(beginWrite, work),
    hasTable: (table) =>
      connected(
        async (session) =>
          (await session.all('SELECT to_regclass(?) AS found', table))[0].found !== null,
      ),
    close: () => pool.end(),
  };
}
