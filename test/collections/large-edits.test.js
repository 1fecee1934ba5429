import fc from 'fast-check';
import t from 'tap';
import { commands } from '../../src/app/commands.js';
import { FORMAT, migrate } from '../../src/app/format.js';
import { planEdit } from '../../src/collections/collection-plans.js';
import { DEALS_PER_PART, inParts, prepareParts } from '../../src/deals/deal-parts.js';
import { commit } from '../../src/platform/db/commit.js';
import { openDatabase } from '../../src/platform/db/database.js';
import { chunksOf } from '../../src/platform/lists.js';
import { videoIds } from '../support/api.js';
import { freshDatabase, testOnEachDatabase } from '../support/databases.js';
import { START, startSimulation } from '../support/simulation.js';

const COUNT = 2 * DEALS_PER_PART + 100;
const videos = videoIds(COUNT);
const author = { by: 'local', now: START };

/** Every tenth is settled by agreement. */
const dealsAt = (fee) =>
  videos.map((video, index) => ({
    ...{ id: `d${index}`, creator: `Creator ${index}`, videos: [video], fee },
    ...(index % 10 === 0 && { ended: true, agreed: { owed: 70.5 } }),
  }));

async function openStore(t, url) {
  const db = await openDatabase(url);
  t.teardown(() => db.close());
  await migrate(db);
  const statements = [];
  const watched = {
    transaction: (work) =>
      db.transaction((session) =>
        work({
          ...session,
          all: (sql, ...params) => statements.push(sql) && session.all(sql, ...params),
        }),
      ),
  };
  async function write(name, args) {
    statements.length = 0;
    const calls = [{ name, args: { ...author, ...args } }];
    const { results } = await commit(watched, { commands, format: FORMAT, settings: {} }, calls);
    return results[0].problem?.code ?? results[0].value;
  }
  /** Gives the function that stores what it has prepared. */
  async function prepare(edit) {
    const planned = await db.snapshot((reader) => planEdit(reader, { ...author, ...edit }));
    const { collection } = planned;
    const parts = await db.snapshot((reader) =>
      prepareParts(reader, { ...author, collection, parts: planned.parts }),
    );
    return () => write('storePrepared', { ...edit, ...planned, parts });
  }
  const tables = ['deals', 'windows', 'standings', 'costs', 'settlements', 'payments', 'trail'];
  const dump = () =>
    Promise.all(
      [...tables, 'events', 'members', 'videos'].map((table) =>
        db.all(`SELECT * FROM ${table} ORDER BY 1, 2`),
      ),
    );
  /** A part's standings are read once to check it, and once more if it is worked out again. */
  const readsOfStandings = () => statements.filter((sql) => /JOIN standings/.test(sql)).length;
  return { db, write, prepare, dump, readsOfStandings };
}

const edit = (deals, more) => ({ id: 'c', currency: 'USD', deals: JSON.stringify(deals), ...more });
const payment = (id) => ({ deal: { collectionId: 'c', id }, input: { id: 'p', amount: 10 } });

testOnEachDatabase('a prepared edit stores what the writer would have', async (t, url) => {
  const prepared = await openStore(t, url);
  const direct = await openStore(t, await freshDatabase(prepared.db.kind));
  const swapped = dealsAt(200);
  [swapped[1].videos, swapped[COUNT - 1].videos] = [[videos[COUNT - 1]], [videos[1]]];
  for (const [what, request] of Object.entries({
    'another campaign that prices some of the videos': edit(dealsAt(5).slice(0, 3), { id: 'b' }),
    'the import': edit(dealsAt(100)),
    'new prices, and videos that cross parts': edit(swapped),
    'half of them': edit(swapped.slice(COUNT / 2), { force: true }),
    'the removal': { id: 'c', remove: true, force: true },
  })) {
    const { cost } = await direct.write('editCollection', { ...request, alone: true });
    t.strictSame(await (await prepared.prepare(request))(), { cost }, what);
    t.equal(JSON.stringify(await prepared.dump()), JSON.stringify(await direct.dump()), what);
  }
});

testOnEachDatabase('a payment that comes while an edit is prepared is kept', async (t, url) => {
  const { db, write, prepare, readsOfStandings } = await openStore(t, url);
  await write('editCollection', edit(dealsAt(100)));
  await (
    await prepare(edit(dealsAt(150)))
  )();
  t.equal(readsOfStandings(), 3, 'with nothing in between, no part is worked out again');

  const store = await prepare(edit(dealsAt(200)));
  await write('recordPayment', payment('d601'));
  t.equal(await store(), null, 'the first of a deal may decide which deal a row is');
  const again = await prepare(edit(dealsAt(200)));
  await write('recordPayment', { ...payment('d601'), input: { id: 'q', amount: 5 } });
  t.has(await again(), { cost: { paid: '15', owed: String(990 * 200 + 110 * 70.5) } });
  t.equal(readsOfStandings(), 4, 'only its part is');
  t.strictSame(await db.all(`SELECT paid FROM standings WHERE id = 'd601'`), [{ paid: 1500 }]);
});

testOnEachDatabase('a removal that was prepared does not drop a later payment', async (t, url) => {
  const { write, prepare, dump } = await openStore(t, url);
  await write('editCollection', edit(dealsAt(100).filter((deal) => !deal.agreed)));
  const remove = await prepare({ id: 'c', remove: true });
  await write('recordPayment', payment('d1001'));
  const before = await dump();
  t.equal(await remove(), 'settlement_at_risk');
  t.strictSame(await dump(), before);
});

