import { setTimeout as sleep } from 'node:timers/promises';
import { Registry } from 'prom-client';
import { storeUnavailable } from '../../store/failures.js';
import { statusMetrics } from '../../telemetry/status-metrics.js';
import * as replies from '../reply-schemas.js';
import { fileOf, route } from './route.js';

/** A scrape matters most under overload, so it does not wait out the queue of jobs. */
const STATUS_MS = 4000;

const tag = 'Operations';
const ok = replies.record({ status: replies.text });

/** @type {import('./route.js').Routes} */
export function operationRoutes(app, { config, db, runJob, scrape, storeHealth, now }) {
  function status() {
    return runJob('status', {
      dailyQuota: config.limits.dailyQuota,
      webhooks: config.webhookUrl !== null,
      now: now(),
    });
  }

  route(
    app,
    'GET /health',
    { tag, summary: 'The process lives', open: true, replies: { 200: ok } },
    () => ({ status: 'ok' }),
  );

  route(
    app,
    'GET /ready',
    { tag, summary: 'The store answers', open: true, replies: { 200: ok } },
    async () => {
      // The cause is in the log: this route is open to anyone.
      await db
        .all('SELECT format FROM ledger')
        .catch(() => Promise.reject(storeUnavailable('a query failed')));
      return { status: 'ready' };
    },
  );

  route(
    app,
    'GET /status',
    { tag, summary: 'Quota, YouTube, retention and backlog', replies: { 200: replies.status } },
    status,
  );

  route(
    app,
    'GET /metrics',
    {
      tag,
      summary: "Prometheus metrics of this machine's workers",
      replies: { 200: fileOf('text/plain') },
    },
    async (_, reply) => {
      // One after the other, or the scrape would count its own job as waiting work.
      const counted = await scrape();
      const stored = await Promise.race([
        status().catch(() => null),
        sleep(STATUS_MS, null, { ref: false }),
      ]);
      reply.type(Registry.PROMETHEUS_CONTENT_TYPE);
      return `${counted}\n${await statusMetrics(storeHealth(), stored)}`;
    },
  );

  route(
    app,
    'GET /openapi.json',
    {
      tag,
      summary: 'This description',
      replies: { 200: { type: 'object', additionalProperties: true } },
    },
    () => app.swagger(),
  );
}
