import t from 'tap';
import { iso } from '../../../src/platform/time.js';
import { testOnEachDatabase } from '../../support/databases.js';
import { A, AMEND, B, C, day } from '../campaign.js';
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
  t.hasStrict((await sim.send([order(1, 1, 0)])).body, { dealsChanged: 0, settledAffected: 1 });
  const deal = await sim.deal();
  t.hasStrict(deal, { state: 'settled', owed: 130, sales: { orders: 1, revenue: 100 } });
  t.match(deal.flags, [{ code: 'sales_changed', detail: /2 orders for \$300.00.*\$110.00/ }]);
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

/** Neither is late with its payment on day 20. */
const PATIENT = { ...ON_COMMISSION, netDays: 30 };
const RIVAL = { ...PATIENT, id: 'bo', creator: 'Bo Sample', videos: [B] };
const owedBy = async (sim) => (await sim.items('/collections/c/deals')).map(({ owed }) => owed);
const amountsSettled = async (sim) => (await sim.settlements()).map(({ owed }) => owed);

t.test('it waits for a rival’s first reading, which may take its orders', async (t) => {
  const sim = await start(t, { commission: null }, { videos: { [B]: { publishedAt: day(3) } } });
  await sim.run(20);
  await sim.send([order(1, 4, 1000)], 20);
  await sim.api.put(`/collections/c${AMEND}`, {
    deals: [{ ...PATIENT, salesDays: 6 }, RIVAL],
  });
  // Unlike the collection's own list, this one asks for no first reading.
  const [ada] = await sim.items('/deals');
  t.hasStrict(ada, { state: 'running', sales: { final: false } });
  t.same(ada.flags, []);
  await sim.api.get('/collections/c/stats');
  t.same(await owedBy(sim), [100, 200]);
  t.hasStrict(await sim.items('/bills?ready=true'), [{ deal: 'ada' }, { deal: 'bo' }]);
});

t.test('a write settles a deal on the orders that the write leaves it', async (t) => {
  const waiting = [PATIENT, { ...RIVAL, codes: ['BO'] }].map((deal) => ({
    ...deal,
    expectedVideos: 2,
  }));
  const ended = [PATIENT, RIVAL].map((deal) => ({ ...deal, expectedVideos: 2, ended: true }));
  for (const [client, owed] of [
    ['Kettle', [120, 110]],
    ['Teapot', [600, 100]],
  ]) {
    const sim = await startSelling(t, { deals: waiting, videos: { [B]: { publishedAt: day(3) } } });
    await sim.run(20);
    await sim.send([order(1, 1, 200), order(2, 4, 100)], 20);
    await sim.send([order(1, 1, 5000)], 20, 'client=Teapot');
    await sim.api.put('/collections/c?force=true', { client, deals: ended });
    t.same(await owedBy(sim), owed, client);
    t.same([await sim.flags(), await sim.flags('bo')], [[], []]);
  }
});

t.test('a deal that takes orders whose commission has settled is flagged', async (t) => {
  const sim = await startSettled(t);
  await sim.run(10);
  await sim.send([], 10);
  sim.youtube.setVideo(B, { publishedAt: day(3) });
  await sim.api.put('/collections/c/deals/bo', RIVAL);
  await sim.api.get('/collections/c/stats');
  t.same(await owedBy(sim), [130, 110]);
  t.same([await sim.flags(), await sim.flags('bo')], [['sales_changed'], ['orders_paid_before']]);
  t.same(await sim.items('/bills?ready=true'), []);
  await sim.patch({ codes: ['BO'] }, AMEND, 'bo');
  t.same([await sim.flags(), await sim.flags('bo')], [[], []], 'the order is back');
});

