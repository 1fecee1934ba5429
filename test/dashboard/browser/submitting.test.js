import t from 'tap';
import { videoIds } from '../../support/api.js';
import {
  follow,
  loseNextReply,
  needsChromium,
  press,
  pressInVain,
  startEditing,
} from './chromium.js';
import { chooseId } from './forms.js';

const [a, b] = videoIds(2);
const ada = { id: 'ada', creator: 'Ada Example', videos: [a], fee: 500, expectedVideos: 3 };

/** Presses a button whose reply is lost, and then again. */
async function pressTwice(page, path, button) {
  await pressInVain(page, path, button);
  await press(page, button);
}

t.test(
  'a double click, a second Enter or a lost reply makes one link',
  needsChromium,
  async (t) => {
    const { page, api } = await startEditing(t, { videos: [] });
    await page.goto('/campaigns/a/links');
    const button = page.getByRole('button', { name: 'Make a link' });
    const ways = {
      quick: () => button.dblclick(),
      async slow() {
        await button.click();
        await page.getByRole('button', { name: 'Revoke slow' }).waitFor();
        await button.hover();
        await page.mouse.down({ clickCount: 2 });
        await page.mouse.up({ clickCount: 2 });
      },
      async enter() {
        await page.getByLabel('Whom it is for').press('Enter');
        await page.keyboard.press('Enter');
        await page.getByRole('button', { name: 'Revoke enter' }).waitFor();
        await page.keyboard.press('Enter');
      },
      async late() {
        await button.click();
        await page.getByRole('button', { name: 'Revoke late' }).waitFor();
        await button.click();
        await page.getByRole('dialog').getByRole('button', { name: 'Go back' }).click();
      },
      lost: () => pressTwice(page, '/collections/a/shares', 'Make a link'),
    };
    for (const [label, submit] of Object.entries(ways)) {
      await page.getByLabel('Whom it is for').fill(label);
      await page.getByLabel('Last day').fill('2027-02-01');
      await submit();
      await page.getByRole('button', { name: `Revoke ${label}` }).waitFor();
      const link = await page
        .getByLabel(`Your link for “${label}”: without money, until 1 Feb 2027`)
        .inputValue();
      t.equal((await api.get(new URL(link).pathname)).status, 200, label);
    }
    const { items } = (await api.get('/collections/a/shares')).body;
    t.same(
      items.map(({ label, expiresAt }) => `${label} ${expiresAt}`).sort(),
      Object.keys(ways)
        .map((label) => `${label} 2027-02-01T23:59:59.999Z`)
        .sort(),
    );
  },
);

t.test('a deal is saved once, and never empty', needsChromium, async (t) => {
  const { page, stored, saveWith } = await startEditing(t, { videos: [] });
  await page.goto('/campaigns/a');
  await follow(page, 'Add a deal');
  await press(page, 'Save the deal');
  await page.getByText('Give the deal a creator, a post or a channel').waitFor();
  await page.getByLabel('Creator').first().fill('Ada Example');
  await saveWith('Save the deal');
  await page.goBack();
  t.equal(new URL(page.url()).pathname, '/campaigns/a', 'Back does not lead to the form');

  await follow(page, 'Add a deal');
  await page.getByLabel('Creator').first().fill('Bo Sample');
  await pressTwice(page, '/collections/a/deals', 'Save the deal');
  await page.waitForURL('/campaigns/a/deals');
  t.same(
    (await stored()).deals.map(({ id }) => id),
    ['ada-example', 'bo-sample'],
  );
});