testOnEachDatabase('a prepared edit gives way to an edit that came first', async (t, url) => {
  const { write, prepare, dump } = await openStore(t, url);
  await write('editCollection', edit(dealsAt(100)));
  const store = await prepare(edit(dealsAt(200)));
  await write('patchDeal', { id: 'c', deal: 'd7', patch: { cap: 900 } });
  const before = await dump();
  t.equal(await store(), null);
  t.strictSame(await dump(), before);
});

t.test('every write of a large campaign is guarded as one', async (t) => {
  const { api } = await startSimulation(t);
  const path = '/collections/c';
  const owed = async () => (await api.get(`${path}/deals?limit=1`)).body.items[0].owed;
  t.equal((await api.put(path, { currency: 'USD', deals: dealsAt(100) })).status, 201);

  const raised = dealsAt(100).map((deal) =>
    deal.agreed ? { ...deal, agreed: { owed: 80 } } : deal,
  );
  const refused = await api.put(path, { deals: raised });
  t.has(refused.body, { code: 'settled_amount_changes' });
  t.match(refused.body.detail, '105 more settled deals', 'of all parts');
  t.equal((await api.put(`${path}?keepSettled=false&dryRun=true`, { deals: raised })).status, 200);
  t.equal(await owed(), 70.5);

  t.has((await api.patch(path, { currency: 'EUR' })).body, { code: 'settled_amount_changes' });
  t.has((await api.patch(path, { name: 'Large' })).body, { name: 'Large', currency: 'USD' });
  t.has((await api.put(path, { deals: [] })).body, { code: 'settlement_at_risk' });
  t.has((await api.delete(path)).body, { code: 'settlement_at_risk' });
  t.equal((await api.put(`${path}?keepSettled=false`, { deals: raised })).status, 200);
  t.equal(await owed(), 80);
  t.equal((await api.delete(`${path}?force=true`)).status, 204);
  t.equal((await api.get(path)).status, 404);
});

t.test('an edit of a campaign that keeps changing is stored all the same', async (t) => {
  const { api, service } = await startSimulation(t);
  await api.put('/collections/c', { deals: dealsAt(100) });
  const { run } = service.services.jobs;
  const { prepareParts } = run;
  let cap = 1000;
  run.prepareParts = async (args) => {
    await api.patch('/collections/c/deals/d7', { cap: ++cap });
    return prepareParts(args);
  };
  const { status, body } = await api.patch('/collections/c?force=true', { currency: 'EUR' });
  t.equal(status, 200);
  t.ok(cap > 1002, 'it was prepared more than once');
  t.has(body.deals[7], { cap });
  t.has((await api.get('/collections/c/deals/d1099')).body, { currency: 'EUR' });
});

t.test("another campaign's deal hears once of a large edit", async (t) => {
  const { api } = await startSimulation(t);
  const both = [videos[1], videos[COUNT - 1]];
  await api.put('/collections/b', { deals: [{ id: 'x', videos: both, fee: 5 }] });
  const told = async () =>
    (await api.get('/collections/b/events')).body.items.map(({ data }) => data.detail);
  await api.put('/collections/c', { deals: dealsAt(100) });
  t.match(await told(), [/^2 of its posts/]);
  await api.put('/collections/b/deals/x/dismissals/priced_twice', {});
  await api.delete('/collections/c?force=true');
  t.equal((await told()).length, 1);
  t.strictSame((await api.get('/collections/b/deals/x')).body.flags, []);
});

t.test('a few deals of many videos are prepared too, in parts', async (t) => {
  const { db, write } = await openStore(t, await freshDatabase());
  const deals = chunksOf(videoIds(3000), 1000).map((own, index) => ({
    id: `d${index}`,
    videos: own,
  }));
  await write('editCollection', edit(deals));
  t.equal(await write('editCollection', { id: 'c', remove: true }), null);
  t.equal((await planEdit(db, { ...author, id: 'c', remove: true })).parts.length, 2);
  const cut = deals.map(({ id, videos: own }) => ({ id, videos: own.slice(0, 1) }));
  t.equal((await planEdit(db, edit(cut))).parts.length, 2, 'the videos that they lose count too');
});

t.test('changes that fit in one part keep their order, though they pass videos on', async (t) => {
  const row = (video) => ({ terms: { videos: [video] } });
  const changes = ['ac', 'bb', 'ca'].map(([was, is]) => ({ was: row(was), is: row(is) }));
  t.strictSame(inParts(changes), [changes]);
});

t.test('no video is in two parts, and no change is lost', async (t) => {
  const row = (video) => ({ terms: { videos: [video] } });
  const place = fc.nat(COUNT - 1);
  const property = fc.property(fc.array(fc.tuple(place, place), { maxLength: 400 }), (swaps) => {
    const after = [...videos];
    for (const [one, other] of swaps) [after[one], after[other]] = [after[other], after[one]];
    const changes = videos.map((video, index) => ({ was: row(video), is: row(after[index]) }));
    const parts = inParts(changes);
    const counts = parts.map(
      (part) =>
        new Set(part.flatMap(({ was, is }) => [was, is].map((r) => r.terms.videos[0]))).size,
    );
    const all = new Set(parts.flat());
    return parts.length > 1 && all.size === COUNT && counts.reduce((a, b) => a + b) === COUNT;
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 21, numRuns: 30 }));
});
