import t from 'tap';
import { videoIds } from '../../support/api.js';
import { follow, needsChromium, press, startEditing } from './chromium.js';
import { chooseKind, faultOf, hasFocus, unfold } from './forms.js';

const [A, B] = videoIds(2);

const shownFields = (page) =>
  page.locator('#deal [data-term]:visible').evaluateAll((all) => all.map(({ name }) => name));

const save = (page) => Promise.all([page.waitForEvent('load'), press(page, 'Save the deal')]);

t.test('each kind of deal shows its few fields, and needs no post', needsChromium, async (t) => {
  const { page, stored, assertAccessible, assertQuiet } = await startEditing(t, { videos: [] });
  await page.goto('/campaigns/a/new-deal');
  for (const [kind, fields] of Object.entries({
    CPM: ['cpm', 'cap', 'fee', 'windowDays'],
    Commission: ['commission/percent', 'commission/perOrder', 'codes', 'fee'],
    'Flat fee': ['fee', 'feePerVideo'],
    Guarantee: ['fee', 'guaranteedViews', 'onShortfall', 'windowDays'],
  })) {
    await chooseKind(page, kind);
    t.strictSame(await shownFields(page), ['creator', 'videos', ...fields], kind);
  }
  await assertAccessible();
  await page.getByLabel(/^Creator/).fill('Ada');
  await page.locator('[name=fee]').fill('900');
  await page.getByLabel('Guaranteed views').fill('40k');
  await unfold(page, 'What the client pays');
  await page.getByLabel('Client’s price').fill('1,200.50');
  await save(page);
  t.strictSame((await stored()).deals, [
    {
      id: 'ada',
      creator: 'Ada',
      videos: [],
      fee: 900,
      guaranteedViews: 40_000,
      clientPrice: 1200.5,
    },
  ]);
  assertQuiet();
});

t.test(
  'a stored deal opens on its kind, with all that it has in view',
  needsChromium,
  async (t) => {
    const deals = {
      flat: { feePerVideo: 5, cap: 0, netDays: 0, ended: true, clientPrice: 9 },
      cpm: { cpmTiers: [{ fromViews: 0, cpm: 3 }], guaranteedViews: 10, codes: ['X'] },
      guarantee: { fee: 5, guaranteedViews: 10, agreed: { owed: 4 }, fields: { Agent: 'Jo' } },
      commission: { commission: { perOrder: 2 }, cpm: 1, publishBy: '2027-05-03' },
    };
    const { page } = await startEditing(t, {
      deals: Object.entries(deals).map(([id, terms]) => ({ id, ...terms })),
    });
    for (const kind of Object.keys(deals)) {
      await page.goto(`/campaigns/a/deals/${kind}`);
      t.equal(await page.locator('[name=dealKind]:checked').inputValue(), kind);
      const foldedAway = await page
        .locator('#deal details:not([open]) :is([data-term], [data-part])')
        .evaluateAll((all) =>
          all.map((one) => (one.type === 'checkbox' ? one.checked : one.value)),
        );
      t.ok(foldedAway.length > 0);
      t.strictSame(foldedAway.filter(Boolean), [], kind);
    }
  },
);

t.test('another kind neither drops nor hides a stored price', needsChromium, async (t) => {
  const deal = { id: 'ada', videos: [A], cpm: 20, cap: 3000 };
  const { page, stored } = await startEditing(t, { deals: [deal] });
  await page.goto('/campaigns/a/deals/ada');
  await chooseKind(page, 'Flat fee');
  const kept = page.getByRole('group', { name: 'Also in this deal' });
  t.equal(await kept.getByLabel('CPM rate').inputValue(), '20');
  await page.locator('[name=fee]').fill('500');
  await kept.getByLabel('CPM rate').fill('');
  await unfold(page, 'More on the price');
  await page.getByLabel('What for').fill('Rights');
  await page.getByLabel('Amount', { exact: true }).fill('50');
  const summary = page.locator('summary', { hasText: 'More on the price' });
  await summary.click();
  t.match(await summary.innerText(), '1 set', 'a closed fold says that it holds something');
  await save(page);
  t.strictSame((await stored()).deals, [
    { id: 'ada', videos: [A], fee: 500, cap: 3000, extras: [{ label: 'Rights', amount: 50 }] },
  ]);
});

