import t from 'tap';
import { HOUR } from '../../src/platform/time.js';
import { A, B, C, startCampaign } from '../deals/campaign.js';
import { bill, owing, rowsOf, startPaying } from '../payables/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const CHANNEL = 'UCmock000000000000000001';
const namesIn = async (sim, query = '') =>
  (await sim.api.get(`/creators${query}`)).body.items.map(({ name }) => name);
const flagsOf = async (sim, ...deal) => (await sim.deal(...deal)).flags.map(({ code }) => code);

testOnEachDatabase(
  'creators are summed across campaigns, sorted and searched',
  async (t, database) => {
    const flat = { windowDays: 2, guaranteedViews: 50_000 };
    const sim = await startCampaign(t, {
      database,
      deals: [
        { ...flat, creator: 'Zoë Example', videos: [A], fee: 900, instagram: 'zoe.bakes' },
        { ...flat, creator: 'Łukasz Sample', videos: [B], fee: 1800, guaranteedViews: 100_000 },
        { creator: 'Booked', fee: 5000, channel: '@SomeHandle' },
      ],
    });
    const deals = [{ ...flat, creator: 'ZOË  example', videos: [C], fee: 90_000 }];
    await sim.api.put('/collections/yen', { client: 'Acme', currency: 'JPY', deals });
    await sim.run(3);
    const [booked, lukasz, zoe] = await namesIn(sim);
    t.strictSame([booked, lukasz, zoe], ['Booked', 'Łukasz Sample', 'Zoë Example']);
    t.strictSame(await namesIn(sim, '?sort=-spend'), [lukasz, zoe, booked], 'yen are not dollars');
    t.strictSame(await namesIn(sim, '?sort=-spend&currency=JPY'), [zoe, booked, lukasz]);
    t.strictSame(await namesIn(sim, '?sort=cpm'), [zoe, lukasz, booked]);
    t.strictSame(await namesIn(sim, '?sort=-cpm'), [lukasz, zoe, booked], 'unknown stays last');
    t.strictSame(await namesIn(sim, '?sort=-guarantees'), [zoe, lukasz, booked]);
    t.strictSame(await namesIn(sim, '?sort=-deals&limit=1&after=1'), [booked]);
    for (const [q, found] of Object.entries({
      zoe,
      'lukasz s': lukasz,
      '@somehandle': booked,
      '@zoe.b': zoe,
    })) {
      t.strictSame(await namesIn(sim, `?q=${q}`), [found], q);
      for (const page of ['/campaigns', '/creator', '/campaigns/c/deals'])
        t.match(await sim.get(`${page}?q=${q}`), `<bdi>${found}</bdi>`, `${page} finds ${q}`);
    }
    t.strictSame(await namesIn(sim, '?q=%25'), []);

    const [{ id, totals }] = await sim.items('/creators?client=acme&q=zoe');
    t.match(totals, { length: 1, 0: { currency: 'JPY' } });
    t.match(await sim.get('/creator?client=acme'), '1 creator<');
    t.hasStrict(await sim.get(`/creators/${id}`), {
      deals: 2,
      views: 180_000,
      guarantees: { met: 2, decided: 2 },
      totals: [
        { currency: 'JPY', owed: 90_000, paid: 0, cpm: 1000 },
        { currency: 'USD', owed: 900, paid: 0, cpm: 10 },
      ],
    });
    t.match(await sim.get(`/creator/${id}`), '2 deals, in all campaigns');
  },
);

t.test('a deal that is booked with only a channel goes by that channel’s name', async (t) => {
  const sim = await startSimulation(t);
  sim.youtube.setChannel(CHANNEL, { handle: '@kettles', title: 'Kettle Corner' });
  const instalments = [{ on: 'booking', percent: 50 }];
  await sim.api.put('/collections/c', {
    currency: 'USD',
    deals: [{ channel: '@kettles', fee: 800, instalments }],
  });
  const get = async (path) => (await sim.api.get(path)).body;
  const before = await get('/collections/c/deals/deal');
  t.equal(before.creatorName, '@kettles');
  await sim.runUntil(START + HOUR, HOUR / 4);
  t.match(await get('/collections/c/deals/deal'), {
    creatorId: before.creatorId,
    creatorName: 'Kettle Corner',
  });

  const share = async (path) => new URL((await sim.api.post(`${path}/shares`)).body.url).pathname;
  for (const page of [
    ...['/deals', '/creators', '/deals/deal', '/deals/deal/statement'].map(
      (rest) => `/campaigns/c${rest}`,
    ),
    ...['/payables', '/creator', '/deals.csv', '/bills.csv'],
    await share('/collections/c'),
    await share('/collections/c/deals/deal'),
  ]) {
    t.match(await get(page), 'Kettle Corner', page);
    t.notMatch(await get(page), /Unnamed creator|Unknown creator/, page);
  }
  t.equal(
    rowsOf(await get('/collections/c/report.csv'))[0].Creator,
    '',
    'what imports back names no creator',
  );

  await sim.api.put('/collections/c/deals/named', { creator: 'Kit Example', channel: CHANNEL });
  await sim.runUntil(START + 2 * HOUR, HOUR / 4);
  t.match(
    (await get('/creators')).items,
    [
      { name: 'Kettle Corner', sameChannel: [{ name: 'Kit Example' }] },
      { name: 'Kit Example', sameChannel: [{ name: 'Kettle Corner' }] },
    ],
    'two on one channel are offered for merging, and stay two',
  );
});

