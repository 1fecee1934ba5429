/** @import { FastifyReply, FastifyRequest } from 'fastify' */
/** @import { Views } from '../views/views.js' */

/** Whether a browser is navigating, as opposed to a program or a page's script. @param {Pick<FastifyRequest, 'headers'>} request */
export const wantsPage = ({ headers }) => headers.accept?.includes('text/html') ?? false;

/** @type {(reply: FastifyReply, html: string) => FastifyReply} */
export const sendHtml = (reply, html) => reply.type('text/html; charset=utf-8').send(html);

/**
 * Adds a route that /openapi.json leaves out. Unlike the API it ignores parameters that it does not
 * know, since mail and chat tools add their own to links.
 * @param {import('fastify').FastifyInstance} app
 * @param {`${'GET' | 'POST'} /${string}`} line
 * @param {{ open?: boolean, params?: Record<string, object>, query?: Record<string, object> }} description
 * @param {(request: import('../../http/routes/route.js').Request, reply: FastifyReply) => unknown} handler
 */
export function page(app, line, { open = false, params, query }, handler) {
  const [method, url] = line.split(' ');
  app.route({
    method,
    url,
    config: /** @type {object} */ ({ open }),
    schema: {
      hide: true,
      ...(params && { params: { type: 'object', properties: params } }),
      ...(query && { querystring: { type: 'object', properties: query } }),
    },
    handler: /** @type {import('fastify').RouteHandlerMethod} */ (handler),
  });
}

/**
 * Runs views in a job thread, each inside one snapshot of the store.
 * @param {import('../../job-pool.js').RunJob} runJob
 * @returns {<Name extends keyof Views>(name: Name, args: Parameters<Views[Name]>[1]) => Promise<Awaited<ReturnType<Views[Name]>>>}
 */
export const viewsThrough = (runJob) => (name, args) => runJob('view', { name, args });
