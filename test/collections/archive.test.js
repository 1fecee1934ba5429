import t from 'tap';
import { A, ADA, B, startCampaign } from '../deals/campaign.js';
import { testOnEachDatabase } from '../support/databases.js';

testOnEachDatabase(
  'an archived campaign is read until its windows close, and then rests',
  async (t, database) => {
    const sim = await startCampaign(t, { database, env: { RETENTION_DAYS: '3' } });
    const archive = (archived) => sim.api.put('/collections/c', { videos: [B], archived });
    const readBy = async (days) => {
      const before = sim.youtube.calls().total;
      await sim.run(days);
      const { total, recent } = sim.youtube.calls();
      return [
        ...new Set(recent.slice(recent.length - (total - before)).flatMap(({ ids }) => ids)),
      ].sort();
    };
    await archive(true);
    t.same(await readBy(0.5), [A, B], 'a new video is read once');
    t.same(await readBy(2), [A]);
    t.same(await readBy(9), []);
    t.hasStrict(await sim.deal(), { state: 'settled', owed: 3300 });
    t.hasStrict(await sim.get('/collections/c/stats'), {
      impressions: 90_000,
      stale: false,
      videos: { total: 2 },
    });
    const listed = async (query) =>
      (await sim.api.get(`/campaigns${query}`)).body.includes('href="/campaigns/c"');
    t.same(
      [await listed(''), await listed('?archived=true'), await listed('?q=c')],
      [false, true, true],
    );

    await sim.api.put('/collections/other', { videos: [B] });
    t.same(await readBy(10), [B]);
    await sim.api.delete('/collections/other');
    await sim.edit({ ...ADA, windowDays: 11 }, '?force=true');
    t.same(await readBy(11), [A]);
    await archive(false);
    t.same(await readBy(12), [A, B]);
  },
);

t.test('an ETag outlasts a write that changes nothing, and never comes back', async (t) => {
  const sim = await startCampaign(t);
  const tag = async () => (await sim.api.get('/collections/c')).headers.etag;
  const first = await tag();
  t.equal((await sim.edit({ ended: false, bonuses: [] })).headers.etag, first);
  await sim.pay('one', { amount: 1 });
  t.equal(await tag(), first);
  await sim.api.delete('/collections/c?force=true');
  await sim.api.put('/collections/c', { currency: 'USD', deals: [ADA] });
  t.not(await tag(), first);
});
