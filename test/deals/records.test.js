import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { runCli } from '../support/cluster.js';
import { testOnEachDatabase } from '../support/databases.js';
import { A, ADA, AMEND, B, day, startCampaign } from './campaign.js';

const atRisk = { status: 409, body: { code: 'settlement_at_risk' } };

testOnEachDatabase(
  'a settled amount changes only with a settlement, an event and a trail',
  async (t, database) => {
    const sim = await startCampaign(t, { database, videos: { [A]: { title: 'The kettle' } } });
    t.same(await sim.settlements(), []);
    await sim.run(3);
    const [first] = await sim.settlements();
    t.hasStrict(first, {
      number: 1,
      at: iso(day(2)),
      by: 'service',
      cause: 'reading',
      currency: 'USD',
      terms: ADA,
      views: 90_000,
      owed: 3300,
      lines: [
        { kind: 'fee', amount: 1500 },
        { kind: 'cpm', amount: 1800 },
      ],
      evidence: [{ video: A, title: 'The kettle', basis: 'measured' }],
    });

    const refused = await sim.edit({ fee: 15_000 });
    t.match(refused.body, {
      code: 'settled_amount_changes',
      detail: /\$3,300.00.*\$16,800.00/,
      changes: [{ deal: 'ada' }],
    });
    t.equal((await sim.get('/collections/c')).deals[0].fee, 1500, 'nothing of it is stored');
    t.equal((await sim.edit({ creator: 'Ada E.' })).status, 200);
    t.equal((await sim.settlements()).length, 1, 'the same amount needs no new settlement');

    t.equal((await sim.edit({ fee: 15_000 }, AMEND)).status, 200);
    t.hasStrict(await sim.settlements(), [
      first,
      { number: 2, by: 'local', cause: 'edit', owed: 16_800 },
    ]);
    t.hasStrict(await sim.events('deal.amended'), [
      { data: { from: { owed: 3300, currency: 'USD' }, to: { owed: 16_800, currency: 'USD' } } },
    ]);
    t.hasStrict((await sim.items('/audit?collection=c&deal=ada')).slice(-2), [
      {
        action: 'deal.changed',
        by: 'local',
        at: iso(day(3)),
        changes: { fee: { from: 1500, to: 15_000 } },
      },
      { action: 'deal.amended', changes: { owed: { from: 3300, to: 16_800 } } },
    ]);
    t.hasStrict(
      await sim.deal(),
      { settledAt: iso(day(2)), dueAt: iso(day(32)) },
      'it is due from when it first settled',
    );
  },
);

t.test('a new currency is announced for each settled deal', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, cpm: null, fee: 1500.5 }] });
  await sim.run(2);
  await sim.api.put(`/collections/c${AMEND}`, { videos: [], currency: 'JPY' });
  t.hasStrict(await sim.events('deal.amended'), [
    { data: { from: { owed: 1500.5, currency: 'USD' }, to: { owed: 1501, currency: 'JPY' } } },
  ]);
  t.same(
    (await sim.settlements()).map(({ currency }) => currency),
    ['USD', 'JPY'],
  );
  t.hasStrict((await sim.items('/audit')).at(-2), {
    action: 'collection.changed',
    changes: { currency: { from: 'USD', to: 'JPY' } },
  });
});

t.test(
  'a settled deal is not lost by handing its video on, nor by reopening it first',
  async (t) => {
    const sim = await startCampaign(t);
    await sim.run(2);
    const taker = { id: 'bo', videos: [A], fee: 1, windowDays: 2 };
    for (const videos of [[], [B]])
      t.hasStrict(
        await sim.api.put('/collections/c', { deals: [{ ...ADA, videos }, taker] }),
        atRisk,
      );
    await sim.edit({ windowDays: 9 }, AMEND);
    t.hasStrict(await sim.deal(), { state: 'running', settledAt: null });
    t.hasStrict(await sim.api.delete('/collections/c/deals/ada'), atRisk);

    const [settlement] = await sim.items('/collections/c/deals/ada/settlements');
    await sim.api.delete('/collections/c/deals/ada?force=true');
    const { changes } = (await sim.items('/audit')).at(-1);
    t.same(changes.lastSettlement.from, settlement, 'the trail keeps what a forced removal drops');
  },
);

