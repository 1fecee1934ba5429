import { pino } from 'pino';
import { prepareStore } from '../../src/app/prepare-store.js';
import { startSingleProcess } from '../../src/app/service.js';

/**
 * The whole service in this process, on a clock that the caller moves.
 * @param {import('./report.js').Bench['scope']} scope
 * @param {import('../../src/app/config.js').Config} config
 * @param {() => number} now
 */
export async function startOnClock(scope, config, now) {
  await prepareStore(config, now());
  const logging = { log: pino({ level: 'warn' }, process.stderr), dropped: () => 0 };
  const service = await startSingleProcess({ config, logging, now });
  scope.defer(service.close);
  return service;
}
