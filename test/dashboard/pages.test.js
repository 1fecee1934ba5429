import { readFileSync, readdirSync } from 'node:fs';
import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { tiktokAt } from '../networks/support.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { BROWSER, TOKEN, pathOf, textOf } from './support.js';

const read = async (api, path) => textOf((await api.get(path, BROWSER)).body);
const listedVideos = async (api, path) =>
  Array.from((await api.get(path)).body.matchAll(/watch\?v=([\w-]{11})/g), ([, id]) => id);

testOnEachDatabase(
  'the list is paged, and searched whatever the case or accents',
  async (t, database) => {
    const { api } = await startSimulation(t, { database });
    t.match(await read(api, '/'), 'Start your first campaign');
    const ids = Array.from({ length: 30 }, (_, index) => `c${index + 10}`);
    await Promise.all(
      ids.map((id) =>
        api.put(`/collections/${id}`, { videos: [], name: id === 'c39' ? 'ÉTÉ 100%' : null }),
      ),
    );
    const listed = async (path) =>
      Array.from((await api.get(path)).body.matchAll(/href="\/campaigns\/(\w+)"/g), ([, id]) => id);
    t.same(await listed('/campaigns'), ids.slice(0, 25));
    const [, next] = /href="([^"]+)" rel="next"/.exec((await api.get('/campaigns')).body);
    t.same(await listed(next.replaceAll('&amp;', '&')), ids.slice(25));
    for (const q of ['ete', 'été 100', '%'])
      t.same(await listed(`/campaigns?q=${encodeURIComponent(q)}`), ['c39']);
    t.match(await read(api, '/campaigns?q=nothing'), 'No campaign matches');
  },
);

testOnEachDatabase(
  'a campaign says how complete, how old and how sure it is',
  async (t, database) => {
    const { api, youtube, runUntil, clock } = await startSimulation(t, { database });
    const videos = videoIds(4);
    for (const id of videos)
      youtube.setVideo(id, { views: 1000, hideLikes: true, publishedAt: START });
    youtube.setVideo(videos[3], { state: 'deleted' });
    const deal = { creator: 'Ada Example', videos: [videos[0]], fee: 100, cpm: 20 };
    await api.put('/collections/a', {
      videos,
      currency: 'USD',
      deals: [{ ...deal, guaranteedViews: 1500, windowDays: 1 }],
    });
    await api.get('/collections/a/stats');
    await runUntil(START + DAY);
    clock.time += 180_000;

    for (const [tab, words] of [
      ['', '3 of 4 posts counted; 1 is unavailable; 3 hide their likes.'],
      ['', 'As of 5 Jan 2027, 12:00 UTC , 3 minutes ago'],
      ['', 'Views 3,000'],
      ['', 'Engagement rate * unknown'],
      [
        '',
        'Guaranteed views 1,000 of 1,500 66%, over the deals that have begun Guarantees met 0 of 1 1 missed',
      ],
      ['', 'not from YouTube itself'],
      ['/deals', 'Missed 1,500 by 500'],
      ['/deals', '$100.00 fee + $20.00 per 1,000 views'],
      ['/deals', 'Fee: $100.00. 1,000 views at $20.00 per 1,000: $20.00 . That comes to $120.00'],
      ['/deals', '1,000 on 5 Jan 2027, 12:00 UTC, read as the window closed'],
      ['/events', 'settled: $120.00 is owed'],
    ])
      t.match(await read(api, `/campaigns/a${tab}`), words);
    t.match(await read(api, '/'), '3,000 $120.00 Guarantee missed: 1 deal 1 post unavailable');
    t.same((await api.get('/campaigns/a/chart.json')).body.points.at(-1).impressions, 3000);
  },
);

t.test('a campaign warns from a week before its history is dropped', async (t) => {
  const { api, runUntil } = await startSimulation(t);
  await api.put('/collections/a', { videos: videoIds(1) });
  await api.get('/collections/a/stats');
  await runUntil(START + 23 * DAY - 1);
  t.notMatch(await read(api, '/campaigns/a'), 'History is expiring');
  await runUntil(START + 23 * DAY);
  t.match(await read(api, '/campaigns/a'), 'the oldest will be dropped on 3 Feb 2027');
});

