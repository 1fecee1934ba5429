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

const on = (at, percent = 25) => ({ on: 'date', at, percent });

/** Bo with a schedule, and some of its bills paid by a run. `edit` gives the bills after it. */
async function withPaid(t, instalments, ...keys) {
  const sim = await startPaying(t);
  let runs = 0;
  const run = async (...own) => {
    const bills = own.map((key) => bill('usd', 'bo', key));
    return (await sim.api.put(`/runs/r${++runs}`, { bills })).body.bills;
  };
  const mark = () => sim.api.put(`/runs/r${runs}/paid`, {});
  async function edit(patch) {
    await sim.api.patch(`${BO}?keepSettled=false`, patch);
    return (await billsOf(sim)).map(([amount, paid]) => `${paid}/${amount}`).join(' ');
  }
  await edit({ instalments });
  const lines = keys.length > 0 ? await run(...keys) : [];
  if (keys.length > 0) await mark();
  return Object.assign(sim, { run, mark, edit, lines });
}

t.test('the payment of an edited instalment does not pass to a later one', async (t) => {
  const [early, late] = [on('2020-01-01', 50), on('2031-06-01', 50)];
  const sim = await withPaid(t, [early, late], '1');
  for (const first of [DEPOSIT, { on: 'date', at: '2020-01-05', amount: 450 }])
    t.equal(await sim.edit({ instalments: [first, late] }), '450/450 0/450 0/0');

  const open = await withPaid(t, [early, late]);
  await open.run('1');
  await open.edit({ instalments: [late] });
  await open.mark();
  t.equal(await open.edit({ instalments: [early, late] }), '450/450 0/450 0/0');

  const twins = [on('2020-01-01'), on('2020-01-01')];
  const equal = await withPaid(t, twins, '1', '2');
  const instalments = [{ on: 'booking', percent: 25, netDays: 60 }, ...twins];
  t.equal(await equal.edit({ instalments }), '0/225 225/225 225/225 0/225');
});

t.test('a paid instalment stays out of a raise, however its schedule is edited', async (t) => {
  const months = (...all) => all.map((month) => on(`2020-0${month}-01`));
  const sim = await withPaid(t, months(1, 2, 3), '1', '2');
  await sim.edit({ fee: 2000 });
  t.equal(await sim.edit({ instalments: months(2, 3, 4) }), '225/225 225/225 0/500 0/1050');

  const half = await withPaid(t, [DEPOSIT], '1');
  await half.edit({ fee: 2000 });
  t.equal(await half.edit({ instalments: [on('2020-01-01', 50)] }), '450/450 0/1550');
  t.equal(await half.edit({ instalments: null }), '450/2000');
  const rest = { on: 'date', at: '2020-01-01', amount: 1550 };
  t.equal(await half.edit({ instalments: [DEPOSIT, rest] }), '450/450 0/1550 0/0');
  t.ok((await half.listed('?ready=true')).includes('usd bo 2'));

  const cut = await withPaid(t, [{ on: 'booking', amount: 5000 }]);
  await cut.api.put(`${BO}/payments/1`, { amount: 900 });
  t.equal(await cut.edit({ fee: 1300, cpm: 10 }), '900/900 0/400');
});

t.test('correcting a mistyped fee restores the schedule', async (t) => {
  const sim = await withPaid(t, [DEPOSIT, LATER]);
  await sim.api.put(`${BO}/payments/1`, { amount: 200 });
  await sim.edit({ fee: 90 });
  t.equal(await sim.edit({ fee: 900 }), '200/450 0/450 0/0');
});

t.test('a deposit that is paid before the price is known counts toward it', async (t) => {
  const sim = await withPaid(t, [DEPOSIT]);
  await sim.edit({ fee: null });
  await sim.api.put(`${BO}/payments/1`, { amount: 450 });
  t.equal(await sim.edit({ fee: 900 }), '450/450 0/450');
  t.equal(await sim.edit({ fee: 1400 }), '450/450 0/950');
});

t.test(
  'a raise after settling does not reopen an instalment that the final bill paid',
  async (t) => {
    const sim = await withPaid(t, null);
    await sim.edit({ ended: true, agreed: { owed: 900 } });
    await sim.run('final');
    await sim.edit({ instalments: [DEPOSIT] });
    await sim.mark();
    t.equal(await sim.edit({ agreed: { owed: 1000 } }), '450/450 450/550');
  },
);

t.test('no two payments of runs share a reference or a bill number', async (t) => {
  const sim = await withPaid(t, [DEPOSIT]);
  const lines = await sim.run('1');
  await sim.edit({ instalments: [{ on: 'booking', amount: 100 }, DEPOSIT] });
  await sim.mark();
  for (const refund of [-100, undefined]) {
    lines.push(...(await sim.run('1')));
    await sim.mark();
    if (refund) await sim.api.put(`${BO}/payments/back`, { amount: refund, bill: '1' });
  }
  for (const field of ['reference', 'billNumber'])
    t.equal(new Set(lines.map((line) => line[field])).size, 3, field);
});

