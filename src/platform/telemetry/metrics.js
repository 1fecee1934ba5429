import { monitorEventLoopDelay } from 'node:perf_hooks';
import { lazy, packages } from '../lazy.js';
import { Timings, histogramOf } from './timings.js';

/** @import { Registry } from 'prom-client' */

export const PREFIX = 'influencer_stats_';
const LOOP_RESOLUTION_MS = 20;

/** @typedef {Awaited<ReturnType<Registry['getMetricsAsJSON']>>} Snapshot */
/** @typedef {ReturnType<typeof createMetrics>} Metrics */

/** Made at the first scrape. Until then, and between scrapes, all is counted in plain numbers. */
function createInstruments() {
  const { Counter, Gauge, Registry } = packages.promClient();
  const registry = new Registry();
  /** @type {(name: string, help: string, ...labelNames: string[]) => { name: string, help: string, labelNames: string[], registers: Registry[] }} */
  const about = (name, help, ...labelNames) => ({
    name: PREFIX + name,
    help,
    labelNames,
    registers: [registry],
  });

  const requests = new Counter(
    about('requests_total', 'Requests answered', 'method', 'route', 'status'),
  );
  const lookups = new Counter(
    about('cache_lookups_total', 'Stats requests by what the cache did', 'result'),
  );
  const laneHits = new Counter(
    about('fast_lane_hits_total', 'Cache hits answered by the fast lane'),
  );
  const calls = new Counter(
    about('upstream_calls_total', 'Calls to the networks', 'method', 'outcome'),
  );
  const dropped = new Counter(
    about('dropped_logs_total', 'Log lines dropped because the output was slow'),
  );
  const depth = new Gauge(about('queue_depth', 'Work that is waiting', 'queue'));
  const delay = new Gauge({
    ...about('event_loop_delay_seconds', 'p99 since the last scrape, in the slowest worker'),
    aggregator: 'max',
  });
  const memory = new Gauge({
    ...about('worker_resident_bytes', 'Resident memory of the largest worker'),
    aggregator: 'max',
  });

  return { registry, about, requests, lookups, laneHits, calls, dropped, depth, delay, memory };
}

/**
 * One worker's metrics. Every label comes from a fixed set, so none grows with the data.
 * @param {object} sources
 * @param {() => Record<string, number>} sources.queues
 * @param {() => number} sources.droppedLogs
 * @param {string} sources.laneRoute the route whose requests the fast lane answers
 */
export function createMetrics({ queues, droppedLogs, laneRoute }) {
  const instruments = lazy(createInstruments);
  const loop = monitorEventLoopDelay({ resolution: LOOP_RESOLUTION_MS });
  loop.enable();

  const tally = { hit: 0, miss: 0, laneHit: 0, lane200: 0, lane304: 0 };
  /** @type {Map<string, Map<string, { timings: Timings, statuses: Map<number, number> }>>} by route and method */
  const served = new Map();
  const writes = new Timings();
  /** @type {Map<string, number>} by method and outcome */
  const called = new Map();

  return {
    tally,
    /** @type {(method: string, route: string, status: number, seconds: number) => void} */
    request(method, route, status, seconds) {
      let methods = served.get(route);
      if (!methods) served.set(route, (methods = new Map()));
      let own = methods.get(method);
      if (!own) methods.set(method, (own = { timings: new Timings(), statuses: new Map() }));
      own.statuses.set(status, (own.statuses.get(status) ?? 0) + 1);
      own.timings.observe(seconds);
    },
    /** @type {(method: string, outcome: string) => void} */
    call(method, outcome) {
      const key = `${method} ${outcome}`;
      called.set(key, (called.get(key) ?? 0) + 1);
    },
    /** @param {number} seconds */
    waited: (seconds) => writes.observe(seconds),

    /** @returns {Promise<Snapshot>} */
    async snapshot() {
      const { registry, about, requests, lookups, laneHits, calls, dropped, depth, delay, memory } =
        instruments();
      for (const [key, count] of called) {
        const [method, outcome] = key.split(' ');
        calls.inc({ method, outcome }, count);
      }
      called.clear();
      const latencies = [];
      for (const [route, methods] of served) {
        for (const [method, { timings, statuses }] of methods) {
          for (const [status, count] of statuses) requests.inc({ method, route, status }, count);
          statuses.clear();
          latencies.push({ labels: { method, route }, timings });
        }
      }
      const lane = { method: 'GET', route: laneRoute };
      requests.inc({ ...lane, status: 200 }, tally.lane200);
      requests.inc({ ...lane, status: 304 }, tally.lane304);
      laneHits.inc(tally.laneHit);
      lookups.inc({ result: 'hit' }, tally.hit + tally.laneHit);
      lookups.inc({ result: 'miss' }, tally.miss);
      Object.assign(tally, { hit: 0, miss: 0, laneHit: 0, lane200: 0, lane304: 0 });
      dropped.reset();
      dropped.inc(droppedLogs());
      for (const [queue, length] of Object.entries(queues())) depth.set({ queue }, length);
      delay.set(Math.max(0, loop.percentile(99) / 1e6 - LOOP_RESOLUTION_MS) / 1000);
      loop.reset();
      memory.set(process.memoryUsage.rss());
      const histograms = [
        histogramOf(about('request_seconds', 'Time to answer, outside the fast lane'), latencies),
        histogramOf(about('write_wait_seconds', 'Time spent waiting for the writer'), [
          { labels: {}, timings: writes },
        ]),
      ];
      return [...(await registry.getMetricsAsJSON()), ...histograms];
    },
    close: () => void loop.disable(),
  };
}
