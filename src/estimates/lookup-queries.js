import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { defineTable } from '../platform/db/table.js';
import { KEPT_MS, stillHolds } from './lookup.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { LookupRow } from './lookup.js' */

/** A row is about 10 KB. The default quota fills a quarter of these in a day. */
export const MOST_LOOKUPS = 2000;

/** @type {Table<LookupRow, 'channel'>} */
export const lookupTable = defineTable('lookups', ['channel'], {
  channel: 'text',
  readAt: 'int',
  lookup: 'json',
});

/**
 * A channel's lookup, or the claim to it, if that still holds.
 * @param {Queries} db
 * @param {string} channel its key
 * @param {number} now
 */
export async function findLookup(db, channel, now) {
  const [row] = await lookupTable.get(db, [{ channel }]);
  return row && stillHolds(row, now) ? row : null;
}

const EXPIRED = 'read_at <= ? OR read_at > ?';

/** @param {number} now */
const boundsAt = (now) => [now - KEPT_MS, now + CLOCK_TOLERANCE];

/**
 * @param {Queries} db
 * @param {number} now
 */
export async function hasExpiredLookups(db, now) {
  const rows = await db.all(`SELECT 1 FROM lookups WHERE ${EXPIRED} LIMIT 1`, ...boundsAt(now));
  return rows.length > 0;
}

/**
 * Deletes those that have expired, and then the oldest of any that are too many.
 * @param {Queries} tx
 * @param {number} now
 */
export async function deleteOldLookups(tx, now) {
  await tx.run(`DELETE FROM lookups WHERE ${EXPIRED}`, ...boundsAt(now));
  await tx.run(
    'DELETE FROM lookups WHERE channel NOT IN (SELECT channel FROM lookups ORDER BY read_at DESC LIMIT ?)',
    MOST_LOOKUPS,
  );
}
