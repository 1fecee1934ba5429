// In any order of imports and edits, each order counts at most once, and the stored sums equal those
// that the rule gives from nothing.
import { deepStrictEqual, ok } from 'node:assert';
import fc from 'fast-check';
import { DAY, floorTo, iso } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { testOnEachDatabase } from '../../support/databases.js';
import { START, startSimulation } from '../../support/simulation.js';

const STEPS = Number(process.env.SALES_STEPS ?? 250);
const SEED = Number(process.env.SALES_SEED ?? 5);

const { constantFrom: oneOf, record, integer } = fc;
const CLIENTS = ['Kettle', 'Teapot'];
const COLLECTIONS = ['c', 'd'];
const DEALS = ['a', 'b', 'e'];
/** Each deal has its own two videos, and two deals share each day of publication. */
const VIDEOS = videoIds(12);
const publishedAt = (video) => START - (14 - Math.floor(VIDEOS.indexOf(video) / 2)) * DAY;
const videoOf = (collection, id, which) =>
  VIDEOS[which * 6 + COLLECTIONS.indexOf(collection) + 2 * DEALS.indexOf(id)];

const client = oneOf('Kettle', 'Kettle', 'Teapot');
const collection = oneOf(...COLLECTIONS);
const codes = fc.uniqueArray(oneOf('A', 'a', 'B', 'C'), { maxLength: 2 });
const currency = oneOf('USD', 'USD', 'USD', 'USD', 'EUR');
const terms = record({
  id: oneOf(...DEALS),
  codes,
  which: fc.subarray([0, 1]),
  salesDays: integer({ min: 1, max: 14 }),
  fee: integer({ min: 0, max: 90 }),
  commission: oneOf(null, { percent: 12.5 }, { perOrder: 3 }),
  proposed: oneOf(false, false, false, false, true),
});
const order = record({
  id: integer({ min: 1, max: 30 }),
  hoursAgo: integer({ min: 0, max: 15 * 24 }),
  codes,
  cents: fc.oneof({ weight: 6, arbitrary: integer({ min: 1, max: 9999 }) }, fc.constant(0)),
  currency,
});
const kind = (name, weight, fields) => ({
  weight,
  arbitrary: record({ kind: fc.constant(name), ...fields }),
});
const step = fc.oneof(
  kind('import', 10, {
    client,
    orders: fc.uniqueArray(order, { maxLength: 12, size: 'max', selector: ({ id }) => id }),
    daysAgo: fc.option(integer({ min: 0, max: 16 }), { freq: 2 }),
    dryRun: oneOf(false, false, false, true),
  }),
  kind('deal', 12, { collection, terms }),
  kind('whole', 2, { collection, deals: fc.uniqueArray(terms, { selector: ({ id }) => id }) }),
  kind('details', 2, { collection, client, currency }),
  kind('removeDeal', 1, { collection, id: oneOf(...DEALS) }),
  kind('removeOrders', 1, { client }),
);

const bodyOf = (id, { which, ...deal }) => ({
  ...deal,
  creator: deal.id === 'e' ? 'Bo' : 'Ada',
  windowDays: 1,
  videos: (deal.proposed ? [] : which).map((one) => videoOf(id, deal.id, one)),
});

/** The rule, as the manual has it. */
function expectedOrders(campaigns, books) {
  const deals = campaigns.flatMap((campaign) =>
    campaign.deals.map((deal) => {
      const from = Math.min(...deal.videos.map(publishedAt));
      return { ...deal, campaign, from, until: from + deal.salesDays * DAY, orders: [] };
    }),
  );
  const name = ({ campaign, id }) => `${campaign.id} ${id}`;
  for (const [owner, { orders }] of books) {
    for (const one of orders.values()) {
      const [winner] = deals
        .filter(
          ({ campaign, from, until }) =>
            campaign.client === owner && one.at >= from && one.at < until,
        )
        .filter(({ codes: own = [] }) => own.some((code) => one.keys.includes(code.toUpperCase())))
        .sort((a, b) => b.from - a.from || (name(a) < name(b) ? -1 : 1));
      if (one.cents > 0) winner?.orders.push(one);
    }
  }
  for (const deal of deals) {
    const { orders, through } = books.get(deal.campaign.client);
    const inPeriod = ({ at }) => at >= deal.from && at < deal.until;
    deal.isKnown =
      Boolean(deal.codes) && (through > deal.from || [...orders.values()].some(inPeriod));
  }
  return deals;
}

/** The results of some deals in one currency, each with what the service says that it owes. */
function expectedSales(deals, inCurrency) {
  const known = deals.filter(({ isKnown }) => isKnown);
  if (known.length === 0) return null;
  const all = known.flatMap(({ orders }) => orders);
  const own = all.filter((one) => one.currency === inCurrency).sort((a, b) => a.at - b.at);
  const priced = known.filter(
    ({ orders }) => orders.length === 0 || orders.some((one) => one.currency === inCurrency),
  );
  const cost = Math.round(100 * priced.reduce((sum, { owed }) => sum + owed, 0));
  let cents = 0;
  const reached = own.filter((one) => (cents += one.cents) >= cost)[0];
  const isCosted = cost > 0 && known.every(({ owed }) => owed !== null);
  return {
    orders: all.length,
    revenue: priced.length > 0 ? cents / 100 : null,
    complete: own.length === all.length,
    paidBackAt: reached && isCosted ? iso(floorTo(reached.at, DAY)) : null,
  };
}

