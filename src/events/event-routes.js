import { pageOf, pageSchema, paging } from '../platform/http/paging.js';
import {
  anyObject,
  closed,
  dateTime,
  firstId,
  inPath,
  oneOf,
  record,
  text,
  whole,
} from '../platform/http/schemas.js';
import { listEvents } from './event-queries.js';
import { EVENT_TYPES, showEvent } from './event-types.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Paging } from '../platform/http/paging.js' */

const event = record(
  'Event',
  {
    id: whole,
    type: oneOf('EventType', Object.keys(EVENT_TYPES)),
    at: dateTime,
    collection: text,
    data: anyObject,
  },
  { video: text, deal: text },
);

/**
 * @param {App} app
 * @param {{ db: Queries, requireCollection: (db: Queries, id: string) => Promise<unknown> }} parts
 */
export async function eventRoutes(app, { db, requireCollection }) {
  /** @type {(paging: Paging, collectionId?: string) => Promise<object>} */
  async function eventPage({ after = '0', limit }, collectionId) {
    const found = await listEvents(db, { collectionId, after: Number(after), limit: limit + 1 });
    return pageOf(found.map(showEvent), limit, (last) => last.id);
  }

  app.get('/events', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listAllEvents',
      tags: ['Time'],
      summary: 'The events of all collections, oldest first',
      querystring: closed(paging),
      response: { 200: pageSchema(event) },
    },
    handler: ({ query }) => eventPage(query),
  });

  app.get('/collections/:id/events', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listEvents',
      tags: ['Time'],
      summary: "Events, oldest first; `after` takes any event's id",
      params: inPath({ id: firstId }),
      querystring: closed(paging),
      response: { 200: pageSchema(event) },
    },
    async handler({ params: { id }, query }) {
      await requireCollection(db, id);
      return eventPage(query, id);
    },
  });
}
