import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { START } from '../support/simulation.js';
import { A, ADA, AMEND, B, day, startCampaign } from './campaign.js';

const HALVES = [
  { on: 'booking', percent: 50 },
  { on: 'publication', percent: 50, netDays: 15 },
];
const FLAT = { id: 'ada', creator: 'Ada Example', fee: 2000, windowDays: 2, instalments: HALVES };

/** Each bill as its key, amount, what is paid, and the day on which it is due. */
const billsOf = async (sim, id) =>
  (await sim.deal(id)).bills.map(({ key, amount, paid, dueAt }) => [
    key,
    amount,
    paid,
    dueAt && (Date.parse(dueAt) - START) / DAY,
  ]);

t.test('half is due on signing, and half 15 days after publishing', async (t) => {
  const sim = await startCampaign(t, { deals: [FLAT], videos: { [A]: { publishedAt: day(3) } } });
  await sim.api.put('/collections/other', { videos: [B] });
  await sim.api.get('/collections/other/stats');
  t.strictSame(await billsOf(sim), [
    ['1', 1000, 0, 0],
    ['2', 1000, 0, null],
    ['final', 0, 0, null],
  ]);
  await sim.runUntil(Date.parse('2027-01-04T23:00:00Z'), HOUR);
  t.same(await sim.flags(), [], 'it is not late on its own day');
  await sim.run(1);
  t.same(await sim.flags(), ['payment_overdue']);
  await sim.pay('deposit', { amount: 1000, withinBalance: true });
  t.same(await sim.flags(), [], 'a deposit is no flag');

  await sim.run(4);
  await sim.edit({ videos: [A] });
  await sim.run(6);
  t.strictSame(await billsOf(sim), [
    ['1', 1000, 1000, 0],
    ['2', 1000, 0, 18],
    ['final', 0, 0, 35],
  ]);
  t.match(await sim.deal(), { state: 'settled', dueAt: iso(day(18)), balance: 1000 });
});

t.test('a per cent is of the fees and extras, and the rest waits for the settlement', async (t) => {
  const extras = [{ label: 'Rights', amount: 100.01 }];
  const sim = await startCampaign(t, { deals: [{ ...ADA, extras, instalments: HALVES }] });
  t.strictSame(await billsOf(sim), [
    ['1', 800.01, 0, 0],
    ['2', 800, 0, 15],
    ['final', 1800, 0, null],
  ]);
  await sim.run(3);
  t.strictSame((await billsOf(sim))[2], ['final', 1800, 0, 32]);
});

t.test('a video that is not public yet is no publication', async (t) => {
  const videos = { [A]: { state: 'unlisted' } };
  const sim = await startCampaign(t, { deals: [{ ...FLAT, videos: [A], windowDays: 30 }], videos });
  t.equal((await sim.deal()).bills[1].dueAt, null);
  await sim.run(2);
  sim.youtube.setVideo(A, { state: 'public', publishedAt: day(2) });
  await sim.run(4);
  t.equal((await billsOf(sim))[1][3], 17);
});

t.test('what has no link is published when it is delivered', async (t) => {
  const deliverables = [{ format: 'other', deliveredAt: iso(day(-1)) }, { format: 'video' }];
  const sim = await startCampaign(t, { deals: [{ ...FLAT, deliverables }] });
  t.equal((await billsOf(sim))[1][3], 14);
  await sim.pay('deposit', { amount: 1000 });
  t.equal((await billsOf(sim))[0][2], 1000, 'booking comes first, however late it was entered');
});

t.test(
  'once it settles for less, an unpaid instalment shrinks and a paid one stands',
  async (t) => {
    const short = { ...FLAT, videos: [A], guaranteedViews: 120_000, onShortfall: 'proRata' };
    const sim = await startCampaign(t, { deals: [short] });
    await sim.pay('deposit', { amount: 1000 });
    await sim.run(3);
    const amounts = async () => (await sim.deal()).bills.map(({ amount }) => amount);
    t.strictSame(await amounts(), [1000, 500, 0]);
    await sim.edit({ agreed: { owed: 700 } }, AMEND);
    t.strictSame(await amounts(), [1000, 0, -300]);
    t.ok((await sim.flags()).includes('overpaid'));
    await sim.pay('back', { amount: -300 });
    t.strictSame(await amounts(), [700, 0, 0]);
  },
);

t.test('an instalment whose cause never came is due with the final bill', async (t) => {
  const deal = { ...FLAT, ended: true, agreed: { owed: 1500 }, netDays: 7 };
  const sim = await startCampaign(t, { deals: [deal] });
  t.strictSame((await billsOf(sim))[1], ['2', 500, 0, 7]);
});

