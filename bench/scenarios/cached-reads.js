import { cacheThreeVideos, getHealth, getStats, putCollection } from '../harness/campaign.js';
import { figure } from '../harness/figures.js';
import { fileLimit } from '../harness/machine.js';
import { closedLoopMethod } from '../harness/report.js';
import { alternate, bars, resultsTable } from '../harness/rounds.js';
import {
  startMock,
  startNginx,
  startPlainFastify,
  startProduct,
  startVarnish,
} from '../harness/servers.js';
import { ratioTarget } from '../harness/targets.js';
import { sample } from '../harness/workload.js';

/** @import { Scenario } from '../harness/report.js' */
/** @import { Candidate } from '../harness/rounds.js' */
/** @import { Server } from '../harness/servers.js' */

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

/**
 * The product, and other servers that send the same reply. Those not installed are undefined.
 * @param {import('../harness/scope.js').Scope} scope
 */
async function startRivals(scope) {
  const { mock, server, workload, reply } = await startCached(scope);
  const sameBytes = {
    path: workload.path,
    accepts: (/** @type {string} */ body) => body === reply.body,
  };
  /** @type {(name: string, server: Server | null | undefined) => Candidate | undefined} */
  const rival = (name, server) => (server ? { name, server, workload: sameBytes } : undefined);
  const plain = await startPlainFastify(scope, reply);
  const nginx = await startNginx(scope, reply);
  return {
    mock,
    product: { name: 'influencer-stats', server, workload },
    fastify: { name: 'plain Fastify route', server: plain, workload: sameBytes },
    returning: rival('nginx `return 200`', nginx?.returning),
    caching: rival('nginx `proxy_cache`', nginx?.caching),
    varnish: rival('Varnish', await startVarnish(scope, plain)),
  };
}

/** @param {(Candidate | undefined)[]} candidates */
const installed = (candidates) => candidates.filter((one) => one !== undefined);

/** @type {Scenario} */
export const cached = {
  title: 'Cached stats',
  async run(bench) {
    const { scope } = bench;
    const { mock, product, fastify, returning, caching, varnish } = await startRivals(scope);
    const guarded = await startProduct(scope, mock, { env: { API_TOKEN: TOKEN } });
    const made = await sample(guarded.origin, {
      method: 'POST',
      path: '/tokens',
      headers: { Authorization: `Bearer ${TOKEN}` },
      body: JSON.stringify({ name: 'Benchmark', role: 'editor' }),
      status: 201,
    });
    const { workload } = await cacheThreeVideos(guarded, {
      Authorization: `Bearer ${JSON.parse(made.body).token}`,
    });
    const token = { name: 'with a stored token', server: guarded, workload };
    // A new reading changes the ETag, so this one is not read again during the run.
    const steady = await startProduct(scope, mock, { env: { REFRESH_SECONDS: '604800' } });
    const etag = String((await cacheThreeVideos(steady)).reply.headers.get('etag'));
    const unchanged = {
      name: 'with `If-None-Match` (304)',
      server: steady,
      workload: { path: workload.path, headers: { 'If-None-Match': etag }, status: 304 },
    };

    const { results, targets } = await alternate(
      bench,
      installed([unchanged, token, product, returning, caching, varnish, fastify]),
      [
        ['Cached stats ÷ plain Fastify', product, fastify, 2],
        ['Cached stats ÷ nginx `proxy_cache`', product, caching, 1.2],
        ['Cached stats ÷ Varnish', product, varnish, 1.2],
        ['Cached stats ÷ nginx `return 200`', product, returning, 0.75],
        ['With a token ÷ without', token, product, 0.85],
        ['With `If-None-Match` ÷ without', unchanged, product, 0.85],
      ],
    );
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(results)],
      chart: bars(results),
      targets,
    };
  },
};

/** @type {Scenario} */
export const newConnections = {
  title: 'A new connection each time',
  async run(bench) {
    const { product, fastify, returning, varnish } = await startRivals(bench.scope);
    /** @type {(closing: 'close' | 'HTTP/1.0', candidates: Candidate[]) => Candidate[]} */
    const asking = (closing, candidates) =>
      candidates.map(({ name, server, workload }) => ({
        name: `${name}, ${closing}`,
        server,
        workload: { ...workload, closing },
      }));
    const closed = asking('close', installed([product, fastify, returning, varnish]));
    const old = bench.tool === 'wrk' ? asking('HTTP/1.0', [product, fastify]) : [];
    const { results, targets } = await alternate(
      bench,
      [...old, ...closed],
      [
        ['A new connection, `Connection: close` ÷ plain Fastify', closed[0], closed[1], 0.9],
        ['A new connection, HTTP/1.0 ÷ plain Fastify', old[0] ?? closed[0], old[1], 0.9],
      ],
    );
    const [ours, theirs] = results
      .slice(old.length)
      .map(({ rounds }) => rounds.map(({ p99 }) => p99));
    return {
      method: `${closedLoopMethod(bench)}, 16 connections at a time, one worker`,
      blocks: [resultsTable(results)],
      targets: [
        ...targets,
        ratioTarget('A new connection: p99 ÷ plain Fastify', ours, theirs, { most: 1.2 }),
      ],
    };
  },
};

/** @type {Scenario} */
export const burst = {
  title: 'A burst of connections',
  async run(asked) {
    const bench = briefly(asked);
    const { product, fastify, returning } = await startRivals(bench.scope);
    const connections = Math.min(1024, fileLimit() - SPARE_FILES);
    const candidates = installed([product, fastify, returning]);
    const { results } = await alternate(
      bench,
      candidates.map((candidate) => ({ ...candidate, connections })),
    );
    return {
      method: `${closedLoopMethod(bench)}, ${figure(connections)} connections opened at once, one worker`,
      blocks: [resultsTable(results)],
    };
  },
};

/** @type {Scenario} */
export const pipelining = {
  title: 'Pipelining',
  async run(bench) {
    const { server, workload } = await startCached(bench.scope);
    const depths = [1, 8, 16].map((pipelining) => ({
      name: `${pipelining} deep`,
      server,
      workload,
      pipelining,
    }));
    const { results } = await alternate(bench, depths);
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(results)],
    };
  },
};

/** @type {Scenario} */
export const passedOn = {
  title: 'Routes that the lane passes on',
  async run(bench) {
    const { mock, server, reply } = await startCached(bench.scope);
    const without = await startProduct(bench.scope, mock, { env: { FAST_LANE: 'false' } });
    await cacheThreeVideos(without);
    const plain = await startPlainFastify(bench.scope, reply);
    const fastify = { name: '`/health`, plain Fastify', server: plain, workload: getHealth() };
    const routes = [getHealth(), { path: '/collections/launch' }].flatMap((workload) => [
      { name: `\`${workload.path}\`, lane on`, server, workload },
      { name: `\`${workload.path}\`, lane off`, server: without, workload },
    ]);
    const { results, targets } = await alternate(
      bench,
      [fastify, ...routes],
      [['Reading a collection, lane on ÷ off', routes[2], routes[3], 0.9]],
    );
    return {
      method: `${closedLoopMethod(bench)}, 16 connections, one worker`,
      blocks: [resultsTable(results)],
      targets,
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
        resultsTable((await alternate(bench, candidates)).results),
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
    const { results } = await alternate(bench, [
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
