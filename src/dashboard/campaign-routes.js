import { once } from 'node:events';
import { clientGone, sendJson } from '../platform/http/requests.js';
import { idText, inPath, yesNo } from '../platform/http/schemas.js';
import { SECOND } from '../platform/time.js';
import { frameOf } from './frame.js';
import { knownIn, lenient, pageNumber, searchText, sendHtml } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

const TABS = /** @type {const} */ (['overview', 'deals', 'posts', 'creators', 'sales', 'events']);

/** @typedef {(typeof TABS)[number]} Tab */

export const tableParameters = {
  q: searchText,
  all: yesNo,
  ...Object.fromEntries(
    ['videos', 'creators', 'deals', 'results'].flatMap((table) => [
      [table, { type: 'string', maxLength: 30 }],
      [`${table}Page`, pageNumber],
    ]),
  ),
};

/**
 * A page updates itself, so it waits for first readings only briefly.
 * @param {DashboardParts} parts
 * @param {string} id
 */
export function awaitFirstReadings({ stats }, id) {
  return Promise.race([stats.firstRead(id), once(AbortSignal.timeout(SECOND), 'abort')]);
}

/**
 * The tabs of a campaign's page, and the data of its chart.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function campaignRoutes(app, parts) {
  const { jobs, charts, storeHealth, now } = parts;
  const params = inPath({ id: idText });

  for (const tab of TABS) {
    app.get(tab === 'overview' ? '/campaigns/:id' : `/campaigns/:id/${tab}`, {
      config: { role: 'viewer' },
      schema: { params, querystring: lenient(tableParameters) },
      async handler(request, reply) {
        const { id } = request.params;
        await awaitFirstReadings(parts, id);
        const args = {
          id,
          tab,
          query: knownIn(request.query, tableParameters),
          frame: await frameOf(parts, request),
          storeOk: storeHealth() === 'ok',
          now: now(),
        };
        return sendHtml(reply, await jobs.run.campaignPage(args, clientGone(reply)));
      },
    });
  }

  app.get('/campaigns/:id/chart.json', {
    config: { role: 'viewer' },
    schema: { params },
    handler: async (request, reply) =>
      sendJson(reply, await charts.load(request.params.id, clientGone(reply))),
  });
}
