import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { DAY } from '../../../src/platform/time.js';
import { videoIds } from '../../support/api.js';
import { START } from '../../support/simulation.js';
import { follow, needsChromium, press, sheet, startEditing } from './chromium.js';
import { chooseKind, faultOf, unfold } from './forms.js';

const [A, B] = videoIds(2);
const paste = async (page, lines) => {
  await page.getByLabel('Or paste').fill(lines.join('\n'));
  await press(page, 'Preview');
};
const answer = (page, question, name) =>
  page.getByRole('group', { name: question }).getByRole('button', { name }).click();
const settled = (page) => page.locator('form:not([aria-busy]) #save:enabled').waitFor();

t.test('a sheet is saved only once its warnings are answered', needsChromium, async (t) => {
  const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t);
  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('Весна 2026');
  await page.getByLabel('Drop a sheet').setInputFiles(sheet('misread/summary-rows.csv'));
  await page.getByText('First answer the 3 questions above.').waitFor();
  t.ok(await page.locator('#save').isDisabled());
  t.notMatch(await page.locator('main').innerText(), /\?\w+=/);
  await assertAccessible();
  await answer(page, 'On hold', 'leave it out');
  await page.getByText('the 2 questions').waitFor();
  await answer(page, 'Campaign total', 'Leave it out');
  await page.getByText('the question above').waitFor();
  await answer(page, 'Paid to date', 'Leave it out');
  await settled(page);
  t.match(await page.locator('#sums').innerText(), /Fee.*\$2,300\.00/);
  await press(page, 'Leave out row 3');
  await page.getByText('Adds 1 post and 1 deal: Ada.').waitFor();
  await press(page, 'Put back row 3');
  await page.getByText('Adds 2 posts and 2 deals: Ada, Bo.').waitFor();
  await saveWith('Save the campaign', 'vesna-2026');
  t.same(
    (await stored('vesna-2026')).deals.map(({ fee }) => fee),
    [1500, 800],
  );
  assertQuiet();
});

t.test('rows are matched, and the cost is shown before and after', needsChromium, async (t) => {
  const deals = [1000, 2000].map((fee) => ({ creator: 'Ada', fee, netDays: fee / 100 }));
  const { page, api, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t, {
    currency: 'USD',
    deals,
  });
  await page.goto('/campaigns/a/edit');
  await paste(page, ['Creator,Video,Fee', `Ada,${A},2500`, 'Ada,TBD,1200']);
  await page.getByText('Which deal is row 2?').waitFor();
  t.match(await page.locator('#preview').innerText(), 'Ada (ID ada-2), nothing paid');
  await assertAccessible();
  await answer(page, 'row 2', '$2,000.00 fee');
  t.match(
    await page.locator('#cost').innerText(),
    /Cost so far\s+\$0\.00\s+\$2,500\.00\s+Paid.*\s+Booked\s+\$3,000\.00\s+\$1,200\.00/,
  );
  await saveWith('Save these changes');
  t.has((await stored()).deals, [
    { fee: 1200, netDays: 10 },
    { fee: 2500, netDays: 20 },
  ]);
  t.has((await api.get('/collections/a/stats')).body.cost, { total: 2500, booked: 1200 });
  assertQuiet();
});

const TRACKER = [
  'Talent,Post,Quote,Final price,Paid?,Agent',
  `Ada,https://youtu.be/${A},$900,$700,No,Jo`,
  `Bo,https://youtu.be/${B},$500,$400,Yes,Kit`,
];

t.test(
  'the columns are confirmed once, and what is saved is what was shown',
  needsChromium,
  async (t) => {
    const { page, api, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t);
    const roleOf = (name) => page.getByRole('combobox', { name });
    await page.goto('/new');
    await page.getByLabel(/^Name/).fill('a');
    await paste(page, TRACKER);
    await page.getByText('Records 1 payment.').waitFor();
    t.match(await page.locator('#columns').innerText(), /Final price\s+\$700\s+\$400/);
    t.same(
      [await roleOf('Final price').inputValue(), await page.locator('#save').isDisabled()],
      ['fee', true],
    );
    await assertAccessible();
    await roleOf('Quote').selectOption('fee');
    await page.getByText('Bo: $500.00, paid on').waitFor();
    await roleOf('Final price').selectOption('fee');
    await page.getByText('Bo: $400.00, paid on').waitFor();
    await press(page, 'The columns are right');
    await saveWith('Save the campaign');
    t.has((await api.get('/collections/a/deals')).body.items, [
      { fee: 700, paid: 0 },
      { fee: 400, paid: 400, fields: { Quote: '$500' } },
    ]);

    await page.goto('/new');
    await page.getByLabel(/^Name/).fill('b');
    await paste(page, TRACKER);
    await settled(page);
    t.match(await page.locator('#columns').innerText(), 'confirmed before');
    await api.put('/collections/colleague?feeColumn=C', TRACKER.join('\n'));
    await saveWith('Save the campaign', 'b');
    t.has((await stored('b')).deals, [{ fee: 700 }, { fee: 400 }]);
    assertQuiet();
  },
);

