import t from 'tap';
import { videoIds } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';

const sheet = `Creator,Video,Fee\nAda,https://youtu.be/${videoIds(1)[0]},100`;

t.test('a sheet can name its campaign’s client, which a later sheet keeps', async (t) => {
  const { api } = await startSimulation(t);
  t.equal((await api.put('/collections/a?client=+Acme+', sheet)).body.client, 'Acme');
  t.equal((await api.put('/collections/a', sheet)).body.client, 'Acme');
  const tooLong = await api.put(`/collections/a?client=${'x'.repeat(301)}`, sheet);
  const withJson = await api.put('/collections/a?client=Other', { videos: [] });
  for (const { body } of [tooLong, withJson]) t.equal(body.errors[0].pointer, '?client');
});
