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
 * A Set would keep closed sockets alive in the tables that it has outgrown, and collecting those
 * makes each pause several times as long. So each socket has a slot, which is emptied.
 * @param {Server} server
 */
function trackSockets(server) {
  /** @type {(import('node:net').Socket | undefined)[]} */
  const slots = [];
  /** @type {number[]} */
  const free = [];
  server.on('connection', (socket) => {
    const slot = free.pop() ?? slots.length;
    slots[slot] = socket;
    socket.on('close', () => {
      slots[slot] = undefined;
      free.push(slot);
    });
  });
  return () => slots.filter((socket) => socket !== undefined);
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

  const openSockets = trackSockets(server);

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
        openSockets().length > 0 && waited < DRAIN_MS;
        waited = performance.now() - began
      ) {
        if (waited >= graceMs) {
          server.closeIdleConnections();
          // Node counts a connection that has never sent anything as busy.
          for (const socket of openSockets()) if (socket.bytesRead === 0) socket.destroy();
        }
        await sleep(SWEEP_MS);
      }
      server.closeAllConnections();
      await app.close();
    },
  };
}