testOnEachDatabase(
  'payments bring the balance down, and are never changed',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    await sim.run(2);
    const first = { amount: 1000.1, reference: 'Invoice 7' };
    t.hasStrict(await sim.pay('one', first), {
      status: 201,
      body: { ...first, currency: 'USD', paidAt: iso(day(2)), by: 'local' },
    });
    await sim.run(3);
    t.hasStrict(await sim.pay('one', first), { status: 200, body: { paidAt: iso(day(2)) } });
    t.hasStrict(await sim.pay('one', { amount: 5 }), {
      status: 409,
      body: { code: 'payment_conflict' },
    });
    await sim.pay('two', { amount: 2500.2, paidAt: '2027-01-05' });
    t.hasStrict(await sim.deal(), { paid: 3500.3, balance: -200.3, flags: [{ code: 'overpaid' }] });
    await sim.pay('refund', { amount: -200.3 });
    t.hasStrict(await sim.deal(), { paid: 3300, balance: 0 });
    t.hasStrict([await sim.flags(), (await sim.cost()).paid], [[], 3300]);

    for (let round = 0; round < 2; round++)
      t.equal((await sim.api.delete('/collections/c/deals/ada/payments/one')).status, 204);
    t.equal((await sim.deal()).balance, 1000.1);
    t.equal((await sim.pay('one', first)).status, 409, 'a late repeat does not bring it back');
    const ids = async (query) =>
      (await sim.items(`/collections/c/deals/ada/payments${query}`)).map(({ id }) => id);
    t.same(
      [await ids(''), await ids('?voided=true')],
      [
        ['two', 'refund'],
        ['one', 'two', 'refund'],
      ],
    );

    await sim.api.put('/collections/c', { deals: [ADA] });
    await sim.api.put('/collections/c', (await sim.api.get('/collections/c/report.csv')).bytes);
    t.equal((await sim.deal()).paid, 2299.9, 'a PUT and a sheet leave them alone');
    for (const [body, pointer] of [
      [{ amount: 0 }, '/amount'],
      [{ amount: 0.001 }, '/amount'],
      [{ amount: '5' }, '/amount'],
      [{}, '/amount'],
      [{ amount: 1, paidAt: '1/2/27' }, '/paidAt'],
    ])
      t.hasStrict(await sim.pay('bad', body), { status: 400, body: { errors: [{ pointer }] } });
  },
);

t.test(
  'a deal with a payment is neither dropped nor given another currency unforced',
  async (t) => {
    const sim = await startCampaign(t, { deals: [{ id: 'ada', fee: 900 }] });
    await sim.pay('deposit', { amount: 300 });
    t.hasStrict(await sim.api.delete('/collections/c/deals/ada'), atRisk);
    t.hasStrict(await sim.api.delete('/collections/c'), atRisk);
    t.hasStrict(await sim.api.put('/collections/c', { videos: [], currency: 'EUR' }), atRisk);
    t.equal((await sim.api.delete('/collections/c/deals/ada?force=true')).status, 204);
    await sim.edit({});
    t.equal((await sim.deal()).paid, 0, 'a new deal with its id starts with none');
  },
);

t.test('a balance past its due date is flagged with nobody looking', async (t) => {
  const sim = await startCampaign(t, {
    deals: [{ id: 'ada', ended: true, agreed: { owed: 400 }, netDays: 7 }],
  });
  await sim.run(7);
  t.same(await sim.flags(), []);
  await sim.run(7.5);
  t.hasStrict(await sim.events('deal.flagged'), [
    { data: { code: 'payment_overdue', detail: '$400.00 was due on 11 Jan 2027.' } },
  ]);
  await sim.pay('all', { amount: 400 });
  t.same(await sim.flags(), []);
});

testOnEachDatabase(
  'a video that two collections price flags both, until one lets go',
  async (t, database) => {
    const sim = await startCampaign(t, { database });
    const other = (id, terms) =>
      sim.api.put(`/collections/${id}`, { deals: [{ id: 'ada', videos: [A], ...terms }] });
    await other('d', { guaranteedViews: 5 });
    t.same(await sim.flags(), [], 'a deal with no price does not count');
    await other('d', { fee: 5 });
    await other('e', { fee: 5 });
    t.same([await sim.flags(), await sim.flags('ada', 'd')], [['priced_twice'], ['priced_twice']]);
    await sim.api.delete('/collections/d');
    t.same(await sim.flags(), ['priced_twice']);
    await other('e', { fee: 5, makeGoods: [A] });
    t.same([await sim.flags(), await sim.flags('ada', 'e')], [[], []]);
  },
);

