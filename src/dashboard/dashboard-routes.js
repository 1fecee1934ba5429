import { fastifyCookie } from '@fastify/cookie';
import { problemOf } from '../platform/http/errors.js';
import { Problem } from '../platform/problems.js';
import { accountRoutes } from './account-routes.js';
import { assetRoutes } from './asset-routes.js';
import { bookingRoutes } from './booking-routes.js';
import { PAGE_HEADERS, wantsPage } from './html-replies.js';
import { managerRoutes } from './manager-routes.js';
import { previewRoutes } from './preview-routes.js';
import { sendRefusal } from './refusals.js';
import { sharedReportRoutes } from './shared-report-routes.js';
import { signInRoutes } from './sign-in-routes.js';
import { welcomeRoutes } from './welcome-routes.js';

/** @import { Access, AuthorOf } from '../access/access.js' */
/** @import { createPeopleCommands } from '../access/people-commands.js' */
/** @import { attemptSignIn, signOut } from '../access/sign-in-commands.js' */
/** @import { Editor } from '../collections/editor.js' */
/** @import { Lookups } from '../estimates/lookups.js' */
/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries, StoreHealth } from '../platform/db/database.js' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { ExportJobs } from '../reports/export-reply.js' */
/** @import { StatsService } from '../reports/stats-service.js' */
/** @import { OrderImporterParts } from '../sales/order-importer.js' */
/** @import { ImporterParts } from '../tracking/past-reading-importer.js' */
/** @import { Status } from '../tracking/status.js' */
/** @import { Source } from '../networks/source.js' */
/** @import { ChartCache } from './chart-cache.js' */

/**
 * @typedef {object} DashboardParts
 * @property {{ source: Source, apiToken: string | null, limits: { dailyQuota: number } }} config
 * @property {Access} access
 * @property {Queries} db
 * @property {Editor} editor
 * @property {ExportJobs & Jobs<typeof import('./views/views.js')> & Jobs<typeof import('../access/guessable.js')>
 *   & ImporterParts['jobs'] & OrderImporterParts['jobs']} jobs
 * @property {Writes<{ attemptSignIn: typeof attemptSignIn, signOut: typeof signOut }
 *   & ReturnType<typeof createPeopleCommands>> & ImporterParts['write'] & OrderImporterParts['write']} write
 * @property {ImporterParts['uploads']} uploads
 * @property {AuthorOf} author
 * @property {StatsService} stats
 * @property {Lookups} lookups
 * @property {ChartCache} charts
 * @property {() => Promise<Status>} loadStatus
 * @property {() => StoreHealth} storeHealth
 * @property {() => number} now
 * @property {import('pino').Logger} log
 */

/**
 * Everything that a browser shows. It is a plugin of its own, so the API pays for none of its hooks.
 * @param {App} app
 * @param {DashboardParts} parts
 */
export async function dashboardRoutes(app, parts) {
  // /openapi.json describes the API alone.
  app.addHook('onRoute', (route) => void (route.schema = { ...route.schema, hide: true }));

  app.addHook('onSend', (request, reply, payload, done) => {
    for (const [name, value] of Object.entries(PAGE_HEADERS))
      if (!reply.hasHeader(name)) reply.header(name, value);
    const isShared = request.routeOptions.url?.startsWith('/share/');
    // With no-referrer a form's Origin is "null", which fails the cross-site check over plain HTTP.
    reply.header('referrer-policy', isShared ? 'no-referrer' : 'same-origin');
    done(null, payload);
  });

  app.setErrorHandler((error, request, reply) => {
    const cause = problemOf(error, request, parts.log);
    const open = request.routeOptions.config.role === 'anyone';
    // A client is not told what the operator is: a database's error can name its host.
    const problem =
      open && cause.status >= 500
        ? new Problem(cause.code, 'Try again in a few minutes.', {
            retryAfter: cause.extra.retryAfter,
          })
        : cause;
    sendRefusal(reply, problem, { asPage: wantsPage(request) });
  });

  // Registering it loads the parser that sessions.js uses. No hook is needed for that.
  await app.register(fastifyCookie, { hook: false });
  for (const routes of [
    accountRoutes,
    assetRoutes,
    bookingRoutes,
    managerRoutes,
    previewRoutes,
    sharedReportRoutes,
    signInRoutes,
    welcomeRoutes,
  ])
    await app.register(routes, parts);
}
