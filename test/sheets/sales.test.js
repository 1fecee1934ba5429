import t from 'tap';
import { A, B, link, refusal, resend, send, warned, xlsx } from './support.js';

const [a, b] = [link(A), link(B)];
const confirmed = { accept: 'columns', strict: true };
const roleOf = ({ columns }, heading) => columns.find((one) => one.heading === heading).role;
const withCommission = (heading, ...cells) => [
  `Creator,Video,${heading}`,
  ...cells.map((cell, place) => `Creator ${place},TBD,"${cell}"`),
];
const commissions = ({ deals }) => deals.map(({ commission }) => commission);

t.test('people’s own headings are proposed, in the one question', async (t) => {
  for (const [heading, cell, role] of [
    ['Orders', '12', 'orders'],
    ['Conversions', '12', 'orders'],
    ['Sales', '12', 'orders'],
    ['Sales', '$12', 'revenue'],
    ['Sales (USD)', '12', 'revenue'],
    ['Net revenue', '12', 'revenue'],
    ['Link clicks', '12', 'clicks'],
    ['Expected views', '50k', 'estimatedViews'],
    ['Avg. views', '50k', 'estimatedViews'],
    ['Commission', '10%', 'commissionPercent'],
    ['Commission', '10% on sales', 'commissionPercent'],
    ['Commission %', '10', 'commissionPercent'],
    ['Commission per sale', '$5', 'commissionPerOrder'],
    ['Agency commission', '10%', null],
    ['Commission (agency)', '10%', null],
    ['Commission to agency', '10%', null],
    ['Rate (commission)', '10%', 'commissionPercent'],
    ['Rate (commission %)', '10', 'commissionPercent'],
    ['Rate of commission', '10%', 'commissionPercent'],
    ['Expected revenue', '$12', null],
    ['Cost per order', '$12', null],
    ['Orders counted', '12', null],
    ['Revenue counted', '$12', null],
  ]) {
    const sheet = [`Creator,Video,Fee,${heading}`, `Ada,${a},500,${cell}`];
    const refused = await refusal(send(sheet, { strict: true }));
    t.strictSame(
      [refused.questions.map(({ code }) => code), roleOf(refused, heading)],
      [['columns'], role],
      `${heading}: ${cell}`,
    );
  }
});

t.test('a cell that says its kind is read as that, in one column', async (t) => {
  const cells = ['10%', '12,5 %', '7% of sales', '$5 per order', '5/sale', '0%', 'none', 'No'];
  t.strictSame(commissions(await send(withCommission('Commission', ...cells), confirmed)), [
    ...[10, 12.5, 7].map((percent) => ({ percent })),
    ...[5, 5].map((perOrder) => ({ perOrder })),
    ...[undefined, undefined, undefined],
  ]);
  const rows = [
    ['Creator', 'Video', 'Commission'],
    ['Ada', a, { value: 0.075, format: '0.0%' }],
    ['Bo', b, { value: 4, format: '0" per order"' }],
  ];
  t.strictSame(commissions(await send(xlsx({ Deals: rows }), confirmed)), [
    { percent: 7.5 },
    { perOrder: 4 },
  ]);
});

t.test('a commission whose kind is not said is not read until it is', async (t) => {
  for (const cells of [['10'], ['0.1'], ['$120', '$340'], ['10%', '$5'], ['10% + $5']]) {
    const sheet = withCommission('Commission', ...cells);
    const { detail } = await refusal(send(sheet, { strict: true }));
    t.match(detail, /so that column is not read/, cells.join());
    const { deals } = await send(
      ['Fee', ...cells.map(() => '1')].map((fee, row) => `${sheet[row]},${fee}`),
      confirmed,
    );
    t.notMatch(JSON.stringify(deals), /"commission"/);
  }
  const amounts = withCommission('Commission', '$120');
  t.has((await send(amounts, { commissionPerOrderColumn: 'C' })).deals, [
    { commission: { perOrder: 120 } },
  ]);
  t.has((await send(amounts, { extrasColumn: 'C' })).deals, [
    { extras: [{ label: 'Commission', amount: 120 }] },
  ]);
  const asPercent = send(amounts, { commissionPercentColumn: 'C', strict: true });
  t.match((await refusal(asPercent)).detail, /an amount among per cents/);
});

