import t from 'tap';
import { ADA, AMEND, B, startCampaign } from '../deals/campaign.js';

const SECRETS =
  /Secret|Bo Sample|777|Trail|Needs attention|\/campaigns\/|\/payables|api-token|<form/;
const TOKEN = { env: { API_TOKEN: 'an-invented-token' } };
const ANYONE = { authorization: '' };

async function startWithLink(t, ada = ADA) {
  const sim = await startCampaign(t, {
    deals: [ada, { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 777 }],
    ...TOKEN,
  });
  const { body: link } = await sim.api.post('/collections/c/deals/ada/shares', {
    label: 'Secret label',
  });
  const { pathname } = new URL(link.url);
  return Object.assign(sim, {
    link,
    pathname,
    open: (path = pathname) => sim.api.get(path, ANYONE),
  });
}

t.test('it shows one deal as it stands, and nothing that is the team’s', async (t) => {
  const instalments = [{ on: 'booking', percent: 50 }];
  const sim = await startWithLink(t, {
    ...ADA,
    instalments,
    guaranteedViews: 100_000,
    fields: { Agent: 'Secret agent' },
  });
  await sim.api.patch('/collections/c', { client: 'Secret client' });
  await sim.api.patch(`/creators/${(await sim.deal()).creatorId}`, { notes: 'Secret notes' });
  await sim.pay('first', { amount: 750, reference: 'Wire 1', note: 'Secret note' });
  await sim.pay('void', { amount: 5, reference: 'Secret mistake' });
  await sim.api.delete('/collections/c/deals/ada/payments/void');
  await sim.run(3);
  await sim.api.put('/collections/c/deals/ada/dismissals/guarantee_missed', {
    note: 'Secret reason',
  });
  await sim.edit({ fee: 1600 }, AMEND);
  await sim.api.put('/runs/Secret-run', {
    bills: [{ collection: 'c', deal: 'ada', key: 'final' }],
  });

  const { body, headers } = await sim.open();
  t.match(headers, { 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
  const words = [
    'Statement for <bdi>Ada Example',
    '90,000 views at $20.00',
    '50% on booking',
    'Wire 1',
    '$2,650.00',
    'Due on 5 Feb 2027',
  ];
  for (const shown of words) t.match(body, shown);
  t.match(body, /No\. 2: \$3,400\.00.*Present.*No\. 1: <s>\$3,300\.00<\/s>.*Replaced on/s);
  t.notMatch(body, SECRETS);
  const lines = (html) =>
    html.split('\n').filter((line) => line.trim() && !line.includes('Back to the deal'));
  t.strictSame(
    lines(await sim.get('/campaigns/c/deals/ada/for-creator')),
    lines(body),
    'the printed one is the same',
  );

  await sim.edit({ fee: 1600, windowDays: 9 }, AMEND);
  t.notMatch((await sim.open()).body, 'Present', 'a reopened deal has no present settlement');
});

t.test('it opens nothing else, and a report’s link opens no statement', async (t) => {
  const sim = await startWithLink(t);
  const base = sim.pathname.replace('/statement', '');
  for (const rest of ['', '/report.csv', '/report.xlsx', '/chart.json'])
    t.equal((await sim.open(base + rest)).status, 404, rest);
  const { url } = (await sim.api.post('/collections/c/shares', { showCosts: true })).body;
  t.equal((await sim.open(`${new URL(url).pathname}/statement`)).status, 404);
  t.equal((await sim.items('/collections/c/shares')).length, 1);
  t.match(await sim.items('/collections/c/deals/ada/shares'), {
    length: 1,
    0: { id: sim.link.id },
  });
  t.equal((await sim.api.post('/collections/c/deals/nobody/shares')).status, 404);
});

t.test('a deal that went by an account keeps its link only if it keeps that account', async (t) => {
  const { api } = await startCampaign(t);
  for (const [instagram, status] of [
    ['first_one', 200],
    ['another_one', 404],
  ]) {
    const path = `/collections/c/deals/${instagram}`;
    await api.put(path, { instagram: 'first_one', fee: 100 });
    const { url } = (await api.post(`${path}/shares`, {})).body;
    await api.patch(path, { creator: 'Di Madeup', instagram });
    t.equal((await api.get(new URL(url).pathname)).status, status, instagram);
  }
});

t.test('it ends when it is revoked, and when its deal goes or is another creator’s', async (t) => {
  for (const [what, status, change] of [
    ['a new fee', 200, (sim) => sim.edit({ fee: 1, creator: 'ADA EXAMPLE' })],
    ['revoked', 404, (sim) => sim.api.delete(`/collections/c/shares/${sim.link.id}`)],
    ['another creator', 404, (sim) => sim.edit({ creator: 'Cy' })],
    ['no creator', 404, (sim) => sim.edit({ creator: null, videos: [] })],
    [
      'a new deal of its id',
      404,
      (sim) => sim.api.delete('/collections/c/deals/ada').then(() => sim.edit({})),
    ],
    [
      'a new campaign of its id',
      404,
      (sim) =>
        sim.api
          .delete('/collections/c')
          .then(() => sim.api.put('/collections/c', { deals: [ADA] })),
    ],
  ]) {
    const sim = await startWithLink(t);
    await change(sim);
    t.equal((await sim.open()).status, status, what);
  }
});
