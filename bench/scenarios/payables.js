import { chunksOf } from '../../src/platform/lists.js';
import { NO_REFRESH, put, untilRead, videoIds } from '../harness/campaign.js';
import { figure, spread, withSpread } from '../harness/figures.js';
import { roundsMethod, table } from '../harness/report.js';
import { startMock, startProduct } from '../harness/servers.js';
import { ratioTarget } from '../harness/targets.js';
import { measureInTurn, timed, typicalMs } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */

const CALLS_IN_A_ROUND = 5;
const DEALS_OF_A_CREATOR = 5;

/** Each with a sign that its reply has rows. */
const LISTS = {
  '/deals': '"owed":1234.5',
  '/bills': '"balance":',
  '/payables?by=9999-12-31': 'data-for-run',
  '/creators': 'Creator ',
  '/creators?sort=-spend': 'Creator ',
  '/creator?sort=-cpm': 'Creator ',
};

/**
 * A service with ten campaigns of 100 deals for each client. Each deal has a deposit and a final bill.
 * @param {Bench} bench
 * @param {number} size
 */
async function startAgency({ scope, progress }, size) {
  progress(`storing ${size} deals`);
  const mock = await startMock(scope);
  const { origin } = await startProduct(scope, mock, { env: NO_REFRESH, cores: 'all' });
  const creators = Math.ceil(size / DEALS_OF_A_CREATOR);
  const campaigns = chunksOf(videoIds('a', 0, size), 100);
  for (const [index, videos] of campaigns.entries()) {
    const deals = videos.map((video, place) => ({
      id: `d${place}`,
      creator: `Creator ${(index * 100 + place) % creators}`,
      videos: [video],
      fee: 1000,
      instalments: [{ on: 'booking', percent: 50 }],
      ended: true,
      agreed: { owed: 1234.5, views: 1000 + place },
    }));
    const client = `Client ${Math.floor(index / 10)}`;
    const currency = ['USD', 'EUR'][index % 2];
    await sample(origin, put(`/collections/c${index}`, { client, currency, deals }, 201));
  }
  await untilRead(origin, `c${campaigns.length - 1}`);
  return origin;
}

/**
 * @param {Bench} bench
 * @param {number[]} sizes
 * @param {string[]} origins one for each size
 */
async function measureLists(bench, sizes, origins) {
  const rows = [];
  const targets = [];
  for (const [list, sign] of Object.entries(LISTS))
    for (const [whose, query, most] of /** @type {const} */ ([
      ['all', '', 10],
      ['one client', `${list.includes('?') ? '&' : '?'}client=Client 0`, 2],
    ])) {
      const name = `\`${list}\`, ${whose}`;
      const accepts = (/** @type {string} */ body) => body.includes(sign);
      const measured = await measureInTurn(
        bench,
        origins.map(
          (origin) => () =>
            typicalMs(CALLS_IN_A_ROUND, () => sample(origin, { path: list + query, accepts })),
        ),
        ([few, many]) => [ratioTarget(`A page of ${name}: 10× the deals`, many, few, { most })],
      );
      rows.push([name, ...measured.figures.map((times) => withSpread(spread(times)))]);
      targets.push(...measured.targets);
    }
  return { block: table(['ms', ...sizes.map((size) => `${figure(size)} deals`)], rows), targets };
}

/**
 * Each run is made, downloaded and marked paid, so it takes bills that no other has had.
 * @param {Bench} bench
 * @param {string} origin
 */
async function measureRuns(bench, origin) {
  let runs = 0;
  /** @param {number} count */
  const timeOfRun = (count) => async () => {
    const { body } = await sample(origin, { path: `/bills?ready=true&limit=${count}` });
    /** @type {import('../../src/payables/run.js').BillKey[]} */
    const ready = JSON.parse(body).items;
    if (ready.length < count) throw new Error(`Only ${ready.length} bills are left for a run.`);
    const bills = ready.map(({ collection, deal, key }) => ({ collection, deal, key }));
    const path = `/runs/r${++runs}`;
    return timed(async () => {
      await sample(origin, put(path, { bills }, 201));
      await sample(origin, { path: `${path}/file?format=csv` });
      await sample(origin, put(`${path}/paid`, {}));
    });
  };
  const counts = [100, 1000].map(bench.sized);
  const { figures, targets } = await measureInTurn(bench, counts.map(timeOfRun), ([few, many]) => [
    ratioTarget('A run: 10× the bills', many, few, { most: 12 }),
  ]);
  const [few, many] = figures.map(
    (times, place) => `${withSpread(spread(times), ' ms')} for ${figure(counts[place])} bills`,
  );
  const block = `Among the larger number of deals, making a run, getting its file and marking it paid takes ${few}, and ${many}.`;
  return { block, targets };
}

/** @type {Scenario} */
export const payables = {
  title: 'Deals, bills and creators across campaigns',
  async run(bench) {
    const sizes = [10_000, 100_000].map(bench.sized);
    const origins = [];
    for (const size of sizes) origins.push(await startAgency(bench, size));
    const parts = [await measureLists(bench, sizes, origins), await measureRuns(bench, origins[1])];
    return {
      method: `${roundsMethod(bench)} of ${CALLS_IN_A_ROUND} calls or one run, one worker on any core`,
      blocks: parts.map(({ block }) => block),
      targets: parts.flatMap(({ targets }) => targets),
    };
  },
};
