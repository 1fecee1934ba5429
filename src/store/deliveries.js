import { readState, writeState } from './state.js';
import { deliveries } from './tables.js';

/** @import { Queries } from './database.js' */
/** @import { DeliveryRow } from './tables.js' */

/** @type {(db: Queries, now: number, limit: number) => Promise<DeliveryRow[]>} */
export const dueDeliveries = (db, now, limit) =>
  deliveries.find(db, 'WHERE t.due_at <= ? ORDER BY t.due_at, t.event_id LIMIT ?', now, limit);

/**
 * @param {Queries} tx
 * @param {{ delivered: number[], failed?: { eventId: number, retryAt: number, message: string }, now: number }} round
 */
export async function recordDeliveries(tx, { delivered, failed, now }) {
  await deliveries.remove(
    tx,
    delivered.map((eventId) => ({ eventId })),
  );
  if (failed) {
    await tx.run(
      'UPDATE deliveries SET attempts = attempts + 1, due_at = ? WHERE event_id = ?',
      failed.retryAt,
      failed.eventId,
    );
  }
  const { receiver } = await readState(tx, 'receiver');
  const since = delivered.length > 0 ? now : (receiver?.since ?? now);
  await writeState(tx, { receiver: failed ? { since, message: failed.message } : {} });
}
