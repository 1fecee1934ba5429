import { chunksOf } from '../lists.js';

/** @import { Queries } from './database.js' */

/** @typedef {'text' | 'int' | 'json'} ColumnType */

/** @param {string} field */
const columnOf = (field) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * A subquery whose rows come from one parameter, a JSON array of arrays. Any number of rows then
 * costs one statement and one round trip.
 * @param {Record<string, ColumnType>} fields
 */
export function rowsParameter(fields) {
  const columns = Object.entries(fields).map(([field, type], index) => {
    const value = `r.value->>${index}`;
    return `${type === 'int' ? `CAST(${value} AS BIGINT)` : value} AS ${columnOf(field)}`;
  });
  return `(SELECT ${columns.join(', ')} FROM TUPLES[?] r)`;
}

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
  const upsert = `INSERT INTO ${name} (${fields.map(columnOf)}) SELECT * FROM ${rowsParameter(types)} g WHERE true
    ON CONFLICT (${keyColumns}) DO ${onConflict}`;
  const remove = `DELETE FROM ${name} WHERE (${keyColumns}) IN (SELECT * FROM ${givenKeys} k)`;

  /** @type {(rows: Row[]) => Row[]} */
  function decode(rows) {
    for (const field of jsonFields)
      for (const row of rows) row[field] = JSON.parse(/** @type {string} */ (row[field]));
    return rows;
  }
  /** @type {<Field extends keyof Row & string>(rows: Pick<Row, Field>[], some: Field[]) => string} */
  const encode = (rows, some) =>
    JSON.stringify(
      rows.map((row) =>
        some.map((field) =>
          types[field] === 'json' && row[field] != null ? JSON.stringify(row[field]) : row[field],
        ),
      ),
    );

  return {
    /** @type {(db: Queries, rest: string, ...params: unknown[]) => Promise<Row[]>} the table is `t` in `rest` */
    find: async (db, rest, ...params) =>
      decode(await db.all(`${select} FROM ${name} t ${rest}`, ...params)),
    /** @type {(db: Queries, keys: Pick<Row, Key>[]) => Promise<Row[]>} in any order */
    async get(db, keys) {
      /** @type {Row[]} */
      const found = [];
      for (const chunk of chunksOf(keys, ROWS_PER_STATEMENT)) {
        /** @type {{ found: string }[]} */
        const [row] = await db.all(byKeys, encode(chunk, key));
        found.push(...decode(JSON.parse(row.found)));
      }
      return found;
    },
    /** @type {(db: Queries, rows: Row[]) => Promise<void>} each key once */
    async put(db, rows) {
      for (const chunk of chunksOf(rows, ROWS_PER_STATEMENT))
        await db.run(upsert, encode(chunk, fields));
    },
    /** @type {(db: Queries, keys: Pick<Row, Key>[]) => Promise<void>} */
    async remove(db, keys) {
      for (const chunk of chunksOf(keys, ROWS_PER_STATEMENT))
        await db.run(remove, encode(chunk, key));
    },
  };
}

/**
 * @template {object} Row
 * @template {keyof Row & string} Key
 * @typedef {ReturnType<typeof defineTable<Row, Key>>} Table
 */
