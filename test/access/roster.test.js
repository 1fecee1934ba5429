import t from 'tap';
import { until } from '../support/api.js';
import { startSimulation } from '../support/simulation.js';

t.test('news of readings leaves the tokens in memory, for when the store is away', async (t) => {
  const { api, service, startMachine } = await startSimulation(t);
  const { stats, access } = service.services;
  await api.put('/collections/hot', { videos: [] });
  await api.get('/collections/hot/stats');
  t.ok(stats.cached('hot'));
  const roster = await access.roster.load();

  // A machine that starts expires every reply.
  await startMachine();
  await until(() => !stats.cached('hot'));
  t.equal(access.roster.current, roster);
});
