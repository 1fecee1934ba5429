import { Ajv2020 } from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { Client } from 'undici';
import { creatorIdFor } from '../../src/creators/creator.js';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

const TOKEN = 'an-invented-token';
export const [a, b, c] = videoIds(3);
export const deal = {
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
  feePerVideo: 10,
  bonuses: [{ views: 500, amount: 100 }],
  extras: [{ label: 'Usage rights', amount: 250 }],
  onShortfall: 'proRata',

  ended: false,
};
export const campaign = {
  name: 'An invented launch',
  currency: 'USD',
  client: 'An invented client',
  videos: [b, c],
  deals: [deal, { id: 'bo', fee: 900, agreed: { views: 5, owed: 800, note: 'By phone' } }],
};
export const payment = {
  amount: 9000,
  paidAt: iso(START),
  reference: 'Invoice 1',
  note: 'By wire',
};
export const readings = { readings: [{ video: b, at: iso(START - HOUR), views: 12, likes: null }] };
export const share = { label: 'The client', showCosts: true, expiresAt: iso(START + 90 * DAY) };

/** A running service, and a client that holds each reply against the service's own /openapi.json. */
export async function startChecked(t, database) {
  const simulation = await startSimulation(t, { database, env: { API_TOKEN: TOKEN } });
  const { paths, components } = (await simulation.api.get('/openapi.json')).body;
  const operations = Object.entries(paths).flatMap(([template, methods]) =>
    Object.entries(methods).map(([method, spec]) => ({
      name: `${method.toUpperCase()} ${template}`,
      ...spec,
    })),
  );
  const ajv = addFormats(new Ajv2020({ allErrors: true, allowUnionTypes: true }));
  ajv.addKeyword('components');
  const client = new Client(simulation.url);
  t.teardown(() => client.close());
  const seen = new Set();

  /** `name` is an operation, such as "GET /collections/{id}". Throws if the reply departs from it. */
  async function call(name, { params, query = {}, headers, body } = {}) {
    const [method, template] = name.split(' ');
    const values = {
      id: template.startsWith('/creators') ? creatorIdFor(deal.creator, 0) : 'launch',
      videoId: b,
      dealId: 'ada',
      shareId: 'absent',
      paymentId: 'first',
      code: 'overpaid',
      ...params,
    };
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
    if (json !== undefined && !ajv.validate({ ...content[type].schema, components }, json))
      return fail(ajv.errorsText());
    return { status, headers: reply.headers, body: json };
  }

  for (const id of [a, b, c]) simulation.youtube.setVideo(id, { publishedAt: START - 3 * HOUR });
  simulation.youtube.setVideo(b, { hideLikes: true });
  return { ...simulation, operations, call, seen };
}
