import t from 'tap';
import { DAY, HOUR } from '../../src/platform/time.js';
import { retentionInWords } from '../../src/tracking/status.js';
import { A, ADA, B, C, day, startCampaign } from '../deals/campaign.js';
import { videoIds } from '../support/api.js';
import { query, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';
import { CHANNEL, LINK, ada, startWatching } from './watching-support.js';

const archive = (sim) => sim.api.patch('/collections/c', { archived: true });
const titleOf = async (sim, id) =>
  (await sim.api.get('/collections/c/videos')).body.items.find((video) => video.id === id).title;

/** Ada's deal has settled and is paid, B is in no deal, and nothing of the campaign is read any more. */
async function startArchived(t, options) {
  const videos = { [A]: { title: 'First' }, [B]: { title: 'Loose' } };
  const sim = await startCampaign(t, { videos, ...options });
  await sim.api.put('/collections/c', { videos: [B] });
  await sim.run(3);
  await sim.pay('one', { amount: 3300 });
  await archive(sim);
  return sim;
}

for (const days of ['3', '400']) {
  testOnEachDatabase(
    `with ${days} days of retention, an archived campaign shows each new title within 30 days`,
    async (t, database) => {
      const sim = await startArchived(t, { database, env: { RETENTION_DAYS: days } });
      for (const [title, until] of [
        ['Second', 32],
        ['Third', 61],
      ]) {
        for (const id of [A, B]) sim.youtube.setVideo(id, { title });
        const seen = new Set();
        while (sim.clock.time < day(until)) {
          await sim.runUntil(sim.clock.time + DAY);
          seen.add(await titleOf(sim, B));
        }
        t.notOk(seen.has(null), 'it is never without one');
        t.equal(await titleOf(sim, B), title);
        t.equal((await sim.deal()).evidence[0].title, title);
      }
    },
  );
}

testOnEachDatabase('a new title changes nothing else', async (t, database) => {
  const sim = await startArchived(t, { database, env: { RETENTION_DAYS: '90' } });
  const { url } = (await sim.api.post('/collections/c/shares', { frozen: true })).body;
  const records = async () => ({
    deal: JSON.stringify(await sim.deal()).replace(/First|Second/, ''),
    stats: await sim.get('/collections/c/stats'),
    events: await sim.items('/collections/c/events'),
    settlements: await sim.settlements(),
    latest: (await query(database, 'SELECT MAX(at) AS at FROM readings'))[0].at,
    report: await sim.get(new URL(url, sim.url).pathname),
  });
  const before = await records();
  t.match(before.report, 'First');
  sim.youtube.setVideo(A, { title: 'Second', views: 5, state: 'unlisted' });
  await sim.runUntil(day(30), DAY);
  t.equal(await titleOf(sim, A), 'Second');
  t.strictSame(await records(), before);
});

testOnEachDatabase(
  'a video that has gone loses its titles within 30 days, and its deal nothing else',
  async (t, database) => {
    const { creator, ...unnamed } = ADA;
    const sim = await startCampaign(t, {
      database,
      deals: [unnamed, { id: 'bo', creator, videos: [C], fee: 10 }],
      videos: { [A]: { title: 'First' } },
      env: { RETENTION_DAYS: '400' },
    });
    await sim.run(3);
    sim.youtube.setVideo(A, { state: 'deleted' });
    await sim.runUntil(day(25), DAY);
    const before = await sim.deal();
    t.hasStrict(before, { owed: 3300, evidence: [{ title: 'First', status: 'unavailable' }] });

    await sim.runUntil(day(33), DAY);
    const evidence = [{ ...before.evidence[0], title: null }];
    t.hasStrict(await sim.deal(), { owed: 3300, creatorId: before.creatorId, evidence });
    const listed = (await sim.items('/collections/c/videos')).find(({ id }) => id === A);
    t.hasStrict(listed, { title: null, channelTitle: null, views: 90_000 });
    const [{ video }] = await query(database, 'SELECT video FROM windows WHERE video_id = ?', A);
    t.equal(JSON.parse(video).channelTitle, null, 'nor does its window keep a copy');
    t.equal((await sim.settlements())[0].evidence[0].title, 'First');
    t.equal((await sim.events('video.unavailable'))[0].data.title, 'First');
  },
);

t.test('a title that changes or goes brings back no channel that was cleared', async (t) => {
  const { creator, ...unnamed } = ADA;
  const sim = await startCampaign(t, {
    deals: [unnamed],
    videos: { [A]: { title: 'First' } },
    env: { RETENTION_DAYS: '400' },
  });
  await sim.run(3);
  const path = `/creators/${(await sim.deal()).creatorId}`;
  t.ok((await sim.get(path)).channel);
  const { body: cleared } = await sim.api.patch(path, { channel: null });
  sim.youtube.setVideo(A, { channelTitle: 'Renamed' });
  await sim.runUntil(day(6), DAY);
  t.equal((await sim.items('/collections/c/videos'))[0].channelTitle, 'Renamed');
  t.has(await sim.get(path), cleared);
  sim.youtube.setVideo(A, { state: 'deleted' });
  await sim.runUntil(day(40), DAY);
  t.equal(await titleOf(sim, A), null);
  t.has(await sim.get(path), cleared);
});

t.test('a title that cannot be refreshed goes, and comes back when it can', async (t) => {
  const sim = await startArchived(t, { env: { RETENTION_DAYS: '400' } });
  sim.youtube.setVideo(A, { state: 'private' });
  await sim.runUntil(day(33), DAY);
  t.strictSame([await titleOf(sim, A), await titleOf(sim, B)], [null, 'Loose']);
  t.hasStrict(await sim.deal(), { flags: [], evidence: [{ status: 'public' }] });

  sim.youtube.setVideo(A, { state: 'public' });
  sim.youtube.setFault({ kind: 'key_invalid' });
  await sim.runUntil(day(63), DAY);
  t.equal(await titleOf(sim, B), null);

  sim.youtube.setFault(null);
  await sim.runUntil(day(64), DAY);
  t.strictSame([await titleOf(sim, A), await titleOf(sim, B)], ['First', 'Loose']);
});

t.test('a title expires though nothing is left to ask YouTube for', async (t) => {
  const videos = { [A]: { title: 'First' } };
  const sim = await startCampaign(t, { videos, env: { RETENTION_DAYS: '400' } });
  await sim.run(3);
  sim.youtube.setVideo(A, { state: 'deleted' });
  await sim.run(3.5);
  await archive(sim);
  await sim.runUntil(day(33), DAY);
  t.equal(await titleOf(sim, A), null);
});

testOnEachDatabase('uploads that stay suggested follow their titles', async (t, database) => {
  const sim = await startWatching(t, [ada], { database });
  sim.upload(A, LINK, { title: 'One' });
  sim.upload(B, LINK, { title: 'Two' });
  await sim.pass(HOUR);
  await archive(sim);
  const events = await sim.events();
  sim.youtube.setVideo(A, { title: 'Renamed' });
  sim.youtube.setVideo(B, { state: 'deleted' });
  await sim.pass(29 * DAY);
  const { suggestions } = await sim.deal();
  t.strictSame(Object.fromEntries(suggestions.map(({ video, title }) => [video, title])), {
    [A]: 'Renamed',
    [B]: null,
  });
  t.strictSame(await sim.events(), events);
});

testOnEachDatabase(
  'a creator who goes by a channel’s title follows it, until the record is edited',
  async (t, database) => {
    const sim = await startWatching(
      t,
      [
        { id: 'ada', channel: '@ada', fee: 5 },
        { ...ada, id: 'named' },
      ],
      { database },
    );
    const { creatorId } = await sim.deal();
    async function nameAfter(change) {
      sim.youtube.setChannel(CHANNEL, change);
      await sim.pass(21 * DAY, 3 * DAY);
      const { name } = (await sim.api.get(`/creators/${creatorId}`)).body;
      t.hasStrict(await sim.deal(), { creatorId, creatorName: name });
      return name;
    }
    t.equal(await nameAfter({ title: 'Ada Bakes' }), 'Ada Bakes');
    await archive(sim);
    t.equal(await nameAfter({ title: 'Ada Brews' }), 'Ada Brews');
    t.equal(await nameAfter({ hidden: true }), 'Ada Brews');
    await sim.api.patch(`/creators/${creatorId}`, { email: 'ada@example.com' });
    t.equal(await nameAfter({ hidden: false, title: 'Ada Boils' }), 'Ada Brews');
    t.equal((await sim.deal('named')).creatorName, 'Ada Example');
  },
);

t.test('titles take full calls and 2% of the quota, whatever the restarts', async (t) => {
  const sim = await startSimulation(t);
  const videos = videoIds(1100);
  await sim.api.put('/collections/c', { videos, archived: true });
  await sim.api.put('/collections/removed', { videos: videoIds(60, 'r') });
  await sim.runUntil(START + HOUR);
  await sim.api.delete('/collections/removed');
  for (const id of videos) sim.youtube.setVideo(id, { title: 'Renamed' });

  const callsByDay = [];
  for (let days = 1; days <= 20; days++) {
    const before = sim.youtube.calls().videos;
    if (days === 1 || days === 16) await sim.restart({ DAILY_QUOTA: '500' });
    await sim.runUntil(START + HOUR + days * DAY);
    callsByDay.push(sim.youtube.calls().videos - before);
  }
  t.strictSame(callsByDay.filter(Boolean), [10, 10, 2]);
  const rows = await query(sim.database, `SELECT id FROM videos WHERE title = 'Renamed'`);
  t.equal(rows.length, videos.length);
});

t.test('the log says when retention is longer than YouTube ever allows', async (t) => {
  const words = (days) => retentionInWords({ days, dropped: false, firstDropAt: null }, START);
  t.notMatch(words(3 * 365), '36 months');
  t.match(words(3 * 365 + 1), 'more than the 36 months');
});