t.test(
  'a confirmation holds for what was shown, and answers can be forgotten',
  needsChromium,
  async (t) => {
    const { page, assertQuiet } = await startEditing(t);
    const roleOf = (name) => page.getByRole('combobox', { name });
    await page.goto('/new');
    await page.getByLabel(/^Name/).fill('a');
    await paste(page, TRACKER);
    await press(page, 'The columns are right');
    await settled(page);
    await roleOf('Final price').selectOption('feePerVideo');
    await page.getByText('$700.00 per post').waitFor();
    t.equal(await roleOf('Quote').inputValue(), '', 'no other column is proposed as the fee');
    await press(page, 'Leave out row 2');
    await page.getByRole('button', { name: 'Put back row 2' }).waitFor();
    await press(page, 'Leave out row 3');
    await press(page, 'Forget my answers and start again');
    await page.getByText('Adds 2 posts and 2 deals').waitFor();
    t.equal(await roleOf('Final price').inputValue(), 'fee');
    assertQuiet();
  },
);

t.test('any row can be matched, and any video kept', needsChromium, async (t) => {
  const deals = ['Ada Example', 'Bo Sample'].map((creator) => ({ creator, fee: 500, netDays: 10 }));
  const { page, api, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t, {
    currency: 'EUR',
    videos: [A, B],
    deals,
  });
  await api.put('/collections/a/deals/bo-sample/payments/p', { amount: 150 });
  await page.goto('/campaigns/a/edit');
  await paste(page, ['Creator,Video,Fee', 'Ada Example,TBD,500', 'Bo Sampel,TBD,600']);
  await page.getByText('The deal with Bo Sample (ID bo-sample), €150.00 paid').waitFor();
  await assertAccessible();
  await page.getByLabel('The stored deal of row 3').selectOption('3:bo-sample');
  await page.getByText('Removes 2 posts and 0 deals.').waitFor();
  await press(page, `Keep post ${B}`);
  await page.getByText('Removes 1 post and 0 deals.').waitFor();
  await saveWith('Save these changes');
  t.has(await stored(), { videos: [B], deals: [{}, { id: 'bo-sample', fee: 600, netDays: 10 }] });
  assertQuiet();
});

t.test(
  'a deal’s other details are edited, and unusable links are listed',
  needsChromium,
  async (t) => {
    const fields = { Agent: 'Jo', Notes: 'Two\nlines', Size: 'M' };
    const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t, {
      deals: [{ creator: 'Ada' }, { creator: 'Bo', fields }],
    });
    await page.goto('/campaigns/a/deals/bo');
    await assertAccessible();
    const texts = page.locator('[data-pairs=fields] textarea');
    await texts.nth(2).fill('');
    await press(page, 'Add a row to Other details');
    await page.locator('[data-pairs=fields] input').nth(3).fill('Email');
    await texts.nth(3).fill('bo@example.com');
    await saveWith('Save the deal');
    t.strictSame((await stored()).deals[1].fields, {
      Agent: 'Jo',
      Email: 'bo@example.com',
      Notes: 'Two\nlines',
    });

    await page.goto('/campaigns/a/edit');
    await page
      .getByLabel('Links or IDs')
      .fill(`Here it is: https://youtu.be/${A}\nand https://vimeo.com/1234 too`);
    await press(page, 'Add posts');
    t.match(
      await page.getByRole('dialog').innerText(),
      /cannot be used:\s+"https:\/\/vimeo.com\/1234"/,
    );
    await saveWith('Go ahead');
    t.strictSame((await stored()).videos, [A]);
    assertQuiet();
  },
);

