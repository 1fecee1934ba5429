import { termSchemas } from '../deals/deal-schemas.js';
import { dealFields, dealState, flagCode } from '../deals/outcome-schemas.js';
import { PAYABLE_GROUPS } from '../deals/filter-queries.js';
import { KEYED_CURSOR_PATTERN, pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson, timeParameter } from '../platform/http/requests.js';
import {
  closed,
  described,
  fileOf,
  idText,
  listOf,
  numberOrNull,
  orNull,
  record,
  text,
  timeText,
  whole,
  yesNo,
} from '../platform/http/schemas.js';
import { MAX_TEXT } from '../platform/text.js';
import { EXPORT_FORMATS, EXPORT_TYPES, sendFile } from './export-reply.js';

/** @import { DealFilter } from '../deals/filter-queries.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { allDealsPage } from './all-deals.js' */

const tags = ['Payments'];
const name = /** @type {const} */ ({
  type: 'string',
  minLength: 1,
  maxLength: MAX_TEXT,
  pattern: '^[^\\u0000]*$',
});

export const dealFilters = /** @type {const} */ ({
  client: described(name, "The collection's client. Case and spacing do not matter"),
  creator: described(name, 'Their id, name or alias. Case and spacing do not matter'),
  collection: idText,
  state: dealState,
  flag: flagCode,
  dueBefore: timeText,
  unpaid: described(yesNo, 'Settled, with a balance above 0'),
  payable: { title: 'PayableGroup', type: 'string', enum: PAYABLE_GROUPS },
});

const page = pageSchema(
  record(
    'CollectionDeal',
    { collection: text, client: orNull(text), currency: orNull(text), ...dealFields },
    termSchemas,
  ),
  {
    totals: listOf(
      record('CurrencyTotal', {
        currency: orNull(text),
        owed: numberOrNull,
        paid: numberOrNull,
        balance: numberOrNull,
        toPay: described(
          numberOrNull,
          'The balances above 0. What one creator owes back pays no other',
        ),
      }),
    ),
    count: described(whole, 'How many deals the filter finds'),
    unknown: described(
      whole,
      'How many of them owe an unknown amount, and are in neither `owed` nor `balance`',
    ),
  },
);

/** @type {(query: Omit<DealFilter, 'dueBefore'> & { dueBefore?: string }) => DealFilter} */
const filterIn = (query) => ({ ...query, dueBefore: timeParameter('dueBefore', query.dueBefore) });

/**
 * @param {App} app
 * @param {{ jobs: Jobs<{ allDealsPage: typeof allDealsPage,
 *   exportDeals(request: { filter: DealFilter, format: 'csv' | 'xlsx' }): Uint8Array }> }} parts
 */
export async function allDealsRoutes(app, { jobs }) {
  app.get('/deals', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listAllDeals',
      tags,
      summary: 'Deals across collections, with totals by currency',
      querystring: closed({
        ...dealFilters,
        ...paging,
        after: { ...paging.after, pattern: KEYED_CURSOR_PATTERN },
      }),
      response: { 200: page },
    },
    handler: async ({ query: { after, limit, ...filter } }, reply) =>
      sendJson(
        reply,
        await jobs.json.allDealsPage({ filter: filterIn(filter), after, limit }, clientGone(reply)),
      ),
  });

  for (const format of EXPORT_FORMATS) {
    app.get(`/deals.${format}`, {
      config: { role: 'viewer' },
      schema: {
        operationId: format === 'csv' ? 'exportDealsCsv' : 'exportDealsXlsx',
        tags,
        summary: `Deals across collections as ${format.toUpperCase()}`,
        querystring: closed(dealFilters),
        response: { 200: fileOf(EXPORT_TYPES[format]) },
      },
      handler: async ({ query }, reply) =>
        sendFile(
          reply,
          'deals',
          format,
          await jobs.run.exportDeals({ filter: filterIn(query), format }, clientGone(reply)),
        ),
    });
  }
}
