import { readFileSync } from 'node:fs';
import t from 'tap';
import { hashPassword, isPassword } from '../../src/access/passwords.js';
import { DAY } from '../../src/platform/time.js';
import { BROWSER, TOKEN, pathOf, textOf } from '../dashboard/support.js';
import { apiAt } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { PASSWORD, addPerson, addToken, choosePassword, cookieIn, postForm } from './support.js';

const env = { API_TOKEN: TOKEN };
const statusOf = async ({ url }, headers) => (await apiAt(url).get('/collections', headers)).status;
const signIn = (url, name, password = PASSWORD) => postForm(url, '/sign-in', { name, password });

testOnEachDatabase(
  'an invitation works once, and a new link mends a forgotten password',
  async (t, database) => {
    const service = await startSimulation(t, { env, database });
    const { api, url, clock } = service;
    const { status, body: zoe } = await api.post('/people', {
      name: ' Zoë  Sample ',
      role: 'editor',
    });
    t.match([status, zoe], [201, { name: 'Zoë Sample', role: 'editor', hasPassword: false }]);
    t.equal((await signIn(url, 'Zoë Sample', '')).status, 401, 'no password is not an empty one');
    for (let previews = 0; previews < 2; previews++)
      t.match(await apiAt(url).get(pathOf(zoe.url), BROWSER), { status: 200, body: /Zoë Sample/ });
    for (const [password, repeated, fault] of [
      ['too short', 'too short', /at least 15 characters/],
      [PASSWORD, 'another', /differ/],
    ])
      t.match(await postForm(url, pathOf(zoe.url), { password, repeated }), {
        status: 400,
        body: fault,
      });

    const replies = await Promise.all([1, 2].map(() => choosePassword(url, zoe.url)));
    t.same(replies.map((reply) => reply.status).sort(), [303, 404], 'of two at once, one counts');
    const first = cookieIn(replies.find((reply) => reply.status === 303));
    t.equal(await statusOf(service, first), 200);
    t.equal(
      (await signIn(url, 'ZOE\u0308 sample ')).status,
      303,
      'in any case, spacing or Unicode form',
    );

    const linkFor = async () => (await api.post(`/people/${zoe.id}/link`)).body.url;
    const [replaced, link] = [await linkFor(), await linkFor()];
    t.equal((await choosePassword(url, replaced)).status, 404);
    t.equal(await statusOf(service, first), 200, 'a link that is not used ends nothing');
    const second = cookieIn(await choosePassword(url, link, 'another invented one'));
    t.same([await statusOf(service, first), await statusOf(service, second)], [401, 200]);
    t.equal((await signIn(url, 'Zoë Sample')).status, 401);
    t.equal((await signIn(url, 'Zoë Sample', 'another invented one')).status, 303);

    const lapsed = await linkFor();
    clock.time += 7 * DAY;
    t.match(textOf((await choosePassword(url, lapsed)).body), /does not work.*ask an admin/);
  },
);

testOnEachDatabase(
  'the trail names people and tokens, and records changes to them',
  async (t, database) => {
    const service = await startSimulation(t, { env, database });
    const { api, url } = service;
    const [ada, program] = [
      await addPerson(service, 'Ada Example', 'editor'),
      await addToken(service, 'Finance', 'editor'),
    ];
    await apiAt(url).put('/collections/a', { deals: [{ id: 'bo', fee: 5 }] }, ada.headers);
    await api.put('/collections/a/deals/bo/payments/1', { amount: 5 }, program.headers);
    for (let times = 0; times < 2; times++) await api.put(`/people/${ada.id}`, { role: 'viewer' });
    await api.delete(`/people/${ada.id}`);
    await api.delete(`/tokens/${program.id}`);
    const { items } = (await api.get('/audit')).body;
    t.same(
      items.map(({ by, action }) => `${by}: ${action}`),
      [
        'api-token: person.invited',
        'Ada Example: person.password_set',
        'api-token: token.created',
        'Ada Example: deal.created',
        'Finance: payment.recorded',
        'api-token: person.changed',
        'api-token: person.removed',
        'api-token: token.revoked',
      ],
    );
    t.hasStrict(items[5], {
      collection: null,
      changes: { name: { to: 'Ada Example' }, role: { from: 'editor', to: 'viewer' } },
    });
  },
);

