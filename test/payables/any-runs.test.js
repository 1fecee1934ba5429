import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { sampleSteps, startPayer } from './paying-at-random.js';

const SEED = Number(process.env.RUNS_SEED ?? 24);
const STEPS = Number(process.env.RUNS_STEPS ?? 100);

testOnEachDatabase(
  'over any edits, runs and repeats, no run records a payment twice',
  async (t, database) => {
    const sim = await startSimulation(t, { database });
    /** Each write is sent twice at once, as by an impatient client. */
    async function send(method, path, body) {
      const tries = Array.from({ length: method === 'get' ? 1 : 2 }, () =>
        sim.api[method](path, body),
      );
      return (await Promise.all(tries))[0];
    }
    const payer = await startPayer(send);
    let recorded = 0;
    for (const [place, step] of sampleSteps(SEED, STEPS).entries()) {
      sim.clock.time += 3_600_000;
      try {
        await payer.take(step);
        recorded = await payer.check();
      } catch (error) {
        return t.fail(`Step ${place}, ${JSON.stringify(step)}: ${error.stack}`);
      }
    }
    t.ok(recorded >= STEPS / 10, `runs recorded ${recorded} payments`);
  },
);
