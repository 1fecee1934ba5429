import { readFileSync } from 'node:fs';
import { strToU8, zipSync } from 'fflate';
import t from 'tap';
import { CAMPAIGN_HEADINGS, READING_HEADINGS } from '../../src/sheets/mapping/headings.js';
import { startSimulation } from '../support/simulation.js';
import { A, B, C, fixture, link, readReadings, refusal, resend, send, warned } from './support.js';

const [a, b, c] = [A, B, C].map(link);
const TRACKER = `Talent,Post,Price,Agent\nAda,${a},$500,Jo\nBo,${b},$1200,Kit`;
const roles = ({ columns }) => columns.map(({ role }) => role);
const codes = ({ body }) => (body.questions ?? []).map(({ code }) => code);

t.test('the manual lists each heading that takes its role unasked', async (t) => {
  const pages = { sheets: CAMPAIGN_HEADINGS, readings: READING_HEADINGS };
  for (const [page, lists] of Object.entries(pages)) {
    const manual = readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
    const headings = Object.values(lists).flatMap((list) => list.split(', '));
    t.strictSame(
      headings.filter((heading) => !manual.includes(heading)),
      [],
      page,
    );
  }
});

t.test('documented headings and plain lists get no question', async (t) => {
  for (const sheet of [
    [
      '#,PARTNER,url,Cost (EUR),Title,Notes,Views,Likes,Comments',
      `1,Ada,${a},5,Part 1,Fine,900,20,3`,
    ],
    ['creator:,Video_link,fee [$]', `Ada,${a},5`],
    ['youtube_url', a, b],
    ['Video title,Video URL', `Kettle 15 review,${a}`, `Best kettles 2026,${b}`],
    [`Episode 2\t${a}`, `Episode 3\t${b}`],
    [`1,${a}`, `2,${b}`],
    ['Name,Where,Mail', `Ada,${a},ada1@example.com`],
  ])
    t.equal((await send(sheet, { strict: true })).videos[0], A, sheet[0]);
});

t.test('other headings are confirmed once, for every campaign', async (t) => {
  const { api } = await startSimulation(t);
  const asked = await api.put('/collections/a', TRACKER);
  t.has(asked, {
    status: 400,
    body: { code: 'ambiguous_sheet', parameter: 'accept', options: ['columns'] },
  });
  t.strictSame([codes(asked), roles(asked.body)], [['columns'], ['creator', 'video', 'fee', null]]);
  t.has(asked.body.columns[2], { basis: 'proposed', samples: ['$500', '$1200'] });

  for (const unconfirmed of ['a?accept=columns&dryRun=true', 'a?strict=false']) {
    t.equal((await api.put(`/collections/${unconfirmed}`, TRACKER)).body.deals.length, 2);
    t.strictSame(codes(await api.put('/collections/b', TRACKER)), ['columns'], unconfirmed);
  }
  await api.put('/collections/a?accept=columns', TRACKER);
  const moved = await api.put('/collections/b', `AGENT,Price,Talent,Post\nJo,$70,Cy,${c}`);
  t.has(moved.body, {
    deals: [{ creator: 'Cy', fee: 70 }],
    import: { columns: [{ basis: 'remembered' }] },
  });
});

t.test('for another set of headings, an answer only fills in the proposal', async (t) => {
  const mappings = new Map();
  await send(['Creator,Video,Kettles', `Ada,${a},9000`], { guaranteedViewsColumn: 'C', mappings });
  const wider = await send(['Creator,Video,Kettles,Fee', `Ada,${a},9000,5`], { mappings });
  t.strictSame([warned(wider), roles(wider)[2]], [['columns'], 'guaranteedViews']);
});

t.test(
  'a changed answer holds for new campaigns, and is put to the earlier ones once',
  async (t) => {
    const { api } = await startSimulation(t);
    const dealOf = async (path) => (await api.put(`/collections/${path}`, TRACKER)).body.deals[0];
    await dealOf('a?accept=columns');
    await dealOf('b');
    await dealOf('c?feePerVideoColumn=C');
    t.has(await dealOf('d'), { feePerVideo: 500 });
    t.match((await api.put('/collections/a', TRACKER)).body.questions, [
      {
        code: 'columns',
        detail: /fee for each video, and not as the flat fee/,
        answers: [{}, { parameter: 'feeColumn', value: 'C' }],
      },
    ]);
    t.match(await dealOf('a?accept=columns'), { feePerVideo: 500, fee: undefined });
    t.has(await dealOf('b?feeColumn=C'), { fee: 500 });
    t.has(
      [await dealOf('a'), await dealOf('b'), await dealOf('e')],
      [{ feePerVideo: 500 }, { fee: 500 }, { feePerVideo: 500 }],
      'keeping its own changes nothing for the others',
    );
  },
);

t.test(
  'what is said in place of documented headings, or of none, stays with its campaign',
  async (t) => {
    const mappings = new Map();
    const sheet = ['Creator,Video,Fee', `Ada,${a},5`];
    const stored = await send(sheet, { feePerVideoColumn: 'C', scale: 'C:1000', mappings });
    t.has((await resend(stored, sheet, { strict: true, mappings })).deals, [{ feePerVideo: 5000 }]);
    await send([`Ada,${a},500`], { accept: 'columns', mappings });
    t.equal(mappings.size, 0);
  },
);