t.test('no password, token, session or link is stored as it is', async (t) => {
  const service = await startSimulation(t, { env });
  const ada = await addPerson(service, 'Ada Example', 'admin');
  const { token } = await addToken(service, 'Finance', 'viewer');
  const link = (await service.api.post(`/people/${ada.id}/link`)).body.url;
  await postForm(service.url, '/sign-in', { token: TOKEN });
  const stored = ['', '-wal'].map((end) => readFileSync(service.database + end, 'latin1')).join();
  t.match(stored, /Ada Example.*scrypt\$32768\$8\$3\$/s);
  for (const secret of [
    PASSWORD,
    TOKEN,
    token,
    link.split('/').at(-1),
    ...ada.headers.cookie.split('; ').map((cookie) => cookie.split('=')[1]),
  ])
    t.notOk(stored.includes(secret), secret);
});

t.test('a password is salted, and holds in either Unicode form', async (t) => {
  const [one, other] = [await hashPassword('café au lait'), await hashPassword('café au lait')];
  t.not(one, other);
  t.same(
    [await isPassword('cafe\u0301 au lait', one), await isPassword('cafe au lait', one)],
    [true, false],
  );
});

t.test('a name is plain text, and tells its bearer from everyone else in the trail', async (t) => {
  const { api } = await startSimulation(t, { env });
  const tried = async (path, name, role = 'viewer') => {
    const { status, body } = await api.post(path, { name, role });
    return body.code ?? status;
  };
  for (const path of ['/people', '/tokens']) {
    for (const name of ['', ' - ', 'a\0b', 'x'.repeat(101), 'API-Token', 'local', ' service', 7])
      t.equal(await tried(path, name), 'invalid_body', `${path} ${JSON.stringify(name)}`);
    t.equal(await tried(path, 'Ada', 'owner'), 'invalid_body');
  }
  t.same(
    [await tried('/people', 'Ada'), await tried('/people', 'ADA'), await tried('/tokens', 'ada')],
    [201, 'name_taken', 'name_taken'],
  );
  t.same(
    [await tried('/tokens', 'CI'), await tried('/tokens', 'CI'), await tried('/people', 'ci')],
    [201, 201, 'name_taken'],
  );
});

t.test(
  'a repeat with the same Idempotency-Key leaves one of each, and the newer secret',
  async (t) => {
    const { api, url } = await startSimulation(t, { env });
    await api.put('/collections/a', { videos: [] });
    const works = async ({ token, url: link }) =>
      (await apiAt(url, { token }).get(link ? pathOf(link) : '/collections')).status === 200;
    for (const [path, body] of [
      ['/people', { name: 'Ada', role: 'viewer' }],
      ['/tokens', { name: 'CI', role: 'viewer' }],
      ['/collections/a/shares', { frozen: true }],
    ]) {
      const make = async () => (await api.post(path, body, { 'idempotency-key': 'one' })).body;
      const [lost, kept] = [await make(), await make()];
      t.same([await works(lost), await works(kept)], [false, true], path);
      t.same(
        (await api.get(path)).body.items.map(({ id }) => id),
        [kept.id],
      );
    }
  },
);

