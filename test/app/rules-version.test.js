import t from 'tap';
import { useDatabase } from '../../src/platform/db/database.js';
import { sharedState } from '../../src/platform/db/shared-state.js';
import { windowTable } from '../../src/deals/deal-queries.js';
import { standingTable } from '../../src/deals/standing-queries.js';
import { A, ADA, AMEND, B, startCampaign } from '../deals/campaign.js';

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

t.test('a deal that settled between two readings far apart keeps its amount', async (t) => {
  const sim = await startCampaign(t, { deals: [{ ...ADA, guaranteedViews: 91_000 }] });
  await sim.run(3);
  const { dueAt, guarantee } = await sim.deal();
  await sim.stop();
  await useDatabase(sim.database, {}, (db) =>
    db.transaction(async (tx) => {
      const [window] = await windowTable.get(tx, [{ collectionId: 'c', videoId: A }]);
      window.figure.basis = 'interpolated';
      window.figure.before.views = 1000;
      window.figure.after.views = 200_000;
      await windowTable.put(tx, [window]);
      await sharedState().write(tx, { rulesVersion: 0 });
    }),
  );
  Object.assign(sim, await sim.startMachine());
  await sim.run(4);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 3300, range: null, dueAt, guarantee });
  for (const change of [{ cpm: 30 }, { guaranteedViews: 2_000_000 }])
    t.equal((await sim.edit(change)).body.code, 'settled_amount_changes');
});
