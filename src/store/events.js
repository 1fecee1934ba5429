import { randomUUID } from 'node:crypto';
import { describeEvent, inertInChat, showEvent } from '../campaign/events.js';
import { readState, writeState } from './state.js';
import { deliveries, events } from './tables.js';

/** @import { Transaction } from './commit.js' */
/** @import { Queries } from './database.js' */
/** @import { EventRow } from './tables.js' */

/** An undelivered webhook is given up once this many later events exist. */
export const MAX_DELIVERIES = 100_000;

/** @type {(db: Queries, ids: string[]) => Promise<Map<string, { name: string | null, currency: string | null }>>} */
export async function loadHeadings(db, ids) {
  const rows = await db.all(
    'SELECT id, name, currency FROM collections WHERE id IN (SELECT c.value FROM TEXTS[?] c)',
    JSON.stringify([...new Set(ids)]),
  );
  return new Map(rows.map((row) => [row.id, row]));
}

/**
 * Stores events, and the webhooks that they owe, in the transaction that caused them.
 * @type {(tx: Transaction, list: Omit<EventRow, 'id'>[]) => Promise<void>}
 */
export async function appendEvents(tx, list) {
  if (list.length === 0) return;
  const {
    lastEvent = 0,
    webhooksDropped = 0,
    source,
  } = await readState(tx, 'lastEvent', 'webhooksDropped', 'source');
  const rows = list.map((event, index) => ({ ...event, id: lastEvent + index + 1 }));
  const last = lastEvent + rows.length;
  await events.put(tx, rows);
  await writeState(tx, { lastEvent: last });
  if (!tx.webhooks) return;

  const headings = await loadHeadings(
    tx,
    rows.map((row) => row.collectionId),
  );
  const owed = rows.map((row) => {
    const event = showEvent(row);
    const campaign = headings.get(row.collectionId)?.name ?? row.collectionId;
    const text = inertInChat(
      `${source === 'mock' ? '[Simulated] ' : ''}${campaign}: ${describeEvent(event)}`,
    );
    const body = JSON.stringify({ ...event, timestamp: event.at, source, text });
    return { eventId: row.id, messageId: `msg_${randomUUID()}`, attempts: 0, dueAt: row.at, body };
  });
  await deliveries.put(tx, owed);
  const dropped = await tx.run('DELETE FROM deliveries WHERE event_id <= ?', last - MAX_DELIVERIES);
  if (dropped > 0) await writeState(tx, { webhooksDropped: webhooksDropped + dropped });
}

/** @type {(db: Queries, collection: string, after: number, limit: number) => Promise<EventRow[]>} */
export const listEvents = (db, collection, after, limit) =>
  events.find(
    db,
    'WHERE t.collection_id = ? AND t.id > ? ORDER BY t.id LIMIT ?',
    collection,
    after,
    limit,
  );
