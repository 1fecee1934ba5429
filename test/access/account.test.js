import t from 'tap';
import { isGuessable } from '../../src/access/guessable.js';
import { faultsOfPassword, hashPassword } from '../../src/access/passwords.js';
import { withDatabase } from '../../src/app/prepare-store.js';
import { MINUTE } from '../../src/platform/time.js';
import { BROWSER, TOKEN, textOf } from '../dashboard/support.js';
import { apiAt } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { PASSWORD, addPerson, addToken, choosePassword, cookieIn, postForm } from './support.js';

const env = { API_TOKEN: TOKEN };
const NEW = 'seven plums under a ladder';

const change = (url, headers, present, password = NEW) =>
  postForm(url, '/account', { present, password, repeated: password }, headers);
const signIn = (url, password, headers) =>
  postForm(url, '/sign-in', { name: 'Bo Sample', password }, headers);

testOnEachDatabase('a new password ends the person’s other sessions', async (t, database) => {
  const service = await startSimulation(t, { env, database });
  const { url, api } = service;
  const statusOf = async (headers) => (await apiAt(url).get('/collections', headers)).status;
  const ada = await addPerson(service, 'Ada Example', 'admin');
  const bo = await addPerson(service, 'Bo Sample', 'viewer');
  const elsewhere = cookieIn(await signIn(url, PASSWORD));
  const link = (await api.post(`/people/${bo.id}/link`)).body.url;

  const reply = await change(url, bo.headers, PASSWORD);
  t.equal(reply.status, 303);
  const sessions = [cookieIn(reply), bo.headers, elsewhere, ada.headers];
  t.same(await Promise.all(sessions.map(statusOf)), [200, 401, 401, 200]);
  t.same([(await signIn(url, PASSWORD)).status, (await signIn(url, NEW)).status], [401, 303]);
  t.equal((await choosePassword(url, link)).status, 404, 'an earlier link cannot undo it');
  const { items } = (await api.get('/audit')).body;
  t.hasStrict(items.at(-1), { by: 'Bo Sample', action: 'person.password_set' });
});

t.test('of two changes at once, one counts', async (t) => {
  const service = await startSimulation(t, { env });
  const { headers } = await addPerson(service, 'Bo Sample', 'viewer');
  const passwords = [NEW, 'another invented one'];
  const replies = await Promise.all(
    passwords.map((password) => change(service.url, headers, PASSWORD, password)),
  );
  const changed = replies.map(({ status }) => status === 303);
  t.same(changed.toSorted(), [false, true]);
  t.equal((await signIn(service.url, passwords[changed.indexOf(true)])).status, 303);
});

t.test('wrong guesses at the present password count as they do at sign-in', async (t) => {
  const service = await startSimulation(t, { env });
  const { url, clock } = service;
  const { headers } = await addPerson(service, 'Bo Sample', 'viewer');
  for (let count = 0; count < 5; count++) {
    t.match(await change(url, headers, 'a guess'), { status: 400, body: /not your present/ });
    t.equal((await signIn(url, 'a guess', headers)).status, 401);
  }
  t.match(await change(url, headers, PASSWORD), { status: 429, body: /Try again in 10 minutes/ });
  t.equal((await signIn(url, PASSWORD, headers)).status, 429);
  clock.time += 10 * MINUTE;
  t.match(await change(url, headers, PASSWORD, PASSWORD), { status: 400, body: /differs from/ });
  const fromElsewhere = { ...headers, origin: 'https://other.example' };
  t.equal((await change(url, fromElsewhere, PASSWORD)).status, 403);
  t.equal((await change(url, headers, PASSWORD)).status, 303);
});

t.test('a caller who is no person is told that there is no password', async (t) => {
  const service = await startSimulation(t);
  const pageFor = async (headers) =>
    textOf((await service.api.get('/account', { ...BROWSER, ...headers })).body);
  t.match(await pageFor(), /Nobody has to sign in yet, so there is no password/);
  const { headers } = await addToken(service, 'Finance', 'admin');
  t.match(await pageFor(headers), /with a token, so there is no password/);
  t.equal((await change(service.url, headers, '')).status, 400);
});

t.test('a password from before the present rules still signs in, and can be changed', async (t) => {
  const service = await startSimulation(t, { env });
  await addPerson(service, 'Bo Sample', 'viewer');
  const weak = await hashPassword('password12');
  await withDatabase(service.database, (db) =>
    db.transaction((tx) => tx.run('UPDATE people SET password_hash = ?', weak)),
  );
  const headers = cookieIn(await signIn(service.url, 'password12'));
  t.equal((await change(service.url, headers, 'password12')).status, 303);
});

t.test('a new password is long and uncommon, and made of any characters', async (t) => {
  const faultOf = async (password) => {
    const chosen = { password, repeated: password, name: 'Zoë Placeholder' };
    return (await faultsOfPassword(chosen, isGuessable)).password;
  };
  const long = 'seven plums, one ladder and a kite. '.repeat(6);
  for (const password of [
    'vqk wzr mxt jhp',
    '583920174650391',
    '猫が好きです毎日散歩に行きます',
    long.slice(0, 200),
  ])
    t.equal(await faultOf(password), undefined, password);
  for (const password of ['', 'vqk wzr mxt jh', '🐈🌵🚲🍋🎻🧦🪁🦉', 'vqk wzr mxt je\u0301'])
    t.match(await faultOf(password), /at least 15/, password);
  t.match(await faultOf(long.slice(0, 201)), /at most 200/);
  for (const password of [
    'passwordpassword',
    'Password123456789!',
    'P@ssw0rdP@ssw0rd1',
    'ｐａｓｓｗｏｒｄ１２３４５６７８',
    '1q2w3e4r5t6y7u8i',
    ' '.repeat(15),
    'ZoëPlaceholder2027',
    'influencer-stats!',
  ])
    t.match(await faultOf(password), /too easy to guess/, password);
});
