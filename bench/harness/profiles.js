import { cacheThreeVideos, getSeededStats, putCollection, THREE_VIDEOS } from './campaign.js';
import { RUNGS, startRung } from './rungs.js';
import { seededSqlite } from './seed.js';
import { startOneThread } from './servers.js';

/**
 * @typedef {object} Profile
 * @property {string} title
 * @property {Record<string, RegExp>} parts groups of frames whose share is worth stating
 * @property {(bench: Pick<import('./report.js').Bench, 'scope' | 'session' | 'progress'>, mock: import('./servers.js').Mock, wrapper: string[])
 *   => Promise<{ server: import('./servers.js').Server, workload: import('./workload.js').Workload, connections?: number }>} start
 */

const logging = /node_modules\/(pino|sonic-boom)|src\/platform\/telemetry\/log/;
const upstream = /node_modules\/undici|src\/networks/;
const requestObjects = /parserOnHeadersComplete |resOnFinish |onFinish /;
const metrics = /prom-client|src\/platform\/telemetry\/(metrics|timings)/;
const sqlite = /src\/platform\/db\/sqlite/;
const connecting =
  /undici\/lib\/(core\/connect|dispatcher\/pool\.js)|createYouTubeClient|close src\/networks|[cC]onnect\w* node:net|destroy node:/;
const sending = /writeSync |writev?Generic /;

/** @type {Record<string, RegExp>[]} */
const rungParts = [
  { 'calling YouTube': upstream, 'opening and closing connections': connecting, logging },
  { 'calling YouTube': upstream, 'opening and closing connections': connecting, logging },
  { 'calling YouTube': upstream, logging },
  { 'requests and responses in Node and Fastify': requestObjects, sending, logging },
  { sending, logging },
];

/** By name, which is also the SVG's. @type {Record<string, Profile>} */
export const profiles = {
  ...Object.fromEntries(
    rungParts.map((parts, index) => [
      `rung-${index + 1}`,
      /** @type {Profile} */ ({
        title: `Rung ${index + 1}: ${RUNGS[index]}`,
        parts,
        start: ({ scope }, mock, wrapper) =>
          startRung(scope, mock, index + 1, { wrapper, start: startOneThread }),
      }),
    ]),
  ),
  hit: {
    title: 'The product: cached stats',
    parts: { sending, 'the cache and the access check': /src\/reports\/stats-reply/ },
    async start({ scope }, mock, wrapper) {
      const server = await startOneThread(scope, mock, { wrapper });
      return { server, workload: (await cacheThreeVideos(server)).workload };
    },
  },
  connection: {
    title: 'The product: cached stats on a new connection',
    parts: {
      sending,
      'setting a connection up': /onconnection node:net/,
      'closing it': /[dD]estroy node:|socketOnClose /,
    },
    async start({ scope }, mock, wrapper) {
      const server = await startOneThread(scope, mock, { wrapper });
      const { workload } = await cacheThreeVideos(server);
      return { server, workload: { ...workload, closing: 'close' } };
    },
  },
  miss: {
    title: 'The product: stats that miss the cache',
    parts: { SQLite: sqlite, sending, metrics },
    async start(bench, mock, wrapper) {
      const count = 10_000;
      const env = { CACHE_MB: '1', DATABASE_URL: await seededSqlite(bench, count) };
      return {
        server: await startOneThread(bench.scope, mock, { env, wrapper }),
        workload: getSeededStats(count),
      };
    },
  },
  write: {
    title: 'The product: durable PUTs',
    parts: { SQLite: sqlite, sending, metrics },
    start: async ({ scope }, mock, wrapper) => ({
      server: await startOneThread(scope, mock, { wrapper }),
      workload: putCollection('w{n}', THREE_VIDEOS),
      connections: 300,
    }),
  },
};