t.test('an answer about a CPM is shared, but says nothing of a row with no fee', async (t) => {
  const mappings = new Map();
  const sheet = ['Creator,Video,Fee,CPM', `Ada,${a},500,20`];
  t.match(await refusal(send(sheet, { accept: 'columns' })), { parameter: 'cpm' });
  await send(sheet, { cpm: 'ignore', mappings });
  t.equal((await send(sheet, { strict: true, mappings })).deals[0].cpm, undefined);
  t.match(await refusal(send([...sheet, `Bo,${b},,30`], { mappings })), {
    detail: /Row 3 has no fee/,
  });
});

t.test('all open questions come at once, and only one is about the columns', async (t) => {
  const sheet = [
    'Deal ID;Talent;Video;Fee;Cost;Cap (k);Window start;Status',
    `x;Ada;${a};1.500 kr;7;9;01/02/2026;Simmering`,
    `x;Ada;${b};1.500 kr;8;;;Live`,
  ];
  const { parameter, options, questions } = await refusal(send(sheet, { strict: true }));
  t.strictSame(
    questions.map(({ code }) => code),
    ['columns', 'decimal', 'dates', 'currency', 'repeated', 'unread_status'],
  );
  t.strictSame([parameter, options], ['accept', ['columns']]);
  t.match(questions[0].detail, /Talent.*"Fee".*"Cost".*times 1000/);
});

t.test('a column that gets another role takes its old term away', async (t) => {
  const { api } = await startSimulation(t);
  const sheet = `Creator,Video,Fee\nAda,${a},$500\nBo,${b},$1200`;
  await api.put('/collections/a', sheet);
  const termsAfter = async (query) =>
    (await api.put(`/collections/a?${query}`, sheet)).body.deals.map(
      ({ id, videos, creator, ...terms }) => terms,
    );
  t.strictSame(await termsAfter('feePerVideoColumn=C'), [
    { feePerVideo: 500 },
    { feePerVideo: 1200 },
  ]);
  t.strictSame(await termsAfter('ignoreColumns=C'), [
    { fields: { Fee: '$500' } },
    { fields: { Fee: '$1200' } },
  ]);
  t.strictSame(await termsAfter('feeColumn=C'), [{ fee: 500 }, { fee: 1200 }]);
});

t.test('the answers that store format 2 holds still count', async (t) => {
  const remembered = {
    feeColumn: 'Price',
    videoColumn: 'B',
    ignored: '["agent"]',
    creatorColumn: 'Talent',
    scales: JSON.stringify([[JSON.stringify(['Price', []]), { scale: 10, largest: 1200 }]]),
  };
  const stored = await send(TRACKER, { remembered, strict: true });
  t.has(
    [stored.deals[0], (await resend(stored, TRACKER, { strict: true })).deals[0]],
    [{ fee: 5000 }, { fee: 5000 }],
  );
  const beside = await send(['Video,Fee,CPM', `${a},5,20`], {
    remembered: { cpm: 'rate' },
    strict: true,
  });
  t.has(beside.deals, [{ cpm: 20 }]);
});

t.test('the columns of readings are confirmed once too', async (t) => {
  const { api } = await startSimulation(t);
  await api.put('/collections/a', a);
  const sheet = `clip,checked,plays\n${a},2026-01-01,900`;
  t.strictSame(codes(await api.post('/readings', sheet)), ['columns']);
  t.equal((await api.post('/readings?accept=columns', sheet)).status, 200);
  t.has(await api.post('/readings', sheet), {
    status: 200,
    body: { columns: [{ basis: 'remembered' }] },
  });
});

t.test('a wrong file from Studio is named', async (t) => {
  const totals = ['Datum,Aufrufe', '2026-12-01,900', '2026-12-02,400'];
  for (const read of [send, readReadings]) {
    t.match(await refusal(read(totals, { strict: true })), { detail: /looks like "Totals.csv"/ });
    t.match(await refusal(read(zipSync({ 'Totals.csv': strToU8(totals.join('\n')) }))), {
      detail: /ZIP file of CSV.*Chart data/,
    });
  }
  t.match(await refusal(readReadings(fixture('misread/studio-table.csv'), { strict: true })), {
    detail: /looks like "Table data.csv"/,
  });
  t.match(await refusal(send(fixture('misread/readings-studio-per-day.csv'), { strict: true })), {
    parameter: 'accept',
    detail: /Chart data.csv/,
  });
});

t.test('a link that cannot be used is listed, even beside one that can', async (t) => {
  const message = await send([
    `Hi! It is at ${a} and I am https://www.youtube.com/@ada`,
    'Shop: https://shop.example/a',
  ]);
  t.match(message.unused, [
    { row: 1, reason: /@ada/ },
    { row: 2, reason: /shop\.example/ },
  ]);
  t.match((await send(['Video,Fee', `${a} https://x.com/ada/status/1,5`])).unused, [
    { row: 2, reason: /x\.com/ },
  ]);
});

t.test(
  'posts are proposed as the video under any network’s name, and a phone is no fee',
  async (t) => {
    const reel = 'https://www.instagram.com/reel/Cx1abcDEFgh/';
    t.strictSame(roles(await send(['Talent,Instagram post,Price', `Ada,${reel},5`])), [
      'creator',
      'video',
      'fee',
    ]);
    t.notOk(roles(await send(['Talent,Post,Phone', `Ada,${a},5550100`]))[2]);
  },
);

t.test('a list with no headings names the links in its other columns', async (t) => {
  const { videos, unused } = await send([`${a}\thttps://vimeo.com/1`, `${b}\thttps://vimeo.com/2`]);
  t.match(
    [videos, unused],
    [
      [A, B],
      [
        { row: 1, reason: 'vimeo.com/1' },
        { row: 2, reason: 'vimeo.com/2' },
      ],
    ],
  );
});
