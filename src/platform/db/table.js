import { chunksOf } from '../lists.js';

/** @import { Queries } from './database.js' */

/** @typedef {'text' | 'int' | 'json'} ColumnType */

/** @param {string} field */
const columnOf = (field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * The items of the JSON array `r.value`, each with its type.
 * @param {string[]} types
 */
export function columnsOfTuple(types) {
  return types.map((type, index) =>
    type === 'int' ? `CAST(r.value->>${index} AS BIGINT)` : `r.value->>${index}`,
  );
}

/**
 * A subquery whose rows come from one parameter, a JSON array of arrays. Any number of rows then
 * costs one statement and one round trip.
 * @param {Record<string, ColumnType>} fields
 */
export function rowsParameter(fields) {
  const values = columnsOfTuple(Object.values(fields));
  const columns = Object.keys(fields).map(
    (field, index) => `${values[index]} AS ${columnOf(field)}`,
  );
  return `(SELECT ${columns.join(', ')} FROM TUPLES[?] r)`;
}

/** @type {Record<ColumnType, (value: unknown) => unknown>} */
const ENCODERS = {
  text: (value) => value,
  // As in JSON, which takes the rows to PostgreSQL.
  int: (value) => (typeof value === 'number' && !Number.isFinite(value) ? null : value),
  json: (value) => (value == null ? null : JSON.stringify(value)),
};

/** Keeps one statement's parameter, and its time, small. */
export const ROWS_PER_STATEMENT = 5000;

/**
 * Whole-row reads and writes of one table, with camelCase fields and JSON columns decoded.
 * @template {object} Row
 * @template {keyof Row & string} Key
 * @param {string} name
 * @param {Key[]} key
 * @param {NoInfer<Record<keyof Row & string, ColumnType>>} types
 */
export function defineTable(name, key, types) {
  const fields = /** @type {(keyof Row & string)[]} */ (Object.keys(types));
  const jsonFields = fields.filter((field) => types[field] === 'json');
  const keyColumns = key.map(columnOf).join(', ');
  const givenKeys = rowsParameter(Object.fromEntries(key.map((field) => [field, types[field]])));
  const updates = fields.filter((field) => !key.some((part) => part === field)).map(columnOf);
  const onConflict =
    updates.length > 0
      ? `UPDATE SET ${updates.map((column) => `${column} = excluded.${column}`)}`
      : 'NOTHING';

  const select = `SELECT ${fields.map((field) => `t.${columnOf(field)} AS "${field}"`).join(', ')}`;
  // The drivers take longer to build an object for each row than JSON does.
  const asJson = `json_object(${fields.map((field) => `'${field}', t.${columnOf(field)}`).join(', ')})`;
  const byKeys = `SELECT COALESCE(CAST(json_group_array(${asJson}) AS TEXT), '[]') AS found
    FROM ${givenKeys} k CROSS JOIN ${name} t
    WHERE ${key
      .map(columnOf)
      .map((column) => `t.${column} = k.${column}`)
      .join(' AND ')}`;
  const byOneKey = `${select} FROM ${name} t WHERE ${key.map((field) => `t.${columnOf(field)} = ?`).join(' AND ')}`;
  const insert = `INSERT INTO ${name} (${fields.map(columnOf)}) ROWS[${fields.map((field) => types[field])}]`;
  const upsert = `${insert} ON CONFLICT (${keyColumns}) DO ${onConflict}`;
  const remove = `DELETE FROM ${name} WHERE (${keyColumns}) IN (SELECT * FROM ${givenKeys} k)`;

  /** @type {(rows: Row[]) => Row[]} */
  function decode(rows) {
    for (const field of jsonFields)
      for (const row of rows) row[field] = JSON.parse(/** @type {string} */ (row[field]));
    return rows;
  }
  /** @param {Row} row */
  const valuesOf = (row) => fields.map((field) => ENCODERS[types[field]](row[field]));
  /** @param {Pick<Row, Key>[]} rows */
  const keysOf = (rows) => JSON.stringify(rows.map((row) => key.map((field) => row[field])));

  /** @type {(db: Queries, sql: string, rows: Row[]) => Promise<void>} */
  async function write(db, sql, rows) {
    for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT)) await db.run(sql, chunk.map(valuesOf));
  }

  return {
    /** @type {(db: Queries, rest: string, ...params: unknown[]) => Promise<Row[]>} the table is `t` in `rest` */
    find: async (db, rest, ...params) =>
      decode(await db.all(`${select} FROM ${name} t ${rest}`, ...params)),
    /** @type {(db: Queries, keys: Pick<Row, Key>[]) => Promise<Row[]>} in any order */
    async get(db, keys) {
      // For one row, the way through JSON costs more than it saves.
      if (keys.length === 1)
        return decode(await db.all(byOneKey, ...key.map((field) => keys[0][field])));
      /** @type {Row[]} */
      const found = [];
      for (const chunk of chunksOf(keys, ROWS_PER_STATEMENT)) {
        /** @type {{ found: string }[]} */
        const [row] = await db.all(byKeys, keysOf(chunk));
        found.push(...decode(JSON.parse(row.found)));
      }
      return found;
    },
    /** @type {(db: Queries, rows: Row[]) => Promise<void>} each key once */
    put: (db, rows) => write(db, upsert, rows),
    /** @type {(db: Queries, rows: Row[], assignments: string) => Promise<void>} a stored row is changed only by these */
    upsert: (db, rows, assignments) =>
      write(db, `${insert} ON CONFLICT (${keyColumns}) DO UPDATE SET ${assignments}`, rows),
    /** @type {(db: Queries, rows: Row[]) => Promise<void>} quicker, for keys that are known to be new */
    add: (db, rows) => write(db, insert, rows),
    /** @type {(db: Queries, keys: Pick<Row, Key>[]) => Promise<void>} */
    async remove(db, keys) {
      for (const chunk of chunksOf(keys, ROWS_PER_STATEMENT)) await db.run(remove, keysOf(chunk));
    },
  };
}

/**
 * @template {object} Row
 * @template {keyof Row & string} Key
 * @typedef {ReturnType<typeof defineTable<Row, Key>>} Table
 */
