import t from 'tap';
import { useDatabase } from '../../src/platform/db/database.js';
import { sharedState } from '../../src/platform/db/shared-state.js';
import { standingTable } from '../../src/deals/standing-queries.js';
import { ADA, AMEND, B, startCampaign } from '../deals/campaign.js';

t.test('new rules reach running deals, and leave settled amounts and due dates', async (t) => {
  const bo = { ...ADA, id: 'bo', creator: 'Bo Sample', videos: [B], windowDays: 30 };
  const sim = await startCampaign(t, { deals: [ADA, bo] });
  await sim.run(3);
  const { dueAt } = await sim.deal();
  const events = await sim.items('/collections/c/events');
  await sim.stop();

  // As if earlier rules had made both deals come to 3,299.
  await useDatabase(sim.database, {}, (db) =>
    db.transaction(async (tx) => {
      const keys = ['ada', 'bo'].map((id) => ({ collectionId: 'c', id }));
      const standings = await standingTable.get(tx, keys);
      for (const standing of standings) {
        standing.outcome.owed = 3299;
        if (standing.settlement) {
          standing.settlement.owed = 3299;
          standing.settlement.parts[0].upTo = 3299;
        }
      }
      await standingTable.put(tx, standings);
      await sharedState().write(tx, { rulesVersion: 0 });
    }),
  );
  const { api } = await sim.startMachine();
  const list = async (part) => (await api.get(`/collections/c/${part}`)).body.items;
  t.hasStrict(await list('deals'), [{ owed: 3299, dueAt }, { owed: 3300 }]);
  t.strictSame(await list('events'), events);

  const patch = async (body, query = '') =>
    (await api.patch(`/collections/c/deals/ada${query}`, body)).body;
  t.hasStrict(await patch({ creator: 'Ada E.' }), { owed: 3299 }, 'an edit of no price leaves it');
  t.hasStrict(await patch({ fee: 1600 }, AMEND), { owed: 3400 });
});
