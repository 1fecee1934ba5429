import t from 'tap';
import { SELLER, order, startSelling } from '../deals/sales/support.js';
import { testOnEachDatabase } from '../support/databases.js';

const PATH = '/orders?client=Kettle&through=2027-01-10';

async function start(t, options) {
  const deals = [{ ...SELLER, fee: undefined, commission: { percent: 10 } }];
  const sim = await startSelling(t, { deals, ...options });
  await sim.run(8);
  await sim.send([order(1, 1, 100)]);
  return Object.assign(sim, {
    tag: async () => (await sim.api.post(`${PATH}&dryRun=true`, '')).headers.etag,
    complete: (etag) => sim.api.post(PATH, '', { 'if-match': etag }),
  });
}

testOnEachDatabase('an import settles what its dry run showed, or nothing', async (t, database) => {
  const sim = await start(t, { database });
  const { api, send, tag, complete } = sim;
  for (const [name, change] of Object.entries({
    'an import': () => send([order(2, 1, 50)]),
    'an import that changes no amount': () => send([order(2, 1, 50, { codes: ['ADA10', 'X'] })]),
    'a removal': () => api.delete('/orders?client=Kettle'),
    'a new start': () => send([order(1, 1, 300)]),
    'another percentage': () => sim.patch({ commission: { percent: 20 } }),
    'another client': () => api.patch('/collections/c?force=true', { client: 'Other' }),
    'the first client again': () => api.patch('/collections/c?force=true', { client: 'Kettle' }),
  })) {
    const etag = await tag();
    t.equal((await change()).status, 200);
    t.equal((await complete(etag)).status, 412, name);
    t.equal((await api.get('/orders?client=Kettle')).body.through, null);
  }
  t.not((await sim.deal()).state, 'settled');
  t.equal((await complete(await tag())).status, 200);
  t.has(await sim.deal(), { state: 'settled', owed: 60 });
});

t.test('the page’s preview gives the tag of the dry run', async (t) => {
  const { api, tag } = await start(t);
  const { headers } = await api.post(
    '/campaigns/c/orders/preview?client=Kettle&through=2027-01-10',
    '',
  );
  t.match(headers.etag, /^".+"$/);
  t.equal(headers.etag, await tag());
});