t.test('a bad key shows as unknown figures, and Status gives the mend', async (t) => {
  const { api, youtube } = await startSimulation(t);
  youtube.setFault({ kind: 'key_invalid' });
  await api.put('/collections/a', { videos: videoIds(2) });
  await api.get('/collections/a/stats');
  t.match(await read(api, '/campaigns/a'), /Views unknown.*0 of 2 posts counted/);
  const status = await read(api, '/service');
  t.match(status, /Put a valid key .* in YOUTUBE_API_KEY/);
  t.match(status, /1 of 10,000 used/);
  t.match(status, 'Readings are kept for 30 days');
});

t.test('5,000 videos are sorted as a whole and sent a page at a time', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const videos = videoIds(5000);
  videos.forEach((id, views) => youtube.setVideo(id, { views, hideViews: views === 0 }));
  await api.put('/collections/a', { videos });
  await runUntil(START + 60_000);
  const page = (query) => listedVideos(api, `/campaigns/a/posts?${query}`);
  t.same(await page(''), videos.slice(-50).reverse());
  t.same(await page('videos=views&videosPage=2'), videos.slice(51, 101));
  for (const order of ['views', '-views'])
    t.equal((await page(`videos=${order}&videosPage=999`)).at(-1), videos[0], 'unknown is last');
  t.same(await page(`q=${videos[77]}&utm_source=mail`), [videos[77]]);
  t.equal((await page('all=true')).length, 5000);
});

t.test('pages have a strict policy, and the API has neither it nor them', async (t) => {
  const { api } = await startSimulation(t);
  for (const [path, status] of [
    ['/', 200],
    ['/campaigns/none', 404],
    ['/campaigns/a%00', 400],
    ['/assets/none.js', 404],
  ]) {
    const reply = await api.get(path, BROWSER);
    t.equal(reply.status, status, path);
    if (!path.startsWith('/assets'))
      t.match(reply.headers['content-security-policy'], /^default-src 'none'; script-src 'self';/);
  }
  const { body, headers } = await api.get('/openapi.json');
  t.notOk(headers['content-security-policy']);
  t.notMatch((await api.get('/docs')).headers['content-security-policy'], 'upgrade-insecure');
  t.ok(body.paths['/collections/{id}/shares'].post);
  t.same(
    Object.keys(body.paths).filter((path) => /^\/($|campaigns|share|sign|assets)/.test(path)),
    [],
  );
});

t.test('templates leave unescaped only what another template made', async (t) => {
  const folder = new URL('../../src/dashboard/templates/', import.meta.url);
  for (const name of readdirSync(folder))
    t.notMatch(readFileSync(new URL(name, folder), 'utf8'), /<%~(?! include\(| it\.body %>)/, name);
});

t.test("a large campaign's page shows the same rows in its own order as in a search", async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const videos = videoIds(130);
  videos.forEach((id, index) =>
    youtube.setVideo(id, { views: (index * 37) % 101, hideViews: index === 5 }),
  );
  const deals = videos
    .slice(10)
    .map((id, index) => ({ creator: `Creator ${index % 70}`, videos: [id], fee: index }));
  await api.put('/collections/a', { videos, deals });
  await runUntil(START + 60_000);
  const rows = async (path) =>
    (await api.get(`/campaigns/a/${path}`)).body.match(/<tbody>.*?<\/tbody>/gs).join('');
  for (const tab of ['deals', 'posts', 'creators']) {
    for (const pages of ['', 'dealsPage=2&videosPage=3&creatorsPage=9'])
      t.equal(await rows(`${tab}?${pages}`), await rows(`${tab}?${pages}&q=+`), `${tab} ${pages}`);
  }
});

t.test(
  'every page links YouTube’s terms and Google’s policy, and loads nothing from afar',
  async (t) => {
    const { api } = await startSimulation(t, { env: { API_TOKEN: TOKEN } });
    await api.put('/collections/a', { videos: videoIds(1) });
    const link = pathOf((await api.post('/collections/a/shares')).body.url);
    for (const path of ['/', '/campaigns/a', '/campaigns/none', '/sign-in', link]) {
      const { body } = await api.get(path, BROWSER);
      t.match(body, /youtube\.com\/t\/terms.*policies\.google\.com\/privacy/s, path);
      t.notMatch(body, /<(?:link|script|img)[^>]*="(?:https?:)?\/\//, path);
    }
    const { body: css } = await api.get('/assets/font/wght.css');
    const [, file] = /url\(\.(\/files\/inter-latin-wght[^)]+)\)/.exec(css);
    t.match((await api.get(`/assets/font${file}`)).headers['content-type'], 'font/woff2');
  },
);

