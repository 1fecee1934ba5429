import fc from 'fast-check';
import t from 'tap';
import { campaignSynonyms } from '../../src/sheets/mapping/synonyms.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { ADA, B, C, startCampaign } from './campaign.js';

const CSV = { 'content-type': 'text/csv' };

async function billingOf(api, id = 'c') {
  const { items } = (await api.get(`/collections/${id}/deals`)).body;
  const { total, billed, margin, billedComplete } = (await api.get(`/collections/${id}/stats`)).body
    .cost;
  const deals = Object.fromEntries(items.map((deal) => [deal.id, [deal.owed, deal.billed]]));
  return { deals, total, billed, margin, billedComplete };
}

testOnEachDatabase(
  'a markup or a price of its own bills a deal, and nothing else does',
  async (t, database) => {
    const { api } = await startSimulation(t, { database });
    const [a, b, c] = videoIds(3);
    const deals = [
      { id: 'flat', videos: [a], fee: 100.01 },
      { id: 'own', videos: [b], fee: 200, clientPrice: 150 },
      { id: 'unpriced', videos: [c] },
      { id: 'booked', fee: 50, clientPrice: 80 },
      { id: 'offer', fee: 70, clientPrice: 90, proposed: true },
    ];
    await api.put('/collections/c', { currency: 'USD', deals });
    const others = { own: [200, 150], unpriced: [null, null], booked: [0, 0], offer: [0, 0] };
    t.strictSame(await billingOf(api), {
      deals: { flat: [100.01, null], ...others },
      ...{ total: 300.01, billed: 150, margin: -50, billedComplete: false },
    });

    await api.patch('/collections/c', { markup: 12.5 });
    t.strictSame(await billingOf(api), {
      deals: { flat: [100.01, 112.51], ...others },
      ...{ total: 300.01, billed: 262.51, margin: -37.5, billedComplete: false },
    });

    await api.patch('/collections/c/deals/unpriced', { clientPrice: 40 });
    t.hasStrict(await billingOf(api), { billed: 302.51, margin: -37.5, billedComplete: true });
    const { items } = (await api.get('/collections/c/creators')).body;
    t.equal(
      items.reduce((sum, { cost }) => sum + Math.round(100 * cost.billed), 0),
      30251,
      'the creators add up to the campaign',
    );

    await api.patch('/collections/c', { markup: null });
    t.hasStrict(await billingOf(api), { deals: { flat: [100.01, null] }, billed: 190 });
  },
);

t.test('a price is billed once a fee would be earned', async (t) => {
  const { api } = await startSimulation(t);
  const price = { fee: 100, clientPrice: 130 };
  const deals = [
    { id: 'cancelled', ...price, ended: true },
    { id: 'waived', ...price, ended: true, agreed: { owed: 0 } },
    { id: 'part', ...price, ended: true, agreed: { owed: 25 } },
    { id: 'agreed', ...price, ended: true, agreed: { views: 5 } },
    { id: 'story', ...price, deliverables: [{ format: 'other', deliveredAt: '2027-01-03' }] },
  ];
  await api.put('/collections/c', { deals });
  t.strictSame((await billingOf(api)).deals, {
    cancelled: [0, 0],
    waived: [0, 0],
    part: [25, 130],
    agreed: [100, 130],
    story: [100, 130],
  });
  for (const id of ['part', 'story']) {
    const { body } = await api.get(`/campaigns/c/deals/${id}/statement`);
    t.equal(body.includes('Nothing was delivered: check that price.'), id === 'part', id);
  }
});

t.test('neither changes what a settled deal owes, its bills or its settlements', async (t) => {
  const sim = await startCampaign(t, { deals: [ADA] });
  await sim.run(5);
  const state = async () => {
    const { billed, clientPrice, ...deal } = await sim.deal('ada');
    return [deal, (await sim.api.get('/collections/c/deals/ada/settlements')).body];
  };
  const before = await state();
  t.equal(before[0].state, 'settled');
  t.equal((await sim.api.patch('/collections/c', { markup: 30 })).status, 200);
  t.equal((await sim.api.patch('/collections/c/deals/ada', { clientPrice: 9999 })).status, 200);
  t.strictSame(await state(), before);
  t.equal((await sim.deal('ada')).billed, 9999);
  const { items } = (await sim.api.get('/audit?collection=c')).body;
  t.strictSame(items.findLast(({ changes }) => changes.markup).changes, {
    markup: { from: null, to: 30 },
  });
});

t.test('every deal is rounded once, and the campaign is their sum', async (t) => {
  const { api } = await startSimulation(t);
  const videos = videoIds(6);
  const campaigns = fc.record({
    currency: fc.constantFrom(['USD', 100n], ['JPY', 1n], ['KWD', 1000n]),
    hundredths: fc.integer({ min: 0, max: 100_000 }),
    fees: fc.array(fc.integer({ min: 0, max: 1e9 }), { minLength: 1, maxLength: 6 }),
  });
  for (const [run, { currency, hundredths, fees }] of fc
    .sample(campaigns, { seed: 26, numRuns: 25 })
    .entries()) {
    const [code, scale] = currency;
    const major = (units) => Number(units) / Number(scale);
    const deals = fees.map((fee, n) => ({ id: `d${n}`, fee: major(fee), videos: [videos[n]] }));
    await api.put(`/collections/c${run}`, { currency: code, markup: hundredths / 100, deals });
    const units = fees.map((fee) => (BigInt(fee) * BigInt(10_000 + hundredths) + 5000n) / 10_000n);
    const billing = await billingOf(api, `c${run}`);
    t.strictSame(
      [Object.values(billing.deals).map(([, billed]) => billed), billing.billed],
      [units.map(major), major(units.reduce((sum, one) => sum + one))],
    );
  }
});

