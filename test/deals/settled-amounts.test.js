// A settled amount changes only on purpose.
import t from 'tap';
import { HOUR, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, AMEND, B, day, startCampaign } from './campaign.js';

const KEPT = { status: 409, body: { code: 'settled_amount_changes' } };

/** Sends a write as a dry run and for real, which must answer alike. */
async function tried(t, send, query = '?') {
  const dry = await send(`${query}&dryRun=true`);
  const real = await send(query);
  t.strictSame([dry.status, dry.body], [real.status, real.body], 'as its dry run');
  return real;
}

testOnEachDatabase('an old sheet does not undo a correction that is paid', async (t, database) => {
  const sim = await startCampaign(t, { database, deals: [] });
  const old = `Deal ID,Creator,Video,Fee,Window days\nada,Ada,${A},5000,1`;
  await sim.api.put('/collections/c', old);
  await sim.run(2);
  await sim.api.patch(`/collections/c/deals/ada${AMEND}`, { fee: 3000 });
  await sim.pay('p', { amount: 3000 });

  const send = (query) => sim.api.put(`/collections/c${query}`, old);
  for (const query of ['?', '?strict=true', '?strict=false']) {
    const refused = await tried(t, send, query);
    t.hasStrict(refused, KEPT);
    t.hasStrict(refused.body.changes, [
      { collection: 'c', deal: 'ada', from: { owed: 3000 }, to: { owed: 5000 }, paid: 3000 },
    ]);
    t.match(refused.body.detail, /"c" settled at \$3,000.00.*\$5,000.00. \$3,000.00 has been/);
  }
  t.hasStrict(await sim.deal(), { owed: 3000, balance: 0 });
  t.equal((await tried(t, send, AMEND)).status, 200);
  t.hasStrict(await sim.deal(), { owed: 5000, balance: 2000 });
});

t.test('a settled amount keeps its currency', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, fee: 150_000, cpm: undefined }] });
  await sim.api.patch('/collections/c', { currency: 'JPY' });
  await sim.run(3);
  for (const send of [
    (query) => sim.api.put(`/collections/c${query}`, { videos: [], currency: 'USD' }),
    (query) => sim.api.patch(`/collections/c${query}`, { currency: 'USD' }),
    (query) => sim.api.patch(`/collections/c${query}`, { currency: null }),
  ]) {
    const refused = await tried(t, send);
    t.hasStrict(refused, KEPT);
    t.match(refused.body.detail, /settled at ¥150,000/);
  }
  t.hasStrict(await sim.cost(), { total: 150_000, currency: 'JPY' });
});

testOnEachDatabase('readings do not reprice a settled deal, anywhere', async (t, database) => {
  const sim = await startCampaign(t, { database, deals: [] });
  const at = day(-8);
  sim.youtube.setVideo('w000000000A', { publishedAt: day(-10), views: 900_000 });
  const deal = { ...ADA, videos: ['w000000000A'] };
  await sim.api.put('/collections/other', { currency: 'EUR', deals: [deal] });
  await sim.api.get('/collections/other/stats');
  const post = (views) => (query) =>
    sim.api.post(`/readings${query}`, { readings: [{ video: 'w000000000A', at: iso(at), views }] });
  const owed = async () => (await sim.deal('ada', 'other')).owed;

  t.equal((await tried(t, post(100_000))).status, 200, 'an unresolved deal may settle');
  t.equal(await owed(), 3500);
  await sim.api.put('/collections/other/deals/ada/payments/p', { amount: 3500 });

  const refused = await tried(t, post(200_000));
  t.hasStrict(refused, KEPT);
  t.hasStrict(refused.body.changes, [{ collection: 'other', to: { owed: 5500 }, paid: 3500 }]);
  const remove = (query) => sim.api.delete(`/videos/w000000000A/readings${query}&at=${iso(at)}`);
  t.hasStrict(await tried(t, remove), KEPT);
  t.equal(await owed(), 3500);

  t.equal((await tried(t, post(200_000), AMEND)).status, 200);
  t.equal(await owed(), 5500);
});

t.test('a corrected import asks what becomes of the earlier one', async (t) => {
  const sim = await startCampaign(t, { videos: { [B]: { publishedAt: day(-9) } }, deals: [] });
  await sim.api.post('/collections/c/videos', { videos: [B] });
  await sim.api.get('/collections/c/stats');
  const post = (shift, query = '') =>
    sim.api.post(`/readings${query}`, {
      readings: [-8, -7, -6].map((n) => ({ video: B, at: iso(day(n) + shift), views: 100 + n })),
    });
  const imported = async () =>
    (await sim.items(`/videos/${B}/history`)).filter((reading) => reading.imported).length;

  await post(0);
  t.equal((await post(0)).status, 200, 'the same moments are no question');
  t.match((await post(-HOUR)).body, { status: 400, parameter: 'earlier' });
  t.equal(await imported(), 3);
  await post(-HOUR, '?earlier=keep');
  t.equal(await imported(), 6);
  await post(HOUR / -2, '?earlier=replace');
  t.equal(await imported(), 3);
});

t.test('a new fee beside an agreed amount does not pass in silence', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, agreed: { owed: 2000 } }] });
  const patch = async (change) =>
    (await sim.api.patch(`/collections/c/deals/ada${AMEND}`, change)).body;
  t.match(await patch({ fee: 1800 }), { owed: 2000, flags: [{ code: 'price_overridden' }] });
  t.hasStrict(await patch({ agreed: null }), { owed: 3600 });
  t.same(await sim.flags(), []);
});

t.test('a PUT with no videos keeps those that are in no deal', async (t) => {
  const sim = await startCampaign(t);
  await sim.api.post('/collections/c/videos', { videos: [B] });
  const put = async (body) => (await sim.api.put('/collections/c', body)).body.videos;
  t.strictSame(await put({ deals: [ADA] }), [A, B]);
  t.strictSame(await put({ deals: [] }), [B]);
  t.strictSame(await put({ deals: [ADA], videos: [] }), [A]);
});
