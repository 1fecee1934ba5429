import { sharedState } from '../platform/db/shared-state.js';
import { defineTable, rowsParameter } from '../platform/db/table.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { SharedState } from '../platform/db/shared-state.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { Pause } from './webhook-waits.js' */

/**
 * A webhook that is still to be sent.
 * @typedef {{ eventId: number, messageId: string, attempts: number, dueAt: number, body: string }} Delivery
 */

/** @type {Table<Delivery, 'eventId'>} */
export const deliveryTable = defineTable('deliveries', ['eventId'], {
  eventId: 'int',
  messageId: 'text',
  attempts: 'int',
  dueAt: 'int',
  body: 'text',
});

/**
 * How the last round went. It is stored so that it binds whichever worker sends next.
 * @typedef {object} Receiver
 * @property {string} [message] why it is failing, if it is
 * @property {number} [since]
 * @property {Pause} [pause]
 * @property {string} [goneInRun] the run of the service which learnt that the URL is gone
 */

/** @type {SharedState<{ lastEvent?: number, webhooksDropped?: number, receiver?: Receiver }>} */
export const eventState = sharedState();

/**
 * @param {Queries} db
 * @param {number} now
 * @param {number} limit
 */
export function dueDeliveries(db, now, limit) {
  return deliveryTable.find(
    db,
    'WHERE t.due_at <= ? ORDER BY t.due_at, t.event_id LIMIT ?',
    now,
    limit,
  );
}

/**
 * The id of the newest queued event, or null if none is due.
 * @param {Queries} db
 * @param {number} now
 */
export async function newestDelivery(db, now) {
  /** @type {{ id: number }[]} */
  const rows = await db.all(
    `SELECT event_id AS id FROM deliveries WHERE (SELECT MIN(due_at) FROM deliveries) <= ?
      ORDER BY event_id DESC LIMIT 1`,
    now,
  );
  return rows.at(0)?.id ?? null;
}

/**
 * @param {Queries} tx
 * @param {{ eventIds: number[], retryAt: number }} postponed
 */
export function postponeDeliveries(tx, { eventIds, retryAt }) {
  return tx.run(
    `UPDATE deliveries SET attempts = attempts + 1, due_at = ?
      WHERE event_id IN (SELECT * FROM ${rowsParameter({ eventId: 'int' })} k)`,
    retryAt,
    JSON.stringify(eventIds.map((eventId) => [eventId])),
  );
}

/**
 * Gives the number that were dropped.
 * @param {Queries} tx
 * @param {number} eventId
 */
export async function dropDeliveriesUpTo(tx, eventId) {
  return (await tx.all('DELETE FROM deliveries WHERE event_id <= ? RETURNING 1', eventId)).length;
}
