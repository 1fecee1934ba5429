import { readFileSync } from 'node:fs';
import t from 'tap';
import { A, B, C, fixture, link, refusal, resend, send, warned, xlsx } from './support.js';

const [a, b, c] = [A, B, C].map(link);
const misread = (name) => fixture(`misread/${name}`);
const fees = ({ deals }) => deals.map(({ fee }) => fee);

t.test('a clean sheet gets no question but that about its columns', async (t) => {
  const sheets = [
    fixture('agency.csv'),
    misread('contract-terms.csv'),
    readFileSync(new URL('../../examples/campaign.csv', import.meta.url)),
    [
      '#,Creator,Email,Niche,Country,Video,Live date,Fee (USD),Subscribers,Avg views,Likes,ER %,Effective CPM,Invoice no,Status,Notes',
      `1,Ada,ada@example.com,Tech,US,${a},2026-03-01,"1,500.00",120k,"80,000",900,4.5%,$18.75,1041,4. Live,Paid $500 upfront`,
      `2,Bo,bo@example.com,Food,DE,${b},3/8/2026,800,45000,12k,70,2%,$66.67,1042,✅ Published,`,
      '3,Cy,cy@example.com,Travel,FR,,,900,9000,4000,,,,,Contract signed,',
    ],
    ['Video,Fee,Link clicks,CVR,US audience %,Sign-ups,Wave', `${a},5,9,2%,40%,3,2`],
    ['Creator,Video,Fee (excl. VAT),Cap (at 200k views)', `Ada,${a},5,9`, 'Bo,TBD,6,'],
  ];
  for (const sheet of sheets) t.strictSame(warned(await send(sheet, { accept: 'columns' })), []);
});

t.test('each misread sheet warns, and its answer gives the right result for good', async (t) => {
  const cases = [
    ['unread-cap.csv', ['columns'], { capColumn: 'E' }, [{ fee: 500, cap: 2000 }]],
    [
      'unread-fee.csv',
      ['columns'],
      { feeColumn: 'C' },
      [{ fee: 1500, creator: 'Mara Quill' }, { fee: 800 }],
    ],
    [
      'unread-fee-korean.csv',
      ['columns'],
      { feeColumn: 'C' },
      [{ fee: 1_500_000 }, { fee: 700_000 }],
    ],
    ['scaled-heading.csv', ['columns'], { scale: 'C:1000' }, [{ fee: 15_000 }], 'EUR'],
    ['scaled-heading-lakh.csv', ['columns'], { scale: '100000' }, [{ fee: 150_000 }]],
    ['scaled-format.xlsx', ['unread_heading C'], { scale: 'C:1000' }, [{ fee: 1500 }], 'USD'],
    ['statuses.csv', ['unread_status D 5'], { skipStatuses: 'отменено' }, [{ fee: 1500 }]],
    [
      'summary-rows.csv',
      ['unread_status D 4', 'doubtful_row 5', 'doubtful_row 6'],
      { skipStatuses: 'On hold', skipRows: '5-6' },
      [{ fee: 1500 }, { fee: 800 }],
    ],
    [
      'tax-line.csv',
      ['columns', 'doubtful_row 5'],
      { skipRows: '5' },
      [{ fee: 1500 }, { fee: 500 }],
    ],
    ['struck-through.xlsx', ['doubtful_row 3'], { skipRows: '3' }, [{ fee: 1500 }]],
    [
      'windows-1250.csv',
      ['assumed_encoding 2', 'columns'],
      { charset: 'windows-1250' },
      [{ id: 'lucja-zolc', creator: 'Łucja Żółć' }],
      'PLN',
    ],
    [
      'windows-1251.csv',
      ['assumed_encoding 2,3', 'columns'],
      { charset: 'cp1251' },
      [{ fee: 150_000 }, { fee: 80_000 }],
    ],
  ];
  for (const [name, warnings, answers, deals, currency] of cases) {
    t.strictSame(warned(await send(misread(name))), warnings, name);
    const answered = await send(misread(name), { ...answers, accept: 'columns' });
    t.has([answered.deals, answered.deals.length], [deals, deals.length]);
    if (currency) t.equal(answered.currency, currency);
    const again = await resend(answered, misread(name));
    t.strictSame([warned(answered), warned(again), again.deals], [[], [], answered.deals]);
  }
});

