import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START } from '../support/simulation.js';
import { A, B, CHANNEL, LINK, ROUND, ada, startWatching } from './watching-support.js';

const unnamed = { ...ada, id: undefined };
const sheetOf = (name, channel) =>
  `Creator,Channel link,Video,Fee,Must contain\n${name},${channel},TBD,1000,${LINK}\n`;

async function startFound(t, deals) {
  const sim = await startWatching(t, deals);
  sim.upload(A, LINK);
  await sim.pass(ROUND);
  const held = async () =>
    (await sim.api.get('/collections/c')).body.deals.map(({ fee, videos }) => [fee, videos]);
  return { sim, held };
}

testOnEachDatabase(
  'a found video stays through writes that do not know of it',
  async (t, database) => {
    const sim = await startWatching(t, [ada], { database });
    const videos = async () => (await sim.deal()).videos;
    sim.upload(A, LINK);
    await sim.pass(ROUND);
    const sheet = `Creator,Channel link,Video,Fee,Must contain\nAda Example,youtube.com/@Ada,,1200,${LINK}\n`;
    for (const [path, body] of [
      ['/collections/c', { videos: [], deals: [ada] }],
      ['/collections/c/deals/ada', { ...ada, fee: 1100, videos: [] }],
      ['/collections/c', sheet],
    ]) {
      t.equal((await sim.api.put(path, body)).status, 200);
      t.same(await videos(), [A]);
    }
    t.equal((await sim.deal()).fee, 1200);

    t.equal((await sim.api.delete(`/collections/c/videos/${A}`)).status, 204);
    await sim.pass(2 * DAY);
    t.same(
      [await videos(), await sim.suggested()],
      [[], []],
      'once removed, it is never attached again',
    );

    sim.upload(B, LINK);
    await sim.pass(ROUND);
    await sim.api.put('/collections/c/deals/ada', { ...ada, videos: [B] });
    await sim.api.put('/collections/c/deals/ada', ada);
    await sim.pass(2 * DAY);
    t.same(await videos(), [], 'one that a write has named is left out on purpose');
  },
);

t.test('a video that is added beside a found one is flagged', async (t) => {
  const deal = { ...ada, fee: undefined, feePerVideo: 1000 };
  const { sim } = await startFound(t, [deal]);
  await sim.api.put('/collections/c/deals/ada', { ...deal, videos: [B] });
  t.match((await sim.deal()).flags, [{ code: 'extra_video', detail: A }]);
  await sim.api.put('/collections/c/deals/ada', { ...deal, videos: [B], expectedVideos: 2 });
  t.same(await sim.flags(), []);
});

t.test('a PUT without ids gives a found video to no other deal', async (t) => {
  const { sim, held } = await startFound(t, [unnamed]);
  const later = { ...unnamed, fee: 3000, publishFrom: iso(START + 30 * DAY) };
  await sim.api.put('/collections/c', { deals: [later, unnamed] });
  t.same(await held(), [
    [3000, []],
    [1000, [A]],
  ]);
  const twin = { ...unnamed, fee: 7 };
  const changed = { ...unnamed, fee: 8 };
  t.match((await sim.api.put('/collections/c', { deals: [later, twin, changed] })).body, {
    status: 400,
    errors: [{ pointer: '/deals/1/id', reason: 'give it an id' }],
  });
  await sim.api.put('/collections/c', { deals: [later, twin, unnamed] });
  t.same(await held(), [
    [3000, []],
    [7, []],
    [1000, [A]],
  ]);
});

t.test('a found video stays when its creator’s name is corrected', async (t) => {
  const { sim, held } = await startFound(t, [unnamed]);
  for (const body of [
    { deals: [{ ...unnamed, creator: 'Ada Exemple' }] },
    sheetOf('Ada Sample', 'youtube.com/@ada'),
  ]) {
    t.equal((await sim.api.put('/collections/c', body)).status, 200);
    t.same(await held(), [[1000, [A]]]);
  }
});

t.test('mending a channel’s name loses no upload, and an unread cell no channel', async (t) => {
  const { sim, held } = await startFound(t, [{ ...ada, channel: '@typo' }]);
  await sim.api.put('/collections/c/deals/ada', { ...ada, channel: CHANNEL });
  await sim.api.put('/collections/c', sheetOf(ada.creator, 'youtube.com/c/ada'));
  await sim.pass(ROUND);
  t.same([await held(), (await sim.deal()).channel], [[[1000, [A]]], CHANNEL]);
});
