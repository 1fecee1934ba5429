import t from 'tap';
import { iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { ADA, AMEND, day, startCampaign } from './campaign.js';

const FLAT = { ...ADA, cpm: undefined, netDays: 10 };

testOnEachDatabase(
  'a deal is due from its window, not from when that is noticed',
  async (t, database) => {
    const sim = await startCampaign(t, { database, deals: [FLAT] });
    await sim.runUntil(day(7));
    t.hasStrict(await sim.deal(), {
      state: 'settled',
      settledAt: iso(day(7)),
      dueAt: iso(day(12)),
    });
  },
);

t.test('an agreed amount is due from when it was agreed', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, netDays: 10 }] });
  await sim.runUntil(day(7));
  t.hasStrict(await sim.deal(), { state: 'unresolved', dueAt: null });
  await sim.runUntil(day(20));
  await sim.edit({ agreed: { owed: 2000 } });
  t.hasStrict(await sim.deal(), { state: 'settled', dueAt: iso(day(30)), flags: [] });
});

t.test('a raise is due from when it was made, and the rest as before', async (t) => {
  const sim = await startCampaign(t, { deals: [FLAT] });
  await sim.run(3);
  await sim.pay('first', { amount: 1000 });
  await sim.runUntil(day(20));
  await sim.edit({ fee: 2000 }, AMEND);
  t.match(await sim.deal(), {
    balance: 1000,
    dueAt: iso(day(12)),
    flags: [{ code: 'payment_overdue', detail: /^\$500.00 was due/ }],
  });

  await sim.pay('second', { amount: 500 });
  t.hasStrict(await sim.deal(), { balance: 500, dueAt: iso(day(30)) });
  t.same(await sim.flags(), []);
  await sim.runUntil(day(31));
  await sim.runUntil(day(31) + 60_000);
  t.same(await sim.flags(), ['payment_overdue']);

  await sim.edit({ fee: 1600 }, AMEND);
  t.hasStrict(await sim.deal(), { balance: 100, dueAt: iso(day(30)) }, 'a cut moves no date');
});

t.test('another currency is no raise', async (t) => {
  const sim = await startCampaign(t, { deals: [FLAT] });
  await sim.run(3);
  await sim.runUntil(day(20));
  await sim.api.put(`/collections/c${AMEND}`, {
    currency: 'JPY',
    deals: [{ ...FLAT, fee: 150_000 }],
  });
  t.match(await sim.deal(), { dueAt: iso(day(12)), flags: [{ detail: /^¥150,000 was due/ }] });
});

t.test('nor does it make a raise due any sooner', async (t) => {
  for (const fee of [3000, 450_000]) {
    const sim = await startCampaign(t, { deals: [FLAT] });
    await sim.run(3);
    await sim.pay('first', { amount: 1500 });
    await sim.runUntil(day(20));
    await sim.edit({ fee: 3000 }, AMEND);
    await sim.api.put('/collections/c?force=true', { currency: 'JPY', deals: [{ ...FLAT, fee }] });
    t.hasStrict(await sim.deal(), { owed: fee, dueAt: iso(day(30)) });
    t.same(await sim.flags(), []);
  }
});
