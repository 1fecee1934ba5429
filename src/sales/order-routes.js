import { listClients, requireCollection } from '../collections/collection-queries.js';
import { consentParameters } from '../collections/edit-requests.js';
import { dealId } from '../deals/deal-schemas.js';
import { requireStanding } from '../deals/standing-queries.js';
import { pageOf, pageSchema, paging } from '../platform/http/paging.js';
import { bytesOf } from '../platform/http/requests.js';
import { closed, dateTime, firstId, inPath, orNull, whole } from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';
import { MAX_TEXT, firstFew, nameKey } from '../platform/text.js';
import { isoOrNull } from '../platform/time.js';
import { findBook, listOrders, listOrdersOfDeal } from './book-queries.js';
import { MAX_ORDER_ID, ordersBody, readOrders } from './order-input.js';
import { importedOrders, orderSchema, removedOrders } from './order-schemas.js';
import { showOrder } from './order.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Uploads } from '../platform/http/uploads.js' */
/** @import { orderCommands } from './order-commands.js' */

const tags = ['Sales'];
const plain = /** @type {const} */ ({ type: 'string', pattern: '^[^\\u0000]*$' });
const client = {
  ...plain,
  maxLength: MAX_TEXT,
  description: 'Whose orders they are. Leave it empty for the collections that name no client',
};
const byId = { ...paging, after: { ...plain, maxLength: MAX_ORDER_ID } };
const { dryRun } = consentParameters;

/**
 * @param {App} app
 * @param {{ db: Queries, uploads: Uploads, jobs: Jobs<{ readOrders: typeof readOrders }>,
 *   write: Writes<typeof orderCommands>, author: AuthorOf }} parts
 */
export async function orderRoutes(app, { db, uploads, jobs, write, author }) {
  /**
   * Where collections name clients, a request that names none has forgotten to.
   * @param {string | undefined} given
   */
  async function clientIn(given) {
    const known = given === undefined ? await listClients(db) : [];
    if (known.length === 0) return given?.trim() ?? '';
    const reason = `say whose orders these are: ${firstFew(known)}; or leave it empty for the collections that name no client`;
    throw badParameter('?client', null, reason);
  }

  app.post('/orders', {
    config: { role: 'editor' },
    schema: {
      operationId: 'importOrders',
      tags,
      summary: "Import a client's orders",
      querystring: closed({ client, dryRun }),
      body: ordersBody,
      response: { 200: importedOrders },
    },
    async handler(request) {
      const { by, now } = author(request);
      const name = await clientIn(request.query.client);
      const upload = { bytes: bytesOf(request), now };
      const read = await uploads.json(upload, readOrders, jobs.run.readOrders);
      const { dryRun } = request.query;
      return write.importOrders({ ...read, client: name, by, now, dryRun, alone: true });
    },
  });

  app.get('/orders', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listOrders',
      tags,
      summary: "A client's orders by id, each with the deal that it counts for",
      querystring: closed({ client, ...byId }),
      response: {
        200: {
          ...pageSchema(orderSchema, { count: whole, through: orNull(dateTime) }),
          title: 'ClientOrderPage',
        },
      },
    },
    async handler({ query: { client: given = '', after = '', limit } }) {
      const clientKey = nameKey(given);
      const book = await findBook(db, clientKey);
      const found = await listOrders(db, clientKey, after, limit + 1);
      const page = pageOf(found.map(showOrder), limit, (last) => last.id);
      return { ...page, count: book?.orders ?? 0, through: isoOrNull(book?.through) };
    },
  });

  app.delete('/orders', {
    config: { role: 'editor' },
    schema: {
      operationId: 'deleteOrders',
      tags,
      summary: "Forget all of a client's orders, and that they were complete",
      querystring: closed({ client, dryRun }, ['client']),
      response: { 200: removedOrders },
    },
    handler: (request) => write.removeOrders({ ...request.query, ...author(request), alone: true }),
  });

  app.get('/collections/:id/deals/:dealId/orders', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listDealOrders',
      tags,
      summary: 'The orders that count for a deal, by id',
      params: inPath({ id: firstId, dealId }),
      querystring: closed(byId),
      response: { 200: pageSchema(orderSchema) },
    },
    async handler({ params, query: { after = '', limit } }) {
      const deal = { collectionId: params.id, id: params.dealId };
      await requireCollection(db, params.id);
      await requireStanding(db, deal);
      const found = await listOrdersOfDeal(db, deal, after, limit + 1);
      return pageOf(found.map(showOrder), limit, (last) => last.id);
    },
  });
}