t.test('a cell that is no commission is asked about, and leaves the others read', async (t) => {
  const stored = await send(withCommission('Commission %', '10', '5'), confirmed);
  const sheet = withCommission('Commission %', '#DIV/0!', '7');
  const again = await resend(stored, sheet);
  t.strictSame(commissions(again), [{ percent: 10 }, { percent: 7 }]);
  t.strictSame(warned(again), ['unread_column C 2']);
  t.strictSame(commissions(await send(sheet)), [undefined, { percent: 7 }]);
});

t.test('0.1 among per cents is asked about, once', async (t) => {
  const sheet = withCommission('Commission in per cent', '0.1', '5%');
  t.match(await refusal(send(sheet)), { parameter: 'scale', options: ['C:100', 'C:1'] });
  t.strictSame(commissions(await send(sheet, { scale: 'C:1' })), [
    { percent: 0.1 },
    { percent: 5 },
  ]);
  const stored = await send(sheet, { scale: 'C:100' });
  t.strictSame(commissions(await resend(stored, sheet, { strict: true })), [
    { percent: 10 },
    { percent: 5 },
  ]);
});

t.test('a bare number in a column that was confirmed with % signs is asked about', async (t) => {
  const stored = await send(withCommission('Commission', '10%'), confirmed);
  const refused = await refusal(resend(stored, withCommission('Commission', '45')));
  t.match(refused.detail, /"45".*already worked out/);
});

t.test('a blanked commission is a lost price, and blanked revenue is not', async (t) => {
  const sheet = (commission, revenue) => [
    'Creator,Video,Fee,Commission,Revenue',
    `Ada,${a},500,${commission},${revenue}`,
  ];
  const stored = await send(sheet('10%', 900), confirmed);
  t.strictSame(warned(await resend(stored, sheet('', 900))), ['blanked_row 2']);
  t.strictSame(warned(await resend(stored, sheet('10%', ''))), []);
  const without = await resend(stored, ['Creator,Video,Fee,Commission', `Ada,${a},500,10%`]);
  t.strictSame([without.deals[0].revenue, warned(without)], [900, ['columns']]);
  t.notMatch(without.warnings[0].detail, /no longer found/);
});

t.test('figures are no prices', async (t) => {
  const alone = await send(['Creator,Video,Revenue', `Ada,${a},$900`], confirmed);
  t.strictSame(alone.deals, [{ id: 'ada', videos: [A], creator: 'Ada', revenue: 900 }]);
  const list = await send(['Creator,Video,Clicks', `Ada,${a},90`], confirmed);
  t.strictSame(list.deals, [], 'clicks make no deals of a list');

  const sheet = ['Creator,Video,Fee,Orders', `Ada,${a},500,3`, `,${b},,4`, ',,,7'];
  t.match(await refusal(send(sheet, confirmed)), { parameter: 'continued' });
  const joined = await send(sheet, { ...confirmed, continued: 'join' });
  t.has(joined, { deals: [{ videos: [A, B], fee: 500, orders: 7 }], skipped: [{ row: 4 }] });
  t.equal(joined.deals.length, 1);
});

t.test('a figure that a deal’s rows repeat is asked about', async (t) => {
  const sheet = ['Deal ID,Video,Commission,Revenue', `x,${a},10%,900`, `x,${b},10%,900`];
  t.match(await refusal(send(sheet)), { parameter: 'repeated' });
  t.equal((await send(sheet, { repeated: 'once' })).deals[0].revenue, 900);
  t.equal((await send(sheet, { repeated: 'sum' })).deals[0].revenue, 1800);
});

t.test('revenue in another currency is left unread, and reprices nothing', async (t) => {
  const sheet = (fee) => ['Creator,Video,Fee,Revenue', `Ada,${a},${fee},£900`];
  for (const [fee, stored] of [['€500'], ['500', { currency: 'EUR' }]]) {
    const result = await send(sheet(fee), { accept: 'columns', stored });
    t.strictSame(
      [result.currency, result.deals[0].revenue, warned(result)],
      ['EUR', undefined, ['unread_column D 2']],
    );
  }
});

