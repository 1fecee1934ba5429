// A write can be worked out away from the writer: from a snapshot, with its statements held back.
// The writer runs them if the same queries still give the same rows, and otherwise starts again.
import { hash } from 'node:crypto';
import { deserialize, serialize } from 'node:v8';
import { deflateRawSync, inflateRawSync } from 'node:zlib';

/** @import { Queries } from './database.js' */

/** @typedef {[sql: string, params: unknown[]][]} Statements */

/** @typedef {[sql: string, params: unknown[], digest: string][]} Basis the queries that a plan rests on */

/**
 * A value in few bytes, which cross processes as one piece and stay off the heap until they are wanted.
 * @template Value
 * @typedef {Uint8Array & { packed?: Value }} Packed
 */

/**
 * Reads from `db`, and only notes what is written. No read sees those writes.
 * @param {Queries} db
 * @returns {Queries & { statements: Statements }}
 */
export function holdWrites(db) {
  /** @type {Statements} */
  const statements = [];
  return {
    statements,
    all: db.all,
    unnoted: db.unnoted,
    run: async (sql, ...params) => void statements.push([sql, params]),
  };
}

/**
 * @param {Queries} tx
 * @param {Statements} statements
 */
export async function runStatements(tx, statements) {
  for (const [sql, params] of statements) await tx.run(sql, ...params);
}

/** @param {unknown[]} rows */
const digestOf = (rows) => hash('sha256', JSON.stringify(rows), 'base64');

/**
 * Does some work that only reads, and notes what it read.
 * @template Value
 * @param {Queries} db
 * @param {(db: Queries) => Promise<Value>} work
 * @returns {Promise<{ basis: Packed<Basis>, value: Value }>}
 */
export async function withBasis(db, work) {
  /** @type {Basis} */
  const basis = [];
  const value = await work({
    run: db.run,
    unnoted: db,
    async all(sql, ...params) {
      const rows = await db.all(sql, ...params);
      basis.push([sql, params, digestOf(rows)]);
      return /** @type {never[]} */ (rows);
    },
  });
  return { basis: pack(basis), value };
}

/**
 * @param {Queries} db
 * @param {Packed<Basis>} basis
 */
export async function stillHolds(db, basis) {
  for (const [sql, params, digest] of unpack(basis))
    if (digestOf(await db.all(sql, ...params)) !== digest) return false;
  return true;
}

/**
 * @template Value
 * @param {Value} value
 * @returns {Packed<Value>}
 */
export function pack(value) {
  // A copy of its own, or it would travel with the whole of zlib's buffer.
  return new Uint8Array(deflateRawSync(serialize(value), { level: 1 }));
}

/**
 * @template Value
 * @param {Packed<Value>} bytes
 * @returns {Value}
 */
export function unpack(bytes) {
  return deserialize(inflateRawSync(bytes, { chunkSize: 2 ** 18 }));
}
