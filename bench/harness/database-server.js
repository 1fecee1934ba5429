import { findPostgres, startPostgres } from '../postgres.js';
import { figure } from './figures.js';
import { pinSelf } from './machine.js';
import { runOnce } from './rounds.js';

/**
 * A PostgreSQL that may use any core, or null where it is not installed.
 * @param {import('./scope.js').Scope} scope
 */
export async function postgresFor(scope) {
  if (findPostgres() === null) return null;
  pinSelf('all');
  const postgres = await startPostgres().finally(() => pinSelf('load'));
  scope.defer(postgres.stop);
  return postgres;
}

/**
 * One more round, in which the CPU time counted is the database's: that is what machines share.
 * @param {import('./report.js').Bench} bench
 * @param {{ pid(): number }} postgres
 * @param {import('./rounds.js').Candidate} candidate
 */
export async function databaseShare(bench, postgres, candidate) {
  const server = { origin: candidate.server.origin, pids: [postgres.pid()] };
  const { cpuMicros } = await runOnce(bench, { ...candidate, server }, bench.seconds);
  return `${candidate.name}: the database server spends a further ${figure(cpuMicros)} µs of CPU on each request, so one of its cores carries about ${figure(Number((1e6 / cpuMicros).toPrecision(2)))} a second.`;
}
