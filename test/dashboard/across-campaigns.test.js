import t from 'tap';
import { creatorIdFor } from '../../src/creators/creator.js';
import { DAY, HOUR } from '../../src/platform/time.js';
import { MANY_CREATORS } from '../../src/reports/search-queries.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { BROWSER, textOf } from './support.js';

const [a, b, c, d, e] = videoIds(5);
const linksIn = (html, pattern) =>
  [...html.matchAll(new RegExp(`<th scope="row">\\s*<a [^>]*href="${pattern}"`, 'g'))].map(
    ([, id]) => id,
  );
const hrefOf = (html, text) =>
  new RegExp(`href="([^"]*)"[^>]*>${text}`).exec(html)?.[1].replaceAll('&amp;', '&');

/** Zoë has settled deals in two currencies and a running one. Bo's video is gone, and Cy is overdue. */
async function startAgency(t, database) {
  const service = await startSimulation(t, { database });
  const { api, youtube, runUntil } = service;
  for (const [id, views] of [
    [a, 100_000],
    [b, 5000],
    [c, 50_000],
    [d, 900_000],
    [e, 7],
  ])
    youtube.setVideo(id, {
      publishedAt: START - HOUR,
      views,
      channelTitle: id === e ? 'Kettle Reviews' : 'Other',
    });
  const zoe = (video, terms) => ({
    id: 'zoe',
    creator: 'Zoë Sample',
    videos: [video],
    windowDays: 1,
    ...terms,
  });
  const cy = { id: 'cy', creator: 'Cy Placeholder', ended: true, agreed: { owed: 40 }, netDays: 0 };
  const bo = { id: 'bo', creator: 'Bo Example', videos: [b], fee: 10 };
  await api.put('/collections/spring', {
    client: 'Acme',
    currency: 'USD',
    deals: [bo, zoe(a, { fee: 2000, guaranteedViews: 80_000 })],
  });
  await api.put('/collections/summer', {
    client: 'Moon',
    currency: 'EUR',
    deals: [zoe(c, { fee: 500, guaranteedViews: 60_000 }), cy],
  });
  await api.put('/collections/autumn', {
    currency: 'USD',
    videos: [e],
    deals: [zoe(d, { creator: 'ZOË  sample', fee: 1, windowDays: 30 })],
  });
  await runUntil(START + DAY, 2 * HOUR);
  youtube.setVideo(b, { state: 'deleted' });
  await runUntil(START + 2 * DAY, 6 * HOUR);
  await api.put('/collections/spring/deals/zoe/payments/1', { amount: 1500 });
  return { ...service, page: async (path) => (await api.get(path, BROWSER)).body };
}

const pageOf = (name) => `/creator/${creatorIdFor(name, 0)}`;

testOnEachDatabase(
  'Home lists flagged deals, the most urgent first, until they are dealt with',
  async (t, database) => {
    const { api, page } = await startAgency(t, database);
    const toDo = async (query = '') =>
      linksIn(await page(`/${query}`), '/campaigns/([^"]*)/statement');
    t.same(await toDo(), ['summer/deals/cy', 'spring/deals/bo', 'summer/deals/zoe']);
    t.match(
      textOf(await page('/')),
      /1 bill is ready to pay.*All 3 Payment overdue 1 Post unavailable 1 Guarantee missed 1.*10,000 views short/,
    );
    t.same(await toDo('?flag=video_unavailable'), ['spring/deals/bo']);
    t.same(await toDo('?client=moon'), ['summer/deals/cy', 'summer/deals/zoe']);
    t.same(await toDo('?campaign=spring'), ['spring/deals/bo']);

    await api.put('/collections/spring/deals/bo/dismissals/video_unavailable', { note: 'Agreed' });
    await api.put('/collections/summer/deals/zoe/payments/1', { amount: 500 });
    await api.put('/collections/summer', {
      ...(await api.get('/collections/summer')).body,
      archived: true,
    });
    t.same(
      await toDo(),
      ['summer/deals/cy'],
      'an archived campaign keeps only what is about money',
    );
    await api.put('/collections/summer/deals/cy/payments/1', { amount: 40 });
    t.match(textOf(await page('/')), 'No deal needs attention.');
  },
);