const figuresOf = (sales) => {
  const { orders, revenue, complete, paidBackAt } = sales ?? {};
  return sales && { orders, revenue, complete, paidBackAt };
};

testOnEachDatabase('imports and edits in any order count each order once', async (t, database) => {
  const { api, youtube } = await startSimulation(t, { database });
  for (const video of VIDEOS) youtube.setVideo(video, { publishedAt: publishedAt(video) });
  for (const id of COLLECTIONS)
    await api.put(`/collections/${id}`, { currency: 'USD', client: 'Kettle', deals: [] });
  const emptyBook = () => ({ orders: new Map(), through: -Infinity });
  const books = new Map(CLIENTS.map((name) => [name, emptyBook()]));
  const get = async (path) => (await api.get(path)).body;

  const actions = {
    import({ client: name, orders, daysAgo, dryRun }) {
      const made = orders.map((one) => ({
        ...one,
        at: START - (one.hoursAgo * DAY) / 24,
        keys: one.codes.map((code) => code.toUpperCase()),
      }));
      const through = daysAgo === null ? -Infinity : START - daysAgo * DAY;
      const book = dryRun ? emptyBook() : books.get(name);
      for (const one of made) book.orders.set(one.id, one);
      book.through = Math.max(book.through, through);
      return api.post(`/orders?client=${name}&dryRun=${dryRun}`, {
        orders: made.map((one) => {
          const { id, codes: given, currency: code } = one;
          return { id, at: iso(one.at), codes: given, net: one.cents / 100, currency: code };
        }),
        through: daysAgo === null ? null : iso(through),
      });
    },
    deal: ({ collection: id, terms: deal }) =>
      api.put(`/collections/${id}/deals/${deal.id}?force=true`, bodyOf(id, deal)),
    whole: ({ collection: id, deals }) =>
      api.put(`/collections/${id}?force=true`, { deals: deals.map((deal) => bodyOf(id, deal)) }),
    details: ({ collection: id, kind: _, ...details }) =>
      api.patch(`/collections/${id}?force=true`, details),
    removeDeal: ({ collection: id, id: deal }) =>
      api.delete(`/collections/${id}/deals/${deal}?force=true`),
    removeOrders({ client: name }) {
      books.set(name, emptyBook());
      return api.delete(`/orders?client=${name}`);
    },
  };

  const seen = { counted: 0, settled: 0, changed: 0, paidBack: 0 };
  let settled = new Map();
  for (const [place, action] of fc.sample(step, { numRuns: STEPS, seed: SEED }).entries()) {
    const where = `step ${place}: ${JSON.stringify(action)}`;
    const { status, body } = await actions[action.kind](action);
    ok(status < 300 || body.code === 'deal_not_found', `${where} ${JSON.stringify(body)}`);
    const readStats = () => Promise.all(COLLECTIONS.map((id) => get(`/collections/${id}/stats`)));
    // A video's first reading tells when it was published, which can move the other's orders.
    await readStats();
    const stats = await readStats();
    const campaigns = await Promise.all(COLLECTIONS.map((id) => get(`/collections/${id}`)));
    const expected = expectedOrders(campaigns, books);
    const { items } = await get('/deals');

    for (const deal of expected) {
      const key = `${deal.campaign.id} ${deal.id}`;
      const shown = items.find((one) => `${one.collection} ${one.id}` === key);
      deal.owed = shown.owed;
      deepStrictEqual(figuresOf(shown.sales), expectedSales([deal], deal.campaign.currency), where);
      const hasChanged = shown.flags.some(({ code }) => code === 'sales_changed');
      const line = shown.lines.find((one) => one.kind === 'commission');
      if (line && !hasChanged) {
        const { percent, perOrder } = deal.commission;
        const exact = percent
          ? (shown.sales.revenue * percent) / 100
          : perOrder * deal.orders.length;
        ok(Math.abs(line.amount - exact) < 0.0051, `${where}: ${line.amount} for ${exact}`);
      }
      const isOwnEdit = action.collection === deal.campaign.id;
      if (settled.has(key) && !isOwnEdit) deepStrictEqual(shown.owed, settled.get(key), where);
      seen.counted += deal.orders.length;
      seen.settled += Number(Boolean(line) && shown.state === 'settled');
      seen.changed += Number(hasChanged);
      seen.paidBack += Number(Boolean(shown.sales?.paidBackAt));
    }
    settled = new Map(
      items.flatMap((one) =>
        one.state === 'settled' ? [[`${one.collection} ${one.id}`, one.owed]] : [],
      ),
    );
    campaigns.forEach((campaign, index) => {
      const own = expected.filter((deal) => deal.campaign === campaign);
      const sales = figuresOf(stats[index].cost?.sales ?? null);
      deepStrictEqual(sales, expectedSales(own, campaign.currency), where);
    });
  }
  for (const [what, times] of Object.entries(seen)) t.ok(times > 0, `${what}: ${times}`);
});
