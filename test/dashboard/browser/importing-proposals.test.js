import t from 'tap';
import { videoIds } from '../../support/api.js';
import { needsChromium, press, startEditing } from './chromium.js';

const [live, sample] = videoIds(2);
const SHEET = [
  'Creator,Video,Status,Fee,Commission,Promo code',
  `Ada,${live},Live,$1000,10%,ADA10`,
  'Bo,TBD,Signed,$500,$5 per order,BO5',
  `Cy,${sample},Shortlisted,$9000,,`,
  'Di,TBD,Simmering,$400,,',
];

t.test('the preview tells proposed rows from booked ones', needsChromium, async (t) => {
  const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t);
  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('Spring');
  await page.getByLabel('Or paste').fill(SHEET.join('\n'));
  await press(page, 'Preview');
  await page.getByText('A commission needs orders').waitFor();
  await press(page, 'The columns are right');
  await page.getByText('the question above').waitFor();
  await press(page, 'Proposed: not booked yet');
  await page.getByText('2 deals are only proposed.').waitFor();

  const rows = page.getByRole('region', { name: 'How each row is read' });
  t.strictSame(await rows.locator('.pill').allInnerTexts(), [
    'deal',
    'booked deal',
    'proposed deal',
    'proposed deal',
  ]);
  t.match(await page.locator('#cost').innerText(), /Proposed, and not counted\s+\$9,400\.00/);
  await assertAccessible();

  await saveWith('Save the campaign', 'spring');
  const { videos, deals } = await stored('spring');
  t.strictSame(videos, [live]);
  t.has(deals, [
    { commission: { percent: 10 }, codes: ['ADA10'] },
    { commission: { perOrder: 5 }, codes: ['BO5'] },
    { proposed: true },
    { proposed: true },
  ]);
  assertQuiet();
});