t.test('a flag is set aside until its cause changes', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, videos: [A, B], windowDays: 30 }] });
  const dismissal = '/collections/c/deals/ada/dismissals/video_unavailable';
  t.equal((await sim.api.put(dismissal, {})).body.code, 'flag_not_found');
  sim.youtube.setVideo(A, { state: 'deleted' });
  await sim.run(1);
  await sim.api.put(dismissal, { note: 'We asked for it' });
  await sim.edit({ fee: 1 });
  await sim.run(1.5);
  t.hasStrict(await sim.deal(), {
    dismissals: [{ code: 'video_unavailable', note: 'We asked for it', by: 'local' }],
  });
  t.same(await sim.flags(), []);
  sim.youtube.setVideo(A, { state: 'public' });
  sim.youtube.setVideo(B, { state: 'deleted' });
  await sim.run(2);
  t.same(await sim.flags(), ['video_unavailable', 'breached'], 'it is another video now');
  t.equal((await sim.events('deal.flagged')).length, 3);
});

t.test('a make-good meets the guarantee, and costs nothing', async (t) => {
  const terms = { ...ADA, guaranteedViews: 100_000, onShortfall: 'makeGood' };
  const sim = await startCampaign(t, { deals: [terms], videos: { [B]: { publishedAt: day(3) } } });
  await sim.run(3);
  t.same(await sim.flags(), ['guarantee_missed', 'make_good_owed']);
  await sim.edit({ videos: [A, B], makeGoods: [`https://youtu.be/${B}`] }, AMEND);
  await sim.run(5);
  t.hasStrict(await sim.deal(), {
    state: 'settled',
    views: 180_000,
    owed: 3300,
    guarantee: { status: 'met' },
  });
  t.same([await sim.flags(), await sim.events('deal.amended')], [[], []]);
});

testOnEachDatabase(
  'the trail outlives its collection, until an operator erases it',
  async (t, database) => {
    const sim = await startCampaign(t, { database, env: { API_TOKEN: 'an-invented-token' } });
    const reading = { video: A, at: iso(day(0) - DAY), views: 5 };
    await sim.api.put('/collections/plain', { videos: [A], currency: 'EUR' });
    for (const id of ['plain', 'c']) {
      const share = (await sim.api.post(`/collections/${id}/shares`, {})).body;
      await sim.api.delete(`/collections/${id}/shares/${share.id}`);
    }
    await sim.api.post('/readings', { readings: [reading] });
    await sim.api.post('/readings', { readings: [reading] });
    await sim.api.delete(`/videos/${A}/readings?at=${reading.at}`);
    await sim.edit({});
    await sim.edit({ fee: 1 }, '?dryRun=true');
    const erase = (...flags) => runCli(['erase-trail', 'c', ...flags], { DATABASE_URL: database });
    t.match(await erase('--yes'), { code: 1, stderr: /still exists/ });
    await sim.api.delete('/collections/c');

    const trail = await sim.items('/audit');
    t.same(
      trail.map(({ action }) => action),
      [
        'collection.changed',
        'deal.created',
        'share.created',
        'share.revoked',
        'readings.imported',
        'readings.removed',
        'collection.removed',
        'deal.removed',
      ],
    );
    t.same([...new Set(trail.map(({ by, collection }) => `${by} ${collection}`))], ['api-token c']);
    t.same(await sim.items(`/audit?after=${trail[5].id}&limit=1`), [trail[6]]);
    t.match((await erase()).stdout, /8 entries. Nothing was changed/);
    await erase('--yes');
    t.same(await sim.items('/audit'), []);
  },
);

t.test('terms that contradict each other are refused by name', async (t) => {
  const sim = await startCampaign(t);
  const tier = { fromViews: 0, cpm: 1 };
  for (const [change, pointer] of [
    [{ cpmTiers: [tier] }, '/cpmTiers'],
    [{ cpm: null, cpmTiers: [tier, tier] }, '/cpmTiers'],
    [{ bonuses: [{ views: 5 }] }, '/bonuses/0/amount'],
    [{ bonuses: [{ views: 5, amount: -1 }] }, '/bonuses/0/amount'],
    [{ bonuses: Array(21).fill({ views: 5, amount: 1 }) }, '/bonuses'],
    [{ extras: [{ label: ' ', amount: 1 }] }, '/extras/0/label'],
    [{ extras: [{ label: 'a\0', amount: 1 }] }, '/extras/0/label'],
    [{ makeGoods: [B] }, '/makeGoods'],
    [{ onShortfall: 'refund' }, '/onShortfall'],
  ])
    t.hasStrict(await sim.edit(change), { status: 400, body: { errors: [{ pointer }] } }, pointer);
});
