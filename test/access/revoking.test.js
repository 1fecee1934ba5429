import { Client } from 'undici';
import { TOKEN } from '../dashboard/support.js';
import { apiAt, until } from '../support/api.js';
import { runCli, startCluster } from '../support/cluster.js';
import { testOnEachDatabase } from '../support/databases.js';
import { addPerson, addToken, choosePassword, cookieIn, postForm } from './support.js';

const STATS = '/collections/a/stats';

testOnEachDatabase(
  'access ends at once, on every worker and in the fast lane',
  async (t, database) => {
    const service = await startCluster(t, { API_TOKEN: TOKEN, DATABASE_URL: database });
    const { url } = service;
    const api = apiAt(url, { token: TOKEN });
    await api.put('/collections/a', { videos: [] });
    const connections = Array.from({ length: 12 }, () => new Client(url));
    t.teardown(() => Promise.all(connections.map((connection) => connection.close())));
    const everywhere = async (headers, [method, path] = ['get', STATS]) => {
      const calls = connections.map((dispatcher) => {
        const client = apiAt(url, { dispatcher });
        return method === 'get'
          ? client.get(path, headers)
          : client.put(path, { videos: [] }, headers);
      });
      return [...new Set((await Promise.all(calls)).map(({ status }) => status))];
    };
    const laneHits = async () =>
      Number(/^\w+fast_lane_hits_total (\d+)/m.exec((await api.get('/metrics')).body)[1]);

    for (let round = 0; round < 5; round++) {
      const program = await addToken({ api }, 'Finance', 'viewer');
      t.same(await everywhere(program.headers), [200]);
      const before = await laneHits();
      await everywhere(program.headers);
      t.equal((await laneHits()) - before, connections.length, 'the lane answers a stored token');
      await api.delete(`/tokens/${program.id}`);
      t.same(await everywhere(program.headers), [401]);
    }

    const ada = await addPerson({ api, url }, 'Ada Example', 'editor');
    t.same(await everywhere(ada.headers, ['put', '/collections/a']), [200]);
    await api.put(`/people/${ada.id}`, { role: 'viewer' });
    t.same(await everywhere(ada.headers, ['put', '/collections/a']), [403]);
    t.same(await everywhere(ada.headers), [200]);
    await api.delete(`/people/${ada.id}`);
    t.same(await everywhere(ada.headers), [401]);

    const session = cookieIn(await postForm(url, '/sign-in', { token: TOKEN }));
    t.same(await everywhere(session), [200]);
    await postForm(url, '/sign-out', {}, session);
    t.same(await everywhere(session), [401], 'a copy of the cookie is of no use');
  },
);

testOnEachDatabase('a command makes the first admin, and lets one back in', async (t, database) => {
  const { url } = await startCluster(t, { DATABASE_URL: database });
  const admin = (name) => runCli(['admin', name], { DATABASE_URL: database, PUBLIC_URL: url });
  t.match(await admin('local'), { code: 1, stderr: /That name will not do/ });
  t.equal((await apiAt(url).get('/people')).status, 200);

  for (const name of ['Ada Example', 'ada example']) {
    const { code, stdout } = await admin(name);
    t.equal(code, 0);
    await until(async () => (await apiAt(url).get('/people')).status === 401);
    const session = cookieIn(await choosePassword(url, stdout.trim()));
    t.match((await apiAt(url).get('/people', session)).body.items, [
      { name: 'Ada Example', role: 'admin' },
    ]);
  }
});
