import t from 'tap';
import { PASSWORD } from '../../access/support.js';
import { apiAt } from '../../support/api.js';
import { follow, needsChromium, openPage, press, startEditing } from './chromium.js';

async function choosePassword(page, link) {
  await page.goto(link);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByLabel('The same again').fill(PASSWORD);
  await page.getByRole('button', { name: 'Save and sign in' }).dblclick();
  await page.getByRole('heading', { name: 'What needs doing' }).waitFor();
}

t.test('from an open service to a team, and out of it again', needsChromium, async (t) => {
  const deals = [{ id: 'cy', creator: 'Cy Placeholder', ended: true, agreed: { owed: 1873.21 } }];
  const { page, url, assertAccessible, assertQuiet } = await startEditing(t, { deals });
  async function invite(name, role) {
    await follow(page, 'Team');
    await page.getByLabel('Name').fill(name);
    await page.locator('[data-kind=person] select').selectOption(role);
    await press(page, 'Make their link');
    return page.getByLabel(`The link by which ${name}`).inputValue();
  }
  await page.goto('/');
  await choosePassword(page, await invite('Ada Example', 'admin'));
  await assertAccessible();

  const bo = await openPage(t, url);
  await choosePassword(bo.page, await invite('<b>Bo</b> Sample', 'viewer'));
  t.equal((await bo.page.goto('/campaigns/a/edit')).status(), 403);
  t.match(await bo.page.locator('main').innerText(), /needs the editor role.*“<b>Bo<\/b> Sample”/);
  await page.getByLabel('Role of <b>Bo', { exact: false }).first().selectOption('editor');
  const own = page.getByLabel('Role of Ada Example', { exact: true });
  await own.selectOption('viewer');
  await press(page, 'Change the role of <b>Bo</b> Sample');
  await page.getByText('An editor', { exact: true }).waitFor();
  t.equal(await own.inputValue(), 'viewer', 'another choice is kept');
  t.equal((await bo.page.reload()).status(), 200);

  await page.getByLabel('What it is for').fill('Finance');
  await press(page, 'Make the token');
  const program = apiAt(url, { token: await page.getByLabel('The token “Finance”').inputValue() });
  t.equal((await program.get('/deals')).status, 200);
  await assertAccessible();
  for (const button of ['Revoke Finance', 'Remove <b>Bo</b> Sample']) {
    await press(page, button);
    await press(page, 'Go ahead');
    await page.getByRole('button', { name: button }).waitFor({ state: 'detached' });
  }
  t.equal((await program.get('/deals')).status, 401);
  await bo.page.reload();
  t.equal(await bo.page.locator('h1').innerText(), 'Sign in');
  await bo.assertAccessible();

  const visited = [
    '/collections/a',
    '/collections/a/stats',
    '/deals',
    '/creator?name=Cy+Placeholder',
  ];
  for (const path of visited) t.match(await (await page.goto(path)).text(), /1,?873\.21/);
  await assertAccessible();
  await press(page, 'Sign out');
  await page.getByLabel('Password').waitFor();
  for (const path of visited.toReversed()) {
    await page.goBack();
    t.notMatch(await page.content(), /1,?873\.21/, `Back to ${path}`);
  }

  await page.goto('/campaigns');
  await page.getByLabel('Name').fill('ada example');
  await page.getByLabel('Password').fill(PASSWORD);
  await page.keyboard.press('Enter');
  await page.getByRole('heading', { name: '1 campaign' }).waitFor();
  await assertAccessible();
  // Chromium asks for a favicon beside a reply of the API.
  assertQuiet(401, 404);
});
