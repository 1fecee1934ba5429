import { setTimeout as sleep } from 'node:timers/promises';
import { storeUnavailable } from '../platform/db/failures.js';
import { readLedger } from '../platform/db/ledger.js';
import { anyObject, fileOf, record, text } from '../platform/http/schemas.js';
import { packages } from '../platform/lazy.js';
import { statusMetrics } from '../tracking/status-metrics.js';

/** @import { App } from '../platform/http/fastify.js' */
/** @import { Services } from './service.js' */

/** A scrape matters most under overload, so it does not wait out the queue of jobs. */
const STATUS_MS = 4000;

const tags = ['Operations'];
const response = { 200: record('Health', { status: text }) };

/**
 * @param {App} app
 * @param {Services} services
 */
export async function operationRoutes(app, { db, loadStatus, scrape, storeHealth }) {
  app.get('/health', {
    config: { role: 'anyone' },
    schema: { operationId: 'getHealth', tags, summary: 'The process lives', response },
    handler: () => ({ status: 'ok' }),
  });

  app.get('/ready', {
    config: { role: 'anyone' },
    schema: { operationId: 'getReadiness', tags, summary: 'The store answers', response },
    async handler() {
      // The cause is in the log: this route is open to anyone.
      await readLedger(db).catch(() => Promise.reject(storeUnavailable('a query failed')));
      return { status: 'ready' };
    },
  });

  app.get('/metrics', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getMetrics',
      tags,
      summary: "Prometheus metrics of this machine's workers",
      response: { 200: fileOf('text/plain') },
    },
    async handler(_, reply) {
      // One after the other, or the scrape would count its own job as waiting work.
      const counted = await scrape();
      const stored = await Promise.race([
        loadStatus().catch(() => null),
        sleep(STATUS_MS, null, { ref: false }),
      ]);
      reply.type(packages.promClient().Registry.PROMETHEUS_CONTENT_TYPE);
      return `${counted}\n${await statusMetrics(storeHealth(), stored)}`;
    },
  });

  app.get('/openapi.json', {
    config: { role: 'viewer' },
    schema: {
      operationId: 'getOpenApi',
      tags,
      summary: 'This description',
      response: { 200: anyObject },
    },
    handler: () => app.swagger(),
  });
}
