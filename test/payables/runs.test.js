import t from 'tap';
import { HOUR } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { THREE, bill, owing, rowsOf, startPaying } from './support.js';

const changesOf = async (sim) =>
  (await sim.get('/runs/jan')).bills.map(({ changes }) => changes.map(({ code }) => code).join());
const paidIn = async (sim) =>
  (await sim.get('/payments')).items.map(({ amount }) => amount).sort((a, b) => a - b);

testOnEachDatabase(
  'a run is made once and paid once, however often either is sent',
  async (t, database) => {
    const sim = await startPaying(t, { database });
    const made = await Promise.all([1, 2, 3].map(() => sim.api.put('/runs/jan', { bills: THREE })));
    t.same(made.map(({ status }) => status).sort(), [200, 200, 201]);
    t.strictSame(made[0].body.totals, [
      { currency: 'EUR', count: 1, amount: 200 },
      { currency: 'USD', count: 2, amount: 1950.5 },
    ]);
    t.equal((await sim.api.put('/runs/jan', { bills: THREE.slice(1) })).body.code, 'run_conflict');
    const again = await sim.api.put('/runs/feb', { bills: [bill('usd', 'cy'), THREE[0]] });
    t.match(again.body, { status: 409, bills: [{ deal: 'ada', reason: /open run “jan”/ }] });
    t.strictSame(
      await sim.listed('?ready=true'),
      ['usd cy final'],
      'nothing of a refused run is held',
    );

    const except = [THREE[2]];
    for (const reply of await Promise.all(
      [1, 2].map(() => sim.api.put('/runs/jan/paid', { except })),
    ))
      t.match(reply.body, {
        state: 'paid',
        bills: [{ result: 'recorded' }, {}, { result: 'excepted' }],
      });
    t.equal((await sim.api.put('/runs/jan/paid', {})).status, 200);
    t.equal((await sim.api.put('/runs/jan/paid', { except: [] })).body.code, 'run_conflict');
    t.equal((await sim.api.put('/runs/jan', { bills: THREE })).body.state, 'paid');
    t.equal((await sim.api.delete('/runs/jan')).status, 409);
    t.strictSame(await paidIn(sim), [450, 1500.5]);
    t.strictSame(await sim.listed('?ready=true'), ['eur ada final', 'usd cy final']);

    const [payment] = (await sim.get('/collections/usd/deals/bo/payments')).items;
    t.match(payment, { bill: '1', run: 'jan', reference: made[0].body.bills[1].reference });
    await sim.api.delete(`/collections/usd/deals/bo/payments/${payment.id}`);
    await sim.api.put('/runs/jan/paid', {});
    t.strictSame(await paidIn(sim), [1500.5], 'a repeat does not bring a void payment back');
    t.same(
      (await sim.get('/runs?state=paid')).items.map(({ id }) => id),
      ['jan'],
    );
  },
);

t.test('a cancelled run frees its bills, which keep their references', async (t) => {
  const sim = await startPaying(t);
  const references = ({ body }) => body.bills.map(({ reference }) => reference);
  const first = references(await sim.api.put('/runs/jan', { bills: THREE }));
  for (const reference of first) t.match(reference, /^[A-Z][A-Z0-9]{9}$/);
  t.equal(new Set(first).size, 3);
  for (const time of ['once', 'again'])
    t.equal((await sim.api.delete('/runs/jan')).status, 204, time);
  for (const reply of [
    await sim.api.put('/runs/jan', { bills: THREE }),
    await sim.api.put('/runs/jan/paid'),
    await sim.file('csv'),
  ])
    t.equal(reply.body.code, 'run_conflict');
  t.strictSame(references(await sim.api.put('/runs/feb', { bills: THREE })), first);
});

