import t from 'tap';
import { A, B, C, link, refusal, send, warned, xlsx, readReadings } from './support.js';

const HEADER = 'Creator,Video,Fee';
const [a, b, c] = [A, B, C].map(link);
const TWO_DEALS = [HEADER, `Ada,${a},100`, `Bo,${b},200`];
const skips = ({ skipped }) => skipped.map(({ row, code }) => `${row} ${code}`);
const ids = ({ deals }) => deals.map(({ id }) => id);

t.test('a video with no terms under a deal joins it only when asked to', async (t) => {
  for (const creator of ['', 'Ada']) {
    const sheet = [HEADER, `Ada,${a},900`, `${creator},${b},`, `${creator},${c},`];
    t.match(await refusal(send(sheet)), { parameter: 'continued', options: ['join', 'apart'] });
    const joined = await send(sheet, { continued: 'join' });
    t.strictSame(joined.deals, [{ id: 'ada', videos: [A, B, C], creator: 'Ada', fee: 900 }]);
    t.strictSame((await send(sheet, { remembered: joined.choices })).deals, joined.deals);
    t.strictSame((await send(sheet, { continued: 'apart' })).deals[0].videos, [A]);
  }
});

t.test('a bad link on a further row keeps the whole stored deal', async (t) => {
  const sheet = (second) => [HEADER, `Ada,${a},900`, `,${second},`, `Bo,${c},5`];
  const stored = await send(sheet(b), { continued: 'join' });
  const again = await send(sheet('oops'), { stored, continued: 'join', skipInvalid: true });
  t.strictSame([again.deals, skips(again)], [stored.deals, ['2 invalid', '3 invalid']]);
});

t.test("a total fee on each of a creator's rows is not doubled unasked", async (t) => {
  const sheet = ['Creator,Video,Total fee', `Ada,${a},3000`, `Ada,${b},3000`];
  t.match(await refusal(send(sheet)), { parameter: 'repeated' });
  t.strictSame((await send(sheet, { repeated: 'once' })).deals, [
    { id: 'ada', videos: [A, B], creator: 'Ada', fee: 3000 },
  ]);
  t.match((await send(sheet, { repeated: 'sum' })).deals, [{ fee: 3000 }, { fee: 3000 }]);
});

t.test('totals and lines of the budget are listed, and are not booked deals', async (t) => {
  for (const row of [
    'Totaal,,300',
    '合計,,300',
    'Total (2 creators),-,300',
    'Budget,,5000',
    'Agency fee (15%),,45',
    'VAT 20%,,60',
    'Total incl. VAT,,360',
  ]) {
    const result = await send([...TWO_DEALS, row]);
    t.strictSame([ids(result), skips(result)], [['ada', 'bo'], ['4 total']], row);
  }
  t.strictSame(skips(await send([...TWO_DEALS, ',,$0.00'])), ['4 no_video']);
});

t.test(
  'a named row with the sum of the fees above it is a deal only if the user says so',
  async (t) => {
    const march = await send([...TWO_DEALS, 'March,,300']);
    t.strictSame([ids(march), warned(march)], [['ada', 'bo'], ['doubtful_row 4']]);
    t.strictSame(skips(await send([...TWO_DEALS, `Bo,${c},50`, 'Bo,,250'])), ['5 total']);
    t.strictSame(ids(await send([...TWO_DEALS, 'Cy,,300'], { keepRows: '4' })), [
      'ada',
      'bo',
      'cy',
    ]);
    t.strictSame(ids(await send([...TWO_DEALS, 'Cy,TBD,300'])), ['ada', 'bo', 'cy']);
  },
);

t.test('a heading’s brackets and language count towards what is proposed', async (t) => {
  for (const [heading, role] of [
    ['Rate (CPM)', 'cpm'],
    ['Fee (excl. VAT)', 'fee'],
    ['Montant HT', 'fee'],
    ['金額', 'fee'],
    ['Vues garanties', 'guaranteedViews'],
    ['Cap (at 200k views)', 'cap'],
    ['USD', 'fee'],
    ['$', 'fee'],
    ['Fee (max)', 'cap'],
    ['Rate ($/1000 views)', 'cpm'],
    ['Cap (views)', 'viewCap'],
    ['Fee ($/video)', 'feePerVideo'],
  ]) {
    const result = await send([`Video,${heading}`, `${a},25`]);
    t.strictSame([warned(result), result.columns[1].role], [['columns'], role], heading);
  }
});

