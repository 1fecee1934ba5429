import Fastify from 'fastify';
import { addApiRoutes } from './api-routes.js';
import { addControlRoutes } from './control-routes.js';
import { createControl } from './control.js';
import { createWorld } from './world.js';

/** @typedef {Awaited<ReturnType<typeof startMock>>} Mock */

/**
 * Starts a simulated YouTube Data API on loopback.
 * @param {object} [options]
 * @param {number} [options.port] 0 takes a free one
 * @param {() => number} [options.now] the clock, in milliseconds
 * @param {number} [options.dailyQuota] calls a day in each bucket; Infinity lifts every limit
 * @param {readonly string[]} [options.keys] the keys to accept; by default, any
 */
export async function startMock({ port = 0, now = Date.now, dailyQuota = 10_000, keys = [] } = {}) {
  const world = createWorld({ now, dailyQuota });
  const control = createControl(world);
  const app = Fastify({ forceCloseConnections: true });
  addApiRoutes(app, world, keys);
  addControlRoutes(app, control);
  const url = await app.listen({ port, host: '127.0.0.1' });

  return {
    url,
    uri: `${url}/youtube/v3`,
    control,
    /** Stops listening and ends every request, hanging ones too. */
    async close() {
      await app.close();
    },
  };
}
