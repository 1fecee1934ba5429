import { subscribe } from 'node:diagnostics_channel';
import Fastify from 'fastify';
import t from 'tap';
import { request } from 'undici';
import { guardRoutes } from '../../src/app/guard.js';
import { TOKEN } from '../dashboard/support.js';
import { startSimulation } from '../support/simulation.js';
import { addPerson, addToken } from './support.js';

const RANKS = ['anyone', 'viewer', 'editor', 'admin'];

/** What the manual promises, and not what the routes say of themselves. */
function neededFor(method, url) {
  if (/^\/(health|ready|assets|share|sign-in|sign-out|welcome)\b/.test(url)) return 'anyone';
  if (url === '/account') return 'viewer';
  if (/^\/(people|tokens|team)\b/.test(url)) return 'admin';
  const isForm =
    /^\/(new|branding)$|^\/payables\/settings$|^\/campaigns\/:id\/(edit|new-deal|links|readings|orders|deals\/:dealId)$/.test(
      url,
    );
  return isForm || !['GET', 'HEAD'].includes(method) ? 'editor' : 'viewer';
}

t.test('every route, with every role, by session and by token', async (t) => {
  const routesOf = new Map();
  subscribe('fastify.initialization', ({ fastify }) => {
    routesOf.set(fastify, []);
    fastify.addHook('onRoute', ({ method, url }) => {
      for (const one of [method].flat()) routesOf.get(fastify).push({ method: one, url });
    });
  });
  const service = await startSimulation(t, { env: { API_TOKEN: TOKEN } });
  const routes = [...routesOf.values()].find((all) => all.some(({ url }) => url === '/people'));
  t.ok(routes.length > 120, `${routes.length} routes`);

  const callers = [{ role: 'anyone', headers: {} }];
  for (const role of RANKS.slice(1)) {
    callers.push({ role, ...(await addPerson(service, `Sample ${role}`, role)) });
    callers.push({ role, ...(await addToken(service, `A ${role} program`, role)) });
  }
  callers.push({ role: 'admin', headers: { authorization: `Bearer ${TOKEN}` } });

  const wrong = [];
  // Signing out goes last, since it ends the sessions.
  for (const { method, url } of routes.toSorted(
    (a, b) => (a.url === '/sign-out') - (b.url === '/sign-out'),
  )) {
    const path = url.replace(/:\w+|\*/g, 'absent');
    for (const { role, headers } of callers) {
      const body = url === '/sign-in' && method === 'POST' ? `token=${TOKEN}` : undefined;
      const reply = await request(service.url + path, { method, headers, body });
      await reply.body.dump();
      const allowed = RANKS.indexOf(role) >= RANKS.indexOf(neededFor(method, url));
      const expected = allowed ? 'let in' : role === 'anyone' ? 401 : 403;
      const { statusCode: status } = reply;
      const got = [401, 403].includes(status) || status >= 500 ? status : 'let in';
      if (got !== expected) wrong.push(`${method} ${url} as ${role}: ${got}, not ${expected}`);
    }
  }
  t.same(wrong, []);
});

t.test('a route that names no role stops the start', async (t) => {
  const app = Fastify();
  guardRoutes(app, {});
  t.throws(() => app.get('/forgotten', () => ''), /GET \/forgotten names no role/);
});

t.test('a viewer’s pages offer nothing that they may not do', async (t) => {
  const service = await startSimulation(t, { env: { API_TOKEN: TOKEN } });
  const deals = [
    { id: 'ada', creator: 'Ada Example', ended: true, agreed: { owed: 900 }, netDays: 0 },
    { id: 'bo', creator: 'Bo Sample', ended: true, agreed: { owed: 50 }, netDays: 0 },
  ];
  await service.api.put('/collections/a', { videos: ['-4lB5EKS5Uk'], deals });
  await service.runUntil(service.clock.time + 86_400_000);
  await service.api.put('/runs/open', { bills: [{ collection: 'a', deal: 'bo', key: 'final' }] });
  const { creatorId } = (await service.api.get('/collections/a/deals/ada')).body;
  const pages = [
    '/',
    '/campaigns',
    '/campaigns/a',
    '/campaigns/a/deals/ada/statement',
    '/payables',
    '/payables/runs/open',
    `/creator/${creatorId}`,
  ];
  const offers =
    /data-kind=|href="\/(new|team)"|href="[^"]*\/(edit|new-deal|links|readings|orders|deals\/ada)["#]/;
  for (const role of ['viewer', 'editor']) {
    const { headers } = await addToken(service, role, role);
    for (const path of pages) {
      const { status, body } = await service.api.get(path, headers);
      t.same([status, offers.test(body)], [200, role === 'editor'], `${path} as ${role}`);
    }
  }
});
