import { dealBody, dealId, storedTerms } from '../deals/deal-schemas.js';
import { namesTag } from '../platform/http/etag.js';
import { isJson } from '../platform/http/json-body.js';
import { pageOf, pageSchema, paging } from '../platform/http/paging.js';
import { bytesOf, charsetOf, clientGone, sendJson, withMember } from '../platform/http/requests.js';
import {
  closed,
  described,
  firstId,
  idText,
  inPath,
  jsonOrSheet,
  noBody,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { badParameter } from '../platform/problems.js';
import { iso } from '../platform/time.js';
import { videoId, videoParameter } from '../videos/video-input.js';
import {
  findPlainContents,
  isSmall,
  listCollections,
  loadContents,
  requireCollection,
} from './collection-queries.js';
import {
  collectionBody,
  collectionSchema,
  outlineSchema,
  strict,
  videosBody,
} from './collection-schemas.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Database } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { EditResult } from './collection-commands.js' */
/** @import { Editor, Target } from './editor.js' */

const tags = ['Collections'];
const params = inPath({ id: firstId });
const dealParams = inPath({ id: firstId, dealId });
const guards = {
  force: described(
    yesNo,
    'Go ahead even if a settled deal, a payment, or a figure that cannot be worked out again, is dropped',
  ),
  dryRun: described(yesNo, 'Store nothing'),
  keepSettled: described(
    yesNo,
    'Refuse to reprice or reopen a settled deal, and give both amounts',
  ),
};
const querystring = closed(guards);

/** @typedef {{ params: { id: string }, headers: FastifyRequest['headers'], caller: FastifyRequest['caller'], query: { force?: boolean, dryRun?: boolean, keepSettled?: boolean } }} WriteRequest */

/** @type {(request: WriteRequest) => Target} */
const targetOf = ({ params, headers, query, caller }) => ({
  id: params.id,
  by: caller.name,
  ifMatch: headers['if-match'],
  ifNoneMatch: headers['if-none-match'],
  force: query.force,
  dryRun: query.dryRun,
  keepSettled: query.keepSettled,
});

/** @type {(request: WriteRequest, reply: FastifyReply, result: EditResult & { report?: string }) => string} */
function answer({ query: { dryRun } }, reply, { created, etag, saved, report, changes, warnings }) {
  if (etag && !dryRun) reply.header('etag', etag);
  reply.code(saved === null ? 204 : created && !dryRun ? 201 : 200);
  if (saved === null) return '';
  if (!report || !changes || !warnings) return sendJson(reply, saved);
  const read = withMember(withMember(report, 'warnings', warnings), 'changes', changes);
  return sendJson(reply, withMember(saved, 'import', read));
}

/**
 * @param {App} app
 * @param {object} parts
 * @param {Database} parts.db
 * @param {Editor} parts.editor
 * @param {Jobs<{ loadContents: typeof loadContents }>} parts.jobs
 * @param {{ campaign: object }} parts.sheetParameters those that say how to read a sheet
 */
export async function collectionRoutes(app, { db, editor, jobs, sheetParameters }) {
  /**
   * @param {string} id
   * @param {FastifyReply} reply
   */
  async function contentsOf(id, reply) {
    const plain = await findPlainContents(db, id);
    if (plain) return plain;
    if (!isSmall(await requireCollection(db, id)))
      return jobs.run.loadContents({ id }, clientGone(reply));
    return db.snapshot((reader) => loadContents(reader, { id }));
  }

  app.get('/collections', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listCollections',
      tags,
      summary: 'The collections, by id',
      querystring: closed({ after: idText, limit: paging.limit }),
      response: { 200: pageSchema(outlineSchema) },
    },
    async handler({ query: { after = '', limit } }) {
      const rows = await listCollections(db, after, limit + 1);
      const shown = rows.map(({ id, name, videoCount, updatedAt, client, archived }) => ({
        id,
        name,
        videoCount,
        updatedAt: iso(updatedAt),
        client,
        archived: archived === 1,
      }));
      return pageOf(shown, limit, (last) => last.id);
    },
  });

  app.put('/collections/:id', {
    config: { role: 'editor' },
    schema: {
      operationId: 'putCollection',
      tags,
      summary: 'Create or replace a collection, from JSON or a sheet',
      params,
      querystring: closed({
        ...guards,
        skipInvalid: described(
          yesNo,
          "Skip a sheet's rows that cannot be read, and keep their stored deals",
        ),
        strict,
        name: described(text, "The collection's name, when the body is a sheet"),
        ...sheetParameters.campaign,
      }),
      body: jsonOrSheet(collectionBody),
      response: { 200: collectionSchema, 201: collectionSchema },
    },
    async handler(request, reply) {
      const [target, bytes] = [targetOf(request), bytesOf(request)];
      if (!isJson(bytes, request.headers['content-type'])) {
        const { force, dryRun, keepSettled, skipInvalid, strict, name, ...choices } = request.query;
        const sheet = { bytes, choices, skipInvalid, strict, name, charset: charsetOf(request) };
        return answer(request, reply, await editor.putSheet(target, sheet, clientGone(reply)));
      }
      const { name } = request.query;
      if (name !== undefined)
        throw badParameter('?name', name, 'with JSON, the name goes in the body');
      return answer(request, reply, await editor.put(target, bytes));
    },
  });

  app.get('/collections/:id', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getCollection',
      tags,
      summary: 'A collection, in a form that can be PUT back',
      params,
      response: { 200: collectionSchema, 304: noBody },
    },
    async handler({ params: { id }, headers }, reply) {
      const { etag, json } = await contentsOf(id, reply);
      reply
        .header('etag', etag)
        .header('cache-control', reply.getHeader('cache-control') ?? 'no-cache');
      return namesTag(headers['if-none-match'] ?? '', etag)
        ? reply.code(304).send()
        : sendJson(reply, json);
    },
  });

  app.delete('/collections/:id', {
    config: { role: 'editor' },
    schema: {
      operationId: 'deleteCollection',
      tags,
      summary: 'Delete a collection, with its deals, events and share links',
      params,
      querystring,
      response: { 204: noBody },
    },
    handler: async (request, reply) =>
      answer(request, reply, await editor.remove(targetOf(request), { kind: 'remove' })),
  });

  app.post('/collections/:id/videos', {
    config: { role: 'editor' },
    schema: {
      operationId: 'addVideos',
      tags,
      summary: 'Add videos',
      params,
      querystring,
      body: videosBody,
      response: { 200: collectionSchema },
    },
    handler: async (request, reply) =>
      answer(request, reply, await editor.addVideos(targetOf(request), bytesOf(request))),
  });

  app.delete('/collections/:id/videos/:videoId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'removeVideo',
      tags,
      summary: 'Remove a video that no deal holds, or one that was found for a deal',
      params: inPath({ id: firstId, videoId }),
      querystring,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const video = videoParameter(request.params.videoId);
      const result = await editor.remove(targetOf(request), { kind: 'removeVideo', video });
      return answer(request, reply, result);
    },
  });

  app.put('/collections/:id/deals/:dealId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'putDeal',
      tags: ['Deals'],
      summary: "Create or replace one deal's terms",
      params: dealParams,
      querystring,
      body: dealBody,
      response: { 200: storedTerms, 201: storedTerms },
    },
    async handler(request, reply) {
      const result = await editor.putDeal(
        targetOf(request),
        request.params.dealId,
        bytesOf(request),
      );
      return answer(request, reply, result);
    },
  });

  app.delete('/collections/:id/deals/:dealId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'deleteDeal',
      tags: ['Deals'],
      summary: 'Remove a deal; its videos stay in the collection',
      params: dealParams,
      querystring,
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const deal = request.params.dealId;
      const result = await editor.remove(targetOf(request), { kind: 'removeDeal', deal });
      return answer(request, reply, result);
    },
  });
}
