import t from 'tap';
import { iso } from '../../../src/platform/time.js';
import { testOnEachDatabase } from '../../support/databases.js';
import { AMEND, B, day } from '../campaign.js';
import { SELLER, order, startSelling } from './support.js';

/** Its orders are final on day 7. */
const ON_COMMISSION = { ...SELLER, commission: { percent: 10 }, holdDays: 2, netDays: 10 };

const start = (t, terms, options) =>
  startSelling(t, { deals: [{ ...ON_COMMISSION, ...terms }], ...options });

/** Settled at 100 + 10% of 300. */
async function startSettled(t, terms) {
  const sim = await start(t, terms);
  await sim.run(8);
  await sim.send([order(1, 1, 200), order(2, 4, 100), order(3, 1, 70, { codes: ['ADA15'] })], 7);
  return sim;
}

testOnEachDatabase('a commission settles once its orders are complete', async (t, database) => {
  const sim = await start(t, {}, { database });
  t.hasStrict(await sim.deal(), { state: 'running', owed: null }, 'unknown without orders');
  t.hasStrict(await sim.cost(), { total: null, booked: 100, committed: 100, exposure: null });

  await sim.run(6.5);
  await sim.send([order(1, 1, 200.5), order(2, 4, 100)], 6.5);
  t.hasStrict(await sim.deal(), { state: 'running', owed: 130.05 });
  t.same(await sim.flags(), []);
  await sim.run(9);
  t.same(await sim.flags(), ['orders_needed']);
  t.same(await sim.items('/bills'), []);

  const { body } = await sim.send([order(2, 4, 0)], 7);
  t.hasStrict(body.changes, [{ deal: 'ada', to: { state: 'settled', owed: 120.05 } }]);
  const deal = await sim.deal();
  t.hasStrict(deal, { state: 'settled', dueAt: iso(day(17)), sales: { final: true } });
  t.strictSame(deal.lines, [
    { kind: 'fee', label: 'Fee', amount: 100 },
    { kind: 'commission', label: 'Commission: 10% of 200.50 from 1 order', amount: 20.05 },
  ]);
  t.same(deal.flags, []);
  t.hasStrict(await sim.settlements(), [{ cause: 'orders', owed: 120.05 }]);
});

t.test('a deal with no commission settles without any orders', async (t) => {
  const sim = await startSelling(t);
  await sim.run(9);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 100, sales: null });
  t.same(await sim.flags(), []);
});

t.test('a cap bounds a commission', async (t) => {
  const sim = await start(t, { cap: 150, extras: [{ label: 'Rights', amount: 30 }] });
  await sim.send([order(1, 0, 9000)]);
  t.hasStrict(await sim.cost(), { total: 180, exposure: 180 });
});

t.test('a per cent of incomplete revenue is unresolved, and a sum per order is not', async (t) => {
  const sim = await start(t);
  await sim.run(8);
  await sim.send([order(1, 1, 200), order(2, 1, 63, { currency: 'EUR' })], 7);
  const deal = await sim.deal();
  t.hasStrict(deal, { state: 'unresolved', owed: null });
  t.match(deal.flags, [{ code: 'unresolved', detail: /1 of its orders is not in USD/ }]);
  await sim.patch({ commission: { percent: null, perOrder: 4 } });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 108 });
});

t.test('a later change to its orders leaves the amount, and flags it', async (t) => {
  const sim = await startSettled(t);
  await sim.send([order(1, 1, 0)]);
  const deal = await sim.deal();
  t.hasStrict(deal, { state: 'settled', owed: 130, sales: { orders: 1, revenue: 100 } });
  t.match(deal.flags, [{ code: 'sales_changed', detail: /2 orders for 300.00 USD.*110.00 USD/ }]);
  t.same(await sim.items('/bills?ready=true'), []);

  await sim.patch({ invoice: '7' });
  t.equal((await sim.deal()).owed, 130, 'an edit of another term does not take the new orders');
  await sim.send([order(1, 1, 200)]);
  t.same(await sim.flags(), [], 'the flag goes with its cause');
  await sim.api.delete('/orders?client=Kettle');
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 130, sales: null });
  t.same(await sim.flags(), ['sales_changed']);
  await sim.patch({ agreed: { owed: 110 } }, AMEND);
  t.same(await sim.flags(), []);
  t.same(
    (await sim.settlements()).map(({ owed }) => owed),
    [130, 110],
  );
});

t.test('a deal that takes a settled one’s orders leaves its amount', async (t) => {
  const sim = await startSettled(t);
  sim.youtube.setVideo(B, { publishedAt: day(3) });
  const rival = { ...SELLER, id: 'bo', creator: 'Bo Sample', videos: [B] };
  t.equal((await sim.api.put('/collections/c/deals/bo', rival)).status, 201);
  await sim.api.get('/collections/c/stats');
  t.hasStrict(await sim.deal(), { owed: 130, sales: { revenue: 200 } });
  t.same(await sim.flags(), ['sales_changed']);
});

t.test('new codes on a settled deal reprice it only with consent', async (t) => {
  const sim = await startSettled(t);
  const refused = await sim.patch({ codes: ['ADA10', 'ADA15'] });
  t.hasStrict(refused.body, {
    code: 'settled_amount_changes',
    changes: [{ from: { owed: 130 }, to: { state: 'settled', owed: 137 } }],
  });
  t.equal((await sim.sales()).revenue, 300);
  t.equal((await sim.patch({ codes: ['ada10', 'UNUSED'] })).status, 200, 'no amount changes');
  t.equal((await sim.patch({ codes: ['ADA10', 'ADA15'] }, AMEND)).body.owed, 137);
  t.same(await sim.events('deal.reopened'), []);
  t.same(
    (await sim.settlements()).map(({ owed }) => owed),
    [130, 137],
  );
});

t.test('a deal that is entered after its orders settles once, on them', async (t) => {
  const sim = await startSettled(t);
  await sim.api.post('/collections/c/videos', { videos: [B] });
  await sim.api.get('/collections/c/stats');
  const late = { ...ON_COMMISSION, id: 'bo', creator: 'Bo', videos: [B], codes: ['ADA15'] };
  t.equal((await sim.api.put('/collections/c/deals/bo', late)).status, 201);
  const settlements = await sim.items('/collections/c/deals/bo/settlements');
  t.same(
    settlements.map(({ owed }) => owed),
    [107],
  );
  const flagged = await sim.events('deal.flagged');
  t.same(
    flagged.filter(({ deal }) => deal === 'bo'),
    [],
  );
});

t.test('figures that were entered while orders could still come settle nothing', async (t) => {
  const sim = await start(t, { codes: null, revenue: 500 });
  await sim.run(8);
  t.hasStrict(await sim.deal(), { state: 'running', owed: 150 });
  t.same(await sim.flags(), ['orders_needed']);
  await sim.patch({ revenue: 800 });
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 180 });
  t.equal((await sim.patch({ revenue: 900 })).status, 409);
});

t.test('a commission is either a per cent or a sum, and a code is one code', async (t) => {
  const sim = await start(t);
  for (const change of [
    { commission: { perOrder: 5 } },
    { commission: { percent: 101 } },
    { codes: ['ADA10, ADA15'] },
    { codes: [' '] },
  ])
    t.equal((await sim.patch(change)).status, 400, JSON.stringify(change));
});
