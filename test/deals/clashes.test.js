// The server decides whether a write still meets what its sender saw.
import t from 'tap';
import { BROWSER, textOf } from '../dashboard/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, AMEND, B, C, startCampaign } from './campaign.js';

const BO = { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 950 };
const [ada, bo] = ['ada', 'bo'].map((id) => `/collections/c/deals/${id}`);
const STALE = { status: 412, body: { code: 'precondition_failed' } };

testOnEachDatabase('a deal has an ETag of its own terms', async (t, database) => {
  const { api, run, pay, deal } = await startCampaign(t, { database, deals: [ADA, BO] });
  const read = await api.get(ada);
  t.strictSame(read.body, { ...(await deal()), currency: 'USD' });
  const ifMatch = { 'if-match': read.headers.etag };

  await api.patch(bo, { fee: 1 });
  await pay('p', { amount: 5 });
  await run(1);
  const patched = await api.patch(ada, { netDays: 5 }, ifMatch);
  t.equal(patched.status, 200, 'other deals, payments and readings leave it');
  t.equal(patched.headers.etag, (await api.get(ada)).headers.etag);

  t.hasStrict(await api.patch(ada, { fee: 1 }, ifMatch), STALE);
  t.hasStrict(await api.put(ada, ADA, ifMatch), STALE);
  t.hasStrict(await api.delete(`${ada}?force=true`, ifMatch), STALE);
  const { etag } = (await api.get('/collections/c')).headers;
  t.equal((await api.patch(ada, { fee: 2 }, { 'if-match': etag })).status, 200, 'the collection’s');
  t.equal((await api.get('/collections/c/deals/none')).body.code, 'deal_not_found');
  t.equal((await api.patch('/collections/c/deals/none', {})).body.code, 'deal_not_found');
});

t.test('a patch merges, and its result obeys the rules of a deal', async (t) => {
  const deals = [{ ...ADA, agreed: { views: 5, note: 'By phone' } }, BO];
  const { api, get } = await startCampaign(t, { deals });
  const headers = { 'content-type': 'application/merge-patch+json' };
  const patch = (body) => api.patch(ada, body, headers);
  await patch({ startsAt: { [A]: '2027-01-05' } });
  await patch({ startsAt: { [`https://youtu.be/${A}`]: null } });
  await patch({ cpm: null, agreed: { views: 7 }, videos: [A, `https://youtu.be/${C}`] });
  const { cpm, ...rest } = ADA;
  const expected = { ...rest, videos: [A, C], agreed: { views: 7, note: 'By phone' } };
  t.strictSame((await get('/collections/c')).deals[0], expected);

  for (const [body, pointer] of [
    [{ cap: 10 }, '/cap'],
    [{ fe: 1 }, '/fe'],
    [{ fee: '1' }, '/fee'],
    [{ id: 'other' }, '/id'],
    [{ videos: [B] }, '/videos/0'],
  ])
    t.hasStrict(await patch(body), { status: 400, body: { errors: [{ pointer }] } }, pointer);
  t.strictSame((await get('/collections/c')).deals[0], expected);
});

testOnEachDatabase('of two people who pay one deal, the second is stopped', async (t, database) => {
  const { api, deal } = await startCampaign(t, { database, deals: [ADA, BO] });
  const pay = (id, body) => api.put(`${bo}/payments/${id}`, body);
  const full = { amount: 950, expectedPaid: 0 };
  const replies = await Promise.all([pay('one', full), pay('two', full)]);
  t.strictSame(replies.map(({ status }) => status).sort(), [201, 412]);
  const saved = replies.find(({ status }) => status === 201).body.id;
  t.equal((await pay(saved, full)).status, 200, 'a repeat');

  t.hasStrict(await pay('back', { amount: -5000 }), {
    status: 409,
    body: { code: 'refund_too_large' },
  });
  t.equal((await pay('back', { amount: -50, expectedPaid: 950 })).status, 201);
  t.equal((await api.delete(`${bo}/payments/${saved}`)).body.code, 'refund_too_large');
  t.equal((await pay('more', { amount: 51, withinBalance: true })).body.code, 'above_balance');
  t.hasStrict(await deal('bo'), { paid: 900 });
});

t.test('a payment goes only to the deal that its sender saw', async (t) => {
  const nameless = (id, video) => ({ id, videos: [video], fee: 100 });
  const { api } = await startCampaign(t, { deals: [nameless('ada', A), nameless('bo', B)] });
  const tag = async () => (await api.get(bo)).headers.etag;
  const pay = (id, expectedDeal) => api.put(`${bo}/payments/${id}`, { amount: 40, expectedDeal });

  const seen = await tag();
  await api.put('/collections/c', { deals: [nameless('bo', A), nameless('ada', B)] });
  t.hasStrict(await pay('one', seen), STALE, 'the ids were swapped');
  const swapped = await tag();
  await api.patch('/collections/c', { currency: 'JPY' });
  t.hasStrict(await pay('one', swapped), STALE, 'the currency was changed');

  const present = await tag();
  t.equal((await pay('one', present)).status, 201);
  t.equal((await pay('two', present)).status, 201, 'a payment changes no term');
  await api.patch(bo, { fee: 90 });
  t.equal((await pay('one', present)).status, 200, 'a repeat');
});

t.test('a flag that has changed is not set aside unseen', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, cpm: undefined }] });
  await sim.run(3);
  await sim.pay('one', { amount: 1501 });
  const [{ code, detail }] = (await sim.deal()).flags;
  await sim.pay('two', { amount: 9000 });
  const dismiss = (detail) => sim.api.put(`${ada}/dismissals/${code}`, { detail });
  t.hasStrict(await dismiss(detail), STALE);
  t.same(await sim.flags(), [code]);
  t.equal((await dismiss((await sim.deal()).flags[0].detail)).status, 200);
  t.same(await sim.flags(), []);
});

t.test('a flag’s detail shows when its cause has grown', async (t) => {
  const short = { guaranteedViews: 90_100, onShortfall: 'makeGood' };
  const sim = await startCampaign(t, { deals: [{ ...ADA, ...short, agreed: { owed: 1500 } }] });
  await sim.run(3);
  await sim.api.patch(ada, { fee: 1501 });
  const { flags } = await sim.deal();
  t.same(await sim.flags(), ['price_overridden', 'guarantee_missed', 'make_good_owed']);
  await sim.api.patch(ada, { fee: 9000, guaranteedViews: 900_000 });
  for (const { code, detail } of flags)
    t.hasStrict(await sim.api.put(`${ada}/dismissals/${code}`, { detail }), STALE, code);
});

t.test('the trail keeps each amount’s currency, and each deal’s own payments', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, cpm: undefined }] });
  const trail = async () =>
    textOf((await sim.api.get('/campaigns/c/deals/ada/statement', BROWSER)).body).split('Trail')[1];
  await sim.edit({ fee: 1600 });
  await sim.api.put('/collections/c', { currency: 'EUR', deals: [{ ...ADA, fee: 1400 }] });
  t.match(await trail(), /\$1,500\.00.{1,6}\$1,600\.00/);
  t.match(await trail(), /\$1,600\.00.{1,6}€1,400\.00/);

  await sim.pay('p', { amount: 777 });
  t.match(await trail(), /€777\.00/);
  await sim.api.delete(`${ada}?force=true`);
  await sim.edit({ creator: 'Cy Placeholder' }, AMEND);
  t.notMatch(await trail(), /777|1,600|Ada Example/);
});