t.test('the other misread sheets are read rightly, or refused with the cause', async (t) => {
  const cases = [
    ['australian-dollars.xlsx', { currency: 'AUD', deals: [{ fee: 1500 }] }],
    ['currency-word.csv', { currency: 'RUB', deals: [{ fee: 150_000 }] }],
    ['exponent.csv', { deals: [{ fee: 1500 }] }],
    ['notion-relation.csv', { deals: [{ id: 'mara-quill', creator: 'Mara Quill' }] }],
    ['studio-footer.csv', { videos: ['aB3dEfGh1j0', 'aB3dEfGh1j4'] }],
    ['studio-table.csv', { videos: ['aB3dEfGh1j0', 'aB3dEfGh1j4'] }],
  ];
  for (const [name, wanted] of cases)
    t.has(await send(misread(name), { strict: true, accept: 'columns' }), wanted, name);
  t.match(await refusal(send(misread('uncomputed-formula.xlsx'))), {
    detail: /Row 2.*recalculate/,
  });
  t.match(await refusal(send(misread('short-link.csv'))), {
    errors: [{ row: 3, reason: /never followed/ }],
  });
});

t.test("Studio's table is read in any language", async (t) => {
  for (const [headings, total, remark] of [
    ['Inhalt,Videotitel,Aufrufe', 'Gesamt', 'Die ersten 500 Ergebnisse werden angezeigt'],
    ['Sisältö,Videon nimi,Näyttökerrat', 'Yhteensä', 'Näytetään 500 tulosta'],
    ['콘텐츠,동영상 제목,조회수', '합계', '상위 500개 결과 표시'],
    ['Innehåll,Videotitel,Visningar', 'Totalsumma', 'Visar 500 resultat'],
  ]) {
    const sheet = [headings, `${total},,900`, `${C},One,600`, `${A},Two,300`, remark];
    t.strictSame((await send(sheet, { strict: true, accept: 'columns' })).videos, [C, A], total);
  }
});

t.test('numbers in any form are accounted for', async (t) => {
  for (const [heading, cell, asked] of [
    ['Commission', '15%', 'columns'],
    ['Package', '500 + product', 'columns'],
    ['개런티', '150만원', 'columns'],
    ['Range', '500-700', 'columns'],
    ['Bonus', '500', 'unread_column C'],
    ['Likes', '$500', 'unread_column C'],
    ['Whitelisting', '500', 'unread_column C'],
    ['Net days', 'Net 30 EOM', 'unread_column C'],
    ['Notes', 'plus $500 usage rights', 'unread_column C 2'],
  ]) {
    const result = await send([`Video;Fee;${heading}`, `${a};100;${cell}`]);
    t.strictSame(warned(result), [asked], heading);
    t.match(result.warnings[0].detail, heading);
  }
  t.strictSame(warned(await send([`Ada,${a},1500`, `Bo,${b},800`])), ['columns'], 'no headings');
  const usage = [
    'Video,Fee,Usage rights',
    `${a},1,$50`,
    `${b},2,$500 for 6 months`,
    `${c},3,6 months`,
  ];
  t.strictSame(warned(await send(usage)), ['unread_column C 3']);
});

t.test('several columns can be extras', async (t) => {
  const extras = await send(['Video,Fee,Boost,Travel', `${a},100,5,7`, `${b},1,,2`], {
    extrasColumn: 'C,D',
  });
  t.strictSame(extras.deals[0].extras, [
    { label: 'Boost', amount: 5 },
    { label: 'Travel', amount: 7 },
  ]);
  t.strictSame([extras.sums.map(({ sum }) => sum), warned(extras)], [[101, 5, 9], []]);
  t.match(await refusal(send(['Video,Fee', `${a},1`], { ignoreColumns: 'Q' })), {
    parameter: 'ignoreColumns',
  });
});

