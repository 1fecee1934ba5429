import t from 'tap';
import { DAY } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { START } from '../../support/simulation.js';
import { follow, needsChromium, press, sheet, startEditing } from './chromium.js';
import { chooseId } from './forms.js';

const [A, B, C] = videoIds(3);

t.test('a doubt is asked about, and a column can be mended', needsChromium, async (t) => {
  const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t);
  await page.goto('/new');
  await page.getByLabel('Drop a sheet').setInputFiles(sheet('excel-europe.csv'));
  await page.getByText('First answer the 3 questions above.').waitFor();
  await assertAccessible();
  await press(page, 'It is paid on top of the fee');
  await page.getByText('the 2 questions').waitFor();
  await press(page, 'Western European: Zoë');
  await page.getByText('the question above').waitFor();
  await press(page, 'The columns are right');
  await page.locator('#save:enabled').waitFor();
  await page.getByText('€12.50 per 1,000 views, up to €3,000.00').waitFor();
  await page.locator('[data-role="cap"]').selectOption('None');
  await page.getByText('up to €3,000.00').waitFor({ state: 'detached' });
  await saveWith('Save the campaign', 'excel-europe');
  const [deal] = (await stored('excel-europe')).deals;
  t.same([deal.creator, deal.fee, deal.cpm, deal.cap], ['Zoë', 1250.5, 12.5, undefined]);
  assertQuiet();
});

t.test('a second column of extras adds to the first', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t);
  const buffer = Buffer.from(`Creator,Video,Fee,Alpha,Beta\nAda,https://youtu.be/${A},100,20,3\n`);
  await page.goto('/new');
  await page
    .getByLabel('Drop a sheet')
    .setInputFiles({ name: 'two.csv', mimeType: 'text/csv', buffer });
  for (const column of ['D', 'E']) {
    await page.locator(`#column-${column}`).selectOption('extras');
    await page.locator(`#column-${column}[data-role="extras"]`).waitFor();
  }
  await saveWith('Save the campaign', 'two');
  t.same((await stored('two')).deals[0].extras, [
    { label: 'Alpha', amount: 20 },
    { label: 'Beta', amount: 3 },
  ]);
  assertQuiet();
});

t.test('unreadable rows are named, and a taken id is not overwritten', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t, { videos: [A] });
  await page.goto('/new');
  await page.getByLabel('Drop a sheet').setInputFiles(sheet('damaged.csv'));
  await page.getByText('Row 4:').waitFor();
  await chooseId(page, 'a');
  await page.getByLabel('Skip the rows').check();
  await page.getByText('A campaign with this ID exists.').waitFor();
  await chooseId(page, 'b');
  await press(page, 'Preview');
  await press(page, 'The columns are right');
  await saveWith('Save the campaign', 'b');
  t.equal((await stored('b')).videos.length, 1);
  t.same((await stored()).videos, [A]);
  assertQuiet();
});

t.test('replacing shows what goes, and a settled deal needs consent', needsChromium, async (t) => {
  const { page, api, youtube, runUntil, stored, saveWith, assertQuiet } = await startEditing(t);
  youtube.setVideo(A, { publishedAt: START, title: 'The one that goes' });
  const deals = [{ creator: 'Ada Example', videos: [A], fee: 5, windowDays: 1 }];
  await api.put('/collections/a', { deals });
  await api.get('/collections/a/stats');
  await runUntil(START + DAY);

  await page.goto('/campaigns/a/edit');
  await page
    .getByLabel('Or paste')
    .fill(`Creator\tVideo\tFee\nBo Sample\thttps://youtu.be/${B}\t7`);
  await press(page, 'Preview');
  t.match(
    await page.locator('#changes').innerText(),
    /Removes 1 post and 1 deal\.\s+The deal with Ada Example \(ID ada-example\), nothing paid\s+The one that goes/,
  );
  await press(page, 'Save these changes');
  await page.getByText('This would drop the settled deal “Ada Example”.').waitFor();
  await page.keyboard.press('Escape');
  t.same((await stored()).videos, [A]);
  await press(page, 'Save these changes');
  await saveWith('Go ahead');
  t.same((await stored()).videos, [B]);
  assertQuiet(409);
});

t.test('the second of two editors changes only what they typed', needsChromium, async (t) => {
  const deal = {
    id: 'x',
    videos: [A],
    fee: 1,
    cpm: 0.125,
    startsAt: { [A]: '2027-01-02T03:04:05.678Z' },
    agreed: { views: 0, note: '\nBy <b>phone</b>\nand mail' },
  };
  const { page, api, stored, saveWith, assertQuiet } = await startEditing(t, { deals: [deal] });
  await page.goto('/campaigns/a/deals/x');
  await api.put('/collections/a/deals/x', { ...deal, cap: 99 });
  await page.getByLabel(/^Fee(?! per)/).fill('2');
  await press(page, 'Save the deal');
  await saveWith('Go ahead');
  t.same((await stored()).deals, [{ ...deal, cap: 99, fee: 2 }], 'no other term changes');
  assertQuiet(412);
});

t.test('videos, deals and the campaign are added and removed', needsChromium, async (t) => {
  const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t, {
    videos: [A],
  });
  await page.goto('/campaigns/a/edit');
  await assertAccessible();
  await page.getByLabel('Links or IDs').fill(`https://youtu.be/${B}\nhttps://example.com/x`);
  await press(page, 'Add posts');
  await page.getByRole('dialog').getByRole('button', { name: 'Go back' }).click();
  t.match(await page.getByRole('alert').innerText(), 'https://example.com/x');
  await page.getByLabel('Links or IDs').fill(`https://youtu.be/${B}\n${C}`);
  await saveWith('Add posts');

  await page.locator(`#remove-${A}`).click();
  await press(page, 'Yes, remove the post');
  await page.locator(`#remove-${A}`).waitFor({ state: 'detached' });
  await follow(page, 'Add a deal');
  await page.getByLabel(/^Creator/).fill('Ada Example');
  await page.locator('[name=videos]').fill(B);
  await saveWith('Save the deal');
  await follow(page, 'Settings');
  await page.getByLabel(/^Name/).fill('Renamed');
  await page.getByLabel('Currency').fill('jpy');
  await saveWith('Save details');
  t.same(await stored(), {
    id: 'a',
    name: 'Renamed',
    client: null,
    archived: false,
    budget: null,
    markup: null,
    currency: 'JPY',
    videos: [B, C],
    deals: [{ id: 'ada-example', creator: 'Ada Example', videos: [B] }],
  });

  await follow(page, 'Deals');
  await follow(page, 'Edit the deal with Ada Example');
  await press(page, 'Remove the deal');
  await saveWith('Yes, remove the deal');
  t.same((await stored()).deals, []);
  await follow(page, 'Settings');
  await press(page, 'Delete the campaign');
  await press(page, 'Go back');
  t.equal((await stored()).id, 'a');
  await press(page, 'Delete the campaign');
  await press(page, 'Yes, delete the campaign');
  await page.getByText('Start your first campaign').waitFor();
  assertQuiet(400);
});

t.test('a dropped file is previewed, and names the campaign', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t);
  await page.goto('/new');
  const dataTransfer = await page.evaluateHandle((text) => {
    const dragged = new DataTransfer();
    dragged.items.add(new File([text], 'Été launch.txt'));
    return dragged;
  }, `https://youtu.be/${A}\n${B}`);
  await page.locator('.drop').dispatchEvent('drop', { dataTransfer });
  await saveWith('Save the campaign', 'ete-launch');
  t.has(await stored('ete-launch'), { name: 'Été launch', videos: [A, B] });
  assertQuiet();
});
