// Serves either mock's control over HTTP. A control checks its own input, so bodies are passed on
// as they come.

/** @typedef {[method: string, path: string, act: (request: { params: any, query: any, body: any }) => unknown]} Route */

/**
 * @typedef {ReturnType<typeof import('./timing.js').createTimeControl> & {
 *   setFault: (fault: any) => void, calls: () => unknown, reset: () => void }} CommonControl
 */

/**
 * Adds, under /control, the routes that both mocks have and those of one alone.
 * @param {import('fastify').FastifyInstance} app
 * @param {CommonControl} control
 * @param {Route[]} ownRoutes
 */
export function serveControl(app, control, ownRoutes) {
  /** @type {Route[]} */
  const routes = [
    ...ownRoutes,
    ['PUT', '/clock', ({ body }) => control.setClock(body)],
    ['PUT', '/latency', ({ body }) => control.setLatency(body?.ms)],
    ['PUT', '/fault', ({ body }) => control.setFault(body)],
    ['DELETE', '/fault', () => control.setFault(null)],
    ['GET', '/calls', () => control.calls()],
    ['POST', '/reset', () => control.reset()],
  ];

  for (const [method, path, act] of routes) {
    app.route({
      method,
      url: `/control${path}`,
      handler(request, reply) {
        const result = act(request);
        reply.code(result === undefined ? 204 : 200).send(result);
      },
    });
  }
}

/**
 * In a query, milliseconds arrive as text.
 * @param {{ at?: string }} query
 */
export function readAt({ at }) {
  return at !== undefined && /^\d+$/.test(at) ? Number(at) : at;
}