t.test('only a dated bill with a balance, and no flag but lateness, goes into a run', async (t) => {
  const sim = await startPaying(t);
  const videos = videoIds(1);
  for (const id of ['usd', 'eur'])
    await sim.api.put(`/collections/${id}/deals/di`, owing('di', 'Di', 5, { videos }));
  const refusal = async (...bills) => (await sim.api.put('/runs/jan', { bills })).body;
  t.match(await refusal(bill('usd', 'di')), { status: 409, detail: /Priced twice/ });
  t.match(await refusal(bill('usd', 'bo')), {
    status: 409,
    detail: /date and something left to pay/,
  });
  t.match(await refusal(bill('usd', 'nobody')), { status: 409, detail: /no such deal/ });
  t.match(await refusal(THREE[0], THREE[0]), { status: 400, detail: /listed twice/ });
  t.match(await refusal({ ...THREE[0], amount: 1500 }), {
    status: 412,
    detail: /\$1,500.50 now/,
  });
  t.match(await refusal(), { status: 400 });

  await sim.api.put('/collections/usd/deals/di/dismissals/priced_twice', {});
  await sim.api.get('/collections/usd/stats');
  await sim.runUntil(sim.clock.time + 24 * HOUR, 6 * HOUR);
  t.match((await sim.deal('usd', 'bo')).flags, [{ code: 'payment_overdue' }]);
  t.equal((await refusal(bill('usd', 'di'), THREE[1])).state, 'open');
  await sim.api.delete('/collections/usd/deals/di/dismissals/priced_twice');
  t.strictSame(await changesOf(sim), ['flagged', '']);
  t.equal((await sim.file('csv')).body.code, 'run_changed');
  await sim.api.put('/collections/usd/deals/di/dismissals/priced_twice', {});
  t.equal((await sim.file('csv')).status, 200);
});

t.test('a change while the run is open is said, and what the file paid is recorded', async (t) => {
  const sim = await startPaying(t);
  const { etag } = (await sim.api.put('/runs/jan', { bills: THREE })).headers;
  const amend = (path, owed) =>
    sim.api.patch(`/collections/${path}?keepSettled=false`, { agreed: { owed } });
  await amend('eur/deals/ada', 260);
  t.strictSame(await changesOf(sim), ['', '', 'raised']);
  t.equal(rowsOf((await sim.file('csv')).body)[2].Amount, '200.00');

  await amend('usd/deals/ada', 1000);
  const byHand = (body) =>
    sim.api.put('/collections/usd/deals/bo/payments/hand', { amount: 450, ...body });
  t.match((await byHand({ withinBalance: true })).body.detail, 'in the open run “jan”');
  await byHand();
  t.strictSame(await changesOf(sim), ['lowered', 'paid', 'raised']);
  t.match((await sim.file('csv')).body, { code: 'run_changed', bills: { length: 2 } });
  t.equal((await sim.api.put('/runs/jan/paid', {}, { 'if-match': etag })).status, 412);

  await sim.api.put('/runs/jan/paid');
  t.strictSame(await paidIn(sim), [200, 450, 450, 1500.5]);
  t.match((await sim.deal('usd', 'ada')).flags, [{ code: 'overpaid' }]);
  t.match((await sim.get('/bills?client=Bolt')).items, [
    { amount: 260, paid: 200, balance: 60, run: null },
  ]);
});

t.test('a bill that takes the place of one in an open run cannot go into another', async (t) => {
  const sim = await startPaying(t);
  await sim.api.put('/runs/jan', { bills: [THREE[1]] });
  await sim.api.put('/collections/usd/deals/bo', owing('bo', 'Bo Sample', 900));
  t.match(
    (await sim.api.put('/runs/feb', { bills: [bill('usd', 'bo')] })).body.detail,
    'open run “jan”',
  );
  await sim.api.put('/runs/jan/paid');
  t.match((await sim.api.put('/runs/feb', { bills: [bill('usd', 'bo')] })).body.totals, [
    { amount: 450 },
  ]);
});

t.test('a deal stays, in its currency, until its run is closed, even by force', async (t) => {
  const sim = await startPaying(t);
  await sim.api.put('/runs/jan', { bills: THREE });
  const { deals } = await sim.get('/collections/usd');
  const sheet = 'Deal ID,Creator,Fee\ndi,Di Sample,70\n';
  const writes = [
    () => sim.api.delete('/collections/usd/deals/bo?force=true'),
    () => sim.api.put('/collections/usd?force=true', { deals: deals.slice(2) }),
    () => sim.api.put('/collections/usd?force=true', sheet, { 'content-type': 'text/csv' }),
    () => sim.api.put('/collections/usd?force=true', { currency: 'GBP', deals }),
    () => sim.api.delete('/collections/usd?force=true'),
  ];
  for (const write of writes)
    t.match((await write()).body, { code: 'run_conflict', runs: ['jan'], detail: /“Bo Sample”/ });
  const renamed = deals.with(1, { ...deals[1], creator: 'Someone Else' });
  t.equal((await sim.api.put('/collections/usd', { deals: renamed })).body.code, 'deal_identity');
  t.strictSame(await changesOf(sim), ['', '', '']);

  await sim.api.put('/runs/jan/paid', { except: [THREE[1]] });
  t.equal((await sim.api.delete('/collections/usd/deals/bo')).status, 204);
  t.equal((await sim.api.delete('/collections/usd/deals/ada')).body.code, 'settlement_at_risk');
});

