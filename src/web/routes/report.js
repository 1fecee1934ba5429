import { once } from 'node:events';
import { SECOND } from '../../campaign/time.js';
import { sendJson } from '../../http/routes/route.js';
import { page, sendHtml, viewsThrough } from './page.js';

/** @import { Request } from '../../http/routes/route.js' */

export const searchText = { type: 'string', maxLength: 300 };

const query = {
  q: searchText,
  all: { type: 'boolean' },
  ...Object.fromEntries(
    ['videos', 'creators', 'deals'].flatMap((table) => [
      [table, { type: 'string', maxLength: 30 }],
      [`${table}Page`, { type: 'integer', minimum: 1, maximum: 1e6 }],
    ]),
  ),
};

/**
 * A campaign's page and the data of its chart, for its manager or for a client.
 * @param {import('fastify').FastifyInstance} app
 * @param {import('../../http/app.js').Services} services
 * @param {object} where
 * @param {`/${string}`} where.path
 * @param {{ open?: boolean, params?: Record<string, object> }} where.description
 * @param {(request: Request) => Promise<import('../views/campaign.js').Reader>} where.readerOf
 */
export function reportRoutes(app, services, { path, description, readerOf }) {
  const { runJob, stats, storeHealth, now } = services;
  const view = viewsThrough(runJob);

  page(app, `GET ${path}`, { ...description, query }, async (request, reply) => {
    const reader = await readerOf(request);
    // The page updates itself, so it waits for first readings only briefly.
    await Promise.race([stats.firstRead(reader.id), once(AbortSignal.timeout(SECOND), 'abort')]);
    const known = Object.entries(request.query).filter(([name]) => Object.hasOwn(query, name));
    const args = { query: Object.fromEntries(known), storeOk: storeHealth() === 'ok', now: now() };
    return sendHtml(reply, await view('campaign', { ...reader, ...args }));
  });

  page(app, `GET ${path}/chart.json`, description, async (request, reply) =>
    sendJson(reply, await view('chart', { id: (await readerOf(request)).id, now: now() })),
  );
}
