// Pages write money and dates one way, and have one word for one thing.
import t from 'tap';
import { lineLabel } from '../../src/dashboard/labels.js';
import { chargesOf } from '../../src/deals/pricing.js';
import { describeEvent } from '../../src/events/event-types.js';
import { HOUR, iso } from '../../src/platform/time.js';
import { A, ADA, B, C, day, startCampaign } from '../deals/campaign.js';
import { tiktokAt } from '../networks/support.js';
import { BROWSER, pathOf, textOf } from './support.js';

const OTHER_WAYS = {
  'an ISO date': /\d{4}-\d\d-\d\d/,
  'an amount before a currency code': /\d (?:USD|EUR)\b/,
  'a rate or a cap with no currency': /\bat [\d,.]+ (?:per|each)\b|Capped at \d|% of \d/,
  'another word for a thing': /\b(?:collections?|frozen|gone|spend|late|balance)\b/i,
  'an ID in small letters': /\bids?\b/,
};

/** What is shown, what a screen reader says, and what a button asks. */
const wordsOf = (html) =>
  textOf(html.replace(/<[^>]*\b(?:aria-label|data-confirm)="([^"]*)"[^>]*>/g, ' $1 '));

t.test('no page of a busy campaign has another way to write a thing', async (t) => {
  const tiktok = tiktokAt(day(0) - HOUR);
  const sold = { commission: { percent: 10 }, orders: 4, revenue: 3000 };
  const instalments = [{ on: 'date', at: '2027-01-05', percent: 50 }];
  const sim = await startCampaign(t, {
    deals: [
      { ...ADA, cap: 3000, guaranteedViews: 100_000, netDays: 0, instalments },
      { id: 'bo', creator: 'Bo Sample', videos: [B, C], feePerVideo: 400, windowDays: 2, ...sold },
      { id: 'cy', creator: 'Cy Placeholder', fee: 900, publishBy: '2027-01-05T09:00Z' },
      { id: 'di', creator: 'Di Madeup', videos: [tiktok], cpm: 5, windowDays: 1 },
      { id: 'ed', creator: 'Ed Invented', fee: 200, instalments },
    ],
  });
  const { api } = sim;
  await api.patch('/collections/c', { client: 'Kettle', budget: 5000, markup: 20 });
  await sim.run(1);
  sim.youtube.setVideo(C, { state: 'deleted' });
  await sim.run(7);
  await sim.pay('first', { amount: 100 });
  const { creatorId } = await sim.deal();
  for (const email of ['ada@example.com', 'agent@example.com'])
    await api.patch(`/creators/${creatorId}`, { email });
  await api.post('/readings', { readings: [{ video: A, at: iso(day(0) + HOUR), views: 500 }] });
  const run = await api.put('/runs/jan', { bills: [{ collection: 'c', deal: 'ed', key: '1' }] });
  t.equal(run.status, 201);
  const shared = async (body) => pathOf((await api.post('/collections/c/shares', body)).body.url);

  const ofCampaign = ['', '/deals', '/posts', '/creators', '/sales', '/events', '/readings'];
  const ofDeals = ['ada', 'bo', 'cy', 'di', 'ed'].flatMap((id) => [
    `/deals/${id}/statement`,
    `/deals/${id}/for-creator`,
  ]);
  const paths = [
    ...['/', '/campaigns', '/creator', `/creator/${creatorId}`, '/service'],
    ...['/payables', '/payables/runs', '/payables/runs/jan', '/payables/paid'],
    ...[...ofCampaign, ...ofDeals].map((end) => `/campaigns/c${end}`),
    await shared({ showCosts: true, showSales: true }),
    await shared({ showPrices: true }),
  ];
  const found = [];
  let all = '';
  for (const path of paths) {
    const { status, body } = await api.get(path, BROWSER);
    if (status !== 200) found.push(`${path} answers ${status}`);
    const words = wordsOf(body);
    all += words;
    for (const [what, pattern] of Object.entries(OTHER_WAYS)) {
      const at = words.search(pattern);
      if (at >= 0) found.push(`${path} has ${what}: ${words.slice(Math.max(0, at - 40), at + 40)}`);
    }
  }
  t.strictSame(found, []);
  for (const words of [
    '50% on 5 Jan 2027',
    'Capped at $3,000.00',
    'settled: $3,000.00 is owed',
    'A post was due by 5 Jan 2027, 09:00 UTC',
    'email changed on 11 Jan 2027, 12:00:00 UTC',
    'Post unavailable',
    'TikTok post',
  ])
    t.ok(all.includes(words), words);

  const { lines, bills } = await sim.deal();
  t.strictSame(
    [lines.at(-1).label, bills[0].label],
    ['Capped at 3,000', '50% on 2027-01-05'],
    'the labels that go into exports and files for banks stay plain',
  );
});

t.test('a price line names its amounts as money, and an extra keeps its own text', async (t) => {
  const terms = {
    feePerVideo: 1200.5,
    cpm: 12.345,
    bonuses: [{ views: 1000, amount: 50 }],
    cap: 2000,
    extras: [{ label: 'A video at 20 frames', amount: 1 }],
  };
  const delivery = { views: 90_000, videos: 2, sold: { orders: 3, revenue: 1234.5 } };
  const labelsOf = (commission, currency) =>
    chargesOf({ ...terms, commission }, delivery).map((line) => lineLabel(line, currency));
  t.strictSame(labelsOf({ percent: 7.5 }, 'EUR'), [
    '2 posts at €1,200.50 each',
    '90,000 views at €12.345 per 1,000',
    'Bonus at 1,000 views',
    'Commission: 7.5% of €1,234.50 from 3 orders',
    'Capped at €2,000.00',
    'A video at 20 frames',
  ]);
  t.equal(labelsOf({ perOrder: 500 }, 'JPY')[3], 'Commission: 3 orders at ¥500 each');
});

t.test('an event names a post by its title, and gives a client no ID', async (t) => {
  const video = 'tiktok:7716000000000000000';
  const told = (title, reader) =>
    describeEvent({ type: 'video.unlisted', video, deal: null, data: { title } }, reader);
  t.equal(told('Tea time'), 'The post “Tea time” is unlisted.');
  t.equal(told(null), 'The TikTok post with the ID 7716000000000000000 is unlisted.');
  t.equal(told(null, { forClient: true }), 'The TikTok post is unlisted.');
});
