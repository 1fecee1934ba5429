import fc from 'fast-check';
import t from 'tap';
import { TERM_FIELDS } from '../../src/deals/term-fields.js';
import { cellOfTerm, termReader } from '../../src/sheets/cells/term-cells.js';
import { A, B, C, fixture, refusal, send, xlsx } from './support.js';

const termsOf = async (...args) =>
  (await send(...args)).deals.map(({ id, creator, videos, fields, ...terms }) => terms);

t.test("an agency's columns become terms", async (t) => {
  const { currency, columns } = await send(fixture('misread/contract-terms.csv'));
  t.strictSame(await termsOf(fixture('misread/contract-terms.csv')), [
    { feePerVideo: 2000, extras: [{ label: 'Usage rights', amount: 500 }] },
    { cpm: 30, viewCap: 200_000, bonuses: [{ views: 150_000, amount: 1000 }] },
  ]);
  t.same([currency, columns.filter(({ role }) => !role)], ['USD', []]);
});

t.test('a price for each view is a CPM a thousand times as large', async (t) => {
  for (const [heading, cell] of [
    ['CPV', '0.029'],
    ['Price per view (EUR)', '0,029'],
    ['Cost per view', '$0.029'],
  ])
    t.strictSame(await termsOf([`Video;${heading}`, `${A};${cell}`]), [{ cpm: 29 }], heading);
  t.strictSame(
    await termsOf(
      xlsx({
        Deals: [
          ['Video', 'CPV'],
          [A, 0.029],
        ],
      }),
    ),
    [{ cpm: 29 }],
  );
  t.strictSame(await termsOf(['Video,CPV,CPM', `${A},0.02,20`]), [{ cpm: 20 }]);
  t.strictSame(await termsOf(['Video,Fee,Effective CPV', `${A},5,0.02`]), [{ fee: 5 }]);
  const beside = ['Video,Fee,CPV', `${A},5,0.02`];
  t.match(await refusal(send(beside)), { parameter: 'cpm' });
  t.strictSame(await termsOf(beside, { cpm: 'rate' }), [{ fee: 5, cpm: 20 }]);
});

t.test('a fee for each video is not added to a total unasked', async (t) => {
  const sheet = ['Video,Fee,Fee per video', `${A} ${B},900,450`];
  t.match(await refusal(send(sheet)), { parameter: 'feePerVideoColumn' });
  t.strictSame(await termsOf(sheet, { feeColumn: 'B' }), [{ fee: 900 }]);
  t.strictSame(await termsOf(sheet, { feeColumn: 'C' }), [{ fee: 450 }]);
  t.strictSame(await termsOf(sheet, { feePerVideoColumn: 'C' }), [{ fee: 900, feePerVideo: 450 }]);
});

t.test('lists are read as people write them, and a remark is no list', async (t) => {
  const bonuses = [
    { views: 100_000, amount: 500 },
    { views: 250_000, amount: 1000.5 },
  ];
  for (const cell of [
    '100000: 500; 250000: 1000.50',
    '$500 at 100k views; $1,000.50 at 250k',
    '100.000 = 500 €\n250.000 = 1.000,50 €',
  ])
    t.strictSame(await termsOf(['Video,Bonuses', `${A},"${cell}"`]), [{ bonuses }], cell);
  t.strictSame(
    await termsOf([
      'Video,Fee,Bonus,Usage rights,Deal ended',
      `${A},5,if it goes well,12,2026-03-01`,
    ]),
    [{ fee: 5 }],
  );
  t.match(await refusal(send(['Video,Bonuses', `${A},5: 5`, `${B},lots`])), {
    errors: [{ row: 3, reason: /not a list/ }],
  });
  t.match(await refusal(send(['Video,Bonus,Bonus threshold', `${A},5,9`, `${B},5,`])), {
    errors: [{ row: 3 }],
  });
  t.match(await refusal(send(['Video,Extras', `${A},A: $5; B: €5`])), {
    errors: [{ reason: /mixes currencies/ }],
  });
});

t.test('a make-good is marked on its row, and leaves with its video', async (t) => {
  const sheet = [
    'Deal ID,Video,Fee,Make-good,On shortfall',
    `a,${A},900,,Make good`,
    `a,${B},,yes,`,
  ];
  const stored = await send(sheet);
  t.strictSame(await termsOf(sheet), [{ fee: 900, onShortfall: 'makeGood', makeGoods: [B] }]);
  t.same((await termsOf(['Deal ID,Video,Fee', `a,${B} ${C},900`], { stored }))[0].makeGoods, [B]);
  t.equal((await termsOf(['Deal ID,Video,Fee', `a,${A},900`], { stored }))[0].makeGoods, undefined);
});

