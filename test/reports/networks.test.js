import t from 'tap';
import { withDatabase } from '../../src/app/prepare-store.js';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { addToken } from '../access/support.js';
import { pathOf, textOf } from '../dashboard/support.js';
import { REEL, TIKTOK, VIDEO, WEEK, startCampaign, tiktokAt } from '../networks/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';

const CSV = { 'content-type': 'text/csv' };
const OWN = 'bundle0003A';
const LONE = tiktokAt(START, 2);
const shared = [
  { format: 'video', counted: true, share: 60 },
  { format: 'reel', counted: true, label: 'Teaser; "cut", short', video: REEL, share: 25 },
  { format: 'tiktok', count: 1, counted: false, share: 10 },
  { format: 'other', label: 'Story', deliveredAt: '2027-01-04T00:00:00.000Z', share: 5 },
];

/** A bundle of 10,000, a video of 2,000 and a TikTok of 300. */
async function startMixed(t, options) {
  const sim = await startCampaign(
    t,
    [
      {
        creator: 'Ada Example',
        videos: [VIDEO, REEL, TIKTOK],
        fee: 10_000,
        guaranteedViews: 1000,
        instagram: 'ada.example',
        deliverables: shared,
      },
      { creator: 'Bo Sample', videos: [OWN], fee: 2000 },
      { creator: 'Cy Placeholder', videos: [LONE], fee: 300 },
    ],
    options,
  );
  sim.youtube.setVideo(OWN, { publishedAt: START, views: 60_000, likes: 0, comments: 0 });
  await sim.pass(HOUR);
  await sim.pass(2 * DAY, DAY);
  const { headers } = await addToken(sim, 'Di Madeup', 'editor');
  await sim.enter(REEL, 50_000, { likes: 40, headers });
  await sim.enter(TIKTOK, 200_000, { headers });
  await sim.enter(LONE, 60_000, { headers });
  return sim;
}

testOnEachDatabase('each network has its own totals and CPM', async (t, database) => {
  const sim = await startMixed(t, { database });
  t.has(await sim.stats(), {
    impressions: 470_000,
    cost: { total: 12_300, unsplit: 500 },
    networks: {
      youtube: {
        impressions: 160_000,
        engagements: 1000,
        videos: { total: 2 },
        cost: { total: 8000, cpm: 50 },
      },
      instagram: {
        impressions: 50_000,
        engagements: 40,
        entered: 1,
        cost: { total: 2500, cpm: 50 },
      },
      tiktok: { impressions: 260_000, engagements: null, cost: { total: 1300, cpm: 5 } },
    },
  });

  // Without shares, no part of the bundle is put down to any network.
  await sim.patch({ deliverables: shared.map(({ share, ...rest }) => rest) });
  const { cost, networks } = await sim.stats();
  t.has(cost, { total: 12_300, unsplit: 10_000 });
  t.same(networks.youtube.cost, { total: 2000, cpm: 2000 / 60 });
  t.same(networks.instagram.cost, { total: null, cpm: null });
  t.same(networks.tiktok.cost, { total: 300, cpm: 5 });
});

t.test('a campaign on YouTube alone names no networks', async (t) => {
  const sim = await startCampaign(t, [{ videos: [VIDEO], fee: 5 }]);
  const { networks, cost } = await sim.stats();
  t.same([networks, cost.unsplit], [undefined, undefined]);
});

t.test('history and the chart are given for each network', async (t) => {
  const { api } = await startMixed(t);
  const history = await api.get('/collections/c/history?network=tiktok');
  t.has(history.body.items.at(-1), { impressions: 260_000, counted: 2 });
  const { points, networks } = (await api.get('/campaigns/c/chart.json')).body;
  t.has(points.at(-1), { impressions: 470_000, counted: 5 });
  t.same(
    networks.map(({ label, impressions }) => [label, impressions.at(-1)]),
    [
      ['YouTube', 160_000],
      ['Instagram', 50_000],
      ['TikTok', 260_000],
    ],
  );
});

