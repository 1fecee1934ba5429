import t from 'tap';
import { creatorIdFor } from '../../../src/creators/creator.js';
import { DAY, HOUR, MINUTE } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { START, startSimulation } from '../../support/simulation.js';
import { needsChromium, openPage, press, startEditing } from './chromium.js';

const [a, b, c] = videoIds(3);
const PAGES = [
  '/',
  '/campaigns',
  '/campaigns/a',
  '/campaigns/a/edit',
  '/payables',
  '/new',
  '/service',
];

async function assertEveryPageSays(t, page, cause) {
  for (const path of PAGES) {
    await page.goto(path);
    const text = await page.locator('main').innerText();
    t.match(text, cause, path);
    t.notMatch(text, 'No problems');
  }
}

t.test(
  'every page names a refused key and its mend, until it is mended',
  needsChromium,
  async (t) => {
    const { page, api, youtube, runUntil, assertAccessible } = await startEditing(t);
    youtube.setFault({ kind: 'key_invalid' });
    await api.put('/collections/a', { videos: [a] });
    await runUntil(START + MINUTE);
    await page.clock.install();
    await assertEveryPageSays(t, page, /The API key is wrong.*in YOUTUBE_API_KEY and restart/);
    await assertAccessible();

    youtube.setFault(null);
    await runUntil(START + HOUR);
    await page.clock.runFor(20_000);
    await page.getByText('No problems.').waitFor();
    t.notOk(await page.locator('#troubles').isVisible(), 'Status has updated itself');
  },
);

t.test('every page says that DAILY_QUOTA is spent', needsChromium, async (t) => {
  const { api, url, runUntil } = await startSimulation(t, { env: { DAILY_QUOTA: '2' } });
  await api.put('/collections/a', { videos: videoIds(150) });
  await runUntil(START + 2 * MINUTE, MINUTE);
  const { page } = await openPage(t, url);
  await assertEveryPageSays(
    t,
    page,
    /Until 5 Jan 2027, 08:00 UTC, new posts are not read.*raise DAILY_QUOTA/,
  );
  t.match(await page.locator('main').innerText(), 'Video calls: 2 of 2 used, and 2 forecast');
});

t.test('a mistyped address gives a page', needsChromium, async (t) => {
  const { page, assertAccessible } = await startEditing(t);
  for (const [path, status, title] of [
    ['/campains', 404, 'No such page'],
    ['/campaigns/a/editt', 404, 'No such page'],
    ['/sign-out', 405, 'No such page'],
    ['/campaigns/%E0', 400, 'The request is invalid'],
    ['/collections/absent/report.csv', 404, 'No such campaign'],
    ['/welcome/half/a/link', 404, 'This link does not work'],
  ])
    t.same(
      [(await page.goto(path)).status(), await page.locator('h1').innerText()],
      [status, title],
      path,
    );
  await assertAccessible();
});

t.test(
  'a gone video and a leap in the chart are explained where they show',
  needsChromium,
  async (t) => {
    const deals = [{ id: 'ada', creator: 'Ada Example', videos: [a], fee: 5 }];
    const { page, api, youtube, runUntil } = await startEditing(t, { deals });
    await runUntil(START + 3 * DAY, DAY);
    await api.post('/collections/a/videos', { videos: [b, c] });
    youtube.setVideo(a, { state: 'deleted' });
    await runUntil(START + 6 * DAY, DAY / 2);
    await page.goto('/campaigns/a');
    await page.getByText('The line leaps where posts were first read').waitFor();
    t.match(await page.locator('#chart-note').innerText(), '2 posts by 8 Jan');
    const notice = page.getByRole('listitem').filter({ hasText: 'Post unavailable: 1 deal' });
    t.equal(
      await notice.getByRole('link', { name: 'Ada Example' }).getAttribute('href'),
      '/campaigns/a/deals/ada/statement',
    );
    await page.goto('/campaigns/a/deals');
    const row = () => page.locator('#deals tbody th').innerText();
    t.match(await row(), 'Post unavailable');

    await api.put('/collections/a/deals/ada/dismissals/video_unavailable', { note: 'Known' });
    for (const address of [
      '/campaigns/a/deals',
      (await api.post('/collections/a/shares')).body.url,
    ]) {
      await page.goto(address);
      t.match(await row(), 'Post unavailable', 'with its flag set aside, and for a client');
    }
  },
);

/** The figures that are broken over two lines, or that lie outside the screen. */
function badFigures() {
  const bad = [];
  const walker = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
  for (let node; (node = walker.nextNode());) {
    for (const { 0: figure, index } of node.data.matchAll(/\d[\d,.]{4,}\d/g)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + figure.length);
      const boxes = [...range.getClientRects()];
      const cell = node.parentElement.closest('td, dd')?.getBoundingClientRect();
      if (boxes.length > 1 || boxes[0]?.right > Math.min(innerWidth, (cell?.right ?? Infinity) + 1))
        bad.push(figure);
    }
  }
  return document.documentElement.scrollWidth > innerWidth ? [...bad, 'the page'] : bad;
}

t.test('at 360 px every figure is whole and on the screen', needsChromium, async (t) => {
  const deals = [
    {
      id: 'ada',
      creator: 'Ada Example',
      videos: [a],
      fee: 1_250_000_000,
      guaranteedViews: 9e9,
      windowDays: 1,
    },
  ];
  const { page, api, youtube, runUntil } = await startEditing(t, { currency: 'IDR', deals });
  youtube.setVideo(a, { publishedAt: START - HOUR, views: 3_660_000_000, likes: 123_456_789 });
  await runUntil(START + 2 * DAY, 4 * HOUR);
  await page.setViewportSize({ width: 360, height: 740 });
  for (const path of [
    ...PAGES,
    ...['deals', 'posts', 'creators'].map((tab) => `/campaigns/a/${tab}`),
    (await api.post('/collections/a/shares', { showCosts: true })).body.url,
    '/team',
    '/creator',
    `/creator/${creatorIdFor('Ada Example', 0)}`,
    '/payables?by=9999-12-31',
    '/campaigns/a/deals/ada/for-creator',
    '/campaigns/a/deals/ada/statement',
  ]) {
    await page.goto(path);
    t.same(await page.evaluate(badFigures), [], path);
  }
  await page.goto('/campaigns/a/edit');
  await page
    .getByLabel('Or paste')
    .fill(`Creator,Link,Fee\nBo Sample,https://youtu.be/${b},2750000000`);
  await press(page, 'Preview');
  await page.locator('#preview .stacked').getByText('2,750,000,000').waitFor();
  t.same(await page.evaluate(badFigures), [], 'the preview');
});
