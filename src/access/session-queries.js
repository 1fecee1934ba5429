import { defineTable } from '../platform/db/table.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Role } from './roles.js' */

/**
 * `owner` is the id of a person or of a stored token, or "api-token". Then `tokenMark` ties it to the API_TOKEN of the time.
 * @typedef {{ secretHash: string, owner: string, tokenMark: string | null, expiresAt: number }} Session
 */

const MOST_OF_ONE_OWNER = 200;

/** @type {Table<Session, 'secretHash'>} */
export const sessionTable = defineTable('sessions', ['secretHash'], {
  secretHash: 'text',
  owner: 'text',
  tokenMark: 'text',
  expiresAt: 'int',
});

/**
 * Stores a session, and drops those that have expired or are its owner's oldest of too many.
 * @param {Queries} tx
 * @param {Session} session
 * @param {number} now
 */
export async function addSession(tx, session, now) {
  await tx.run(
    `DELETE FROM sessions WHERE expires_at <= ? OR secret_hash IN (SELECT s.secret_hash FROM sessions s
       WHERE s.owner = ? ORDER BY s.expires_at DESC LIMIT ${MOST_OF_ONE_OWNER} OFFSET ${MOST_OF_ONE_OWNER - 1})`,
    now,
    session.owner,
  );
  await sessionTable.put(tx, [session]);
}

/**
 * @param {Queries} tx
 * @param {string} owner
 */
export function endSessionsOf(tx, owner) {
  return tx.run('DELETE FROM sessions WHERE owner = ?', owner);
}

/**
 * A session that has not expired, with the present name and role of its person or stored token.
 * @param {Queries} db
 * @param {string} secretHash
 * @param {number} now
 */
export async function findSession(db, secretHash, now) {
  /** @type {({ tokenMark: string | null } & ({ name: string, role: Role } | { name: null, role: null }))[]} */
  const rows = await db.all(
    `SELECT s.token_mark AS "tokenMark", COALESCE(p.name, t.name) AS name, COALESCE(p.role, t.role) AS role
     FROM sessions s LEFT JOIN people p ON p.id = s.owner LEFT JOIN tokens t ON t.id = s.owner
     WHERE s.secret_hash = ? AND s.expires_at > ?`,
    secretHash,
    now,
  );
  return rows.at(0);
}
