import { chunksOf } from '../../src/platform/lists.js';
import { dealsOf, NO_REFRESH, put, untilRead, videoIds } from '../harness/campaign.js';
import { figure, spread, withSpread } from '../harness/figures.js';
import { besideRelease } from '../harness/release.js';
import { roundsMethod, table } from '../harness/report.js';
import { startMock, startProduct } from '../harness/servers.js';
import { ratioTarget } from '../harness/targets.js';
import { measureInTurn, timed } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Scenario } from '../harness/report.js' */

const DEALS_EACH = 100;

/** Each page, with some words that it must show. */
const PAGES = [
  ['Home', '/', 'Creator '],
  ['Campaigns by views', '/campaigns?sort=-views', 'Campaign '],
  ['Campaigns by cost', '/campaigns?sort=-cost', 'Campaign '],
  ['Campaigns by attention', '/campaigns?sort=-attention', 'Campaign '],
  ['Campaigns, searched for one creator', '/campaigns?q=creator+4217', 'Creator 4217'],
  ['Campaigns, searched for every creator', '/campaigns?q=creator', 'Campaign '],
];

/**
 * Of each ten deals one is running, four are settled and unpaid, and five are flagged as well.
 * @param {string[]} videos
 * @param {number} from the number of the first creator
 */
const mixedDeals = (videos, from) =>
  dealsOf(videos, 1).map((deal, index) => ({
    ...deal,
    creator: `Creator ${from + index}`,
    ...(index % 10 < 5 && { guaranteedViews: undefined }),
    ...(index % 10 > 0 && { ended: true, agreed: { owed: 1234.5 } }),
    ...(index % 10 >= 5 && { mustContain: ['INVENTED-CODE'] }),
  }));

/** @type {(origin: string, size: number) => Promise<void>} */
async function storeDeals(origin, size) {
  const campaigns = chunksOf(videoIds('a', 0, size), DEALS_EACH);
  for (const [index, videos] of campaigns.entries()) {
    const body = {
      name: `Campaign ${index}`,
      client: `Client ${Math.floor(index / 10)}`,
      currency: ['USD', 'EUR'][index % 2],
      deals: mixedDeals(videos, index * DEALS_EACH),
    };
    await sample(origin, put(`/collections/c${index}`, body, 201));
  }
  for (const index of campaigns.keys()) await untilRead(origin, `c${index}`);
}

/** @type {Scenario} */
export const releasePages = {
  title: 'Pages among many deals',
  async run(bench) {
    const size = Math.max(5000, bench.sized(100_000));
    const { version, checkouts } = besideRelease(bench);
    const mock = await startMock(bench.scope);
    /** @type {string[]} */
    const origins = [];
    for (const { label, entry } of checkouts) {
      bench.progress(`storing ${size} deals in ${label}`);
      const options = { env: NO_REFRESH, cores: /** @type {const} */ ('all'), entry };
      const { origin } = await startProduct(bench.scope, mock, options);
      await storeDeals(origin, size);
      origins.push(origin);
    }

    const rows = [];
    const targets = [];
    let edits = 0;
    for (const [name, path, words] of PAGES) {
      const measured = await measureInTurn(
        bench,
        origins.map((origin) => async () => {
          // So that no page is served from what an earlier one worked out.
          await sample(origin, put(`/collections/c0/deals/x${++edits}`, { videos: [] }, 201));
          return timed(() => sample(origin, { path, accepts: (body) => body.includes(words) }));
        }),
        ([ours, theirs]) => [
          ratioTarget(`${name}: time ÷ release ${version}`, ours, theirs, { most: 0.4 }),
        ],
      );
      rows.push([name, ...measured.figures.map((times) => withSpread(spread(times)))]);
      targets.push(...measured.targets);
    }
    return {
      method: `${roundsMethod(bench)}, each after an edit, one worker on any core; ${figure(size)} deals in campaigns of ${DEALS_EACH}, of which nine in ten are settled and unpaid and half are flagged`,
      blocks: [table(['ms (range)', ...checkouts.map(({ label }) => label)], rows)],
      targets,
    };
  },
};