t.test('a deal with only a video is its channel’s, once that is read', async (t) => {
  const videos = { [A]: { channelId: CHANNEL, channelTitle: 'Kettle Corner', title: 'A title' } };
  const sim = await startCampaign(t, { deals: [{ videos: [A], fee: 5 }], videos });
  t.match(await sim.get('/campaigns/c/deals/deal/statement'), 'Statement for <bdi>Kettle Corner');
  t.match(await sim.items('/creators'), [{ name: 'Kettle Corner', channel: CHANNEL, deals: 1 }]);
});

testOnEachDatabase('a merge is undone by taking the alias out', async (t, database) => {
  const sim = await startPaying(t, { database });
  const [ada, cy] = [await sim.creatorOf('usd', 'ada'), await sim.creatorOf('usd', 'cy')];
  await sim.api.patch(cy, { email: 'cy@example.com', notes: 'Agent: Di' });
  t.equal((await sim.api.patch(ada, { aliases: ['cy placeholder'] })).body.code, 'name_taken');
  const merge = (from) => sim.api.post(`${ada}/merge`, { from: from.split('/').at(-1) });
  t.equal((await merge(ada)).status, 400);
  t.match((await merge(cy)).body, {
    aliases: ['Cy Placeholder'],
    email: 'cy@example.com',
    notes: 'Agent: Di',
  });
  t.equal((await merge(cy)).body.code, 'creator_not_found');
  t.equal(await sim.creatorOf('usd', 'cy'), ada);
  t.equal((await sim.get('/deals?creator=Cy Placeholder')).count, 3);
  t.equal((await sim.get('/collections/usd/creators')).items.length, 2);
  const { items } = await sim.get(`/audit?creator=${ada.split('/').at(-1)}`);
  t.same(
    items.map(({ action }) => action),
    ['creator.changed', 'creator.merged'],
  );
  t.match(
    await sim.get(ada.replace('creators', 'creator')),
    'With: Cy Placeholder, cy@example.com',
  );

  const { deals } = await sim.get('/collections/usd');
  const sent = await sim.api.put('/collections/usd', {
    deals: deals.with(0, { ...deals[0], creator: 'Cy Placeholder' }),
  });
  t.equal(sent.status, 200, 'an alias is no other creator');
  await sim.api.put('/collections/usd', { deals });
  await sim.api.patch(ada, { aliases: [] });
  t.match(await sim.get(await sim.creatorOf('usd', 'cy')), {
    name: 'Cy Placeholder',
    deals: 1,
    email: null,
  });
});

t.test('a renamed creator keeps their deals, and one who was only a typo goes', async (t) => {
  const sim = await startPaying(t);
  const bo = await sim.creatorOf('usd', 'bo');
  const { etag } = (await sim.api.get(bo)).headers;
  t.match((await sim.api.patch(bo, { name: 'Bo Renamed' })).body, { aliases: ['Bo Sample'] });
  t.equal((await sim.api.patch(bo, { notes: 'x' }, { 'if-match': etag })).status, 412);
  t.equal(await sim.creatorOf('usd', 'bo'), bo);
  await sim.api.patch(bo, { aliases: null });
  t.not(
    await sim.creatorOf('usd', 'bo'),
    bo,
    'the id of the old name is taken, so it gets another',
  );
  await sim.api.patch('/collections/usd/deals/cy', { creator: 'Cy Corrected' });
  t.strictSame(await namesIn(sim), ['Ada Example', 'Bo Renamed', 'Bo Sample', 'Cy Corrected']);
  for (const id of ['usd', 'eur']) await sim.api.delete(`/collections/${id}?force=true`);
  t.strictSame(await namesIn(sim), ['Bo Renamed'], 'one who was edited stays');
});

t.test('an account that is cleared stays so', async (t) => {
  const sim = await startPaying(t);
  await sim.api.patch('/collections/usd/deals/bo', { instagram: 'bo.sample' });
  t.equal((await sim.get(await sim.creatorOf('usd', 'bo'))).instagram, 'bo.sample');
  await sim.give('usd', 'bo', { instagram: null });
  t.equal((await sim.get(await sim.creatorOf('usd', 'bo'))).instagram, null);
});

