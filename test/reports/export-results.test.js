import { parse } from 'csv-parse/sync';
import t from 'tap';
import { formatReport } from '../../src/cli/report-tables.js';
import { inOnePart, reportCsv } from '../../src/reports/export-files.js';
import { openWorkbook } from '../../src/sheets/formats/workbook.js';
import { videoIds } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';

const { api } = await startSimulation(t);
const [first, second] = videoIds(2);
const path = '/collections/spring';
const deals = [
  { id: 'ada', creator: 'Ada', videos: [first], fee: 1000, orders: 40, revenue: 2500 },
  { id: 'bo', creator: 'Bo', videos: [second], fee: 500 },
  { id: 'cy', creator: 'Cy', videos: [], fee: 9000, proposed: true, estimatedViews: 70_000 },
];
await api.put(path, { currency: 'USD', budget: 4000, deals });
const get = async (below) => (await api.get(path + below)).body;
const stats = await get('/stats');

/** Each worksheet as rows of texts. */
async function workbook(query = '', of = path) {
  const { bytes } = await api.get(`${of}/report.xlsx${query}`);
  const rowsOf = (sheet) =>
    sheet.read().map(({ cells }) => Array.from(cells, (cell) => cell?.text));
  return Object.fromEntries(openWorkbook(bytes).map((sheet) => [sheet.name, rowsOf(sheet)]));
}
const records = ([headings, ...rows]) =>
  rows.map((row) => Object.fromEntries(headings.map((heading, place) => [heading, row[place]])));

const OF_ADA = { 'Orders counted': '40', 'Revenue counted': '2500', CPA: '25', ROAS: '2.5' };

t.test('each deal, each creator and the campaign have their results', async (t) => {
  const rows = parse((await api.get(`${path}/report.csv`)).bytes, { bom: true, columns: true });
  t.has(rows, [
    { ...OF_ADA, 'Revenue complete': 'yes', 'Revenue is an estimate': 'no' },
    { 'Orders counted': '', ROAS: '', 'Revenue complete': '' },
    { 'Deal state': 'proposed', Owed: '0' },
  ]);
  const { Summary, Creators, Deals } = await workbook();
  t.has(
    records(Creators).find(({ Creator }) => Creator === 'Ada'),
    OF_ADA,
  );
  t.has(records(Deals)[0], OF_ADA);
  t.has(Object.fromEntries(Summary), {
    ...OF_ADA,
    'Total cost': '1500',
    'Most it can cost': '1500',
    Budget: '4000',
    Committed: '1500',
    Proposed: '9000',
    Remaining: '2500',
  });
});

t.test('an export without costs has no results and no budget', async (t) => {
  t.notMatch(
    JSON.stringify(await workbook('?costs=false')),
    /Orders|Revenue|ROAS|Budget|Remaining/,
  );
});

t.test('a client’s export has no proposal and no budget, and sales only by choice', async (t) => {
  for (const sales of [false, true]) {
    const { body } = await api.post(`${path}/shares`, { showCosts: true, showSales: sales });
    const link = new URL(body.url, 'http://localhost').pathname;
    const text = JSON.stringify(await workbook('', link));
    t.notMatch(text, /"Cy"|"cy"|9000|Budget|Remaining|Proposed/);
    t.equal(text.includes('Revenue counted'), sales);
  }
});

t.test('results are not imported as entered figures', async (t) => {
  const text = (await api.get(`${path}/report.csv`)).bytes.toString();
  const onlyResults = text.replace('Entered orders', 'Title').replace('Entered revenue', 'Title');
  const { body } = await api.put('/collections/copy', Buffer.from(onlyResults));
  t.strictSame(body.deals[0], { id: 'ada', creator: 'Ada', videos: [first], fee: 1000 });
});

t.test('a final report of an earlier edition keeps its columns', async (t) => {
  const report = {
    audience: 'team',
    costs: true,
    collection: { deals: [] },
    stats,
    videos: [],
    deals: [],
  };
  const headingsOf = async (edition) =>
    parse(await reportCsv(inOnePart({ ...report, edition })))[0];
  const [earlier, latest] = [await headingsOf(2), await headingsOf(undefined)];
  t.equal(earlier.at(-1), 'Invoice number');
  t.strictSame(latest.slice(0, earlier.length), earlier);
});

t.test('the tables of the command show the budget, proposals and results', async (t) => {
  const list = async (name) => Object.values(await get(`/${name}`)).find(Array.isArray);
  const lists = { videos: [], creators: await list('creators'), deals: await list('deals') };
  const text = formatReport({ id: 'spring', currency: 'USD', stats, ...lists });
  t.match(text, 'Budget: 4,000.00 USD   Committed: 1,500.00   Remaining: 2,500.00');
  t.match(text, 'Proposed: 9,000.00 USD in 1 deal');
  t.notMatch(text, 'Billed');
  const cost = { ...stats.cost, billed: 1800, margin: 300, billedComplete: true };
  t.match(
    formatReport({ id: 'spring', currency: 'USD', stats: { ...stats, cost }, ...lists }),
    'Billed: 1,800.00 USD   Margin: 300.00',
  );
  t.match(text, /Proposed deals[^]*Cy +│ +70,000 │ +9,000\.00/);
  for (const name of ['spring', 'Ada', 'ada'])
    t.match(text, new RegExp(`│ ${name} .* 40 │ +2,500\\.00 │ +25\\.00 │ +2\\.50`), name);
});
