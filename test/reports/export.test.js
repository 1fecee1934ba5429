import assert from 'node:assert/strict';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { strFromU8, unzipSync } from 'fflate';
import t from 'tap';
import { faultsOf } from '../../src/deals/term-faults.js';
import { reportFor } from '../../src/reports/audiences.js';
import * as files from '../../src/reports/export-files.js';
import { openWorkbook } from '../../src/sheets/formats/workbook.js';
import { A, B, send } from '../sheets/support.js';

const reportCsv = (report) => files.reportCsv(files.inOnePart(report));
const reportXlsx = (report) => files.reportXlsx(files.inOnePart(report));
const withoutCosts = (report) => reportFor({ audience: 'team', costs: false }, report);

const AT = '2026-03-01T12:00:00.000Z';
const OWED = 7654.32;

function reportOf(collection, title = 'A title') {
  const totals = {
    impressions: 1000,
    engagementRate: 0.05,
    videos: { total: collection.videos.length },
    cost: { total: OWED, booked: OWED, complete: true, cpm: OWED, cpv: OWED, cpe: OWED },
  };
  return {
    audience: 'team',
    costs: true,
    collection: { id: 'spring', name: title, ...collection },
    stats: { ...totals, asOf: AT, source: 'mock' },
    videos: collection.videos.map((id) => ({
      id,
      title,
      channelTitle: title,
      views: 1000,
      readAt: AT,
    })),
    creators: [{ creator: title, ...totals }],
    deals: collection.deals.map((terms) => ({
      ...terms,
      state: 'running',
      owed: OWED,
      effectiveCpm: OWED,
      evidence: terms.videos.map((video) => ({ video, deadline: AT, basis: 'pending' })),
    })),
  };
}

const texts = fc.oneof(
  fc.string({ unit: 'binary', maxLength: 12 }),
  fc.string({ maxLength: 12 }),
  fc.constantFrom(
    ...['=1+1', "'=1", "'", '-', 'Total', 'TBD', ' a ', ' ', 'a\r\nb', '"a\nb', 'a;b', '_x0041_'],
    ...['constructor', '__proto__', 'cancelled', 'Fee', '€5', `https://youtu.be/${B}`],
  ),
);
const amounts = fc.oneof(
  fc.nat(1e7).map((thousandths) => thousandths / 1000),
  fc.double({ min: 0, max: 1e9, noNaN: true }),
);
const times = fc.integer({ min: 1e12, max: 2e12 }).map((time) => new Date(time).toISOString());
const someOf = (fields) => fc.record(fields, { requiredKeys: [], noNullPrototype: true });
const prices = someOf({
  creator: texts,
  fee: amounts,
  cpm: amounts,
  cap: amounts,
  guaranteedViews: fc.integer({ min: 0, max: 1e15 }),
  windowDays: fc.integer({ min: 1, max: 3650 }),
  expectedVideos: fc.nat(9),
  agreed: someOf({ views: fc.nat(), owed: amounts, note: texts }),
}).filter((terms) => faultsOf({ ...terms, videos: [] }).length === 0);
const dealIds = fc.oneof(
  fc.stringMatching(/^[\w~-][\w.~-]{0,11}$/),
  fc.constantFrom('-', 'total', 'tbd', '1'),
);

const collections = fc
  .record({
    currency: fc.constantFrom(null, 'USD', 'EUR', 'JPY', 'KWD', 'ALL'),
    deals: fc.uniqueArray(fc.tuple(dealIds, prices), { maxLength: 4, selector: ([id]) => id }),
    videos: fc.uniqueArray(
      fc.tuple(
        fc.oneof(fc.stringMatching(/^[a-zA-Z\d_-]{11}$/), fc.constant('Unconfirmed')),
        fc.nat(4),
        fc.option(times),
      ),
      { maxLength: 6, selector: ([id]) => id },
    ),
  })
  .filter(({ deals, videos }) => deals.length + videos.length > 0)
  .map(({ currency, deals, videos }) => ({
    currency,
    videos: videos.map(([id]) => id),
    deals: deals.map(([id, terms], index) => {
      const own = videos.filter(([, holder]) => holder === index).reverse();
      const starts = own.flatMap(([video, , at]) => (at ? [[video, at]] : []));
      const startsAt = starts.length > 0 ? { startsAt: Object.fromEntries(starts) } : {};
      return { id, videos: own.map(([video]) => video), ...terms, ...startsAt };
    }),
  }));

