// What a share link's report opens with, and what it never gives away.
import { strFromU8, unzipSync } from 'fflate';
import t from 'tap';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { pathOf, textOf } from '../dashboard/support.js';
import { tiktokAt } from '../networks/support.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const videos = videoIds(3);
const tiktok = tiktokAt(START - HOUR);
const PNG = `data:image/png;base64,${Buffer.from('\x89PNG an invented image', 'latin1').toString('base64')}`;

async function startSharing(t, campaign, database) {
  const sim = await startSimulation(t, { database });
  for (const [place, id] of videos.entries())
    sim.youtube.setVideo(id, {
      title: `Post ${place}`,
      views: 1000 * (place + 1),
      publishedAt: START,
    });
  await sim.api.put('/collections/c', { name: 'Spring', currency: 'EUR', ...campaign });
  await sim.api.get('/collections/c/stats');
  const share = (body) => sim.api.post('/collections/c/shares', body);
  const link = async (body) => pathOf((await share(body)).body.url);
  const read = async (path) => textOf((await sim.api.get(path)).body);
  return { ...sim, share, link, read };
}

testOnEachDatabase(
  'campaigns that bill alike give the same bytes, whatever their creators cost',
  async (t, database) => {
    const delivery = [
      {
        id: 'x',
        creator: 'Ada Example',
        videos: [videos[0]],
        windowDays: 1,
        orders: 4,
        revenue: 3000,
      },
      { id: 'y', creator: 'Bo Sample', videos: [videos[1]], guaranteedViews: 1e6, windowDays: 1 },
      { id: 'z', creator: 'Cy Placeholder', videos: [videos[2], tiktok], windowDays: 9 },
      { id: 'booked', creator: 'Di Madeup' },
    ];
    async function repliesFor(markup, prices, own) {
      const deals = delivery.map((deal, place) => ({ ...deal, ...prices[place] }));
      const { api, runUntil, link } = await startSharing(
        t,
        { markup, budget: markup + 5000, deals },
        own,
      );
      await api.post('/readings', { readings: [{ video: tiktok, at: iso(START), views: 500 }] });
      await runUntil(START + 2 * DAY, DAY);
      const replies = [];
      for (const frozen of [false, true]) {
        const path = await link({ showPrices: true, showSales: true, frozen });
        for (const part of [
          '',
          '?deals=-owed&creators=cpm',
          '/chart.json',
          '/report.csv',
          '/report.xlsx',
        ]) {
          const { bytes } = await api.get(path + part);
          const files = part.endsWith('xlsx') && Object.entries(unzipSync(bytes));
          const text = files
            ? files
                .flatMap(([name, file]) => (name.startsWith('xl/') ? strFromU8(file) : []))
                .join()
            : bytes.toString();
          replies.push(text.replaceAll(path, ''));
        }
      }
      return replies;
    }

    const marked = await repliesFor(
      25,
      [
        { fee: 780, cpm: 20, cap: 900 },
        { fee: 1700, extras: [{ label: 'Usage', amount: 300 }] },
        { fee: 400 },
        { fee: 80 },
      ],
      database,
    );
    const fixed = await repliesFor(null, [
      { fee: 7777, clientPrice: 1000 },
      { cpm: 1, clientPrice: 2500 },
      { clientPrice: 500 },
      { fee: 1, clientPrice: 100 },
    ]);
    t.strictSame(marked, fixed);
    const page = textOf(marked[0]);
    t.match(page, 'Cost * €4,000.00 + €100.00 booked CPM to date * €615.38');
    t.match(page, /CPA \* €250.00 .* ROAS \* 3.00×/);
    t.notMatch(page + marked[3], /\b(?:fee|owed|cap|markup|margin|usage|settled|budget)\b/i);
    t.match(marked[3], 'Billed');
  },
);

t.test('no other reader learns the client’s price', async (t) => {
  const deals = [
    { id: 'x', creator: 'Ada Example', videos: [videos[0]], fee: 1000 },
    { id: 'y', creator: 'Bo Sample', videos: [videos[1]], fee: 1000, clientPrice: 4321 },
  ];
  const { api, link, share, read } = await startSharing(t, { markup: 37.7, deals });
  const paths = ['/collections/c/report.csv?costs=false'];
  for (const settings of [{}, { showCosts: true }, { showCosts: true, frozen: true }]) {
    const path = await link(settings);
    paths.push(path, `${path}/report.csv`);
  }
  for (const id of ['x', 'y'])
    paths.push(pathOf((await api.post(`/collections/c/deals/${id}/shares`)).body.url));
  for (const path of paths)
    t.notMatch(await read(path), /1,?377|4,?321|37\.7|billed|margin|markup/i, path);
  t.match(await read('/campaigns/c'), /Billed to the client €5,698.00 Margin .* €3,698.00/);
  t.match(
    await read('/campaigns/c/deals/x/statement'),
    'billed €1,377.00 so far, with the campaign’s markup of 37.7%',
  );

  const both = await share({ showCosts: true, showPrices: true });
  t.has(both, { status: 400, body: { errors: [{ pointer: '/showPrices' }] } });
});