t.test('a refund reopens the bill that it names, or else the latest', async (t) => {
  const sim = await withPaid(t, [on('2020-01-01', 50), on('2020-02-01')], '1', '2');
  const pay = async (id, body) => {
    await sim.api.put(`${BO}/payments/${id}`, body);
    return sim.edit({});
  };
  t.equal(await pay('some', { amount: -300 }), '375/450 0/225 0/225');
  await sim.api.delete(`${BO}/payments/some`);
  t.equal(await pay('bounced', { amount: -450, bill: '1' }), '0/450 225/225 0/225');
  t.equal(await pay('rest', { amount: -225 }), '0/450 0/225 0/225');
  await sim.run('2');
  t.equal(await pay('second', { amount: 225, bill: '2' }), '0/450 225/225 0/225');
  t.match((await sim.get('/runs/r2')).bills[0].changes, [{ code: 'paid' }]);
});

t.test("a sheet's rows keep their deals when the campaign's schedule changes", async (t) => {
  const { api } = await startPaying(t);
  const rows = ['A,TBD,$1000,', 'A,TBD,$1000,50% on signing', 'B,TBD,$100,', 'B,TBD,$200,'];
  const sheet = ['Creator,Link,Fee,Instalments', ...rows].join('\n');
  const deals = [
    ...[undefined, [DEPOSIT]].map((instalments) => ({ creator: 'A', fee: 1000, instalments })),
    ...[100, 200].map((fee) => ({ creator: 'B', fee })),
  ];
  for (const [id, first] of Object.entries({ none: null, half: [DEPOSIT] })) {
    const path = `/collections/${id}`;
    await api.put(path, { videos: [], instalments: first });
    await api.put(path, sheet);
    await api.put(`${path}/deals/a-2/payments/1`, { amount: 500 });
    const stored = (await api.get(path)).body.deals;
    for (const instalments of [[DEPOSIT], [LATER]]) {
      await api.patch(path, { instalments });
      for (const body of [sheet, { deals }]) {
        t.equal((await api.put(path, body)).status, 200);
        t.strictSame((await api.get(path)).body.deals, stored);
      }
    }
  }
});

t.test('new per cents are of the fee that they came with', async (t) => {
  const sim = await withPaid(t, [DEPOSIT, LATER], '1');
  const instalments = [{ ...DEPOSIT, percent: 25 }, on(LATER.at, 75)];
  t.equal(await sim.edit({ fee: 1800, instalments }), '450/450 0/1350 0/0');
  t.equal(await sim.edit({ fee: 2000 }), '450/450 0/1500 0/50');
});

t.test('the final bill keeps its payment through an edit of an instalment', async (t) => {
  const sim = await withPaid(t, [DEPOSIT, on('2020-01-01')], '1');
  await sim.edit({ ended: true, agreed: { owed: 900 } });
  await sim.run('final');
  await sim.mark();
  const instalments = [{ ...DEPOSIT, netDays: 5 }, on('2020-01-01')];
  t.equal(await sim.edit({ instalments }), '450/450 0/225 225/225');
});

t.test('the return of a double payment reopens nothing that was paid', async (t) => {
  for (const named of [undefined, '1']) {
    const sim = await withPaid(t, [DEPOSIT, LATER], '1');
    await sim.api.put(`${BO}/payments/twice`, { amount: 450, bill: named });
    await sim.api.put(`${BO}/payments/back`, { amount: -450, bill: '1' });
    t.equal(await sim.edit({}), '450/450 0/450 0/0');
  }
});

t.test('voiding a payment from before the schedule reopens what that one paid', async (t) => {
  const sim = await withPaid(t, null);
  await sim.api.put(`${BO}/payments/old`, { amount: 450 });
  await sim.edit({ instalments: [DEPOSIT, LATER] });
  await sim.run('2');
  await sim.mark();
  await sim.api.delete(`${BO}/payments/old`);
  t.equal(await sim.edit({ fee: 2000 }), '0/1000 450/450 0/550');
});

t.test('a raise after settling is final, after a refund or a payment of all at once', async (t) => {
  const short = await withPaid(t, [DEPOSIT], '1');
  await short.edit({ ended: true, agreed: { owed: 300 } });
  await short.api.put(`${BO}/payments/back`, { amount: -150 });
  t.equal(await short.edit({ agreed: { owed: 700 } }), '300/300 0/400');

  for (const isSettled of [true, false]) {
    const sim = await withPaid(t, [LATER]);
    const settle = (owed) => sim.edit({ ended: true, agreed: { owed } });
    if (isSettled) await settle(900);
    await sim.api.put(`${BO}/payments/all`, { amount: 900 });
    await settle(900);
    t.equal(await settle(1300), '450/450 450/850');
  }
});

t.test('a change of currency reopens no paid instalment', async (t) => {
  const sim = await withPaid(t, [DEPOSIT]);
  await sim.edit({ fee: 901 });
  await sim.api.put(`${BO}/payments/1`, { amount: 450.5 });
  await sim.edit({ fee: 2000 });
  await sim.api.patch('/collections/usd?force=true', { currency: 'JPY' });
  t.equal(await sim.edit({}), '451/451 0/1549');
});