const contents = ({ currency, videos, deals }) => ({ currency, videos, deals });
const unordered = (deals) =>
  new Map(deals.map((deal) => [deal.id, { ...deal, videos: deal.videos.toSorted() }]));
const UNCHANGED = {
  added: { videos: [], deals: [] },
  changed: { deals: [], currency: null },
  removed: { videos: [], deals: [] },
};
const remembered = { cpm: 'ignore', decimal: 'comma', feeColumn: 'Views', timezone: 'UTC+9' };

for (const [format, write, numRuns] of [
  ['CSV', reportCsv, 150],
  ['XLSX', reportXlsx, 40],
]) {
  t.test(`${format}: export then import changes nothing, with costs or without`, async (t) => {
    await fc.assert(
      fc.asyncProperty(collections, texts, async (stored, title) => {
        const report = reportOf(stored, title);
        const file = await write(report);
        for (const sent of [file, await write(withoutCosts(report))]) {
          const again = await send(sent, { stored, remembered });
          assert.deepEqual(contents(again), stored);
          assert.deepEqual(
            [again.changes, again.skipped, again.choices],
            [UNCHANGED, [], remembered],
          );
        }
        const copy = await send(file);
        assert.deepEqual([copy.videos, copy.currency], [stored.videos, stored.currency]);
        assert.deepEqual(unordered(copy.deals), unordered(stored.deals));
      }),
      { seed: 4, numRuns },
    );
    t.pass();
  });
}

t.test('the order of the rows does not change the deals', async (t) => {
  const withOrder = fc.tuple(collections, fc.array(fc.nat(), { minLength: 12, maxLength: 12 }));
  await fc.assert(
    fc.asyncProperty(withOrder, async ([collection, ranks]) => {
      const [head, ...rows] = parse(await reportCsv(reportOf(collection)), {
        bom: true,
        raw: true,
      });
      const shuffled = rows.map((row, index) => [ranks[index], row]).sort(([a], [b]) => a - b);
      const lines = [head, ...shuffled.map(([, row]) => row)].map(({ raw }) => raw.trim());
      assert.deepEqual(unordered((await send(lines)).deals), unordered(collection.deals));
    }),
    { seed: 5, numRuns: 100 },
  );
  t.pass();
});

const deal = { id: '-a', creator: '@Zoë', videos: [A], fee: OWED, cpm: OWED, cap: OWED };
const sample = reportOf(
  {
    currency: 'EUR',
    videos: [A],
    deals: [{ ...deal, agreed: { owed: OWED, note: `Paid ${OWED}` } }],
  },
  '=SUM(1;2)',
);
const xmlOf = (file) =>
  Object.values(unzipSync(file))
    .map((part) => strFromU8(part))
    .join('');

t.test('no text runs as a formula, and Excel finds links and accents', async (t) => {
  const csv = await reportCsv(sample);
  t.equal(csv.subarray(0, 3).toString('hex'), 'efbbbf');
  t.has(parse(csv, { bom: true, columns: true })[0], {
    'Video link': `https://www.youtube.com/watch?v=${A}`,
    Title: "'=SUM(1;2)",
    Creator: "'@Zoë",
    'Deal ID': "'-a",
    Source: 'mock (simulated numbers)',
  });
  t.notMatch(xmlOf(await reportXlsx(sample)), /<f[ >]/);
});

t.test('the workbook has four sheets, with real numbers and dates', async (t) => {
  const sheets = openWorkbook(await reportXlsx(sample));
  t.strictSame(
    sheets.map(({ name }) => name),
    ['Summary', 'Videos', 'Creators', 'Deals'],
  );
  for (const sheet of sheets) {
    const cells = sheet.read().flatMap((row) => row.cells.filter(Boolean));
    t.ok(
      cells.some(({ number }) => number === OWED),
      sheet.name,
    );
    t.ok(
      cells.some(({ text }) => text.includes('simulated')),
      sheet.name,
    );
    t.equal(
      cells.some(({ date }) => date === Date.parse(AT)),
      sheet.name !== 'Creators',
    );
  }
});

t.test('an export without costs holds no money', async (t) => {
  const money = /7654|EUR|\bFee|\bCap\b|CPM|[Cc]ost|[Oo]wed\b/;
  t.notMatch(strFromU8(await reportCsv(withoutCosts(sample))), money);
  t.notMatch(xmlOf(await reportXlsx(withoutCosts(sample))), money);
});
