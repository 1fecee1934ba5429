import { setTimeout as sleep } from 'node:timers/promises';
import { DAY } from '../../src/platform/time.js';
import { dealSheet, dealsOf, videoIds } from '../harness/campaign.js';
import { figure, median, spread, withSpread } from '../harness/figures.js';
import { family, privateMb, usageOf } from '../harness/machine.js';
import { roundsMethod, table } from '../harness/report.js';
import { addDeals, newSqlitePath, seedDatabase } from '../harness/seed.js';
import { startMock, startProduct } from '../harness/servers.js';
import { figureTarget, ratioTarget, waitTarget } from '../harness/targets.js';
import { measureInTurn, timed, timesBeside, typicalMs } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */

const PATIENCE_MS = 300;
const CHART = '/campaigns/year/chart.json';

/**
 * A product with a campaign of three videos, and others.
 * @param {Bench} bench
 * @param {{ year?: number, deals?: number[] }} sizes of a campaign with a year of daily readings,
 *   and of those with a deal for each video
 */
async function startWith({ scope, progress }, { year = 0, deals = [] }) {
  progress('seeding');
  const [url, now] = [newSqlitePath(scope), Date.now()];
  const days = Array.from({ length: 365 }, (_, day) => now - (364 - day) * DAY);
  const paid = deals.map((size, n) => ({ id: `of-${size}`, videos: videoIds('ab'[n], 0, size) }));
  await seedDatabase(url, {
    collections: [
      { id: 'small', videos: videoIds('m', 0, 3) },
      { id: 'year', videos: videoIds('y', 0, year) },
      ...paid,
    ],
    readAt: (id) => (id.startsWith('y') ? days : [now]),
  });
  await addDeals(
    url,
    paid.map((one) => ({ ...one, deals: dealsOf(one.videos, 1) })),
  );
  const env = { DATABASE_URL: url, REFRESH_SECONDS: '604800' };
  const server = await startProduct(scope, await startMock(scope), { env, cores: 'all' });
  const smallPage = () =>
    sample(server.origin, {
      path: '/campaigns/small/posts',
      accepts: (body) => body.includes('m000000002A'),
    });
  return { ...server, smallPage };
}

/**
 * A small page alone, and the slowest beside some work.
 * @param {Bench} bench
 * @param {() => Promise<unknown>} smallPage
 * @param {string} what
 * @param {() => Promise<unknown>} work
 */
async function smallPageBeside(bench, smallPage, what, work) {
  const { targets } = await measureInTurn(
    bench,
    [() => typicalMs(9, smallPage), async () => Math.max(...(await timesBeside(smallPage, work)))],
    ([alone, beside]) => [
      waitTarget(`The slowest small page beside ${what}`, { alone, beside }, { times: 3, ms: 100 }),
    ],
  );
  return targets;
}

/** @type {Scenario} */
export const charts = {
  title: 'Charts of a large campaign',
  async run(bench) {
    const size = bench.sized(5000);
    const { origin, pids, smallPage } = await startWith(bench, { year: size });
    let edits = 0;
    const outdate = () =>
      sample(origin, {
        method: 'PUT',
        path: '/collections/year/deals/booked',
        body: JSON.stringify({ fee: ++edits }),
        status: edits === 1 ? 201 : 200,
      });
    const chart = () =>
      sample(origin, {
        path: CHART,
        accepts: (body) => JSON.parse(body).points.at(-1).counted === size,
      });

    const { figures, targets } = await measureInTurn(
      bench,
      [() => outdate().then(() => timed(chart)), () => timed(chart)],
      ([first, again]) => [
        figureTarget(`The chart of a year of ${figure(size)} videos`, first, {
          most: 1125,
          unit: ' ms',
        }),
        ratioTarget('The same chart again ÷ the first', again, first, { most: 0.05 }),
      ],
    );

    /** @type {number[]} */
    const cpuMs = [];
    async function abandonEight() {
      await outdate();
      const before = usageOf(pids)?.cpuMicros ?? NaN;
      const signal = AbortSignal.timeout(PATIENCE_MS);
      await Promise.allSettled(Array.from({ length: 8 }, () => fetch(origin + CHART, { signal })));
      await sleep(median(figures[0]));
      cpuMs.push(((usageOf(pids)?.cpuMicros ?? NaN) - before) / 1000);
    }
    for (let round = 0; round < bench.rounds; round++) await abandonEight();
    const cost = withSpread(spread(cpuMs), ' ms');
    targets.push(
      ...(await smallPageBeside(bench, smallPage, 'eight abandoned charts', abandonEight)),
    );
    return {
      method: `${roundsMethod(bench)}, one worker on any core`,
      blocks: [
        `Eight requests for the chart, each abandoned after ${PATIENCE_MS} ms, cost ${cost} of CPU.`,
      ],
      targets,
    };
  },
};

