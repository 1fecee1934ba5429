// Over any run of writes with default options, money stays with its creator, a settled amount stays
// as it is, and a dry run answers as the write does.
import { deepStrictEqual, equal, ok } from 'node:assert';
import fc from 'fast-check';
import { DAY, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const RUNS = Number(process.env.WRITES_RUNS ?? 8);
const SEED = Number(process.env.WRITES_SEED ?? 19);
const STEPS = 25;

const NAMES = ['Ada', 'Bo', 'Cy', 'Di'];
const [VIDEOS, PUBLISHED] = [8, START - 10 * DAY];

const { constantFrom: oneOf, record, nat } = fc;
const [place, fee, name] = [nat(99), oneOf(100, 200, 300), oneOf(...NAMES)];
const step = (weight, kind, fields) => ({
  weight,
  arbitrary: record({ kind: fc.constant(kind), ...fields }),
});

/** What people do to a copy of the deals before they send it. */
const slip = fc.oneof(
  step(3, 'shuffle', { keys: fc.array(place, { minLength: 9, maxLength: 9 }) }),
  step(3, 'swap', { field: oneOf('videos', 'videos', 'creator'), one: place, other: place }),
  step(2, 'renumber', { by: nat(3) }),
  step(2, 'insert', { creator: name, fee, video: fc.option(place) }),
  step(1, 'drop', { one: place }),
  step(1, 'reprice', { one: place, fee }),
);
const steps = fc.oneof(
  step(10, 'whole', {
    as: oneOf('json', 'sheet'),
    withIds: fc.boolean(),
    slips: fc.array(slip, { maxLength: 3 }),
    currency: oneOf('USD', 'USD', 'USD', 'USD', 'JPY'),
  }),
  step(3, 'one', {
    method: oneOf('patch', 'put'),
    one: place,
    change: fc.oneof(
      record({ fee }),
      record({ creator: name }),
      record({ windowDays: oneOf(1, 2) }),
    ),
  }),
  step(3, 'pay', { one: place }),
  step(3, 'readings', { video: place, days: oneOf(1, 2), views: oneOf(1000, 2000) }),
);

const at = (list, place) => list[place % list.length];

function applySlip(deals, videos, { kind, ...args }) {
  const one = at(deals, args.one ?? 0);
  if (kind === 'shuffle') {
    const keys = new Map(deals.map((deal, place) => [deal, at(args.keys, place)]));
    deals.sort((a, b) => keys.get(a) - keys.get(b));
  }
  if (kind === 'swap') {
    const [{ field }, other] = [args, at(deals, args.other)];
    [one[field], other[field]] = [other[field], one[field]];
  }
  if (kind === 'renumber')
    for (const [place, deal] of deals.entries()) deal.id = `d${(place + args.by) % deals.length}`;
  if (kind === 'insert') {
    const free = videos.filter((id) => !deals.some((deal) => deal.videos.includes(id)));
    const own = args.video === null || free.length === 0 ? [] : [at(free, args.video)];
    deals.unshift({ creator: args.creator, videos: own, fee: args.fee, windowDays: 1 });
  }
  if (kind === 'drop' && deals.length > 1) deals.splice(deals.indexOf(one), 1);
  if (kind === 'reprice') one.fee = args.fee;
}

function asSheet(deals, currency) {
  const ids = deals.some(({ id }) => id);
  const rows = deals.map(({ id, creator, videos, fee, cpm, windowDays }) =>
    [...(ids ? [id] : []), creator, videos[0] ?? 'TBD', fee, cpm, windowDays, currency].join(),
  );
  return [`${ids ? 'Deal ID,' : ''}Creator,Video,Fee,CPM,Window days,Currency`, ...rows].join('\n');
}

/** The request that a step makes of the stored deals, and the deal that it renames on purpose. */
function requestFor({ kind, ...args }, { path, videos, deals }) {
  const deal = at(deals, args.one ?? 0);
  if (kind === 'one') {
    const body = args.method === 'put' ? { ...deal, ...args.change } : args.change;
    const renames = args.change.creator && deal.id;
    return { method: args.method, url: `${path}/deals/${deal.id}`, body, renames };
  }
  if (kind === 'readings') {
    const { days, views } = args;
    const reading = { video: at(videos, args.video), at: iso(PUBLISHED + days * DAY), views };
    return { method: 'post', url: '/readings', body: { readings: [reading] } };
  }
  for (const one of args.slips) applySlip(deals, videos, one);
  if (!args.withIds) for (const one of deals) delete one.id;
  const { currency } = args;
  if (args.as === 'json') return { method: 'put', url: path, body: { currency, deals } };
  return { method: 'put', url: path, query: 'cpm=rate', body: asSheet(deals, currency) };
}

/** Each payment's creator and each settled amount, read from the routes that users read. */
async function moneyIn(api, path) {
  const { currency } = (await api.get(path)).body;
  const deals = (await api.get(`${path}/deals`)).body.items;
  return {
    paid: deals.filter(({ paid }) => paid).map(({ id, creator, paid }) => ({ id, creator, paid })),
    settled: deals
      .filter(({ state }) => state === 'settled')
      .map(({ id, creator, owed }) => ({ id, creator, owed, currency })),
  };
}

function checkMoney(before, after, renamed) {
  for (const kind of ['paid', 'settled']) {
    for (const was of before[kind]) {
      const is = after[kind].find(({ id }) => id === was.id);
      deepStrictEqual(is, was.id === renamed ? { ...was, creator: is?.creator } : was);
    }
  }
  equal(after.paid.length, before.paid.length);
}

testOnEachDatabase('no write with default options moves or reprices money', async (t, database) => {
  const { api, youtube } = await startSimulation(t, { database });
  const seen = {};

  async function play(run, actions) {
    const path = `/collections/run${run}`;
    const videos = videoIds(VIDEOS, `r${run}x`);
    // Half of the videos are still running, and the others settle as soon as their views are known.
    for (const [place, id] of videos.entries())
      youtube.setVideo(id, { publishedAt: place % 2 ? START : PUBLISHED, views: 5000 });
    const first = ['Ada', 'Bo', 'Cy', 'Ada', 'Di'].map((creator, place) => ({
      ...{ id: `d${place}`, creator, videos: place < 4 ? [videos[place]] : [] },
      ...{ fee: 100, cpm: place === 2 ? 10 : undefined, windowDays: 1 },
    }));
    await api.put(path, { currency: 'USD', videos, deals: first });
    await api.put(`/collections/keeps${run}`, { videos });
    await api.get(`${path}/stats`);

    for (const [number, action] of actions.entries()) {
      const stored = await api.get(path);
      const { deals } = stored.body;
      if (action.kind === 'pay') {
        await api.put(`${path}/deals/${at(deals, action.one).id}/payments/p${number}`, {
          amount: 7,
        });
        continue;
      }
      const before = await moneyIn(api, path);
      const {
        method,
        url,
        query = '',
        body,
        renames,
      } = requestFor(action, { path, videos, deals });
      try {
        const dry = await api[method](`${url}?dryRun=true&${query}`, body);
        equal((await api.get(path)).headers.etag, stored.headers.etag, 'a dry run stores nothing');
        const real = await api[method](`${url}?${query}`, body);
        ok(real.status < 500, JSON.stringify(real.body));
        deepStrictEqual([dry.status, dry.body], [real.status, real.body]);
        checkMoney(before, await moneyIn(api, path), renames);
        const outcome = real.body.code ?? (typeof body === 'string' ? 'sheet' : method);
        seen[outcome] = (seen[outcome] ?? 0) + 1;
      } catch (cause) {
        throw new Error(`Run ${run}, step ${number}: ${JSON.stringify(body)}\n${cause.message}`, {
          cause,
        });
      }
    }
  }

  const runs = fc.sample(fc.array(steps, { minLength: STEPS, maxLength: STEPS }), {
    seed: SEED,
    numRuns: RUNS,
  });
  for (const [run, actions] of runs.entries()) await play(run, actions);
  const refusals = ['deal_identity', 'settled_amount_changes', 'settlement_at_risk'];
  for (const outcome of ['put', 'patch', 'sheet', 'post', ...refusals])
    t.ok(seen[outcome] >= 3, `${seen[outcome]} writes ended in ${outcome}`);
});
