import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { ADA, B, day, startCampaign } from './campaign.js';

const OFFER = {
  id: 'bo',
  creator: 'Bo Sample',
  channel: '@bo',
  fee: 2000,
  cpm: 10,
  guaranteedViews: 20_000,
  estimatedViews: 50_000,
  publishBy: iso(day(1)),
  instalments: [{ on: 'booking', percent: 50 }],
  proposed: true,
};
const BOOKED = { id: 'cy', creator: 'Cy Placeholder', fee: 700 };

testOnEachDatabase('a proposed deal is in no total but its own', async (t, database) => {
  const sim = await startCampaign(t, { database, deals: [ADA, BOOKED] });
  const before = await sim.cost();
  await sim.api.put('/collections/c/deals/bo', OFFER);
  t.strictSame(await sim.cost(), { ...before, proposed: 2000 + 10 * 50 });
  await sim.run(3);

  const deal = await sim.deal('bo');
  t.hasStrict(deal, { state: 'proposed', owed: 0, views: null, dueAt: null });
  t.same([deal.bills, deal.flags], [[], []]);
  t.same(
    (await sim.items('/bills')).map((bill) => bill.deal),
    ['ada'],
  );
  t.same(
    (await sim.items('/collections/c/creators')).map(({ creator }) => creator),
    ['Ada Example', 'Cy Placeholder'],
  );
  const [creator] = await sim.items('/creators?q=bo');
  t.hasStrict(creator, { deals: 0, proposedDeals: 1 });
  t.same(creator.totals, []);
  t.same(
    (await sim.items('/deals?state=proposed')).map(({ id }) => id),
    ['bo'],
  );
});

t.test('its watch and its instalments start when it is booked', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...OFFER, mustContain: ['BO10'] }] });
  const channel = `UC${'b'.repeat(22)}`;
  sim.youtube.setChannel(channel, { handle: '@bo' });
  sim.youtube.publish(channel, B, { publishedAt: day(1), description: 'Use BO10' });
  await sim.run(5);
  t.same((await sim.deal('bo')).videos, []);

  const { body } = await sim.api.patch('/collections/c/deals/bo', { proposed: null });
  t.hasStrict(body, { state: 'booked', estimatedViews: 50_000 });
  t.hasStrict(body.bills[0], { amount: 1000, dueAt: iso(day(5)) });
  t.hasStrict(await sim.cost(), { proposed: 0, booked: 2000 });
  await sim.run(6);
  t.same((await sim.deal('bo')).videos, [], 'an upload from before the booking is not its video');
});

t.test('a proposed deal has neither a video nor a payment', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, videos: [] }, OFFER] });
  const codeOf = async (reply) => (await reply).body.code;
  const offer = '/collections/c/deals/bo';
  t.equal(await codeOf(sim.api.put(`${offer}/payments/1`, { amount: 5 })), 'deal_proposed');
  t.equal(await codeOf(sim.api.patch(offer, { videos: [B] })), 'deal_proposed');
  const withCodes = { ...OFFER, id: 'cy', codes: ['CY'], videos: [B] };
  t.equal(await codeOf(sim.api.put('/collections/new', { deals: [withCodes] })), 'deal_proposed');

  const deliverables = [{ format: 'other', deliveredAt: iso(day(0)) }];
  t.equal((await sim.api.patch(offer, { deliverables })).status, 400);

  await sim.pay('1', { amount: 5 });
  t.equal(await codeOf(sim.edit({ proposed: true }, '?force=true')), 'deal_proposed');
  await sim.api.delete('/collections/c/deals/ada/payments/1');
  t.equal((await sim.edit({ proposed: true })).status, 200);
});

testOnEachDatabase('what remains of a budget is what is not committed', async (t, database) => {
  const sim = await startCampaign(t, { database, deals: [ADA, BOOKED, OFFER] });
  t.hasStrict(await sim.cost(), { total: 3300, committed: 4000, budget: null, remaining: null });
  await sim.api.patch('/collections/c', { budget: 5000.1 });
  t.hasStrict(await sim.cost(), { committed: 4000, proposed: 2500, remaining: 1000.1 });

  await sim.api.put('/collections/c', { deals: [ADA, { ...BOOKED, fee: 1800 }] });
  t.hasStrict(await sim.cost(), { budget: 5000.1, remaining: -99.9 }, 'a PUT keeps it');
  t.equal((await sim.api.patch('/collections/c', { budget: -1 })).status, 400);

  await sim.api.put('/collections/new', { currency: 'EUR', budget: 900, videos: [] });
  t.hasStrict((await sim.get('/collections/new/stats')).cost, { total: 0, remaining: 900 });
  await sim.api.patch('/collections/new', { budget: null });
  t.equal((await sim.get('/collections/new/stats')).cost, undefined);
});

t.test('a channel is not watched while only a commission keeps its deal running', async (t) => {
  const terms = {
    ...ADA,
    channel: '@ada',
    codes: ['A'],
    commission: { percent: 5 },
    salesDays: 60,
  };
  const sim = await startCampaign(t, { deals: [{ ...terms, mustContain: ['ADA10'] }] });
  const channel = `UC${'a'.repeat(22)}`;
  sim.youtube.setChannel(channel, { handle: '@ada' });
  await sim.run(4);
  sim.youtube.publish(channel, B, { publishedAt: day(4), description: 'Use ADA10' });
  await sim.runUntil(day(6), DAY);
  const deal = await sim.deal();
  t.equal(deal.state, 'running');
  t.same(deal.suggestions, []);
});