t.test('an error stands at its field, also after an empty row', needsChromium, async (t) => {
  const { page, stored, assertAccessible, assertQuiet } = await startEditing(t, {
    deals: [
      { id: 'bo', videos: [B] },
      { id: 'ada', videos: [A] },
    ],
  });
  await page.goto('/campaigns/a/deals/ada');
  await unfold(page, 'More on the price');
  for (let more = 0; more < 2; more++) await press(page, 'Add a row to Bonuses');
  const views = page.getByLabel('At views');
  const amounts = page.locator('[data-pairs=bonuses] [data-part=amount]');
  await views.nth(1).fill('1000');
  await amounts.nth(1).fill('5');
  await amounts.nth(2).fill('7');
  await page.getByText('More on the price').click();
  await press(page, 'Save the deal');
  t.equal(await faultOf(views.nth(2)), 'Fill this in.');
  t.ok(await hasFocus(views.nth(2)), 'its fold is open again');
  t.equal(await page.locator('[aria-invalid], #failure').count(), 1, 'and it is said nowhere else');
  await assertAccessible();

  await views.nth(2).fill('2000');
  t.equal(await page.locator('[aria-invalid], .fault').count(), 0, 'typing takes it away');
  await amounts.nth(2).fill('-7');
  await page.locator('[name=fee]').fill('-1');
  await unfold(page, 'Agreed result');
  await page.getByLabel('Agreement note').fill('By phone');
  await press(page, 'Save the deal');
  t.equal(await faultOf(amounts.nth(2)), 'This cannot be negative.');
  t.match(await faultOf(page.locator('[name="agreed/views"]')), 'the agreed amount or both');
  t.ok(await hasFocus(page.locator('[name=fee]')), 'the first one has the focus');

  await page.reload();
  const posts = page.locator('[name=videos]');
  await posts.fill(`${A}\n${B}`);
  await press(page, 'Save the deal');
  t.equal(await faultOf(posts), `“${B}”: this post is already in another deal.`);
  t.strictSame((await stored()).deals[1], { id: 'ada', videos: [A] });
  assertQuiet(400);
});

t.test('a deal is not saved as another kind than was chosen', needsChromium, async (t) => {
  const { page, stored } = await startEditing(t, { videos: [] });
  const faultAt = async (name) => {
    await press(page, 'Save the deal');
    return page.locator(`[name=${name}][aria-invalid] ~ .fault`).innerText();
  };
  await page.goto('/campaigns/a/new-deal');
  await page.getByLabel(/^Creator/).fill('Ada');
  await page.locator('[name=fee]').fill('700');
  await chooseKind(page, 'Guarantee');
  t.match(await faultAt('guaranteedViews'), 'This kind of deal needs it');
  await chooseKind(page, 'CPM');
  t.equal(await page.locator('.fault').count(), 0, 'which another kind does not');
  await page.locator('[name=cpm]').fill('10');
  await unfold(page, 'More on the price');
  const tier = page.locator('[data-pairs=cpmTiers] [data-part]').last();
  await tier.fill('20');
  await page.locator('summary', { hasText: 'More on the price' }).click();
  await chooseKind(page, 'Flat fee');
  t.match(await faultAt('cpm'), 'This kind of deal has none');
  await page.locator('[name=cpm]').fill('');
  t.match(await faultOf(tier), 'This kind of deal has none');
  await tier.fill('');
  await save(page);
  t.strictSame((await stored()).deals, [{ id: 'ada', creator: 'Ada', videos: [], fee: 700 }]);
});

t.test('the kind that the form opens on can be chosen too', needsChromium, async (t) => {
  const { page } = await startEditing(t, { videos: [] });
  await page.goto('/campaigns/a/new-deal');
  await page.getByLabel(/^Creator/).fill('Ada');
  await page.getByRole('radio', { name: /^Flat fee/, checked: true }).click();
  await page.locator('[name=fee]').fill('700');
  await unfold(page, 'More on the price');
  const cpm = page.locator('[name=cpm]');
  await cpm.fill('20');
  await press(page, 'Save the deal');
  t.match(await faultOf(cpm), 'This kind of deal has none');
  await page.getByRole('radio', { name: /^Flat fee/ }).press('ArrowRight');
  t.strictSame(await page.locator('.fault').count(), 0, 'the keyboard chooses a kind as well');
});