t.test('what only looks like a new term leaves a price as it was', async (t) => {
  for (const [headings, cells, terms] of [
    ['CPM,Make-good', '20,Yes', { cpm: 20 }],
    ['Fee (incl. usage),Usage rights', '$2500,$500', { fee: 2500 }],
    ['Fee,Usage rights (included in fee)', '$2500,$500', { fee: 2500 }],
    ['Fee,Views,CPV', '2500,"80,000",$0.03', { fee: 2500 }],
    ['CPM,View cap', '20,Uncapped', { cpm: 20 }],
    ['CPM,View cap', '20,0', { cpm: 20 }],
    ['Fee,Bonus (%),Bonus threshold', '5,10,100k', { fee: 5 }],
    ['Fee,Bonus,Bonus target', '5,$10,100 signups', { fee: 5 }],
    ['Fee,Payment days,Ended', '5,Net 30 EOM,yes', { fee: 5 }],
    [
      'Fee,Payment terms,On shortfall',
      '5,Net 60,Prorated',
      { fee: 5, onShortfall: 'proRata', netDays: 60 },
    ],
    [
      'CPM tiers',
      '"0: $20, 100k+: $10"',
      {
        cpmTiers: [
          { fromViews: 0, cpm: 20 },
          { fromViews: 100_000, cpm: 10 },
        ],
      },
    ],
    ['Fee,Days to pay', '5,30.0', { fee: 5, netDays: 30 }],
    ['Bonus', '100k views @ $500', { bonuses: [{ views: 100_000, amount: 500 }] }],
    [
      'Extras',
      '"Usage: $500, Exclusivity: $250"',
      {
        extras: [
          { label: 'Usage', amount: 500 },
          { label: 'Exclusivity', amount: 250 },
        ],
      },
    ],
  ])
    t.strictSame(
      await termsOf([`Video,${headings}`, `${A},${cells}`]),
      [terms],
      `${headings}: ${cells}`,
    );
});

t.test('an amount that could be far out is refused or asked about', async (t) => {
  for (const [headings, cells, expected] of [
    ['CPV', '"$1,500"', { detail: /too much for one view/ }],
    ['Fee,Extras', '5,Discount: $100', { detail: /minus sign/ }],
    ['Fee,Extras', '5,IG stories: 3; Shorts: 2', { parameter: 'extrasColumn' }],
    ['Fee,Make-good', `5,https://youtu.be/${B}`, { detail: /not what its heading calls for/ }],
  ])
    t.match(
      await refusal(
        send([`Video,${headings}`, `https://youtu.be/${A},${cells}`], { strict: true }),
      ),
      expected,
      headings,
    );
  t.strictSame(await termsOf(['Video,CPV (JPY)', `${A},3`]), [{ cpm: 3000 }]);
});

t.test('a column for one extra holds amounts alone, and is remembered', async (t) => {
  const sheet = (...cells) => [
    'Video,Fee,Usage rights',
    ...cells.map((cell, row) => `${[A, B, C][row]},$5,${cell}`),
  ];
  const extrasOf = async (...args) =>
    (await termsOf(...args)).map(({ extras }) => extras?.[0].amount);
  t.same(await extrasOf(sheet('$500', '3m', '30%')), [500, undefined, undefined]);
  t.match(await refusal(send(sheet('$500', '6'))), { parameter: 'extrasColumn' });
  t.same(await extrasOf(sheet('$500', '6'), { extrasColumn: 'C' }), [500, 6]);
  const stored = await send(sheet('$500'));
  for (const cell of ['0', 'Included', ''])
    t.strictSame(
      await extrasOf(sheet(cell), { stored, remembered: stored.choices }),
      [undefined],
      cell,
    );
});

t.test("an extra on several of a deal's rows is not billed twice unasked", async (t) => {
  const rows = [
    ['Video', 'Fee', 'Usage rights'],
    [A, 800, '$500'],
    [B, 800, null],
  ];
  const merged = xlsx({ Deals: { rows, merges: ['C2:C3'] } });
  const extras = [{ label: 'Usage rights', amount: 500 }];
  t.strictSame(await termsOf(merged, { repeated: 'sum' }), [{ fee: 1600, extras }]);
  const twice = ['Deal ID,Video,Usage rights', `a,${A},$500`, `a,${B},$500`];
  t.match(await refusal(send(twice)), { parameter: 'repeated' });
  t.strictSame(await termsOf(twice, { repeated: 'sum' }), [{ extras: [...extras, ...extras] }]);
});

t.test('any extras come back from their cell', async (t) => {
  const term = TERM_FIELDS.find(({ path }) => path === 'extras');
  const label = fc.string({ unit: fc.constantFrom(...'a1 :;="\\\n@é\'-', ' at '), minLength: 1 });
  const extras = fc.array(fc.record({ label, amount: fc.integer().map((units) => units / 1000) }), {
    minLength: 1,
    maxLength: 4,
  });
  const property = fc.property(extras, (list) => {
    const cell = { text: cellOfTerm(term, list) };
    const read = termReader(term, {
      entries: [{ row: 2, cell }],
      index: 0,
      columns: [{ role: 'extras' }],
      exact: true,
      choices: {},
      remembered: {},
    });
    return JSON.stringify(read(cell).value) === JSON.stringify(list);
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 11, numRuns: 500 }));
});
