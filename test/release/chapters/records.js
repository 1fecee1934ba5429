import { until } from '../../support/api.js';
import { A, B, C, D, video } from '../harness/samples.js';
import { DAY, START, caughtUp } from '../harness/stage.js';

const AUTUMN = '/collections/autumn';
const E = video('ed');

const DEALS = [
  {
    id: 'tiered',
    creator: 'Ada Example',
    videos: [A],
    windowDays: 2,
    cpmTiers: [
      { fromViews: 0, cpm: 20 },
      { fromViews: 50_000, cpm: 10 },
    ],
    viewCap: 90_000,
    bonuses: [{ views: 60_000, amount: 250 }],
    extras: [{ label: 'Usage rights', amount: 300 }],
    netDays: 5,
  },
  {
    id: 'scaled',
    creator: 'Bo Sample',
    videos: [B, C],
    makeGoods: [C],
    windowDays: 2,
    feePerVideo: 800,
    guaranteedViews: 90_000,
    onShortfall: 'proRata',
  },
  { id: 'ended', creator: 'Cy Placeholder', fee: 2000, ended: true, agreed: { owed: 400 } },
  { id: 'running', creator: 'Di Invented', videos: [D], fee: 700 },
];

/** Settlements, payments, flags, the trail and a final report. */
export async function records(stage, { note, watch }) {
  const service = await stage.serve({ RETENTION_DAYS: '90' });
  const see = watch(service);
  async function onDay(day) {
    await caughtUp(service);
    stage.setClock(START + day * DAY);
    await caughtUp(service);
  }

  const views = { [A]: 100_000, [B]: 30_000, [C]: 15_000, [D]: 5000, [E]: 1000 };
  for (const [id, count] of Object.entries(views))
    stage.youtube.setVideo(id, { publishedAt: START, views: count });
  await see('booked', `PUT ${AUTUMN}`, {
    name: 'Autumn',
    currency: 'EUR',
    client: 'An invented client',
    videos: [E],
    deals: DEALS,
  });
  await see('first readings', `GET ${AUTUMN}/stats`);
  await onDay(1);
  await onDay(2);
  await see('settled', `GET ${AUTUMN}/deals`);
  await see('settled', `GET ${AUTUMN}/deals/tiered/settlements`);

  await payments(see);
  await onDay(8);
  // Overdue deals are flagged by a loop of their own, which /status does not tell of.
  const overdue = async () => (await service.api.get('/deals?flag=payment_overdue')).body.count;
  await until(overdue, 'the payment to fall overdue');
  await flags(see);

  const { body: link } = await see('final', `POST ${AUTUMN}/shares`, {
    frozen: true,
    showCosts: true,
  });
  const finalCsv = `${new URL(link.url).pathname}/report.csv`;
  const frozen = await see('final', `GET ${finalCsv}`);

  await amendments(see);
  note('a final report never changes', (await service.api.get(finalCsv)).body === frozen.body);

  for (const group of ['due', 'overdue', 'check', 'unpaid', 'paid'])
    await see('a group', `GET /deals?payable=${group}&limit=1`);
  await see('filters', 'GET /deals?client=an+invented+CLIENT&creator=bo+sample&state=settled');
  await see('for finance', 'GET /deals.csv');
  await see('for finance', 'GET /deals.xlsx?unpaid=true');
  await see('of one deal', 'GET /audit?collection=autumn&deal=ended');
  await see('of all collections', 'GET /events?limit=2');
  await see('archived', `PUT ${AUTUMN}`, { archived: true, videos: [E] });
  await see('archived', 'GET /collections');
}

async function payments(see) {
  const path = `${AUTUMN}/deals/tiered/payments`;
  const deposit = { amount: 500.25, reference: 'Invoice 1', note: 'A deposit' };
  await see('a payment', `PUT ${path}/first`, deposit);
  await see('repeated', `PUT ${path}/first`, deposit);
  await see('with other details', `PUT ${path}/first`, { amount: 1 });
  await see('too many decimals', `PUT ${path}/second`, { amount: 1.001 });
  await see('a misspelt field', `PUT ${path}/second`, { amuont: 1 });
  await see('a refund', `PUT ${path}/refund`, { amount: -100, paidAt: '2026-11-03' });
  await see('void', `DELETE ${path}/refund`);
  await see('unknown', `DELETE ${path}/other`);
  await see('those that count', `GET ${path}`);
  await see('all', `GET ${path}?voided=true`);
  await see('a deposit', `PUT ${AUTUMN}/deals/running/payments/first`, { amount: 900 });
  await see('paid', `DELETE ${AUTUMN}/deals/running`);
  await see('paid', `PUT ${AUTUMN}`, { currency: 'USD', videos: [E] });
}

async function flags(see) {
  const path = `${AUTUMN}/deals/scaled/dismissals`;
  await see('overdue', 'GET /deals?flag=payment_overdue');
  await see('set aside', `PUT ${path}/guarantee_missed`, { note: 'Agreed by mail' });
  await see('set aside', 'GET /deals?creator=Bo+Sample');
  await see('brought back', `DELETE ${path}/guarantee_missed`);
  await see('one that it lacks', `PUT ${path}/overpaid`, {});
}

async function amendments(see) {
  const path = `${AUTUMN}/deals/ended`;
  const lowered = { ...DEALS[2], agreed: { owed: 350, note: 'Corrected' } };
  await see('kept', `PUT ${path}?keepSettled=true`, lowered);
  const { headers } = await see('amended', `PUT ${path}?keepSettled=false`, lowered);
  await see('amended', `GET ${path}/settlements`);
  const ifMatch = { 'if-match': headers.etag };
  await see("with the deal's reply's tag", `POST ${AUTUMN}/videos`, { videos: [E] }, ifMatch);
  await see("with the collection's tag", `PUT ${path}`, lowered, ifMatch);
  await see('with an old tag', `PUT ${path}`, lowered, { 'if-match': '"old"' });
}
