import { putCollection, tenVideos, THREE_VIDEOS, WRITING } from '../harness/campaign.js';
import { databaseShare, postgresFor } from '../harness/database-server.js';
import { figure, median } from '../harness/figures.js';
import { closedLoopMethod, table } from '../harness/report.js';
import { alternate, resultsTable } from '../harness/rounds.js';
import { ALL_CORES, startMock, startProduct, startScript } from '../harness/servers.js';
import { figureTarget } from '../harness/targets.js';

/** @import { Scenario } from '../harness/report.js' */
/** @import { Candidate, Result } from '../harness/rounds.js' */
/** @import { Server } from '../harness/servers.js' */

const GOAL_PER_MINUTE = 1_000_000;

/** @type {(name: string, server: Server, videos: string[]) => Candidate} */
const putting = (name, server, videos) => ({
  name,
  server,
  workload: putCollection('w{n}', videos),
  ...WRITING,
});

/** @param {Result} result */
const perMinute = ({ rates }) => rates.map((rate) => rate * 60);

/** @type {Scenario} */
export const writes = {
  title: 'Durable writes',
  async run(bench) {
    const { scope } = bench;
    const mock = await startMock(scope);
    const startOurs = (env = {}) =>
      startProduct(scope, mock, { ...ALL_CORES, env: { ...ALL_CORES.env, ...env } });

    const yardstick = await startScript(scope, ['bench/servers/yardstick.js'], { cores: 'all' });
    const theirs = putting('The yardstick, three known videos', yardstick, THREE_VIDEOS);
    const ours = putting('SQLite, three known videos', await startOurs(), THREE_VIDEOS);
    const known = await alternate(
      bench,
      [theirs, ours],
      [['Durable PUTs ÷ the yardstick', ours, theirs, 0.85]],
    );

    const postgres = await postgresFor(scope);
    const results = [...known.results];
    let share = 'PostgreSQL is not installed.';
    if (postgres) {
      const server = await startOurs({ DATABASE_URL: await postgres.createDatabase() });
      const onPostgres = putting('PostgreSQL, three known videos', server, THREE_VIDEOS);
      results.push(...(await alternate(bench, [onPostgres])).results);
      share = await databaseShare(bench, postgres, onPostgres);
    }
    // Last, since the tracker goes on reading these videos long after the load.
    const fresh = putting('SQLite, ten new videos', await startOurs(), tenVideos('{n}'));
    results.push(...(await alternate(bench, [fresh])).results);

    return {
      method: `${closedLoopMethod(bench)}, 300 connections, a new collection each time, on all cores`,
      blocks: [
        resultsTable(results),
        table(
          ['', 'a minute', 'of a million'],
          results.map((result) => {
            const count = median(perMinute(result));
            return [result.name, count, `${figure((100 * count) / GOAL_PER_MINUTE)}%`];
          }),
        ),
        share,
      ],
      targets: [
        figureTarget('Durable PUTs a minute', perMinute(results[1]), {
          least: GOAL_PER_MINUTE,
          errors: results[1].errors,
        }),
        ...known.targets,
      ],
    };
  },
};
