import { DAY, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';
import { bill, owing, rowsOf, startPaying } from './support.js';

testOnEachDatabase('bills are listed by date, filtered, paged and summed', async (t, database) => {
  const sim = await startPaying(t, { database });
  const all = ['usd bo 1', 'usd ada final', 'eur ada final', 'usd cy final'];
  t.strictSame(await sim.listed(), all);
  t.strictSame(await sim.listed('?dueBefore=2027-02-01'), all.slice(0, 3));
  t.strictSame(await sim.listed('?client=BOLT'), ['eur ada final']);
  const { creatorId } = await sim.deal('usd', 'ada');
  for (const creator of ['ada example', creatorId])
    t.strictSame(await sim.listed(`?creator=${creator}`), all.slice(1, 3));
  for (const filter of ['', '&client=Acme']) {
    const { next } = await sim.get(`/bills?limit=1${filter}`);
    t.strictSame(await sim.listed(`?limit=1&after=${next}${filter}`), ['usd ada final']);
  }

  sim.clock.time = START + DAY;
  const { items, totals } = await sim.get('/bills');
  t.match(items[0], { creator: 'Bo Sample', balance: 450, late: true, run: null, invoice: '42' });
  t.strictSame(totals, [
    { currency: 'EUR', count: 1, balance: 200, late: 0 },
    { currency: 'USD', count: 3, balance: 2020.5, late: 450 },
  ]);
  for (const query of ['', '?client=Acme', `?creator=${creatorId}`])
    t.match((await sim.api.get(`/payables${query}`)).body, '$1,500.50', query);

  await sim.api.delete('/collections/usd/deals/cy?force=true');
  await sim.api.delete('/collections/eur?force=true');
  t.strictSame(await sim.listed(), all.slice(0, 2), 'bills go with their deals');
});

testOnEachDatabase("a payee's bills stand together, by their earliest", async (t, database) => {
  const sim = await startPaying(t, { database });
  await sim.api.put('/collections/usd/deals/bo2', owing('bo2', 'Bo Sample', 5, { netDays: 90 }));
  const rows = async (query) => {
    const page = await sim.get(`/payables?by=9999-12-31${query}`);
    return Array.from(page.matchAll(/name="\/collections\/(\w+)\/deals\/(\w+)/g), (found) =>
      found.slice(1).join(' '),
    );
  };
  t.strictSame(await rows(''), ['usd bo', 'usd bo2', 'usd ada', 'eur ada', 'usd cy']);
  t.strictSame(await rows('&client=Acme'), ['usd bo', 'usd bo2', 'usd ada', 'usd cy']);
});

testOnEachDatabase(
  'a flagged bill, or one in a run, is in no export to pay from',
  async (t, database) => {
    const sim = await startPaying(t, { database });
    const videos = videoIds(1);
    for (const id of ['usd', 'eur'])
      await sim.api.put(`/collections/${id}/deals/di`, owing('di', '=Di()', 5, { videos }));
    await sim.api.put('/runs/jan', { bills: [bill('usd', 'cy')] });
    t.strictSame(await sim.listed('?ready=false'), [
      'eur di final',
      'usd cy final',
      'usd di final',
    ]);
    t.equal((await sim.listed('?ready=true')).length, 3);
    const payees = async () => rowsOf(await sim.get('/bills.csv')).map((row) => row.Payee);
    t.strictSame(await payees(), ['Bo Sample', 'Ada Example', 'Ada Example']);
    await sim.api.put('/collections/usd/deals/di/dismissals/priced_twice', {});
    t.equal((await payees()).at(-1), "'=Di()");
  },
);

testOnEachDatabase(
  'payments are listed across campaigns, the latest first',
  async (t, database) => {
    const sim = await startPaying(t, { database });
    const pay = (path, amount, days) =>
      sim.api.put(`/collections/${path}`, { amount, paidAt: iso(START - days * DAY) });
    await pay('usd/deals/ada/payments/a', 0.1, 3);
    await pay('usd/deals/bo/payments/a', 0.2, 2);
    await pay('eur/deals/ada/payments/a', 200, 1);
    await pay('usd/deals/cy/payments/void', 70, 1);
    await sim.api.delete('/collections/usd/deals/cy/payments/void');
    const amounts = async (query) =>
      (await sim.get(`/payments${query}`)).items.map(({ amount }) => amount);
    t.strictSame(await amounts(''), [200, 0.2, 0.1]);
    t.strictSame(await amounts('?from=2027-01-02&to=2027-01-02'), [0.2]);
    t.strictSame(await amounts('?client=acme'), [0.2, 0.1]);
    t.strictSame(await amounts('?creator=Ada Example'), [200, 0.1]);
    const { next, totals } = await sim.get('/payments?limit=1');
    t.strictSame(await amounts(`?after=${next}`), [0.2, 0.1]);
    t.strictSame(totals, [
      { currency: 'EUR', count: 1, amount: 200 },
      { currency: 'USD', count: 2, amount: 0.3 },
    ]);
    t.match(rowsOf(await sim.get('/payments.csv?client=Bolt')), [
      { Payee: 'Ada Example', Amount: '200', Currency: 'EUR', Campaign: 'Herbst' },
    ]);
    t.match((await sim.api.get('/payables/paid?from=2027-01-02')).body, '€200.00');
  },
);
