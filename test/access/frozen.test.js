import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import t from 'tap';
import { DAY, HOUR } from '../../src/platform/time.js';
import { pathOf, textOf } from '../dashboard/support.js';
import { videoIds } from '../support/api.js';
import { query, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const [a, b] = videoIds(2);
const deals = [
  { id: 'ada', creator: 'Ada Example', videos: [a], fee: 1873.21, windowDays: 1 },
  { id: 'bo', creator: 'Bo Sample', videos: [b], cpm: 20, guaranteedViews: 1e9 },
];

async function startCampaign(t, database) {
  const service = await startSimulation(t, { database });
  for (const id of [a, b]) service.youtube.setVideo(id, { publishedAt: START - HOUR });
  await service.api.put('/collections/a', {
    name: 'Spring',
    client: 'Secret client',
    currency: 'EUR',
    deals,
  });
  await service.runUntil(START + 2 * DAY, 6 * HOUR);
  await service.api.put('/collections/a/deals/ada/payments/1', { amount: 777.77 });
  const share = async (body) => (await service.api.post('/collections/a/shares', body)).body;
  /** All that a link opens. */
  async function behind({ url }) {
    const get = (end) => service.api.get(pathOf(url) + end);
    const sheets = Object.values(unzipSync((await get('/report.xlsx')).bytes));
    return {
      page: textOf((await get('')).body),
      sorted: textOf((await get('?videos=views&q=ada')).body),
      chart: (await get('/chart.json')).body,
      csv: (await get('/report.csv')).body,
      xlsx: sheets.map((bytes) => Buffer.from(bytes).toString()),
    };
  }
  return { ...service, share, behind };
}

testOnEachDatabase('a frozen link shows what a live one did, for good', async (t, database) => {
  const { api, youtube, runUntil, share, behind } = await startCampaign(t, database);
  const [live, final] = [
    await share({ showCosts: true }),
    await share({ showCosts: true, frozen: true }),
  ];
  t.same([live.frozen, final.frozen], [false, true]);
  const [then, frozen] = [await behind(live), await behind(final)];
  t.same({ ...frozen, page: '', sorted: '' }, { ...then, page: '', sorted: '' });
  t.match(frozen.page, /Final report of 6 Jan 2027, 12:00 UTC.*€1,873\.21/);
  const figures = (page) => page.slice(page.indexOf('Spring Views'));
  t.equal(figures(frozen.page), figures(then.page).replace(' , less than a minute ago ', ''));

  youtube.setVideo(b, { state: 'deleted' });
  await api.put('/collections/a?force=true', {
    name: 'Renamed',
    currency: 'USD',
    deals: [deals[1]],
  });
  await runUntil(START + 45 * DAY, 5 * DAY);
  t.notSame((await behind(live)).csv, then.csv);
  t.same(await behind(final), frozen, 'after edits, a deleted video and the end of retention');
});

t.test('what its reader may not see is not stored with it', async (t) => {
  const { api, share, behind, database } = await startCampaign(t);
  const [plain, priced] = [
    await share({ frozen: true }),
    await share({ frozen: true, showCosts: true }),
  ];
  t.notMatch(JSON.stringify(await behind(plain)), /1,?873\.21|777\.77|€|Secret client/);
  t.notMatch(JSON.stringify(await behind(priced)), /777\.77|Secret client/);

  const storedFor = async ({ id }) => {
    const [{ report }] = await query(
      database,
      'SELECT report FROM frozen_reports WHERE id = ?',
      id,
    );
    return gunzipSync(Buffer.from(report, 'base64')).toString();
  };
  t.notMatch(await storedFor(plain), /1,?873\.21|777\.77|Secret client/);
  t.match(await storedFor(priced), '1873.21');
  t.notMatch(await storedFor(priced), /777\.77|Secret client/);

  const stored = async () => (await query(database, 'SELECT id FROM frozen_reports')).length;
  await api.delete(`/collections/a/shares/${plain.id}`);
  t.same([(await api.get(pathOf(plain.url))).status, await stored()], [404, 1]);
  await api.delete('/collections/a?force=true');
  t.equal(await stored(), 0);
});

t.test('a large campaign freezes whole, and one too large says so', async (t) => {
  const { api, service } = await startSimulation(t);
  const many = Array.from({ length: 250 }, (_, index) => ({ id: `d${index}`, fee: index }));
  await api.put('/collections/a', { deals: many });
  const { url } = (await api.post('/collections/a/shares', { frozen: true, showCosts: true })).body;
  t.match(textOf((await api.get(`${pathOf(url)}?dealsPage=2`)).body), /d249.*201–250 of 250/);

  await api.put('/collections/a', { videos: videoIds(20_001) });
  await t.rejects(service.services.jobs.run.freezeReport({ id: 'a', costs: false, now: START }), {
    code: 'too_large',
    message: /at most 20,000/,
  });
});

t.test('a report is not frozen while a video has never been read', async (t) => {
  const { api, youtube } = await startSimulation(t);
  youtube.setFault({ kind: 'key_invalid' });
  await api.put('/collections/a', { videos: [a] });
  t.equal(
    (await api.post('/collections/a/shares', { frozen: true })).body.code,
    'report_not_ready',
  );
  t.same((await api.get('/collections/a/shares')).body.items, []);
});
