import { cacheThreeVideos, getHealth, getStats, putCollection } from '../harness/campaign.js';
import { figure } from '../harness/figures.js';
import { fileLimit } from '../harness/machine.js';
import { closedLoopMethod } from '../harness/report.js';
import { alternate, atLeast, bars, resultsTable } from '../harness/rounds.js';
import { startMock, startNginx, startPlainFastify, startProduct } from '../harness/servers.js';
import { sample } from '../harness/workload.js';

/** @import { Scenario } from '../harness/report.js' */

const TOKEN = 'bench-0123456789abcdef0123456789abcdef';
const SPARE_FILES = 200;

/** Opening thousands of connections takes seconds by itself. */
const CROWD_SECONDS = 12;

/** For figures that no target rests on. @param {import('../harness/report.js').Bench} bench */
const briefly = (bench) => ({ ...bench, rounds: Math.ceil(bench.rounds * 0.6) });

/** @param {import('../harness/scope.js').Scope} scope */
async function startCached(scope) {
  const mock = await startMock(scope);
  const server = await startProduct(scope, mock);
  return { mock, server, ...(await cacheThreeVideos(server)) };
}

/** @type {Scenario} */
export const cached = {
  title: 'Cached stats',
  async run(bench) {
    const { scope } = bench;
    const { mock, server, workload, reply } = await startCached(scope);
    const guarded = await startProduct(scope, mock, { env: { API_TOKEN: TOKEN } });
    const withToken = await cacheThreeVideos(guarded, { Authorization: `Bearer ${TOKEN}` });
    const nginx = await startNginx(scope, reply);
    const sameBytes = {
      path: workload.path,
      accepts: (/** @type {string} */ body) => body === reply.body,
    };
    // A new reading changes the ETag, so this one is not read again during the run.
    const steady = await startProduct(scope, mock, { env: { REFRESH_SECONDS: '604800' } });
    const etag = String((await cacheThreeVideos(steady)).reply.headers.get('etag'));

    const results = await alternate(bench, [
      {
        name: 'plain Fastify route',
        server: await startPlainFastify(scope, reply),
        workload: sameBytes,
      },
      { name: 'with `API_TOKEN`', server: guarded, workload: withToken.workload },
      { name: 'influencer-stats', server, workload },
      {
        name: 'with `If-None-Match` (304)',
        server: steady,
        workload: { path: workload.path, headers: { 'If-None-Match': etag }, status: 304 },
      },
      ...(nginx
        ? [
            { name: 'nginx `return 200`', server: nginx.returning, workload: sameBytes },
            { name: 'nginx `proxy_cache`', server: nginx.caching, workload: sameBytes },
          ]
        : []),
    ]);
    const [fastify, token, product, unchanged, returning, caching] = results;
    const shown = [product, token, unchanged, fastify, ...results.slice(4)];
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(shown), ...(nginx ? [] : ['nginx is not installed.'])],
      chart: bars(shown),
      targets: [
        atLeast('Cached stats ÷ plain Fastify', product, fastify, 2),
        atLeast('Cached stats ÷ nginx `proxy_cache`', product, caching, 1.2),
        atLeast('Cached stats ÷ nginx `return 200`', product, returning, 0.7),
        atLeast('With a token ÷ without', token, product, 0.85),
        atLeast('With `If-None-Match` ÷ without', unchanged, product, 0.85),
      ],
    };
  },
};

/** @type {Scenario} */
export const pipelining = {
  title: 'Pipelining',
  async run(bench) {
    const { server, workload } = await startCached(bench.scope);
    const results = await alternate(
      bench,
      [1, 2, 4, 8, 16].map((depth) => ({
        name: `${depth} deep`,
        server,
        workload,
        pipelining: depth,
      })),
    );
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(results)],
      targets: [atLeast('Pipelined 8 deep ÷ unpipelined', results[3], results[0], 3.5)],
    };
  },
};

/** @type {Scenario} */
export const passedOn = {
  title: 'Routes that the lane passes on',
  async run(bench) {
    const { mock, server } = await startCached(bench.scope);
    const without = await startProduct(bench.scope, mock, { env: { FAST_LANE: 'false' } });
    await cacheThreeVideos(without);
    const results = await alternate(
      bench,
      [getHealth(), { path: '/collections/launch' }].flatMap((workload) => [
        { name: `\`${workload.path}\`, lane on`, server, workload },
        { name: `\`${workload.path}\`, lane off`, server: without, workload },
      ]),
    );
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(results)],
      targets: [
        atLeast('`/health`, lane on ÷ off', results[0], results[1], 0.9),
        atLeast('Reading a collection, lane on ÷ off', results[2], results[3], 0.9),
      ],
    };
  },
};

/** @type {Scenario} */
export const connections = {
  title: 'Connections',
  async run(asked) {
    const bench = briefly(asked);
    const { mock, workload } = await startCached(bench.scope);
    const wanted = [16, 256, 1024, bench.sized(16_384)];
    const counts = [...new Set(wanted.map((count) => Math.min(count, fileLimit() - SPARE_FILES)))];
    const candidates = [];
    for (const count of counts) {
      // A server each, so that the memory shown is that of this many connections.
      const server = await startProduct(bench.scope, mock);
      await cacheThreeVideos(server);
      const seconds = count > 1024 ? Math.max(bench.seconds, CROWD_SECONDS) : bench.seconds;
      candidates.push({
        name: `${figure(count)} connections`,
        server,
        workload,
        connections: count,
        seconds,
      });
    }
    const capped = counts.some((count) => !wanted.includes(count));
    return {
      method: `${closedLoopMethod(bench)} (at least ${CROWD_SECONDS} s beyond 1,024 connections), one worker`,
      blocks: [
        resultsTable(await alternate(bench, candidates)),
        ...(capped
          ? [`The limit of ${figure(fileLimit())} open files capped the connections.`]
          : []),
      ],
    };
  },
};

/** @type {Scenario} */
export const baselines = {
  title: 'Baselines',
  async run(asked) {
    const bench = briefly(asked);
    const mock = await startMock(bench.scope, { cores: 'server' });
    const server = await startProduct(bench.scope, mock);
    await sample(server.origin, putCollection('empty', []));
    const results = await alternate(bench, [
      {
        name: 'the mock alone, 256 connections',
        server: mock,
        workload: { path: '/youtube/v3/videos' },
        connections: 256,
      },
      {
        name: 'an empty collection, 1 connection',
        server,
        workload: getStats('empty', 0),
        connections: 1,
      },
    ]);
    return { method: closedLoopMethod(bench), blocks: [resultsTable(results)] };
  },
};
