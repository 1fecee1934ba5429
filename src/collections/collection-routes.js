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
import { detailsPatch, readVideos } from './collection-input.js';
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
import { consentParameters, editIn, sendSaved } from './edit-requests.js';

/** @import { FastifyReply } from 'fastify' */
/** @import { AuthorOf } from '../access/access.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Database } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Uploads } from '../platform/http/uploads.js' */
/** @import { readDeal } from './collection-input.js' */
/** @import { editCommands } from './edit-commands.js' */
/** @import { Editor } from './editor.js' */
/** @import { loadDealWithTag } from './one-deal-commands.js' */

/**
 * @typedef {object} EditParts
 * @property {Database} db
 * @property {Uploads} uploads
 * @property {Jobs<{ loadContents: typeof loadContents, loadDealWithTag: typeof loadDealWithTag,
 *   readVideos: typeof readVideos, readDeal: typeof readDeal }>} jobs
 * @property {Writes<typeof editCommands>} write
 * @property {AuthorOf} author
 */

const tags = ['Collections'];
const params = inPath({ id: firstId });
const querystring = closed(consentParameters);

/**
 * @param {App} app
 * @param {EditParts & { editor: Editor, sheetParameters: { campaign: object } }} parts
 */
export async function collectionRoutes(app, parts) {
  const { db, uploads, jobs, write, author, editor, sheetParameters } = parts;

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
        ...consentParameters,
        skipInvalid: described(
          yesNo,
          "Skip a sheet's rows that cannot be read, and keep their stored deals",
        ),
        strict,
        name: described(text, "The collection's name, when the body is a sheet"),
        client: described(text, "The collection's client, when the body is a sheet"),
        ...sheetParameters.campaign,
      }),
      body: jsonOrSheet(collectionBody),
      response: { 200: collectionSchema, 201: collectionSchema },
    },
    async handler(request, reply) {
      const edit = editIn(request, author(request));
      const bytes = bytesOf(request);
      if (isJson(bytes, request.headers['content-type'])) {
        for (const detail of /** @type {const} */ (['name', 'client'])) {
          const value = request.query[detail];
          if (value !== undefined)
            throw badParameter(`?${detail}`, value, `with JSON, the ${detail} goes in the body`);
        }
        return sendSaved(request, reply, await editor.put(edit, bytes));
      }
      const {
        force,
        dryRun,
        keepSettled,
        skipInvalid,
        strict = true,
        name,
        client,
        ...choices
      } = request.query;
      const sheet = { bytes, choices, skipInvalid, strict, charset: charsetOf(request) };
      const saved = await editor.putSheet({ ...edit, name, client }, sheet, clientGone(reply));
      return sendSaved(request, reply, {
        ...saved,
        json: withMember(String(saved.json), 'import', saved.report),
      });
    },
  });

  app.patch('/collections/:id', {
    config: { role: 'editor' },
    schema: {
      operationId: 'patchCollection',
      tags,
      summary: "Change some of a collection's details. null clears one",
      params,
      querystring,
      body: detailsPatch,
      response: { 200: collectionSchema },
    },
    async handler(request, reply) {
      const edit = editIn(request, author(request));
      const saved = await editor.apply({ ...request.body, ...edit, mustExist: true });
      return sendSaved(request, reply, saved);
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
    async handler(request, reply) {
      await editor.apply({ ...editIn(request, author(request)), remove: true });
      return reply.code(204).send();
    },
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
    async handler(request, reply) {
      const videos = await uploads.json(
        { bytes: bytesOf(request) },
        readVideos,
        jobs.run.readVideos,
      );
      const saved = await write.addVideos({ ...editIn(request, author(request)), videos });
      return sendSaved(request, reply, saved);
    },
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
      const saved = await write.removeVideo({ ...editIn(request, author(request)), video });
      return sendSaved(request, reply, saved);
    },
  });
}
