import { generators } from './closed-loop.js';
import { figure, median, pairedRatio, spread, sum, withSpread } from './figures.js';
import { usageOf } from './machine.js';
import { table } from './report.js';
import { sample } from './workload.js';

/** @import { Bench, Target } from './report.js' */

/**
 * @typedef {object} Candidate
 * @property {string} name
 * @property {{ origin: string, pids: number[] }} server
 * @property {import('./workload.js').Workload} workload
 * @property {number} [connections] 16 unless given
 * @property {number} [pipelining]
 * @property {number} [seconds] where the usual round is too short
 */

/**
 * @typedef {import('./closed-loop.js').Run & { rate: number, cpuMicros: number, residentMb: number }} Round
 * @typedef {{ name: string, rounds: Round[], rates: number[], errors: number }} Result
 */

/**
 * @param {Bench} bench
 * @param {Candidate} candidate
 * @param {number} seconds
 * @returns {Promise<Round>}
 */
export async function runOnce(bench, candidate, seconds) {
  const { server, workload, connections = 16, pipelining = 1 } = candidate;
  const before = usageOf(server.pids);
  const shape = { seconds, connections, pipelining };
  const run = await generators[bench.tool](bench.scope, server.origin, workload, shape);
  const after = usageOf(server.pids);
  if (run.good === 0)
    throw new Error(`${candidate.name}: no good reply, and ${run.errors} errors.`);
  // Besides checking a body, this waits out the requests that the generator left behind.
  await sample(server.origin, workload);
  return {
    ...run,
    rate: run.good / run.seconds,
    cpuMicros: before && after ? (after.cpuMicros - before.cpuMicros) / run.good : NaN,
    residentMb: after?.residentMb ?? NaN,
  };
}

/**
 * Warms every candidate up, then loads them in turn, reversing the order each round.
 * @param {Bench} bench
 * @param {Candidate[]} candidates
 * @returns {Promise<Result[]>} in the candidates' order
 */
export async function alternate(bench, candidates) {
  for (const candidate of candidates) {
    bench.progress(`warming up: ${candidate.name}`);
    await sample(candidate.server.origin, candidate.workload);
    // Opening many more connections would take longer than the warm-up lasts.
    const connections = Math.min(candidate.connections ?? 16, 1024);
    await runOnce(bench, { ...candidate, connections }, Math.ceil(bench.seconds / 2));
  }
  const measured = candidates.map((candidate) => ({
    candidate,
    rounds: /** @type {Round[]} */ ([]),
  }));
  for (let round = 1; round <= bench.rounds; round++) {
    for (const { candidate, rounds } of round % 2 ? measured : measured.toReversed()) {
      const result = await runOnce(bench, candidate, candidate.seconds ?? bench.seconds);
      rounds.push(result);
      bench.progress(
        `round ${round}/${bench.rounds}: ${candidate.name}: ${figure(result.rate)} req/s`,
      );
    }
  }
  return measured.map(({ candidate, rounds }) => ({
    name: candidate.name,
    rounds,
    rates: rounds.map(({ rate }) => rate),
    errors: sum(rounds.map(({ errors }) => errors)),
  }));
}

/** @param {Result} result @param {keyof Round} key */
export const medianOf = (result, key) => median(result.rounds.map((round) => round[key]));

/** @param {Result[]} results */
export const resultsTable = (results) =>
  table(
    ['', 'req/s (range)', 'p50 ms', 'p99 ms', 'p99.9 ms', 'CPU µs/req', 'MB', 'errors'],
    results.map((result) => [
      result.name,
      withSpread(spread(result.rates)),
      .../** @type {const} */ (['p50', 'p99', 'p999', 'cpuMicros']).map((key) =>
        medianOf(result, key),
      ),
      Math.max(...result.rounds.map(({ residentMb }) => residentMb)),
      result.errors,
    ]),
  );

/** @param {Result[]} results */
export const bars = (results) =>
  results.map(({ name, rates }) => ({ label: name, value: median(rates) }));

/**
 * @param {string} name
 * @param {Result} result
 * @param {Result | undefined} baseline undefined when its program is not installed
 * @param {number} least
 * @returns {Target}
 */
export function atLeast(name, result, baseline, least) {
  const target = `≥ ${least}×`;
  if (!baseline) return { name, measured: 'n/a', target, met: null };
  const ratio = pairedRatio(result.rates, baseline.rates);
  const errors = result.errors + baseline.errors;
  const measured = withSpread(ratio, '×') + (errors ? `, with ${figure(errors)} errors` : '');
  return { name, measured, target, met: errors === 0 && ratio.median >= least };
}
