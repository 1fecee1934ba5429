// Saves that meet a lost reply, a colleague's change, or both.
import t from 'tap';
import { videoIds } from '../../support/api.js';
import { needsChromium, press, pressInVain, startEditing } from './chromium.js';
import { chooseId } from './forms.js';

const [a, b, c, d] = videoIds(4);
const ada = { id: 'ada', creator: 'Ada Example', videos: [a], fee: 500, expectedVideos: 9 };
const DEALS = '/collections/a/deals';
const STATEMENT = '/campaigns/a/deals/ada/statement';

/** Gives the question that a button leads to, and declines. */
async function askedBy(page, button) {
  await press(page, button);
  const question = await page.getByRole('dialog').innerText();
  await page.getByRole('dialog').getByRole('button', { name: 'Go back' }).click();
  await page.locator('form[aria-busy]').waitFor({ state: 'detached' });
  return question;
}

/** The next write never reaches the service. */
async function pressOffline(page, button) {
  await page.route('/collections/**', (route) => route.abort(), { times: 1 });
  await press(page, button);
  await page.getByText('The service did not answer').waitFor();
}

t.test(
  'a correction after a lost reply is saved, even back to what was stored',
  needsChromium,
  async (t) => {
    const { page, stored, saveWith } = await startEditing(t, { deals: [ada] });
    for (const fee of [500, 700]) {
      await page.goto('/campaigns/a/deals/ada');
      await page.locator('[name=fee]').fill('5000');
      await page.locator('[name=videos]').fill(`${a} ${b}`);
      await pressInVain(page, DEALS, 'Save the deal');
      await page.locator('[name=fee]').fill(String(fee));
      await page.locator('[name=videos]').fill(a);
      await press(page, 'Save the deal');
      await saveWith('Go ahead');
      const [deal] = (await stored()).deals;
      t.same([deal.fee, deal.videos], [fee, [a]]);
    }
  },
);

t.test('a stale form says what it would overwrite, and sends no more', needsChromium, async (t) => {
  const deal = { ...ada, videos: [a, b], agreed: { views: 10 } };
  const { page, api, stored, saveWith } = await startEditing(t, { deals: [deal] });
  await page.goto('/campaigns/a/deals/ada');
  await page.locator('[name=videos]').fill(`${a} ${c}`);
  await page.locator('[name="agreed/note"]').fill('By phone');
  await api.put(`${DEALS}/ada`, { ...deal, videos: [a, b, d], agreed: { views: 20 } });
  await press(page, 'Save the deal');
  t.match(await page.getByRole('dialog').innerText(), d, 'their video would go');
  await saveWith('Go ahead');
  const [saved] = (await stored()).deals;
  t.same([saved.videos, saved.agreed], [[a, c], { views: 20, note: 'By phone' }]);

  await page.goto('/campaigns/a/deals/ada');
  await page.locator('[name="agreed/views"]').fill('30');
  await api.put('/collections/a', {
    currency: 'JPY',
    deals: [{ ...saved, agreed: { views: 40 } }],
  });
  t.match(await askedBy(page, 'Save the deal'), /or its currency, was changed.*40.*30/);
});

t.test('a repeat never replaces what a colleague made under that id', needsChromium, async (t) => {
  const { page, api, stored, saveWith } = await startEditing(t, { videos: [] });
  await page.goto('/campaigns/a');
  await page.getByRole('link', { name: 'Add a deal' }).first().click();
  await page.getByLabel('Creator').first().fill('Bo');
  await page.locator('[name=fee]').fill('1');
  await pressOffline(page, 'Save the deal');
  await api.put(`${DEALS}/bo`, { creator: 'Bo', fee: 2 });
  t.match(await askedBy(page, 'Save the deal'), 'This deal has been saved meanwhile');
  await saveWith('Save the deal');
  t.same(
    (await stored()).deals.map(({ fee }) => fee),
    [2, 1],
  );

  await page.getByRole('link', { name: 'Add a deal' }).first().click();
  await page.getByLabel('Creator').first().fill('Cy ');
  await pressInVain(page, DEALS, 'Save the deal');
  await saveWith('Save the deal');
  t.equal((await stored()).deals.length, 3, 'one’s own save is known again');

  await page.goto('/new');
  await chooseId(page, 'b');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${a}`);
  await press(page, 'Preview');
  await pressOffline(page, 'Save the campaign');
  await api.put('/collections/b', { videos: [b] });
  await press(page, 'Save the campaign');
  await page.getByText('A campaign with this ID exists').waitFor();
  t.same((await stored('b')).videos, [b]);
});

t.test('a sheet whose reply was lost is not taken for a change', needsChromium, async (t) => {
  const { page, api, stored, saveWith } = await startEditing(t, { videos: [a] });
  await page.goto('/campaigns/a/edit');
  await page.getByLabel('Or paste').fill(`Creator,Link,Fee\nCy,https://youtu.be/${b},5`);
  await press(page, 'Preview');
  await pressInVain(page, '/collections/a', 'Save these changes');
  await saveWith('Save these changes');
  t.same((await stored()).videos, [b]);

  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('b');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${a}`);
  await press(page, 'Preview');
  await pressInVain(page, '/collections/b', 'Save the campaign');
  await api.put('/collections/b', { name: 'Theirs', videos: [a] });
  await saveWith('Save the campaign', 'b');
  t.equal((await stored('b')).name, 'Theirs');
});

t.test('a payment whose reply was lost is recorded once', needsChromium, async (t) => {
  const { page, api } = await startEditing(t, { deals: [ada] });
  const amounts = async () =>
    (await api.get(`${DEALS}/ada/payments`)).body.items.map(({ amount }) => amount);
  await api.put(`${DEALS}/ada/payments/first`, { amount: 7 });
  await page.goto(STATEMENT);
  await page.getByText('Record a payment').click();
  await page.getByLabel('Amount').fill('100');
  await pressInVain(page, `${DEALS}/ada/payments`, 'Record the payment');
  await page.getByLabel('Amount').fill('110');
  await press(page, 'Record the payment');
  await page.getByText('your earlier try was, with other details').waitFor();

  await page.getByRole('button', { name: 'Void the payment' }).click();
  await press(page, 'Yes, void the payment');
  await page.getByText('That is saved.').waitFor();
  t.equal(await page.getByLabel('Amount').inputValue(), '', 'it is not offered again');
  t.same(await amounts(), [100]);
});

t.test('a payment is held against the balance as it is now', needsChromium, async (t) => {
  const { page, api } = await startEditing(t, { deals: [ada] });
  await page.goto(STATEMENT);
  await page.getByText('Record a payment').click();
  await page.getByLabel('Amount').fill('501');
  t.match(await askedBy(page, 'Record the payment'), /501.* is more than the 500/);
  await page.getByLabel('Amount').fill('500');
  await api.put(`${DEALS}/ada`, { ...ada, fee: 300 });
  t.match(
    await askedBy(page, 'Record the payment'),
    /a balance of 300\S*. Going ahead records 500/,
  );
  await api.put(`${DEALS}/ada`, ada);
  await api.put(`${DEALS}/ada/payments/theirs`, { amount: 1 });
  t.match(await askedBy(page, 'Record the payment'), /1\S* is paid now, and this adds 500/);
  await api.delete(`${DEALS}/ada/payments/theirs`);
  await api.put('/collections/a', { currency: 'JPY', deals: [ada] });
  t.match(await askedBy(page, 'Record the payment'), 'Going ahead records ¥500 as paid');
  await api.delete(`${DEALS}/ada`);
  await press(page, 'Record the payment');
  await page.getByText('This deal has been removed.').waitFor();
});
