// A bill's key is a place in the schedule, and the schedule and the price can change under it.
import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { A, day, startCampaign } from '../deals/campaign.js';
import { bill, rowsOf, startPaying } from './support.js';

const BO = '/collections/usd/deals/bo';
const DEPOSIT = { on: 'booking', percent: 50 };
const LATER = { on: 'date', at: '2031-06-01', percent: 50 };

/** Each bill as its amount and what is paid of it. */
const billsOf = async (sim) => (await sim.get(BO)).bills.map(({ amount, paid }) => [amount, paid]);

async function withDepositInRun(t) {
  const sim = await startPaying(t);
  await sim.api.put('/runs/jan', { bills: [bill('usd', 'bo', '1')] });
  return sim;
}

t.test('a paid deposit stays paid when an instalment is put before it', async (t) => {
  const sim = await withDepositInRun(t);
  await sim.api.put('/runs/jan/paid', {});
  await sim.api.patch(BO, { instalments: [LATER, DEPOSIT] });
  t.strictSame(await billsOf(sim), [
    [450, 0],
    [450, 450],
    [0, 0],
  ]);

  const [{ id }] = (await sim.get(`${BO}/payments`)).items;
  await sim.api.delete(`${BO}/payments/${id}`);
  await sim.api.put(`${BO}/payments/early`, { amount: 450, bill: '1' });
  t.strictSame(await billsOf(sim), [
    [450, 450],
    [450, 0],
    [0, 0],
  ]);
});

t.test('an open run holds a deposit that has moved, and pays that one', async (t) => {
  const sim = await withDepositInRun(t);
  await sim.api.patch(BO, { instalments: [LATER, DEPOSIT] });
  t.match((await sim.get('/runs/jan')).bills[0].changes, [{ code: 'rescheduled' }]);
  t.equal((await sim.file('csv')).status, 409);
  t.equal((await sim.api.put('/runs/feb', { bills: [bill('usd', 'bo', '2')] })).status, 409);
  const byHand = { amount: 450, bill: '2', withinBalance: true };
  t.equal((await sim.api.put(`${BO}/payments/1`, byHand)).body.code, 'above_balance');
  await sim.api.put('/runs/jan/paid', {});
  t.strictSame(await billsOf(sim), [
    [450, 0],
    [450, 450],
    [0, 0],
  ]);
  t.match((await sim.get('/runs/jan')).bills[0].changes, [{ code: 'rescheduled' }]);
  t.equal((await sim.file('csv')).status, 200);
});

t.test('an edit of another instalment does not reopen a paid one', async (t) => {
  const sim = await startPaying(t);
  await sim.api.put(`${BO}/payments/1`, { amount: 450 });
  await sim.api.patch(BO, { fee: 2000 });
  await sim.api.patch(BO, { instalments: [DEPOSIT, LATER] });
  t.strictSame(await billsOf(sim), [
    [450, 450],
    [1000, 0],
    [550, 0],
  ]);
});

t.test('a raise after settling does not go to an instalment that had shrunk', async (t) => {
  const sim = await startPaying(t);
  const instalments = [DEPOSIT, { on: 'publication', percent: 50 }];
  await sim.api.patch(BO, { instalments, ended: true, agreed: { owed: 600 } });
  await sim.api.put(`${BO}/payments/1`, { amount: 600 });
  sim.clock.time += 60 * DAY;
  await sim.api.patch(`${BO}?keepSettled=false`, { agreed: { owed: 900 } });
  t.strictSame(await billsOf(sim), [
    [450, 450],
    [150, 150],
    [300, 0],
  ]);
  const { dueAt, flags } = await sim.get(BO);
  t.strictSame([dueAt, flags], [iso(sim.clock.time + 30 * DAY), []]);
});

