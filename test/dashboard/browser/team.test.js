import t from 'tap';
import { PASSWORD, addPerson, addToken } from '../../access/support.js';
import { apiAt } from '../../support/api.js';
import { follow, needsChromium, openPage, press, pressInVain, startEditing } from './chromium.js';

async function choosePassword(page, link) {
  if (link) await page.goto(link);
  await page.getByLabel('Password').fill(PASSWORD);
  await page.getByLabel('The same again').fill(PASSWORD);
  await page.getByRole('button', { name: 'Save and sign in' }).dblclick();
  await page.waitForURL('/');
}

const linkOf = (page, name) => page.getByLabel(`The link by which ${name}`).inputValue();
const secretsOn = (page) =>
  page.locator('#secrets input').evaluateAll((inputs) => inputs.map(({ value }) => value));
const closedNotice = (page) => page.getByRole('heading', { name: 'Sign-in is now needed' });

async function invite(page, name, role) {
  const isFirst = await page.getByText('Nobody has to sign in yet').isVisible();
  await page.getByLabel(/^\s*Name/).fill(name);
  await page.locator('#invite select').selectOption(role);
  await press(page, 'Make their link');
  await (
    isFirst ? closedNotice(page) : page.getByRole('button', { name: `Remove ${name}` })
  ).waitFor();
  return linkOf(page, name);
}

async function makeToken(page, name) {
  await page.getByLabel('What it is for').fill(name);
  await press(page, 'Make the token');
  await page.getByRole('button', { name: `Revoke ${name}` }).waitFor();
  return page.getByLabel(`The token “${name}”`).inputValue();
}

/** A service whose only person is the admin Ada Example, and her Team page. */
async function startAsAdmin(t) {
  const service = await startEditing(t);
  const { body } = await service.api.post('/people', { name: 'Ada Example', role: 'admin' });
  await choosePassword(service.page, body.url);
  await service.page.goto('/team');
  return service;
}

