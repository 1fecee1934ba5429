import t from 'tap';
import { videoUrl } from '../../../src/networks/links.js';
import { HOUR } from '../../../src/platform/time.js';
import { REEL, TIKTOK, VIDEO, WEEK, startCampaign } from '../../networks/support.js';
import { follow, needsChromium, openPage, press } from './chromium.js';
import { chooseKind, unfold } from './forms.js';

t.test(
  'a bundle is booked in the form, and its Story marked as delivered',
  needsChromium,
  async (t) => {
    const sim = await startCampaign(t, []);
    const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
    const submit = (name) => Promise.all([page.waitForEvent('load'), press(page, name)]);
    await page.goto('/campaigns/c');
    await follow(page, 'Add a deal');
    await page.getByLabel(/^Creator/).fill('Ada');
    await chooseKind(page, 'Guarantee');
    await page.getByLabel('Fee (EUR)').fill('6700');
    await page.getByLabel('Guaranteed views').fill('50k');
    await page.locator('[name=videos]').fill(videoUrl(VIDEO));
    await unfold(page, 'Deliverables');
    for (const [place, format] of ['Video', 'Reel', 'Other'].entries()) {
      if (place > 0) await press(page, 'Add a row to Deliverables');
      await page
        .getByLabel(/^Format/)
        .nth(place)
        .selectOption({ label: format });
    }
    await page.locator('.deliverable').last().getByLabel('Label').fill('<b>Story</b>');
    await press(page, 'Save the deal');
    t.match(await page.getByRole('alert').innerText(), 'say whether');
    await page
      .getByLabel(/^Views count\s*Not set/)
      .nth(0)
      .selectOption('Yes');
    await page
      .getByLabel(/^Views count\s*Not set/)
      .nth(1)
      .selectOption('No');
    await assertAccessible();
    await submit('Save the deal');

    await sim.pass(HOUR);
    await follow(page, 'Ada');
    await submit('Mark <b>Story</b> as delivered today');
    t.same(await page.locator('#delivery .pill').allInnerTexts(), ['live', 'awaited', 'delivered']);
    t.hasStrict(await sim.deal('ada'), { state: 'running', owed: 6700, views: 100_000 });
    await assertAccessible();
    assertQuiet(400);
  },
);

t.test(
  'counts are typed and pasted in one go, and a wrong one corrected',
  needsChromium,
  async (t) => {
    const sim = await startCampaign(t, [
      { creator: 'Ada', videos: [TIKTOK], cpm: 10 },
      { creator: 'Bo', videos: [REEL], cpm: 20 },
    ]);
    await sim.pass(WEEK + HOUR, WEEK / 2);
    const { page, assertAccessible, assertQuiet } = await openPage(t, sim.url);
    const submit = (name) => Promise.all([page.waitForEvent('load'), press(page, name)]);
    const owed = async () => [(await sim.deal('a')).owed, (await sim.deal('b')).owed];
    await page.goto('/');
    await page.getByText('2 deals need a count.').waitFor();
    await follow(page, 'Enter counts');
    await assertAccessible();

    await page.getByLabel(/^Views of TikTok/).fill('480k');
    await page.getByLabel('Or paste them').fill(`${videoUrl(REEL)}?igsh=x\t12,500\t900`);
    await press(page, 'Save the counts');
    t.match(await page.getByRole('alert').innerText(), 'not in the rows yet');
    await press(page, 'Fill in the rows');
    await page.getByText('Filled in above').waitFor();
    await submit('Save the counts');
    t.same(await owed(), [4800, 250]);

    await page.getByText('Its window closed on 480,000 views').click();
    await page.getByLabel(/^The right views .* of TikTok/).fill('48k');
    await press(page, 'Save the counts');
    t.match(await page.getByRole('dialog').innerText(), /€4,800\.00.*€480\.00/);
    await submit('Go ahead');
    t.same(await owed(), [480, 250]);
    await assertAccessible();
    assertQuiet(409);
  },
);