t.test('a rate for views is never taken for a flat fee', async (t) => {
  for (const sheet of [
    ['Video,Fee,CPM,Deal type', `${a},20,,CPM`],
    ['Video,Rate,Model', `${a},20,Per 1000 views`],
  ]) {
    t.match(await refusal(send(sheet)), { detail: /marked as paid by views/ });
  }
  const formatted = xlsx({
    S: [
      ['Video', 'Fee'],
      [a, { value: 20, format: '0" CPM"' }],
    ],
  });
  t.match(await refusal(send(formatted)), { errors: [{ row: 2 }] });
});

t.test('a column of currencies under any heading is noticed', async (t) => {
  const sheet = ['Video,Fee,Unit', `${a},5,USD`, `${b},5,EUR`];
  t.match(await refusal(send(sheet)), { detail: /mixes currencies/ });
});

t.test('gifted videos cost nothing, and terms of payment are no second fee', async (t) => {
  const { deals } = await send([
    'Video,Fee,Payment',
    `${a},Gifted,`,
    `${b},$ -,`,
    `${c},$5,Net 30`,
  ]);
  t.strictSame(
    deals.map(({ fee }) => fee),
    [0, 0, 5],
  );
});

t.test('deals that fell through or are for another platform are not booked', async (t) => {
  for (const [heading, cell, skipped] of [
    ['Status', 'Creator declined', ['3 cancelled']],
    ['Status', 'Not interested', ['3 cancelled']],
    ['Cancelled?', 'Yes', ['3 cancelled']],
    ['Notes', 'CANCELLED', ['3 cancelled']],
    ['Platform', 'Twitch', ['3 not_youtube']],
    ['Cancelled?', 'No', []],
    ['Channel', 'Kick Start Cars', []],
  ]) {
    const result = await send([`${HEADER},${heading}`, `Ada,${a},1,`, `Bo,,5,${cell}`]);
    t.strictSame(skips(result), skipped, cell);
  }
});

t.test('a link to a draft or another post does not drop a YouTube deal', async (t) => {
  for (const row of [
    'Bo,https://drive.google.com/file/d/x,5,',
    'Bo,https://vm.tiktok.com/ZMinvented/,5,TikTok + YT',
  ]) {
    t.match(await refusal(send([`${HEADER},Platform`, `Ada,${a},1,`, row])), {
      errors: [{ row: 3 }],
    });
  }
});

t.test('examples are not taken for the videos of deals that have none yet', async (t) => {
  const { videos, deals } = await send([`${HEADER},Example video`, `Ada,,5,${a}`]);
  t.strictSame([videos, deals[0].videos, deals[0].fields], [[], [], { 'Example video': a }]);
});

t.test("renumbered rows do not hand one creator's terms to another", async (t) => {
  const stored = await send([`ID,${HEADER},Cap`, `1,Ada,${a},1,50`, `3,Bo,${b},2,60`]);
  const { deals } = await send([`ID,${HEADER}`, `1,Bo,${b},2`, `3,Cy,${c},1`], { stored });
  t.strictSame(
    deals.map(({ id, cap }) => [id, cap]),
    [
      ['bo', 60],
      ['cy', undefined],
    ],
  );
});

t.test('a sheet that gains deal ids keeps the stored deals and their terms', async (t) => {
  const stored = await send([`${HEADER},Cap`, `Ada,${a},1,50`, 'Bo,,2,60']);
  const sheet = [`Deal ID,${HEADER}`, `X1,Ada,${a},1`, 'X2,Bo,,2', `X3,Ada,${b},9`];
  const first = await send(sheet, { stored });
  t.strictSame(first.deals, [
    stored.deals[0],
    { ...stored.deals[1], id: 'X2' },
    { id: 'X3', videos: [B], creator: 'Ada', fee: 9 },
  ]);
  t.strictSame((await send(sheet, { stored: first })).deals, first.deals);
});

t.test("a reading's heading that changes what its cells mean is not passed over", async (t) => {
  const read = (headings, choices) =>
    readReadings(Buffer.from(`Video,${headings}\n${a},2026-03-01 10:00,100`), choices);
  t.match(await refusal(read('Date,Views (daily)')), { parameter: 'series' });
  t.match(await refusal(read('Date,Views (k)', { strict: true })), { detail: /times 1000/ });
  t.match(await refusal(read('Date (published),Views')), { detail: /No column holds the date/ });
  t.match(await refusal(read('Date (EST),Views')), { detail: /\?timezone=/ });
  const { readings } = await read('Date (EST),Views', { timezone: 'UTC-5' });
  t.equal(readings[0].at, Date.parse('2026-03-01T15:00Z'));
});