t.test('a deal with no price for the client shows no cost, and never its fee', async (t) => {
  const deals = [{ id: 'x', creator: 'Ada Example', videos: [videos[0]], fee: 7777 }];
  const { api, link, read } = await startSharing(t, { deals });
  const path = await link({ showPrices: true });
  t.notMatch((await read(path)) + (await read(`${path}/report.csv`)), /7,?777/);
  t.notMatch(await read(path), /Cost|CPM/);
  await api.put('/collections/c/deals/later', { fee: 5, clientPrice: 500 });
  t.notMatch(await read(path), /Cost|€0/);
  await api.put('/collections/c/deals/y', { videos: [videos[1]], fee: 5, clientPrice: 60 });
  t.match(
    await read(path),
    'Cost * €60.00 not known for every deal + €500.00 booked CPM to date * €30.00',
  );
});

t.test('it opens with results, the best posts, the networks and the plan', async (t) => {
  const deals = [
    {
      creator: 'Ada Example',
      videos: [videos[0], videos[2]],
      guaranteedViews: 3000,
      expectedVideos: 3,
    },
    { creator: 'Bo Sample', videos: [videos[1], tiktok], guaranteedViews: 7000 },
  ];
  const { api, link, read } = await startSharing(t, { deals });
  await api.post('/readings', { readings: [{ video: tiktok, at: iso(START), views: 2500 }] });
  t.match(
    await read(await link()),
    new RegExp(
      [
        'Views 8,500 across 4 posts',
        'Best posts Post 2 Ada Example 3,000 views.* TikTok post Bo Sample · TikTok 2,500 views Post 1 ',
        'Views by network YouTube 6,000 views 3 posts.* TikTok 2,500 views 1 post',
        'Against the plan Delivered 4 of 5 Guaranteed views 8,500 of 10,000 85%, .* met 1 of 2 1 not decided',
      ].join('.*'),
    ),
  );
});

t.test('it leaves out what has no figure', async (t) => {
  const deals = [{ creator: 'Ada Example', cpm: 5, guaranteedViews: 100 }];
  const { api, youtube, link, read } = await startSharing(t, { deals });
  const path = await link({ showCosts: true, showSales: true });
  t.match(await read(path), 'No post is out yet');
  t.notMatch(await read(path), /unknown|Best posts|Posts|Sales|Events|Views over time/);

  const [old] = videoIds(5).slice(4);
  youtube.setVideo(old, { views: 50, hideLikes: true, publishedAt: START - 400 * DAY });
  await api.patch('/collections/c/deals/ada-example', { videos: [old] });
  await api.post('/collections/c/videos', { videos: [tiktok] });
  await api.get('/collections/c/stats');
  const page = await read(path);
  t.match(page, 'Views 50');
  t.notMatch(page, /unknown|hidden|pending|Engagement rate|Likes|Day 7|Day 30|Cost|CPM/);
});

testOnEachDatabase(
  'a live report follows the name, logo and note, and a final one keeps them',
  async (t, database) => {
    const { api, share } = await startSharing(t, { videos }, database);
    const html = async ({ url }) => (await api.get(pathOf(url))).body;
    await api.patch('/brand', { name: 'North <b>wind', logo: PNG });
    const live = (await share({ note: 'Week <i>one' })).body;
    const final = (await share({ note: 'The end', frozen: true })).body;
    t.match(
      await html(live),
      new RegExp(
        `<img src="data:image/png;base64,iVBOR.*North &lt;b&gt;wind.*Week &lt;i&gt;one`,
        's',
      ),
    );
    const asMade = await html(final);

    t.strictSame((await api.patch('/brand', { name: 'Renamed' })).body, {
      name: 'Renamed',
      logo: PNG,
    });
    await api.patch('/brand', { logo: null });
    const changeNote = ({ id }) => api.patch(`/collections/c/shares/${id}`, { note: 'Week two' });
    t.equal((await changeNote(live)).body.note, 'Week two');
    t.equal((await changeNote(final)).body.code, 'share_fixed');
    t.match(textOf(await html(live)), /Renamed .*Week two/);
    t.notMatch(await html(live), '<img');
    t.equal(await html(final), asMade);
    t.notMatch(JSON.stringify((await api.get('/audit')).body), 'base64');
  },
);