t.test('a new name for the client does not leave its orders behind unasked', async (t) => {
  const sim = await start(t);
  await sim.send([order(1, 0, 200)]);
  const { body } = await sim.api.patch('/collections/c', { client: 'Kettle Co' });
  t.equal(body.code, 'settlement_at_risk');
  t.match(body.detail, /“Ada Example” would lose all its orders/);
  t.equal((await sim.api.patch('/collections/c', { client: 'KETTLE' })).status, 200);
  await sim.send([order(1, 0, 200)], undefined, 'client=Kettle+Co');
  t.equal((await sim.api.patch('/collections/c', { client: 'Kettle Co' })).status, 200);
  t.equal((await sim.deal()).owed, 120);
});

t.test('an edit of the rate and the codes together is one change', async (t) => {
  const sim = await startSettled(t);
  await sim.send([order(4, 1, 230, { codes: ['ADA15'] })]);
  const { dueAt } = await sim.deal();
  const { body } = await sim.patch({ commission: { percent: 5 }, codes: ['ADA10', 'ADA15'] });
  t.hasStrict(body, { owed: 130, dueAt });
  t.same(await amountsSettled(sim), [130]);
});

t.test('a make-good does not take in orders that came after settling', async (t) => {
  const sim = await startSettled(t);
  await sim.send([order(9, 1, 1000)]);
  sim.youtube.setVideo(B, { publishedAt: day(8), views: 10 });
  await sim.patch({ videos: [A, B], makeGoods: [B] }, AMEND);
  await sim.api.get('/collections/c/stats');
  await sim.run(11);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 130 });
  t.same(await sim.flags(), ['sales_changed']);
});

t.test('a re-upload keeps the first copy’s orders, and a corrected video does not', async (t) => {
  for (const [state, owed] of [
    ['deleted', 120],
    ['public', 100],
  ]) {
    const sim = await start(t, {}, { videos: { [B]: { publishedAt: day(1) } } });
    await sim.run(0.5);
    await sim.send([order(1, 0.2, 200)], 0.5);
    sim.youtube.setVideo(A, { state });
    await sim.run(1.5);
    await sim.patch({ videos: [B] }, '?force=true');
    await sim.api.get('/collections/c/stats');
    await sim.run(9);
    await sim.send([], 9);
    t.hasStrict(await sim.deal(), { state: 'settled', owed }, state);
  }
});

t.test('entering the orders does not make an old revenue final', async (t) => {
  const sim = await start(t, { codes: null, revenue: 500 });
  await sim.run(8);
  t.equal((await sim.patch({ orders: 40 })).body.state, 'running');
});

t.test('once its sales are final, a commission has a bound', async (t) => {
  const sim = await startSettled(t, { windowDays: 20 });
  t.hasStrict(await sim.cost(), { total: 130, exposure: 130 });
});

t.test('another client’s orders do not settle a commission unasked', async (t) => {
  const sim = await start(t);
  await sim.run(8);
  await sim.send([order(1, 1, 5000)]);
  await sim.send([order(1, 1, 10, { codes: ['OTHER'] })], 8, 'client=Teapot');
  await sim.send([order(1, 1, 10)], 8, 'client=Teacup');
  for (const client of ['Teapot', 'Teacup']) {
    const { body } = await sim.api.patch('/collections/c', { client });
    t.hasStrict(body, { code: 'settlement_at_risk', deals: ['ada'] }, client);
  }
});

t.test('nor do they settle one that has no orders yet', async (t) => {
  const sim = await start(t);
  await sim.run(8);
  await sim.send([order(1, 1, 10, { codes: ['OTHER'] })], 8, 'client=Teapot');
  const { body } = await sim.api.patch('/collections/c', { client: 'Teapot' });
  t.hasStrict(body, { code: 'settlement_at_risk', deals: ['ada'] });
});

t.test('the campaigns that share a code move to a new name one at a time', async (t) => {
  const sim = await start(t, PATIENT, { videos: { [B]: { publishedAt: day(3) } } });
  await sim.run(4.5);
  await sim.api.put('/collections/d', { currency: 'USD', client: 'Kettle', deals: [RIVAL] });
  await sim.api.get('/collections/d/stats');
  for (const client of ['Kettle', 'Teapot'])
    await sim.send([order(2, 4, 1000)], undefined, `client=${client}`);
  for (const id of ['c', 'd'])
    t.equal((await sim.api.patch(`/collections/${id}`, { client: 'Teapot' })).status, 200, id);
  t.equal((await sim.deal('bo', 'd')).owed, 200);
});

