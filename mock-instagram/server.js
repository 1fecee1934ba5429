import Fastify from 'fastify';
import { addApiRoutes, VERSION } from './api-routes.js';
import { addControlRoutes } from './control-routes.js';
import { createControl } from './control.js';
import { createWorld } from './world.js';

/** @typedef {Awaited<ReturnType<typeof startMock>>} Mock */

/**
 * Starts a simulated Instagram Graph API on loopback.
 * @param {object} [options]
 * @param {number} [options.port] 0 takes a free one
 * @param {() => number} [options.now] the clock, in milliseconds
 * @param {number} [options.callsPerHour] in any 60 minutes; Infinity lifts the limit
 * @param {readonly string[]} [options.tokens] the tokens to accept; by default, any
 * @param {string} [options.accountId] the caller's own account; by default, any digits
 */
export async function startMock(options = {}) {
  const { port = 0, now = Date.now, callsPerHour = 200, tokens = [], accountId } = options;
  const world = createWorld(now);
  const control = createControl(world);
  const app = Fastify({ forceCloseConnections: true });
  addApiRoutes(app, world, { callsPerHour, tokens, accountId });
  addControlRoutes(app, control);
  const url = await app.listen({ port, host: '127.0.0.1' });

  return {
    url,
    uri: `${url}/${VERSION}`,
    control,
    /** Stops listening and ends every request, hanging ones too. */
    async close() {
      await app.close();
    },
  };
}