t.test('a logo is an image, whatever its address says', async (t) => {
  const { api } = await startSimulation(t);
  const logoOf = (type, text) => `data:${type};base64,${Buffer.from(text).toString('base64')}`;
  const svg =
    '\ufeff<?xml version="1.0"?>\r\n<!-- drawn -->\r\n<svg xmlns="http://www.w3.org/2000/svg"/>';
  t.equal(
    (await api.patch('/brand', { logo: logoOf('', svg) })).body.logo,
    logoOf('image/svg+xml', svg),
  );
  for (const [logo, reason] of [
    ['https://example.com/logo.png', /data URL/],
    ['data:image/png;base64,"><script>', /data URL/],
    [logoOf('image/png', '%PDF-1.7'), /PNG, JPEG/],
    [logoOf('image/svg+xml', '<html><svg></svg></html>'), /PNG, JPEG/],
    [logoOf('image/svg+xml', svg.padEnd(300_001)), /at most 300 kB/],
  ])
    t.match((await api.patch('/brand', { logo })).body.errors, [{ pointer: '/logo', reason }]);
  t.equal((await api.get('/brand')).body.logo, logoOf('image/svg+xml', svg));
});

t.test('a final report is refused overdue figures, if it is asked to be', async (t) => {
  const { youtube, runUntil, share, link, read } = await startSharing(t, { videos });
  const fresh = { frozen: true, requireFresh: true };
  t.equal((await share(fresh)).status, 201);
  youtube.setFault({ kind: 'key_invalid' });
  await runUntil(START + DAY, 6 * HOUR);
  t.match((await share(fresh)).body, {
    code: 'figures_overdue',
    detail: /from 4 Jan 2027, 12:00 UTC/,
  });
  t.equal((await share({ requireFresh: true })).status, 201, 'a live report mends by itself');
  t.match(await read(await link({ frozen: true })), 'May be out of date');
});

t.test('the team sees what a link shows, and no other campaign’s', async (t) => {
  const deals = [{ videos: [videos[0]], fee: 7777, clientPrice: 9000 }];
  const { api, share, read } = await startSharing(t, { deals });
  await api.put('/collections/other', { videos: [] });
  const { id, url } = (await share({ showPrices: true })).body;
  const own = `/campaigns/c/links/${id}`;
  const report = async (path) => (await read(path)).replace(/.*Campaign report/, '');
  t.equal(await report(own), await report(pathOf(url)));
  t.equal(await read(`${own}/report.csv`), await read(`${pathOf(url)}/report.csv`));
  t.equal((await api.get(`/campaigns/other/links/${id}`)).status, 404);
});

t.test('the plan keeps what an ended deal lacks, and counts only what was public', async (t) => {
  const [never] = videoIds(5).slice(4);
  const deals = [
    { videos: [videos[0]], expectedVideos: 5, ended: true },
    { expectedVideos: 3, ended: true },
    { ended: true },
    { videos: [videos[1]], guaranteedViews: 1000 },
    { guaranteedViews: 99_000 },
  ];
  const { api, youtube, link, read } = await startSharing(t, { deals });
  youtube.setVideo(never, { state: 'deleted' });
  await api.put('/collections/c/deals/never', { videos: [never] });
  t.match(await read(await link()), 'Delivered 2 of 12 Guaranteed views 2,000 of 1,000 200%');
});

t.test('a margin is only that so far while creators can earn more', async (t) => {
  const deal = {
    id: 'x',
    videos: [videos[0]],
    feePerVideo: 100,
    expectedVideos: 2,
    clientPrice: 800,
  };
  const { api, read } = await startSharing(t, { deals: [deal] });
  t.match(await read('/campaigns/c'), /Margin so far .* €700.00/);
  t.match(await read('/'), '€700.00 margin so far');
  await api.patch('/collections/c/deals/x', { videos: videos.slice(0, 2) });
  for (const path of ['/campaigns/c', '/']) {
    t.match(await read(path), '€600.00');
    t.notMatch(await read(path), /margin so far/i);
  }
});
