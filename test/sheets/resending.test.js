import t from 'tap';
import { withAdded } from '../../src/collections/collection.js';
import { A, B, C, fixture, link, refusal, resend, send, warned } from './support.js';

const HEAD = 'Creator,Video,Fee';
const brief = ({ deals }) =>
  deals.map(({ id, fee, cap }) => [id, fee, cap].filter(Boolean).join(' '));
const twoBooked = () => send([`${HEAD},Cap`, 'Ada,TBD,1,10', 'Ada,TBD,2,20']);
const CAP_GONE = { capColumn: 'none' };

t.test("a creator's booked deals are told apart by their terms, or by the user", async (t) => {
  const stored = await twoBooked();
  t.strictSame(brief(await resend(stored, [HEAD, `Ada,${A},2`, 'Ada,TBD,5'], CAP_GONE)), [
    'ada 5 10',
    'ada-2 2 20',
  ]);
  const changed = [HEAD, `Ada,${A},3`, 'Ada,TBD,4'];
  t.match(await refusal(resend(stored, changed)), {
    parameter: 'match',
    matches: [{ row: 2, deals: [{ id: 'ada' }, { id: 'ada-2' }] }, { row: 3 }],
  });
  t.strictSame(brief(await resend(stored, changed, { match: '2:ada-2' })), [
    'ada 4 10',
    'ada-2 3 20',
  ]);
  t.strictSame(brief(await resend(stored, changed, { match: '2:,3:ada' })), [
    'ada-3 3',
    'ada 4 10',
  ]);
  for (const match of ['2:nobody', '9:ada', '2:ada,3:ada'])
    t.match(await refusal(resend(stored, changed, { match })), { detail: /\?match=/ }, match);
});

t.test('a new id names the deal that its row is matched to', async (t) => {
  const stored = await twoBooked();
  const named = (one, two) => [`Deal ID,${HEAD}`, `X1,Ada,TBD,${one}`, `X2,Ada,TBD,${two}`];
  const renamed = await resend(stored, named(2, 1));
  t.strictSame(brief(renamed), ['X1 2 20', 'X2 1 10']);
  t.strictSame([renamed.changes.removed.deals, renamed.changes.added.deals], [[], []]);
  t.strictSame(renamed.changes.changed.deals[0].terms, { id: { from: 'ada-2', to: 'X1' } });
  t.match(await refusal(resend(stored, named(3, 4))), { parameter: 'match' });

  const paid = await resend(stored, named(3, 4), { match: '2:ada-2', recorded: ['ada-2'] });
  t.strictSame(brief(paid), ['ada-2 3 20', 'X2 4 10'], 'a deal with payments keeps its id');
  t.strictSame(brief(await resend(paid, named(5, 6), { recorded: ['ada-2'] })), [
    'ada-2 5 20',
    'X2 6 10',
  ]);
});

t.test('what was agreed does not pass unseen to new terms', async (t) => {
  const deal = { id: 'ada', creator: 'Ada', videos: [A], fee: 1200, agreed: { owed: 1000 } };
  const stored = { currency: 'USD', videos: [A], deals: [deal] };
  const newJob = [HEAD, `Ada,${B},3000`];
  t.match(await refusal(resend(stored, newJob)), {
    code: 'ambiguous_sheet',
    detail: /new video and a new price.*1,000/,
  });
  t.equal((await resend(stored, newJob, { dropAgreed: '2' })).deals[0].agreed, undefined);
  t.has((await resend(stored, newJob, { keepAgreed: '2', strict: true })).deals, [
    { agreed: { owed: 1000 } },
  ]);

  const newFee = [HEAD, `Ada,${A},3000`];
  const twice = await resend(await resend(stored, newFee), newFee);
  t.strictSame(warned(twice), ['kept_agreement 2'], 'it warns until it is answered');
  t.strictSame(warned(await resend(await resend(twice, newFee, { keepAgreed: '2' }), newFee)), []);
  t.strictSame(warned(await resend(stored, [HEAD, `Ada,${A},1200`])), []);
});

t.test('a blanked row is said, and its deal can be kept', async (t) => {
  const stored = await send([HEAD, `Ada,${A},100`, `Bo,${B},200`]);
  for (const [row, effect] of [
    [`Bo,${B},`, 'loses its price'],
    [`,${B},`, 'is removed'],
    ['Bo,,', 'is kept as it was'],
  ]) {
    const sheet = [HEAD, `Ada,${A},100`, row];
    const { warnings } = await resend(stored, sheet, { continued: 'apart' });
    t.match(
      warnings,
      [{ code: 'blanked_row', rows: [3], detail: `the deal with Bo ${effect}` }],
      row,
    );
    const kept = await resend(stored, sheet, { continued: 'apart', keepDeals: 'bo' });
    t.strictSame((await resend(kept, sheet, { strict: true })).deals, stored.deals);
  }
});

