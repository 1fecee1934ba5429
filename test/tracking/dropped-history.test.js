import t from 'tap';
import { DAY, iso } from '../../src/platform/time.js';
import { retentionInWords } from '../../src/tracking/status.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

t.test('history that has been dropped is spoken of in the past', async (t) => {
  const { api, clock, runUntil } = await startSimulation(t);
  const [old, recent] = videoIds(2);
  await api.put('/collections/a', { videos: [old] });
  await api.get('/collections/a/stats');
  const retention = async () => (await api.get('/status')).body.retention;
  const page = async (path) => (await api.get(path)).body;
  const firstDropAt = iso(START + 30 * DAY);

  await runUntil(START + 25 * DAY, 5 * DAY);
  await api.put('/collections/b', { videos: [recent] });
  t.hasStrict(await retention(), { dropped: false, firstDropAt });
  t.match(retentionInWords(await retention(), clock.time), `will be dropped from ${firstDropAt}`);
  t.match(await page('/campaigns/a'), 'History is expiring');
  t.match(
    retentionInWords(await retention(), START + 31 * DAY),
    'History that is older is being dropped now.',
    'at a start after a long stop',
  );

  await runUntil(START + 32 * DAY, DAY);
  const after = await retention();
  const nextDropAt = iso(Date.parse(after.oldestReadingAt) + 30 * DAY);
  t.hasStrict(after, { dropped: true, firstDropAt: nextDropAt });
  t.match(retentionInWords(after, clock.time), 'Older history has been dropped.');
  for (const path of ['/campaigns/a', '/service']) {
    t.match(await page(path), 'Older history has been dropped', path);
    t.notMatch(await page(path), /will be dropped|is expiring/, path);
  }
  t.notMatch(await page('/campaigns/b'), 'has been dropped', 'a campaign that has lost nothing');
});