t.test('a row with no schedule is a stored deal only where that is clear', async (t) => {
  const { api } = await startPaying(t);
  const put = (id, ...schedules) =>
    api.put(`/collections/${id}`, {
      instalments: [DEPOSIT],
      deals: schedules.map((instalments) => ({ creator: 'A', fee: 1000, instalments })),
    });
  const own = { ...DEPOSIT, percent: 30 };
  await put('one', [own]);
  await api.put('/collections/one/deals/a/payments/1', { amount: 300 });
  t.equal((await put('one', [own, LATER], undefined)).body.code, 'deal_identity');

  await put('two', undefined, [own]);
  t.match((await put('two', [own, LATER], undefined)).body.deals, [{ id: 'a-2' }, { id: 'a' }]);
});

t.test('an advance on the final bill leaves no more to pay than the price', async (t) => {
  const sim = await withPaid(t, [DEPOSIT]);
  await sim.api.put(`${BO}/payments/ahead`, { amount: 900, bill: 'final' });
  t.equal(await sim.edit({}), '450/450 450/450');
  t.equal(await sim.edit({ fee: 1400 }), '200/700 700/700');
});

t.test('an advance on the final bill is for the views that are still to come', async (t) => {
  const deal = { id: 'ada', videos: [A], fee: 900, cpm: 10, instalments: [DEPOSIT, LATER] };
  const videos = { [A]: { publishedAt: day(0), views: 1000 } };
  const sim = await startCampaign(t, { deals: [deal], videos });
  await sim.run(1);
  await sim.pay('deposit', { amount: 450, bill: '1' });
  await sim.pay('ahead', { amount: 300, bill: 'final' });
  sim.youtube.setVideo(A, { ...videos[A], views: 30_000 });
  await sim.run(3);
  t.hasStrict((await sim.deal()).bills, [{ paid: 450 }, { paid: 0 }, { amount: 300, paid: 300 }]);
});

t.test('reopening a deal and settling it again leaves its payments where they were', async (t) => {
  const sim = await withPaid(t, [LATER]);
  const settled = { ended: true, agreed: { owed: 900 } };
  await sim.edit(settled);
  await sim.api.put(`${BO}/payments/1`, { amount: 450 });
  t.equal(await sim.edit({}), '0/450 450/450');
  await sim.edit({ ended: null, agreed: null });
  t.equal(await sim.edit(settled), '0/450 450/450');
});

t.test("a settled deal's instalment takes no raise by getting another date", async (t) => {
  const sim = await withPaid(t, [DEPOSIT]);
  await sim.edit({ ended: true, agreed: { owed: 900 } });
  t.equal(await sim.edit({ fee: 2000, agreed: { owed: 2000 } }), '0/450 0/1550');
  t.equal(await sim.edit({ instalments: [{ ...DEPOSIT, netDays: 5 }] }), '0/450 0/1550');

  const halves = await withPaid(t, [DEPOSIT, on('2020-02-01', 50)]);
  for (const owed of [600, 900]) await halves.edit({ ended: true, agreed: { owed } });
  const instalments = [DEPOSIT, on('2020-01-01', 50)];
  t.equal(await halves.edit({ instalments }), '0/450 0/150 0/300');
  const exchanged = [instalments[1], { ...DEPOSIT, netDays: 5 }];
  t.equal(await halves.edit({ instalments: exchanged }), '0/150 0/450 0/300');
});

t.test("a payment of a deal's only bill is not for the rest of a later schedule", async (t) => {
  const sim = await withPaid(t, null);
  await sim.api.put(`${BO}/payments/1`, { amount: 450, bill: 'final' });
  t.equal(await sim.edit({ instalments: [DEPOSIT] }), '450/450 0/450');
});

t.test('an instalment that was paid after a raise keeps its amount at another date', async (t) => {
  const [first, third] = [on('2020-01-01'), on('2020-03-01')];
  const sim = await withPaid(t, [first, on('2020-02-01'), third], '1');
  await sim.edit({ fee: 2000 });
  await sim.run('2');
  await sim.mark();
  const instalments = [first, on('2020-02-02'), third];
  t.equal(await sim.edit({ instalments }), '225/225 500/500 0/500 0/775');
});

t.test('instalments that were refunded in full follow the price again', async (t) => {
  const cancelled = await withPaid(t, [DEPOSIT, LATER], '1');
  await cancelled.edit({ ended: true, agreed: { owed: 0 } });
  await cancelled.api.put(`${BO}/payments/back`, { amount: -450 });
  t.equal(await cancelled.edit({ ended: null, agreed: null }), '0/450 0/450 0/0');

  const twice = await withPaid(t, [DEPOSIT, LATER], '1');
  await twice.api.put(`${BO}/payments/again`, { amount: 450 });
  await twice.api.put(`${BO}/payments/back`, { amount: -450 });
  t.equal(await twice.edit({ fee: 2000 }), '450/450 0/1000 0/550');
});
