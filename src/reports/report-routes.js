import { pageSchema, paging } from '../platform/http/paging.js';
import { clientGone, sendJson } from '../platform/http/requests.js';
import {
  closed,
  described,
  fileOf,
  firstId,
  inPath,
  noBody,
  orNull,
  text,
  yesNo,
} from '../platform/http/schemas.js';
import { EXPORT_FORMATS, EXPORT_TYPES, sendExport } from './export-reply.js';
import { creatorSchema, dealSchema, statsSchema, videoSchema } from './report-schemas.js';
import { asHit, asMiss } from './stats-reply.js';

/** @import { FastifyReply } from 'fastify' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Prepared } from '../platform/http/wire.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Metrics } from '../platform/telemetry/metrics.js' */
/** @import { ExportJobs } from './export-reply.js' */
/** @import { StatsService } from './stats-service.js' */

export const STATS_ROUTE = '/collections/:id/stats';

const params = inPath({ id: firstId });

const LISTS = /** @type {const} */ ([
  {
    path: 'videos',
    job: 'videosPage',
    operationId: 'listVideos',
    tags: ['Stats'],
    summary: 'Each video, with its views at days 1, 7, 14 and 30',
    response: { 200: pageSchema(videoSchema) },
  },
  {
    path: 'creators',
    job: 'creatorsPage',
    operationId: 'listCreators',
    tags: ['Stats'],
    summary: 'Totals by creator',
    response: { 200: pageSchema(creatorSchema) },
  },
  {
    path: 'deals',
    job: 'dealsPage',
    operationId: 'listDeals',
    tags: ['Deals'],
    summary: 'What each deal delivered and what is owed',
    response: { 200: pageSchema(dealSchema, { currency: orNull(text) }) },
  },
]);

/** @type {(reply: FastifyReply, prepared: Prepared) => void} a session's `no-store` stays */
const send = (reply, { status, headers, body }) =>
  void reply
    .code(status)
    .headers({ ...headers, ...reply.getHeaders() })
    .send(status === 200 ? body : undefined);

/**
 * @param {App} app
 * @param {object} parts
 * @param {StatsService} parts.stats
 * @param {Metrics} parts.metrics
 * @param {ExportJobs & Jobs<Pick<typeof import('./lists.js'), (typeof LISTS)[number]['job']>>} parts.jobs
 * @param {() => number} parts.now
 */
export async function reportRoutes(app, { stats, metrics, jobs, now }) {
  app.get(STATS_ROUTE, {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getStats',
      tags: ['Stats'],
      summary: "A collection's totals",
      params,
      response: { 200: statsSchema, 304: noBody },
    },
    handler({ params: { id }, headers }, reply) {
      const cached = stats.cached(id);
      metrics.tally[cached ? 'hit' : 'miss']++;
      if (cached) return send(reply, asHit(cached, headers['if-none-match']));
      stats.load(id).then(
        (loaded) => send(reply, asMiss(loaded, headers['if-none-match'])),
        (error) => reply.send(error),
      );
    },
  });

  for (const { path, job, ...description } of LISTS) {
    app.get(`/collections/:id/${path}`, {
      config: { role: 'viewer' },
      schema: { ...description, params, querystring: closed(paging) },
      async handler({ params: { id }, query }, reply) {
        await stats.firstRead(id);
        return sendJson(
          reply,
          await jobs.json[job]({ id, ...query, now: now() }, clientGone(reply)),
        );
      },
    });
  }

  for (const format of EXPORT_FORMATS) {
    app.get(`/collections/:id/report.${format}`, {
      config: { role: 'viewer' },
      schema: {
        operationId: format === 'csv' ? 'exportCsv' : 'exportXlsx',
        tags: ['Deals'],
        summary: `The report as ${format.toUpperCase()}`,
        params,
        querystring: closed({ costs: described(yesNo, 'false leaves the money out') }),
        response: { 200: fileOf(EXPORT_TYPES[format]) },
      },
      async handler({ params: { id }, query: { costs = true } }, reply) {
        await stats.firstRead(id);
        return sendExport(reply, jobs, { id, format, audience: 'team', costs, now: now() });
      },
    });
  }
}
