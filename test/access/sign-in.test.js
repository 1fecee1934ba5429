import t from 'tap';
import { attemptSignIn, groupOf } from '../../src/access/sign-in-commands.js';
import { withDatabase } from '../../src/app/prepare-store.js';
import { sharedState } from '../../src/platform/db/shared-state.js';
import { DAY, MINUTE } from '../../src/platform/time.js';
import { apiAt } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { BROWSER, TOKEN } from '../dashboard/support.js';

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

t.test('the tally of attempts stays small however many addresses try', async (t) => {
  const { database } = await startSimulation(t, { env });
  const { signIns } = await withDatabase(database, (db) =>
    db.transaction(async (tx) => {
      for (let n = 0; n < 1000; n++)
        await attemptSignIn(tx, { group: groupOf(`2001:db8::${n}`), now: 0 });
      return sharedState().read(tx, 'signIns');
    }),
  );
  t.ok(Object.keys(signIns).length <= 256);
});
