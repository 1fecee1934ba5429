// A live report is sorted and searched in SQL, and a final one from its stored rows. They must agree.
import { DAY } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { pathOf, textOf } from './support.js';

const ORDERS = {
  videos: 'title published views likes comments rate day7',
  creators: 'creator videos views engagements rate cost cpm',
  deals: 'creator state progress views owed cpm',
};
const NAMES = ['Łucja', 'ada', 'Émile 10', 'Émile 9', 'Bo', 'ADA', 'zed', '50%_off'];

/** The first cell of each row of a page's tables. */
const rowsOf = (html) =>
  [...html.matchAll(/<th scope="row"[^>]*>(.*?)<\/th>/gs)].map(([, cell]) => textOf(cell).trim());

testOnEachDatabase('live and final reports list their rows alike', async (t, database) => {
  const { api, youtube, runUntil } = await startSimulation(t, { database });
  const videos = videoIds(12);
  for (const [n, id] of videos.entries()) {
    youtube.setVideo(id, {
      title: `${NAMES[(n * 3) % 8]} part ${n}`,
      channelId: `UC${n % 3}`,
      publishedAt: START - ((n * 5) % 7) * 1000,
      views: ((n * 7) % 5) * 1000,
      hideLikes: n === 4,
      hideViews: n === 5,
    });
  }
  const deals = NAMES.map((creator, n) => ({
    creator,
    videos: n === 6 ? [] : [videos[n]],
    fee: (n * 370.5) % 1000,
    cpm: n % 2 ? 10 : undefined,
    guaranteedViews: n % 3 ? 1500 * n : undefined,
    windowDays: n % 2 ? 1 : 30,
  }));
  await api.put('/collections/c', { currency: 'EUR', videos, deals });
  await api.get('/collections/c/stats');
  await runUntil(START + 7 * DAY, DAY);

  const share = async (frozen) =>
    pathOf((await api.post('/collections/c/shares', { frozen, showCosts: true })).body.url);
  const [live, final] = [await share(false), await share(true)];
  const rows = async (link, query) => rowsOf((await api.get(`${link}?${query}`)).body);
  const seen = new Set();
  const sorts = Object.entries(ORDERS).flatMap(([table, orders]) =>
    orders.split(' ').flatMap((order) => [`${table}=${order}`, `${table}=-${order}`]),
  );
  const searches = ['lucja', 'EMILE+9', 'ada', '%25', '_', videos[3], 'nothing'].map(
    (q) => `q=${q}`,
  );
  for (const query of [...sorts, ...searches]) {
    const listed = await rows(live, query);
    t.strictSame(listed, await rows(final, query), query);
    seen.add(listed.join());
  }
  t.ok(seen.size > sorts.length * 0.8, `${seen.size} different lists`);
  t.match(
    (await rows(live, 'creators=creator')).join('|'),
    /Bo.*?\|Émile 9.*?\|Émile 10.*?\|Łucja.*?\|zed/,
  );
});
