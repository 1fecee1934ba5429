import { fastifyCookie } from '@fastify/cookie';
import { problemOf, sendProblem } from '../http/errors.js';
import { Problem } from '../problems.js';
import { render } from './render.js';
import { assetRoutes } from './routes/assets.js';
import { dashboardRoutes } from './routes/dashboard.js';
import { sendHtml, wantsPage } from './routes/page.js';
import { sharedReportRoutes } from './routes/shared-report.js';
import { signInRoutes } from './routes/sign-in.js';
import { inPlainWords } from './plain-words.js';

const HEADERS = {
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  'x-content-type-options': 'nosniff',
  'x-robots-tag': 'noindex, nofollow',
  'cache-control': 'no-store',
};

/**
 * Everything that a browser shows. It is a plugin of its own, so the API pays for none of its hooks.
 * @param {import('fastify').FastifyInstance} app
 * @param {{ services: import('../http/app.js').Services, access: import('../http/access.js').Access }} parts
 */
export async function pages(app, { services, access }) {
  /** @param {import('fastify').FastifyRequest} request */
  const isShared = (request) => request.routeOptions.url?.startsWith('/share/');

  app.addHook('onSend', (request, reply, payload, done) => {
    for (const [name, value] of Object.entries(HEADERS))
      if (!reply.hasHeader(name)) reply.header(name, value);
    // With no-referrer a form's Origin is "null", which fails the cross-site check over plain HTTP.
    reply.header('referrer-policy', isShared(request) ? 'no-referrer' : 'same-origin');
    done(null, payload);
  });

  app.setErrorHandler((error, request, reply) => {
    const cause = problemOf(error, request, services.log);
    const open = Boolean(Reflect.get(request.routeOptions.config, 'open'));
    // A client is not told what the operator is: a database's error can name its host.
    const problem =
      open && cause.status >= 500
        ? new Problem(cause.code, 'Try again in a few minutes.', {
            retryAfter: cause.extra.retryAfter,
          })
        : cause;
    if (!wantsPage(request)) return sendProblem(reply, problem);
    if (problem.extra.retryAfter) reply.header('retry-after', problem.extra.retryAfter);
    const frame = { source: null, home: !isShared(request) };
    void sendHtml(reply.code(problem.status), render('error', { ...inPlainWords(problem), frame }));
  });

  // Registering it loads the parser that session.js uses. No hook is needed for that.
  await app.register(fastifyCookie, { hook: false });
  await app.register(assetRoutes);
  dashboardRoutes(app, services);
  sharedReportRoutes(app, services);
  signInRoutes(app, services, access);
}
