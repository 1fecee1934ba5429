import { dealPatch } from '../deals/deal-input.js';
import { dealBody, dealId, storedTerms, termSchemas } from '../deals/deal-schemas.js';
import { dealFields } from '../deals/outcome-schemas.js';
import { bytesOf, clientGone, sendJson } from '../platform/http/requests.js';
import { closed, firstId, inPath, noBody, orNull, record, text } from '../platform/http/schemas.js';
import { copyWith } from '../platform/lists.js';
import { readDeal } from './collection-input.js';
import { requireCollection } from './collection-queries.js';
import { consentParameters, editIn, sendSaved } from './edit-requests.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { EditParts } from './collection-routes.js' */

const PATH = '/collections/:id/deals/:dealId';
const common = { tags: ['Deals'], params: inPath({ id: firstId, dealId }) };
const oneDeal = record('OneDeal', { ...dealFields, currency: orNull(text) }, termSchemas);

const expectedCurrency = /** @type {const} */ ({
  type: 'string',
  pattern: '^(?:[A-Z]{3})?$',
  description: 'Refuse unless the collection has this currency; empty for none',
});

/**
 * One deal's terms.
 * @param {App} app
 * @param {EditParts} parts
 */
export async function dealRoutes(app, { db, uploads, jobs, write, author }) {
  app.get(PATH, {
    config: { role: 'viewer' },
    schema: {
      ...common,
      operationId: 'getDeal',
      summary: 'One deal with its outcome. The ETag stands for its terms alone',
      response: { 200: oneDeal },
    },
    async handler({ params: { id, dealId: deal } }, reply) {
      await requireCollection(db, id);
      const { etag, json } = await jobs.run.loadDealWithTag({ id, deal }, clientGone(reply));
      // The outcome moves under one ETag, so no cache may answer for it.
      return sendJson(reply.headers({ etag, 'cache-control': 'no-store' }), json);
    },
  });

  app.put(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common,
      operationId: 'putDeal',
      summary: "Create or replace one deal's terms",
      querystring: closed({ ...consentParameters, expectedCurrency }),
      body: dealBody,
      response: { 200: storedTerms, 201: storedTerms },
    },
    async handler(request, reply) {
      const { params, query } = request;
      const upload = { bytes: bytesOf(request), dealId: params.dealId };
      const terms = await uploads.json(upload, readDeal, jobs.run.readDeal);
      const saved = await write.putDeal(
        copyWith(editIn(request, author(request)), {
          deal: params.dealId,
          terms,
          expectedCurrency: query.expectedCurrency === '' ? null : query.expectedCurrency,
        }),
      );
      return sendSaved(request, reply, saved);
    },
  });

  app.patch(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common,
      operationId: 'patchDeal',
      summary: "Change some of a deal's terms, by a JSON merge patch. null clears a term",
      querystring: closed(consentParameters),
      body: dealPatch,
      response: { 200: oneDeal },
    },
    async handler(request, reply) {
      const edit = editIn(request, author(request));
      const saved = await write.patchDeal({
        ...edit,
        deal: request.params.dealId,
        patch: request.body,
      });
      return sendSaved(request, reply, saved);
    },
  });

  app.delete(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common,
      operationId: 'deleteDeal',
      summary: 'Remove a deal; its videos stay in the collection',
      querystring: closed(consentParameters),
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const edit = editIn(request, author(request));
      return sendSaved(
        request,
        reply,
        await write.removeDeal({ ...edit, deal: request.params.dealId }),
      );
    },
  });
}
