import { OperatorError, messageOf } from '../problems.js';

/**
 * Runs the SQL that both databases share. Parameters are `?`. In a FROM clause, `TEXTS[json] t`
 * gives a JSON array's strings and `TUPLES[json] t` its arrays, each as `t.value`. The strings'
 * order is that of `t.key`. In an INSERT, `ROWS[text,int]` stands for the one parameter: an array of
 * rows with values of those types. `JSON[column]` is a column to use `->>` on. JSON is built with
 * SQLite's `json_array`, `json_object` and `json_group_array`. PostgreSQL disregards `INDEXED BY`,
 * and a migration's `CREATE COVERING INDEX`. SQLite adds an index's `INCLUDE` columns to its key.
 * @typedef {object} Queries
 * @property {<Row>(sql: string, ...params: unknown[]) => Promise<Row[]>} all
 * @property {(sql: string, ...params: unknown[]) => Promise<void>} run
 * @property {Queries} [unnoted] while a write is planned: for a read that need not hold when it is stored
 */

/**
 * `send` is `run` without the wait for PostgreSQL's answer. Statements still run in order, and once
 * one has failed, every query throws its error until the next `script`. `settle` waits for all that
 * was sent, throws that error too, and says whether they changed a row.
 * @typedef {Queries & { script(sql: string): Promise<void>, send: Queries['run'], settle(): Promise<boolean> }} Session
 */

/**
 * Failures of the database itself are thrown as `store_unavailable` or `storage_failed` problems.
 * @typedef {object} Driver
 * @property {'sqlite' | 'postgres'} kind
 * @property {<T>(work: (db: Queries) => Promise<T>) => Promise<T>} snapshot reads at one instant
 * @property {<T>(work: (db: Session) => Promise<T>) => Promise<T>} transaction durable once it
 *   resolves. One runs at a time in the whole deployment, so commands need no other locks
 * @property {<Row>(sql: string, ...params: unknown[]) => Row | undefined} [firstAtOnce] a query's
 *   first row, on a database that answers synchronously. It throws the driver's own errors
 * @property {() => void} [tidy] does SQLite's checkpoint, if one is due
 * @property {(table: string) => Promise<boolean>} hasTable
 * @property {() => Promise<void>} close
 */

/** @typedef {Queries & Driver} Database */
/** @typedef {'ok' | 'unwritable' | 'unreachable'} StoreHealth */

/**
 * @typedef {object} OpenOptions
 * @property {boolean} [readOnly]
 * @property {boolean} [tidiesLater] no commit waits for a checkpoint: the caller calls `tidy` between commits
 * @property {number} [patienceMs] how long one statement may take on PostgreSQL
 */

/** @param {string} url */
export function isPostgres(url) {
  return /^postgres(ql)?:\/\//i.test(url);
}

/**
 * The database's name for messages, without a password.
 * @param {string} url
 */
export function describeDatabase(url) {
  if (!isPostgres(url)) return url;
  const parsed = URL.parse(url);
  return parsed ? `postgres://${parsed.host}${parsed.pathname}` : 'PostgreSQL';
}

/**
 * @param {string} url a SQLite path or a postgres:// URL
 * @param {OpenOptions} [options]
 * @returns {Promise<Database>}
 */
export async function openDatabase(url, options = {}) {
  const { open } = await (isPostgres(url) ? import('./postgres.js') : import('./sqlite.js'));
  try {
    return open(url, options);
  } catch (error) {
    throw cannotOpen(url, error);
  }
}

/** @type {(url: string, error: unknown) => OperatorError} */
const cannotOpen = (url, error) =>
  new OperatorError(
    `Cannot use the database at ${describeDatabase(url)} (DATABASE_URL): ${messageOf(error)}`,
  );

/**
 * An operator's command must not mistake a wrong path for an empty database.
 * @param {string} url
 */
export function neverUsed(url) {
  return cannotOpen(
    url,
    'the service has never run on it. Use the same folder and settings as the service.',
  );
}

/**
 * In any other encoding, PostgreSQL refuses a whole batch of readings for one emoji in a title.
 * @param {Database} db
 * @param {string} url
 */
export async function requireUtf8(db, url) {
  if (db.kind !== 'postgres') return;
  /** @type {{ encoding: string }[]} */
  const [{ encoding }] = await db.all(`SELECT current_setting('server_encoding') AS encoding`);
  if (encoding === 'UTF8') return;
  throw cannotOpen(
    url,
    `its encoding is ${encoding}, and titles and names need UTF8. Make another with "createdb --encoding=UTF8 --locale=C --template=template0 <name>". If this one holds data, move that with "influencer-stats backup" and "restore".`,
  );
}

/**
 * Opens the database, as it is, for one long piece of work outside the service. Any failure is
 * told in one line.
 * @template T
 * @param {string} url
 * @param {Pick<OpenOptions, 'readOnly'>} options
 * @param {(db: Database) => Promise<T>} work
 */
export async function useDatabase(url, options, work) {
  const db = await openDatabase(url, { ...options, patienceMs: 600_000 });
  try {
    // One in another encoding can still be read, so that a backup can take its data out.
    if (!options.readOnly) await requireUtf8(db, url);
    return await work(db);
  } catch (error) {
    throw error instanceof OperatorError ? error : cannotOpen(url, error);
  } finally {
    await db.close();
  }
}
