import {
  billFields,
  billRaise,
  flagSchema,
  paymentFields,
  paymentOrigin,
} from '../deals/outcome-schemas.js';
import { DATED_CURSOR_PATTERN, pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson, timeParameter } from '../platform/http/requests.js';
import {
  closed,
  described,
  fileOf,
  listOf,
  numberOrNull,
  orNull,
  record,
  text,
  timeText,
  whole,
  yesNo,
} from '../platform/http/schemas.js';
import { DAY, isDateAlone } from '../platform/time.js';
import { dealFilters } from '../reports/all-deals-routes.js';
import { EXPORT_FORMATS, EXPORT_TYPES, sendFile } from '../reports/export-reply.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { BillFilter, PaymentFilter } from './payable-queries.js' */

const tags = ['Payments'];
const { client, creator } = dealFilters;
const datedPaging = { ...paging, after: { ...paging.after, pattern: DATED_CURSOR_PATTERN } };

export const ownerFields = {
  collection: text,
  campaign: described(orNull(text), "The collection's name"),
  client: orNull(text),
  deal: text,
  creatorId: orNull(text),
  creator: orNull(text),
};

const billList = pageSchema(
  record(
    'OpenBill',
    {
      ...ownerFields,
      ...billFields,
      currency: orNull(text),
      late: yesNo,
      invoice: orNull(text),
      flags: listOf(flagSchema),
      run: described(orNull(text), 'The open run that holds it'),
    },
    billRaise,
  ),
  {
    totals: listOf(
      record('BillTotal', {
        currency: orNull(text),
        count: whole,
        balance: numberOrNull,
        late: described(numberOrNull, 'How much of that is late'),
      }),
    ),
  },
);

export const amountTotals = listOf(
  record('AmountTotal', { currency: orNull(text), count: whole, amount: { type: 'number' } }),
);

const paymentList = pageSchema(
  record('CollectionPayment', { ...ownerFields, ...paymentFields }, paymentOrigin),
  { totals: amountTotals },
);

const paymentFilters = {
  from: timeText,
  to: described(timeText, 'A time, or a date with all of its day'),
  client,
  creator,
};

/**
 * @param {{ from?: string, to?: string, client?: string, creator?: string }} query
 * @returns {PaymentFilter}
 */
export function paymentFilterIn({ from, to, ...owner }) {
  const last = timeParameter('to', to);
  const before = last === undefined ? undefined : last + (isDateAlone(to?.trim()) ? DAY : 1);
  return { ...owner, from: timeParameter('from', from), before };
}

/** @type {Record<string, BillFilter['stages']>} by the value of `ready` */
const STAGES = { true: ['ready'], false: ['flagged', 'inRun'] };

const billFilters = {
  dueBefore: timeText,
  client,
  creator,
  ready: described(yesNo, 'It has no flag but its lateness, and is in no run'),
};

/** @type {(query: { dueBefore?: string, ready?: boolean, client?: string, creator?: string }) => BillFilter} */
const billFilterIn = ({ dueBefore, ready, ...owner }) => ({
  ...owner,
  dueBefore: timeParameter('dueBefore', dueBefore),
  stages: STAGES[String(ready)],
});

/**
 * Bills and payments across collections.
 * @param {App} app
 * @param {{ jobs: Jobs<Pick<typeof import('./lists.js'), 'billsPage' | 'allPaymentsPage'> & typeof import('./exports.js')>,
 *   now: () => number }} parts
 */
export async function payableRoutes(app, { jobs, now }) {
  app.get('/bills', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listBills',
      tags,
      summary:
        'The bills that have a date and a balance, the earliest first, with totals by currency',
      querystring: closed({ ...billFilters, ...datedPaging }),
      response: { 200: billList },
    },
    async handler({ query: { after, limit, ...query } }, reply) {
      const request = { filter: billFilterIn(query), after, limit, now: now() };
      return sendJson(reply, await jobs.json.billsPage(request, clientGone(reply)));
    },
  });

  app.get('/payments', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listAllPayments',
      tags,
      summary: 'The payments that are not void, the latest first, with totals by currency',
      querystring: closed({ ...paymentFilters, ...datedPaging }),
      response: { 200: paymentList },
    },
    async handler({ query: { after, limit, ...query } }, reply) {
      const request = { filter: paymentFilterIn(query), after, limit };
      return sendJson(reply, await jobs.json.allPaymentsPage(request, clientGone(reply)));
    },
  });

  for (const format of EXPORT_FORMATS) {
    app.get(`/bills.${format}`, {
      config: { role: 'viewer' },
      schema: {
        operationId: format === 'csv' ? 'exportBillsCsv' : 'exportBillsXlsx',
        tags,
        summary: `Bills as ${format.toUpperCase()}. Unless ready=false, only those that are ready to pay`,
        querystring: closed(billFilters),
        response: { 200: fileOf(EXPORT_TYPES[format]) },
      },
      async handler({ query }, reply) {
        // Someone may pay from it.
        const request = { filter: billFilterIn({ ready: true, ...query }), format, now: now() };
        const bytes = await jobs.run.exportBills(request, clientGone(reply));
        return sendFile(reply, query.ready === false ? 'bills-not-to-pay' : 'bills', format, bytes);
      },
    });

    app.get(`/payments.${format}`, {
      config: { role: 'viewer' },
      schema: {
        operationId: format === 'csv' ? 'exportPaymentsCsv' : 'exportPaymentsXlsx',
        tags,
        summary: `Payments as ${format.toUpperCase()}`,
        querystring: closed(paymentFilters),
        response: { 200: fileOf(EXPORT_TYPES[format]) },
      },
      async handler({ query }, reply) {
        const request = { filter: paymentFilterIn(query), format };
        const bytes = await jobs.run.exportPayments(request, clientGone(reply));
        return sendFile(reply, 'payments', format, bytes);
      },
    });
  }
}
