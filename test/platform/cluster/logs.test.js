import t from 'tap';
import { apiAt, reconnectingApiAt, until, videoIds } from '../../support/api.js';
import { startCluster, startInstagram, startYouTube } from '../../support/cluster.js';

t.test(
  "workers' log lines never interleave, even when longer than a pipe keeps whole",
  async (t) => {
    const cluster = await startCluster(t, { ACCESS_LOG: 'true' });
    const workers = await cluster.eachWorker();
    const logged = () => cluster.logged(/^request$/).filter((line) => line.url !== '/health');
    const urls = Array.from(
      { length: 400 },
      (_, n) => `/collections/c/stats?${`${n}.`.repeat(2500)}`,
    );
    // In waves that fit the log's buffer, so that none is dropped.
    for (let sent = 40; sent <= urls.length; sent += 40) {
      await Promise.all(urls.slice(sent - 40, sent).map((url, n) => workers[n % 2].get(url)));
      await until(() => logged().length === sent);
    }
    const lines = logged();
    t.ok(
      String(lines.map((line) => line.url).sort()) === String(urls.sort()),
      'each line is whole',
    );
    t.equal(new Set(lines.map((line) => line.pid)).size, 2, 'they come from both workers');
  },
);

t.test('the key is in no log, metric or reply, whether YouTube takes it or not', async (t) => {
  const key = 'an-invented-key-0123456789';
  const youtube = await startYouTube(t, { keys: [key] });
  const cluster = await startCluster(t, {
    YOUTUBE_URI: youtube.uri,
    YOUTUBE_API_KEY: key,
    LOG_LEVEL: 'trace',
    ACCESS_LOG: 'true',
  });
  const api = reconnectingApiAt(cluster.url);
  const replies = [];
  for (const [id, fault, status] of [
    ['a', null, 200],
    ['b', { kind: 'reset', count: 1 }, 200],
    ['c', { kind: 'key_invalid' }, 503],
  ]) {
    youtube.setFault(fault);
    await api.put(`/collections/${id}`, { videos: videoIds(2, id) });
    replies.push(await api.get(`/collections/${id}/stats`));
    t.equal(replies.at(-1).status, status);
  }
  for (const path of ['/status', '/metrics', '/openapi.json']) replies.push(await api.get(path));
  await cluster.stop();

  t.ok(
    cluster.logs.some((line) => line.kind),
    'the refusal was logged',
  );
  const everything = [cluster.logs, cluster.stderr(), replies.map((r) => [r.headers, r.body])];
  t.notOk(JSON.stringify(everything).includes(key));
});

t.test('nor is the Instagram token, although it travels in the URL', async (t) => {
  const token = 'an-invented-token-0123456789';
  for (const kind of ['reset', 'token_invalid']) {
    const instagram = await startInstagram(t, token);
    instagram.setFault({ kind, account: 'ada' });
    const cluster = await startCluster(t, {
      ...instagram.env,
      LOG_LEVEL: 'trace',
      ACCESS_LOG: 'true',
    });
    const { api } = cluster;
    await api.put('/collections/c', { deals: [{ instagram: 'ada', fee: 1 }] });
    await until(
      async () => (await api.get('/status')).body.networks.instagram.reader.state !== 'ok',
    );
    const replies = [];
    for (const path of ['/status', '/metrics', '/service', '/collections/c/deals'])
      replies.push((await api.get(path)).body);
    await cluster.stop();
    t.ok(
      cluster.logs.some((line) => line.network === 'instagram'),
      `${kind} was logged`,
    );
    t.notOk(JSON.stringify([cluster.logs, cluster.stderr(), replies]).includes(token), kind);
  }
});

t.test('with no keys, a mock of Instagram is started and read', async (t) => {
  const { api, logged } = await startCluster(t);
  const { upstream } = await until(() => logged(/Instagram is read from/)[0]);
  const mock = apiAt(new URL(upstream).origin);
  const { body: post } = await mock.post(
    '/control/accounts/ada/posts',
    { views: 4321 },
    { 'content-type': 'application/json' },
  );
  await api.put('/collections/c', { deals: [{ instagram: 'ada', videos: [post.url] }] });
  const stats = async () => (await api.get('/collections/c/stats')).body;
  await until(async () => (await stats()).impressions);
  t.hasStrict(await stats(), { impressions: 4321, source: 'mock' });
});