t.test('a post is never kept or dropped against what was typed', needsChromium, async (t) => {
  const deliverables = [{ format: 'video', count: 2, video: A }];
  const { page, stored } = await startEditing(t, {
    deals: [{ id: 'ada', videos: [A], cpm: 10, deliverables }],
  });
  await page.goto('/campaigns/a/deals/ada');
  const [posts, named] = ['[name=videos]', '[data-part=video]'].map((one) => page.locator(one));
  await posts.fill('');
  await press(page, 'Save the deal');
  t.match(await faultOf(named), `You took ${A} out of Posts`);
  await posts.fill(A);
  await named.fill(`https://youtu.be/${A} https://youtu.be/${B}`);
  await press(page, 'Save the deal');
  t.match(await faultOf(named), 'A row takes one link');
  await posts.fill(B);
  await named.fill(B);
  await save(page);
  t.hasStrict((await stored()).deals, [{ videos: [B], deliverables: [{ video: B }] }]);
});

t.test('a post can be moved from Posts to the make-goods', needsChromium, async (t) => {
  const terms = { fee: 5, guaranteedViews: 10, onShortfall: 'makeGood' };
  const { page, stored } = await startEditing(t, {
    deals: [{ id: 'ada', videos: [A, B], ...terms }],
  });
  await page.goto('/campaigns/a/deals/ada');
  await unfold(page, 'Delivery');
  await page.locator('[name=videos]').fill(A);
  await page.locator('[name=makeGoods]').fill(B);
  await save(page);
  t.hasStrict((await stored()).deals, [{ videos: [A, B], makeGoods: [B] }]);
});

t.test('a tier’s rate that may have three decimals is asked about', needsChromium, async (t) => {
  const { page, stored } = await startEditing(t, {
    currency: 'EUR',
    deals: [{ id: 'ada', cpmTiers: [{ fromViews: 0, cpm: 3 }] }],
  });
  await page.goto('/campaigns/a/deals/ada');
  await page.locator('[data-pairs=cpmTiers] [data-part=cpm]').first().fill('2,125');
  await press(page, 'Save the deal');
  t.match(await page.getByRole('alert').innerText(), 'Is that €2,125.00 or €2.125?');
  await page.getByRole('button', { name: /2\.125$/ }).click();
  await save(page);
  t.hasStrict((await stored()).deals, [{ cpmTiers: [{ fromViews: 0, cpm: 2.125 }] }]);
});

t.test('Back does not bring back terms that were abandoned', needsChromium, async (t) => {
  const { page, stored } = await startEditing(t, { deals: [{ id: 'ada', fee: 1 }] });
  await page.goto('/campaigns/a/deals/ada');
  await unfold(page, 'Delivery');
  await page.locator('[name=ended]').check();
  await Promise.all([page.waitForEvent('load'), follow(page, 'Cancel')]);
  await page.goBack();
  await page.locator('[name=fee]').fill('2');
  await save(page);
  t.strictSame((await stored()).deals, [{ id: 'ada', videos: [], fee: 2 }]);
});

t.test(
  'settings go by the currency that is typed, and tell of a loss',
  needsChromium,
  async (t) => {
    const { page, stored, saveWith } = await startEditing(t, { currency: 'USD', videos: [] });
    await page.goto('/campaigns/a/edit');
    await unfold(page, 'A schedule');
    await page.getByLabel('Fill in a usual schedule').selectOption('All on booking');
    await page.getByLabel('Links or IDs').fill(A);
    await press(page, 'Add posts');
    await page.getByText('The schedule that you had filled in is not').waitFor();

    await page.locator('[name=currency]').fill('eur');
    const budget = page.locator('[name=budget]');
    await budget.fill('$5000');
    await press(page, 'Save details');
    t.match(await faultOf(budget), 'is not in EUR');
    await budget.fill('€5000');
    await saveWith('Save details');
    t.hasStrict(await stored(), { currency: 'EUR', budget: 5000 });
  },
);
