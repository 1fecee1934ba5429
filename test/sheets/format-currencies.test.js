import t from 'tap';
import { A, B, fixture, link, refusal, send, xlsx } from './support.js';

const [US, CANADIAN, AUSTRALIAN] = ['[$$-409]#,##0', '[$$-1009]#,##0', '[$$-C09]#,##0'];
const BARE = '"$"#,##0';

/** A workbook with a fee in each format. */
const fees = (formats, heading = 'Fee') =>
  xlsx({
    One: [
      ['Video', heading],
      ...formats.map((format, place) => [link([A, B][place]), { value: 500 + place, format }]),
    ],
  });
const into = (currency, choices) => ({ stored: { currency }, ...choices });
const ASKS = { code: 'ambiguous_sheet', parameter: 'currency' };

t.test("a format's currency is read, whatever the collection's is", async (t) => {
  for (const [name, currency] of Object.entries({ tenge: 'KZT', rand: 'ZAR' })) {
    const file = fixture(`misread/currency-${name}.xlsx`);
    t.has(await send(file, into('USD', { strict: true })), { currency }, name);
  }
  for (const [format, currency] of [
    ['#,##0\\ "₾"', 'GEL'],
    ['[$֏-42B]#,##0', 'AMD'],
    ['"GH₵"#,##0', 'GHS'],
    ['[$R-en-ZA]#,##0', 'ZAR'],
    ['[$$-en-BZ]#,##0', 'BZD'],
    ['[$£-809]#,##0', 'GBP'],
    ['[$£-452]#,##0', 'GBP'],
    ['"C$"#,##0', 'CAD'],
    ['[$₩-412]#,##0', 'KRW'],
    ['"₩"#,##0', 'KRW'],
    ['[$KES]\\ #,##0', 'KES'],
    ['#,##0 zł', 'PLN'],
    ['"€"General', 'EUR'],
  ])
    t.has(await send(fees([format]), into('USD', { strict: true })), { currency }, format);
});

t.test(
  'a sign that two currencies share is the collection’s, if that is one of them',
  async (t) => {
    t.has(await send(fees(['"C$"#,##0']), into('NIO', { strict: true })), { currency: 'NIO' });
  },
);

t.test("a number that is stored as text has its format's currency, or its own", async (t) => {
  for (const [value, currency] of [
    ['25000', 'KZT'],
    ['25 000', 'KZT'],
    ['€50', 'EUR'],
  ]) {
    const rows = [
      ['Video', 'Fee'],
      [link(A), { value, format: '#,##0\\ [$₸-43F]' }],
    ];
    t.has(await send(xlsx({ One: rows }), into('USD')), { currency }, value);
  }
});

t.test('a sign or a text that cannot be placed is asked about', async (t) => {
  for (const format of [
    '#,##0\\ "тг"',
    '"R"#,##0',
    'R#,##0',
    '"K"#,##0',
    '"Z$"#,##0',
    '"₿"0.00',
    '[$L-818]#,##0',
    '[$K-455]#,##0',
    '[$$-2409]#,##0',
  ]) {
    for (const stored of ['USD', null])
      t.match(await refusal(send(fees([format]), into(stored))), ASKS, format);
    t.match(await refusal(send(fees([BARE, format]))), ASKS, `${format} beside dollars`);
  }
  const tenge = ['#,##0\\ "тг"'];
  t.has(await send(fees(tenge), into('USD', { currency: 'KZT' })), { currency: 'KZT' });
  t.has(await send(fees(tenge, 'Fee (KZT)'), into('USD')), { currency: 'KZT' });
});

t.test('only its own heading or row explains such a sign', async (t) => {
  const fee = { value: 500, format: '#,##0\\ "тг"' };
  const sheet = (heading, cell) =>
    xlsx({
      One: [
        ['Video', 'Fee', heading],
        [link(A), fee, cell],
      ],
    });
  t.has(await send(sheet('Currency', 'KZT')), { currency: 'KZT' });
  t.match(await refusal(send(sheet('Cap (EUR)', 900))), ASKS);
});

t.test('an extra in a format that cannot be placed is asked about too', async (t) => {
  const rows = [
    ['Video', 'Fee', 'Usage rights'],
    [link(A), 500, { value: 50, format: '0" тг"' }],
  ];
  t.match(await refusal(send(xlsx({ One: rows }), into('USD', { extrasColumn: 'C' }))), ASKS);
});

t.test('a format that names no currency raises no question', async (t) => {
  for (const format of ['General', '0.00E+00', '#,##0_);[Red]\\(#,##0\\)', '0" net"', '0.0,"K"'])
    t.has(await send(fees([format]), into('EUR', { strict: true })), { currency: 'EUR' }, format);
});

t.test('two kinds of dollar are a mix of currencies', async (t) => {
  for (const [other, currency] of [
    [CANADIAN, 'CAD'],
    [AUSTRALIAN, 'AUD'],
  ]) {
    const file = fees([US, other]);
    for (const stored of [null, 'USD', currency])
      t.match(await refusal(send(file, into(stored))), { ...ASKS, options: ['USD', currency] });
    t.match(await refusal(send(file, { currency })), { errors: [{ row: 2 }] });
    t.match(await refusal(send(file, { currency: 'USD' })), { errors: [{ row: 3 }] });
  }
});

t.test("a bare dollar is the collection's own, and not that of the cell beside it", async (t) => {
  const typed = ['Video,Fee', `${link(A)},$500`, `${link(B)},A$300`];
  for (const file of [fees([BARE, AUSTRALIAN]), typed]) {
    t.match(await refusal(send(file)), { ...ASKS, options: ['USD', 'AUD'] });
    t.has(await send(file, into('AUD')), { currency: 'AUD' });
    t.has(await send(file, { currency: 'AUD' }), { currency: 'AUD' });
  }
  t.has(await send(fees([BARE, US])), { currency: 'USD' });
  t.match(await refusal(send(fees([BARE, US]), into('AUD'))), { ...ASKS, options: ['AUD', 'USD'] });
  t.has(await send(['Video,Fee (CAD),Cap', `${link(A)},500,$900`]), { currency: 'CAD' });
});

t.test('the US format, which spreadsheets offer to all, yields only to a plain word', async (t) => {
  t.has(await send(fees([US], 'Fee (CAD)')), { currency: 'CAD' });
  t.match(await refusal(send(fees([US]), into('CAD'))), { ...ASKS, options: ['USD', 'CAD'] });
  t.has(await send(fees([US]), into('CAD', { currency: 'CAD' })), { currency: 'CAD' });
  t.has(await send(fees([US]), into('EUR')), { currency: 'USD' });
});