testOnEachDatabase(
  'the list of campaigns sorts, filters and finds creators and videos',
  async (t, database) => {
    const { page } = await startAgency(t, database);
    const listed = async (query) =>
      linksIn(await page(`/campaigns?${new URLSearchParams(query)}`), '/campaigns/(\\w+)').join(
        ' ',
      );
    for (const [query, expected] of [
      [{}, 'autumn spring summer'],
      [{ sort: '-name' }, 'summer spring autumn'],
      [{ sort: 'views' }, 'summer spring autumn'],
      [{ sort: '-cost' }, 'summer spring autumn'],
      [{ sort: '-attention' }, 'spring summer autumn'],
      [{ sort: 'nonsense' }, 'autumn spring summer'],
      [{ client: 'ACME' }, 'spring'],
      [{ attention: true }, 'spring summer'],
      [{ q: 'zoe' }, 'autumn spring summer'],
      [{ q: 'placeholder CY' }, 'summer'],
      [{ q: 'kettle' }, 'autumn'],
      [{ q: 'name' }, ''],
      [{ q: ` https://youtu.be/${b}?si=abc ` }, 'spring'],
      [{ q: c, client: 'Acme' }, ''],
    ])
      t.equal(await listed(query), expected, JSON.stringify(query));
    t.equal(hrefOf(await page('/campaigns?q=bo'), '<bdi>Bo Example'), pageOf('Bo Example'));
    t.equal(
      hrefOf(await page(`/campaigns?q=${b}`), '<bdi>Bo Example'),
      '/campaigns/spring/deals/bo/statement',
    );
  },
);

testOnEachDatabase(
  'a search finds the same campaigns among many creators as among a few',
  async (t, database) => {
    const { api } = await startSimulation(t, { database });
    const book = (id, names) =>
      api.put(`/collections/${id}`, {
        currency: 'USD',
        deals: names.map((creator) => ({ creator, fee: 1 })),
      });
    const listed = async (q) =>
      linksIn((await api.get(`/campaigns?q=${q}`, BROWSER)).body, '/campaigns/(\\w+)');
    await book(
      'crowd',
      Array.from({ length: MANY_CREATORS }, (_, index) => `Sample ${index}`),
    );
    await book('late', ['Bo Example', 'Zoë Sample']);
    await book('other', ['Bo Example']);

    t.same(await listed('sample'), ['crowd', 'late']);
    t.same(await listed('sample+zoe'), ['late']);
    t.same(await listed('sample+17'), ['crowd']);
    t.same(await listed('sample+bo'), []);
  },
);

t.test('the list counts its campaigns, and pages both ways in its order', async (t) => {
  const { api } = await startSimulation(t);
  await Promise.all(
    Array.from({ length: 60 }, (_, n) => api.put(`/collections/c${n + 1}`, { videos: [] })),
  );
  const page = async (path) => (await api.get(path, BROWSER)).body;
  const first = await page('/campaigns?sort=-name');
  const second = await page(hrefOf(first, 'Next'));
  const last = await page(hrefOf(second, 'Next'));
  t.match(textOf(second), /60 campaigns.* c35 .* c11 .*26–50 of 60/);
  t.same([hrefOf(first, 'Previous'), hrefOf(last, 'Next')], [undefined, undefined]);
  t.equal(textOf(await page(hrefOf(last, 'Previous'))), textOf(second));
});

testOnEachDatabase(
  'a creator’s page keeps currencies apart, and running deals out of its record',
  async (t, database) => {
    const { page } = await startAgency(t, database);
    const text = textOf(await page(pageOf('zoë sample'))).replaceAll('&nbsp;*', '');
    for (const figure of [
      '3 deals, in all campaigns',
      'Paid in EUR €0.00 of a cost of €500.00 so far; €500.00 left to pay CPM in EUR €10.00',
      'Paid in USD $1,500.00 of a cost of $2,001.00 so far; $501.00 left to pay CPM in USD $20.00',
      'Views at the deadline 150,000 across 2 closed deals',
      'Guarantees met 1 of 2',
    ])
      t.match(text, figure);
    t.match(
      textOf(await page(pageOf('Bo Example'))),
      /CPM\S* unknown.*deadline\S* unknown.*none decided/,
    );
    t.match(await page('/creator?q=%3Cb%3E'), /&lt;b&gt;.*No creator matches/s);
  },
);
