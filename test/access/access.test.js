import t from 'tap';
import { apiAt } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';

t.test('with a token, only the probes are open, cached replies included', async (t) => {
  const { api, url } = await startSimulation(t, { env: { API_TOKEN: 'an-invented-token' } });
  await api.put('/collections/c', { videos: [] });
  await api.get('/collections/c/stats');
  const stranger = apiAt(url);
  for (const authorization of [
    undefined,
    'Bearer invented-toke',
    'Bearer an-invented-token2',
    'Bearer ',
    'Basic an-invented-token',
  ]) {
    for (const path of [
      '/collections/c/stats',
      '/status',
      '/metrics',
      '/openapi.json',
      '/nowhere',
    ]) {
      t.hasStrict(await stranger.get(path, { authorization }), {
        status: 401,
        headers: { 'www-authenticate': 'Bearer' },
      });
    }
  }
  t.equal((await stranger.put('/collections/c', { videos: [] })).status, 401);
  t.equal(
    (
      await stranger.get('/collections/c/stats', {
        authorization: 'bearer an-invented-token',
        host: 'stats.example',
      })
    ).status,
    200,
  );
  for (const path of ['/health', '/ready']) t.equal((await stranger.get(path)).status, 200);
});

t.test('without a token, a foreign Host and a cross-site write are refused', async (t) => {
  const { api, url } = await startSimulation(t);
  const put = async (headers) =>
    (await api.put('/collections/c', { videos: [] }, headers)).body.code;
  t.equal(await put({ origin: url }), undefined);
  t.equal(await put({ origin: 'null', 'sec-fetch-site': 'same-origin' }), undefined);
  for (const headers of [
    { origin: 'https://other.example' },
    { origin: 'null' },
    { origin: 'http://127.0.0.1:1' },
    { 'sec-fetch-site': 'same-site' },
  ]) {
    t.equal(await put(headers), 'cross_site');
  }
  t.equal((await api.get('/collections/c/stats', { host: 'localhost:8080' })).status, 200);
  for (const host of ['other.example', 'localhost.other.example', '127.0.0.1.other.example:8080']) {
    t.equal((await api.get('/collections/c/stats', { host })).body.code, 'foreign_host');
  }
});
