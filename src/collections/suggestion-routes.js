import { windowTable } from '../deals/deal-queries.js';
import { dealId, storedTerms } from '../deals/deal-schemas.js';
import { noSuchSuggestion } from '../deals/deal.js';
import { requireStanding } from '../deals/standing-queries.js';
import { suggestionsOf } from '../deals/watching/watch.js';
import { closed, firstId, inPath, noBody, text } from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';
import { videoId, videoParameter } from '../videos/video-input.js';
import { requireCollection } from './collection-queries.js';
import { consentParameters, editIn, sendSaved } from './edit-requests.js';

/** @import { createRecordCommands } from '../deals/record-commands.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { EditParts } from './collection-routes.js' */

const PATH = '/collections/:id/deals/:dealId/suggestions/:videoId';
/** @param {string} example a video's id */
const common = (example) => ({
  tags: ['Deals'],
  params: inPath({ id: firstId, dealId, videoId: { ...videoId, examples: [example] } }),
  querystring: closed({}),
});

/**
 * @param {App} app
 * @param {EditParts & { write: Writes<ReturnType<typeof createRecordCommands>> }} parts
 */
export async function suggestionRoutes(app, { db, write, author }) {
  app.put(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common('-4lB5EKS5Uk'),
      operationId: 'acceptSuggestion',
      summary: 'Add a suggested upload to its deal, beside its videos or in place of one',
      querystring: closed({
        ...consentParameters,
        replace: { ...text, description: 'The video of the deal whose place it takes' },
      }),
      response: { 200: storedTerms },
    },
    async handler(request, reply) {
      const { params, query } = request;
      const deal = { collectionId: params.id, id: params.dealId };
      const video = videoParameter(params.videoId);
      await requireCollection(db, params.id);
      const suggestions = suggestionsOf(await requireStanding(db, deal));
      const [held] = await windowTable.get(db, [{ collectionId: params.id, videoId: video }]);
      if (held?.dealId !== deal.id && !suggestions.some((one) => one.video === video))
        throw noSuchSuggestion(deal, video);
      const edit = { ...editIn(request, author(request)), deal: deal.id, video };
      if (query.replace === undefined)
        return sendSaved(request, reply, await write.attachVideo(edit));
      const inPlaceOf = videoParameter(query.replace, '?replace');
      if (inPlaceOf === video)
        throw badParameter('?replace', query.replace, 'a video cannot replace itself');
      return sendSaved(request, reply, await write.swapVideo({ ...edit, inPlaceOf }));
    },
  });

  app.delete(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common('any-11-char'),
      operationId: 'dismissSuggestion',
      summary: 'Dismiss a suggested upload, which is then never offered to this deal again',
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const { params } = request;
      const deal = { collectionId: params.id, id: params.dealId };
      await write.dismissSuggestion({
        deal,
        video: videoParameter(params.videoId),
        ...author(request),
      });
      return reply.code(204).send();
    },
  });
}
