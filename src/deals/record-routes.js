import { readText, smallJson } from '../platform/http/json-body.js';
import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import {
  closed,
  described,
  firstId,
  idText,
  inPath,
  noBody,
  orNull,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { dealId } from './deal-schemas.js';
import { dismissalSchema, flagCode, paymentSchema, settlementSchema } from './outcome-schemas.js';
import { paymentBody } from './payments.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { createRecordCommands } from './record-commands.js' */

const tags = ['Payments'];
const DEAL = '/collections/:id/deals/:dealId';
const ofDeal = { id: firstId, dealId };
const ofPayment = inPath({ ...ofDeal, paymentId: { ...idText, examples: ['advance'] } });
const ofFlag = inPath({ ...ofDeal, code: { ...flagCode, examples: ['overpaid'] } });
const querystring = closed({});

const dismissalInput = {
  title: 'DismissalInput',
  ...closed({
    note: described(orNull(text), 'Why it does not matter'),
    detail: described(text, "The flag's detail as you saw it. It is refused if that has changed"),
  }),
  examples: [{ note: 'It is paid in advance' }],
};

/** @type {(body: { note?: unknown, detail?: string }, faults: Faults) => { note: string | null, detail?: string }} */
const dismissalIn = ({ note, detail }, faults) => ({
  note: readText('note', note, faults, 2000),
  detail,
});

const dismissalBody = smallJson(dismissalInput, 'A dismissal is', dismissalIn);

/** @param {{ id: string, dealId: string }} params */
const keyIn = ({ id, dealId }) => ({ collectionId: id, id: dealId });

/**
 * A deal's settlements, payments and flags.
 * @param {App} app
 * @param {object} parts
 * @param {Queries} parts.db
 * @param {Jobs<typeof import('./record-pages.js')>} parts.jobs
 * @param {Writes<ReturnType<typeof createRecordCommands>>} parts.write
 * @param {(db: Queries, id: string) => Promise<unknown>} parts.requireCollection
 * @param {AuthorOf} parts.author
 */
export async function recordRoutes(app, { db, jobs, write, requireCollection, author }) {
  app.get(`${DEAL}/settlements`, {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listSettlements',
      tags,
      summary: "A deal's settlements, oldest first. None is ever changed",
      params: inPath(ofDeal),
      querystring: closed(paging),
      response: { 200: pageSchema(settlementSchema) },
    },
    async handler({ params, query }, reply) {
      await requireCollection(db, params.id);
      return sendJson(
        reply,
        await jobs.json.settlementsPage({ ...query, deal: keyIn(params) }, clientGone(reply)),
      );
    },
  });

  app.get(`${DEAL}/payments`, {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listPayments',
      tags,
      summary: "A deal's payments, in the order that they were recorded",
      params: inPath(ofDeal),
      querystring: closed({ ...paging, voided: described(yesNo, 'List void ones too') }),
      response: { 200: pageSchema(paymentSchema) },
    },
    async handler({ params, query }, reply) {
      await requireCollection(db, params.id);
      return sendJson(
        reply,
        await jobs.json.paymentsPage({ ...query, deal: keyIn(params) }, clientGone(reply)),
      );
    },
  });

  app.put(`${DEAL}/payments/:paymentId`, {
    config: { role: 'editor' },
    schema: {
      operationId: 'recordPayment',
      tags,
      summary: 'Record a payment under an id of your own. Repeating it changes nothing',
      params: ofPayment,
      querystring,
      body: paymentBody,
      response: { 200: paymentSchema, 201: paymentSchema },
    },
    async handler(request, reply) {
      const { params } = request;
      const input = { ...request.body, id: params.paymentId };
      const { created, payment } = await write.recordPayment({
        deal: keyIn(params),
        input,
        ...author(request),
      });
      return reply.code(created ? 201 : 200).send(payment);
    },
  });

  app.delete(`${DEAL}/payments/:paymentId`, {
    config: { role: 'editor' },
    schema: {
      operationId: 'voidPayment',
      tags,
      summary: 'Void a payment that was recorded by mistake',
      params: ofPayment,
      querystring,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const { params } = request;
      await write.voidPayment({ deal: keyIn(params), id: params.paymentId, ...author(request) });
      return reply.code(204).send();
    },
  });

  app.put(`${DEAL}/dismissals/:code`, {
    config: { role: 'editor' },
    schema: {
      operationId: 'dismissFlag',
      tags,
      summary: 'Set a flag aside until its cause changes',
      params: ofFlag,
      querystring,
      body: dismissalBody,
      response: { 200: dismissalSchema },
    },
    handler(request) {
      const { params } = request;
      return write.dismissFlag({
        deal: keyIn(params),
        code: params.code,
        dismissal: request.body,
        ...author(request),
      });
    },
  });

  app.delete(`${DEAL}/dismissals/:code`, {
    config: { role: 'editor' },
    schema: {
      operationId: 'restoreFlag',
      tags,
      summary: 'Bring back a flag that was set aside',
      params: ofFlag,
      querystring,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const { params } = request;
      await write.dismissFlag({ deal: keyIn(params), code: params.code, ...author(request) });
      return reply.code(204).send();
    },
  });
}
