// The largest collection there can be: how long it takes to write, and what that costs the others.
import { setTimeout as sleep } from 'node:timers/promises';
import { dealSheet, put } from '../harness/campaign.js';
import { figure, spread, withSpread } from '../harness/figures.js';
import { privateMb } from '../harness/machine.js';
import { besideRelease } from '../harness/release.js';
import { roundsMethod, table } from '../harness/report.js';
import { ALL_CORES, startMock, startProduct } from '../harness/servers.js';
import { figureTarget, ratioTarget } from '../harness/targets.js';
import { measureInTurn, timed, timesBeside } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */
/** @import { Server } from '../harness/servers.js' */
/** @import { Workload } from '../harness/workload.js' */

/** @typedef {{ ms: number, waitMs: number, peakMb: number }} Cost */

const MOST_MB = 400;
const STEPS = ['import', 'reprice', 'delete'];

/**
 * A request's time, the longest that a payment took meanwhile, and the primary's peak memory.
 * @param {Server} server
 * @param {Workload} request
 * @returns {Promise<Cost>}
 */
async function costOf({ origin, pid }, { accepts, ...request }) {
  const payment = put('/collections/other/deals/ada/payments/p{n}', { amount: 1 }, 201);
  // A deal takes only so many payments.
  const pay = () => sample(origin, payment).then(() => sleep(40));
  let [ms, peakMb, body] = [0, 0, ''];
  const gauge = setInterval(() => (peakMb = Math.max(peakMb, privateMb(pid))), 20);
  const waits = await timesBeside(pay, async () => {
    ms = await timed(async () => ({ body } = await sample(origin, request)));
  }).finally(() => clearInterval(gauge));
  if (accepts?.(body) === false) throw new Error(`A wrong reply: ${body.slice(0, 400)}`);
  return { ms, waitMs: Math.max(...waits) - 40, peakMb };
}

/**
 * Takes the first `steps` steps on a service that has just started.
 * @param {Bench} bench
 * @param {import('../harness/servers.js').Mock} mock
 * @param {{ entry?: string, size: number, steps: number }} run
 */
async function playOnce({ scope }, mock, { entry, size, steps }) {
  const server = await startProduct(scope, mock, { ...ALL_CORES, entry });
  const imported = dealSheet(0, size);
  const requests = [
    imported,
    {
      ...imported,
      path: `${imported.path}?keepSettled=false`,
      body: imported.body?.replaceAll('"$1,', '"$2,'),
      status: 200,
    },
    { method: 'DELETE', path: `${imported.path}?force=true`, status: 204 },
  ];
  const deals = [{ id: 'ada', creator: 'Invented Ada', fee: 5000, videos: [] }];
  const costs = [];
  for (const request of requests.slice(0, steps)) {
    await sample(server.origin, put('/collections/other', { deals }, 201));
    costs.push(await costOf(server, request));
    await sample(server.origin, { ...requests[2], path: '/collections/other?force=true' });
  }
  await server.stop();
  return costs;
}

/** @type {Scenario} */
export const releaseImports = {
  title: 'The largest import',
  async run(bench) {
    const size = bench.sized(50_000);
    const deals = `${figure(size)} deals`;
    const { version, checkouts } = besideRelease(bench);
    const mock = await startMock(bench.scope);
    /** @type {(rounds: Cost[][], step: number, key: keyof Cost) => number[]} */
    const figuresOf = (rounds, step, key) => rounds.map((costs) => costs[step][key]);

    const { figures, targets } = await measureInTurn(
      bench,
      checkouts.map(
        ({ entry }) =>
          () =>
            playOnce(bench, mock, { entry, size, steps: entry ? 1 : STEPS.length }),
      ),
      ([ours, theirs]) => [
        .../** @type {const} */ ([
          [`Importing ${deals}: time`, 'ms', 0.5],
          ["A payment's wait beside that import", 'waitMs', 0.25],
        ]).map(([name, key, most]) =>
          ratioTarget(
            `${name} ÷ release ${version}`,
            figuresOf(ours, 0, key),
            figuresOf(theirs, 0, key),
            { most },
          ),
        ),
        ...STEPS.map((name, step) =>
          figureTarget(
            `The primary's peak \`RssAnon\` to ${name} ${deals}`,
            figuresOf(ours, step, 'peakMb'),
            { most: MOST_MB, unit: ' MB' },
          ),
        ),
      ],
    );
    const rows = figures.flatMap((rounds, index) =>
      rounds[0].map((_, step) => [
        `${STEPS[step]}, ${checkouts[index].label}`,
        .../** @type {const} */ (['ms', 'waitMs', 'peakMb']).map((key) =>
          withSpread(spread(figuresOf(rounds, step, key))),
        ),
      ]),
    );
    return {
      method: `${roundsMethod(bench)} on all cores, each on a new service; a CSV with a deal and a new video in each row, then the same with other fees`,
      blocks: [table([deals, 'ms (range)', 'longest payment, ms', "primary's peak, MB"], rows)],
      targets,
    };
  },
};
