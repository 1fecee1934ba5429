import { DAY, iso } from '../../src/platform/time.js';
import { NO_REFRESH, getStats, put, untilRead, videoIds } from '../harness/campaign.js';
import { figure, spread, withSpread } from '../harness/figures.js';
import { family, privateMb } from '../harness/machine.js';
import { roundsMethod, table } from '../harness/report.js';
import { startMock, startProduct } from '../harness/servers.js';
import { ordersAsJson, ordersAsShopify } from '../harness/shop.js';
import { figureTarget, ratioTarget } from '../harness/targets.js';
import { measureInTurn, timed, typicalMs } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */
/** @import { Mock } from '../harness/servers.js' */

const DEALS = 50;
const DAYS = 60;
const MOST_MB = 400;
const CALLS_IN_A_ROUND = 30;

const CODES = Array.from({ length: DEALS }, (_, index) => `CREATOR${index}`);

/** @type {Record<string, [type: string, write: typeof ordersAsJson]>} */
const FORMS = {
  JSON: ['application/json', ordersAsJson],
  'a Shopify export': ['text/csv', ordersAsShopify],
};

/** Each with a sign that its reply has the sales. */
const READS = {
  "A campaign's sales": { path: '/campaigns/shop/sales', sign: 'Creator 7' },
  'A statement': { path: '/campaigns/shop/deals/d7/statement', sign: 'ommission' },
  'A stats miss': { path: getStats('shop', DEALS).path, sign: '"revenue":' },
};

/**
 * A service with one campaign, whose deals are on commission and were published together.
 * @param {Bench} bench
 * @param {Mock} mock
 * @param {number} from
 */
async function startCampaign({ scope }, mock, from) {
  const server = await startProduct(scope, mock, { env: NO_REFRESH, cores: 'all' });
  const videos = videoIds('o', 0, DEALS);
  for (const video of videos)
    await sample(mock.origin, {
      ...put(`/control/videos/${video}`, { publishedAt: iso(from) }),
      headers: { 'content-type': 'application/json' },
    });
  const deals = videos.map((video, index) => ({
    id: `d${index}`,
    creator: `Creator ${index}`,
    videos: [video],
    fee: 1000,
    codes: [CODES[index]],
    commission: { percent: 10 },
    salesDays: 2 * DAYS,
  }));
  const campaign = { client: 'Shop', currency: 'USD', deals };
  await sample(server.origin, put('/collections/shop', campaign, 201));
  await untilRead(server.origin, 'shop');
  return server;
}

/**
 * Sends a shop's orders, and throws unless all are stored and those with a code have their deal.
 * @param {string} form
 * @param {number} count
 * @param {number} from
 */
function importerOf(form, count, from) {
  const [type, write] = FORMS[form];
  const body = Buffer.from(write({ count, from, until: from + DAYS * DAY, codes: CODES }));
  /** @param {string} origin */
  async function send(origin) {
    const request = { method: 'POST', headers: { 'content-type': type }, body };
    const text = await (await fetch(`${origin}/orders?client=Shop`, request)).text();
    const { added, attributed } = JSON.parse(text);
    if (added !== count || attributed.orders !== count - Math.ceil(count / 3))
      throw new Error(`A wrong reply: ${text.slice(0, 400)}`);
  }
  return { send, megabytes: body.length / 2 ** 20 };
}

/**
 * The time of some work, and the most memory that a service's processes hold together meanwhile.
 * @type {(pid: number, work: () => Promise<unknown>) => Promise<{ ms: number, peakMb: number }>}
 */
async function costOf(pid, work) {
  const pids = family(pid);
  let peakMb = 0;
  const timer = setInterval(() => {
    const heldMb = pids.reduce((sum, one) => sum + privateMb(one), 0);
    peakMb = Math.max(peakMb, heldMb);
  }, 10);
  const ms = await timed(work).finally(() => clearInterval(timer));
  return { ms, peakMb };
}

/** @type {(bench: Bench, mock: Mock, from: number) => Promise<{ block: string, targets: import('../harness/targets.js').Target[] }>} */
async function measureImports(bench, mock, from) {
  const sizes = [10_000, 100_000].map(bench.sized);
  const rows = [];
  const targets = [];
  for (const form of Object.keys(FORMS)) {
    bench.progress(`importing ${form}`);
    const importers = sizes.map((size) => importerOf(form, size, from));
    /** @type {(costs: { ms: number, peakMb: number }[], key: 'ms' | 'peakMb') => number[]} */
    const figuresOf = (costs, key) => costs.map((cost) => cost[key]);
    const measured = await measureInTurn(
      bench,
      importers.map(({ send }) => async () => {
        const server = await startCampaign(bench, mock, from);
        return costOf(server.pid, () => send(server.origin)).finally(server.stop);
      }),
      ([few, many]) => [
        ratioTarget(
          `Orders as ${form}: 10× the orders`,
          figuresOf(many, 'ms'),
          figuresOf(few, 'ms'),
          { most: 12 },
        ),
        figureTarget(
          `The service's peak \`RssAnon\` to import ${figure(sizes[1])} orders as ${form}`,
          figuresOf(many, 'peakMb'),
          { most: MOST_MB, unit: ' MB' },
        ),
      ],
    );
    targets.push(...measured.targets);
    for (const [place, costs] of measured.figures.entries())
      rows.push([
        `${figure(sizes[place])} as ${form}`,
        figure(importers[place].megabytes),
        withSpread(spread(figuresOf(costs, 'ms'))),
        withSpread(spread(figuresOf(costs, 'peakMb'))),
      ]);
  }
  return { block: table(['Orders', 'MB sent', 'ms (range)', "service's peak, MB"], rows), targets };
}

/** @type {typeof measureImports} */
async function measureReads(bench, mock, from) {
  const sizes = [1000, 100_000].map(bench.sized);
  /** @type {string[]} */
  const origins = [];
  for (const size of sizes) {
    const { origin } = await startCampaign(bench, mock, from);
    await importerOf('JSON', size, from).send(origin);
    origins.push(origin);
  }
  const rows = [];
  const targets = [];
  for (const [name, { path, sign }] of Object.entries(READS)) {
    const accepts = (/** @type {string} */ body) => body.includes(sign);
    const measured = await measureInTurn(
      bench,
      origins.map(
        (origin) => () => typicalMs(CALLS_IN_A_ROUND, () => sample(origin, { path, accepts })),
      ),
      ([few, many]) => [ratioTarget(`${name}: 100× the orders`, many, few, { most: 1.3 })],
    );
    rows.push([name, ...measured.figures.map((times) => withSpread(spread(times)))]);
    targets.push(...measured.targets);
  }
  return { block: table(['ms', ...sizes.map((size) => `${figure(size)} orders`)], rows), targets };
}

/** @type {Scenario} */
export const orders = {
  title: 'Orders',
  async run(bench) {
    const mock = await startMock(bench.scope);
    const from = Date.parse(iso(Date.now() - (DAYS + 1) * DAY).slice(0, 10));
    const parts = [await measureImports(bench, mock, from), await measureReads(bench, mock, from)];
    return {
      method: `${roundsMethod(bench)} of one import on a new service, or of ${CALLS_IN_A_ROUND} calls; one worker on any core; ${DEALS} deals on commission, and orders over ${DAYS} days`,
      blocks: parts.map(({ block }) => block),
      targets: parts.flatMap(({ targets }) => targets),
    };
  },
};