t.test('an order is marked as paid for as long as a settled amount rests on it', async (t) => {
  const both = [order(1, 1, 200), order(2, 4, 1000)];
  /** Bo's flags once he has taken the order of day 4, after Ada has settled on the first orders. */
  async function flagsOfRival(orders, afterSettling = () => {}) {
    const sim = await start(t, PATIENT, { videos: { [B]: { publishedAt: day(3) } } });
    await sim.run(12);
    await sim.send(orders, 12);
    await afterSettling(sim);
    await sim.api.put('/collections/d', { currency: 'USD', client: 'Kettle', deals: [RIVAL] });
    t.equal((await sim.deal('bo', 'd')).owed, 200);
    return { sim, flags: await sim.flags('bo', 'd') };
  }
  const TWICE = ['orders_paid_before'];

  const foreign = order(3, 1, 5, { currency: 'EUR' });
  const agreed = await flagsOfRival([...both, foreign], (sim) =>
    sim.patch({ agreed: { owed: 221 } }),
  );
  t.same(agreed.flags, TWICE, 'she settled at an agreed amount');
  await agreed.sim.patch({ agreed: { owed: 121 } }, AMEND);
  t.same(await agreed.sim.flags('bo', 'd'), [], 'her amount was put right');

  const late = await flagsOfRival([both[0]], (sim) => sim.send(both));
  t.same(late.flags, [], 'the order came after she had settled');

  const again = await flagsOfRival(both, async (sim) => {
    await sim.api.delete('/orders?client=Kettle');
    await sim.send(both, 12);
  });
  t.same(again.flags, TWICE, 'the orders were removed and sent again');
  const renamed = await flagsOfRival(both, async (sim) => {
    await sim.api.delete('/orders?client=Kettle');
    await sim.api.patch('/collections/c', { client: 'Teapot' });
    await sim.send(both, 12);
    await sim.api.patch('/collections/c', { client: 'Kettle' });
  });
  t.same(renamed.flags, TWICE, 'her campaign came to them from another name');

  const remove = (sim) => sim.api.delete('/collections/c?force=true');
  t.same((await flagsOfRival(both, remove)).flags, [], 'her deal went unpaid');
  const paid = await flagsOfRival(both, (sim) =>
    sim.pay('1', { amount: 220 }).then(() => remove(sim)),
  );
  t.same(paid.flags, TWICE, 'her deal went after it was paid');

  const makeGood = (sim) => sim.patch({ videos: [A, C], makeGoods: [C] }, AMEND);
  t.same((await flagsOfRival(both, makeGood)).flags, TWICE, 'she was reopened at the same amount');
});

t.test('a re-upload has all its days', async (t) => {
  const sim = await start(t, {}, { videos: { [B]: { publishedAt: day(6) } } });
  sim.youtube.setVideo(A, { state: 'private' });
  await sim.run(6.5);
  await sim.patch({ videos: [B] }, '?force=true');
  await sim.api.get('/collections/c/stats');
  await sim.run(14);
  await sim.send([order(1, 0.1, 200), order(2, 10.9, 5000), order(3, 11, 1)], 14);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 620 });
});

t.test('an unresolved commission keeps its fee committed', async (t) => {
  const sim = await start(t, { fee: 5000 });
  await sim.run(8);
  await sim.send([order(1, 1, 63, { currency: 'EUR' })], 8);
  t.hasStrict(await sim.cost(), { total: null, committed: 5000, complete: false });
});

t.test('another deal’s new video does not reopen a settled one', async (t) => {
  const sim = await startSettled(t);
  const deals = [
    { ...ON_COMMISSION, codes: ['ADA10', 'UNUSED'] },
    { ...RIVAL, codes: ['BO'] },
  ];
  t.equal((await sim.api.put('/collections/c', { deals })).status, 200);
});
