import { chunksOf } from '../../src/platform/lists.js';
import {
  cacheThreeVideos,
  dealsOf,
  getStats,
  NO_REFRESH,
  put,
  putCollection,
  tenVideos,
  THREE_VIDEOS,
  videoId,
  WRITING,
} from '../harness/campaign.js';
import { postgresFor } from '../harness/database-server.js';
import { figure } from '../harness/figures.js';
import { besideRelease } from '../harness/release.js';
import { closedLoopMethod } from '../harness/report.js';
import { alternate, resultsTable } from '../harness/rounds.js';
import { ALL_CORES, startMock, startProduct } from '../harness/servers.js';
import { keyText, sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */
/** @import { NodeOptions, Server } from '../harness/servers.js' */
/** @import { Workload } from '../harness/workload.js' */

const COLLECTIONS = 2000;
const SEEDED_AT_ONCE = 50;

/**
 * Stores collections of ten videos through the API, which both versions have in common.
 * @param {Server} server
 * @param {number} count
 * @param {{ withDeals: boolean }} shape
 * @returns {Promise<Workload>} their stats
 */
async function seedCollections({ origin }, count, { withDeals }) {
  const keys = Array.from({ length: count }, (_, index) => keyText(index));
  /** @param {string} key */
  async function seed(key) {
    const videos = tenVideos(key);
    const body = JSON.stringify({ videos, deals: withDeals ? dealsOf(videos, 1) : [] });
    await sample(origin, { ...putCollection(`c${key}`, videos), body });
    await sample(origin, getStats(`c${key}`, videos.length));
  }
  for (const some of chunksOf(keys, SEEDED_AT_ONCE)) await Promise.all(some.map(seed));
  return { ...getStats('c{n}', 10), keys: count };
}

/**
 * @typedef {object} Load
 * @property {string} name
 * @property {number} least times the release's rate
 * @property {(server: Server) => Promise<Workload>} prepare
 * @property {() => Promise<NodeOptions>} [options] for each server
 * @property {number} [connections]
 * @property {number} [warmUpSeconds]
 * @property {number} [pipelining]
 */

/**
 * Puts each load on both versions, newly started.
 * @param {Bench} bench
 * @param {Load[]} loads
 */
async function compare(bench, loads) {
  const { version, checkouts } = besideRelease(bench);
  const mock = await startMock(bench.scope);
  const results = [];
  const targets = [];
  for (const { name, least, prepare, options, ...shape } of loads) {
    const pair = [];
    for (const { label, entry } of checkouts) {
      const server = await startProduct(bench.scope, mock, { ...(await options?.()), entry });
      pair.push({ name: `${name}, ${label}`, server, workload: await prepare(server), ...shape });
    }
    const comparison = `${name} ÷ release ${version}`;
    const measured = await alternate(bench, pair, [[comparison, pair[0], pair[1], least]]);
    results.push(...measured.results);
    targets.push(...measured.targets);
    await Promise.all(pair.map(({ server }) => server.stop()));
  }
  return { blocks: [resultsTable(results)], targets };
}

/** @type {Scenario} */
export const releaseReads = {
  title: 'Reads beside the last release',
  async run(bench) {
    const count = bench.sized(COLLECTIONS);
    /** @param {Server} server */
    const cached = async (server) => (await cacheThreeVideos(server)).workload;
    /** @param {boolean} withDeals */
    const misses = (withDeals) => ({
      options: async () => ({ env: NO_REFRESH }),
      prepare: (/** @type {Server} */ server) => seedCollections(server, count, { withDeals }),
    });
    const loads = [
      { name: 'Cached stats', prepare: cached },
      { name: 'Cached stats, pipelined 8 deep', prepare: cached, pipelining: 8 },
      { name: 'A miss, ten videos', ...misses(false) },
      { name: 'A miss, ten deals', ...misses(true) },
    ].map((load) => ({ ...load, least: 0.95 }));
    return {
      method: `${closedLoopMethod(bench)}, one worker; misses are among ${figure(count)} collections with \`CACHE_MB=0\``,
      ...(await compare(bench, loads)),
    };
  },
};

const [ONE_DEAL] = dealsOf([videoId('d', '{n}')], 1);

/** @type {Scenario} */
export const releaseWrites = {
  title: 'Writes beside the last release',
  async run(bench) {
    const postgres = await postgresFor(bench.scope);
    /** @type {Load[]} */
    const loads = [
      {
        name: 'PUTs of ten new videos',
        least: 1.5,
        prepare: async () => putCollection('w{n}', tenVideos('{n}')),
      },
      {
        name: 'PUTs of a collection with one deal',
        least: 1.5,
        prepare: async () => put('/collections/w{n}', { deals: [ONE_DEAL] }, 201),
      },
      {
        name: 'PUTs of one deal into a collection',
        least: 1.5,
        async prepare({ origin }) {
          await sample(origin, put('/collections/c', { videos: [] }, 201));
          return put('/collections/c/deals/d{n}', { ...ONE_DEAL, id: undefined }, 201);
        },
      },
    ];
    if (postgres) {
      loads.push({
        name: 'PUTs of three known videos on PostgreSQL',
        least: 1.3,
        prepare: async () => putCollection('w{n}', THREE_VIDEOS),
        options: async () => ({
          ...ALL_CORES,
          env: { ...ALL_CORES.env, DATABASE_URL: await postgres.createDatabase() },
        }),
      });
    }
    const usual = { ...WRITING, options: async () => ALL_CORES };
    return {
      method: `${closedLoopMethod(bench)}, 300 connections, on all cores; each deal has a new video`,
      ...(await compare(
        bench,
        loads.map((load) => ({ ...usual, ...load })),
      )),
    };
  },
};
