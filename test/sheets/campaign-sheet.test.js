import { readFileSync } from 'node:fs';
import t from 'tap';
import { A, B, C, fixture, link, refusal, send } from './support.js';

const skips = ({ skipped }) => skipped.map(({ row, code }) => `${row} ${code}`);
const roles = ({ columns }) => columns.map(({ role }) => role);

const REEL = 'instagram:Cabcdefghij';

const ON_YOUTUBE = [
  { id: 'ada-builds', videos: [A], creator: 'Ada Builds', fee: 1500, guaranteedViews: 100_000 },
  { id: 'bo-cooks', videos: [B], creator: 'Bo Cooks' },
  { id: 'cy-travels', videos: [], creator: 'Cy Travels', fee: 900, guaranteedViews: 50_000 },
].map((deal, place) => ({
  ...deal,
  channel: `@example-${'abc'[place]}`,
  estimatedViews: [80_000, 12_000, 40_000][place],
}));
const AGENCY = [...ON_YOUTUBE, { id: 'ed-runs', videos: [REEL], creator: 'Ed Runs', fee: 400 }];

t.test("an agency's tracker is read with its title, totals and cancelled rows", async (t) => {
  const result = await send(fixture('agency.csv'));
  t.strictSame([result.videos, result.currency, result.deals], [[A, B, REEL], 'USD', AGENCY]);
  t.strictSame(skips(result), ['7 cancelled', '10 total']);
  t.strictSame(roles(result), [
    'status',
    'creator',
    'channel',
    'video',
    'fee',
    'estimatedViews',
    'guaranteedViews',
  ]);
});

t.test('the same tracker gives the same deals however it was saved', async (t) => {
  const text = fixture('agency.csv').toString();
  const separated = (mark) => text.replace(/"[^"]*"|,/g, (found) => (found === ',' ? mark : found));
  const files = {
    semicolons: separated(';'),
    tabs: separated('\t'),
    bars: separated('|'),
    'a space after each comma': separated(', '),
    'a sep= line': `sep=;\r\n${separated(';')}`,
    'carriage returns': text.replaceAll('\n', '\r'),
    'a byte-order mark': `\ufeff${text}`,
    'UTF-16 LE': Buffer.from(`\ufeff${text}`, 'utf16le'),
    'UTF-16 BE': Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
    'headings in capitals': text.replace(/^Status.*$/m, (line) => line.toUpperCase()),
    'an empty line': text.replace(',,,,,,\n,,,,,,', '\n'),
  };
  for (const [name, file] of Object.entries(files)) {
    const result = await send(file);
    t.strictSame([result.deals, result.skipped.map(({ row }) => row)], [AGENCY, [7, 10]], name);
  }
});

t.test('a CPM beside a fee is asked about once, and then remembered', async (t) => {
  const file = fixture('excel-europe.csv');
  t.match(await refusal(send(file)), {
    code: 'ambiguous_sheet',
    parameter: 'cpm',
    options: ['rate', 'ignore'],
    columns: { length: 5 },
  });
  const ignored = await send(file, { cpm: 'ignore', accept: 'columns' });
  t.equal(ignored.currency, 'EUR');
  t.strictSame(ignored.deals, [
    { id: 'zoe', videos: [C], creator: 'Zoë', fee: 1250.5, cap: 3000, fields: { CPM: '12,5' } },
    { id: 'jorg', videos: [A, B], creator: 'Jörg', fee: 800 },
  ]);
  const remembered = ignored.choices;
  t.strictSame((await send(file, { remembered })).deals, ignored.deals);
  t.equal((await send(file, { remembered, cpm: 'rate' })).deals[0].cpm, 12.5);
});

t.test('damaged rows fail the import, or are listed with skipInvalid', async (t) => {
  const problem = await refusal(send(fixture('damaged.csv')));
  t.strictSame([problem.code, problem.errors.map(({ row }) => row)], ['invalid_sheet', [3, 4]]);
  const result = await send(fixture('damaged.csv'), { skipInvalid: true });
  t.strictSame([result.videos, skips(result)], [[A], ['3 invalid', '4 invalid']]);
});

t.test('the example sheet needs no choice', async (t) => {
  const { deals, videos } = await send(
    readFileSync(new URL('../../examples/campaign.csv', import.meta.url)),
  );
  t.strictSame(videos, [A, B, C]);
  t.has(deals[0], { fee: 1500, cpm: 20, cap: 4000, guaranteedViews: 100_000 });
});

t.test('a plain list gives its videos in order', async (t) => {
  const lists = [
    [link(A), B, '', link(C), link(A)],
    [`${A},${B},${C}`],
    [`${link(A)}, ${link(B)}`, link(C)],
    ['My videos', A, B, C],
    ['youtube_url', A, B, C],
    ['Link', `${link(A)},${link(B)}`, link(C)],
    ['Description,Where', `Part one,Part 1: ${link(A)} and ${link(B)}`, `Part two,${link(C)}`],
    ['id,url', ...[A, B, C].map((id) => `${id},${link(id)}`)],
  ];
  for (const list of lists) {
    const { videos, deals } = await send(list);
    t.strictSame([videos, deals], [[A, B, C], []], list[0]);
  }
});

t.test('a bad first line of a list is not taken for a heading', async (t) => {
  for (const first of ['#NAME?', '4lB5EKS5Uk', 'https://www.youtube.com/@example']) {
    t.match(await refusal(send([first, link(B)])), { errors: [{ row: 1 }] }, first);
  }
});

