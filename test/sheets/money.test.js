import fc from 'fast-check';
import t from 'tap';
import { A, B, C, refusal, send } from './support.js';

const column = (heading, ...cells) => [
  `Video\t${heading}`,
  ...cells.map((cell, index) => `${[A, B, C][index]}\t${cell}`),
];
const fees = async (cells, options) =>
  (await send(column('Fee', ...cells), options)).deals.map(({ fee }) => fee);

t.test('amounts are read as people write them', async (t) => {
  const cases = [
    ['$1,500.00', 1500, 'USD'],
    ['$1,500', 1500, 'USD'],
    ['1.250,50 €', 1250.5, 'EUR'],
    ['1\u202f250,50\u00a0EUR', 1250.5, 'EUR'],
    ["CHF 1'250.50", 1250.5, 'CHF'],
    ['800,- €', 800, 'EUR'],
    ['₹1,50,000', 150_000, 'INR'],
    ['R$ 2.000.000', 2_000_000, 'BRL'],
    ['£1.1k', 1100, 'GBP'],
    ['$20 CAD', 20, 'CAD'],
    ['50k', 50_000, null],
    ['₹45,000/-', 45_000, 'INR'],
    ['₹1.5 lakh', 150_000, 'INR'],
    ['2 Cr', 20_000_000, null],
    ['150만원', 1_500_000, 'KRW'],
    ['₩500,000', 500_000, 'KRW'],
    ['500 Kč', 500, 'CZK'],
    ['Barter', 0, null],
    ['1,2M', 1_200_000, null],
    ['0.125', 0.125, null],
    ['0', 0, null],
  ];
  for (const [cell, fee, currency] of cases) {
    const result = await send(column('Fee', cell));
    t.strictSame([result.deals[0].fee, result.currency], [fee, currency], cell);
  }
});

t.test('what is not one plain amount is an error', async (t) => {
  for (const cell of [
    '$20 CPM',
    '5 videos',
    '500-700',
    '500 + product',
    '10%',
    '-5',
    '(5)',
    '5-',
    '1,2,3',
    '~500',
    '500+',
    '#REF!',
  ]) {
    t.match(
      await refusal(fees([cell])),
      { code: 'invalid_sheet', errors: [{ row: 2, column: 'B' }] },
      cell,
    );
  }
});

t.test('1.500 is settled by its column or a choice, never guessed', async (t) => {
  for (const cells of [['1.500'], ['1,500', '900'], ['1.500 €'], ['$1.500'], ['12,5', '12.5']]) {
    t.match(
      await refusal(fees(cells)),
      { parameter: 'decimal', detail: /column B \("Fee"\)/ },
      cells[0],
    );
  }
  t.strictSame(await fees(['1.500', '20,50']), [1500, 20.5]);
  t.strictSame(await fees(['1.500', '20.50']), [1.5, 20.5]);
  t.strictSame(await fees(['1.500'], { decimal: 'comma' }), [1500]);
  t.strictSame(await fees(['1.500'], { remembered: { decimal: 'comma' } }), [1500]);
  t.strictSame(await fees(['1,500', '2.50'], { remembered: { decimal: 'comma' } }), [1500, 2.5]);
});

t.test('a count has no fraction, so its separator is one of thousands', async (t) => {
  const { deals } = await send(column('Guaranteed views', '100.000', '100,000', '1.5M views'));
  t.strictSame(
    deals.map((deal) => deal.guaranteedViews),
    [100_000, 100_000, 1_500_000],
  );
});

t.test('no amount drifts by a cent, in any usual notation', async (t) => {
  const formats = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pt-BR'].map(
    (locale) => new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.integer({ min: 0, max: 1e14 }),
      fc.constantFrom(...formats),
      async (cents, format) => {
        const [fee] = await fees([format.format(cents / 100)]);
        return fee === cents / 100;
      },
    ),
    { seed: 3, numRuns: 200 },
  );
  t.pass();
});

t.test('a column that only may be the fee, or one of two, is asked about', async (t) => {
  const two = ['Video,Fee,Cost', `${A},900,700`];
  t.match(await refusal(send(two)), { parameter: 'feeColumn', options: ['B', 'C', 'none'] });
  for (const heading of ['Budget', 'Est. cost', 'Rate (per video)'])
    t.match(
      await refusal(send(column(heading, '€900'), { strict: true })),
      { options: ['columns'] },
      heading,
    );
  const others = [
    'Video,Fee,Engagement rate,Cost per view,Payment date,Effective CPM',
    `${A},9,4,0.1,1,12`,
  ];
  t.strictSame(
    (await send(others)).columns.map(({ role }) => role),
    ['video', 'fee', null, null, null, null],
  );
});

t.test('a rate on a row that is marked CPM is not taken for a fee unasked', async (t) => {
  const sheet = ['Video,Deal type,Rate', `${A},Flat,900`, `${B},CPM,20`];
  t.match(await refusal(send(sheet)), { detail: /Row 3 is marked as paid by views/ });
  t.equal((await send(sheet, { feeColumn: 'C' })).deals[1].fee, 20);
});

t.test('a booked deal on the first row is not taken for the header', async (t) => {
  const { deals } = await send(['Ada,TBD,$900', `Bo,${A},$5`], {
    creatorColumn: 'A',
    feeColumn: 'C',
  });
  t.strictSame(
    deals.map(({ fee }) => fee),
    [900, 5],
  );
});

t.test('a chosen column is remembered by its heading, while that is there', async (t) => {
  const { choices: remembered } = await send(['Video,Price,Cost', `${A},900,700`], {
    feeColumn: 'C',
  });
  t.equal((await send(['Cost,Video,Price', `700,${A},900`], { remembered })).deals[0].fee, 700);
  t.equal((await send(['Video,Note,Fee', `${A},x,5`], { remembered })).deals[0].fee, 5);
  t.match(await refusal(send(column('Fee', 1), { feeColumn: 'Cost' })), { parameter: 'feeColumn' });

  const declined = (await send(column('Budget', 900), { feeColumn: 'none' })).choices;
  t.strictSame((await send(column('Budget', 900), { remembered: declined })).deals, []);
  t.strictSame(await fees([5], { remembered: declined }), [5]);
});

t.test('mixed currencies are asked about and never converted', async (t) => {
  const mixed = column('Fee', '$100', '€200');
  t.match(await refusal(send(mixed)), { parameter: 'currency', options: ['USD', 'EUR'] });
  t.match(await refusal(send(mixed, { currency: 'USD' })), {
    code: 'invalid_sheet',
    errors: [{ row: 3 }],
  });
  t.strictSame((await send(mixed, { currency: 'usd', skipInvalid: true })).videos, [A]);
  t.match(await refusal(send(column('Fee (GBP)', '€5'))), { parameter: 'currency' });
  t.match(await refusal(send(column('Fee', '500 kr'))), { parameter: 'currency' });
});

t.test("a bare dollar sign is the collection's own dollar", async (t) => {
  const stored = { currency: 'CAD', videos: [], deals: [] };
  t.equal((await send(column('Fee', '$5'), { stored })).currency, 'CAD');
  t.equal((await send(column('Fee\tCurrency', '$5\tAUD'))).currency, 'AUD');
});
