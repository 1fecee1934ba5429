import { setTimeout as sleep } from 'node:timers/promises';
import { spread, withSpread } from '../harness/figures.js';
import { family, privateMb, usageOf } from '../harness/machine.js';
import { besideRelease } from '../harness/release.js';
import { roundsMethod, table } from '../harness/report.js';
import { ALL_CORES, startMock, startProduct } from '../harness/servers.js';
import { ratioTarget } from '../harness/targets.js';
import { measureInTurn } from '../harness/timing.js';

/** @import { Scenario } from '../harness/report.js' */

/** Long enough for the last worker to listen, and for the tracker to take its lease. */
const STARTED_MS = 2000;
/** V8 gives the garbage of a start back after about eight seconds. */
const IDLE_MS = 12_000;

/** @type {Scenario} */
export const releaseStart = {
  title: 'Starting, and standing idle',
  async run(bench) {
    const { version, checkouts } = besideRelease(bench);
    const mock = await startMock(bench.scope);
    /** @type {(rounds: { cpuMs: number, mb: number }[]) => number[][]} */
    const columnsOf = (rounds) => [rounds.map(({ cpuMs }) => cpuMs), rounds.map(({ mb }) => mb)];
    const { figures, targets } = await measureInTurn(
      bench,
      checkouts.map(({ entry }) => async () => {
        const server = await startProduct(bench.scope, mock, { ...ALL_CORES, entry });
        await sleep(STARTED_MS);
        const cpuMs = Number(usageOf(server.pids)?.cpuMicros) / 1000;
        await sleep(IDLE_MS - STARTED_MS);
        const mb = family(server.pid).reduce((sum, pid) => sum + privateMb(pid), 0);
        await server.stop();
        return { cpuMs, mb };
      }),
      (both) => {
        const [ours, theirs] = both.map(columnsOf);
        return [
          ratioTarget(`CPU to start ÷ release ${version}`, ours[0], theirs[0], { most: 0.6 }),
          ratioTarget(`Idle memory ÷ release ${version}`, ours[1], theirs[1], { most: 0.8 }),
        ];
      },
    );
    return {
      method: `${roundsMethod(bench)}, a worker for each core and an empty database; all processes together, the CPU ${STARTED_MS / 1000} s after the first reply and the memory ${IDLE_MS / 1000} s after it`,
      blocks: [
        table(
          ['', 'CPU ms (range)', 'MB (range)'],
          figures.map((rounds, index) => [
            checkouts[index].label,
            ...columnsOf(rounds).map((values) => withSpread(spread(values))),
          ]),
        ),
      ],
      targets,
    };
  },
};
