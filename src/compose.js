import { startHub } from './cluster/hub.js';
import { createLink } from './cluster/link.js';
import { startWriterThread } from './cluster/writer-thread.js';
import { buildApp } from './http/app.js';
import { createEditor } from './http/editor.js';
import { listen } from './http/server.js';
import { createJobPool } from './job-pool.js';
import { createStatsService } from './stats/service.js';
import { openDatabase } from './store/database.js';
import { createMetrics } from './telemetry/metrics.js';
import { createRefresher } from './tracking/refresher.js';
import { createTracker } from './tracking/tracker.js';
import { createWebhooks } from './tracking/webhooks.js';
import { createYouTubeClient } from './youtube/client.js';

/** @import { Config } from './config.js' */

/** @typedef {Pick<import('./telemetry/logging.js').Logging, 'log' | 'dropped'>} Logging */

/**
 * One worker's parts, wired together and listening. The caller starts the tracker.
 * @param {{ config: Config, link: import('./cluster/link.js').Link, logging: Logging, now?: () => number }} parts
 */
export async function startService({ config, link, logging, now = Date.now }) {
  const { limits, proxy, webhookUrl } = config;
  const { log } = logging;
  const { write } = link;

  const db = await openDatabase(config.databaseUrl, { readOnly: true });
  const jobs = createJobPool(config.databaseUrl);
  /** @type {import('./telemetry/metrics.js').Metrics} */
  const metrics = createMetrics({
    queues: () => ({ writes: link.queued(), jobs: jobs.queued(), upstream: refresher.queued() }),
    droppedLogs: logging.dropped,
  });
  const client = createYouTubeClient({
    uri: String(config.youtubeUri),
    key: config.youtubeKey,
    proxy,
  });
  const refresher = createRefresher({ client, write, limits, now, log, onCall: metrics.call });
  const webhooks = webhookUrl
    ? createWebhooks({ url: webhookUrl, secret: config.webhookSecret, proxy, db, write, now })
    : null;
  const tracker = createTracker({ db, write, refresher, webhooks, limits, now, log });

  const { whileReachable } = link;
  const forClients = {
    db: { ...db, all: whileReachable(db.all), snapshot: whileReachable(db.snapshot) },
    runJob: whileReachable(jobs.run),
    write: link.writeOrRefuse,
    now,
  };
  const stats = createStatsService({
    ...forClients,
    refresher,
    cacheBytes: config.cacheBytes,
    dailyQuota: limits.dailyQuota,
  });

  const { scrape, storeHealth } = link;
  const services = {
    ...forClients,
    editor: createEditor(forClients),
    config,
    stats,
    metrics,
    scrape,
    storeHealth,
    log,
  };
  const app = await buildApp(services);
  link.listen({
    evict: stats.evict,
    expire: stats.expire,
    setStoreHealth: stats.setStoreHealth,
    snapshot: metrics.snapshot,
    waited: metrics.waited,
  });
  const server = await listen(app, config);

  return {
    port: server.port,
    services,
    tracker,
    /** @param {number} [graceMs] how long idle connections stay open */
    async close(graceMs = 100) {
      await server.drain(graceMs);
      await tracker.stop();
      await Promise.all([jobs.close(), db.close()]);
      metrics.close();
      link.close();
    },
  };
}

/**
 * The writer and one worker in a single process, on a prepared database.
 * @param {{ config: Config, logging: Logging, now?: () => number, startWriter?: import('./cluster/messages.js').StartWriter }} parts
 */
export async function startSingleProcess({
  config,
  logging,
  now,
  startWriter = startWriterThread,
}) {
  // The two share one log, whose dropped lines the worker counts.
  const hub = await startHub({ config, startWriter, logging: { ...logging, dropped: () => 0 } });
  const link = createLink((message) => member.receive(message));
  const member = hub.join({
    send: (message) => queueMicrotask(() => link.receive(message)),
    kill() {},
  });
  const service = await startService({ config, link, logging, now }).catch(async (error) => {
    await hub.close();
    throw error;
  });
  return {
    ...service,
    async close() {
      await service.close();
      await hub.close();
    },
  };
}
