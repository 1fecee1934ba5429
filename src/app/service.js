import { createAccess } from '../access/access.js';
import { findOutline, isSmall, requireCollection } from '../collections/collection-queries.js';
import { createEditor } from '../collections/editor.js';
import { createChartCache } from '../dashboard/chart-cache.js';
import { requireStanding } from '../deals/standing-queries.js';
import { createLookups, tidyLookups } from '../estimates/lookups.js';
import { createWebhooks } from '../events/webhooks.js';
import { createInstagramClient } from '../networks/instagram/client.js';
import { startHub } from '../platform/cluster/hub.js';
import { createJobPool } from '../platform/cluster/job-pool.js';
import { startJobThreads } from '../platform/cluster/job-queue.js';
import { createLink } from '../platform/cluster/link.js';
import { openDatabase } from '../platform/db/database.js';
import { localUrl } from '../platform/http/addresses.js';
import { listen } from '../platform/http/server.js';
import { createUploads } from '../platform/http/uploads.js';
import { createMetrics } from '../platform/telemetry/metrics.js';
import { STATS_ROUTE } from '../reports/report-routes.js';
import { createStatsService } from '../reports/stats-service.js';
import { sheetParameters } from '../sheets/choices.js';
import { createAccountRefresher } from '../tracking/accounts/account-refresher.js';
import { createRefresher } from '../tracking/refresher.js';
import { createTracker } from '../tracking/tracker.js';
import { createYouTubeClient } from '../networks/youtube/client.js';
import { commands } from './commands.js';
import { buildApp } from './http-app.js';
import { jobList, jobNamed } from './jobs.js';
import { startWriterThread } from './writer-thread.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { JobThreads } from '../platform/cluster/job-queue.js' */
/** @import { Link } from '../platform/cluster/link.js' */
/** @import { Evictions } from '../platform/db/change-log.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Database } from '../platform/db/database.js' */
/** @import { Log } from '../platform/telemetry/logging.js' */
/** @import { Metrics } from '../platform/telemetry/metrics.js' */
/** @import { Config } from './config.js' */
/** @import { StartWriter } from './writer.js' */

/** @typedef {ReturnType<typeof createServices>['services']} Services what routes are given */

/**
 * One function for each name in a list of commands or jobs, which passes the call on.
 * @template Callers
 * @param {object} list
 * @param {(name: string, args: unknown, unwanted?: AbortSignal) => Promise<unknown>} call
 */
function callersOf(list, call) {
  const callers = Object.keys(list).map((name) => [name, call.bind(null, name)]);
  return /** @type {Callers} */ (Object.fromEntries(callers));
}

/**
 * @typedef {object} WorkerParts
 * @property {Config} config
 * @property {Link} link
 * @property {Log} logging
 * @property {() => number} [now]
 * @property {(databaseUrl: string) => JobThreads} [startThreads]
 */

/** @param {string} databaseUrl */
const startOwnThreads = (databaseUrl) =>
  startJobThreads(new URL('./job-main.js', import.meta.url), { databaseUrl });

/**
 * Wires one worker's parts together.
 * @param {Required<WorkerParts> & { db: Database, origin: () => string }} parts
 */
