import t from 'tap';
import { creatorIdFor } from '../../../src/creators/creator.js';
import { DAY, HOUR } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { START } from '../../support/simulation.js';
import { pathOf } from '../support.js';
import { figure, follow, needsChromium, press, startEditing } from './chromium.js';

const [a, b] = videoIds(2);
const SVG =
  '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="30"><script>alert(1)</script></svg>';
const fileOf = (name, text) => ({ name, mimeType: 'image/svg+xml', buffer: Buffer.from(text) });

async function createLink(page) {
  await press(page, 'Make a link');
  await page.locator('#made').waitFor();
  return page.locator('#made-secret').inputValue();
}

t.test('an agency sends its client a report at its own prices', needsChromium, async (t) => {
  const deals = [
    { creator: 'Ada Example', videos: [a], fee: 1000 },
    { creator: 'Bo Sample', videos: [b], fee: 300, clientPrice: 500 },
  ];
  const { page, api, runUntil, assertAccessible, assertQuiet } = await startEditing(t, {
    currency: 'EUR',
    deals: [deals[0]],
  });
  await page.goto('/campaigns/a/links');
  t.ok(await page.getByLabel('Show the client’s prices').isDisabled(), 'until there are any');

  await follow(page, 'Put your name and logo on it.');
  await page.getByLabel('Your team’s name').fill('Northwind');
  await page.getByLabel('Logo').setInputFiles(fileOf('logo.svg', 'not an image'));
  await press(page, 'Save');
  await page.getByText(/must be a PNG/).waitFor();
  await page.getByLabel('Logo').setInputFiles(fileOf('logo.svg', SVG));
  await press(page, 'Save');
  await page.getByRole('img', { name: 'Your logo' }).waitFor();
  await assertAccessible();

  await api.put('/collections/a', { markup: 20, deals });
  await page.goto('/campaigns/a/links');
  await page.getByLabel('Show the client’s prices').check();
  await page.getByLabel('Whom it is for').fill('Acme');
  await page.getByRole('textbox', { name: /^Note/ }).fill('A godo start');
  const link = await createLink(page);
  t.match(await page.locator('#made').innerText(), 'with the client’s prices');
  await page.getByText('Change its note').click();
  const note = page.getByLabel('The note for Acme');
  await note.fill('A good start');
  await page.getByLabel('Whom it is for').fill('Moon');
  await press(page, 'Make a link');
  await page.getByRole('button', { name: 'Revoke Moon' }).waitFor();
  t.equal(await note.inputValue(), 'A good start', 'another link leaves an unsaved note');
  await press(page, 'Save the note');
  await note.waitFor({ state: 'hidden' });
  t.match(await page.locator('#made').innerText(), 'Moon', 'and saving that leaves the link');

  await page.goto(link, { waitUntil: 'networkidle' });
  t.equal(await figure(page, 'Cost'), '€1,700.00');
  t.match(await page.locator('.cover').innerText(), /Northwind.*A good start/s);
  t.equal(await page.locator('.sender img').evaluate((img) => img.naturalWidth), 90);
  t.notOk(await page.locator('#history').isVisible(), 'no chart before there is a course to show');
  await assertAccessible();

  await runUntil(START + 2 * DAY, 6 * HOUR);
  await page.reload();
  await page.getByRole('img', { name: 'Views went' }).waitFor();
  assertQuiet(400);
});

t.test('a final report of overdue figures asks first', needsChromium, async (t) => {
  const { page, api, youtube, runUntil } = await startEditing(t, { videos: [a] });
  await api.get('/collections/a/stats');
  youtube.setFault({ kind: 'key_invalid' });
  await runUntil(START + DAY, 6 * HOUR);
  const countLinks = async () => (await api.get('/collections/a/shares')).body.items.length;
  await page.goto('/campaigns/a/links');
  await page.getByLabel('Final report').check();
  await press(page, 'Make a link');
  await page
    .getByRole('dialog')
    .getByText(/Readings are overdue.*for good/)
    .waitFor();
  await press(page, 'Go back');
  t.equal(await countLinks(), 0);
  await press(page, 'Make a link');
  await press(page, 'Go ahead');
  await page.getByRole('button', { name: 'Revoke' }).waitFor();
  t.equal(await countLinks(), 1);
});

t.test('long names widen no page', needsChromium, async (t) => {
  const long = (letter, length = 300) => letter.repeat(length);
  const deal = {
    id: long('d', 100),
    creator: long('W'),
    videos: [a],
    fee: 100,
    guaranteedViews: 1e9,
    windowDays: 1,
    codes: [long('C', 200)],
    mustContain: [long('M')],
    extras: [{ label: long('E'), amount: 5 }],
    deliverables: [{ format: 'video', label: long('L', 100) }],
    invoice: long('I', 100),
    fields: { [long('H', 100)]: long('F') },
  };
  const { page, api, youtube, runUntil } = await startEditing(t);
  for (const id of [a, b]) youtube.setVideo(id, { title: long('T', 100), publishedAt: START });
  const details = { name: long('N'), client: long('K'), currency: 'USD', markup: 10 };
  const saved = await api.put('/collections/a', {
    ...details,
    videos: [b],
    deals: [deal, { creator: long('X'), fee: 5, instalments: [{ on: 'booking', percent: 100 }] }],
  });
  t.equal(saved.status, 201);
  await runUntil(START + 2 * DAY, 6 * HOUR);
  const dealPath = `/campaigns/a/deals/${deal.id}`;
  await api.put(`/collections/a/deals/${deal.id}/payments/1`, {
    amount: 5,
    reference: long('R', 100),
    note: long('O'),
  });
  await api.patch('/brand', { name: long('B', 100) });
  const share = { label: long('S'), note: long('Z'), showCosts: true };
  const paths = [
    ...['/', '/campaigns', '/creator', '/counts', '/branding', '/book?campaign=a'],
    ...['/payables?by=9999-12-31', '/payables/paid', `/creator/${creatorIdFor(deal.creator, 0)}`],
    ...[
      '',
      '/deals',
      '/posts',
      '/creators',
      '/sales',
      '/events',
      '/links',
      '/edit',
      '/orders',
      '/readings',
    ].map((tab) => `/campaigns/a${tab}`),
    ...['', '/statement', '/for-creator'].map((end) => dealPath + end),
    pathOf((await api.post('/collections/a/shares', share)).body.url),
  ];
  const wide = [];
  for (const path of paths) {
    t.equal((await page.goto(path)).status(), 200);
    for (const width of [360, 800, 1280]) {
      await page.setViewportSize({ width, height: 740 });
      const fits = () => document.documentElement.scrollWidth <= innerWidth;
      // A chart follows the window's width a moment later.
      await page
        .waitForFunction(fits, null, { timeout: 5000 })
        .catch(() => wide.push(`${path.slice(0, 40)}…${path.slice(-12)} at ${width}`));
    }
  }
  t.same(wide, []);
});