t.test('a changed email or payee id flags their bills until one is checked and paid', async (t) => {
  const sim = await startPaying(t);
  const give = (patch) => sim.give('usd', 'ada', patch);
  await give({ email: 'ada@example.com', payeeId: '1' });
  await give({ email: 'ADA@example.com', payeeName: 'Ada Ltd' });
  t.same(await flagsOf(sim, 'usd', 'ada'), [], 'giving one for the first time is no change');
  await give({ email: null });
  await give({ email: 'other@example.com' });
  t.same(await flagsOf(sim, 'eur', 'ada'), ['payee_changed'], 'clearing it first hides nothing');
  t.match((await sim.get('/audit')).items.at(-1), {
    action: 'creator.changed',
    changes: { email: { to: 'other@example.com' } },
  });
  await sim.api.put('/collections/usd/deals/new', owing('new', 'ada example', 5));
  t.strictSame(await sim.listed('?ready=true'), ['usd bo 1', 'usd cy final']);

  const payment = '/collections/usd/deals/ada/payments';
  await sim.api.put(`${payment}/old`, { amount: 1 });
  t.same(await flagsOf(sim, 'eur', 'ada'), ['payee_changed'], 'a payment alone confirms nothing');
  await sim.api.put('/collections/usd/deals/ada/dismissals/payee_changed', {});
  await sim.api.put(`${payment}/new`, { amount: 1 });
  t.same(await flagsOf(sim, 'eur', 'ada'), []);
  await sim.api.delete(`${payment}/new`);
  t.same(await flagsOf(sim, 'eur', 'ada'), ['payee_changed'], 'nor does a void one');

  await sim.api.put('/collections/eur/deals/ada/dismissals/payee_changed', {});
  sim.clock.time += HOUR;
  await give({ payeeId: '2' });
  t.match(
    (await sim.deal('eur', 'ada')).flags,
    [{ detail: /payee ID changed/ }],
    'a second change is news',
  );
});

t.test('a merge that sends money to another address is a change of payee', async (t) => {
  const sim = await startPaying(t);
  await sim.give('usd', 'ada', { email: 'ada@example.com' });
  await sim.give('usd', 'cy', { email: 'cy@example.com' });
  const from = (await sim.deal('usd', 'cy')).creatorId;
  await sim.api.post(`${await sim.creatorOf('usd', 'ada')}/merge`, { from });
  t.same(await flagsOf(sim, 'usd', 'cy'), ['payee_changed']);
});

t.test('an address of the other kind is a change of payee, however it comes', async (t) => {
  const sim = await startPaying(t);
  await sim.give('usd', 'ada', { email: 'ada@example.com' });
  for (const id of ['bo', 'cy']) await sim.give('usd', id, { payeeId: 'ABCDEFGH12345' });
  await sim.api.put('/runs/jan', { bills: [bill('usd', 'bo', '1')] });
  const sheet = 'Creator,Fee,Payee email\nBo Sample,5,other@example.com';
  t.match((await sim.api.put('/collections/s', sheet)).body.questions, [{ code: 'email_differs' }]);

  await sim.give('usd', 'bo', { email: 'other@example.com' });
  t.equal((await sim.file('paypal')).body.code, 'run_changed');
  await sim.api.put('/collections/usd/deals/bo/dismissals/payee_changed', {});
  t.match((await sim.file('paypal')).body, /^other@example.com,450.00/);

  const from = (await sim.deal('usd', 'cy')).creatorId;
  await sim.api.post(`${await sim.creatorOf('usd', 'ada')}/merge`, { from });
  t.same(await flagsOf(sim, 'usd', 'cy'), ['payee_changed']);
});

testOnEachDatabase('the parts of a large import agree on their creators', async (t, database) => {
  const sim = await startSimulation(t, { database });
  const deals = Array.from({ length: 1100 }, (_, index) => ({
    id: `d${index}`,
    creator: index < 600 ? 'José' : ['Jose', 'JOSÉ'][index % 2],
    ...(index === 0 && { instagram: 'jose.example' }),
  }));
  await sim.api.put('/collections/c', { deals });
  const { items } = (await sim.api.get('/creators?sort=-deals')).body;
  t.match(items, {
    length: 2,
    0: { name: 'José', deals: 850, instagram: 'jose.example' },
    1: { name: 'Jose' },
  });
  const swapped = deals.map((deal) => ({
    ...deal,
    creator: deal.creator === 'Jose' ? 'José' : 'Jose',
  }));
  await sim.api.put('/collections/c', { deals: swapped });
  t.strictSame(await namesIn(sim, '?sort=-deals'), ['Jose', 'José']);
});