/** @type {Scenario} */
export const exporting = {
  title: 'Exports',
  async run(asked) {
    const bench = { ...asked, rounds: Math.ceil(asked.rounds * 0.6) };
    const sizes = [5000, 50_000].map(bench.sized);
    const { origin, pid, smallPage } = await startWith(bench, { deals: sizes });
    const [few, many] = sizes.map((size) => `${figure(size)} deals`);
    let peakMb = 0;
    const worker = family(pid)[1];
    const watch = setInterval(() => (peakMb = Math.max(peakMb, privateMb(worker))), 50);
    bench.scope.defer(() => clearInterval(watch));

    /** @type {(format: string, size: number) => Promise<unknown>} */
    const download = (format, size) =>
      sample(origin, {
        path: `/collections/of-${size}/report.${format}`,
        accepts: (body) => body.length > 50 * size,
      });
    const rows = [];
    const targets = [];
    for (const format of ['csv', 'xlsx']) {
      const name = format.toUpperCase();
      const measured = await measureInTurn(
        bench,
        sizes.map((size) => () => timed(() => download(format, size))),
        ([short, long]) => [
          ratioTarget(`${name}: time for ${many} ÷ ${few}`, long, short, { most: 12 }),
          figureTarget(`${name} of ${many}`, long, { most: 12_300, unit: ' ms' }),
        ],
      );
      rows.push([name, ...measured.figures.map((times) => withSpread(spread(times)))]);
      targets.push(...measured.targets);
    }
    targets.push(
      figureTarget("The worker's memory at its peak while exporting", [peakMb], {
        most: 367,
        unit: ' MB',
      }),
      ...(await smallPageBeside(bench, smallPage, `an export of ${many}`, () =>
        download('csv', sizes[1]),
      )),
    );
    return {
      method: `${roundsMethod(bench)}, one worker on any core`,
      blocks: [table(['ms', few, many], rows)],
      targets,
    };
  },
};

/** @type {Scenario} */
export const uploads = {
  title: 'Large and hopeless uploads',
  async run(asked) {
    const bench = { ...asked, rounds: Math.ceil(asked.rounds * 0.6) };
    const { origin, smallPage } = await startWith(bench, {});
    const bodies = Object.entries({
      'five million nested brackets': `{"videos":${'['.repeat(5e6)}${']'.repeat(5e6)}}`,
      'three million empty deals': `{"deals":[${'{},'.repeat(3e6)}{}]}`,
    });
    const { targets } = await measureInTurn(
      asked,
      bodies.map(
        ([, body]) =>
          () =>
            timed(() =>
              sample(origin, { method: 'PUT', path: '/collections/c', body, status: 400 }),
            ),
      ),
      (times) =>
        bodies.map(([what], n) =>
          figureTarget(`Refusing ${what}`, times[n], { most: 100, unit: ' ms' }),
        ),
    );
    const size = bench.sized(50_000);
    let sheets = 0;
    const send = () => sample(origin, { ...dealSheet(size * sheets++, size), accepts: undefined });
    targets.push(
      ...(await smallPageBeside(bench, smallPage, `an import of ${figure(size)} rows`, send)),
    );
    return { method: `${roundsMethod(bench)}, one worker on any core`, blocks: [], targets };
  },
};
