// Whatever happens to a campaign, what is stored of it equals what is worked out from nothing.
import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { findCollection } from '../../src/collections/collection-queries.js';
import { costFrom } from '../../src/deals/cost.js';
import { countPricedElsewhere, loadDeals } from '../../src/deals/deal-queries.js';
import { sumParts } from '../../src/deals/windows/deal-sums.js';
import { listPayments } from '../../src/deals/record-queries.js';
import { hasPrice } from '../../src/deals/pricing.js';
import { NO_PAST, assess } from '../../src/deals/standing.js';
import { findStandings } from '../../src/deals/filter-queries.js';
import { wholeTermsOf } from '../../src/deals/term-fields.js';
import { openDatabase } from '../../src/platform/db/database.js';
import { sumAmounts } from '../../src/platform/money.js';
import { addSums } from '../../src/platform/tally.js';
import { HOUR, iso } from '../../src/platform/time.js';
import { loadReport } from '../../src/reports/report.js';
import { videoAsCounted } from '../../src/videos/video.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const STEPS = Number(process.env.STANDING_STEPS ?? 120);
const SEED = Number(process.env.STANDING_SEED ?? 11);

const VIDEOS = videoIds(8);
const COLLECTIONS = ['large', 'small'];
/** With any other deal, these send a collection's queries to a job thread. */
const PADDING = Array.from({ length: 100 }, (_, index) => ({
  id: `pad-${index}`,
  creator: `Pad ${index % 2}`,
  fee: index,
}));

const { constantFrom: oneOf, record, integer } = fc;
const [collection, video, id] = [
  oneOf(...COLLECTIONS),
  oneOf(...VIDEOS),
  oneOf('a', 'b', 'c', 'd'),
];
const amount = integer({ min: 1, max: 99_999 }).map((units) => units / 100);
const views = integer({ min: 0, max: 50_000 });
const terms = record(
  {
    videos: fc.uniqueArray(video, { maxLength: 2 }),
    windowDays: oneOf(1, 2),
    creator: oneOf('Ada', 'ADA', 'Bo', 'Pad 1'),
    fee: amount,
    feePerVideo: amount,
    cpm: amount,
    guaranteedViews: views,
    onShortfall: oneOf('proRata', 'makeGood'),
    netDays: oneOf(0, 1),
    ended: oneOf(false, false, true),
    agreed: oneOf(null, null, null, { owed: 70.5 }, { views: 700 }),
    free: oneOf(false, false, true),
  },
  { requiredKeys: ['videos', 'windowDays'] },
).map(({ free, ...deal }) => ({ ...deal, makeGoods: free ? deal.videos.slice(-1) : [] }));

const step = (weight, kind, fields) => ({
  weight,
  arbitrary: record({ kind: fc.constant(kind), ...fields }),
});
const steps = fc.oneof(
  step(8, 'putDeal', { collection, id, terms }),
  step(3, 'reprice', { collection, id, amount }),
  step(1, 'removeDeal', { collection, id }),
  step(2, 'put', {
    collection,
    videos: fc.subarray(VIDEOS),
    currency: oneOf('USD', 'USD', 'JPY'),
    archived: oneOf(false, false, true),
    reversed: fc.boolean(),
  }),
  step(2, 'pay', {
    collection,
    id,
    amount: integer({ min: -50, max: 500 }),
    payment: oneOf('x', 'y', 'z'),
    voided: oneOf(false, false, true),
  }),
  step(5, 'change', {
    video,
    views,
    state: oneOf('public', 'public', 'public', 'unlisted', 'private'),
    hideViews: oneOf(false, false, false, true),
    channelId: oneOf('UC1', 'UC2'),
  }),
  step(6, 'wait', { hours: oneOf(6, 12, 24, 96) }),
  step(2, 'import', { video, views, days: integer({ min: 0, max: 12 }) }),
  step(1, 'restart', {}),
);

