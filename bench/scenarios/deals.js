import { withDatabase } from '../../src/app/prepare-store.js';
import { steadyTime } from '../../src/platform/clock.js';
import {
  dealsOf,
  NO_REFRESH,
  put,
  putCollection,
  untilRead,
  videoIds,
} from '../harness/campaign.js';
import { figure, median, spread, withSpread } from '../harness/figures.js';
import { roundsMethod, table } from '../harness/report.js';
import { addDeals, newSqlitePath, runCommands, seedDatabase } from '../harness/seed.js';
import { startMock, startProduct } from '../harness/servers.js';
import { figureTarget, inRounds, ratioTarget } from '../harness/targets.js';
import { measureInTurn, timesBeside, typicalMs } from '../harness/timing.js';
import { sample } from '../harness/workload.js';

/** @import { Bench, Scenario } from '../harness/report.js' */
/** @import { Target } from '../harness/targets.js' */

const CALLS_IN_A_ROUND = 5;
/** Ten times the deals take ten times as long. */
const LINEAR = 10;
const LONGEST_WAIT_MS = 250;

/** @param {Bench} bench */
const start = async ({ scope }) =>
  (await startProduct(scope, await startMock(scope), { env: NO_REFRESH, cores: 'all' })).origin;

/** One in a hundred is booked, which leaves room for more videos in the largest. @param {number} count */
const roomyDeals = (count) =>
  dealsOf(videoIds('a', 0, count), 1).map((deal, index) =>
    index % 100 === 99 ? { ...deal, videos: [] } : deal,
  );

/**
 * Each candidate's typical time in each round.
 * @param {Bench} bench
 * @param {(() => Promise<unknown>)[]} candidates
 * @param {(times: number[][]) => Target} targetOf
 */
const alternate = (bench, candidates, targetOf) =>
  measureInTurn(
    bench,
    candidates.map((work) => () => typicalMs(CALLS_IN_A_ROUND, work)),
    (times) => [targetOf(times)],
  );

/** @param {Bench} bench */
const methodOf = (bench) =>
  `${roundsMethod(bench)} of ${CALLS_IN_A_ROUND} calls, one worker on any core`;

/** The orders and searches of the campaign's page that do different work. */
/** Each with a sign that its reply has the figures. */
const CAMPAIGN_TABS = {
  'its overview': ['', 'Best posts'],
  'deals in their own order': ['/deals', 'Window CPM'],
  'deals by amount': ['/deals?deals=-owed', 'Window CPM'],
  'deals by CPM': ['/deals?deals=-cpm', 'Window CPM'],
  'deals searched': ['/deals?q=creator+1', 'Window CPM'],
  'posts by views': ['/posts', 'Eng. rate'],
  'posts by title': ['/posts?videos=title', 'Eng. rate'],
  'posts by rate': ['/posts?videos=-rate', 'Eng. rate'],
  'posts by day 7': ['/posts?videos=-day7', 'Eng. rate'],
  'creators by cost': ['/creators?creators=-cost', 'CPM to date'],
};

/**
 * What is timed at each size, and how many times longer it may take with 5,000 deals than with 500.
 * @returns {{ name: string, most: number, send: (origin: string) => Promise<unknown> }[]}
 */
function sizedRequests() {
  let edits = 0;
  const [first] = videoIds('a', 0, 1);
  /** @type {(path: string, sign: string) => (origin: string) => Promise<unknown>} */
  const page = (path, sign) => (origin) =>
    sample(origin, { path, accepts: (body) => body.includes(sign) });
  /** @param {string} origin */
  const editFee = (origin) =>
    sample(origin, put('/collections/c/deals/d0?force=true', { videos: [first], fee: ++edits }));
  /** @param {string} origin */
  const giveVideo = (origin) =>
    sample(
      origin,
      put('/collections/c/deals/d1?force=true', { videos: videoIds('n', ++edits, 1), fee: 1 }),
    );
  const home = page('/', 'href="/campaigns/c"');
  return [
    { name: 'A page of `/deals`', most: 2, send: page('/collections/c/deals', '"owed":') },
    { name: 'A page of `/videos`', most: 2, send: page('/collections/c/videos', '"views":') },
    { name: 'A page of `/creators`', most: 4, send: page('/collections/c/creators', '"cost":') },
    ...Object.entries(CAMPAIGN_TABS).map(([how, [path, sign]]) => ({
      name: `The campaign page, ${how}`,
      most: 3,
      send: page(`/campaigns/c${path}`, sign),
    })),
    { name: 'The campaign list', most: 2, send: page('/campaigns', 'href="/campaigns/c"') },
    { name: 'Home', most: 2, send: home },
    { name: 'An edit, and then Home', most: 2, send: (at) => editFee(at).then(() => home(at)) },
    { name: "Editing a deal's fee", most: 2, send: editFee },
    { name: 'Giving a deal a new video', most: 2, send: giveVideo },
  ];
}