t.test('one column of promo codes serves descriptions and orders', async (t) => {
  const sheet = (headings, cells) => [
    `Creator,Channel link,Fee,Promo code${headings}`,
    `Ada,@ada,500,ADA10 (10% off)${cells}`,
  ];
  const codesOf = ({ deals: [{ mustContain, codes }] }) => ({ mustContain, codes });
  const watched = { mustContain: ['ADA10'], codes: undefined };
  const both = { mustContain: ['ADA10'], codes: ['ADA10'] };
  t.strictSame(codesOf(await send(sheet('', ''), { strict: true })), watched);

  const paying = sheet(',Commission in per cent', ',10');
  const { detail } = await refusal(send(paying, { strict: true }));
  t.match(detail, /imported orders that have the codes.*descriptions must still contain them/);
  const stored = await send(paying, confirmed);
  t.strictSame(codesOf(await resend(stored, paying, { strict: true })), both);
  const declined = await send(paying, { codesColumn: 'none', strict: true });
  t.strictSame(codesOf(await resend(declined, paying, { strict: true })), watched);

  const entered = (revenue) => sheet(',Commission,Revenue', `,10%,${revenue}`);
  t.strictSame(codesOf(await send(entered(900), confirmed)), watched, 'entered figures count');
  const later = await resend(await send(entered(''), confirmed), entered(900));
  t.match(later.warnings, [{ detail: /"Revenue"\) does not count/ }]);

  const unwatched = ['Creator,Video,Commission,Promo code', `Ada,${a},10%,ADA10`];
  t.strictSame(codesOf(await send(unwatched, confirmed)), {
    mustContain: undefined,
    codes: ['ADA10'],
  });
});

t.test('columns that were answered as having no role keep none', async (t) => {
  const sheet = ['Creator,Video,Fee,Commission,Orders,Promo code', `Ada,${a},500,10%,3,ADA10`];
  const answered = await send(sheet, { ...confirmed, ignoreColumns: 'D,E' });
  const ofRelease = { ignored: JSON.stringify(['Commission', 'Orders']) };
  for (const remembered of [answered.choices, ofRelease]) {
    const { deals } = await send(sheet, { remembered, strict: true });
    t.strictSame(Object.keys(deals[0]).sort(), ['creator', 'fee', 'fields', 'id', 'videos']);
  }
});

t.test('of two columns of commissions, the one with the rates has the role', async (t) => {
  for (const [headings, cells] of [
    ['Commission,Commission %', '$40,10%'],
    ['Commission %,Commission', '10%,$40'],
    ['Commission,Commission %', '40,10'],
    ['Commission,Commission %', ',10%'],
    ['Commission earned,Commission rate', '$40,10%'],
  ]) {
    const rows = [`Creator,Video,Fee,${headings}`, `Ada,${a},1000,${cells}`];
    t.strictSame(commissions(await send(rows, confirmed)), [{ percent: 10 }], rows[0] + cells);
  }
});

t.test('another campaign’s worked-out commissions hide no rates', async (t) => {
  const options = { ...confirmed, mappings: new Map() };
  await send(['Creator,Video,Fee,Commission,Commission %', `Ada,${a},1000,$40,10%`], options);
  for (const heading of ['Commission %', 'Commission'])
    t.strictSame(commissions(await send(withCommission(heading, '10%'), options)), [
      { percent: 10 },
    ]);
});

t.test('a price is the fee, although its heading speaks of commission', async (t) => {
  for (const heading of [
    'Rate (commission included)',
    'Cost + commission',
    'Total cost with commission',
  ])
    t.equal((await send(withCommission(heading, '500'), confirmed)).deals[0].fee, 500, heading);
});

t.test(
  'a column that was confirmed while blank is proposed again by its first cells',
  async (t) => {
    for (const [heading, cell, role, detail] of [
      ['Sales', '2500', 'orders', /a number of orders or their revenue/],
      ['Sales', '$2500.50', 'revenue', /"Sales"/],
      ['Commission ($)', '40', null, /already worked out/],
    ]) {
      const rows = (text) => [`Creator,Video,Fee,${heading}`, `Ada,TBD,1000,${text}`];
      const mappings = new Map();
      const blank = await send(rows(''), { mappings, ...confirmed });
      const stored = await resend(blank, rows(''), { mappings, strict: true });
      for (const before of [stored, { choices: undefined }]) {
        const refused = await refusal(resend(before, rows(cell), { mappings, strict: true }));
        t.equal(roleOf(refused, heading), role, `${heading}: ${cell}`);
        t.match(refused.questions, [{ code: 'columns', detail }]);
      }
      const answered = await resend(stored, rows(cell), { mappings, ...confirmed });
      t.equal(
        roleOf(await resend(answered, rows(cell), { mappings, strict: true }), heading),
        role,
      );
    }
  },
);
