import { pageSchema, paging, sliceOf } from '../platform/http/paging.js';
import {
  closed,
  described,
  firstId,
  idText,
  inPath,
  noBody,
  record,
  text,
} from '../platform/http/schemas.js';
import { idFor, newSecret, originOf, repeatableHeaders } from './secrets.js';
import { noteBody, reportSettings, shareFields, statementSettings } from './share-input.js';
import { listShares } from './share-queries.js';
import { readerOfShare, showShare } from './shares.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { AuthorOf } from './access.js' */
/** @import { createShareCommands } from './share-commands.js' */
/** @import { Share } from './shares.js' */

const tags = ['Share links'];
const ofDeal = inPath({ id: firstId, dealId: { ...idText, examples: ['sample-creator'] } });
const ofShare = inPath({ id: firstId, shareId: described(idText, 'The `id` that making it gave') });

/**
 * @param {App} app
 * @param {object} parts
 * @param {{ publicUrl: string | null }} parts.config
 * @param {Queries} parts.db
 * @param {Writes<ReturnType<typeof createShareCommands>>} parts.write
 * @param {(db: Queries, id: string) => Promise<unknown>} parts.requireCollection
 * @param {(db: Queries, deal: { collectionId: string, id: string }) => Promise<unknown>} parts.requireStanding
 * @param {Jobs<{ freezeReport(request: ReturnType<typeof readerOfShare>
 *   & { id: string, note: string | null, requireFresh: boolean, now: number }): string }>} parts.jobs
 * @param {{ firstRead(id: string): Promise<unknown> }} parts.stats
 * @param {AuthorOf} parts.author
 * @param {() => number} parts.now
 */
export async function shareRoutes(app, parts) {
  const { config, db, write, requireCollection, requireStanding, jobs, stats, author, now } = parts;
  const newShare = record('NewShare', { ...shareFields, url: text });
  const shareSchema = record('Share', shareFields);
  const shareList = pageSchema(shareSchema);

  /**
   * @param {FastifyRequest} request
   * @param {FastifyReply} reply
   * @param {Omit<Share, 'id' | 'secretHash' | 'createdAt'> & { requireFresh: boolean }} settings
   */
  async function makeShare(request, reply, { requireFresh, ...settings }) {
    const { collectionId: id, frozen, note } = settings;
    if (frozen) await stats.firstRead(id);
    const createdAt = now();
    const { secret, secretHash } = newSecret();
    const share = { ...settings, id: idFor(request), secretHash, createdAt };
    const report = frozen
      ? await jobs.run.freezeReport({
          ...readerOfShare(share),
          id,
          note,
          requireFresh,
          now: createdAt,
        })
      : undefined;
    await write.addShare({ share, report, ...author(request) });
    reply.code(201).header('cache-control', 'no-store');
    return {
      ...showShare(share, createdAt),
      url: `${originOf(config, request)}/share/${secret}${share.dealId ? '/statement' : ''}`,
    };
  }

  /** @type {(collectionId: string, dealId: string | null, query: Paging) => Promise<object>} */
  async function sharesPage(collectionId, dealId, query) {
    await requireCollection(db, collectionId);
    if (dealId) await requireStanding(db, { collectionId, id: dealId });
    const shares = await listShares(db, collectionId, dealId);
    return sliceOf(
      shares.map((share) => showShare(share, now())),
      query,
    );
  }

  app.post('/collections/:id/shares', {
    config: { role: 'editor' },
    schema: {
      operationId: 'createShare',
      tags,
      summary: 'Make a link to a read-only report. Only this reply holds its URL',
      params: inPath({ id: firstId }),
      querystring: closed({}),
      headers: repeatableHeaders,
      body: reportSettings(now),
      response: { 201: newShare },
    },
    handler: (request, reply) =>
      makeShare(request, reply, { ...request.body, collectionId: request.params.id, dealId: null }),
  });

  app.post('/collections/:id/deals/:dealId/shares', {
    config: { role: 'editor' },
    schema: {
      operationId: 'createStatementShare',
      tags,
      summary: "Make the creator's link to a deal's statement. Only this reply holds its URL",
      params: ofDeal,
      querystring: closed({}),
      headers: repeatableHeaders,
      body: statementSettings(now),
      response: { 201: newShare },
    },
    handler(request, reply) {
      const { id: collectionId, dealId } = request.params;
      return makeShare(request, reply, { ...request.body, showCosts: 1, collectionId, dealId });
    },
  });

  app.get('/collections/:id/deals/:dealId/shares', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listStatementShares',
      tags,
      summary: "The links to a deal's statement, oldest first, without their URLs",
      params: ofDeal,
      querystring: closed(paging),
      response: { 200: shareList },
    },
    handler: ({ params, query }) => sharesPage(params.id, params.dealId, query),
  });

  app.get('/collections/:id/shares', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'listShares',
      tags,
      summary: 'The share links, oldest first, without their URLs',
      params: inPath({ id: firstId }),
      querystring: closed(paging),
      response: { 200: shareList },
    },
    handler: ({ params, query }) => sharesPage(params.id, null, query),
  });

  app.patch('/collections/:id/shares/:shareId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'changeShareNote',
      tags,
      summary: 'Change the note that a live report opens with',
      params: ofShare,
      querystring: closed({}),
      body: noteBody,
      response: { 200: shareSchema },
    },
    async handler(request) {
      const { id: collectionId, shareId: id } = request.params;
      const change = { id, collectionId, note: request.body.note, ...author(request) };
      return showShare(await write.changeShareNote(change), now());
    },
  });

  app.delete('/collections/:id/shares/:shareId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'revokeShare',
      tags,
      summary: "Revoke a link to the report, or to a deal's statement",
      params: ofShare,
      querystring: closed({}),
      response: { 204: noBody },
    },
    async handler(request, reply) {
      const { id: collectionId, shareId: id } = request.params;
      await write.revokeShare({ id, collectionId, ...author(request) });
      return reply.code(204).send();
    },
  });
}
