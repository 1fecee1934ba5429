import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chunksOf } from '../../src/platform/lists.js';
import {
  cacheThreeVideos,
  dealsOf,
  getStats,
  putCollection,
  tenVideos,
  THREE_VIDEOS,
} from '../harness/campaign.js';
import { figure } from '../harness/figures.js';
import { closedLoopMethod } from '../harness/report.js';
import { alternate, resultsTable } from '../harness/rounds.js';
import { startMock, startProduct } from '../harness/servers.js';
import { keyText, sample } from '../harness/workload.js';

/** @import { Scenario } from '../harness/report.js' */
/** @import { Server } from '../harness/servers.js' */
/** @import { Workload } from '../harness/workload.js' */

const LEAST = 0.95;
const COLLECTIONS = 2000;
const SEEDED_AT_ONCE = 50;

/** Every read is a miss, and the tracker reads nothing again during the run. */
const UNCACHED = { CACHE_MB: '0', REFRESH_SECONDS: '86400', DAILY_QUOTA: '1000000' };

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
 * @property {(server: Server, count: number) => Promise<Workload>} prepare
 * @property {Record<string, string>} [env]
 * @property {number} [connections]
 */

/** @type {Load[]} */
const LOADS = [
  { name: 'Cached stats', prepare: async (server) => (await cacheThreeVideos(server)).workload },
  {
    name: 'A miss, ten videos',
    env: UNCACHED,
    prepare: (server, count) => seedCollections(server, count, { withDeals: false }),
  },
  {
    name: 'A miss, ten deals',
    env: UNCACHED,
    prepare: (server, count) => seedCollections(server, count, { withDeals: true }),
  },
  {
    name: 'Durable PUTs',
    connections: 300,
    prepare: async () => putCollection('w{n}', THREE_VIDEOS),
  },
];

/** @type {Scenario} */
export const release = {
  title: 'Beside the last release',
  async run(bench) {
    const folder = String(bench.release);
    const commit = String(execFileSync('git', ['rev-parse', '--short=7', 'HEAD'], { cwd: folder }));
    const version = commit.trim();
    const count = bench.sized(COLLECTIONS);
    const mock = await startMock(bench.scope);
    const results = [];
    const targets = [];

    for (const { name, prepare, env, connections } of LOADS) {
      /** @type {(label: string, entry?: string) => Promise<import('../harness/rounds.js').Candidate & { server: Server }>} */
      async function start(label, entry) {
        const server = await startProduct(bench.scope, mock, { env, entry });
        const workload = await prepare(server, count);
        return { name: `${name}, ${label}`, server, workload, connections };
      }
      const ours = await start('this checkout');
      const theirs = await start(version, join(folder, 'src/cli.js'));
      const comparison = `${name} ÷ release ${version}`;
      const measured = await alternate(bench, [ours, theirs], [[comparison, ours, theirs, LEAST]]);
      results.push(...measured.results);
      targets.push(...measured.targets);
      await Promise.all([ours.server.stop(), theirs.server.stop()]);
    }
    return {
      method: `${closedLoopMethod(bench)}, one worker; misses are among ${figure(count)} collections with \`CACHE_MB=0\``,
      blocks: [resultsTable(results)],
      targets,
    };
  },
};
