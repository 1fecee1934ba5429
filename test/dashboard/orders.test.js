// Live tables are sorted and searched in SQL, and a final report's from its stored rows.
import { DAY } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { pathOf, textOf } from './support.js';

const POST_ORDERS = 'title published views likes comments rate day7';
const TEAM_ORDERS = {
  creators: {
    videos: (row) => row.videos.total,
    views: (row) => row.impressions,
    engagements: (row) => row.engagements,
    rate: (row) => row.engagementRate,
    cost: (row) => row.cost.total,
    cpm: (row) => row.cost.cpm,
  },
  deals: {
    state: (deal) => deal.state,
    progress: ({ views, guaranteedViews }) =>
      views === null || !guaranteedViews ? null : views / guaranteedViews,
    views: (deal) => deal.views,
    owed: (deal) => deal.owed,
    billed: (deal) => deal.billed,
    cpm: (deal) => deal.effectiveCpm,
  },
};

const inBothDirections = (orders) => orders.flatMap((order) => [order, `-${order}`]);

/** Unknown comes last in both directions. */
function sortedBy(items, valueOf, descending) {
  const known = items.filter((item) => valueOf(item) !== null);
  const compare = (a, b) => Number(valueOf(a) > valueOf(b)) - Number(valueOf(a) < valueOf(b));
  known.sort((a, b) => (descending ? compare(b, a) : compare(a, b)));
  return [...new Set([...known, ...items])];
}

const NAMES = ['Łucja', 'ada', 'Émile 10', 'Émile 9', 'Bo', 'ADA', 'zed', '50%_off'];

/** The first cell of each row of a page's tables. */
const rowsOf = (html) =>
  [...html.matchAll(/<th scope="row"[^>]*>(.*?)<\/th>/gs)].map(([, cell]) => textOf(cell).trim());

testOnEachDatabase(
  'tables are in the order of their figures, live or final',
  async (t, database) => {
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
      clientPrice: n % 3 ? (n * 410) % 1000 : undefined,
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
    const rows = async (path) => rowsOf((await api.get(path)).body);
    const seen = new Set();
    for (const order of inBothDirections(POST_ORDERS.split(' '))) {
      const listed = await rows(`${live}?videos=${order}`);
      t.strictSame(listed, await rows(`${final}?videos=${order}`), order);
      seen.add(listed.join());
    }
    t.ok(seen.size > 10, `${seen.size} different lists`);

    for (const [table, orders] of Object.entries(TEAM_ORDERS)) {
      const { items } = (await api.get(`/collections/c/${table}`)).body;
      for (const order of inBothDirections(Object.keys(orders))) {
        const expected = sortedBy(items, orders[order.replace('-', '')], order.startsWith('-'));
        const listed = await rows(`/campaigns/c/${table}?${table}=${order}`);
        t.strictSame(
          listed.map((cell, place) => cell.slice(0, expected[place].creator.length)),
          expected.map(({ creator }) => creator),
          `${table}=${order}`,
        );
      }
    }
    t.match(
      (await rows('/campaigns/c/creators?creators=creator')).join('|'),
      /Bo.*?\|Émile 9.*?\|Émile 10.*?\|Łucja.*?\|zed/,
    );
    for (const [q, found] of [
      ['lucja', ['Łucja']],
      ['EMILE+9', ['Émile 9']],
      ['ada', ['ada', 'ADA']],
      ['%25', ['50%_off']],
      ['_', ['50%_off']],
      [videos[3], ['Émile 9']],
      ['nothing', []],
    ]) {
      const listed = await rows(`/campaigns/c/deals?q=${q}`);
      t.strictSame(
        listed.map((cell, place) => cell.slice(0, found[place]?.length)),
        found,
        q,
      );
    }
  },
);