t.test('a scale is asked about wherever it stands, and applied exactly', async (t) => {
  for (const [heading, factor] of [
    ['비용 (만원)', 10_000],
    ['金額（千円）', 1000],
    ['Цена, тыс. руб.', 1000],
    ['Honorar T€', 1000],
    ['Pricing in Tausend', 1000],
    ['Fee ($000)', 1000],
    ["Fee ('000)", 1000],
    ['Fee (k)', 1000],
    ['Fee (x1000)', 1000],
    ['Fee (₹ lakhs)', 100_000],
    ['Fee (cents)', 0.01],
  ]) {
    const sheet = [`Video;${heading}`, `${a};100,0`, `${b};2k`];
    const proposed = await send(sheet, { feeColumn: 'B' });
    t.strictSame(
      [warned(proposed), fees(proposed)],
      [['unread_heading B'], [100 * factor, 2000]],
      heading,
    );
    t.strictSame(
      fees(await send(sheet, { feeColumn: 'B', scale: 'B:1', strict: true })),
      [100, 2000],
    );
  }
  for (const heading of [
    'Cap (at 200k views)',
    'Rate per 1,000 views',
    'CPM (per thousand)',
    'Fee (3 months)',
    'Fee 2000',
  ])
    t.equal((await send([`Video;${heading}`, `${a};5`])).columns[1].scale, undefined, heading);
  t.has((await send(['Video,Fee,Window (weeks)', `${a},1,4`])).deals, [{ windowDays: 28 }]);
  const thousands = ['Video,Guaranteed views (k)', `${a},1.5`];
  t.has((await send(thousands, { scale: 'B:1000' })).deals, [{ guaranteedViews: 1500 }]);
  t.match(await refusal(send(thousands, { scale: 'B:0' })), { detail: /C:1000/ });

  const formatted = (format) =>
    xlsx({
      S: [
        ['Video', 'Fee'],
        [a, { value: 1500, format }],
      ],
    });
  t.has(await send(formatted('"$"0.0,"K"'), { strict: true }), {
    currency: 'USD',
    deals: [{ fee: 1500 }],
  });
  for (const [format, currency] of [
    ['[$$-en-CA]#,##0', 'CAD'],
    ['[$¥-411]#,##0', 'JPY'],
    ['#,##0\\ [$kr-41D]', 'SEK'],
    ['[$$-409]#,##0.00;[RED]\\-[$$-409]#,##0.00', 'USD'],
  ])
    t.equal((await send(formatted(format), { strict: true })).currency, currency, format);
});

t.test('a status is known, or asked about', async (t) => {
  const sheet = (status) => ['Video,Fee,Status', `${a},1,Live`, `${b},2,${status}`];
  for (const status of [
    'Not cancelled',
    'On hold',
    'Pending',
    '❌',
    'Not live',
    'Live?? cancelled',
  ])
    t.strictSame(warned(await send(sheet(status))), ['unread_status C 3'], status);
  const kept = await send(sheet('On hold'), { keepStatuses: 'on hold' });
  t.strictSame([fees(kept), warned(await resend(kept, sheet('ON HOLD')))], [[1, 2], []]);
  t.strictSame(fees(await resend(kept, sheet('On hold'), { skipStatuses: 'On hold' })), [1]);

  const foreign = ['Creator,Video,Fee,Статус', `Ada,${a},1,Вышло`, `Bo,${b},2,Отменено`];
  t.strictSame(warned(await send(foreign)), ['columns', 'unread_status D 2', 'unread_status D 3']);
  t.strictSame(warned(await send(['Video,Fee,Notes', `${a},1,Cancelled by the brand`])), [
    'doubtful_row 2',
  ]);
});

t.test('a row that is left out stays so when it moves, until it changes', async (t) => {
  const head = 'Creator,Video,Fee';
  const first = await send([head, `Ada,${a},1`, 'Tip jar,,50'], { skipRows: '3' });
  const moved = await resend(first, [head, `Ada,${a},1`, `Bo,${b},2`, 'Tip jar,,60']);
  t.strictSame([fees(moved), warned(moved), moved.skipped[0].code], [[1, 2], [], 'left_out']);
  t.strictSame(fees(await resend(moved, [head, `Ada,${a},1`, `Tip jar,${c},60`])), [1, 60]);
  t.strictSame(
    fees(await resend(first, [head, `Ada,${a},1`, 'Tip jar,,50'], { keepRows: '3' })),
    [1, 50],
  );

  const alike = [head, 'Ada,TBD,1', 'Ada,TBD,2', 'Ada,TBD,2'];
  t.strictSame(fees(await resend(await send(alike, { skipRows: '3' }), alike)), [1, 2]);
  for (const skipRows of ['x', '9-3', '99', '1-5000'])
    t.match(await refusal(send(alike, { skipRows })), { parameter: 'skipRows' }, skipRows);
});

