import { windowTable } from '../deals/deal-queries.js';
import { dealId, storedTerms } from '../deals/deal-schemas.js';
import { noSuchSuggestion } from '../deals/deal.js';
import { requireStanding } from '../deals/standing-queries.js';
import { sendJson } from '../platform/http/requests.js';
import { closed, firstId, inPath, noBody } from '../platform/http/schemas.js';
import { videoId, videoParameter } from '../videos/video-input.js';
import { requireCollection } from './collection-queries.js';

/** @import { AuthorOf } from '../access/access.js' */
/** @import { createRecordCommands } from '../deals/record-commands.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Editor } from './editor.js' */

const PATH = '/collections/:id/deals/:dealId/suggestions/:videoId';
/** @param {string} example a video's id */
const common = (example) => ({
  tags: ['Deals'],
  params: inPath({ id: firstId, dealId, videoId: { ...videoId, examples: [example] } }),
  querystring: closed({}),
});

/**
 * @param {App} app
 * @param {{ db: Queries, editor: Editor, write: Writes<ReturnType<typeof createRecordCommands>>, author: AuthorOf }} parts
 */
export async function suggestionRoutes(app, { db, editor, write, author }) {
  app.put(PATH, {
    config: { role: 'editor' },
    schema: {
      ...common('-4lB5EKS5Uk'),
      operationId: 'acceptSuggestion',
      summary: 'Add a suggested upload to its deal',
      response: { 200: storedTerms },
    },
    async handler({ params, caller }, reply) {
      const [deal, video] = [
        { collectionId: params.id, id: params.dealId },
        videoParameter(params.videoId),
      ];
      await requireCollection(db, params.id);
      const { watch } = await requireStanding(db, deal);
      const [held] = await windowTable.get(db, [{ collectionId: params.id, videoId: video }]);
      if (held?.dealId !== deal.id && !watch?.suggestions.some((one) => one.video === video))
        throw noSuchSuggestion(deal, video);
      const { etag, saved } = await editor.attach(
        { id: params.id, by: caller.name },
        deal.id,
        video,
      );
      return sendJson(reply.header('etag', etag), String(saved));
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
