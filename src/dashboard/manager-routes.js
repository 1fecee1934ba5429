import { FLAG_CODES } from '../deals/flags.js';
import { OTHER_NETWORKS } from '../networks/networks.js';
import { clientGone } from '../platform/http/requests.js';
import { closed, idText, yesNo } from '../platform/http/schemas.js';
import { creatorFilters } from '../reports/all-creators-routes.js';
import { dealFilters } from '../reports/all-deals-routes.js';
import { campaignRoutes } from './campaign-routes.js';
import { frameOf } from './frame.js';
import { knownIn, lenient, pageNumber, searchText, sendHtml } from './html-replies.js';
import { render } from './render.js';

/** @import { Role } from '../access/roles.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { DashboardParts } from './dashboard-routes.js' */

const params = closed({ id: idText, dealId: idText });
const [client, page] = [{ ...dealFilters.client, minLength: 0 }, pageNumber];
const sort = { type: 'string', maxLength: 30 };
const day = { type: 'string', maxLength: 10 };
const listQuery = { q: searchText, archived: yesNo, attention: yesNo, sort, client, page };

/**
 * Each page that a job makes: its path, the role that it needs, the job and its query.
 * @type {[string, Role, keyof typeof import('./views/views.js'), Record<string, object>?][]}
 */
const PAGES = [
  [
    '/',
    'viewer',
    'homePage',
    { client, page, flag: { enum: ['', ...FLAG_CODES] }, campaign: idText },
  ],
  ['/campaigns', 'viewer', 'campaignList', listQuery],
  ['/creator', 'viewer', 'creatorList', { ...creatorFilters, client, page }],
  ['/creator/:id', 'viewer', 'creatorPage', { page, merge: searchText }],
  ['/counts', 'viewer', 'countsPage', { campaign: idText, page }],
  [
    '/payables',
    'viewer',
    'payablesPage',
    { by: day, client, creator: idText, page, lookPage: page },
  ],
  ['/payables/runs', 'viewer', 'runList', { page }],
  ['/payables/runs/:id', 'viewer', 'runPage'],
  [
    '/payables/paid',
    'viewer',
    'paymentList',
    { from: day, to: day, client, creator: idText, page },
  ],
  ['/payables/settings', 'editor', 'payoutSettingsForm', { run: idText }],
  ['/campaigns/:id/deals/:dealId/statement', 'viewer', 'statementPage'],
  ['/campaigns/:id/deals/:dealId/for-creator', 'viewer', 'creatorsStatement'],
  ['/new', 'editor', 'newCampaignForm'],
  ['/campaigns/:id/edit', 'editor', 'editForm'],
  ['/campaigns/:id/new-deal', 'editor', 'dealForm'],
  ['/campaigns/:id/deals/:dealId', 'editor', 'dealForm'],
  ['/campaigns/:id/links', 'editor', 'sharesPage'],
  ['/campaigns/:id/readings', 'editor', 'readingsForm', { page }],
  ['/campaigns/:id/orders', 'editor', 'ordersForm'],
  ['/branding', 'editor', 'brandForm'],
  ['/team', 'admin', 'teamPage'],
];

/**
 * The team's pages. None of them writes: their scripts call the API.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function managerRoutes(app, parts) {
  const { jobs, loadStatus, now } = parts;

  for (const [path, role, view, query = {}] of PAGES) {
    app.get(path, {
      config: { role },
      schema: { params, querystring: lenient(query) },
      async handler(request, reply) {
        const frame = await frameOf(parts, request);
        const args = { ...knownIn(request.query, query), ...request.params, frame, now: now() };
        const html = await jobs.run[view](/** @type {never} */ (args), clientGone(reply));
        return sendHtml(reply, String(html));
      },
    });
  }

  app.get('/service', { config: { role: 'viewer' } }, async (request, reply) => {
    const frame = await frameOf(parts, request);
    return sendHtml(
      reply,
      render('status', { ...(await loadStatus()), otherNetworks: OTHER_NETWORKS, frame }),
    );
  });

  await app.register(campaignRoutes, parts);
}
