import { readAt, serveControl } from '../mock-youtube/control-table.js';

/**
 * @param {import('fastify').FastifyInstance} app
 * @param {import('./control.js').Control} control
 */
export function addControlRoutes(app, control) {
  serveControl(app, control, [
    ['PUT', '/accounts/:handle', ({ params, body }) => control.setAccount(params.handle, body)],
    ['POST', '/accounts/:handle/posts', ({ params, body }) => control.publish(params.handle, body)],
    ['PUT', '/posts/:code', ({ params, body }) => control.setPost(params.code, body)],
    [
      'GET',
      '/posts/:code/counts',
      ({ params, query }) => control.countsAt(params.code, readAt(query)),
    ],
    ['PUT', '/token', ({ body }) => control.setToken(body)],
    ['PUT', '/usage', ({ body }) => control.setUsage(body?.percent)],
  ]);
}
