import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { sampleSteps, startPayer } from '../payables/paying-at-random.js';
import { until } from '../support/api.js';
import { isAlive, startCluster, startYouTube } from '../support/cluster.js';
import { testOnEachDatabase } from '../support/databases.js';

const KILLS = Number(process.env.FAULT_ROUNDS ?? 5);
const SEED = Number(process.env.FAULT_SEED ?? 7);

testOnEachDatabase(
  `a run that is killed as it is paid, ${KILLS} times, records each payment once`,
  async (t, DATABASE_URL) => {
    t.setTimeout(100_000 + KILLS * 20_000);
    const env = { DATABASE_URL, YOUTUBE_URI: (await startYouTube(t)).uri, WORKERS: '1' };
    let cluster = await startCluster(t, env);
    const delays = fc.sample(fc.noBias(fc.nat(25)), { seed: SEED, numRuns: KILLS });

    /** Kills the whole service while a run's first payment is on its way, and then sends that again. */
    async function send(method, path, body) {
      const run = path.endsWith('/paid') && (await cluster.api.get(path.replace('/paid', ''))).body;
      if (run.state === 'open' && delays.length > 0) {
        const pids = cluster.workers();
        const lost = cluster.api[method](path, body).catch(() => {});
        await sleep(delays.pop());
        await cluster.killEverything();
        await lost;
        await until(() => !pids.some(isAlive), 'the workers to end');
        cluster = await startCluster(t, env);
        await payer.check();
      }
      return cluster.api[method](path, body);
    }

    const payer = await startPayer(send);
    for (const step of sampleSteps(SEED, 40 * KILLS)) if (delays.length > 0) await payer.take(step);
    t.equal(delays.length, 0, 'every kill was made');
    t.ok((await payer.check()) >= KILLS);
    t.equal(await cluster.stop(), 0);
  },
);