function createServices({ config, db, link, logging, now, origin, startThreads }) {
  const { databaseUrl, limits, proxy, timings, webhookUrl } = config;
  const { dailyQuota } = limits;
  const { log } = logging;
  const { whileReachable, scrape, storeHealth } = link;

  const pool = createJobPool(startThreads(databaseUrl), {
    deadlineMs: timings.jobMs,
    async readsMuch({ name, args }) {
      if (jobNamed(name).kind !== 'reads everything') return false;
      const { id } = Object(args);
      if (id === undefined) return true;
      const outline = await findOutline(db, id);
      return outline !== null && !isSmall(outline);
    },
  });
  /** @type {Metrics} */
  const metrics = createMetrics({
    queues: () => ({ writes: link.queued(), jobs: pool.queued(), upstream: refresher.queued() }),
    droppedLogs: logging.dropped,
    laneRoute: STATS_ROUTE,
  });

  /** @type {Writes<typeof commands>} */
  const write = callersOf(commands, link.write);
  const client = createYouTubeClient({
    uri: String(config.youtubeUri),
    key: config.youtubeKey,
    proxy,
    deadlineMs: timings.youtubeCallMs,
  });
  const refresher = createRefresher({ client, write, limits, now, log, onCall: metrics.call });
  const accounts =
    config.instagram &&
    createAccountRefresher({
      client: createInstagramClient({
        ...config.instagram,
        proxy,
        deadlineMs: timings.instagramCallMs,
      }),
      hasRealToken: config.source !== 'mock',
      ...{ db, write, limits, now, log, onCall: metrics.call },
    });
  const webhooks = webhookUrl
    ? createWebhooks({
        url: webhookUrl,
        formatName: config.webhookFormat,
        secret: config.webhookSecret,
        runId: config.runId,
        ...{ proxy, origin, db, write, timings, now, log },
      })
    : null;
  const tracker = createTracker({
    db,
    write,
    refresher,
    accounts,
    webhooks,
    tidyLookups: () => tidyLookups({ db, write, now }),
    limits,
    timings,
    now,
    log,
  });

  const runJob = whileReachable(pool.run);
  /** @type {Jobs<typeof jobList>} */
  const jobs = {
    run: callersOf(jobList, (name, args, unwanted) =>
      runJob({ name, args, asJson: false }, unwanted),
    ),
    json: callersOf(jobList, (name, args, unwanted) =>
      runJob({ name, args, asJson: true }, unwanted),
    ),
  };

  // Unlike the tracker's work, a client's is refused while the store is away or the writer is behind.
  const forClients = {
    db: { ...db, all: whileReachable(db.all), snapshot: whileReachable(db.snapshot) },
    write: /** @type {typeof write} */ (callersOf(commands, link.writeOrRefuse)),
    jobs,
    uploads: createUploads(),
    now,
  };
  const access = createAccess(config, forClients.db, now);
  const services = {
    ...forClients,
    ...{
      config,
      log,
      metrics,
      scrape,
      storeHealth,
      requireCollection,
      requireStanding,
      sheetParameters,
    },
    access,
    author: access.author,
    editor: createEditor(forClients),
    lookups: createLookups({ ...forClients, refresher, dailyQuota, timings }),
    charts: createChartCache({ jobs, maxBytes: config.cacheBytes / 16, now }),
    stats: createStatsService({
      ...forClients,
      refresher,
      cacheBytes: config.cacheBytes,
      timings,
      dailyQuota,
    }),
    loadStatus: () => jobs.run.statusOf({ dailyQuota, webhooks: webhookUrl !== null, now: now() }),
  };
  return { services, tracker, pool };
}

/**
 * One worker, listening. The caller starts the tracker.
 * @param {WorkerParts} parts
 */
export async function startService(parts) {
  const { config, link, logging, now = Date.now, startThreads = startOwnThreads } = parts;
  const db = await openDatabase(config.databaseUrl, { readOnly: true });
  /** @returns {string} where the dashboard is. With PORT=0 that is known only once it listens */
  const origin = () => config.publicUrl ?? localUrl({ host: config.host, port: server.port });
  const { services, tracker, pool } = createServices({
    config,
    db,
    link,
    logging,
    now,
    origin,
    startThreads,
  });
  const { access, stats, charts, metrics } = services;
  const app = await buildApp(services);
  /** @type {(inStats: (ids: Evictions) => void) => (ids: Evictions) => void} */
  const outdating = (inStats) => (ids) => {
    inStats(ids);
    charts.evict(ids);
    pool.outdate();
  };
  link.listen({
    // New readings change nobody's access. If they dropped the roster just as the store went away,
    // no caller could be let in to the cached stats.
    evict: outdating((ids) => {
      stats.evict(ids);
      access.roster.evict(ids);
    }),
    expire: outdating(stats.expire),
    setStoreHealth: stats.setStoreHealth,
    snapshot: metrics.snapshot,
    waited: metrics.waited,
  });
  // If the store is away, the first request that needs it tries again.
  await access.roster.load().catch(() => {});
  const server = await listen(app, config);

  return {
    port: server.port,
    services,
    tracker,
    /** @param {number} [graceMs] how long idle connections stay open */
    async close(graceMs = 100) {
      await server.drain(graceMs);
      await tracker.stop();
      await Promise.all([pool.close(), db.close()]);
      metrics.close();
      link.close();
    },
  };
}

/**
 * The writer and one worker in a single process, on a prepared database.
 * @param {Omit<WorkerParts, 'link'> & { startWriter?: StartWriter }} parts
 */
export async function startSingleProcess({ startWriter = startWriterThread, ...parts }) {
  const { config, logging } = parts;
  // The two share one log, whose dropped lines the worker counts.
  const hub = await startHub({
    startWriter: (post) => startWriter(config, post),
    logging: { ...logging, dropped: () => 0 },
  });
  const link = createLink((message) => member.receive(message));
  const member = hub.join({
    send: (message) => queueMicrotask(() => link.receive(message)),
    kill() {},
  });
  const service = await startService({ ...parts, link }).catch(async (error) => {
    await hub.close();
    throw error;
  });
  return {
    ...service,
    /** @param {number} [graceMs] */
    async close(graceMs) {
      await service.close(graceMs);
      await hub.close();
    },
  };
}
