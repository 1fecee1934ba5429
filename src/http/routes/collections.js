import { etagOf, namesTag } from '../../campaign/etag.js';
import { noSuchCollection } from '../../problems.js';
import { SHEET_CHOICES } from '../../sheets/choices.js';
import { collectionsPage } from '../../stats/lists.js';
import {
  findOutline,
  findPlainCollection,
  isSmall,
  loadCollection,
} from '../../store/collections.js';
import * as replies from '../reply-schemas.js';
import {
  choiceParameters,
  collectionBody,
  dealBody,
  flag,
  id,
  limit,
  videoId,
  videosBody,
} from '../request-schemas.js';
import { bytesOf, route, sendJson, videoIn } from './route.js';

/** @import { EditResult } from '../../store/edit-collections.js' */
/** @import { Request } from './route.js' */

const tag = 'Collections';
const guards = {
  force: flag(
    'Go ahead even if a settled deal, or a figure that cannot be worked out again, is dropped',
  ),
  dryRun: flag('Store nothing'),
};

/** @type {(request: Request) => import('../editor.js').Target} */
const targetOf = ({ params, headers, query }) => ({
  id: params.id,
  ifMatch: headers['if-match'],
  ifNoneMatch: headers['if-none-match'],
  force: query.force,
  dryRun: query.dryRun,
});

/** @type {(request: Request, reply: import('fastify').FastifyReply, result: EditResult) => string} */
function answer({ query }, reply, { created, etag, body }) {
  if (etag && !query.dryRun) reply.header('etag', etag);
  reply.code(body === '' ? 204 : created && !query.dryRun ? 201 : 200);
  return body === '' ? body : sendJson(reply, body);
}

/** @type {import('./route.js').Routes} */
export function collectionRoutes(app, { db, editor, runJob }) {
  /** @param {string} id */
  async function collectionJson(id) {
    const plain = await findPlainCollection(db, id);
    if (plain) return JSON.stringify(plain);
    const outline = await findOutline(db, id);
    if (!outline) throw noSuchCollection(id);
    if (!isSmall(outline)) return runJob('collection', { id });
    return JSON.stringify((await db.snapshot((reader) => loadCollection(reader, id))).collection);
  }

  route(
    app,
    'GET /collections',
    {
      tag,
      summary: 'The collections, by id',
      query: { after: id, limit },
      replies: { 200: replies.page(replies.collectionOutline) },
    },
    ({ query }) => collectionsPage(db, { after: query.after, limit: query.limit }),
  );

  route(
    app,
    'PUT /collections/:id',
    {
      tag,
      summary: 'Create or replace a collection, from JSON or a sheet',
      query: {
        ...guards,
        skipInvalid: flag("Skip a sheet's rows that cannot be read, and keep their stored deals"),
        name: { type: 'string', description: "The collection's name, when the body is a sheet" },
        ...choiceParameters(SHEET_CHOICES),
      },
      body: collectionBody,
      sheets: true,
      replies: { 200: replies.collection, 201: replies.collection },
    },
    async (request, reply) => {
      const { force, dryRun, skipInvalid, name, ...choices } = request.query;
      const body = {
        bytes: bytesOf(request),
        contentType: request.headers['content-type'],
        choices,
        skipInvalid,
        name,
      };
      return answer(request, reply, await editor.put(targetOf(request), body));
    },
  );

  route(
    app,
    'GET /collections/:id',
    {
      tag,
      summary: 'A collection, in a form that can be PUT back',
      replies: { 200: replies.collection, 304: null },
    },
    async ({ params: { id }, headers }, reply) => {
      const body = await collectionJson(id);
      const etag = etagOf(body);
      reply.header('etag', etag).header('cache-control', 'no-cache');
      return namesTag(headers['if-none-match'] ?? '', etag)
        ? reply.code(304).send()
        : sendJson(reply, body);
    },
  );

  route(
    app,
    'DELETE /collections/:id',
    {
      tag,
      summary: 'Delete a collection, with its deals, events and share links',
      query: guards,
      replies: { 204: null },
    },
    async (request, reply) =>
      answer(request, reply, await editor.remove(targetOf(request), { kind: 'remove' })),
  );

  route(
    app,
    'POST /collections/:id/videos',
    {
      tag,
      summary: 'Add videos',
      query: guards,
      body: videosBody,
      replies: { 200: replies.collection },
    },
    async (request, reply) =>
      answer(request, reply, await editor.addVideos(targetOf(request), bytesOf(request))),
  );

  route(
    app,
    'DELETE /collections/:id/videos/:videoId',
    {
      tag,
      summary: 'Remove a video that no deal holds',
      params: { id, videoId },
      query: guards,
      replies: { 204: null },
    },
    async (request, reply) =>
      answer(
        request,
        reply,
        await editor.remove(targetOf(request), { kind: 'removeVideo', video: videoIn(request) }),
      ),
  );

  const oneDeal = { tag: 'Deals', params: { id, dealId: id }, query: guards };
  route(
    app,
    'PUT /collections/:id/deals/:dealId',
    {
      ...oneDeal,
      summary: "Create or replace one deal's terms",
      body: dealBody,
      replies: { 200: replies.terms, 201: replies.terms },
    },
    async (request, reply) =>
      answer(
        request,
        reply,
        await editor.putDeal(targetOf(request), request.params.dealId, bytesOf(request)),
      ),
  );

  route(
    app,
    'DELETE /collections/:id/deals/:dealId',
    {
      ...oneDeal,
      summary: 'Remove a deal; its videos stay in the collection',
      replies: { 204: null },
    },
    async (request, reply) =>
      answer(
        request,
        reply,
        await editor.remove(targetOf(request), { kind: 'removeDeal', deal: request.params.dealId }),
      ),
  );
}