t.test('every other write is harmless to repeat after a lost reply', needsChromium, async (t) => {
  const { page, api, stored } = await startEditing(t, { videos: [b], deals: [ada] });
  await page.goto('/campaigns/a/deals/ada');
  await page.locator('[name=fee]').fill('1.5k');
  await pressTwice(page, '/collections/a/deals', 'Save the deal');
  await page.waitForURL('/campaigns/a/deals');

  await page.goto('/campaigns/a/edit');
  await page.getByLabel('Currency').fill('eur');
  await pressTwice(page, '/collections/a', 'Save details');
  await page.waitForURL('/campaigns/a');
  t.match(await stored(), { currency: 'EUR', deals: [{ fee: 1500 }] });

  await page.goto('/campaigns/a/deals/ada/statement');
  await page.getByText('Record a payment').click();
  await page.getByLabel('Amount').fill('100');
  await pressTwice(page, '/collections/a/deals/ada/payments', 'Record the payment');
  await page.getByRole('button', { name: 'Void the payment' }).waitFor();
  t.equal((await api.get('/collections/a/deals/ada/payments')).body.items.length, 1);

  await page.goto('/campaigns/a/posts');
  await loseNextReply(page, '/collections/a/videos');
  const remove = page.locator(`#remove-${b}`);
  for (const outcome of [page.getByText('The service did not answer'), remove]) {
    await remove.click();
    await press(page, 'Yes, remove the post');
    await outcome.waitFor({ state: outcome === remove ? 'detached' : 'visible' });
  }

  await page.goto('/new');
  await chooseId(page, 'b');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${b}`);
  await press(page, 'Preview');
  await pressTwice(page, '/collections/b', 'Save the campaign');
  await page.waitForURL('/campaigns/b');
});

t.test(
  'a change made meanwhile is kept, and only one to the same deal is asked about',
  needsChromium,
  async (t) => {
    const { page, api, stored, saveWith } = await startEditing(t, { deals: [ada] });
    const fee = page.locator('[name=fee]');
    await page.goto('/campaigns/a/deals/ada');
    await fee.fill('600');
    await api.put('/collections/a/deals/bo', { fee: 1 });
    await saveWith('Save the deal');
    await page.goto('/campaigns/a/deals/ada');
    await fee.fill('601');
    await api.patch('/collections/a/deals/ada', { videos: [a, b], guaranteedViews: 9000 });
    await press(page, 'Save the deal');
    await saveWith('Go ahead');
    t.match((await stored()).deals, [
      { fee: 601, videos: [a, b], guaranteedViews: 9000 },
      { id: 'bo' },
    ]);

    await page.goto('/campaigns/a/deals/ada');
    await fee.fill('700');
    await api.put('/collections/a/deals/ada', { ...ada, videos: [a, b], fee: 650 });
    await press(page, 'Save the deal');
    t.match(await page.getByRole('dialog').innerText(), /Fee.*650.*700/);
    await page.getByRole('dialog').getByRole('button', { name: 'Go back' }).click();
    t.same([await fee.inputValue(), (await stored()).deals[0].fee], ['700', 650]);
    await press(page, 'Save the deal');
    await saveWith('Go ahead');
    t.match((await stored()).deals[0], { fee: 700, guaranteedViews: undefined });

    await page.goto('/campaigns/a/edit');
    await page.getByLabel('Or paste').fill(`Creator,Link,Fee\nCy,${a} ${b},5`);
    await press(page, 'Preview');
    await page.locator('#save').waitFor();
    await api.put('/collections/a/deals/di', { creator: 'Di Sample', fee: 1 });
    await press(page, 'Save these changes');
    await page.getByText('here is a new one').waitFor();
    t.match(await page.locator('#changes').innerText(), 'The deal with Di Sample');
  },
);

t.test('saving one form keeps what was typed in another', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t, {
    name: 'Spring',
    videos: [a],
  });
  await page.goto('/campaigns/a/edit');
  await page.getByLabel(/^Name/).fill('Summer');
  await page.getByLabel('Links or IDs').fill(b);
  await press(page, 'Add posts');
  await page.getByText('is not saved yet').waitFor();
  t.same(
    [
      await page.getByLabel(/^Name/).inputValue(),
      await page.getByLabel('Links or IDs').inputValue(),
    ],
    ['Summer', ''],
  );
  await saveWith('Save details');
  t.match(await stored(), { name: 'Summer', videos: [a, b] });

  await page.goto('/campaigns/a/edit');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${a}`);
  await press(page, 'Preview');
  await page.locator('#save').waitFor();
  await press(page, 'Save details');
  await page.getByText('but not your answers about it').waitFor();
  assertQuiet();
});
