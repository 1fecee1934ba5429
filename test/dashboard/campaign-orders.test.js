import { MINUTE } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const [few, many, gone, unread] = videoIds(4);

testOnEachDatabase('campaigns are sorted and searched by what they show', async (t, database) => {
  const { api, youtube, runUntil } = await startSimulation(t, { database });
  youtube.setVideo(few, { views: 10, publishedAt: START });
  youtube.setVideo(many, { views: 900, publishedAt: START });
  youtube.setVideo(gone, { state: 'private' });
  const deal = (creator, video, fee) => ({ creator, videos: [video], fee });
  await api.put('/collections/a', { currency: 'USD', deals: [deal('Zoë Sample', few, 300)] });
  await api.put('/collections/b', { currency: 'USD', deals: [deal('Bo Sample', many, 20)] });
  await api.put('/collections/c', { videos: [few, many, gone] });
  await api.put('/collections/d', { videos: [] });
  await api.put('/collections/e', { currency: 'EUR', deals: [deal('Zoë Sample', gone, 5)] });
  await runUntil(START + MINUTE);
  await api.put('/collections/f', { videos: [unread] });

  async function listed(path) {
    const { bytes } = await api.get(path);
    const links = String(bytes).matchAll(/href="\/campaigns\/([a-f])"/g);
    return [...new Set(Array.from(links, ([, id]) => id))].join('');
  }
  t.equal(await listed('/campaigns?sort=-views'), 'cbadef', 'unknown comes after none');
  t.equal(await listed('/campaigns?sort=views'), 'dabcef');
  t.equal(await listed('/campaigns?sort=-cost'), 'eabcdf', 'one currency at a time');
  t.equal(await listed('/campaigns?sort=-attention'), 'ecabdf');
  t.equal(await listed('/campaigns?attention=true'), 'ce');
  t.equal(await listed('/campaigns?q=zoe'), 'ae');
  t.equal(await listed(`/campaigns?q=${few}`), 'ac');
  t.match(String((await api.get('/')).bytes), '/campaigns/e/deals/zoe-sample/statement');
});
