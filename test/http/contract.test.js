import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import fc from 'fast-check';
import { Client } from 'undici';
import { DAY, HOUR, iso } from '../../src/campaign/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const TOKEN = 'an-invented-token';
const [a, b, c] = videoIds(3);
const deal = {
  id: 'ada',
  creator: 'Ada Example',
  videos: [a],
  fee: 1500,
  cpm: 20,
  cap: 4000,
  guaranteedViews: 1000,
  windowDays: 1,
  startsAt: { [a]: iso(START) },
  expectedVideos: 1,
};
const campaign = {
  name: 'An invented launch',
  currency: 'USD',
  videos: [b, c],
  deals: [deal, { id: 'bo', fee: 900, agreed: { views: 5, owed: 800, note: 'By phone' } }],
};
const readings = { readings: [{ video: b, at: iso(START - HOUR), views: 12, likes: null }] };
const share = { label: 'The client', showCosts: true, expiresAt: iso(START + 90 * DAY) };

/** A running service, and a client that holds each reply against the service's own /openapi.json. */
async function startChecked(t, database) {
  const simulation = await startSimulation(t, { database, env: { API_TOKEN: TOKEN } });
  const { paths } = (await simulation.api.get('/openapi.json')).body;
  const operations = Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, spec]) => ({
      name: `${method.toUpperCase()} ${template}`,
      ...spec,
    })),
  );
  const ajv = addFormats(new Ajv2020({ allErrors: true, allowUnionTypes: true }));
  const client = new Client(simulation.url);
  t.teardown(() => client.close());
  const seen = new Set();

  /** `name` is an operation, such as "GET /collections/{id}". Throws if the reply departs from it. */
  async function call(name, { params, query = {}, headers, body } = {}) {
    const [method, template] = name.split(' ');
    const values = { id: 'launch', videoId: b, dealId: 'ada', shareId: 'absent', ...params };
    const path = template.replace(/\{(\w+)\}/g, (_, key) => values[key]);
    const reply = await client.request({
      method,
      path: `${path}?${new URLSearchParams(query)}`.replace(/\?$/, ''),
      headers: { authorization: `Bearer ${TOKEN}`, ...headers },
      body: typeof body === 'object' && !Buffer.isBuffer(body) ? JSON.stringify(body) : body,
    });
    const [status, text] = [reply.statusCode, await reply.body.text()];
    const fail = (why) => Promise.reject(new Error(`${name} gave ${status}, ${why}: ${text}`));
    if (status >= 500 && status !== 503) return fail('a fault');

    const { responses } = operations.find((operation) => operation.name === name);
    const listed = status < 400 ? status : 'default';
    if (!responses[listed]) return fail('which is not listed');
    seen.add(`${name} ${listed}`);
    const type = reply.headers['content-type']?.split(';')[0];
    const { content } = responses[listed];
    if (content ? !content[type] : text !== '') return fail(`with a body of type ${type}`);
    const json = content && type.endsWith('json') ? JSON.parse(text) : undefined;
    if (json !== undefined && !ajv.validate(content[type].schema, json))
      return fail(ajv.errorsText());
    return { status, headers: reply.headers, body: json };
  }

  for (const id of [a, b, c]) simulation.youtube.setVideo(id, { publishedAt: START - 3 * HOUR });
  simulation.youtube.setVideo(b, { hideLikes: true });
  return { ...simulation, operations, call, seen };
}

testOnEachDatabase("every route's real replies match /openapi.json", async (t, database) => {
  const { operations, call, seen, youtube, runUntil } = await startChecked(t, database);
  async function getEverything() {
    for (const { name, responses } of operations.filter(({ name }) => name.startsWith('GET'))) {
      const { headers } = await call(name);
      if (responses[304] && headers.etag)
        await call(name, { headers: { 'if-none-match': headers.etag } });
    }
  }
  const write = async (name, request, status) =>
    t.equal((await call(name, request)).status, status, name);

  // Unknown, unread, fresh, and then with history, events and a settlement.
  await getEverything();
  youtube.setFault({ kind: 'backend' });
  await write('PUT /collections/{id}', { body: campaign }, 201);
  await getEverything();
  youtube.setFault(null);
  await runUntil(START + HOUR, HOUR / 2);
  await getEverything();
  await write('POST /readings', { body: readings }, 200);
  const sheet = `Link,Date,Views\n${b},${iso(START - 2 * HOUR)},7\n${b},2099-01-01T00:00:00Z,8\n`;
  await write('POST /readings', { body: sheet }, 200);
  const { id: shareId } = (await call('POST /collections/{id}/shares', { body: share })).body;
  youtube.setVideo(c, { state: 'deleted' });
  await runUntil(START + 2 * DAY, 6 * HOUR);
  await getEverything();

  const rows = `Creator,Link,Fee\nCy Placeholder,https://youtu.be/${c},800\nTotal,,800\n`;
  await write('PUT /collections/{id}', { params: { id: 'sheet' }, body: rows }, 201);
  await write('PUT /collections/{id}', { body: campaign }, 200);
  await write('POST /collections/{id}/videos', { body: { videos: videoIds(1, 'x') } }, 200);
  const cy = { params: { dealId: 'cy' }, body: { fee: 5 } };
  await write('PUT /collections/{id}/deals/{dealId}', cy, 201);
  await write('PUT /collections/{id}/deals/{dealId}', cy, 200);
  await write('DELETE /collections/{id}/deals/{dealId}', { params: cy.params }, 204);
  await write('DELETE /videos/{videoId}/readings', { query: { at: iso(START - HOUR) } }, 204);
  await write('DELETE /collections/{id}/videos/{videoId}', {}, 204);
  await write('DELETE /collections/{id}/shares/{shareId}', { params: { shareId } }, 204);
  await write('DELETE /collections/{id}', {}, 409);
  await write('DELETE /collections/{id}', { query: { force: true } }, 204);

  for (const { name, security } of operations) {
    const { status } = await call(name, { headers: { authorization: 'Bearer wrong' } });
    t.equal(status === 401, security === undefined, `${name} needs the token, or says otherwise`);
  }
  const promised = operations.flatMap(({ name, responses }) =>
    Object.keys(responses).flatMap((status) => (status === 'default' ? [] : `${name} ${status}`)),
  );
  t.same(
    promised.filter((reply) => !seen.has(reply)),
    [],
    `each of the ${promised.length} replies of ${operations.length} routes was seen`,
  );
});

