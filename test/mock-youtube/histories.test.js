import t from 'tap';
import { startMock } from '../../mock-youtube/server.js';
import { apiAt } from '../support/api.js';

const NOW = Date.UTC(2027, 0, 4, 12);

async function start(t, options) {
  const mock = await startMock({ now: () => NOW, ...options });
  t.teardown(mock.close);
  const api = apiAt(mock.uri);
  const itemsOf = async (path) => (await api.get(`${path}&key=any`)).body.items;
  return {
    channel: async (filter) => (await itemsOf(`/channels?part=snippet,statistics&${filter}`))?.[0],
    uploads: (id) =>
      itemsOf(`/playlistItems?part=contentDetails&maxResults=50&playlistId=UU${id.slice(2)}`),
  };
}

t.test('a sample channel has past uploads, and the same ones after a restart', async (t) => {
  const mock = await start(t);
  const found = await mock.channel('forHandle=@Sample.Kitchen');
  t.hasStrict(found, { snippet: { title: 'Sample Kitchen' }, statistics: { videoCount: '45' } });
  const uploads = await mock.uploads(found.id);
  t.ok(uploads.every(({ contentDetails }) => Date.parse(contentDetails.videoPublishedAt) < NOW));
  t.equal(await mock.channel('forHandle=@ada'), undefined);

  const restarted = await start(t);
  t.equal((await restarted.channel(`id=${found.id}`)).id, found.id);
  t.strictSame(await restarted.uploads(found.id), uploads);
});
