import t from 'tap';
import { countersOfStranger, waitOf, withFailure } from '../../src/access/attempts.js';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { apiAt } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { BROWSER, TOKEN, textOf } from '../dashboard/support.js';
import { PASSWORD, addPerson, addToken, choosePassword, cookieIn, postForm } from './support.js';

const env = { API_TOKEN: TOKEN };
const signIn = (url, token, query = '') =>
  apiAt(url).post(`/sign-in${query}`, String(new URLSearchParams({ token })), BROWSER);
const cookieFrom = async (url) => ({
  cookie: (await signIn(url, TOKEN)).headers['set-cookie'].split(';')[0],
});

t.test('a browser is sent to sign in, and a program gets 401', async (t) => {
  const stranger = apiAt((await startSimulation(t, { env })).url);
  for (const path of ['/', '/new', '/service', '/campaigns/a?q=b', '/campaigns/a/links', '/docs']) {
    const { status, headers } = await stranger.get(path, BROWSER);
    t.same([status, headers.location], [303, `/sign-in?next=${encodeURIComponent(path)}`]);
    t.match(await stranger.get(path), { status: 401, body: { code: 'unauthorized' } });
  }
  t.equal((await stranger.post('/campaigns/a/preview', 'x', BROWSER)).status, 401);
  for (const path of ['/sign-in', '/assets/base.css', '/assets/uPlot.iife.min.js'])
    t.equal((await stranger.get(path)).status, 200, path);
});

t.test('the cookie works on any machine for a week, or until the token changes', async (t) => {
  const simulation = await startSimulation(t, { env });
  const set = (await signIn(simulation.url, TOKEN)).headers['set-cookie'];
  t.match(set, /Max-Age=604800; Path=\/; HttpOnly; SameSite=Lax$/);
  t.notMatch(set, TOKEN);

  const { cookie } = await cookieFrom(simulation.url);
  const statusAt = async ({ url }, value = cookie) =>
    (await apiAt(url).get('/collections', { cookie: value })).status;
  t.equal(await statusAt(await simulation.startMachine()), 200);
  t.equal(
    await statusAt(await simulation.startMachine({ API_TOKEN: 'another-invented-token' })),
    401,
  );
  for (const bad of [`${cookie}x`, cookie.slice(0, -1), 'influencer-stats=%'])
    t.equal(await statusAt(simulation, bad), 401, bad);
  simulation.clock.time += 7 * DAY - 1;
  t.equal(await statusAt(simulation), 200);
  simulation.clock.time += 1;
  t.equal(await statusAt(simulation), 401);
});

t.test('behind https the cookie is Secure, and signing out clears it', async (t) => {
  const { url } = await startSimulation(t, { env: { ...env, PUBLIC_URL: 'https://s.example' } });
  t.match((await signIn(url, TOKEN)).headers['set-cookie'], /^__Host-.*; Secure/);
  const { headers } = await apiAt(url).post('/sign-out', '', await cookieFrom(url));
  t.match(headers['set-cookie'], /^__Host-influencer-stats=; Max-Age=0/);
});

t.test('the cookie writes only from the service’s own pages', async (t) => {
  const { url } = await startSimulation(t, { env });
  const cookie = await cookieFrom(url);
  const put = async (headers) =>
    (await apiAt(url).put('/collections/a', { videos: [] }, { ...cookie, ...headers })).status;
  t.equal(await put({ 'sec-fetch-site': 'same-site' }), 403);
  t.equal(await put({ origin: 'https://other.example' }), 403);
  t.equal(await put({ origin: url }), 201);
});

t.test('signing in leads back to the page asked for, and never to another site', async (t) => {
  const { url } = await startSimulation(t, { env });
  const after = async (next) =>
    (await signIn(url, TOKEN, `?${new URLSearchParams({ next })}`)).headers.location;
  t.equal(await after('/campaigns/a?q=b'), '/campaigns/a?q=b');
  for (const next of ['https://a.example', '//a.example', '/\\a.example', '/.//a.example'])
    t.equal(await after(next), '/', next);
});

testOnEachDatabase(
  'ten wrong tokens, on any machines, stop sign-in for a while',
  async (t, database) => {
    const simulation = await startSimulation(t, { env, database });
    const urls = [simulation.url, (await simulation.startMachine()).url];
    const replies = await Promise.all(
      Array.from({ length: 16 }, (_, index) => signIn(urls[index % 2], 'wrong')),
    );
    t.same(replies.map(({ status }) => status).sort(), [
      ...Array(10).fill(401),
      ...Array(6).fill(429),
    ]);
    t.match(await signIn(urls[0], TOKEN), { status: 429, headers: { 'retry-after': '600' } });
    t.equal((await simulation.api.get('/collections')).status, 200, 'the API still answers');
    simulation.clock.time += 10 * MINUTE;
    t.equal((await signIn(urls[1], TOKEN)).status, 303);
  },
);

const tryPassword = (url, name, password, headers) =>
  postForm(url, '/sign-in', { name, password }, headers);

async function guess(times, attempt) {
  const statuses = [];
  for (let count = 0; count < times; count++) statuses.push((await attempt(count)).status);
  return statuses;
}

