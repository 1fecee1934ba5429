import { once } from 'node:events';
import { Server } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { OperatorError, codeOf, messageOf } from '../problems.js';

/** @import { App } from './fastify.js' */

const DRAIN_MS = 10_000;
const SWEEP_MS = 50;

/** @typedef {{ host: string, port: number }} Address */

/** @type {(server: Server, address: Address) => Promise<number>} the port */
async function bind(server, { host, port }) {
  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
    return /** @type {import('node:net').AddressInfo} */ (server.address()).port;
  } catch (error) {
    const taken = codeOf(error) === 'EADDRINUSE';
    throw new OperatorError(
      taken
        ? `Port ${port} is already in use on ${host}. Set PORT to another.`
        : `Cannot listen on ${host}:${port} (HOST, PORT): ${messageOf(error)}`,
    );
  }
}

/**
 * Checks that the address is free, and turns port 0 into a real one.
 * @param {Address} address
 */
export async function tryAddress(address) {
  const server = new Server((socket) => socket.destroy());
  const port = await bind(server, address);
  await once(server.close(), 'close');
  return port;
}

/**
 * Listens, and gives the way to stop without failing a request.
 * @param {{ app: App, lane: { stop(): void } | null }} built
 * @param {Address} address
 */
export async function listen({ app, lane }, address) {
  const { server } = app;
  // Node's own listen, since Fastify would open a second server for "localhost".
  const port = await bind(server, address);

  /** @type {Set<import('node:net').Socket>} */
  const sockets = new Set();
  server.on('connection', (socket) => {
    sockets.add(socket);
    socket.once('close', () => sockets.delete(socket));
  });

  // A client that waits for its reply is not silent: it must learn whether its write was stored.
  server.on('timeout', (socket) => {
    /** @type {import('node:http').ServerResponse | undefined} */
    const response = socket._httpMessage;
    if (!response?.req.complete || response.headersSent) socket.destroy();
  });

  return {
    port,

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
