import { defineTable } from '../platform/db/table.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { EventRow, EventType } from './event-types.js' */

/** @type {Table<EventRow, 'collectionId' | 'id'>} */
export const eventTable = defineTable('events', ['collectionId', 'id'], {
  collectionId: 'text',
  id: 'int',
  type: 'text',
  at: 'int',
  video: 'text',
  deal: 'text',
  data: 'json',
});

/**
 * Oldest first, of one collection or of all.
 * @param {Queries} db
 * @param {{ collectionId?: string, after: number, limit: number }} which
 */
export function listEvents(db, { collectionId, after, limit }) {
  const rest = 't.id > ? ORDER BY t.id LIMIT ?';
  return collectionId === undefined
    ? eventTable.find(db, `WHERE ${rest}`, after, limit)
    : eventTable.find(db, `WHERE t.collection_id = ? AND ${rest}`, collectionId, after, limit);
}

/**
 * Newest first.
 * @param {Queries} db
 * @param {{ collectionId: string, types: string[], before?: number, limit: number }} which `before` is an id
 * @returns {Promise<EventRow[]>}
 */
export function eventsBefore(db, { collectionId, types, before = Number.MAX_SAFE_INTEGER, limit }) {
  const rest = `WHERE t.collection_id = ? AND t.id < ? AND t.type IN (SELECT k.value FROM TEXTS[?] k)
    ORDER BY t.id DESC LIMIT ?`;
  return eventTable.find(db, rest, collectionId, before, JSON.stringify(types), limit);
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 */
export function removeEventsOf(tx, collectionId) {
  return tx.run('DELETE FROM events WHERE collection_id = ?', collectionId);
}

/**
 * What a list across collections says of each.
 * @param {Queries} db
 * @param {{ collectionId: string }[]} rows
 */
export async function loadHeadings(db, rows) {
  /** @type {{ id: string, name: string | null, client: string | null }[]} */
  const found = await db.all(
    'SELECT id, name, client FROM collections WHERE id IN (SELECT c.value FROM TEXTS[?] c)',
    JSON.stringify([...new Set(rows.map((row) => row.collectionId))]),
  );
  return new Map(found.map((row) => [row.id, row]));
}

/**
 * By deal, when it first had an event of a type.
 * @param {Queries} db
 * @param {string} collectionId
 * @param {EventType} type
 */
export async function firstEventTimes(db, collectionId, type) {
  /** @type {{ deal: string, at: number }[]} */
  const rows = await db.all(
    'SELECT deal, MIN(at) AS at FROM events WHERE collection_id = ? AND type = ? GROUP BY deal',
    collectionId,
    type,
  );
  return new Map(rows.map((row) => [row.deal, row.at]));
}