t.test('a column of fees that is no longer found is said, until that is answered', async (t) => {
  const stored = await send([HEAD, `Ada,${A},100`]);
  const sheet = ['Creator,Video,Est. pricing,Net days', `Ada,${A},300,30`];
  const twice = await resend(await resend(stored, sheet), sheet);
  t.strictSame([warned(twice), [...twice.flags.keys()]], [['columns'], ['ada']]);
  t.match(twice.warnings[0].detail, /"Fee" is no longer found/);
  t.strictSame(brief(await resend(twice, sheet, { feeColumn: 'C', strict: true })), ['ada 300']);
  const without = ['Creator,Video', `Ada,${A}`];
  t.strictSame(warned(await resend(stored, without)), ['missing_column']);
  t.strictSame(
    warned(await resend(await resend(stored, without, { feeColumn: 'none' }), without)),
    [],
  );
  t.strictSame(warned(await resend(stored, [link(A), link(B)])), [], 'a list is not that sheet');
});

t.test('a deal that was added since the last import does not go unsaid', async (t) => {
  const sheet = [HEAD, `Ada,${A},100`];
  const first = await send([...sheet, `Bo,${B},200`]);
  const deals = [...first.deals, { id: 'cy', creator: 'Cy', videos: [C], fee: 5 }];
  const stored = { ...first, deals, choices: withAdded(first.choices, 'addedDeals', ['cy']) };
  t.match((await resend(stored, sheet)).warnings, {
    length: 1,
    0: { code: 'removes_added_deal', detail: /with Cy/ },
  });
  const kept = await resend(stored, sheet, { keepDeals: 'cy' });
  t.strictSame(brief(await resend(kept, sheet, { strict: true })), ['ada 100', 'cy 5']);
  t.strictSame(brief(await resend(stored, sheet, { accept: 'removes_added_deal', strict: true })), [
    'ada 100',
  ]);
});

t.test('one video on two rows is a fee and an extra', async (t) => {
  const rows = [
    `${HEAD},Notes`,
    `Ada,${A},1000,Integration`,
    `Bo,${B},7,Integration`,
    `Ada,${A},250,Usage rights`,
  ];
  const first = await send(rows, { strict: true });
  const extra = { label: 'Usage rights', amount: 250 };
  t.strictSame(
    [first.deals[0].fee, first.deals[0].extras, first.sums[0].sum],
    [1000, [extra], 1257],
  );

  const travel = { label: 'Travel', amount: 9 };
  const stored = {
    ...first,
    deals: [{ ...first.deals[0], extras: [travel, extra] }, first.deals[1]],
  };
  t.strictSame((await resend(stored, rows)).deals, stored.deals);
  t.strictSame(
    (await resend(stored, rows.slice(0, 3))).deals[0].extras,
    [travel],
    'it goes with its row',
  );
  const reversed = await send([rows[0], rows[3], rows[1]], { strict: true });
  t.strictSame(
    reversed.deals,
    [{ ...first.deals[0], fields: reversed.deals[0].fields }],
    'the extra may stand first',
  );

  const unlabelled = await send([HEAD, `Ada,${A},1000`, `,${A},1200`]);
  t.has(unlabelled.deals, [{ extras: [{ amount: 1200 }] }]);
  t.strictSame(warned(unlabelled), ['doubtful_row 3'], 'it may be a correction');
  t.match(await refusal(send([HEAD, `Ada,${A},1000`, `Ada,${A},1000`])), {
    detail: /rows 2 and 3/,
  });
});

t.test('a sheet of readings is told from a list of videos', async (t) => {
  const beyondColumns = (result) => warned(result).filter((code) => code !== 'columns');
  t.strictSame(beyondColumns(await send(fixture('misread/readings-studio-per-day.csv'))), [
    'readings_sheet',
  ]);
  const single = ['Video,Date,Views', `${A},2026-03-01,5`];
  t.strictSame(beyondColumns(await send(single)), []);
  const stored = { videos: [B], deals: [] };
  t.strictSame(beyondColumns(await resend(stored, single)), ['readings_sheet']);
  for (const name of ['date-heading', 'soft-hyphens'])
    t.strictSame(beyondColumns(await resend(stored, fixture(`misread/readings-${name}.csv`))), [
      'readings_sheet',
    ]);
  t.strictSame(beyondColumns(await resend(stored, single, { accept: 'readings_sheet' })), []);
});
