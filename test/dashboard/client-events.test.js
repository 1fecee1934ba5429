import t from 'tap';
import { ADA, AMEND, B, startCampaign } from '../deals/campaign.js';
import { BROWSER, pathOf, textOf } from './support.js';

t.test('a client’s report has only the events that are still true of it', async (t) => {
  const ada = { ...ADA, fee: 3500, cpm: undefined };
  const bo = { id: 'bo', creator: 'Bo Sample', videos: [B], fee: 4321, windowDays: 1 };
  const sim = await startCampaign(t, { deals: [ada, bo] });
  await sim.run(3);
  const read = async (path) => textOf((await sim.api.get(path, BROWSER)).body);
  const share = async (frozen) =>
    pathOf((await sim.api.post('/collections/c/shares', { frozen, showCosts: true })).body.url);
  const live = await share(false);
  t.match(await read(live), /\$3,500.00 is owed/);

  await sim.edit({ fee: 2000 }, AMEND);
  await sim.api.delete('/collections/c/deals/bo?force=true');
  for (const link of [live, await share(true)]) {
    t.match(await read(link), '$2,000.00');
    t.notMatch(await read(link), /3,500|4,321|Bo Sample/);
  }
  t.match(await read('/campaigns/c/events'), /\$3,500.00/, 'the team sees how it came about');
});
