// Adds the network of docs/architecture.md to a copy of the product.
import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import t from 'tap';
import { DAY, HOUR } from '../../src/platform/time.js';
import { copyRelease } from '../platform/cluster/release-copy.js';
import { until } from '../support/api.js';
import { startCluster } from '../support/cluster.js';

const manual = readFileSync(new URL('../../docs/architecture.md', import.meta.url), 'utf8');
const steps = manual.split('## Adding a network')[1];

t.test('a network with entered counts takes one folder and one line', async (t) => {
  const copy = copyRelease();
  const folder = join(copy.folder, 'src/networks');
  mkdirSync(join(folder, 'chirp'));
  writeFileSync(join(folder, 'chirp/network.js'), /```js\n([^]+?)```/.exec(steps)[1]);
  appendFileSync(join(folder, 'list.js'), /`(export \{ chirp .*?)`/.exec(steps)[1]);
  const { api } = await startCluster(t, { WORKERS: 0 }, copy);

  const post = `${Math.floor((Date.now() - DAY - HOUR) / 1000)}-1`;
  const sheet = `Creator,Link,CPM,Window days,Agreed deliverables\nAda,https://chirp.example/p/${post},$10,1,chirp\n`;
  t.equal((await api.put('/collections/c', sheet)).status, 201);
  t.match((await api.get('/counts')).body, `https://chirp.example/p/${post}`);
  await api.post('/readings', { readings: [{ video: `chirp:${post}`, at: 'now', views: 5000 }] });

  const deal = async () => (await api.get('/collections/c/deals/ada')).body;
  await until(async () => (await deal()).state === 'settled');
  t.hasStrict(await deal(), { owed: 50, delivery: [{ format: 'chirp', state: 'live' }] });
  t.hasStrict((await api.get('/collections/c/stats')).body.networks.chirp, {
    impressions: 5000,
    cost: { total: 50, cpm: 10 },
  });
  t.match((await api.get('/collections/c/report.csv')).body, ',Chirp,local,');
});