t.test('a word of eleven letters is not a video', async (t) => {
  const { videos, deals } = await send([
    'Creator,Link,Fee',
    `Christopher,${link(A)},1`,
    'Bo,In-progress,2',
  ]);
  t.strictSame([videos, deals[1].videos], [[A], []]);
  t.match(await refusal(send(['Link', link(A), 'Forthcoming'])), { errors: [{ row: 3 }] });
});

t.test('two columns of different videos are asked about', async (t) => {
  const sheet = ['Video,Link', `${link(A)},${link(B)}`];
  t.match(await refusal(send(sheet)), { parameter: 'videoColumn', options: ['A', 'B', 'A,B'] });
  const both = await send(sheet, { videoColumn: 'A,B' });
  t.strictSame(both.videos, [A, B]);
  t.strictSame((await send(sheet, { remembered: both.choices })).videos, [A, B]);
  const numbered = ['Video 1,Video 2', sheet[1]];
  t.match(await refusal(send(numbered, { strict: true })), { questions: [{ code: 'columns' }] });
});

t.test('totals, labels and repeated headings never become deals', async (t) => {
  const result = await send([
    'Creator,Video,Fee',
    'March,,',
    `Ada,${link(A)},100`,
    'Total Gaming,TBD,50',
    'March total,,150',
    'Creator,Video,Fee',
    `Bo,${link(B)},200`,
    ',,350',
  ]);
  t.strictSame(
    result.deals.map(({ creator }) => creator),
    ['Ada', 'Total Gaming', 'Bo'],
  );
  t.strictSame(skips(result), ['2 no_video', '5 total', '6 heading', '8 total']);
  const unlabelled = await send(['Creator,Video,Fee', `Ada,${A},100`, ',,70']);
  t.match([skips(unlabelled), unlabelled.warnings], [['3 total'], [{ detail: /may be a total/ }]]);
});

t.test('a total is known by its label in any column', async (t) => {
  const result = await send(['Fee,Video,Status', `100,${A},live`, '70,,Total']);
  t.strictSame(skips(result), ['3 total']);
});

t.test('a sheet with no video column takes stored videos away only when asked to', async (t) => {
  const sheet = ['Creator,Fee', 'Ada,100'];
  const booked = [{ id: 'ada', videos: [], creator: 'Ada', fee: 100 }];
  t.strictSame((await send(sheet, { strict: true })).deals, booked);
  const stored = { videos: [A] };
  t.match(await refusal(send(sheet, { stored })), { parameter: 'videoColumn', options: ['none'] });
  t.has(await send(sheet, { stored, videoColumn: 'none' }), {
    deals: booked,
    videos: { length: 0 },
  });
});

t.test('rows with one deal id are one deal, and a repeated fee is asked about', async (t) => {
  const sheet = (second) => ['Deal ID,Video,Fee', `d1,${A},500`, `d1,${B},${second}`];
  t.strictSame((await send(sheet(''))).deals, [{ id: 'd1', videos: [A, B], fee: 500 }]);
  t.match(await refusal(send(sheet(500))), { parameter: 'repeated' });
  t.equal((await send(sheet(500), { repeated: 'once' })).deals[0].fee, 500);
  t.equal((await send(sheet(500), { repeated: 'sum' })).deals[0].fee, 1000);
  t.match(await refusal(send(sheet(600), { repeated: 'once' })), { errors: [{ row: 3 }] });
});

t.test('a file that cannot be a campaign is refused with the cause', async (t) => {
  const cases = [
    ['', /no video and no deal/],
    ['Creator,Video,Fee\n', /no video and no deal/],
    [`Status,Video\ncancelled,${A}`, /row 2 is skipped/],
    ['Creator,Notes\nAda,100', /No column holds YouTube/],
    [`Video,Fee\n${A},1,500\n${B},2`, /Row 2: it has 3 cells/],
    [`Video,Note\n${A},"open\n${B},x`, /Row 2: a quotation mark/],
    [`Video,Note\n${A},"open\n${B},"x"`, /Row 2: a quotation mark/],
    ['```json\n{ "deals": [{ "videos": ["' + link(A) + '"] }] }\n```', /JSON with other text/],
    [`Video,Fee,Cap\n${A},500,100`, /cap is below the fee/],
    ['Video,Fee\nhttps://bit.ly/abc,1', /never followed/],
    ['%PDF-1.7', /a PDF/],
    [Buffer.from('d0cf11e0a1b11ae1', 'hex'), /\.xls/],
    ['PK\x03\x04 mimetypeapplication/vnd.oasis.opendocument.spreadsheet', /OpenDocument/],
  ];
  for (const [file, detail] of cases) {
    t.match(await refusal(send(file)), { code: 'invalid_sheet', detail }, String(detail));
  }
  t.match(await refusal(send(`Video\n${A}${',x'.repeat(1000)}`)), { code: 'too_large' });
});

t.test('a sheet of 50,000 deals is read, and one more video is too many', async (t) => {
  const rows = Array.from(
    { length: 50_001 },
    (_, n) => `Ada,${link(`v${String(n).padStart(10, '0')}`)},${n}`,
  );
  t.equal((await send(['Creator,Video,Fee', ...rows.slice(1)])).deals.length, 50_000);
  t.match(await refusal(send(['Creator,Video,Fee', ...rows])), { code: 'too_large' });
});