t.test('a corrected file of the same name is read again', needsChromium, async (t) => {
  const { page, stored, saveWith } = await startEditing(t, { videos: [A] });
  const path = join(t.testdir(), 'fees.csv');
  await page.goto('/campaigns/a/edit');
  for (const fee of [100, 200]) {
    writeFileSync(path, `Video,Fee\n${A},${fee}`);
    await page.getByLabel('Drop a sheet').setInputFiles(path);
    await page.getByText(`${fee}.00 fee`).waitFor();
    t.equal(await page.getByLabel('Drop a sheet').inputValue(), '', 'so any choice is a change');
  }
  await saveWith('Save these changes');
  t.equal((await stored()).deals[0].fee, 200);
});

t.test(
  'past readings have a screen, and the campaign box points to it',
  needsChromium,
  async (t) => {
    const { page, api, youtube, runUntil, saveWith, assertAccessible, assertQuiet } =
      await startEditing(t);
    const first = START - (START % DAY) - 10 * DAY;
    // Days of gains are Pacific ones.
    youtube.setVideo(A, { publishedAt: first + DAY / 3, views: 20_000 });
    await api.put('/collections/a', {
      videos: [B],
      deals: [{ videos: [A], cpm: 20, windowDays: 2 }],
    });
    await api.get('/collections/a/stats');
    await runUntil(START + 60_000);
    const gains = [
      'Date,Video,Views',
      ...[5000, 3000, 100].map(
        (views, day) => `${new Date(first + day * DAY).toISOString().slice(0, 10)},${A},${views}`,
      ),
    ];

    await page.goto('/campaigns/a/edit');
    await paste(page, gains);
    await page.getByRole('link', { name: 'Import them as past readings' }).waitFor();
    t.equal(await page.locator('#save, #changes').count(), 0);

    await page.goto('/campaigns/a/deals');
    t.notMatch(await page.locator('#deals').innerText(), /^deal\b/m);
    await page.getByRole('link', { name: 'Import past readings for' }).click();
    await paste(page, gains);
    await press(page, 'Gained on each day');
    await page.getByText('3 readings would be imported.').waitFor();
    t.match(await page.locator('#changed-deals').innerText(), /unresolved[^]*160\.00\ssettled/);
    await assertAccessible();
    await saveWith('Import the readings');
    t.has((await api.get('/collections/a/deals')).body.items, [{ state: 'settled', owed: 160 }]);
    assertQuiet();
  },
);

t.test('a form reads amounts as a sheet does, and shows them back', needsChromium, async (t) => {
  const { page, stored, saveWith, assertAccessible, assertQuiet } = await startEditing(t, {
    currency: 'EUR',
    videos: [],
  });
  await page.goto('/campaigns/a');
  await follow(page, 'Add a deal');
  await page.getByLabel(/^Creator/).fill('Мара Квилл');
  await page.locator('[name=videos]').fill(`BlackFriday part 1:https://youtu.be/${A}🎉`);
  await chooseKind(page, 'CPM');
  await page.locator('[name=cpm]').fill('12,50');
  await page.getByText('Read as €12.50').waitFor();
  await unfold(page, 'Delivery');
  await page.locator('[name=guaranteedViews]').fill('100k');
  await page.getByText('Read as 100,000').waitFor();
  await page.locator('[name=cap]').fill('2000');
  await page.locator('[name=cap]').hover();
  await page.mouse.wheel(0, 300);
  await page.locator('[name=fee]').fill('1.500');
  await page.locator('[name=windowDays]').fill('0');
  await press(page, 'Save the deal');
  t.match(await page.getByRole('alert').innerText(), 'Is that €1,500.00 or €1.50?');
  await assertAccessible();
  await press(page, '€1,500.00');
  await press(page, 'Save the deal');
  t.equal(await faultOf(page.locator('[name=windowDays]')), 'Give a number from 1 to 3,650.');
  await page.locator('[name=windowDays]').fill('');
  await saveWith('Save the deal');
  t.same((await stored()).deals, [
    {
      id: 'mara-kvill',
      creator: 'Мара Квилл',
      videos: [A],
      fee: 1500,
      cpm: 12.5,
      cap: 2000,
      guaranteedViews: 100_000,
    },
  ]);
  assertQuiet(400);
});
