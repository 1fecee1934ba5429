import * as replies from '../reply-schemas.js';
import { flag, paging } from '../request-schemas.js';
import { asHit, asMiss } from '../stats-reply.js';
import { XLSX, fileOf, route, sendJson } from './route.js';

/** @type {(reply: import('fastify').FastifyReply, prepared: import('../fast-lane.js').Prepared) => void} */
const send = (reply, { status, headers, body }) =>
  void reply
    .code(status)
    .headers(headers)
    .send(status === 200 ? body : undefined);

/** @type {import('./route.js').Routes} */
export function statsRoutes(app, { stats, metrics, runJob, now }) {
  route(
    app,
    'GET /collections/:id/stats',
    { tag: 'Stats', summary: "A collection's totals", replies: { 200: replies.stats, 304: null } },
    ({ params, headers }, reply) => {
      const cached = stats.cached(params.id);
      metrics.tally[cached ? 'hit' : 'miss']++;
      if (cached) return send(reply, asHit(cached, headers['if-none-match']));
      stats.load(params.id).then(
        (loaded) => send(reply, asMiss(loaded, headers['if-none-match'])),
        (error) => reply.send(error),
      );
    },
  );

  for (const [list, tag, summary, page] of /** @type {const} */ ([
    [
      'videos',
      'Stats',
      'Each video, with its views at days 1, 7, 14 and 30',
      replies.page(replies.video),
    ],
    ['creators', 'Stats', 'Totals by creator', replies.page(replies.creator)],
    [
      'deals',
      'Deals',
      'What each deal delivered and what is owed',
      replies.page(replies.deal, { currency: replies.orNull(replies.text) }),
    ],
  ])) {
    route(
      app,
      `GET /collections/:id/${list}`,
      { tag, summary, query: paging, replies: { 200: page } },
      async ({ params: { id }, query }, reply) => {
        await stats.firstRead(id);
        return sendJson(
          reply,
          await runJob(`${list}Page`, { id, after: query.after, limit: query.limit, now: now() }),
        );
      },
    );
  }

  for (const [format, type] of /** @type {const} */ ([
    ['csv', 'text/csv'],
    ['xlsx', XLSX],
  ])) {
    route(
      app,
      `GET /collections/:id/report.${format}`,
      {
        tag: 'Deals',
        summary: `The report as ${format.toUpperCase()}`,
        query: { costs: flag('false leaves the money out') },
        replies: { 200: fileOf(type) },
      },
      async ({ params: { id }, query }, reply) => {
        await stats.firstRead(id);
        const bytes = await runJob('export', {
          id,
          format,
          costs: query.costs ?? true,
          now: now(),
        });
        reply.header('content-disposition', `attachment; filename="${id}.${format}"`);
        reply.type(format === 'csv' ? `${type}; charset=utf-8` : type);
        return Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
      },
    );
  }
}
