import { defineTable } from '../platform/db/table.js';
import { nameKey } from '../platform/text.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Person, Token } from './people.js' */

/** @type {Table<Person, 'id'>} */
export const personTable = defineTable('people', ['id'], {
  id: 'text',
  name: 'text',
  nameKey: 'text',
  role: 'text',
  passwordHash: 'text',
  linkHash: 'text',
  linkExpiresAt: 'int',
  createdAt: 'int',
});

/** @type {Table<Token, 'id'>} */
export const tokenTable = defineTable('tokens', ['id'], {
  id: 'text',
  name: 'text',
  role: 'text',
  secretHash: 'text',
  createdAt: 'int',
});

/** @param {Queries} db */
export const listPeople = (db) => personTable.find(db, 'ORDER BY t.name_key');

/** @param {Queries} db */
export const listTokens = (db) => tokenTable.find(db, 'ORDER BY t.created_at, t.id');

/** @param {Queries} db */
export const hasPeople = async (db) => (await personTable.find(db, 'LIMIT 1')).length > 0;

/** @param {Queries} db */
export const hasPasswords = async (db) =>
  (await personTable.find(db, 'WHERE t.password_hash IS NOT NULL LIMIT 1')).length > 0;

/**
 * @param {Queries} db
 * @param {string} name as typed
 * @returns {Promise<Person | undefined>}
 */
export async function findPerson(db, name) {
  return (await personTable.find(db, 'WHERE t.name_key = ?', nameKey(name)))[0];
}

/**
 * @param {Queries} db
 * @param {string} secretHash
 * @returns {Promise<Token | undefined>}
 */
export async function findToken(db, secretHash) {
  return (await tokenTable.find(db, 'WHERE t.secret_hash = ?', secretHash))[0];
}

/**
 * The person whose one-time link this is, while it works.
 * @param {Queries} db
 * @param {string} linkHash
 * @param {number} now
 * @returns {Promise<Person | undefined>}
 */
export async function findByLink(db, linkHash, now) {
  const rest = 'WHERE t.link_hash = ? AND t.link_expires_at > ?';
  return (await personTable.find(db, rest, linkHash, now))[0];
}
