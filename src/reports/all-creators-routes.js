import { creatorFields, ofCreator } from '../creators/creator-routes.js';
import { salesSchema } from '../deals/outcome-schemas.js';
import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import {
  closed,
  described,
  listOf,
  numberOrNull,
  orNull,
  record,
  text,
  whole,
  wholeOrNull,
} from '../platform/http/schemas.js';
import { MAX_TEXT } from '../platform/text.js';
import { CREATOR_ORDERS } from './all-creators-queries.js';
import { dealFilters } from './all-deals-routes.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { allCreatorsPage, creatorWithTag } from './all-creators.js' */

const tags = ['Creators'];

export const creatorFilters = /** @type {const} */ ({
  q: { type: 'string', maxLength: MAX_TEXT, description: 'Words of a name, an alias or a handle' },
  client: described(dealFilters.client, "Only this client's deals count"),
  sort: {
    title: 'CreatorOrder',
    type: 'string',
    enum: CREATOR_ORDERS.flatMap((order) => [order, `-${order}`]),
    description: 'By name by default. A dash puts the largest first',
  },
  currency: {
    type: 'string',
    pattern: '^(?:[A-Z]{3})?$',
    description: 'The one in which spend and CPM are compared; by default that of most deals',
  },
});

const creatorSchema = record('CreatorWithTotals', {
  ...creatorFields,
  deals: described(whole, 'Those that have been booked'),
  proposedDeals: whole,
  unknown: described(whole, 'How many of them owe an unknown amount'),
  closedDeals: whole,
  views: described(wholeOrNull, 'Of the closed deals, at their deadlines'),
  guarantees: record('GuaranteeRecord', { met: whole, decided: whole }),
  totals: listOf(
    record('CreatorTotal', {
      currency: orNull(text),
      owed: described(numberOrNull, 'The spend: what their deals have earned so far'),
      paid: numberOrNull,
      toPay: numberOrNull,
      cpm: described(numberOrNull, 'Of the settled deals, at their deadlines'),
      sales: salesSchema,
    }),
  ),
  sameChannel: described(
    listOf(record('CreatorName', { id: text, name: text })),
    'Others who may be the same, to merge',
  ),
});

/**
 * @param {App} app
 * @param {{ jobs: Jobs<{ allCreatorsPage: typeof allCreatorsPage, creatorWithTag: typeof creatorWithTag }> }} parts
 */
export async function allCreatorsRoutes(app, { jobs }) {
  app.get('/creators', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listAllCreators',
      tags,
      summary: 'Creators across collections, with their totals',
      querystring: closed({ ...creatorFilters, ...paging }),
      response: { 200: pageSchema(creatorSchema, { currency: orNull(text) }) },
    },
    handler: async ({ query }, reply) =>
      sendJson(reply, await jobs.json.allCreatorsPage({ ...query }, clientGone(reply))),
  });

  app.get('/creators/:id', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getCreator',
      tags,
      summary: 'One creator with their totals. The ETag stands for their details alone',
      params: ofCreator,
      querystring: closed({}),
      response: { 200: creatorSchema },
    },
    async handler({ params: { id } }, reply) {
      const { etag, shown } = await jobs.run.creatorWithTag({ id }, clientGone(reply));
      return reply.headers({ etag, 'cache-control': 'no-store' }).send(shown);
    },
  });
}
