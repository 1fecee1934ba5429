import { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError, messageOf } from '../problems.js';

const DRAIN_MS = 10_000;
const SWEEP_MS = 50;

/**
 * Listens, and gives the way to stop without failing a request.
 * @param {Awaited<ReturnType<typeof import('./app.js').buildApp>>} built
 * @param {{ host: string, port: number }} address
 */
export async function listen({ app, lane }, { host, port }) {
  const { server } = app;
  try {
    // Node's own listen, since Fastify would open a second server for "localhost".
    await new Promise((resolve, reject) =>
      server
        .once('error', reject)
        .listen({ host, port, backlog: 4096 }, () => resolve(server.off('error', reject))),
    );
  } catch (error) {
    const taken = Reflect.get(Object(error), 'code') === 'EADDRINUSE';
    throw new OperatorError(
      taken
        ? `Port ${port} is already in use on ${host}. Set PORT to another.`
        : `Cannot listen on ${host}:${port} (HOST, PORT): ${messageOf(error)}`,
    );
  }

  /** @type {Set<import('node:net').Socket>} */
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  return {
    port: /** @type {import('node:net').AddressInfo} */ (server.address()).port,

    /**
     * Closing an idle connection can race with its next request. So for `graceMs` they stay open,
     * and each reply tells its client to reconnect; only those still quiet afterwards are closed.
     * @param {number} graceMs
     */
    async drain(graceMs) {
      const began = performance.now();
      lane?.stop();
      server.prependListener('request', (_, response) => (response.shouldKeepAlive = false));
      // http.Server's own close would drop the idle connections at once.
      Server.prototype.close.call(server);
      for (
        let waited = 0;
        sockets.size > 0 && waited < DRAIN_MS;
        waited = performance.now() - began
      ) {
        if (waited >= graceMs) {
          server.closeIdleConnections();
          // Node counts a connection that has never sent anything as busy.
          for (const socket of sockets) if (socket.bytesRead === 0) socket.destroy();
        }
        await sleep(SWEEP_MS);
      }
      server.closeAllConnections();
      await app.close();
    },
  };
}
