import { readFileSync } from 'node:fs';
import t from 'tap';
import { startCluster, startYouTube } from '../../support/cluster.js';
import { TOKEN } from '../support.js';
import { figure, follow, needsChromium, openPage, press, sheet } from './chromium.js';
import { chooseId } from './forms.js';

const TITLE = '<script>alert("title")</script> & <b>more</b>';
const NAME = '"><img src=x onerror=alert(1)> launch';

t.test('from an empty service to a revoked link', needsChromium, async (t) => {
  const youtube = await startYouTube(t);
  youtube.setVideo('-4lB5EKS5Uk', { title: TITLE, views: 120_000, likes: 3000, comments: 200 });
  youtube.setVideo('-jlLkTtgWUk', { views: 30_000, hideLikes: true, comments: 50 });
  const { url } = await startCluster(t, { API_TOKEN: TOKEN, YOUTUBE_URI: youtube.uri });
  const { page, assertAccessible, assertQuiet } = await openPage(t, url);

  await page.goto('/');
  await assertAccessible();
  await page.getByLabel('Access token').fill(TOKEN);
  await page.keyboard.press('Enter');
  await page.getByText('Start your first campaign').waitFor();
  t.equal(await page.evaluate(() => document.cookie), '', 'scripts cannot read the cookie');
  await assertAccessible();

  await follow(page, 'New campaign');
  await page.getByLabel(/^Name/).fill(NAME);
  await chooseId(page, 'spring');
  await page.getByLabel('Drop a sheet').setInputFiles(sheet('agency.csv'));
  await page.getByText('3 posts and 4 deals, in USD.').waitFor();
  t.equal(await page.getByRole('combobox', { name: 'USD$ Rate' }).inputValue(), 'fee');
  t.equal(await page.getByRole('combobox', { name: 'Est. views' }).inputValue(), 'estimatedViews');
  t.same(await page.locator('#preview tbody .pill').allInnerTexts(), [
    'deal',
    'deal',
    'booked deal',
    'skipped',
    'deal',
    'skipped',
  ]);
  await assertAccessible();
  await press(page, 'The columns are right');
  await press(page, 'Save the campaign');

  await page.getByText('2 of 3 posts counted; 1 has no count yet; 1 shows no likes.').waitFor();
  t.equal(await page.locator('h1').innerText(), NAME);
  t.equal(await page.locator('#best li a').first().innerText(), TITLE);
  t.equal(await figure(page, 'Views'), '150,000');
  t.equal(await figure(page, 'Engagements'), '3,250');
  t.equal(await figure(page, 'Cost'), '$1,900.00');
  t.equal(await figure(page, 'CPM to date'), '$12.50');
  await assertAccessible();

  await follow(page, 'Posts');
  t.equal(await page.locator('#videos tbody th a').first().innerText(), TITLE);
  await follow(page, 'Deals');
  await follow(page, 'Edit the deal with Ada Builds');
  await page.getByLabel('Fee (USD)').fill('1873.21');
  await assertAccessible();
  await press(page, 'Save the deal');
  await follow(page, 'Overview');
  t.equal(await figure(page, 'Cost'), '$2,273.21');

  async function exported(from) {
    const [download] = await Promise.all([
      from.waitForEvent('download'),
      follow(from, 'Export CSV'),
    ]);
    return readFileSync(await download.path(), 'utf8');
  }
  t.match(await exported(page), /Ada Builds.*1873\.21/);

  await follow(page, 'Share');
  await page.getByLabel('Whom it is for').fill(TITLE);
  await press(page, 'Make a link');
  await page.getByRole('button', { name: 'Revoke' }).waitFor();
  const link = await page.getByLabel('Your link').inputValue();
  await assertAccessible();

  const client = await openPage(t, url);
  const [bodies, requests] = [[], []];
  client.page.on('request', (request) => requests.push(request));
  await client.page.goto(link, { waitUntil: 'networkidle' });
  t.equal(await figure(client.page, 'Views'), '150,000');
  t.equal(await client.page.locator('#videos tbody th a').first().innerText(), TITLE);
  await client.assertAccessible();
  for (const request of requests) {
    t.ok(
      request.url().startsWith(url) && !(await request.headerValue('referer'))?.includes('/share/'),
    );
    if (!request.url().includes('/assets/')) bodies.push(await (await request.response()).text());
  }
  bodies.push(await exported(client.page));
  t.equal(bodies.length, 3, 'the page, its chart and its export');
  t.notMatch(
    bodies.join(),
    /1,?873\.21|2,?273\.21|15\.61|\b900\b|\$|\bUSD\b|\b(cost|fee|owed|cpm)\b/i,
  );
  client.assertQuiet();

  await page.getByRole('button', { name: 'Revoke' }).click();
  await press(page, 'Yes, revoke the link');
  await page.getByText('This campaign has no links.').waitFor();
  t.equal((await client.page.goto(link)).status(), 404);
  t.equal(await client.page.locator('h1').innerText(), 'This link does not work');
  await client.assertAccessible();

  await follow(page, 'Status');
  await page.getByText('Today’s quota').waitFor();
  await assertAccessible();
  await press(page, 'Sign out');
  await page.getByLabel('Access token').waitFor();
  await page.goto('/campaigns/spring');
  t.equal(await page.locator('h1').innerText(), 'Sign in');
  assertQuiet();
});
