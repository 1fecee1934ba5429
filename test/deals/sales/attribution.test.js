import t from 'tap';
import { iso } from '../../../src/platform/time.js';
import { testOnEachDatabase } from '../../support/databases.js';
import { B, C, day } from '../campaign.js';
import { SELLER, order, startSelling } from './support.js';

const BO = { ...SELLER, id: 'bo', creator: 'Bo Sample', videos: [B], fee: 300, codes: ['BO10'] };

testOnEachDatabase('a deal has the orders with its code, within its days', async (t, database) => {
  const sim = await startSelling(t, { database, deals: [SELLER, BO] });
  t.equal(await sim.sales(), null, 'nothing is known before an import');
  t.equal((await sim.cost()).sales, null);

  await sim.run(6);
  const { body } = await sim.send([
    order('first moment', 0, 60),
    order('lower case', 1, 45.5, { codes: ['OTHER', ' ada\u200b10 '] }),
    order('late in the days', 4.99, 94.5),
    order('before', -0.01, 1000),
    order('at the end', 5, 1000),
    order('refunded', 2, 0),
    order('no code', 2, 1000, { codes: [] }),
  ]);
  t.hasStrict(body, { orders: 7, outsidePeriod: 2, withoutCode: 1, withoutRevenue: 1 });
  t.strictSame(body.unknownCodes, [{ code: 'OTHER', orders: 1 }]);
  t.strictSame(await sim.sales(), {
    orders: 3,
    revenue: 200,
    complete: true,
    cpa: 100 / 3,
    roas: 2,
    paidBackAt: '2027-01-05T00:00:00.000Z',
    clicks: null,
    estimated: false,
    final: false,
  });
  t.hasStrict(await sim.sales('bo'), { orders: 0, revenue: 0, cpa: null, roas: 0 });
  const sums = { orders: 3, revenue: 200, cpa: 400 / 3, roas: 0.5, paidBackAt: null };
  t.hasStrict((await sim.cost()).sales, sums);

  const rows = await sim.items('/collections/c/creators');
  const creators = await sim.items('/creators');
  t.strictSame(
    rows.map(({ cost }) => cost.sales),
    [await sim.sales(), await sim.sales('bo')],
  );
  t.strictSame(
    creators.map(({ totals }) => totals[0].sales),
    [await sim.sales(), await sim.sales('bo')],
  );
  const listed = await sim.items('/collections/c/deals/ada/orders');
  t.strictSame(
    listed.map(({ id, net }) => [id, net]),
    [
      ['first moment', 60],
      ['late in the days', 94.5],
      ['lower case', 45.5],
      ['refunded', 0],
    ],
  );
});

t.test('an order that fits two deals is that of the one published last', async (t) => {
  const sim = await startSelling(t, { videos: { [B]: { publishedAt: day(2) } } });
  await sim.run(6);
  await sim.send([order(1, 1, 10), order(2, 3, 20), order(3, 3, 40, { codes: ['ADA10', 'BO10'] })]);
  const revenue = async (...which) => (await sim.sales(...which))?.revenue;
  t.equal(await revenue(), 70);

  await sim.api.put('/collections/d', { currency: 'USD', client: 'KETTLE', deals: [BO] });
  await sim.api.get('/collections/d/stats');
  t.same([await revenue(), await revenue('bo', 'd')], [30, 40]);
  await sim.api.patch('/collections/d/deals/bo', { codes: ['ada10'] });
  t.same([await revenue(), await revenue('bo', 'd')], [10, 60]);
  t.equal((await sim.cost()).sales.revenue, 10, 'the other campaign’s stats follow at once');

  await sim.api.patch('/collections/d', { client: 'Another' });
  t.same([await revenue(), await sim.sales('bo', 'd')], [70, null]);
  await sim.api.patch('/collections/d', { client: 'Kettle' });
  t.equal(await revenue(), 10);
  await sim.api.delete('/collections/d?force=true');
  t.equal(await revenue(), 70);
});

t.test('an order in another currency counts, and leaves the revenue incomplete', async (t) => {
  const sim = await startSelling(t);
  await sim.send([order(1, 0, 63, { currency: 'eur' })]);
  t.hasStrict(await sim.sales(), { orders: 1, revenue: null, complete: false, roas: null });
  await sim.send([order(2, 0, 50)]);
  t.hasStrict(await sim.sales(), { orders: 2, revenue: 50, complete: false, cpa: 50 });
  await sim.api.patch('/collections/c', { currency: 'EUR' });
  t.hasStrict(await sim.sales(), { orders: 2, revenue: 63, complete: false });
});

t.test('orders of another time say nothing of a deal, unless they are complete', async (t) => {
  const sim = await startSelling(t);
  await sim.run(1);
  await sim.send([order(1, -40, 10)]);
  t.equal(await sim.sales(), null);
  const { body } = await sim.send([], 1);
  t.hasStrict(await sim.sales(), { orders: 0, revenue: 0, final: false });
  t.strictSame(body.emptyMonths, ['2026-12', '2027-01']);
  t.equal((await sim.send([], 0.5)).body.through, iso(day(1)), 'through never moves back');
  t.equal((await sim.send([], 2)).status, 400, 'nor into the future');
});

t.test('the codes of a deal that is not published are known, and count nothing', async (t) => {
  const sim = await startSelling(t, { deals: [{ ...SELLER, videos: [] }] });
  const { body } = await sim.send([order(1, 0, 10)]);
  t.hasStrict(body, { unknownCodeCount: 0, outsidePeriod: 1 });
  t.equal(await sim.sales(), null);
  await sim.patch({ deliverables: [{ format: 'other', deliveredAt: iso(day(0)) }] });
  t.equal((await sim.sales()).revenue, 10, 'a newsletter starts its days too');
});

t.test('entered figures count only where a deal has no codes', async (t) => {
  const entered = { ...BO, videos: [C], codes: null, clicks: 900, orders: 6, revenue: 450 };
  const sim = await startSelling(t, { deals: [{ ...SELLER, orders: 99, revenue: 999 }, entered] });
  t.equal(await sim.sales(), null);
  const own = { orders: 6, revenue: 450, cpa: 50, roas: 1.5, paidBackAt: null, clicks: 900 };
  t.hasStrict(await sim.sales('bo'), own);
  t.hasStrict((await sim.cost()).sales, own, 'a deal with unknown sales is in no rate');
  await sim.send([order(1, 0, 150)]);
  t.hasStrict((await sim.cost()).sales, { orders: 7, revenue: 600, roas: 1.5, paidBackAt: null });
});

t.test('a request that names no client is refused where campaigns have one', async (t) => {
  const sim = await startSelling(t);
  const { status, body } = await sim.send([order(1, 0, 10)], undefined, '');
  t.equal(status, 400);
  t.match(body.detail, /Kettle/);
  await sim.api.patch('/collections/c', { client: null });
  await sim.send([order(1, 0, 10)], undefined, '');
  t.equal((await sim.sales()).revenue, 10);
});

t.test('an order with a date alone pays back on that date, wherever its shop is', async (t) => {
  const sim = await startSelling(t);
  await sim.run(6);
  for (const timezone of [
    'Pacific/Honolulu',
    'America/New_York',
    'UTC',
    'Asia/Kathmandu',
    'Pacific/Auckland',
  ]) {
    const orders = [order('one', 0, 500, { at: '2027-01-06' })];
    t.equal(
      (await sim.api.post(`/orders?client=kettle&timezone=${timezone}`, { orders })).status,
      200,
    );
    t.equal((await sim.sales()).paidBackAt, '2027-01-06T00:00:00.000Z', timezone);
  }
});
