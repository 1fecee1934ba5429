import swagger from '@fastify/swagger';
import swaggerUi from '@fastify/swagger-ui';
import { Ajv } from 'ajv';
import Fastify from 'fastify';
import { SECOND } from '../campaign/time.js';
import { version } from '../version.js';
import { pages } from '../web/pages.js';
import { wantsPage } from '../web/routes/page.js';
import { createAccess } from './access.js';
import { createBodyReader } from './body.js';
import { noSuchRoute, problemOf, refuseConnection, sendProblem } from './errors.js';
import { attachFastLane } from './fast-lane.js';
import { collectionRoutes } from './routes/collections.js';
import { operationRoutes } from './routes/operations.js';
import { shareRoutes } from './routes/shares.js';
import { statsRoutes } from './routes/stats.js';
import { timeRoutes } from './routes/time.js';
import { laneAnswers } from './stats-reply.js';

/**
 * What routes and pages work with.
 * @typedef {object} Services
 * @property {import('../config.js').Config} config
 * @property {import('../store/database.js').Database} db for small indexed reads only
 * @property {import('../job-pool.js').RunJob} runJob
 * @property {import('../write-commands.js').Write} write
 * @property {ReturnType<typeof import('./editor.js').createEditor>} editor
 * @property {import('../stats/service.js').StatsService} stats
 * @property {import('../telemetry/metrics.js').Metrics} metrics
 * @property {() => Promise<string>} scrape
 * @property {() => import('../stats/service.js').StoreHealth} storeHealth
 * @property {() => number} now
 * @property {import('pino').Logger} log
 */

/**
 * The HTTP app, not yet listening.
 * @param {Services} services
 */
export async function buildApp(services) {
  const { config, log, metrics } = services;
  const access = createAccess(config, services.now);

  // Fastify's own logger is off because it costs a child logger for each request.
  const app = Fastify({
    return503OnClosing: false,
    requestTimeout: 60 * SECOND,
    connectionTimeout: 90 * SECOND,
    keepAliveTimeout: 72 * SECOND,
    http: { headersTimeout: 10 * SECOND, connectionsCheckingInterval: 2 * SECOND },
    routerOptions: { maxParamLength: 2048 },
    clientErrorHandler: refuseConnection,
    frameworkErrors: (error, request, reply) => sendProblem(reply, problemOf(error, request, log)),
  });

  // Bodies arrive as bytes and are checked in uploads.js, off the event loop when they are large.
  const ajv = new Ajv({ coerceTypes: true, useDefaults: true, allErrors: true });
  app.setValidatorCompiler(({ schema, httpPart }) => {
    if (httpPart === 'body') return () => true;
    const validate = ajv.compile(schema);
    // Ajv turns "Infinity" into a number without checking the result, which a second pass does.
    return (values) => (validate(values) && validate(values)) || { error: validate.errors ?? [] };
  });
  app.setSerializerCompiler(() => JSON.stringify);
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', createBodyReader());

  app.setErrorHandler((error, request, reply) =>
    sendProblem(reply, problemOf(error, request, log)),
  );
  app.setNotFoundHandler((request, reply) => sendProblem(reply, noSuchRoute(request)));
  app.addHook('onRequest', (request, reply, done) => {
    const open = Boolean(Reflect.get(request.routeOptions.config, 'open'));
    const refusal = access.refusalOf(request, open);
    if (refusal?.code === 'unauthorized' && request.method === 'GET' && wantsPage(request))
      void reply.redirect(`/sign-in?${new URLSearchParams({ next: request.url })}`, 303);
    else done(refusal);
  });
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
        description: 'YouTube statistics for influencer campaigns.',
      },
      components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
      security: config.apiToken ? [{ token: [] }] : [],
    },
  });
  await app.register(swaggerUi, {
    routePrefix: '/docs',
    staticCSP: true,
    // That directive would leave the page blank over plain HTTP, anywhere but on localhost.
    transformStaticCSP: (policy) => policy.replace(' upgrade-insecure-requests;', ''),
    theme: { title: 'influencer-stats API' },
  });
  for (const routes of [collectionRoutes, statsRoutes, timeRoutes, shareRoutes, operationRoutes])
    routes(app, services);
  await app.register(pages, { services, access });
  await app.ready();

  const lane = !config.fastLane
    ? null
    : await attachFastLane(app.server, {
        answer: laneAnswers(access, services.stats),
        served(url, { status }) {
          if (status === 200) metrics.tally.lane200++;
          else metrics.tally.lane304++;
          if (config.accessLog) log.info({ method: 'GET', url, status, lane: true }, 'request');
        },
      });
  if (lane && !lane.active)
    log.warn(`The fast lane is off, and Fastify serves everything: ${lane.reason}`);
  return { app, lane };
}