/** @type {Scenario} */
export const dealPages = {
  title: 'Pages of a campaign with many deals',
  async run(bench) {
    const sizes = [500, 5000, 50_000].map(bench.sized);
    /** @type {string[]} */
    const origins = [];
    for (const size of sizes) {
      bench.progress(`reading ${size} videos`);
      const origin = await start(bench);
      await sample(
        origin,
        put('/collections/c', { currency: 'USD', deals: roomyDeals(size) }, 201),
      );
      await untilRead(origin, 'c');
      origins.push(origin);
    }
    const rows = [];
    /** @type {Target[]} */
    const targets = [];
    for (const { name, most, send } of sizedRequests()) {
      bench.progress(name);
      const measured = await measureInTurn(
        bench,
        origins.map((origin) => () => typicalMs(CALLS_IN_A_ROUND, () => send(origin))),
        ([few, some, many]) => [
          ratioTarget(`${name}: 5,000 deals ÷ 500`, some, few, { most }),
          ratioTarget(`${name}: 50,000 deals ÷ 5,000`, many, some, { most: LINEAR }),
        ],
      );
      rows.push([name, ...measured.figures.map(median)]);
      targets.push(...measured.targets);
    }
    const head = ['ms', ...sizes.map((size) => `${figure(size)} deals`)];
    return { method: methodOf(bench), blocks: [table(head, rows)], targets };
  },
};

/**
 * The writer's time for one reply of 50 routine readings, spread over the deals.
 * @param {Bench} bench
 * @param {string[]} videos
 */
async function routineReadings(bench, videos) {
  const urls = [];
  for (const each of [1, 1000]) {
    const url = newSqlitePath(bench.scope);
    await seedDatabase(url, { collections: [{ id: 'c', videos }], readAt: () => [Date.now()] });
    await addDeals(url, [{ id: 'c', videos, deals: dealsOf(videos, each) }]);
    urls.push(url);
  }
  const [singleUrl, pooledUrl] = urls;
  return withDatabase(singleUrl, (single) =>
    withDatabase(pooledUrl, async (pooled) => {
      let replies = 0;
      return alternate(
        bench,
        [single, pooled].map((db) => () => {
          const [at, counts] = [Date.now(), { views: ++replies, likes: 1, comments: 1 }];
          const stride = Math.ceil(videos.length / 50);
          const ids = videos.filter((_, index) => index % stride === replies % stride);
          const answers = ids.map((id) => [id, { counts, details: null }]);
          return runCommands(db, 'recordReply', [
            { method: 'batchGetStats', ids, answers, at, date: at, steadyAt: steadyTime() },
          ]);
        }),
        ([ofOne, ofMany]) =>
          ratioTarget(
            'A routine reading in a deal of 1,000 videos ÷ in a deal of one',
            ofMany,
            ofOne,
            { most: 2 },
          ),
      );
    }),
  );
}

/**
 * The longest that a small PUT to another collection takes while some work goes on.
 * @param {string} origin
 * @param {() => Promise<unknown>} work
 */
const longestPutBeside = async (origin, work) =>
  Math.max(
    ...(await timesBeside(() => sample(origin, putCollection(crypto.randomUUID(), [])), work)),
  );

/** @type {Scenario} */
export const pooledDeals = {
  title: 'Deals of many videos',
  async run(bench) {
    const count = bench.sized(20_000);
    const routine = await routineReadings(bench, videoIds('a', 0, count));
    const [single, pooled] = routine.figures;
    const origin = await start(bench);
    /** @type {Record<string, number[]>} */
    const waits = {
      [`the first readings of ${figure(count)} pooled videos`]: [],
      '100 edits that move the windows of 1,000 videos each': [],
    };
    waits['100 new campaigns, each with a deal of 200 videos'] = [];
    const [reading, editing, scattered] = Object.values(waits);
    /** @param {number} round */
    async function play(round) {
      const [id, deals] = [`c${round}`, dealsOf(videoIds('p', round * count, count), 1000)];
      await sample(origin, put(`/collections/${id}`, { deals }, 201));
      reading.push(await longestPutBeside(origin, () => untilRead(origin, id)));
      const edits = Array.from({ length: 100 }, (_, fee) =>
        put(`/collections/${id}/deals/d${fee % deals.length}?keepSettled=false`, {
          ...deals[fee % deals.length],
          fee,
          windowDays: 3000 + fee,
        }),
      );
      editing.push(
        await longestPutBeside(origin, () =>
          Promise.all(edits.map((edit) => sample(origin, edit))),
        ),
      );
      const others = dealsOf(videoIds('p', round * count, count), 200).map((deal, index) =>
        put(`/collections/o${round}-${index}`, { deals: [deal] }, 201),
      );
      scattered.push(
        await longestPutBeside(origin, () =>
          Promise.all(others.map((edit) => sample(origin, edit))),
        ),
      );
    }
    const waited = await inRounds(bench, play, () =>
      Object.entries(waits).map(([what, times]) =>
        figureTarget(`The longest unrelated PUT beside ${what}`, times, {
          most: LONGEST_WAIT_MS,
          unit: ' ms',
        }),
      ),
    );
    const targets = [...routine.targets, ...waited];
    const text = `Storing a reply of 50 readings takes ${withSpread(spread(single), ' ms')} in deals of one video, and ${withSpread(spread(pooled), ' ms')} in deals of 1,000.`;
    return { method: methodOf(bench), blocks: [text], targets };
  },
};
