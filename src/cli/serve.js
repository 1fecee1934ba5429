import { once } from 'node:events';
import { fstatSync } from 'node:fs';
import { fileURLToPath } from 'node:url';

import { WRITER_VERSION } from '../app/commands.js';
import { loadConfig, startedByNpm } from '../app/config.js';
import { noteDatabaseInUse } from '../app/neighbours.js';
import { prepareStore } from '../app/prepare-store.js';
import { startWriterThread } from '../app/writer-thread.js';
import { startHub } from '../platform/cluster/hub.js';
import { startSupervisor } from '../platform/cluster/supervisor.js';
import { describeDatabase } from '../platform/db/database.js';
import { localUrl } from '../platform/http/addresses.js';
import { messageOf } from '../platform/problems.js';
import { logsToTerminal } from '../platform/telemetry/log-output.js';
import { openLog } from '../platform/telemetry/logging.js';
import { retentionInWords } from '../tracking/status.js';
import { SOURCES, greeting, whyEmpty } from './greeting.js';
import { startMocks } from './mocks.js';

/** @import { Config } from '../app/config.js' */
/** @import { Logging } from '../platform/telemetry/logging.js' */

/** Past the workers' own limit for draining, in case the database hangs too. */
const STOP_MS = 14_000;

/** @type {(config: Config, logging: Logging) => Promise<{ port: number, reload(): void, close(): Promise<void> }>} */
async function startWorkers(config, logging) {
  if (config.workers === 0) {
    const { startSingleProcess } = await import('../app/service.js');
    const service = await startSingleProcess({ config, logging });
    service.tracker.start();
    return {
      ...service,
      reload: () =>
        logging.log.warn('With WORKERS=0 there are no workers to reload. Restart instead.'),
    };
  }
  const hub = await startHub({ startWriter: (post) => startWriterThread(config, post), logging });
  const entry = fileURLToPath(new URL('../app/worker-main.js', import.meta.url));
  const { port, reload, stop } = await startSupervisor({
    entry,
    version: WRITER_VERSION,
    config,
    hub,
    logging,
  });
  return { port, reload, close: () => stop().then(hub.close) };
}

/**
 * npm passes a signal only to the shell that it runs us in, which may die without passing it on.
 */
export function npmEnded() {
  const { ppid } = process;
  return new Promise((resolve) => {
    if (startedByNpm())
      setInterval(() => process.ppid !== ppid && resolve('the end of npm'), 100).unref();
  });
}

export async function run() {
  const settings = loadConfig();
  const orphaned = npmEnded();
  const logging = openLog({ level: settings.logLevel });
  const mocks = settings.source === 'mock' ? await startMocks(settings) : null;
  const config = mocks?.config ?? settings;
  await serve(config, logging, {
    orphaned,
    async started(url, retention) {
      if (logsToTerminal()) logging.log.info(greeting(config, url, retention));
      // A folder that cannot be written must not stop a service whose database is elsewhere.
      await noteDatabaseInUse(settings).catch((error) =>
        logging.log.warn(
          `The database in use was not noted, so always give backup and admin its DATABASE_URL. ${messageOf(error)}`,
        ),
      );
      const elsewhere = await whyEmpty(settings);
      if (elsewhere) logging.log.warn(elsewhere);
    },
    stopped: mocks?.close,
  });
}

/**
 * Serves until a signal, and then ends the process.
 * @param {Config} config
 * @param {Logging} logging
 * @param {{ orphaned: Promise<unknown>, started: (url: string, retention: string) => unknown, stopped?: () => Promise<void> }} hooks
 */
export async function serve(config, logging, { orphaned, started, stopped }) {
  const { log } = logging;
  const { open, retention } = await prepareStore(config, Date.now());

  // From here on there are processes to end, so a signal waits for the start to finish.
  const signalled = new Promise((resolve) => process.on('SIGTERM', resolve).on('SIGINT', resolve));
  let reload = () => {};
  process.on('SIGHUP', () => reload());
  const service = await startWorkers(config, logging);
  ({ reload } = service);

  const url = localUrl({ host: config.host, port: service.port });
  const { source, youtubeUri: upstream, workers, host } = config;
  const kept = retentionInWords(retention, Date.now());
  // At a terminal, `started` says in its own words where to go.
  if (!logsToTerminal()) {
    log.info(
      { url, host, source, upstream, workers, database: describeDatabase(config.databaseUrl) },
      `Listening on ${url}. ${SOURCES[source]}`,
    );
    if (config.instagram)
      log.info(
        { upstream: config.instagram.uri },
        `Instagram is read from ${config.instagram.uri}.`,
      );
    log.info({ retention }, kept);
  }
  if (config.webhookUrl && !config.webhookSecret)
    log.warn('Webhooks are not signed: WEBHOOK_SECRET is not set.');
  if (config.publicUrl && open)
    log.warn(
      'Anyone who reaches PUBLIC_URL can read and change everything: API_TOKEN is not set, and there are no people.',
    );

  await started(url, kept);

  const cause = await Promise.race([signalled, orphaned]);
  log.info(logsToTerminal() ? '\nStopping.' : `Draining on ${cause}.`);
  await Promise.race([service.close(), once(AbortSignal.timeout(STOP_MS), 'abort')]);
  await stopped?.();
  log.info('Stopped.');
  // Exiting would wait for a thread that is stuck writing to a file or a terminal.
  if (!(await logging.close()) && !fstatSync(1).isFIFO() && !fstatSync(1).isSocket())
    process.kill(process.pid, 'SIGKILL');
  process.exit(0);
}
