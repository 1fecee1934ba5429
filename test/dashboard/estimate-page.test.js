import t from 'tap';
import { addPerson } from '../access/support.js';
import { ADA, publishAll, weekly } from '../estimates/support.js';
import { testOnEachDatabase } from '../support/databases.js';
import { startSimulation } from '../support/simulation.js';

const pastDealsIn = (html) => html.split('id="past"')[1];

testOnEachDatabase('past deals are found by channel and by name', async (t, database) => {
  const { api, youtube } = await startSimulation(t, { database });
  publishAll(youtube, weekly(8));
  const settled = { fee: 1200, ended: true, agreed: { views: 60_000, owed: 1200 } };
  const deals = [
    { creator: 'Bo Sample', channel: '@bo', fee: 1 },
    { creator: 'By handle', channel: '@ADA', estimatedViews: 51_234, ...settled },
    { creator: 'By id', channel: ADA, fee: 3 },
    { creator: 'ada example', fee: 4 },
  ];
  await api.put('/collections/a', { currency: 'EUR', deals });
  for (const channel of ['@ada', ADA]) {
    const past = pastDealsIn((await api.get(`/book?channel=${channel}`)).body);
    for (const { creator } of deals.slice(1)) t.match(past, `<bdi>${creator}`);
    t.notMatch(past, 'Bo Sample');
    t.match(past, /51,234.*60,000.*€1,200\.00.*€20\.00/s);
  }
});

t.test('a namesake with another channel is someone else', async (t) => {
  const { api, youtube } = await startSimulation(t);
  publishAll(youtube, weekly(8));
  await api.put('/collections/a', { deals: [{ creator: 'Ada Example', channel: '@other' }] });
  const { body } = await api.get('/book?channel=@ada');
  t.match(pastDealsIn(body), 'No campaign has a deal');
  t.match(body, 'name="creator" value="Ada Example (@ada)"');
});

t.test('what goes wrong is told beside the form, which keeps what was typed', async (t) => {
  const { api, youtube } = await startSimulation(t);
  await api.put('/collections/a', { videos: [] });
  async function check(query, status, words) {
    const reply = await api.get(`/book?${query}`);
    t.equal(reply.status, status, query);
    t.match(reply.body, words);
    t.match(reply.body, `name="channel" value="${new URLSearchParams(query).get('channel')}"`);
    return reply;
  }
  await check('channel=two words', 400, 'give the @handle');
  await check('channel=@nobody', 404, 'YouTube has no channel');
  await check('channel=@mock1', 200, 'This channel has no public uploads');
  await check('channel=@sample&cpm=-1', 200, 'that CPM cannot be used');
  await check('channel=@sample&campaign=gone', 200, 'That campaign has been deleted');
  await check('channel=@sample&format=stream', 200, 'not known for streams');
  youtube.setFault({ kind: 'backend' });
  const { headers } = await check('channel=@sample2', 503, 'Try again in 1 second');
  t.equal(headers['retry-after'], '1');
});

t.test('a small channel, and one that has paused, get a warning', async (t) => {
  const { api, youtube } = await startSimulation(t);
  publishAll(youtube, weekly(5, { days: 100, views: 1 }));
  const { body } = await api.get('/book?channel=@ada');
  t.match(body, 'Their last video was on 26 Sept 2026');
  t.match(body, 'This is a small channel');
  t.notMatch(body, /NaN|Infinity/);
});

t.test('a viewer sees the estimate and the proposal, and nothing to press', async (t) => {
  const sim = await startSimulation(t, { env: { API_TOKEN: 'an-invented-token' } });
  await sim.api.put('/collections/a', { deals: [{ channel: '@sample', fee: 9, proposed: true }] });
  await addPerson(sim, 'Ada Example', 'admin');
  const { headers } = await addPerson(sim, 'Bo Sample', 'viewer');
  const buttons = /Book it|Propose/;
  t.match((await sim.api.get('/book?channel=@sample')).body, buttons);
  const page = await (await fetch(`${sim.url}/book?channel=@sample`, { headers })).text();
  t.match(page, /Safe guarantee.*A fee of 9\.00/s);
  t.notMatch(page, buttons);
});