t.test('hidden rows are asked about together', async (t) => {
  const rows = [
    ['Video', 'Fee'],
    [a, 1],
    [b, 2],
    [c, 3],
  ];
  const book = xlsx({ S: { rows, hiddenRows: [2, 4] } });
  t.strictSame(warned(await send(book)), ['doubtful_row 2,4']);
  t.strictSame(fees(await send(book, { hiddenRows: 'skip', strict: true })), [2]);
  t.strictSame(warned(await resend(await send(book, { hiddenRows: 'keep' }), book)), []);
});

t.test('what may change the price is asked about, wherever it stands', async (t) => {
  const head = 'Creator,Video,Fee';
  for (const [sheet, warnings] of [
    [['All amounts in thousands', head, `Ada,${a},5`], ['unread_heading C']],
    [[head, `Ada,${a},5`, 'Figures in $000'], ['unread_heading C']],
    [['Video,Fee ($/video)', `${a},5`, `${b} ${c},5`], ['columns']],
    [[`${head},Notes`, `Ada,${a},1,Signed`, `Bo,${b},2,Withdrawn`], ['doubtful_row 3']],
    [[`${head},Состояние`, `Ada,${a},1,Вышло`, `Bo,${b},2,Отмена 3/5`], ['columns']],
    [[`${head},Status`, `Ada,${a},1,Live`, 'Shipping,,150,Invoiced'], ['doubtful_row 3']],
    [[head, `Ada,${a},100`, 'IVA 21%,,21', `Bo,${b},2`], ['doubtful_row 3']],
    [['Кто,Video,Сколько', `Ada,Here: ${a},1500`, `Bo,${b},800`, 'Спасибо'], ['columns']],
  ])
    t.strictSame(warned(await send(sheet, { skipInvalid: true })).slice(0, 1), warnings, sheet[0]);
});

t.test("an unknown site is another platform's only where the row says so", async (t) => {
  const sheet = (platform) => [
    'Platform,Link,Fee',
    `ЮТ,${a},1`,
    `${platform},https://example.com/x,2`,
  ];
  t.has((await send(sheet('Website'))).skipped, [{ row: 3, code: 'not_youtube' }]);
  for (const platform of ['ЮТ', 'YouTube', 'Shorts', ''])
    t.match(await refusal(send(sheet(platform))), { errors: [{ row: 3 }] }, platform);
});

t.test('a charset is for text that is not UTF-8', async (t) => {
  const utf8 = ['Creator,Video,Fee', `Zoë,${a},1`];
  t.has((await send(utf8, { charset: 'windows-1251' })).deals, [{ creator: 'Zoë' }]);
  const japanese = Buffer.concat([
    Buffer.from('Creator,Video,Fee\n'),
    Buffer.from('8e529363', 'hex'),
    Buffer.from(`,${a},1`),
  ]);
  t.match(
    (await send(japanese)).warnings[0].answers.map(({ label }) => label).join('\n'),
    /^Japanese: 山田$/m,
  );
  t.has((await send(japanese, { charset: 'Shift_JIS' })).deals, [{ creator: '山田' }]);
  t.match(await refusal(send(utf8, { charset: 'klingon' })), { parameter: 'charset' });
});

t.test('the sums are those of the rows that were read', async (t) => {
  t.strictSame(
    (await send(misread('contract-terms.csv'))).sums.map(({ heading, sum }) => [heading, sum]),
    [
      ['Fee per video', 2000],
      ['CPV', 0.03],
      ['Bonus', 1000],
      ['Usage rights', 500],
    ],
  );
  t.strictSame((await send(fixture('agency.csv'))).sums, [
    {
      column: 'E',
      heading: 'USD$ Rate',
      role: 'fee',
      sum: 2800,
      stated: { row: 10, text: '$4,800.00' },
    },
  ]);
});

t.test('workbooks that LibreOffice saved are read as the originals', async (t) => {
  for (const name of ['australian-dollars.xlsx', 'scaled-format.xlsx', 'struck-through.xlsx']) {
    const [ours, theirs] = [await send(misread(name)), await send(fixture(`libreoffice/${name}`))];
    t.strictSame(
      [theirs.deals, theirs.currency, warned(theirs)],
      [ours.deals, ours.currency, warned(ours)],
      name,
    );
  }
  const tracker = await send(fixture('libreoffice/tracker.xlsx'));
  t.strictSame([tracker.currency, fees(tracker)], ['EUR', [1250.5, 800, 450, 300, 532.1]]);
  t.strictSame(warned(tracker), ['columns', 'doubtful_row 3', 'doubtful_row 4', 'doubtful_row 7']);
});
