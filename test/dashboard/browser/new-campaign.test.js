import t from 'tap';
import { videoIds } from '../../support/api.js';
import { needsChromium, press, pressInVain, startEditing } from './chromium.js';
import { chooseId, faultOf } from './forms.js';

const [A] = videoIds(1);
const CREATE = 'Create the campaign';

t.test('a name is enough, and never takes another campaign’s id', needsChromium, async (t) => {
  const { page, api, stored, assertAccessible, assertQuiet } = await startEditing(t);
  await api.put('/collections/vesna', { name: 'Theirs', videos: [A] });
  const name = page.getByLabel(/^Name/);
  await page.goto('/new');
  await press(page, CREATE);
  t.equal(await faultOf(name), 'Give the campaign a name.');
  await assertAccessible();
  for (const [typed, id] of [
    ['Весна', 'vesna-2'],
    ['Весна', 'vesna-3'],
    ['🎉', 'campaign'],
  ]) {
    await page.goto('/new');
    await name.fill(typed);
    await name.press('Enter');
    await page.waitForURL(`/campaigns/${id}`);
    t.hasStrict(await stored(id), { name: typed, client: null, currency: null });
  }
  t.hasStrict(await stored('vesna'), { name: 'Theirs', videos: [A] });
  assertQuiet();
});

t.test('a wrong currency or a taken id is mended at its field', needsChromium, async (t) => {
  const { page, stored, assertQuiet } = await startEditing(t, { name: 'Theirs', videos: [] });
  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('Spring');
  await page.getByLabel(/^Client/).fill('Acme');
  const currency = page.getByLabel(/^Currency/);
  for (const wrong of ['euro', 'eux']) {
    await currency.fill(wrong);
    await press(page, CREATE);
    t.match(await faultOf(currency), 'three letters, such as USD.');
  }
  await currency.fill('eur');
  for (const [id, words] of [
    ['a b', 'Use only letters'],
    ['a', 'Another campaign has this ID'],
  ]) {
    await chooseId(page, id);
    await page.getByText('Change its ID').click();
    await press(page, CREATE);
    t.match(await faultOf(page.getByLabel('ID, for links')), words);
  }
  await chooseId(page, 'q2');
  await press(page, CREATE);
  await page.waitForURL('/campaigns/q2');
  t.hasStrict(await stored('q2'), { name: 'Spring', client: 'Acme', currency: 'EUR' });
  t.equal((await stored()).name, 'Theirs');
  assertQuiet(400, 412);
});

t.test('a repeat after a lost reply makes one campaign', needsChromium, async (t) => {
  const { page, api } = await startEditing(t);
  for (const [first, second] of [
    ['Spring', 'Spring'],
    ['Sumer', 'Summer'],
  ]) {
    await page.goto('/new');
    await page.getByLabel(/^Name/).fill(first);
    await pressInVain(page, '/collections/', CREATE);
    await page.getByLabel(/^Name/).fill(second);
    await press(page, CREATE);
    await page.waitForURL(`/campaigns/${first.toLowerCase()}`);
  }
  const { items } = (await api.get('/collections')).body;
  t.strictSame(
    items.map(({ name }) => name),
    ['Spring', 'Summer'],
  );
});

t.test('a sheet is saved with the client and the currency above it', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t, { videos: [] });
  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('A');
  await page.getByLabel('Or paste').fill(`Creator,Video,Fee\nAda,https://youtu.be/${A},100`);
  await page.getByLabel(/^Client/).fill('Acme');
  await page.getByLabel(/^Currency/).fill('gbp');
  await page.getByText('£100.00 fee').waitFor();
  await saveWith('Save the campaign', 'a-2');
  t.hasStrict(await stored('a-2'), { client: 'Acme', currency: 'GBP', deals: [{ fee: 100 }] });
  assertQuiet();
});

t.test('a sheet whose reply was lost never starts a second campaign', needsChromium, async (t) => {
  const { page, api } = await startEditing(t);
  await page.goto('/new');
  await page.getByLabel(/^Name/).fill('Spring');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${A}`);
  await press(page, 'Preview');
  await pressInVain(page, '/collections/', 'Save the campaign');
  await api.post('/collections/spring/videos', { videos: videoIds(1, 'other') });
  await press(page, 'Save the campaign');
  await page.getByRole('link', { name: 'edit that campaign' }).waitFor();
  t.equal((await api.get('/collections')).body.items.length, 1);
});

t.test('the markup is set and cleared in the settings', needsChromium, async (t) => {
  const { page, stored, saveWith, assertQuiet } = await startEditing(t, { videos: [] });
  const markup = page.getByLabel('Markup in per cent');
  await page.goto('/campaigns/a/edit');
  await markup.fill('-5');
  await press(page, 'Save details');
  t.equal(await faultOf(markup), 'This cannot be negative.');
  await markup.fill('12,5 %');
  await saveWith('Save details');
  t.equal((await stored()).markup, 12.5);
  await page.goto('/campaigns/a/edit');
  await markup.fill('');
  await saveWith('Save details');
  t.equal((await stored()).markup, null);
  assertQuiet(400);
});

t.test('pasted links are not saved as a campaign with no name', needsChromium, async (t) => {
  const { page, saveWith } = await startEditing(t);
  await page.goto('/new');
  await page.getByLabel('Or paste').fill(`https://youtu.be/${A}`);
  await press(page, 'Preview');
  await press(page, 'Save the campaign');
  t.equal(await faultOf(page.getByLabel(/^Name/)), 'Give the campaign a name.');
  await page.getByLabel(/^Name/).fill('Autumn');
  await saveWith('Save the campaign', 'autumn');
});
