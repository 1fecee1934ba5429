import t from 'tap';
import { addToken } from '../access/support.js';
import { START, startSimulation } from '../support/simulation.js';

const { api, runUntil, youtube } = await startSimulation(t, {
  env: { API_TOKEN: 'an-invented-token' },
});
const { paths, components } = (await api.get('/openapi.json')).body;
const operations = Object.entries(paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, spec]) => ({ path, method, parameters: [], ...spec })),
);

t.test('every operation has an id of its own', async (t) => {
  const ids = operations.map(({ operationId }) => operationId);
  t.same(
    ids.filter((id, place) => !/^[a-z]\w+$/.test(id ?? '') || ids.indexOf(id) !== place),
    [],
  );
});

t.test("a path's parameters come first, in its order", async (t) => {
  for (const { path, operationId, parameters } of operations) {
    const names = [...path.matchAll(/\{(\w+)\}/g)].map((found) => found[1]);
    const first = parameters.slice(0, names.length).map(({ name }) => name);
    t.same(first, names, operationId);
  }
});

t.test('every object and list of choices is a named schema', async (t) => {
  const unnamed = [];
  const named = new Set(Object.values(components.schemas));
  JSON.stringify({ paths, components }, (key, value) => {
    if ((value?.properties || value?.enum) && value.type && !named.has(value)) unnamed.push(value);
    return value;
  });
  t.same(unnamed, []);
});

t.test('it asks for a token from the moment that the service needs one', async (t) => {
  t.same((await api.get('/openapi.json')).body.security, [{ token: [] }], 'with API_TOKEN');
  const open = await startSimulation(t);
  const { headers } = await addToken(open, 'Finance', 'viewer');
  async function assertSecurity(expected) {
    for (const path of ['/openapi.json', '/docs/json'])
      t.same((await open.api.get(path, headers)).body.security, expected, path);
  }
  await assertSecurity([{}, { token: [] }]);
  await open.api.post('/people', { name: 'Ada Example', role: 'admin' });
  await assertSecurity([{ token: [] }]);
});

t.test('the examples succeed when they are sent', async (t) => {
  const exampleOf = (part) => part?.example ?? Object.values(part?.examples ?? {})[0]?.value;
  for (const id of ['-4lB5EKS5Uk', '-jlLkTtgWUk', '1FEFpk-uIYo'])
    youtube.setVideo(id, { publishedAt: START - 9e8 });
  // What makes comes first, and what removes last, from the innermost out.
  const order = ['putCollection', 'putDeal', 'makeRun', 'markRunPaid', 'recordPayment'];
  // A deal has its flag once its videos have been read, and a role needs its person.
  const late = {
    invitePerson: -2,
    getRunFile: 2.25,
    cancelRun: 2.5,
    dismissFlag: 201,
    restoreFlag: 202,
    acceptSuggestion: 203,
    dismissSuggestion: 204,
  };
  const rank = ({ method, path, operationId }) =>
    late[operationId] ??
    { put: order.indexOf(operationId), post: 100, get: 200, patch: 300, delete: 400 - path.length }[
      method
    ];
  /** Only the service can suggest an upload. */
  async function suggest(path) {
    const [deal, video] = path.split('/suggestions/');
    const channel = 'UCmock000000000000000001';
    youtube.publish(channel, video, { publishedAt: START });
    await api.put(`${deal}?force=true`, { channel, publishFrom: '2020-01-01' });
    await runUntil(START);
  }
  /** A run is cancelled or paid, so the example that pays it gets another. */
  let run = 'month-end';
  /** These ids are random, so no example can give them. */
  const made = {};
  for (const operation of operations.toSorted((a, b) => rank(a) - rank(b))) {
    const { method, path, operationId, parameters, requestBody } = operation;
    const values = parameters.filter(({ required }) => required);
    const url = new URL(
      path.replace(
        /\{(\w+)\}/g,
        (_, name, at) =>
          exampleOf(values.find((value) => value.name === name)) ?? made[path.slice(0, at - 1)],
      ),
      'http://any',
    );
    for (const value of values.filter((value) => value.in === 'query'))
      url.searchParams.set(value.name, exampleOf(value));
    const body = exampleOf(requestBody?.content['application/json']);
    if (operationId === 'dismissSuggestion') await suggest(url.pathname);
    if (operationId === 'mergeCreators')
      await api.put('/collections/other', { deals: [{ creator: 'Sample C.', fee: 1 }] });
    const reply = await api[method](url.pathname.replace('month-end', run) + url.search, body);
    // Or its payment would keep the deal from being removed.
    if (operationId === 'markRunPaid') {
      const [{ collection, deal, id }] = (await api.get('/payments')).body.items;
      await api.delete(`/collections/${collection}/deals/${deal}/payments/${id}`);
    }
    if (operationId === 'cancelRun') {
      const [{ collection, deal, key }] = (await api.get(url.pathname)).body.bills;
      run = 'again';
      await api.put(`/runs/${run}`, { bills: [{ collection, deal, key }] });
    }
    t.ok(reply.status < 300, operationId, { reply: reply.body });
    if (method === 'post') made[path] = reply.body.id;
  }
});
