import t from 'tap';
import { DAY, HOUR } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { START, startSimulation } from '../../support/simulation.js';
import { TOKEN } from '../support.js';
import { figure, needsChromium, openPage, press, startEditing } from './chromium.js';

const [a] = videoIds(1);

t.test(
  'the new link stays while it works, and goes when it would mislead',
  needsChromium,
  async (t) => {
    const { page, api, assertAccessible } = await startEditing(t, { videos: [] });
    await api.post('/collections/a/shares', { label: 'Old' });
    await page.goto('/campaigns/a/links');
    const panel = page.locator('#made');
    async function create(label) {
      await page.getByLabel('Whom it is for').fill(label);
      await press(page, 'Make a link');
    }
    async function revoke(label) {
      await press(page, `Revoke ${label}`);
      await press(page, 'Yes, revoke the link');
      await page.getByRole('button', { name: `Revoke ${label}` }).waitFor({ state: 'detached' });
    }
    await create('Acme');
    await revoke('Acme');
    t.notOk(await panel.isVisible(), 'its own revoking hides it');
    await page.getByLabel('Show the creators’ fees').check();
    await create('Moon');
    await page.getByRole('button', { name: 'Revoke Moon' }).waitFor();
    await revoke('Old');
    t.match(
      await panel.innerText(),
      /“Moon”: with the creators’ fees, never expires.*only on this computer/s,
    );
    await assertAccessible();

    await page.route('**/shares', (route) => route.abort());
    await create('Never made');
    await page.getByRole('alert').waitFor();
    t.notOk(await panel.isVisible(), 'a failed Create hides it');
  },
);

t.test('a link that others can open has no warning', needsChromium, async (t) => {
  const { api, url } = await startSimulation(t, {
    env: { API_TOKEN: TOKEN, PUBLIC_URL: 'https://stats.example' },
  });
  await api.put('/collections/a', { videos: [] });
  const { page } = await openPage(t, url);
  await page.setExtraHTTPHeaders({ authorization: `Bearer ${TOKEN}` });
  await page.goto('/campaigns/a/links');
  await press(page, 'Make a link');
  await page.getByRole('button', { name: 'Revoke' }).waitFor();
  t.match(await page.getByLabel('Your link').inputValue(), /^https:\/\/stats\.example\/share\//);
  t.notMatch(await page.locator('#made').innerText(), 'only on this computer');
});

t.test(
  'a final report keeps its figures, and its PDF holds no secret',
  needsChromium,
  async (t) => {
    const deals = [{ creator: 'Ada Example', videos: [a], cpm: 10 }];
    const { page, youtube, runUntil, assertAccessible, assertQuiet } = await startEditing(t, {
      deals,
    });
    youtube.setVideo(a, { publishedAt: START - HOUR, views: 1000 });
    await runUntil(START + DAY + 3 * HOUR, 3 * HOUR);
    await page.goto('/campaigns/a/links');
    await page.getByLabel('Final report').check();
    await press(page, 'Make a link');
    await page.getByRole('button', { name: 'Revoke' }).waitFor();
    const link = await page.getByLabel('Your link: final report').inputValue();

    youtube.setVideo(a, { views: 9000 });
    await runUntil(START + 2 * DAY, 6 * HOUR);
    await page.goto(link);
    await page.getByRole('img', { name: 'Views went from 1,000' }).waitFor();
    t.equal(await figure(page, 'Views'), '1,000');
    await assertAccessible();
    const pdf = (await page.pdf()).toString('latin1');
    t.match(pdf, `watch?v=${a}`, 'its links can be read');
    t.notMatch(pdf, link.split('/').at(-1));
    await page.emulateMedia({ media: 'print' });
    t.match(await page.locator('main').innerText(), /Final report of 5 Jan 2027.*Views counted/s);
    assertQuiet();
  },
);