testOnEachDatabase('one person’s typos stop nobody else at their address', async (t, database) => {
  const service = await startSimulation(t, { env, database });
  const { url, clock } = service;
  await addPerson(service, 'Ada Example', 'editor');
  await addPerson(service, 'Bo Sample', 'viewer');
  const replies = await Promise.all(
    Array.from({ length: 12 }, (_, n) =>
      tryPassword(url, n % 2 ? 'Bo Sample' : ' bo  SAMPLE', 'typo'),
    ),
  );
  t.same(replies.map(({ status }) => status).sort(), [...Array(10).fill(401), 429, 429]);
  t.match(await tryPassword(url, 'Bo Sample', PASSWORD), {
    status: 429,
    headers: { 'retry-after': '600' },
    body: /<form.*Try again in 10 minutes/s,
  });
  t.equal((await tryPassword(url, 'Ada Example', PASSWORD)).status, 303);
  t.equal((await signIn(url, TOKEN)).status, 303);
  clock.time += 10 * MINUTE;
  t.equal((await tryPassword(url, 'Bo Sample', PASSWORD)).status, 303);
});

t.test('guesses from many addresses stop a name, but not its person’s own browser', async (t) => {
  const service = await startSimulation(t, { env: { ...env, TRUST_PROXY: 'true' } });
  const { url, api } = service;
  const ada = await addPerson(service, 'Ada Example', 'admin');
  const bo = await addPerson(service, 'Bo Sample', 'viewer');
  await postForm(url, '/sign-out', {}, ada.headers);
  const fromAnywhere = (name) => (n) =>
    tryPassword(url, name, 'a guess', { 'x-forwarded-for': `192.0.2.${n}` });
  const tenAndNoMore = [...Array(10).fill(401), 429];
  t.same(await guess(11, fromAnywhere('Ada Example')), tenAndNoMore);
  t.same(await guess(11, fromAnywhere('Nobody')), tenAndNoMore, 'a name that nobody has');

  const statusWith = async (headers, password = PASSWORD) =>
    (await tryPassword(url, 'Ada Example', password, headers)).status;
  t.equal(await statusWith(ada.headers), 303, 'in the browser that she has used before');
  t.equal(await statusWith(bo.headers), 429, 'another’s browser is a stranger’s');
  t.equal(await statusWith({ cookie: 'influencer-stats-browser=made-up' }), 429);
  const [real, invented] = [await fromAnywhere('Ada Example')(1), await fromAnywhere('Nobody')(1)];
  t.equal(textOf(real.body), textOf(invented.body), 'her signing in tells a stranger nothing');

  const link = (await api.post(`/people/${ada.id}/link`)).body.url;
  const anew = cookieIn(await choosePassword(url, link, 'another invented one'));
  t.equal(await statusWith(anew, 'another invented one'), 303, 'a new link lets her in');
  t.equal(await statusWith(ada.headers), 429, 'and earlier browsers are strangers again');
  const own = await guess(11, () => tryPassword(url, 'Ada Example', 'a guess', anew));
  t.same(own, tenAndNoMore, 'a known browser has ten guesses too');
});

t.test('an address has a hundred guesses over all names, for ten minutes', async (t) => {
  const waitAfter = (guesses, address, now = 0) => {
    let tally = {};
    for (let n = 0; n < guesses; n++)
      tally = withFailure(tally, countersOfStranger(`Name ${n}`, '192.0.2.1'), 0);
    return waitOf(tally, countersOfStranger('Ada Example', address), now);
  };
  t.equal(waitAfter(99, '192.0.2.1'), 0);
  t.equal(waitAfter(100, '192.0.2.1'), 10 * MINUTE);
  t.equal(waitAfter(100, '192.0.2.2'), 0, 'another address');
  t.equal(waitAfter(100, '192.0.2.1', 10 * MINUTE), 0);
  t.equal(waitAfter(100, '192.0.2.1', -DAY), 0, 'counted by a clock that ran ahead');
});

t.test('the tally stays small however many names and addresses are tried', async (t) => {
  const keys = Array.from({ length: 20_000 }, (_, n) =>
    countersOfStranger(`Name ${n}`, `2001:db8::${n}`).map(({ key }) => key),
  );
  t.ok(new Set(keys.flat()).size <= 4096 + 256);
  const lapsed = withFailure({}, countersOfStranger('Ada', '192.0.2.1'), 0);
  t.same(withFailure(lapsed, [], 10 * MINUTE), {});
});

testOnEachDatabase(
  'a team token signs in with its role, until it is replaced or revoked',
  async (t, database) => {
    const service = await startSimulation(t, { env, database });
    const { url, api } = service;
    const statusOf = async (path, headers) => (await apiAt(url).get(path, headers)).status;
    const finance = await addToken(service, 'Finance', 'viewer');
    const session = cookieIn(await signIn(url, finance.token));
    t.same([await statusOf('/docs', session), await statusOf('/team', session)], [200, 403]);
    await api.delete(`/tokens/${finance.id}`);
    t.equal(await statusOf('/docs', session), 401);
    t.equal((await signIn(url, finance.token)).status, 401);

    const make = () =>
      api.post('/tokens', { name: 'CI', role: 'admin' }, { 'idempotency-key': 'a' });
    const replaced = cookieIn(await signIn(url, (await make()).body.token));
    t.equal(await statusOf('/team', replaced), 200);
    await make();
    t.equal(await statusOf('/team', replaced), 401);
  },
);