const awkward = fc.constantFrom(
  ...['', ' ', '\0', 'a\0b', '\ud800', '🍵', '__proto__', 'constructor', "'; --", '?', '%', '..'],
  ...['0', '-1', '1.5', '1e400', '9'.repeat(15), '9'.repeat(30), 'true', 'null', 'x'.repeat(3000)],
  ...['0000-01-01', '9999-12-31T23:59:59Z', '+275760-09-13T00:00:00Z', '2027-02-30', iso(START)],
  ...[a, b, 'launch', 'ada', 'hour', 'JPY', 'https://youtu.be/%'],
);
const text = fc.oneof({ arbitrary: awkward, weight: 4 }, fc.string({ unit: 'binary' }));
const numbers = fc.constantFrom(0, -1, 0.5, 1e-320, 1e13, 2 ** 53, 2 ** 64, 1e308, null);
const value = fc.oneof(text, numbers, fc.jsonValue({ maxDepth: 2 }));

/** A sound body with one part of it, at any depth, replaced or renamed. */
function spoiled(sound) {
  if (sound === null || typeof sound !== 'object') return value;
  const withPart = (key, part) =>
    Array.isArray(sound) ? sound.with(key, part) : { ...sound, [key]: part };
  const parts = Object.keys(sound).map((key) => spoiled(sound[key]).map((v) => withPart(key, v)));
  const extra = fc.tuple(text, value).map(([key, part]) => ({ ...sound, [key]: part }));
  return fc.oneof(value, extra, { arbitrary: fc.oneof(...parts), weight: 10 });
}

const SOUND_BODIES = {
  'PUT /collections/{id}': campaign,
  'POST /collections/{id}/videos': { videos: [a, b] },
  'PUT /collections/{id}/deals/{dealId}': deal,
  'POST /collections/{id}/shares': share,
  'POST /readings': readings,
};
const sheets = fc
  .tuple(
    fc.constantFrom('Link,Creator,Fee,Guaranteed views', 'Link,Date,Views,Likes'),
    fc.array(fc.array(text, { minLength: 3, maxLength: 3 }), { maxLength: 2 }),
  )
  .map(([heading, rows]) => [heading, ...rows.map((cells) => [b, ...cells])].join('\n'));

/** Mostly one thing is wrong at a time, so that the request gets past the other checks. */
function badRequests({ name, parameters = [], requestBody }) {
  const names = (place) => parameters.filter((p) => p.in === place).map((p) => p.name);
  const some = (keys, values) =>
    fc.dictionary(fc.constantFrom(...keys), values, { minKeys: 1, maxKeys: 2 });
  const segment = fc.oneof(
    text.map((raw) => encodeURIComponent(raw.toWellFormed()) || '%20'),
    fc.constantFrom('%', '%ff', '%c0%80'),
  );
  const headers = ['if-match', 'if-none-match', 'content-type', 'content-encoding', 'cookie'];
  const sound = requestBody && SOUND_BODIES[name];
  const kinds = [
    { query: some([...names('query'), 'unknown'], text) },
    { query: some([...names('query'), '__proto__'], text) },
    { headers: some(headers, fc.oneof(fc.string(), fc.constantFrom('*', 'text/csv', 'W/""'))) },
    ...(names('path').length > 0 ? [{ params: some(names('path'), segment) }] : []),
    ...(requestBody
      ? [
          ...Array(5).fill({ body: spoiled(sound).map((body) => JSON.stringify(body)) }),
          { body: sheets },
          { body: fc.uint8Array().map((bytes) => Buffer.from(bytes)) },
        ]
      : []),
  ];
  const requests = fc.oneof(...kinds.map((kind) => fc.record(kind)));
  return requests.map((request) => ({ body: sound, ...request }));
}

testOnEachDatabase('generated bad requests never cause a 500', async (t, database) => {
  const { operations, call, runUntil } = await startChecked(t, database);
  const views = ['stats', 'deals', 'report.csv'].map((view) => `GET /collections/{id}/${view}`);
  const reset = () => call('PUT /collections/{id}', { body: campaign, query: { force: true } });
  await reset();
  await runUntil(START + 2 * DAY, 12 * HOUR);

  for (const operation of operations) {
    const { name, requestBody } = operation;
    const property = fc.asyncProperty(badRequests(operation), async (request) => {
      const { status } = await call(name, request);
      if (status >= 300 || name.startsWith('GET')) return;
      // What was accepted must not break a later read either.
      for (const view of views) await call(view);
      await reset();
    });
    const runs = Number(process.env.CONTRACT_RUNS ?? 40) * (requestBody ? 4 : 1);
    await t.resolves(
      fc.assert(property, { seed: 7, numRuns: runs, includeErrorInReport: true }),
      name,
    );
  }
});