t.test('a raise goes into the final bill, and says what was paid', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...FLAT, videos: [A] }] });
  await sim.pay('deposit', { amount: 1000, bill: '1' });
  await sim.edit({ fee: 3000 });
  t.strictSame(
    (await sim.deal()).bills.map(({ amount }) => amount),
    [1000, 1500, 500],
  );
  await sim.run(3);
  await sim.pay('rest', { amount: 2000 });
  await sim.run(40);
  const refusal = await sim.edit({ fee: 3400 });
  t.match(refusal.body.detail, '$3,000.00 has been paid. That leaves $400.00 to pay.');
  await sim.edit({ fee: 3400 }, AMEND);
  t.strictSame((await billsOf(sim))[2], ['final', 900, 500, 70]);
  t.same(await sim.flags(), []);
  t.equal((await sim.events('deal.amended'))[0].data.paid, 3000);
});

t.test('before it settles, it is overpaid only beyond the most that it can come to', async (t) => {
  const sim = await startCampaign(t, { deals: [{ id: 'ada', fee: 1000, cpm: 10, cap: 2500 }] });
  await sim.pay('ahead', { amount: 2500 });
  t.same(await sim.flags(), []);
  await sim.pay('more', { amount: 1 });
  t.match((await sim.deal()).flags, [{ code: 'overpaid', detail: /^\$1.00 more/ }]);
  await sim.edit({ cap: undefined });
  t.same(await sim.flags(), [], 'with no bound, nothing is too much');
});

t.test('a payment goes to the bill that it names, until it is void', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...FLAT, videos: [A] }] });
  const paid = async () => (await sim.deal()).bills.map((bill) => bill.paid);
  await sim.pay('second', { amount: 600, bill: '2' });
  await sim.pay('any', { amount: 1100 });
  t.strictSame(await paid(), [1000, 700, 0]);
  await sim.api.delete('/collections/c/deals/ada/payments/second');
  t.strictSame(await paid(), [1000, 100, 0]);
  t.equal((await sim.pay('x', { amount: 1, bill: '3' })).status, 400);
  const later = { amount: 1, paidAt: iso(day(1)) };
  t.equal((await sim.pay('x', { ...later, allowFuture: false })).body.code, 'future_payment');
  t.equal((await sim.pay('x', later)).status, 201);
});

t.test('a schedule that cannot be meant is refused', async (t) => {
  const sim = await startCampaign(t);
  for (const [instalments, reason] of [
    [[{ on: 'booking' }], 'either a per cent or an amount'],
    [[{ on: 'booking', percent: 5, amount: 5 }], 'either a per cent or an amount'],
    [[{ on: 'booking', percent: 0 }], 'above 0'],
    [[{ on: 'booking', amount: -5 }], 'above 0'],
    [[{ on: 'date', amount: 5 }], 'needs that date'],
    [[{ on: 'date', amount: 5, at: '2027-02-30' }], 'ISO 8601'],
    [[{ on: 'booking', amount: 5, at: '2027-02-01' }], 'takes no date'],
    [[{ on: 'booking', amount: 5, netDays: -1 }], 'from 0 to 3650'],
    [[...HALVES, { on: 'booking', percent: 0.5 }], '100.5%'],
    [Array(21).fill({ on: 'booking', amount: 1 }), 'at most 20'],
  ]) {
    t.match((await sim.edit({ instalments })).body.detail, reason);
    t.match((await sim.api.patch('/collections/c', { instalments })).body.detail, reason);
  }
});

t.test('a campaign gives its schedule to new deals alone, however they come', async (t) => {
  const { api } = await startCampaign(t);
  await api.patch('/collections/c', { instalments: HALVES });
  const schedules = async () =>
    (await api.get('/collections/c')).body.deals.map(({ instalments }) => instalments?.length);
  await api.put('/collections/c/deals/bo', { creator: 'Bo', fee: 10 });
  await api.put('/collections/c/deals/cy', { creator: 'Cy', fee: 10, instalments: null });
  t.strictSame(await schedules(), [undefined, 2, undefined]);

  const deals = [ADA, ...['Bo', 'Cy', 'Di'].map((creator) => ({ creator, fee: 10 }))];
  const { etag } = (await api.put('/collections/c', { deals })).headers;
  t.strictSame(await schedules(), [undefined, 2, undefined, 2]);
  t.equal((await api.put('/collections/c', { deals })).headers.etag, etag, 'a repeat is no change');

  const sheet = 'Creator,Fee,Instalments\nBo,10,\nDi,10,on settling\nEd,10,\nFlo,10,100% upfront';
  const { body } = await api.put('/collections/c?force=true&videoColumn=none', sheet);
  t.strictSame(await schedules(), [2, undefined, 2, 1]);
  t.same(
    body.import.changes.changed.deals.map(({ id }) => id),
    ['di'],
  );
  await api.patch('/collections/c', { instalments: null });
  t.equal((await api.get('/collections/c')).body.instalments, undefined);
});
