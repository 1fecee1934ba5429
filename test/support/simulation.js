import { pino } from 'pino';
import { startMock as startInstagram } from '../../mock-instagram/server.js';
import { startMock } from '../../mock-youtube/server.js';
import { loadConfig } from '../../src/app/config.js';
import { createJobRunner } from '../../src/app/job-runner.js';
import { prepareStore } from '../../src/app/prepare-store.js';
import { startSingleProcess } from '../../src/app/service.js';
import { startWriter } from '../../src/app/writer.js';
import { apiAt } from './api.js';
import { freshDatabase } from './databases.js';
import './patient.js';

export const START = Date.parse('2027-01-04T12:00:00Z');

export const INSTAGRAM_TOKEN = 'an-invented-token';

const logging = { log: pino({ level: 'error' }, process.stderr), dropped: () => 0 };

/**
 * Runs jobs on the test's own thread, as a new thread would have to load all the code again. Their
 * arguments and results are copied, as they are between threads.
 */
function startThreads(databaseUrl) {
  const runner = createJobRunner(databaseUrl);
  const run = async (task) => structuredClone(await runner.run(structuredClone(task)));
  return { run, destroy: runner.close };
}

/**
 * The whole service and its mock in this process, on a clock that only the test moves. The tracker
 * works only in `runUntil`. `env` holds settings by their real names. With `readsInstagram`, that
 * network's mock runs too.
 */
export async function startSimulation(t, { env = {}, database, at = START, readsInstagram } = {}) {
  const clock = { time: at };
  const now = () => clock.time;
  const mock = await startMock({ now, dailyQuota: Infinity });
  const instagram = readsInstagram && (await startInstagram({ now }));
  const settings = {
    PORT: '0',
    YOUTUBE_URI: mock.uri,
    DATABASE_URL: database ?? (await freshDatabase()),
    ...(instagram && { INSTAGRAM_URI: instagram.uri, INSTAGRAM_TOKEN, INSTAGRAM_ACCOUNT_ID: '1' }),
    ...env,
  };
  const running = new Set();

  /** Another machine on the same database, or the same one after a restart. `timings` replaces some of src/app/timings.js. */
  async function startMachine(more = {}, timings = {}) {
    const config = loadConfig({ ...settings, ...more });
    config.timings = { ...config.timings, ...timings };
    await prepareStore(config, now());
    const service = await startSingleProcess({ config, logging, now, startWriter, startThreads });
    running.add(service);
    const url = `http://127.0.0.1:${service.port}`;
    const stop = () => running.delete(service) && service.close(0);
    return { service, url, stop, api: apiAt(url, { token: config.apiToken }) };
  }

  const simulation = {
    ...(await startMachine()),
    clock,
    youtube: mock.control,
    instagram: instagram?.control,
    database: settings.DATABASE_URL,
    startMachine,

    async restart(more, timings) {
      await simulation.stop();
      Object.assign(simulation, await startMachine(more, timings));
    },

    /** Moves the clock to `end` in steps, with every tracker doing what is due at each. */
    async runUntil(end, step = Infinity) {
      do {
        clock.time = Math.min(end, clock.time + step);
        await Promise.all([...running].map((service) => service.tracker.catchUp()));
      } while (clock.time < end);
      // Evictions for new readings follow within a second of real time, which tests need not spend.
      for (const service of running) service.services.stats.evict('all');
    },
  };
  t.teardown(async () => {
    await Promise.all([...running].map((service) => service.close(0)));
    await Promise.all([mock.close(), instagram?.close()]);
  });
  return simulation;
}
