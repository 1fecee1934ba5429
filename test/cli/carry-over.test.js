import { copyFileSync, readFileSync } from 'node:fs';
import t from 'tap';
import { FORMAT } from '../../src/app/format.js';
import { sourceState } from '../../src/networks/source.js';
import { useDatabase } from '../../src/platform/db/database.js';
import { DAY, HOUR, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { startYouTube } from '../support/cluster.js';
import { freshDatabase, freshFolder, testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';
import { contentsOf, fixture } from './backup-contents.js';
import { runWithInput } from './typing.js';

const BOOKED = Date.now() - 40 * DAY;
const CHANNEL = 'UCsimulated0000000000000';
const [typed, unnamed, loose] = videoIds(3);
const [found, dropped, upload] = videoIds(3, 'up');
const LINK = 'https://shop.example/bo';
const { uri } = await startYouTube(t);

const markAsMocks = (url) =>
  useDatabase(url, {}, (db) => db.transaction((tx) => sourceState.write(tx, { source: 'mock' })));

/** `answers` follow those about the keys. */
const carry = (from, DATABASE_URL, answers) =>
  runWithInput(
    ['setup', '--from', from],
    ['a-key', '', ...answers],
    { YOUTUBE_URI: uri, DATABASE_URL },
    freshFolder(),
  );

const ada = {
  id: 'ada',
  creator: 'Ada Example',
  videos: [typed],
  fee: 1000,
  cpm: 20,
  clientPrice: 2500,
  instalments: [{ on: 'booking', percent: 50 }],
  fields: { Manager: 'Zoë 🫖' },
};
const bo = { id: 'bo', channel: '@bo', fee: 300, mustContain: [LINK], expectedVideos: 3 };
const cy = { id: 'cy', creator: 'Cy', fee: 2000, ended: true, agreed: { owed: 400 } };
const brand = { name: 'Kettle Agency', logo: `data:image/svg+xml;base64,${btoa('<svg />')}` };

/** Forty days of work with simulated figures. */
async function workWithMock(t) {
  const mock = await startSimulation(t, { at: BOOKED });
  const { api, youtube } = mock;
  const send = async (method, path, body) => {
    const reply = await api[method](path, body);
    if (reply.status >= 300) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  youtube.setChannel(CHANNEL, { handle: '@bo', title: 'Simulated channel' });
  youtube.setVideo(typed, { title: 'Simulated title', publishedAt: BOOKED, views: 987_654 });
  await send('put', '/collections/spring', {
    name: 'Spring',
    client: 'Acme',
    currency: 'EUR',
    budget: 9000,
    markup: 15,
    videos: [loose],
    deals: [ada, bo, cy, { id: 'nameless', videos: [unnamed], fee: 10 }],
  });
  await send('patch', '/collections/spring', { instalments: [{ on: 'booking', percent: 10 }] });
  await mock.runUntil(BOOKED + HOUR);
  for (const video of [found, dropped])
    youtube.publish(CHANNEL, video, { description: LINK, title: 'Simulated upload' });
  await mock.runUntil(BOOKED + 2 * DAY, 6 * HOUR);
  await send('patch', '/collections/spring/deals/bo', {
    videos: [found],
    startsAt: { [found]: iso(BOOKED) },
  });

  const bills = [{ collection: 'spring', deal: 'ada', key: '1' }];
  await send('put', '/runs/first', { bills });
  await send('put', '/runs/first/paid', {});
  await send('put', '/collections/spring/deals/ada/payments/slip', { amount: 7 });
  await send('delete', '/collections/spring/deals/ada/payments/slip');
  await mock.runUntil(BOOKED + 39 * DAY, DAY);

  const { items: deals } = await send('get', '/collections/spring/deals');
  for (const { id, creatorId } of deals)
    await send('patch', `/creators/${creatorId}`, { email: `${id}@example.com` });
  await send('patch', `/creators/${deals[0].creatorId}`, { aliases: ['A. Example'] });
  await send('patch', '/payout-settings', { xeroAccount: '400' });
  await send('patch', '/brand', brand);
  await send('post', '/collections/spring/shares', { frozen: false });
  await send('post', '/readings', {
    readings: [{ video: loose, at: iso(BOOKED + 38.5 * DAY), views: 5 }],
  });
  await send('post', '/orders?client=Acme', {
    orders: [{ id: '1', at: iso(BOOKED), codes: ['ADA'], net: 10, currency: 'EUR' }],
  });
  const { token } = await send('post', '/tokens', { name: 'Script', role: 'admin' });
  const collection = await send('get', '/collections/spring');
  await send('post', '/people', { name: 'Ada Example', role: 'admin' });
  await mock.stop();
  await markAsMocks(mock.database);
  return { database: mock.database, token, collection, deals };
}

const mock = await workWithMock(t);
const headers = { authorization: `Bearer ${mock.token}` };

async function startReal(t, database) {
  const real = await startSimulation(t, { database, at: Date.now() });
  return { ...real, get: async (path) => (await real.api.get(path, headers)).body };
}

testOnEachDatabase('what people entered is carried, and nothing simulated', async (t, url) => {
  t.match(mock.deals[0], { state: 'settled', owed: 20_753.08 });
  t.ok(mock.collection.videos.includes(dropped));
  const bytes = readFileSync(mock.database);
  const { code, output } = await carry(mock.database, url, ['y', 'y', 'y', 'y']);
  t.equal(code, 0, output);
  t.ok(readFileSync(mock.database).equals(bytes), 'the mock’s database is as it was');
  for (const line of [
    'Ada Example: €500.00 on',
    'Cy: €400.00',
    '2 uploads found on simulated channels',
    '1 share link',
    '1 reading that people gave',
    '1 order.',
    'only by a simulated channel: nameless@example.com',
  ])
    t.match(output, line);

  const stored = await contentsOf(url);
  t.notMatch(JSON.stringify(stored), new RegExp(`Simulated|Mock|UC|987654|${found}|${dropped}`));
  for (const table of ['readings', 'shares', 'frozen_reports', 'runs', 'orders', 'deliveries'])
    t.strictSame(stored[table], [], table);
  t.strictSame(stored.people, (await contentsOf(mock.database)).people);

  const real = await startReal(t, url);
  t.equal((await real.api.get('/collections/spring')).status, 401);
  const { startsAt, ...boAsEntered } = { ...mock.collection.deals[1], videos: [] };
  t.strictSame(await real.get('/collections/spring'), {
    ...mock.collection,
    videos: [loose, typed, unnamed],
    deals: mock.collection.deals.with(1, boAsEntered),
  });
  t.has(await real.get('/payout-settings'), { xeroAccount: '400' });
  t.strictSame(await real.get('/brand'), brand);

  const { items } = await real.get('/collections/spring/deals');
  t.strictSame(items[0].bills[0], mock.deals[0].bills[0], 'the deposit keeps its date and payment');
  t.equal(items[0].paid, 500);
  t.has(items[2], { state: 'settled', owed: 400, dueAt: mock.deals[2].dueAt });
  t.has(await real.get(`/creators/${items[0].creatorId}`), {
    email: 'ada@example.com',
    aliases: ['A. Example'],
  });

  real.youtube.setChannel('UCreal000000000000000000', { handle: '@bo', title: 'Bo Real' });
  real.youtube.publish('UCreal000000000000000000', upload, {
    description: LINK,
    publishedAt: BOOKED + 20 * DAY,
  });
  await real.runUntil(Date.now() + HOUR, HOUR / 4);
  t.strictSame(
    (await real.get('/collections/spring/deals/bo')).videos,
    [upload],
    'an upload from between the booking and the carry is found',
  );
  t.has(await real.get(`/creators/${items[1].creatorId}`), {
    name: 'Bo Real',
    email: 'bo@example.com',
  });
});

t.test('payments and agreed figures are never guessed at', async (t) => {
  const url = await freshDatabase();
  t.match(await carry(mock.database, url, ['y', 'y']), { code: 1, output: 'needs y or n' });
  t.match(await carry(mock.database, url, ['y', 'y', 'n', 'n']), {
    code: 0,
    output: /1 payment, as you chose\n.*1 agreed figure, as you chose/,
  });
  const { items } = await (await startReal(t, url)).get('/collections/spring/deals');
  t.has(items, [{ paid: 0 }, {}, { owed: 0 }]);
  t.strictSame((await contentsOf(url)).payments, []);
});

testOnEachDatabase('what the real database has already stays as it is', async (t, url) => {
  const real = await startSimulation(t, { database: url, at: Date.now() });
  await real.api.put('/collections/spring', { deals: [{ creator: 'a. example', fee: 1 }] });
  await real.api.patch('/payout-settings', { xeroAccount: '999' });
  await real.api.post('/people', { name: 'ADA EXAMPLE', role: 'admin' });
  await real.stop();
  const before = await contentsOf(url);

  t.match(await carry(mock.database, url, []), { code: 0, output: 'Nothing was carried over' });
  t.strictSame(await contentsOf(url), before);

  t.match(await carry(mock.database, url, ['y', 'y', 'y', 'y']), {
    code: 0,
    output: /has its own.*1 person: Ada Example.*Spring.*Ada Example.*settings/s,
  });
  const after = await contentsOf(url);
  for (const table of ['people', 'collections', 'deals', 'payments', 'standings'])
    t.strictSame(after[table], before[table], table);
  t.match(JSON.stringify(after.state), '999');
});

/** Does some work with the mock forty days ago, and gives its database and the work's result. */
async function enter(t, work) {
  const sim = await startSimulation(t, { at: BOOKED });
  const send = async (method, path, body) => {
    const reply = await sim.api[method](path, body);
    if (reply.status >= 300) throw new Error(`${path}: ${JSON.stringify(reply.body)}`);
    return reply.body;
  };
  const result = await work(send, sim);
  await sim.stop();
  await markAsMocks(sim.database);
  return { database: sim.database, result };
}

/** Carries into a new database, and starts the service on that. */
async function carryAndStart(t, from, answers, url) {
  url ??= await freshDatabase();
  const { code, output } = await carry(from, url, answers);
  t.equal(code, 0, output);
  const real = await startSimulation(t, { database: url, at: Date.now() });
  return { output, real, get: async (path) => (await real.api.get(path)).body };
}

t.test('an estimate is left out, and a price that was booked on one is asked about', async (t) => {
  const priced = { fee: 1222, guaranteedViews: 40_000, estimatedViews: 61_118 };
  const deals = [
    { id: 'ada', creator: 'Ada', ...priced, proposed: true },
    { id: 'bo', creator: 'Bo', ...priced },
    { id: 'cy', creator: 'Cy', fee: 7 },
  ];
  const { database } = await enter(t, (send) =>
    send('put', '/collections/c', { currency: 'USD', deals }),
  );
  t.match(await carry(database, await freshDatabase(), ['y']), { code: 1, output: 'needs y or n' });
  for (const [answer, bo] of [
    ['y', [1222, 40_000]],
    ['n', [undefined, undefined]],
  ]) {
    const { output, get } = await carryAndStart(t, database, ['y', answer]);
    t.match(output, /1 booked deal .*\n.*Bo: a fee of \$1,222.00 and 40,000 views guaranteed/);
    t.match(output, /Check the price.*\n.*c, Ada: a fee.*\n.*c, Bo: a fee of.*\n\n/);
    t.equal(/Bo: .*left out as you chose/.test(output), answer === 'n');
    const carried = (await get('/collections/c')).deals;
    t.notMatch(JSON.stringify(carried), 'estimatedViews');
    t.strictSame(
      carried.map(({ fee, guaranteedViews }) => [fee, guaranteedViews]),
      [[1222, 40_000], bo, [7, undefined]],
    );
  }
});

testOnEachDatabase('a deal with no name stays with its renamed creator', async (t, url) => {
  const { database } = await enter(t, async (send, sim) => {
    await send('put', '/collections/c', { deals: [{ id: 'one', videos: [unnamed], fee: 700 }] });
    await sim.runUntil(BOOKED + HOUR);
    const { creatorId } = await send('get', '/collections/c/deals/one');
    t.match(creatorId, /^uc/);
    await send('patch', `/creators/${creatorId}`, { name: 'Ann Example', payeeId: 'V-1' });
  });
  const { get } = await carryAndStart(t, database, ['y'], url);
  const { creatorId } = await get('/collections/c/deals/one');
  t.match(creatorId, /^ann-example-/);
  t.hasStrict((await get('/creators')).items, [{ id: creatorId, payeeId: 'V-1', channel: null }]);
});

testOnEachDatabase(
  'a raise after settling keeps its bills, unless views settled it',
  async (t, url) => {
    const instalments = [{ on: 'booking', percent: 50 }];
    const deliverables = [{ format: 'other', deliveredAt: iso(BOOKED).slice(0, 10) }];
    const { database, result } = await enter(t, async (send, sim) => {
      sim.youtube.setVideo(typed, { publishedAt: BOOKED, views: 1000 });
      const deals = [
        { id: 'flat', creator: 'Ada', fee: 1000, instalments, deliverables },
        { id: 'read', creator: 'Bo', videos: [typed], cpm: 20, windowDays: 2 },
      ];
      await send('put', '/collections/c', { currency: 'USD', deals });
      await sim.runUntil(BOOKED + 39 * DAY, DAY);
      await send('patch', '/collections/c/deals/flat?force=true', { fee: 1600 });
      await send('patch', '/collections/c/deals/read?force=true', {
        ended: true,
        agreed: { owed: 900 },
      });
      return (await send('get', '/collections/c/deals')).items;
    });
    t.has(result, [
      { bills: [{ amount: 500 }, { amount: 1100, raise: { amount: 600 } }] },
      { bills: [{ raise: { amount: 880 } }] },
    ]);
    const { get, real } = await carryAndStart(t, database, ['y', 'y'], url);
    // Nothing is overdue until YouTube has confirmed the time.
    await real.runUntil(Date.now() + HOUR, HOUR / 4);
    const [flat, read] = (await get('/collections/c/deals')).items;
    t.strictSame([flat.bills, flat.flags], [result[0].bills, result[0].flags]);
    t.has(read, { state: 'settled', bills: [{ amount: 900 }] });
    t.notOk(read.bills[0].raise, 'the 20 that simulated views came to is no part of it');
  },
);

testOnEachDatabase(
  'a flag that was set aside stays so, or is listed with its note',
  async (t, url) => {
    const { database, result } = await enter(t, async (send, sim) => {
      sim.youtube.setVideo(typed, { publishedAt: BOOKED, views: 1000 });
      const terms = { videos: [typed], fee: 100, guaranteedViews: 5000, windowDays: 1 };
      for (const id of ['c', 'd'])
        await send('put', `/collections/${id}`, {
          deals: [{ id: 'ada', creator: 'Ada', ...terms }],
        });
      await sim.runUntil(BOOKED + 2 * DAY, 6 * HOUR);
      const path = '/collections/c/deals/ada/dismissals';
      await send('put', `${path}/guarantee_missed`, { note: 'Let off' });
      return send('put', `${path}/priced_twice`, { note: 'Two clients share it' });
    });
    const { output, get } = await carryAndStart(t, database, ['y'], url);
    t.strictSame((await get('/collections/c/deals/ada')).dismissals, [result]);
    t.has((await get('/collections/d/deals/ada')).flags, [{ code: 'priced_twice' }]);
    t.match(output, /no longer set aside.*\n.*c, Ada: "Guarantee missed".*: Let off\n\n/);
  },
);

t.test('a token and a person never come to share a name', async (t) => {
  const withNames = (token, person) => async (send) => {
    await send('post', '/tokens', { name: token, role: 'viewer' });
    await send('post', '/people', { name: person, role: 'admin' });
  };
  const { database } = await enter(t, withNames('ADA', 'Bo'));
  const real = await startSimulation(t, { at: Date.now() });
  await withNames('bo', 'Ada')((method, path, body) => real.api[method](path, body));
  await real.stop();
  const before = await contentsOf(real.database);
  t.match(await carry(database, real.database, ['y']), {
    code: 0,
    output: /has its own.*\n.*1 person: Bo\n.*1 token: ADA/,
  });
  const { people, tokens } = await contentsOf(real.database);
  t.strictSame([people, tokens], [before.people, before.tokens]);
});

for (let format = 1; format <= FORMAT; format++) {
  t.test(`a mock’s database of format ${format} is read, and not migrated`, async (t) => {
    const [from, url] = [await freshDatabase(), await freshDatabase()];
    copyFileSync(fixture(format, 'db'), from);
    await markAsMocks(from);
    const bytes = readFileSync(from);
    const { code, output } = await carry(from, url, Array(20).fill('y'));
    t.equal(code, 0, output);
    t.ok(readFileSync(from).equals(bytes));
    const dealsOf = ({ deals }) => deals.map((row) => `${row.collection_id}/${row.id}`);
    t.strictSame(dealsOf(await contentsOf(url)), dealsOf(await contentsOf(from, format)));
  });
}
