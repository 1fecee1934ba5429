import { readText, smallJson } from '../platform/http/json-body.js';
import { pageSchema, paging, sliceOf } from '../platform/http/paging.js';
import {
  closed,
  dateTime,
  described,
  firstId,
  idText,
  inPath,
  noBody,
  orNull,
  record,
  text,
  timeText,
  yesNo,
} from '../platform/http/schemas.js';
import { TIME_RULE, parseTime } from '../platform/time.js';
import { idFor, newSecret, originOf, repeatableHeaders } from './secrets.js';
import { listShares } from './share-queries.js';
import { hasExpired, showShare } from './shares.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Faults } from '../platform/http/json-body.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { Schema } from '../platform/http/schemas.js' */
/** @import { AuthorOf } from './access.js' */
/** @import { createShareCommands } from './share-commands.js' */
/** @import { Share } from './shares.js' */

const tags = ['Share links'];
const MAX_BODY = 8 * 2 ** 10;
const ofDeal = inPath({ id: firstId, dealId: { ...idText, examples: ['sample-creator'] } });

const shareBody = {
  title: 'ShareInput',
  ...closed({
    label: described(orNull(text), 'Whom it is for. The report does not show it'),
    showCosts: described(yesNo, 'Whether the report holds money; false by default'),
    showSales: described(yesNo, 'Whether it holds orders and revenue; false by default'),
    frozen: described(yesNo, 'Whether it shows the report as it stands now, for good'),
    expiresAt: orNull(timeText),
  }),
  examples: [{ label: 'The client', showCosts: false }],
};
const statementShareBody = {
  title: 'StatementShareInput',
  ...closed({
    label: described(orNull(text), 'For your own list. The statement does not show it'),
    expiresAt: orNull(timeText),
  }),
  examples: [{ label: 'Sent by email' }],
};
const shareFields = {
  id: text,
  label: orNull(text),
  showCosts: yesNo,
  showSales: yesNo,
  frozen: yesNo,
  createdAt: dateTime,
  expiresAt: orNull(dateTime),
  expired: yesNo,
};

/**
 * An empty body stands for the defaults.
 * @param {Schema} schema
 * @param {() => number} now
 */
function settingsBody(schema, now) {
  /**
   * @param {Record<string, unknown>} body
   * @param {Faults} faults
   */
  function interpret({ label, showCosts, showSales, frozen, expiresAt: expiry }, faults) {
    const name = readText('label', label, faults);
    const expiresAt = typeof expiry === 'string' ? parseTime(expiry) : null;
    if (typeof expiry === 'string' && expiresAt === null)
      faults.add('/expiresAt', expiry, `expiresAt ${TIME_RULE}`);
    if (hasExpired({ expiresAt }, now()))
      faults.add('/expiresAt', expiry, 'the expiry must be in the future');
    return {
      label: name,
      showCosts: showCosts ? 1 : 0,
      showSales: showSales ? 1 : 0,
      frozen: frozen ? 1 : 0,
      expiresAt,
    };
  }

  return smallJson(schema, "A share link's settings are", interpret, {
    most: MAX_BODY,
    checkAnyway: interpret,
  });
}

/**
 * @param {App} app
 * @param {object} parts
 * @param {{ publicUrl: string | null }} parts.config
 * @param {Queries} parts.db
 * @param {Writes<ReturnType<typeof createShareCommands>>} parts.write
 * @param {(db: Queries, id: string) => Promise<unknown>} parts.requireCollection
 * @param {(db: Queries, deal: { collectionId: string, id: string }) => Promise<unknown>} parts.requireStanding
 * @param {Jobs<{ freezeReport(request: { id: string, costs: boolean, sales: boolean, now: number }): string }>} parts.jobs
 * @param {{ firstRead(id: string): Promise<unknown> }} parts.stats
 * @param {AuthorOf} parts.author
 * @param {() => number} parts.now
 */
export async function shareRoutes(app, parts) {
  const { config, db, write, requireCollection, requireStanding, jobs, stats, author, now } = parts;
  const newShare = record('NewShare', { ...shareFields, url: text });
  const shareList = pageSchema(record('Share', shareFields));

  /**
   * @param {FastifyRequest} request
   * @param {FastifyReply} reply
   * @param {Omit<Share, 'id' | 'secretHash' | 'createdAt'>} settings
   */
  async function makeShare(request, reply, settings) {
    const { collectionId: id, frozen, showCosts, showSales } = settings;
    if (frozen) await stats.firstRead(id);
    const createdAt = now();
    const { secret, secretHash } = newSecret();
    const share = { ...settings, id: idFor(request), secretHash, createdAt };
    const report = frozen
      ? await jobs.run.freezeReport({
          id,
          costs: showCosts === 1,
          sales: showSales === 1,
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
      body: settingsBody(shareBody, now),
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
      body: settingsBody(statementShareBody, now),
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

  app.delete('/collections/:id/shares/:shareId', {
    config: { role: 'editor' },
    schema: {
      operationId: 'revokeShare',
      tags,
      summary: "Revoke a link to the report, or to a deal's statement",
      params: inPath({ id: firstId, shareId: described(idText, 'The `id` that making it gave') }),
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
