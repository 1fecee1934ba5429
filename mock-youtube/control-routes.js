import { readAt, serveControl } from './control-table.js';

/**
 * @param {import('fastify').FastifyInstance} app
 * @param {import('./control.js').Control} control
 */
export function addControlRoutes(app, control) {
  serveControl(app, control, [
    ['PUT', '/videos/:id', ({ params, body }) => control.setVideo(params.id, body)],
    [
      'GET',
      '/videos/:id/counts',
      ({ params, query }) => control.countsAt(params.id, readAt(query)),
    ],
    ['PUT', '/channels/:id', ({ params, body }) => control.setChannel(params.id, body)],
    [
      'PUT',
      '/channels/:id/uploads/:video',
      ({ params, body }) => control.publish(params.id, params.video, body),
    ],
    ['PUT', '/order', ({ body }) => control.setOrder(body?.order)],
  ]);
}
