import t from 'tap';
import { HOUR } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { startCluster } from '../../support/cluster.js';
import { START, startSimulation } from '../../support/simulation.js';
import { figure, needsChromium, openPage } from './chromium.js';

t.test('a campaign fills in by itself as its videos are read', needsChromium, async (t) => {
  const { api, url, youtube, runUntil } = await startSimulation(t);
  const [video] = videoIds(1);
  youtube.setVideo(video, { views: 4200 });
  youtube.setFault({ kind: 'key_invalid' });
  await api.put('/collections/a', { videos: [video] });
  await api.get('/collections/a/stats');
  const { page, assertQuiet } = await openPage(t, url);
  await page.goto('/campaigns/a');
  t.equal(await figure(page, 'Views'), 'unknown');

  youtube.setFault(null);
  await runUntil(START + 3 * HOUR);
  await page.getByText('1 of 1 post counted.').waitFor();
  t.equal(await figure(page, 'Views'), '4,200');
  assertQuiet();
});

t.test('the demo', needsChromium, async (t) => {
  const { api, url } = await startCluster(t, {}, { args: ['demo'] });
  const shown = { showPrices: true, showSales: true, note: 'So far' };
  const report = (await api.post('/collections/moon-kettle/shares', shown)).body.url;

  await t.test('sorts by keyboard, keeping the focus and what was unfolded', async (t) => {
    const { page, assertQuiet } = await openPage(t, url);
    await page.goto('/campaigns/moon-kettle/deals');
    await page.locator('#summary-bo').press('Enter');
    for (const [order, first] of [
      ['descending', 'Cy Placeholder'],
      ['ascending', 'Flo Invented'],
    ]) {
      await page.locator('#sort-deals-owed').press('Enter');
      await page.locator(`[aria-sort=${order}] #sort-deals-owed:focus`).waitFor();
      t.equal(await page.locator('#deals tbody bdi').first().innerText(), first);
    }
    t.ok(await page.locator('#evidence-bo li').isVisible());
    assertQuiet();
  });

  for (const [name, options] of Object.entries({
    'in the dark': { colorScheme: 'dark' },
    'on a phone': { viewport: { width: 360, height: 740 } },
  })) {
    await t.test(`is readable ${name}`, async (t) => {
      const { page, assertAccessible, assertQuiet } = await openPage(t, url, options);
      const campaign = [
        '/edit',
        '/deals/cy',
        '/deals/cy/statement',
        '/links',
        '/deals',
        '/sales',
        '',
      ].map((to) => `/campaigns/moon-kettle${to}`);
      for (const path of ['/', '/service', report, ...campaign]) {
        await page.goto(path);
        if (path === campaign.at(-1)) await page.getByRole('img', { name: 'Views went' }).waitFor();
        await assertAccessible();
        const overflow = await page.evaluate(
          () => document.documentElement.scrollWidth - innerWidth,
        );
        t.ok(overflow <= 0, `${path} fits the screen`);
      }
      await page.locator('footer').scrollIntoViewIfNeeded();
      t.equal(
        (await page.locator('.banner.simulated').boundingBox()).y,
        0,
        'the banner stays in view',
      );
      assertQuiet();
    });
  }
});