async function apply(sim, { kind, collection, id, ...args }) {
  const path = `/collections/${collection}`;
  const stored = collection && (await sim.api.get(path)).body;
  const actions = {
    putDeal: () => sim.api.put(`${path}/deals/${id}?force=true`, args.terms),
    reprice: () =>
      sim.api.put(`${path}/deals/${id}?keepSettled=false`, {
        ...stored.deals.find((deal) => deal.id === id),
        fee: args.amount,
      }),
    removeDeal: () => sim.api.delete(`${path}/deals/${id}?force=true`),
    put({ reversed, ...body } = args) {
      return sim.api.put(`${path}?force=true`, {
        ...body,
        deals: reversed ? stored.deals.toReversed() : stored.deals,
      });
    },
    pay: () =>
      sim.api[args.voided ? 'delete' : 'put'](
        `${path}/deals/${id}/payments/${args.payment}`,
        args.voided ? undefined : { amount: args.amount },
      ),
    change: ({ video, ...changes } = args) => sim.youtube.setVideo(video, changes),
    wait: () => sim.runUntil(sim.clock.time + args.hours * HOUR),
    import: () =>
      sim.api.post('/readings?keepSettled=false&earlier=keep', {
        readings: [
          { video: args.video, views: args.views, at: iso(START + args.days * 24 * HOUR) },
        ],
      }),
    restart: () => sim.restart(),
  };
  const reply = await actions[kind]();
  ok(!(reply?.status >= 500), JSON.stringify(reply?.body));
}

async function checkStandings(db, id, now) {
  const { collection } = await findCollection(db, id);
  const deals = await loadDeals(
    db,
    await findStandings(db, { collection: id }, { after: ['', 0], limit: 1e6 }),
  );
  const rivals = await countPricedElsewhere(db, id, VIDEOS);
  for (const { terms, parts, standing } of deals.filter((deal) => deal.terms.id.length === 1)) {
    const priced = hasPrice(terms) || terms.agreed?.owed !== undefined;
    const sums = sumParts(
      parts.map((part) => {
        const free = terms.makeGoods?.includes(part.video.id);
        return {
          ...part,
          video: videoAsCounted(part.video),
          videoId: part.video.id,
          free,
          twice: Number(priced && !free && rivals.get(part.video.id) > 0),
        };
      }),
    );
    const live = (await listPayments(db, standing)).filter((payment) => !payment.voidedAt);
    const payments = sumAmounts(live.map((payment) => payment.amount)).toNumber();
    const draft = {
      ...NO_PAST,
      terms: wholeTermsOf(terms),
      sums,
      payments,
      currency: collection.currency,
      settlement: standing.settlement,
      announced: { settled: true },
    };
    const fresh = assess(draft, { now, confirmed: now }).standing;
    for (const field of [
      'terms',
      'sums',
      'outcome',
      'paid',
      'flags',
      'cost',
      'settlement',
      'overdue',
    ])
      deepStrictEqual(standing[field], fresh[field]);
  }
  const sums = deals.reduce((total, { standing }) => addSums(total, standing.cost), {});
  return {
    cost: deals.length > 0 ? costFrom(sums, collection.currency) : undefined,
    overdue: deals.filter(({ standing }) => standing.overdue > 0).length,
  };
}

/** The replies are summed in SQL, and here from each video and deal. */
async function checkPages(sim, db, id, cost) {
  const get = async (part) => (await sim.api.get(`/collections/${id}/${part}`)).body;
  const stats = await get('stats');
  const report = JSON.parse(
    JSON.stringify(
      await loadReport(db, { id, audience: 'team', costs: true, now: sim.clock.time }),
    ),
  );
  deepStrictEqual({ ...stats, stale: null }, { ...report.stats, stale: null });
  deepStrictEqual((await get('videos')).items, report.videos);
  const inAnyOrder = (creators) =>
    creators.map((creator) => ({ ...creator, channelIds: creator.channelIds.toSorted() }));
  deepStrictEqual(inAnyOrder((await get('creators')).items), inAnyOrder(report.creators));

  deepStrictEqual(stats.cost, cost);
  const total = (rows, name) => rows.reduce((sum, row) => sum + (row[name] ?? 0), 0);
  for (const [name, count] of Object.entries({ impressions: 'views', likes: 'likes' })) {
    deepStrictEqual(stats[name] ?? 0, total(report.videos, count));
    deepStrictEqual(total(report.creators, name), total(report.videos, count));
  }
  const owed = (rows) => sumAmounts(rows.map((amount) => amount ?? 0)).toNumber();
  deepStrictEqual(
    owed(report.creators.map((creator) => creator.cost?.total)),
    owed(report.deals.map((deal) => deal.owed)),
  );
  return report;
}

