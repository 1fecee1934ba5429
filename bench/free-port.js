import { randomInt } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:net';

/** Below those that the system hands out, which any connection could take before the program listens. */
const [LOWEST, HIGHEST] = [11_000, 32_000];
const TRIES = 20;

/** For programs that must be told their port. */
export async function freePort() {
  for (let tried = 1; ; tried++) {
    const port = randomInt(LOWEST, HIGHEST);
    const server = createServer().listen(port, '127.0.0.1');
    try {
      await once(server, 'listening');
    } catch (error) {
      if (tried === TRIES) throw error;
      continue;
    }
    await once(server.close(), 'close');
    return port;
  }
}