t.test('an export says what was entered, and imports back unchanged', async (t) => {
  const { api } = await startMixed(t);
  const { body: csv } = await api.get('/collections/c/report.csv');
  t.match(csv, /TikTok,[^,]*Di Madeup[^,]*,2027-01-06/);
  t.match(csv, 'includes paid views');
  const before = (await api.get('/collections/c')).body;
  const xlsx = (await api.get('/collections/c/report.xlsx')).bytes;
  for (const [id, file, headers] of [
    ['d', csv, CSV],
    ['e', xlsx],
    ['c', csv, CSV],
    ['c', (await api.get('/collections/c/report.csv?costs=false')).body, CSV],
  ]) {
    t.match(await api.put(`/collections/${id}`, file, headers), { status: /20[01]/ }, id);
    t.same((await api.get(`/collections/${id}`)).body.deals, before.deals, id);
  }
});

t.test('a client sees deliverables and entries, but no names, handles or shares', async (t) => {
  const sim = await startMixed(t);
  for (const frozen of [false, true]) {
    const path = pathOf((await sim.api.post('/collections/c/shares', { frozen })).body.url);
    const page = (await sim.api.get(path)).body;
    const csv = (await sim.api.get(`${path}/report.csv`)).body;
    t.match(
      textOf(page),
      /Views by network.*TikTok.*260,000.*Story ?: delivered.*entered by hand on 6 Jan 2027/,
    );
    t.match(csv, 'video counted; reel');
    for (const secret of ['Di Madeup', 'ada.example', '60%', '2,500', '2500'])
      t.notMatch(page + csv, secret);
  }
});

t.test('a sheet’s rows on three networks are one deal', async (t) => {
  const sim = await startCampaign(t, []);
  const first = `Deal ID,Creator,Platform,Link,Fee\nD1,Ada Example,YouTube,https://youtu.be/${VIDEO},"$4,000"\n`;
  const sheet = `${first}D1,Ada Example,Instagram,https://www.instagram.com/reel/${REEL.slice(10)}/,"$1,500"
D1,Ada Example,TikTok,https://www.tiktok.com/@ada/video/${TIKTOK.slice(7)},"$1,200"\n,Total,,,"$6,700"`;
  const put = (id, text, answers = '') =>
    sim.api.put(`/collections/${id}?repeated=sum${answers}`, text, CSV);
  t.equal((await put('d', sheet)).status, 201);
  t.has((await sim.api.get('/collections/d')).body.deals, [
    { fee: 6700, videos: [VIDEO, REEL, TIKTOK] },
  ]);

  // As an earlier release stored it, having left the other rows out.
  await put('e', first);
  await withDatabase(sim.database, (db) => db.run(`UPDATE collections SET choices = '{}'`));
  t.has(await put('e', sheet), { status: 400, body: { warnings: [{ code: 'other_networks' }] } });
  t.equal((await put('e', sheet, '&accept=other_networks')).status, 200);
  t.equal((await put('e', sheet)).status, 200);

  const story = `${first}D1,Ada Example,Instagram,https://www.instagram.com/stories/ada/3990000000000000001/,$500`;
  t.has((await put('f', story)).body.deals, [
    { deliverables: [{}, { format: 'other', label: 'Story' }] },
  ]);
});

t.test(
  'a row whose Reel is still to come is part of its deal, which may say what it awaits',
  async (t) => {
    const { api } = await startCampaign(t, []);
    const sheetWith = (awaited) => `Deal ID,Platform,Link,Fee,Agreed deliverables
z,YouTube,https://youtu.be/${VIDEO},$4000,${awaited}
z,Instagram,TBD,$2700,${awaited}`;
    const put = (text, answer = '') => api.put(`/collections/d?repeated=sum${answer}`, text, CSV);
    const podcast = `${sheetWith('video; reel')}\ny,Podcast,,$900,2 reads`;
    t.has((await put(podcast, '&dryRun=true')).body.import.skipped, [
      { row: 4, code: 'not_youtube' },
    ]);
    t.has((await put(sheetWith(''), '&dryRun=true')).body.deals, [{ fee: 6700 }]);
    t.has((await put(sheetWith('video; reel'))).body.deals, [
      { fee: 6700, deliverables: [{ format: 'video' }, { format: 'reel' }] },
    ]);
  },
);

t.test('counts can be entered from a sheet', async (t) => {
  const sim = await startCampaign(t, [{ videos: [TIKTOK], cpm: 10 }]);
  await sim.pass(WEEK + HOUR);
  const sheet = `Link,Date,Views\nhttps://www.tiktok.com/@ada/video/${TIKTOK.slice(7)},${iso(START + WEEK + HOUR)},"12,000"`;
  t.has((await sim.api.post('/readings', sheet, CSV)).body, { imported: 1 });
  t.has(await sim.deal(), { state: 'settled', owed: 120 });
});
