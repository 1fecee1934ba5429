import swagger from '@fastify/swagger';
import Fastify from 'fastify';
import { isNavigation } from '../dashboard/html-replies.js';
import { sendRefusal } from '../dashboard/refusals.js';
import { createBodyReader } from '../platform/http/body.js';
import { missedRoute, problemOf, refuseConnection } from '../platform/http/errors.js';
import { attachFastLane } from '../platform/http/fast-lane.js';
import { describeRoute, withNamedSchemas, withSecurity } from '../platform/http/openapi.js';
import { compileValidator } from '../platform/http/validation.js';
import { SECOND } from '../platform/time.js';
import { version } from '../platform/version.js';
import { laneAnswers } from '../reports/stats-reply.js';
import { guardRoutes } from './guard.js';
import { routes } from './routes.js';

/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { App } from '../platform/http/fastify.js' */
/** @import { Services } from './service.js' */

const COMPILERS = {
  buildValidator: () => compileValidator,
  buildSerializer: () => () => JSON.stringify,
};

/**
 * The HTTP app, not yet listening.
 * @param {Services} services
 */
export async function buildApp(services) {
  const { access, config, log, metrics } = services;
  const { timings, trustProxy } = config;

  /** @type {(error: unknown, request: FastifyRequest, reply: FastifyReply) => void} */
  function refuse(error, request, reply) {
    sendRefusal(reply, problemOf(error, request, log), { asPage: isNavigation(request) });
  }

  // Fastify's own logger is off because it costs a child logger for each request.
  /** @type {App} */
  const app = Fastify({
    return503OnClosing: false,
    trustProxy: Array.isArray(trustProxy)
      ? trustProxy
      : trustProxy > 0 && ((_, hop) => hop < trustProxy),
    requestTimeout: timings.requestMs,
    connectionTimeout: timings.silentConnectionMs,
    keepAliveTimeout: timings.keepAliveMs,
    http: {
      headersTimeout: timings.headersMs,
      connectionsCheckingInterval: timings.requestCheckMs,
    },
    routerOptions: { maxParamLength: 2048 },
    clientErrorHandler: refuseConnection,
    frameworkErrors: refuse,
    // Given here, they keep Fastify from loading its own.
    schemaController: { compilersFactory: /** @type {never} */ (COMPILERS) },
  });

  app.removeAllContentTypeParsers();
  // Fastify remembers the parser of a type that is named, but looks for the wildcard's each time.
  app.addContentTypeParser(['*', 'application/json'], createBodyReader());

  app.setErrorHandler(refuse);
  app.setNotFoundHandler((request, reply) => refuse(missedRoute(request, reply), request, reply));
  guardRoutes(app, access);
  app.addHook('onResponse', (request, { statusCode: status, elapsedTime: ms }, done) => {
    const { method, routeOptions } = request;
    const route = routeOptions.url ?? 'none';
    metrics.request(route === 'none' ? 'any' : method, route, status, ms / SECOND);
    // Only the API's own paths are logged as sent: any other may hold a share link's secret.
    if (config.accessLog)
      log.info(
        { method, url: /^\/(collections|videos)\b/.test(route) ? request.url : route, status, ms },
        'request',
      );
    done();
  });

  await app.register(swagger, {
    openapi: {
      openapi: '3.1.0',
      info: {
        title: 'influencer-stats',
        version,
        description: 'Statistics for influencer campaigns on YouTube, Instagram and TikTok.',
      },
    },
    transform: describeRoute,
    transformObject(made) {
      const document = withNamedSchemas('openapiObject' in made ? made.openapiObject : {});
      return withSecurity(document, access.isKnownToBeOpen);
    },
  });
  for (const plugin of routes) app.register(plugin, services);
  await app.ready();

  const lane = !config.fastLane
    ? null
    : await attachFastLane(app.server, {
        answer: laneAnswers(access, services.stats),
        served(url, { status, once }) {
          metrics.tally[status === 200 ? 'lane200' : 'lane304']++;
          metrics.tally[once ? 'miss' : 'laneHit']++;
          if (config.accessLog) log.info({ method: 'GET', url, status, lane: true }, 'request');
        },
      });
  if (lane && !lane.active)
    log.warn(`The fast lane is off, and Fastify serves everything: ${lane.reason}`);
  return { app, lane };
}
