import { readFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { apiAt, until, videoIds } from '../support/api.js';
import { startCluster } from '../support/cluster.js';
import { freshDatabase, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { BROWSER, TOKEN, pathOf, textOf } from '../dashboard/support.js';

const env = { API_TOKEN: TOKEN };
const videos = videoIds(3);
const SHARES = '/collections/a/shares';
const PARTS = ['', '/chart.json', '/report.csv', '/report.xlsx'];

async function startWithCampaign(t, options) {
  const simulation = await startSimulation(t, { env, ...options });
  await simulation.api.put('/collections/a', { name: 'Invented launch', videos });
  const statuses = (path) =>
    Promise.all(PARTS.map(async (part) => (await apiAt(simulation.url).get(path + part)).status));
  return { ...simulation, statuses };
}

testOnEachDatabase(
  'a link works until it is revoked, expires or loses its campaign',
  async (t, database) => {
    const { api, clock, statuses } = await startWithCampaign(t, { database });
    const [open, shut] = [Array(4).fill(200), Array(4).fill(404)];
    const make = async (body) => (await api.post(SHARES, body)).body;
    const revoked = await make();
    clock.time++;
    const expiring = await make({ label: 'Client', showCosts: true, expiresAt: iso(START + DAY) });
    clock.time++;
    const lasting = await make({});
    t.match(revoked.url, /^http:\/\/127\.0\.0\.1:\d+\/share\/[\w-]{43}$/);
    t.same(await statuses(pathOf(revoked.url)), open);

    const first = (await api.get(`${SHARES}?limit=2`)).body;
    t.same(
      first.items,
      [revoked, expiring].map((made) => {
        const { url, ...listed } = made;
        return listed;
      }),
    );
    t.match((await api.get(`${SHARES}?after=${first.next}`)).body, {
      items: [{ id: lasting.id }],
      next: null,
    });

    await api.put('/collections/b', { videos: [] });
    t.equal((await api.delete(`/collections/b/shares/${revoked.id}`)).body.code, 'share_not_found');
    t.equal((await api.delete(`${SHARES}/${revoked.id}`)).status, 204);
    t.same(await statuses(pathOf(revoked.url)), shut);

    t.same(await statuses(pathOf(expiring.url)), open);
    clock.time = START + DAY;
    t.same(await statuses(pathOf(expiring.url)), shut);

    await api.delete('/collections/a');
    await api.put('/collections/a', { videos });
    t.same(
      await statuses(pathOf(lasting.url)),
      shut,
      'a new campaign of the same id is not opened',
    );
  },
);

t.test('bad settings are named, and no link is made', async (t) => {
  const { api } = await startWithCampaign(t);
  for (const [body, pointer] of [
    [{ showCost: true }, '/showCost'],
    [{ showCosts: 'false' }, '/showCosts'],
    [{ expiresAt: 'tomorrow' }, '/expiresAt'],
    [{ expiresAt: iso(START) }, '/expiresAt'],
    [{ label: 'a\0' }, '/label'],
    [null, ''],
  ])
    t.has(await api.post(SHARES, body), { status: 400, body: { errors: [{ pointer }] } });
  t.equal((await api.post(SHARES, '{')).body.code, 'invalid_json');
  t.equal((await api.post(`${SHARES}?showCosts=true`)).status, 400);
  t.equal((await api.post('/collections/none/shares')).body.code, 'collection_not_found');
  t.same((await api.get(SHARES)).body.items, []);
});

t.test('a campaign has at most 100 links, and expired ones make room', async (t) => {
  const { api, clock } = await startWithCampaign(t, {
    env: { ...env, PUBLIC_URL: 'https://s.example' },
  });
  const body = { expiresAt: iso(START + DAY) };
  await Promise.all(Array.from({ length: 100 }, () => api.post(SHARES, body)));
  t.equal((await api.post(SHARES)).body.code, 'too_many_shares');
  clock.time += DAY;
  t.match((await api.post(SHARES)).body.url, /^https:\/\/s\.example\/share\//);
});

t.test('without showCosts, campaigns that differ only in money give the same bytes', async (t) => {
  const terms = [
    { id: 'x', creator: 'Ada Example', videos: [videos[0]], guaranteedViews: 1, windowDays: 1 },
    { id: 'y', creator: 'Bo Sample', videos: [videos[1]], guaranteedViews: 1e9, windowDays: 1 },
    { id: 'z', creator: 'Cy Placeholder', videos: [videos[2]], agreed: { views: 5 } },
    { id: 'booked' },
  ];
  const orders = [
    '',
    '?deals=-owed&creators=cost',
    '?deals=cpm&creators=-cpm',
    '?deals=state&q=4321',
  ];

  async function repliesFor(currency, prices, showCosts) {
    const { api, url, youtube, runUntil } = await startSimulation(t, { env });
    for (const video of videos) youtube.setVideo(video, { publishedAt: START });
    const deals = terms.map((deal, index) => ({ ...deal, ...prices[index] }));
    await api.put('/collections/a', { currency, deals });
    await api.get('/collections/a/stats');
    await runUntil(START + 2 * DAY, DAY);
    const link = pathOf((await api.post(SHARES, { showCosts })).body.url);
    const replies = [];
    for (const part of [...orders, ...PARTS.slice(1)]) {
      const { status, bytes } = await apiAt(url).get(link + part);
      t.equal(status, 200);
      const text = part.endsWith('xlsx')
        ? Object.entries(unzipSync(bytes))
            .filter(([name]) => name.startsWith('xl/'))
            .map(([, file]) => strFromU8(file))
            .join()
        : bytes.toString();
      replies.push(text.replaceAll(link, ''));
    }
    return replies;
  }

  const prices = [
    { fee: 4321, cpm: 7, cap: 98765 },
    { fee: 10, agreed: { owed: 555, note: 'Paid 555' } },
    { cpm: 3, agreed: { views: 5, owed: 77, note: 'Paid 77' } },
    { fee: 900 },
  ];
  const hidden = await repliesFor('EUR', prices, false);
  t.strictSame(hidden, await repliesFor(null, [], false));
  t.match(textOf(hidden[0]), /Bo Sample missed its guarantee/);
  t.notMatch(textOf(hidden[0]), /cost|owed|fee|cpm|settled/i);

  const shown = await repliesFor('EUR', prices, true);
  t.match(textOf(shown[0]), /€4,321\.00 fee.*Paid 555.*€555\.00 is owed/);
  t.match(shown.at(-2), /4321,7,98765/);
  t.notMatch(shown[0], /<form data-kind|\/campaigns\/|\/collections\//, 'it is still read-only');
});

t.test('a secret opens nothing else, and stays out of the store, logs and metrics', async (t) => {
  const database = await freshDatabase();
  const settings = { ...env, DATABASE_URL: database, ACCESS_LOG: 'true', LOG_LEVEL: 'trace' };
  const { api, url, logs } = await startCluster(t, settings);
  await api.put('/collections/a', { videos });
  const link = pathOf((await api.post(SHARES)).body.url);
  const secret = link.split('/').at(-1);
  const client = apiAt(url);

  for (const part of [...PARTS, '/', '/edit', '/links', 'x']) {
    const { status, headers } = await client.get(link + part, BROWSER);
    t.equal(status, PARTS.includes(part) ? 200 : part === '/' ? 302 : 404, part);
    t.has(headers, { 'referrer-policy': 'no-referrer', 'cache-control': 'no-store' });
  }
  t.equal((await client.post(link)).status, 401);
  t.equal((await apiAt(url, { token: secret }).get('/collections/a')).status, 401);

  t.notMatch((await api.get('/metrics')).body, secret);
  await until(() => logs.filter((entry) => entry.msg === 'request').length >= 13);
  t.notMatch(JSON.stringify(logs), secret);
  for (const file of [database, `${database}-wal`]) t.notOk(readFileSync(file).includes(secret));
});