/** Each amount that a deal has been settled at has its settlement, its event and its entry. */
async function checkRecords(sim, id, deal, was, since) {
  const list = async (path) => (await sim.api.get(path)).body.items;
  const amount = ({ owed, currency }) => ({ owed, currency });
  deepStrictEqual(
    amount((await list(`/collections/${id}/deals/${deal.id}/settlements?limit=1000`)).at(-1)),
    amount(deal),
  );
  const events = (await list(`/collections/${id}/events?after=${since.event}&limit=1000`)).filter(
    (event) => event.deal === deal.id,
  );
  const told = events.findLast(({ type }) => type === (was ? 'deal.amended' : 'deal.settled'));
  deepStrictEqual(amount(told.data), amount(deal));
  const entries = await list(`/audit?collection=${id}&deal=${deal.id}&after=${since.entry}`);
  ok(entries.some(({ action }) => action === (was ? 'deal.amended' : 'deal.settled')));
}

testOnEachDatabase(
  'stored standings and sums stay right, and no amount changes unrecorded',
  async (t, database) => {
    const sim = await startSimulation(t, { database, env: { RETENTION_DAYS: '6' } });
    VIDEOS.forEach((id, index) =>
      sim.youtube.setVideo(id, { publishedAt: START + index * 24 * HOUR, views: 1000 }),
    );
    await sim.api.put('/collections/large', { currency: 'USD', deals: PADDING });
    await sim.api.put('/collections/small', { currency: 'USD', videos: [] });
    const db = await openDatabase(database, { readOnly: true });
    t.teardown(() => db.close());
    const lastId = async (table) => (await db.all(`SELECT MAX(id) AS id FROM ${table}`))[0].id ?? 0;

    const settled = new Map();
    const seen = { amended: 0, large: 0, overdue: 0 };
    for (const [place, action] of fc.sample(steps, { seed: SEED, numRuns: STEPS }).entries()) {
      const since = { event: await lastId('events'), entry: await lastId('trail') };
      try {
        await apply(sim, action);
        for (const id of COLLECTIONS) await sim.api.get(`/collections/${id}/stats`);
        sim.service.services.stats.evict('all');
        if (action.kind === 'removeDeal') settled.delete(`${action.collection} ${action.id}`);
        for (const id of COLLECTIONS) {
          const { cost, overdue } = await checkStandings(db, id, sim.clock.time);
          seen.overdue += overdue;
          const { collection, deals } = await checkPages(sim, db, id, cost);
          if (deals.length > 100) seen.large++;
          for (const deal of deals.filter(({ state }) => state === 'settled')) {
            const [key, amount] = [`${id} ${deal.id}`, `${deal.owed} ${collection.currency}`];
            if (settled.get(key) === amount) continue;
            if (settled.has(key)) seen.amended++;
            await checkRecords(
              sim,
              id,
              { ...deal, currency: collection.currency },
              settled.get(key),
              since,
            );
            settled.set(key, amount);
          }
        }
      } catch (error) {
        return t.fail(`Step ${place}, ${JSON.stringify(action)}: ${error.stack}`);
      }
    }
    t.ok(
      seen.amended >= 3 && seen.overdue >= 3 && seen.large >= STEPS / 2,
      `${seen.amended} amendments, ${seen.overdue} overdue deals, and ${seen.large} steps with a large collection`,
    );
  },
);