t.test('instalments above the price are flagged, and are in no run unasked', async (t) => {
  const sim = await startPaying(t);
  const path = '/collections/usd/deals/bo';
  const flagsWith = async (patch) => {
    await sim.api.patch(path, patch);
    return (await sim.get(path)).flags;
  };
  const deposit = (amount) => [{ on: 'booking', amount }];
  t.match(await flagsWith({ instalments: deposit(4500) }), [
    { code: 'instalments_too_high', detail: /\$4,500.00.*fees and extras, \$900.00/ },
  ]);
  t.strictSame(await sim.listed('?ready=false'), ['usd bo 1']);
  await sim.api.put(`${path}/dismissals/instalments_too_high`, {});
  t.strictSame(await sim.listed('?ready=false'), []);
  const withHalf = [...deposit(500), { on: 'publication', percent: 50 }];
  t.match(await flagsWith({ instalments: withHalf }), [{ detail: /\$950.00/ }]);

  t.strictSame(await flagsWith({ instalments: deposit(900) }), [], 'the whole fee is no slip');
  const tooHigh = [{ code: 'instalments_too_high' }];
  t.match(await flagsWith({ instalments: deposit(4500), cpm: 10 }), tooHigh, 'views may earn none');
  t.strictSame(await flagsWith({ fee: null }), [], 'an advance on views alone is no slip');
  t.match(await flagsWith({ cap: 950 }), tooHigh);
  t.strictSame(await flagsWith({ agreed: { owed: 300 }, ended: true }), [], 'it has settled');
});

t.test('a run keeps its payees, and one who changes withholds its files', async (t) => {
  const sim = await startPaying(t);
  await sim.give('usd', 'ada', { email: 'ada@example.com' });
  await sim.api.put('/runs/jan', { bills: THREE });
  await sim.give('usd', 'bo', { email: 'bo@example.com' });
  t.strictSame(await changesOf(sim), ['', '', ''], 'filling a blank is no change');
  sim.clock.time += HOUR;
  await sim.give('usd', 'ada', { email: 'other@example.com' });
  t.strictSame(await changesOf(sim), ['payee,flagged', '', 'payee,flagged']);
  t.equal((await sim.file('wise')).body.code, 'run_changed');
  sim.clock.time += HOUR;
  await sim.give('usd', 'ada', { email: 'third@example.com' });
  const { items } = await sim.get('/collections/usd/events');
  t.equal(items.filter(({ data }) => data.code === 'payee_changed').length, 2, 'each is an event');
  const { body } = await sim.api.put('/runs/jan/paid', { except: [THREE[2]] });
  t.strictSame(
    body.bills.map(({ payee }) => payee.email),
    ['ada@example.com', 'bo@example.com', 'ada@example.com'],
  );
  t.match(
    (await sim.deal('eur', 'ada')).flags,
    [{ code: 'payee_changed' }],
    'paying the old one confirms nothing',
  );
});

t.test('a viewer reads runs, and can neither make, pay nor cancel one', async (t) => {
  const sim = await startPaying(t, { env: { API_TOKEN: 'an-invented-token' } });
  const { token } = (await sim.api.post('/tokens', { name: 'Reader', role: 'viewer' })).body;
  const viewer = { authorization: `Bearer ${token}` };
  await sim.api.put('/runs/jan', { bills: THREE });
  for (const reply of [
    await sim.api.put('/runs/feb', { bills: [bill('usd', 'cy')] }, viewer),
    await sim.api.put('/runs/jan/paid', {}, viewer),
    await sim.api.delete('/runs/jan', viewer),
    await sim.api.patch('/payout-settings', {}, viewer),
  ])
    t.equal(reply.status, 403);
  for (const page of ['/payables?by=2030-01-01', '/payables/runs/jan']) {
    const { status, body } = await sim.api.get(page, viewer);
    t.equal(status, 200);
    t.notMatch(body, /data-kind=|type="checkbox"/);
  }
});
