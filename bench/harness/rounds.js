import { setTimeout as sleep } from 'node:timers/promises';
import { generators } from './closed-loop.js';
import { median, spread, withSpread } from './figures.js';
import { usageOf } from './machine.js';
import { table } from './report.js';
import { inRounds, ratioTarget } from './targets.js';
import { sample } from './workload.js';

/** @import { Bench } from './report.js' */

const QUIET = { stepMs: 100, cpuMs: 20, limitMs: 10_000 };

/**
 * @typedef {object} Candidate
 * @property {string} name
 * @property {{ origin: string, pids: number[] }} server
 * @property {import('./workload.js').Workload} workload
 * @property {number} [connections] 16 unless given
 * @property {number} [pipelining]
 * @property {number} [warmUpSeconds] half a round unless given
 * @property {number} [seconds] where the usual round is too short
 */

/**
 * @typedef {import('./closed-loop.js').Run & { rate: number, cpuMicros: number, privateMb: number }} Round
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
    privateMb: after?.privateMb ?? NaN,
  };
}

/**
 * A server can go on for seconds after its load, closing thousands of connections or reading new
 * videos. It shares its core with the next candidate, so that work is waited out.
 * @param {number[]} pids
 */
async function untilQuiet(pids) {
  const cpuMs = () => (usageOf(pids)?.cpuMicros ?? 0) / 1000;
  for (let waited = 0; waited < QUIET.limitMs; waited += QUIET.stepMs) {
    const before = cpuMs();
    await sleep(QUIET.stepMs);
    if (cpuMs() - before <= QUIET.cpuMs) return;
  }
}

/**
 * A target: one candidate's rate is at least so many times another's, if that one is installed.
 * @typedef {[name: string, of: Candidate, to: Candidate | undefined, least: number]} Comparison
 */

/**
 * Warms every candidate up, then loads them in turn, reversing the order each round. Those of an
 * inconclusive comparison get more rounds.
 * @param {Bench} bench
 * @param {Candidate[]} candidates
 * @param {Comparison[]} [comparisons]
 * @returns the results are in the candidates' order
 */
export async function alternate(bench, candidates, comparisons = []) {
  for (const candidate of candidates) {
    bench.progress(`warming up: ${candidate.name}`);
    await sample(candidate.server.origin, candidate.workload);
    // Opening many more connections would take longer than the warm-up lasts.
    const connections = Math.min(candidate.connections ?? 16, 1024);
    const seconds = candidate.warmUpSeconds ?? Math.ceil(bench.seconds / 2);
    await runOnce(bench, { ...candidate, connections }, seconds);
    await untilQuiet(candidate.server.pids);
  }
  /** @type {Result[]} */
  const results = candidates.map(({ name }) => ({ name, rounds: [], rates: [], errors: 0 }));
  const resultOf = (/** @type {Candidate} */ candidate) => results[candidates.indexOf(candidate)];

  const targets = await inRounds(
    bench,
    async (round, judged) => {
      const open = comparisons.filter((_, index) => judged[index]?.verdict === 'inconclusive');
      const due = candidates.filter((one) => open.length === 0 || open.flat().includes(one));
      for (const candidate of round % 2 ? due : due.toReversed()) {
        const run = await runOnce(bench, candidate, candidate.seconds ?? bench.seconds);
        await untilQuiet(candidate.server.pids);
        const result = resultOf(candidate);
        result.rounds.push(run);
        result.rates.push(run.rate);
        result.errors += run.errors;
      }
    },
    () =>
      comparisons.map(([name, of, to, least]) => {
        const [these, those] = [resultOf(of), to && resultOf(to)];
        const errors = these.errors + (those?.errors ?? 0);
        return ratioTarget(name, these.rates, those?.rates, { least, errors });
      }),
  );
  return { results, targets };
}

/** @param {Result} result @param {keyof Round} key */
export const medianOf = (result, key) => median(result.rounds.map((round) => round[key]));

/** @param {Result[]} results */
export const resultsTable = (results) =>
  table(
    ['', 'rounds', 'req/s (range)', 'p50 ms', 'p99 ms', 'p99.9 ms', 'CPU µs/req', 'MB', 'errors'],
    results.map((result) => [
      result.name,
      result.rounds.length,
      withSpread(spread(result.rates)),
      .../** @type {const} */ (['p50', 'p99', 'p999', 'cpuMicros']).map((key) =>
        medianOf(result, key),
      ),
      Math.max(...result.rounds.map(({ privateMb }) => privateMb)),
      result.errors,
    ]),
  );

/** @param {Result[]} results */
export const bars = (results) =>
  results.map(({ name, rates }) => ({ label: name, value: median(rates) }));