t.test('a new markup reaches every deal of a large campaign', async (t) => {
  const { api } = await startSimulation(t);
  const deals = Array.from({ length: 1200 }, (_, n) => ({ id: `d${n}`, agreed: { owed: 10 } }));
  await api.put('/collections/c', { currency: 'EUR', markup: 10, deals });
  t.equal((await billingOf(api)).billed, 13_200);
  await api.patch('/collections/c', { markup: 25 });
  t.hasStrict(await billingOf(api), { total: 12_000, billed: 15_000, margin: 3000 });
});

t.test('a sheet’s price to the client is never taken for the fee', async (t) => {
  const { api, youtube } = await startSimulation(t);
  youtube.setVideo(B, { publishedAt: START });
  const sheet = (heading) => `Creator,Video,${heading},Fee\nBo,https://youtu.be/${B},$130,$100`;
  const termsFrom = async (id, heading, query = '') =>
    (await api.put(`/collections/${id}${query}`, sheet(heading), CSV)).body.deals[0];
  t.hasStrict(await termsFrom('a', 'Client price'), { fee: 100, clientPrice: 130 });
  for (const [place, heading] of [
    'Price to client',
    'Client’s cost',
    'Client pays',
    'Price (client)',
    'Brand cost USD',
    'Sell price',
    'Final client price',
    'Price to brand (ex VAT)',
  ].entries())
    t.hasStrict(
      await termsFrom(`b${place}`, heading, '?accept=columns'),
      { fee: 100, clientPrice: 130 },
      heading,
    );
  const alone = `Creator,Video,Client fee,Markup cost\nCy,https://youtu.be/${C},130,30`;
  const [deal] = (await api.put('/collections/d?accept=columns', alone, CSV)).body.deals;
  t.strictSame([deal.fee, deal.clientPrice], [undefined, 130]);

  await api.patch('/collections/a', { markup: 20 });
  const exported = (await api.get('/collections/a/report.csv')).body;
  const again = (await api.put('/collections/a', exported, CSV)).body;
  t.hasStrict(again, { markup: 20, deals: [{ fee: 100, clientPrice: 130 }] });
});

t.test('a brand deal’s amount is the fee only where no other column is', async (t) => {
  const { api } = await startSimulation(t);
  for (const [headings, cells, prices] of [
    ['Brand deal total,Creator fee', '$2000,$500', [500, undefined]],
    ['Brand deal amount,Talent payout', '2000,500', [500, undefined]],
    ['Brand deal total,Price per video', '$2000,$500', [undefined, 500]],
    ['Brand deal fee', '500', [500, undefined]],
    ['Brand integration rate', '$500', [500, undefined]],
  ]) {
    const sheet = `Creator,Link,${headings}\nBo,https://youtu.be/${B},${cells}`;
    const { body } = await api.put('/collections/a?accept=columns&dryRun=true', sheet, CSV);
    t.strictSame([body.deals[0].fee, body.deals[0].feePerVideo], prices, headings);
  }
});

t.test(
  'an amount of the client’s that may be something else is proposed for nothing',
  async (t) => {
    for (const heading of [
      ...['Billed', 'Billed amount', 'Fee incl. margin', 'Markup', 'Client budget', 'Client CPM'],
      ...['Client rate', 'Brand rate', 'Client price per video', 'Sell rate'],
      ...['Rate to brand', 'Brand total cost', 'Cost to brand per video', 'Brand compensation'],
      ...['Client fee (link in bio)', 'Brand bonus', 'Brand spend'],
      ...['Promo margin', 'Client promo budget', 'Video margin', 'Sell YouTube', 'Brand name'],
      ...['Brand deal margin', 'Client deliverables budget', 'Client payment link'],
      ...['Brand deal commission', 'Brand deal paid', 'Client rate per deliverable'],
    ])
      t.equal(campaignSynonyms(heading), null, heading);
    for (const [role, headings] of Object.entries({
      fee: ['Fee excl. margin', 'Fee incl. VAT'],
      video: ['Brand link 2', 'Brand video', 'Brand video ID', 'Brand link (YouTube)'],
      extras: ['Brand usage fee'],
      id: ['Brand deal ID'],
      mustContain: ['Client tracking link', 'Brand promo code 2', 'Brand required hashtag'],
      deliverables: ['Brand deliverables'],
      publishBy: ['Brand go-live date'],
    }))
      for (const heading of headings) t.equal(campaignSynonyms(heading), role, heading);
  },
);

t.test('adding up a deal’s fees never doubles its client’s price', async (t) => {
  const { api } = await startSimulation(t);
  const send = async (first, second) => {
    const rows = [`bo,https://youtu.be/${B},${first}`, `bo,https://youtu.be/${C},${second}`];
    const sheet = ['Deal ID,Video,Fee,Client price', ...rows].join('\n');
    return (await api.put('/collections/a?repeated=sum&dryRun=true', sheet, CSV)).body;
  };
  t.match((await send('100,300', '120,300')).errors, [{ row: 3, reason: /first row alone/ }]);
  for (const rows of [
    ['100,300', '120,'],
    ['100,140', '120,160'],
    ['110,150', '110,150'],
  ])
    t.hasStrict((await send(...rows)).deals, [{ fee: 220, clientPrice: 300 }], String(rows));
});
