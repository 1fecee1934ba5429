import { listClients, requireCollection } from '../collections/collection-queries.js';
import { consentParameters } from '../collections/edit-requests.js';
import { dealId } from '../deals/deal-schemas.js';
import { requireStanding } from '../deals/standing-queries.js';
import { pageOf, pageSchema, paging } from '../platform/http/paging.js';
import { isJson } from '../platform/http/json-body.js';
import { bytesOf, charsetOf } from '../platform/http/requests.js';
import {
  closed,
  dateTime,
  firstId,
  inPath,
  jsonOrSheet,
  orNull,
  whole,
} from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';
import { MAX_TEXT, firstFew, nameKey } from '../platform/text.js';
import { isoOrNull } from '../platform/time.js';
import { MAX_ORDER_ID } from '../sheets/orders/limits.js';
import { findBook, listOrders, listOrdersOfDeal } from './book-queries.js';
import {
  fileParameters,
  importJsonOrders,
  importOrderFile,
  ordersLimit,
} from './order-importer.js';
import { ordersBody } from './order-input.js';
import { importedOrders, orderSchema, removedOrders } from './order-schemas.js';
import { showOrder } from './order.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { OrderImporterParts } from './order-importer.js' */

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
 * @param {OrderImporterParts & { db: Queries, author: AuthorOf }} parts
 */
export async function orderRoutes(app, parts) {
  const { db, write, author } = parts;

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
    config: { role: 'editor', bodyLimit: ordersLimit },
    schema: {
      operationId: 'importOrders',
      tags,
      summary: "Import a client's orders, from JSON, a shop's export or a sheet",
      description:
        'A dry run gives an ETag. With that in If-Match, the import gets a 412 if the client’s orders, its campaigns or the amounts that would settle have changed since.',
      querystring: closed({ client, dryRun, ...fileParameters }),
      body: jsonOrSheet(ordersBody),
      response: { 200: importedOrders },
    },
    async handler(request, reply) {
      const { client: given, dryRun, through, ...choices } = request.query;
      const ifMatch = request.headers['if-match'];
      const how = { ...author(request), client: await clientIn(given), dryRun, through, ifMatch };
      const upload = { bytes: bytesOf(request), choices, charset: charsetOf(request) };
      const isThroughAlone = upload.bytes.length === 0 && Boolean(through);
      const hasJson = !isThroughAlone && isJson(upload.bytes, request.headers['content-type']);
      const importer = hasJson ? importJsonOrders : importOrderFile;
      const { imported, report, etag } = await importer(parts, upload, how);
      if (dryRun) reply.header('etag', etag);
      return { ...imported, file: report };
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
    async handler({ query: { client: given, after = '', limit } }) {
      const clientKey = nameKey(await clientIn(given));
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