testOnEachDatabase(
  'Home adds up the current campaigns, and never two currencies',
  async (t, database) => {
    const { api, youtube, runUntil } = await startSimulation(t, { database });
    const videos = videoIds(4);
    for (const [place, id] of videos.entries())
      youtube.setVideo(id, { views: 10 ** (place + 1), publishedAt: START });
    const instalments = [{ on: 'booking', percent: 50 }];
    const campaigns = [
      { client: 'Acme', currency: 'USD', markup: 10 },
      { client: 'Bolt', currency: 'USD' },
      { client: 'Acme', currency: 'EUR', markup: 50 },
      { client: 'Acme', currency: 'USD', archived: true },
    ];
    for (const [place, details] of campaigns.entries()) {
      const deal = { videos: [videos[place]], fee: 100 * (place + 1), instalments };
      await api.put(`/collections/c${place}`, { ...details, deals: [deal] });
      await api.get(`/collections/c${place}/stats`);
    }
    const totals = async (query) => {
      const { body } = await api.get(`/${query}`, BROWSER);
      return textOf(/<dl id="totals".*?<\/dl>/s.exec(body)[0].replaceAll('&nbsp;*', '')).trim();
    };
    t.equal(
      await totals(''),
      'Views 1,110 3 posts in 3 current campaigns Cost €300.00 1 deal $300.00 2 deals ' +
        'Billed to clients €450.00 €150.00 margin $110.00 $10.00 margin, not for every deal ' +
        'Due by 31 Jan 2027 €150.00 1 bill $350.00 3 bills',
      'what an archived campaign owes is still due',
    );
    t.match(
      await totals('?client=bolt'),
      /^Views 100 1 post in 1 current campaign Cost \$200.00 1 deal Due/,
    );
    await api.patch(
      '/collections/c1/deals/' + (await api.get('/collections/c1')).body.deals[0].id,
      { fee: 250 },
    );
    t.match(await totals(''), '$350.00 2 deals');

    await api.patch(
      '/collections/c1/deals/' + (await api.get('/collections/c1')).body.deals[0].id,
      { cpm: 10 },
    );
    t.match(await totals(''), /^Views 1,110 .* \$351.00 2 deals/);
    youtube.setVideo(videos[1], { views: 5000, publishedAt: START });
    await runUntil(START + DAY / 24);
    t.match(await totals(''), /^Views 6,010 .* \$400.00 2 deals/, 'a reading, with no edit');
  },
);

t.test('an old entered count neither backdates a campaign nor draws its chart', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const [video, tiktok] = [videoIds(1)[0], tiktokAt(START - DAY)];
  youtube.setVideo(video, { views: 9000, publishedAt: START });
  await api.put('/collections/a', { videos: [video, tiktok] });
  await api.post('/readings', { readings: [{ video: tiktok, at: 'now', views: 50 }] });
  await runUntil(START + 50 * DAY, DAY);
  t.match(
    await read(api, '/campaigns/a'),
    /As of 23 Feb 2027.* TikTok’s counts go back to 4 Jan 2027/,
  );
  const { points } = (await api.get('/campaigns/a/chart.json')).body;
  t.same([...new Set(points.map(({ impressions }) => impressions))], [9050]);
  t.ok(points.length >= 29);
});

t.test('a post that comes back after retention does not shorten the chart', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const videos = videoIds(2);
  for (const id of videos) youtube.setVideo(id, { views: 100, publishedAt: START });
  await api.put('/collections/a', { videos });
  await runUntil(START + 3 * DAY, DAY);
  youtube.setVideo(videos[0], { state: 'private' });
  await runUntil(START + 45 * DAY, DAY);
  youtube.setVideo(videos[0], { state: 'public', views: 100, publishedAt: START });
  await runUntil(START + 47 * DAY, DAY);
  const { points } = (await api.get('/campaigns/a/chart.json')).body;
  t.equal(points.at(-1).impressions, 200);
  t.ok(points.at(0).at < iso(START + 20 * DAY), points.at(0).at);
});