t.test(
  'without API_TOKEN, loopback is open until the first person, who must be an admin',
  async (t) => {
    const service = await startSimulation(t);
    const { api, url } = service;
    const viewer = await addToken(service, 'Finance', 'viewer');
    t.equal(await statusOf(service), 200, 'a token alone closes nothing');
    t.equal((await api.put('/collections/a', { videos: [] }, viewer.headers)).status, 403);
    t.equal(await statusOf(service, { authorization: `${viewer.headers.authorization}x` }), 401);
    t.equal((await api.post('/people', { name: 'Bo', role: 'editor' })).body.code, 'admin_needed');
    t.equal(await statusOf(service), 200);

    await api.put('/collections/a', { videos: [] });
    await api.get('/collections/a/stats');
    const ada = await addPerson(service, 'Ada', 'admin');
    t.equal((await api.get('/collections/a/stats')).status, 401, 'the fast lane is closed too');
    t.equal(await statusOf(service, { ...ada.headers, host: 'stats.example' }), 200);
    await api.post('/people', { name: 'Only invited', role: 'admin' }, ada.headers);
    t.equal((await postForm(url, '/sign-in', { token: '' })).status, 401);
    t.equal(
      (await api.put(`/people/${ada.id}`, { role: 'editor' }, ada.headers)).body.code,
      'admin_needed',
    );
    t.equal((await api.delete(`/people/${ada.id}`, ada.headers)).body.code, 'admin_needed');
    await service.restart({ HOST: '0.0.0.0' });
    t.same([await statusOf(service), await statusOf(service, ada.headers)], [401, 200]);
  },
);

t.test('an address that others can reach needs API_TOKEN or people', async (t) => {
  const service = await startSimulation(t);
  await t.rejects(
    service.startMachine({ TRUST_PROXY: 'true' }),
    /TRUST_PROXY is set.*has no people/,
  );
  await t.rejects(
    service.startMachine({ HOST: '0.0.0.0' }),
    /HOST is 0.0.0.0.*set API_TOKEN.*admin <name>/,
  );
  await t.rejects(
    service.startMachine({ PUBLIC_URL: 'https://stats.example' }),
    /PUBLIC_URL is https:..stats.example.*has no people/,
  );
  await service.restart({ PUBLIC_URL: 'http://localhost:8080' });
  t.equal(await statusOf(service), 200);
});

t.test('an open service answers nothing that came through a proxy', async (t) => {
  const service = await startSimulation(t);
  const { api } = service;
  await api.put('/collections/a', { videos: [] });
  await api.get('/collections/a/stats');
  for (const headers of [{ 'x-forwarded-for': '192.0.2.1' }, { forwarded: 'for=192.0.2.1' }]) {
    const refused = { status: 403, body: { code: 'behind_proxy' } };
    t.hasStrict(await api.get('/collections/a/stats', headers), refused, 'in the fast lane');
    t.hasStrict(await api.post('/people', { name: 'Stranger', role: 'admin' }, headers), refused);
  }
  const ada = await addPerson(service, 'Ada', 'admin');
  t.equal(await statusOf(service, { ...ada.headers, 'x-forwarded-for': '192.0.2.1' }), 200);
});

t.test('a revoked token does not fall back to a session’s cookie', async (t) => {
  const service = await startSimulation(t, { env });
  const ada = await addPerson(service, 'Ada', 'admin');
  const program = await addToken(service, 'Finance', 'viewer');
  await service.api.delete(`/tokens/${program.id}`);
  t.equal(await statusOf(service, ada.headers), 200);
  t.equal(await statusOf(service, { ...ada.headers, ...program.headers }), 401);
});

t.test('behind a trusted proxy, wrong tokens stop only their own address', async (t) => {
  for (const [TRUST_PROXY, other] of [
    ['', 429],
    ['true', 303],
    ['10.0.0.0/8, 127.0.0.1', 303],
    ['10.0.0.0/8', 429],
  ]) {
    const { url } = await startSimulation(t, { env: { ...env, TRUST_PROXY } });
    const from = async (addresses, token) =>
      (await postForm(url, '/sign-in', { token }, { 'x-forwarded-for': addresses })).status;
    for (let tries = 0; tries < 10; tries++) await from(`192.0.2.1:${5000 + tries}`, 'wrong');
    t.equal(await from('192.0.2.2', TOKEN), other, `TRUST_PROXY=${TRUST_PROXY}`);
    t.equal(
      await from('192.0.2.2, 192.0.2.1', TOKEN),
      429,
      'what the client itself claims is not believed',
    );
  }
});
