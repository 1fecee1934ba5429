import { randomUUID } from 'node:crypto';
import { copyWith } from '../platform/lists.js';
import { sourceState } from '../networks/source.js';
import {
  deliveryTable,
  dropDeliveriesUpTo,
  eventState,
  postponeDeliveries,
} from './delivery-queries.js';
import { eventTable, loadHeadings } from './event-queries.js';
import { webhookMessage } from './webhook-message.js';

/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Receiver } from './delivery-queries.js' */
/** @import { EventRow } from './event-types.js' */

/** An undelivered webhook is given up once this many later events exist. */
const MAX_DELIVERIES = 100_000;

/**
 * Stores events, and the webhooks that they owe, in the transaction that caused them.
 * @param {Transaction} tx
 * @param {Omit<EventRow, 'id'>[]} events
 */
export async function appendEvents(tx, events) {
  if (events.length === 0) return;
  const { lastEvent = 0, webhooksDropped = 0 } = await eventState.read(
    tx,
    'lastEvent',
    'webhooksDropped',
  );
  const rows = events.map((event, index) => copyWith(event, { id: lastEvent + index + 1 }));
  const last = lastEvent + rows.length;
  await eventTable.put(tx, rows);
  await eventState.write(tx, { lastEvent: last });

  const { webhookEvents = [] } = /** @type {{ webhookEvents?: string[] }} */ (tx.settings);
  const wanted = rows.filter(
    ({ type, data }) =>
      webhookEvents.includes(type) || webhookEvents.includes(`${type}:${data.code}`),
  );
  if (wanted.length === 0) return;
  const { source } = await sourceState.read(tx, 'source');
  const headings = await loadHeadings(tx, wanted);
  const deliveries = wanted.map((row) => {
    const campaign = headings.get(row.collectionId)?.name ?? row.collectionId;
    const body = webhookMessage(row, { campaign, source });
    return { eventId: row.id, messageId: `msg_${randomUUID()}`, attempts: 0, dueAt: row.at, body };
  });
  await deliveryTable.put(tx, deliveries);
  const dropped = await dropDeliveriesUpTo(tx, last - MAX_DELIVERIES);
  if (dropped > 0) await eventState.write(tx, { webhooksDropped: webhooksDropped + dropped });
}

/**
 * @typedef {object} Round
 * @property {number[]} delivered
 * @property {{ eventIds: number[], retryAt: number }} [postponed]
 * @property {Omit<Receiver, 'since'>} receiver
 * @property {number} now
 */

/**
 * @param {Queries} tx
 * @param {Round} round
 */
export async function recordDeliveries(tx, { delivered, postponed, receiver, now }) {
  const keys = delivered.map((eventId) => ({ eventId }));
  await deliveryTable.remove(tx, keys);
  if (postponed) await postponeDeliveries(tx, postponed);
  const { receiver: before } = await eventState.read(tx, 'receiver');
  const since = delivered.length > 0 ? now : (before?.since ?? now);
  await eventState.write(tx, { receiver: receiver.message ? { ...receiver, since } : receiver });
}
