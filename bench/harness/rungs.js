import { cacheThreeVideos, getStats, putCollection, THREE_VIDEOS } from './campaign.js';
import { startProduct, startScript } from './servers.js';
import { sample } from './workload.js';

export const RUNGS = [
  'synchronous log, a call per video, no cache',
  'the dropping logger',
  'pooled, batched calls',
  'the LRU, over the store',
  'the fast lane',
  'a worker per core',
];

/**
 * Starts a rung of the ladder with the README's collection. All of them log every request.
 * @param {import('./scope.js').Scope} scope
 * @param {import('./servers.js').Mock} mock
 * @param {number} rung from 1
 * @param {{ wrapper?: string[], start?: typeof startProduct }} [profiler]
 */
export async function startRung(scope, mock, rung, { wrapper, start = startProduct } = {}) {
  if (rung <= 3) {
    const server = await startScript(scope, ['bench/servers/slow-rung.js', String(rung)], {
      env: mock.env,
      wrapper,
    });
    await sample(server.origin, putCollection('launch', THREE_VIDEOS));
    return { server, workload: getStats('launch', THREE_VIDEOS.length) };
  }
  const env = { ACCESS_LOG: 'true', FAST_LANE: String(rung >= 5), WORKERS: rung === 6 ? '' : '0' };
  const server = await start(scope, mock, { env, wrapper, cores: rung === 6 ? 'all' : 'server' });
  return { server, workload: (await cacheThreeVideos(server)).workload };
}
