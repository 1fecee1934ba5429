// Every test here runs over the entries, so a new term is covered by adding its entry.
import t from 'tap';
import { TERM_FIELDS, setTerm, termAt } from '../../src/deals/term-fields.js';
import { iso } from '../../src/platform/time.js';
import { CAMPAIGN_HEADINGS } from '../../src/sheets/mapping/headings.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

const [video] = videoIds(1);

/** A value for each term that no other term has, rising so that a cap is above its fee. */
const sampleOf = ({ kind, path, pair = {}, options = {} }, place) =>
  ({
    id: 'sample',
    text: `Text number ${place}`,
    videos: [video],
    amount: 7000.25 + 100 * place,
    count: 700 + place,
    percent: 0.25,
    starts: { [video]: iso(START) },
    marks: [video],
    flag: true,
    fields: { Agent: `Text number ${place}`, Fee: '=1' },
    channel: path === 'channel' ? '@sample' : 'sample',
    deliverables: [
      { format: 'video', count: 2, counted: true, label: 'Review; long', share: 62.5 },
      { format: 'reel', counted: false, share: 30 },
      { format: 'other', label: 'Story', deliveredAt: iso(START), share: 7.5 },
    ],
    instalments: [
      { on: 'booking', percent: 12.5 },
      { on: 'publication', amount: 7777.75, netDays: 15 },
      { on: 'date', percent: 30, at: '2031-02-03' },
    ],
    time: iso(START + place * 1000),
    texts:
      path === 'codes'
        ? ['ADA10', 'Two words; 10%', '=1']
        : ['https://shop.example/a?b=1;c,d', '#ad', '=20% off'],
    choice: Object.keys(options).at(-1),
    pairs: [1, 2].map((row) =>
      Object.fromEntries(
        Object.entries(pair).map(([name, part]) => [name, sampleOf(part, place + 30 * row)]),
      ),
    ),
  })[kind];

const deal = {};
TERM_FIELDS.forEach((field, place) => setTerm(deal, field.path, sampleOf(field, place)));

// Each of these excludes another term, so they have a deal of their own.
const { cpmTiers, deliverables, proposed } = deal;
delete deal.proposed;
delete deal.cpmTiers;
delete deal.deliverables;
const { percent, perOrder } = deal.commission;
deal.commission = { percent };
const deals = [
  deal,
  { id: 'tiered', videos: [], cpmTiers, deliverables, commission: { perOrder } },
  { id: 'offer', videos: [], proposed },
];

const { api } = await startSimulation(t);
await api.put('/collections/all', { currency: 'USD', deals });

t.test('every term is stored, whatever its order in the body', async (t) => {
  const stored = await api.get('/collections/all');
  t.strictSame(stored.body.deals, deals);
  const reversed = Object.fromEntries(Object.entries(deal).reverse());
  const again = await api.put('/collections/all', { deals: [reversed, ...deals.slice(1)] });
  t.equal(again.headers.etag, stored.headers.etag);
});

t.test('every term has a heading that takes its role unasked', async (t) => {
  const roles = TERM_FIELDS.map(({ role }) => role);
  t.strictSame(
    roles.filter((role) => !CAMPAIGN_HEADINGS[role]),
    ['fields'],
  );
});

t.test('every term survives an export and its import', async (t) => {
  for (const format of ['csv', 'xlsx']) {
    const { bytes } = await api.get(`/collections/all/report.${format}`);
    t.strictSame((await api.put(`/collections/${format}`, bytes)).body.deals, deals, format);
  }
});

t.test('every term has its field in the deal form', async (t) => {
  const { body } = await api.get('/campaigns/all/deals/sample');
  for (const { path } of TERM_FIELDS.filter(({ kind }) => kind !== 'id'))
    t.match(body, new RegExp(`(name|data-pairs)="${path}|data-${path}`), path);
});

t.test('a report without costs holds every term but those that tell of a price', async (t) => {
  const { body } = await api.get('/collections/all/report.csv?costs=false');
  for (const { path, heading, money } of TERM_FIELDS) {
    t.equal(body.split('\r\n')[0].includes(heading), !money, path);
    const figures =
      JSON.stringify(
        deals.map((one) => termAt(one, path)).find((value) => value !== undefined),
      ).match(/\d+\.25|Text number \d+|makeGood/g) ?? [];
    if (money) for (const figure of figures) t.notMatch(body, figure, path);
  }
});

t.test('every number is held to its bounds', async (t) => {
  for (const { path, most } of TERM_FIELDS.filter(({ kind }) =>
    /amount|count|percent/.test(kind),
  )) {
    const beyond = structuredClone(deal);
    // A commission is of one kind.
    if (path.startsWith('commission/')) delete beyond.commission;
    setTerm(beyond, path, most + 1);
    const { body } = await api.put('/collections/all/deals/sample', beyond);
    t.match(body.errors?.[0], { pointer: `/${path}` }, path);
  }
});