t.test('a window that starts at another time does not move the publication', async (t) => {
  const instalments = [{ on: 'publication', percent: 50 }];
  const deal = { id: 'ada', videos: [A], fee: 10, instalments, startsAt: { [A]: iso(day(20)) } };
  const sim = await startCampaign(t, { deals: [deal], videos: { [A]: { publishedAt: day(-1) } } });
  await sim.run(1);
  t.equal((await sim.deal()).bills[0].dueAt, iso(day(-1)));
});

t.test('a deal in an open run is not among the due ones', async (t) => {
  const sim = await startPaying(t);
  await sim.api.put('/runs/jan', { bills: [bill('usd', 'ada')] });
  const { items } = await sim.get('/deals?payable=due&collection=usd');
  t.strictSame(
    items.map(({ id }) => id),
    ['cy'],
  );
});

t.test('a raise is not late with the bill that it is part of, until its own day', async (t) => {
  const sim = await startPaying(t);
  await sim.runUntil(sim.clock.time + 5 * DAY, DAY);
  await sim.api.patch('/collections/usd/deals/ada?keepSettled=false', { agreed: { owed: 2000 } });
  const raise = { amount: 499.5, dueAt: iso(sim.clock.time + 3 * DAY) };
  const listed = () => sim.get('/bills?client=Acme&creator=Ada Example');
  t.hasStrict(await listed(), { items: [{ raise }], totals: [{ balance: 2000, late: 1500.5 }] });
  await sim.runUntil(sim.clock.time + 5 * DAY, DAY);
  t.hasStrict(await listed(), { totals: [{ balance: 2000, late: 2000 }] });
});

t.test('a voided payment is marked in its run, and leaves its files', async (t) => {
  const sim = await startPaying(t);
  await sim.api.put('/runs/jan', { bills: [bill('usd', 'bo', '1'), bill('usd', 'cy')] });
  await sim.api.put('/runs/jan/paid', {});
  const [{ id }] = (await sim.get(`${BO}/payments`)).items;
  await sim.api.delete(`${BO}/payments/${id}`);
  t.hasStrict((await sim.get('/runs/jan')).bills, [{ result: 'voided' }, { result: 'recorded' }]);
  await sim.api.delete(BO);
  t.strictSame(
    rowsOf((await sim.file('csv')).body).map((row) => row.Deal),
    ['cy'],
  );
});

t.test('a payment follows its instalment, and the newcomer has numbers of its own', async (t) => {
  const paid = { on: 'date', at: '2020-01-01', percent: 30 };
  for (const newcomer of [
    { ...paid, at: '2031-01-01' },
    { ...DEPOSIT, netDays: 60 },
  ]) {
    const sim = await startPaying(t);
    await sim.api.patch(BO, { instalments: [paid] });
    const run = async (id) =>
      (await sim.api.put(`/runs/${id}`, { bills: [bill('usd', 'bo', '1')] })).body.bills[0];
    const first = await run('jan');
    await sim.api.put('/runs/jan/paid', {});
    await sim.api.patch(BO, { fee: 2000 });
    await sim.api.patch(BO, { instalments: [newcomer, paid] });
    t.strictSame((await billsOf(sim)).slice(0, 2), [
      [20 * newcomer.percent, 0],
      [270, 270],
    ]);
    const second = await run('feb');
    t.not(second.reference, first.reference);
    t.not(second.billNumber, first.billNumber);
  }
});

t.test('a mistake that shrinks instalments is undone by correcting it', async (t) => {
  const sim = await startPaying(t);
  const amend = (patch) => sim.api.patch(`${BO}?keepSettled=false`, patch);
  await sim.api.put(`${BO}/payments/1`, { amount: 200 });
  await amend({ instalments: [DEPOSIT, LATER] });
  const whole = [
    [450, 200],
    [450, 0],
    [0, 0],
  ];
  await amend({ ended: true });
  await amend({ ended: null });
  t.strictSame(await billsOf(sim), whole);
  for (const owed of [900, 90, 900]) await amend({ ended: true, agreed: { owed } });
  t.strictSame(await billsOf(sim), whole);
});
