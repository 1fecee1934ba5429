import Fastify from 'fastify';
import { lazy } from '../platform/lazy.js';

/** @import { App } from '../platform/http/fastify.js' */

/** @param {App} api */
async function buildDocs(api) {
  const docs = Fastify();
  const specification = { document: /** @type {never} */ (api.swagger()) };
  await docs.register(import('@fastify/swagger'), { mode: 'static', specification });
  await docs.register(import('@fastify/swagger-ui'), {
    routePrefix: '/docs',
    staticCSP: true,
    // That directive would leave the page blank over plain HTTP, anywhere but on localhost.
    transformStaticCSP: (/** @type {string} */ policy) =>
      policy.replace(' upgrade-insecure-requests;', ''),
    theme: { title: 'influencer-stats API' },
  });
  return { docs };
}

/**
 * Swagger UI would slow every worker's start, so it is an app of its own, built at the first visit.
 * @param {App} app
 */
export async function docsRoutes(app) {
  const built = lazy(() => buildDocs(app));
  for (const path of ['/docs', '/docs/*']) {
    app.get(path, {
      config: { role: 'viewer' },
      schema: { hide: true },
      async handler({ url, headers }, reply) {
        const answer = await (await built()).docs.inject({ url, headers });
        if (answer.statusCode >= 500) throw new Error(`Swagger UI failed: ${answer.body}`);
        if (answer.statusCode >= 400) return reply.callNotFound();
        const { connection, date, ...own } = answer.headers;
        return reply.code(answer.statusCode).headers(own).send(answer.rawPayload);
      },
    });
  }
}