t.test('from an open service to a team, and out of it again', needsChromium, async (t) => {
  const deals = [{ id: 'cy', creator: 'Cy Placeholder', ended: true, agreed: { owed: 1873.21 } }];
  const { page, url, assertAccessible, assertQuiet } = await startEditing(t, { deals });
  await page.goto('/team');
  await choosePassword(page, await invite(page, 'Ada Example', 'admin'));
  await page.goto('/team');
  await assertAccessible();

  const bo = await openPage(t, url);
  await choosePassword(bo.page, await invite(page, '<b>Bo</b> Sample', 'viewer'));
  t.equal((await bo.page.goto('/campaigns/a/edit')).status(), 403);
  t.match(await bo.page.locator('main').innerText(), /needs the editor role.*“<b>Bo<\/b> Sample”/);
  await page.getByLabel('Role of <b>Bo', { exact: false }).first().selectOption('editor');
  const own = page.getByLabel('Role of Ada Example', { exact: true });
  await own.selectOption('viewer');
  await press(page, 'Change the role of <b>Bo</b> Sample');
  await page.getByText('An editor', { exact: true }).waitFor();
  t.equal(await own.inputValue(), 'viewer', 'another choice is kept');
  t.equal((await bo.page.reload()).status(), 200);

  const program = apiAt(url, { token: await makeToken(page, 'Finance') });
  t.equal((await program.get('/deals')).status, 200);
  await assertAccessible();
  for (const button of ['Revoke Finance', 'Remove <b>Bo</b> Sample']) {
    await press(page, button);
    await press(page, /^Yes, (?:revoke the token|remove this person)$/);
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

t.test('the first admin’s link outlasts a reload and its tab', needsChromium, async (t) => {
  const { page, assertAccessible } = await startEditing(t);
  const stale = await page.context().newPage();
  await stale.goto('/team');
  await page.goto('/team');
  const token = await makeToken(page, 'Finance');
  const link = await invite(page, 'Ada Example', 'admin');
  await assertAccessible();
  await page.goto('/team');
  await closedNotice(page).waitFor();
  t.same(await secretsOn(page), [link, token]);
  await page.close();

  await stale.getByLabel('Name').fill('Bo Sample');
  await press(stale, 'Make their link');
  await closedNotice(stale).waitFor();
  t.equal(
    await linkOf(stale, 'Ada Example'),
    link,
    'a second invitation leads to the first’s link',
  );
  await follow(stale, 'Choose the password of Ada Example');
  await choosePassword(stale);
  await stale.goto('/team');
  t.same(await secretsOn(stale), [], 'a used link is no longer shown');
});

t.test(
  'if the first link is lost on its way, the page says what to do',
  needsChromium,
  async (t) => {
    const { page } = await startEditing(t);
    await page.goto('/team');
    await page.getByLabel('Name').fill('Ada Example');
    await pressInVain(page, '/people', 'Make their link');
    await press(page, 'Make their link');
    await page.getByText('Lost the link?').click();
    t.match(await page.locator('main').innerText(), /now needed.*influencer-stats admin/s);
  },
);

t.test(
  'links and tokens stay until they are dead, hidden or signed out of',
  needsChromium,
  async (t) => {
    const { page, url, assertAccessible, assertQuiet } = await startAsAdmin(t);
    const bo = await invite(page, 'Bo Sample', 'editor');
    const cy = await invite(page, 'Cy Placeholder', 'viewer');
    const token = await makeToken(page, 'Finance');
    const di = await invite(page, 'Di Invented', 'viewer');

    await page.getByLabel(/^\s*Name/).fill('finance');
    await press(page, 'Make their link');
    t.match(
      await page.locator('[aria-invalid=true] + .fault').innerText(),
      /has this name already/,
    );
    await assertAccessible();
    t.same(await secretsOn(page), [di, token, cy, bo], 'after a refusal');
    await page.reload();
    t.same(await secretsOn(page), [di, token, cy, bo], 'after a reload');

    await press(page, 'New link for Cy Placeholder');
    await press(page, 'Yes, make a new link');
    await page.locator('.secret:first-child', { hasText: 'Cy Placeholder' }).waitFor();
    const newer = await linkOf(page, 'Cy Placeholder');
    t.not(newer, cy);
    await page.getByRole('button', { name: 'Hide it' }).nth(1).click();
    await choosePassword((await openPage(t, url)).page, bo);
    await page.reload();
    t.same(await secretsOn(page), [newer, token]);

    await page.request.post('/sign-out');
    await page.reload();
    const kept = await page.evaluate(() => JSON.stringify([sessionStorage, localStorage]));
    t.notMatch(kept, /ist_|welcome/, 'the next user of this tab finds none');
    assertQuiet(409);
  },
);

t.test('lowering your own role asks first, as does removing yourself', needsChromium, async (t) => {
  const { page, url, assertAccessible } = await startAsAdmin(t);
  const own = page.getByLabel('Role of Ada Example', { exact: true });
  async function lower(answer) {
    await own.selectOption('editor');
    await press(page, 'Change the role of Ada Example');
    t.match(await page.getByRole('dialog').innerText(), /You will have the editor role/);
    await press(page, answer);
  }
  await lower('Yes, lower your own role');
  t.match(await page.locator('tr .fault').innerText(), /needs an admin who can sign in/);
  await assertAccessible();

  const abe = await openPage(t, url);
  await choosePassword(abe.page, await invite(page, 'Abe Sample', 'admin'));
  await lower('Go back');
  await page.reload();
  t.equal(await own.inputValue(), 'admin');
  await lower('Yes, lower your own role');
  await page.waitForURL('/');
  t.equal((await page.goto('/team')).status(), 403);

  await abe.page.goto('/team');
  await abe.page.getByLabel('Role of Ada Example', { exact: true }).selectOption('admin');
  await press(abe.page, 'Change the role of Ada Example');
  await abe.page.locator('tr', { hasText: /Ada Example\s+An admin/ }).waitFor();
  await press(abe.page, 'Remove Abe Sample');
  t.match(await abe.page.getByRole('dialog').innerText(), /You are removing yourself/);
  await press(abe.page, 'Yes, remove this person');
  await abe.page.getByRole('heading', { name: 'Sign in' }).waitFor();
  t.equal((await page.reload()).status(), 200);
});

t.test('a password is changed, with each mistake shown at its field', needsChromium, async (t) => {
  const { page, assertAccessible, assertQuiet } = await startAsAdmin(t);
  const NEW = 'seven plums under a ladder';
  async function change(present, password, repeated = password) {
    await page.getByLabel(/^\s*Present password/).fill(present);
    await page.getByLabel(/^\s*New password/).fill(password);
    await page.getByLabel('The same again').fill(repeated);
    await press(page, 'Change the password');
  }
  const faultAt = (name) => page.locator(`[name=${name}][aria-invalid=true] + .fault`).innerText();
  await page.goto('/account');
  await change('not the one', NEW);
  t.match(await faultAt('present'), /not your present password/);
  await change(PASSWORD, 'passwordpassword');
  t.match(await faultAt('password'), /too easy to guess/);
  await change(PASSWORD, NEW, `${NEW}s`);
  t.match(await faultAt('repeated'), /differed/);
  await assertAccessible();
  await change(PASSWORD, NEW);
  await page.getByText('Your password is changed').waitFor();

  await page.request.post('/sign-out');
  await change(NEW, 'one more invented password');
  await page.getByLabel('Name').fill('Ada Example');
  await page.getByLabel('Password').fill(NEW);
  await press(page, 'Sign in');
  await page.getByRole('heading', { name: 'Your account' }).waitFor();
  assertQuiet(400);
});

t.test('a team token opens /docs, and Authorize sends one', needsChromium, async (t) => {
  const service = await startEditing(t);
  const { page } = service;
  const reader = await addToken(service, 'Reader', 'viewer');
  const manager = await addToken(service, 'Manager', 'admin');
  await addPerson(service, 'Ada Example', 'admin');
  await page.goto('/docs');
  await page.getByText('Use a token instead').click();
  await page.getByLabel('Access token').fill(reader.token);
  await press(page, 'Sign in with the token');

  async function execute() {
    const reply = page.waitForResponse(/\/tokens\?/);
    await press(page, 'Execute');
    return (await reply).status();
  }
  await page.locator('[id$=listTokens] .opblock-summary-control').click();
  await press(page, 'Try it out');
  t.equal(await execute(), 403, 'as the token that signed in');
  await press(page, 'Authorize');
  await page.locator('.modal-ux input').fill(manager.token);
  await page.keyboard.press('Enter');
  await page.locator('.modal-ux .btn-done').click();
  t.equal(await execute(), 200, 'as the token that was given to Authorize');
});
