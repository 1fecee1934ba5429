import { once } from 'node:events';
import { clientGone, sendJson } from '../platform/http/requests.js';
import { closed, idText, text, yesNo } from '../platform/http/schemas.js';
import { SECOND } from '../platform/time.js';
import { frameOf } from './frame.js';
import { lenient, pageNumber, searchText, sendHtml } from './html-replies.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */
/** @import { Visit } from './views/campaign.js' */
/** @import { TableQuery } from './views/tables.js' */

const tableParameters = {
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
 * A campaign's page and the data of its chart, for its manager or for a client.
 * @param {App} app
 * @param {DashboardParts} parts
 * @param {object} where
 * @param {string} where.path whose parameter is `:id` or `:secret`
 * @param {'anyone' | 'viewer'} where.role
 * @param {(params: { id?: string, secret?: string }) => Promise<Visit>} where.visitOf
 */
export function addCampaignRoutes(app, parts, { path, role, visitOf }) {
  const { config, jobs, stats, charts, storeHealth, now } = parts;
  const params = closed({ id: idText, secret: text });

  app.get(path, {
    config: { role },
    schema: { params, querystring: lenient(tableParameters) },
    async handler(request, reply) {
      const visit = await visitOf(request.params);
      // The page updates itself, so it waits for first readings only briefly.
      if (!visit.frozen)
        await Promise.race([stats.firstRead(visit.id), once(AbortSignal.timeout(SECOND), 'abort')]);
      const known = Object.entries(request.query).filter(([name]) =>
        Object.hasOwn(tableParameters, name),
      );
      const args = {
        query: /** @type {TableQuery} */ (Object.fromEntries(known)),
        frame:
          visit.audience === 'client' ? { source: config.source } : await frameOf(parts, request),
        storeOk: storeHealth() === 'ok',
        now: now(),
      };
      return sendHtml(reply, await jobs.run.campaignPage({ ...visit, ...args }, clientGone(reply)));
    },
  });

  app.get(`${path}/chart.json`, {
    config: { role },
    schema: { params },
    async handler(request, reply) {
      const { id, frozen } = await visitOf(request.params);
      const unwanted = clientGone(reply);
      const json = frozen ? jobs.json.frozenChart({ frozen }, unwanted) : charts.load(id, unwanted);
      return sendJson(reply, await json);
    },
  });
}
