import t from 'tap';
import { DAY, HOUR, MINUTE } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

t.test('with a refused key, no calls are forecast', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  await api.put('/collections/a', { videos: videoIds(3) });
  await runUntil(START + MINUTE);
  const ahead = async () => {
    const { forecast, used } = (await api.get('/status')).body.quota;
    return forecast - used;
  };
  t.ok((await ahead()) > 200);
  youtube.setFault({ kind: 'key_invalid' });
  await runUntil(START + HOUR);
  t.equal(await ahead(), 0);
});

t.test('the forecast leaves out the reserves, and holds to the end of the day', async (t) => {
  const { api, runUntil } = await startSimulation(t, { env: { DAILY_QUOTA: '40' } });
  await api.put('/collections/a', { videos: videoIds(3) });
  await runUntil(START + MINUTE);
  const { forecast, resetsAt } = (await api.get('/status')).body.quota;
  await runUntil(Date.parse(resetsAt) - MINUTE, 15 * MINUTE);
  const { used } = (await api.get('/status')).body.quota;
  t.ok(forecast <= 31 && Math.abs(used - forecast) <= 4, `${forecast} forecast, ${used} used`);
});

t.test('a batch failure ends when batch calls are no longer needed', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t, { env: { DAILY_QUOTA: '500' } });
  await api.put('/collections/a', { videos: videoIds(200) });
  youtube.setFault({ kind: 'backend', method: 'batchGetStats' });
  await runUntil(START + HOUR, 5 * MINUTE);
  const state = async () => (await api.get('/status')).body.upstream.batchGetStats.state;
  t.equal(await state(), 'backend');
  await api.put('/collections/a', { videos: videoIds(1) });
  await runUntil(START + DAY, 6 * HOUR);
  t.equal(await state(), 'ok');
  t.match((await api.get('/service')).body, 'No problems.');
});

t.test('an outage is not reported for good once there is nothing left to read', async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  await api.put('/collections/a', { videos: videoIds(1) });
  youtube.setFault({ kind: 'backend' });
  await runUntil(START + 3 * HOUR, HOUR / 2);
  const state = async () => (await api.get('/status')).body.upstream.state;
  t.equal(await state(), 'backend');
  await api.delete('/collections/a');
  await runUntil(START + DAY);
  t.equal(await state(), 'ok');
});

for (const [left, videos] of Object.entries({ 'no video is left': 0, 'no video is due': 1 })) {
  t.test(`a refused key is reported just as long as it is refused, when ${left}`, async (t) => {
    const env = { REFRESH_SECONDS: '86400' };
    const { api, youtube, runUntil } = await startSimulation(t, { env });
    const [read, unread] = videoIds(2);
    await api.put('/collections/a', { videos: [read] });
    await api.get('/collections/a/stats');
    youtube.setFault({ kind: 'key_invalid' });
    await api.put('/collections/a', { videos: [read, unread] });
    await runUntil(START + MINUTE);
    await api.put('/collections/a', { videos: [read].slice(0, videos) });
    const status = async () => (await api.get('/status')).body;

    await runUntil(START + 3 * HOUR, 5 * MINUTE);
    t.equal((await status()).upstream.state, 'key_invalid');
    t.match((await api.get('/')).body, 'Readings are failing');
    t.ok((await status()).quota.used < 30, 'the tries keep their pauses');

    youtube.setFault(null);
    await runUntil(START + 3 * HOUR + 20 * MINUTE, 5 * MINUTE);
    const { upstream, quota } = await status();
    t.equal(upstream.state, 'ok');
    t.notMatch((await api.get('/')).body, 'Readings are failing');
    await runUntil(START + 5 * HOUR, 5 * MINUTE);
    t.equal((await status()).quota.used, quota.used, 'and then they end');
  });
}
