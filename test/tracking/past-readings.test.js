// Importing readings, correcting them and taking them out again.
import t from 'tap';
import { HOUR, iso } from '../../src/platform/time.js';
import { A, AMEND, B, day, startCampaign } from '../deals/campaign.js';
import { testOnEachDatabase } from '../support/databases.js';

const ada = { id: 'ada', creator: 'Ada Example', videos: [A], cpm: 20, windowDays: 7 };
const bo = { id: 'bo', creator: 'Bo Sample', videos: [B], cpm: 10, windowDays: 7 };

/** Its deadlines were 53 days before it was entered, which is long past retention. */
function startLate(t, database) {
  const old = { publishedAt: day(-60), views: 500_000 };
  return startCampaign(t, { database, deals: [bo, ada], videos: { [A]: old, [B]: old } });
}

/** Daily totals from day 1 to 14, which reach `views` at the deadline. Each is `hours` into its day. */
const series = (video, views, hours) =>
  Array.from({ length: 14 }, (_, index) => ({
    video,
    at: iso(day(index - 59) + hours * HOUR),
    views: views + 100 * (24 * (index - 6) + hours),
  }));

testOnEachDatabase('readings near a deadline are never too old', async (t, database) => {
  const sim = await startLate(t, database);
  const { body } = await sim.api.post('/readings', { readings: series(A, 130_200, 8) });
  t.hasStrict(body, {
    imported: 6,
    dealsChanged: 1,
    changes: [
      {
        collection: 'c',
        deal: 'ada',
        from: { state: 'unresolved', owed: null },
        to: { state: 'settled', owed: 2604 },
      },
    ],
  });
  t.same(new Set(body.skipped.map(({ code }) => code)), new Set(['too_old']));
  await sim.run(2);
  const kept = (await sim.items(`/videos/${A}/history`)).filter(({ imported }) => imported);
  t.equal(kept.length, 6, 'and they stay');
});

t.test('a corrected import replaces the wrong one, days later too', async (t) => {
  const sim = await startLate(t);
  await sim.api.post('/readings', { readings: series(A, 40_000, 1) });
  await sim.run(2);
  const send = (query) => sim.api.post(`/readings${query}`, { readings: series(A, 130_200, 8) });
  t.hasStrict((await send(AMEND)).body, { code: 'ambiguous_sheet', parameter: 'earlier' });
  t.equal((await send('?earlier=replace')).body.code, 'settled_amount_changes');
  await send(`${AMEND}&earlier=replace`);
  t.hasStrict(await sim.deal(), { state: 'settled', owed: 2604 });
});

t.test('so does one of which only a single reading is stored', async (t) => {
  const reading = (days, views) => ({ video: A, at: iso(day(days - 60)), views });
  for (const [readings, asks] of [
    [[reading(0.01, 10), reading(7.01, 130_200), reading(14.01, 150_000)], true],
    [[reading(7.01, 130_200)], false],
  ]) {
    const sim = await startLate(t);
    await sim.api.post('/readings', { readings: [reading(7, 40_000)] });
    const { status } = await sim.api.post(`/readings${AMEND}&dryRun=true`, { readings });
    t.equal(status, asks ? 400 : 200);
    await sim.api.post(`/readings${AMEND}&earlier=replace`, { readings });
    t.equal((await sim.deal()).owed, 2604);
  }
});

t.test('an import stays while its window is edited, so that it can still be removed', async (t) => {
  const sim = await startLate(t);
  await sim.api.post('/readings', { readings: series(B, 40_000, 0).slice(6, 7) });
  await sim.api.patch('/collections/c/deals/bo?force=true', { windowDays: 20 });
  await sim.run(3);
  t.match((await sim.api.get('/campaigns/c/readings')).body, 'Remove this import');
});

t.test('the preview names the deals and amounts that would change', async (t) => {
  const sim = await startLate(t);
  await sim.api.post('/readings', { readings: series(A, 40_000, 0) });
  const rows = series(A, 130_200, 0).map(({ video, at, views }) => `${video},${at},${views}\n`);
  const preview = await sim.api.post(
    '/campaigns/c/readings/preview',
    `Video,Date,Views\n${rows.join('')}`,
  );
  t.match(preview.body, /1 deal would change[^]*Ada Example[^]*\$800\.00[^]*\$2,604\.00/);
  t.notMatch(preview.body, 'Bo Sample');
  t.equal((await sim.deal()).owed, 800);
});

testOnEachDatabase('one import can be removed, and the others stay', async (t, database) => {
  const sim = await startLate(t, database);
  await sim.api.post('/readings', { readings: [...series(A, 130_200, 8), ...series(B, 9e4, 8)] });
  await sim.run(1);
  const wrong = series(A, 40_000, 0);
  await sim.api.post(`/readings${AMEND}&earlier=keep`, { readings: wrong });
  t.equal((await sim.deal()).owed, 800);
  const page = (await sim.api.get('/campaigns/c/readings')).body;
  t.equal(page.match(/>Remove this import</g).length, 3);

  const remove = (query) =>
    sim.api.delete(`/videos/${A}/readings?at=${wrong[5].at}&wholeImport=true${query}`);
  t.equal((await remove('')).body.code, 'settled_amount_changes');
  t.equal((await remove('&keepSettled=false')).status, 204);
  t.same([(await sim.deal()).owed, (await sim.deal('bo')).owed], [2604, 900]);
});

t.test('a page that is out of date cannot remove a newer import', async (t) => {
  const sim = await startLate(t);
  const removals = async () => {
    const { body } = await sim.api.get('/campaigns/c/readings');
    const urls = body.matchAll(/data-url="(\/videos\/[^"]+)"/g);
    return [...urls].map(([, url]) => `${url.replaceAll('&amp;', '&')}&force=true`);
  };
  await sim.api.post('/readings', { readings: series(A, 40_000, 0) });
  const [whole, one] = await removals();
  await sim.run(1);
  await sim.api.post(`/readings${AMEND}`, { readings: series(A, 130_200, 0) });
  for (const url of [whole, one]) t.equal((await sim.api.delete(url)).status, 412);
  t.equal((await sim.deal()).owed, 2604);
  t.equal((await sim.api.delete((await removals())[0])).status, 204);
});

testOnEachDatabase(
  'a settled figure survives an edit of its window and back',
  async (t, database) => {
    const sim = await startCampaign(t, { database, deals: [ada], env: { RETENTION_DAYS: '3' } });
    await sim.run(15);
    const { evidence, dueAt } = await sim.deal();
    for (const change of [{ windowDays: 8 }, { startsAt: { [A]: iso(day(14)) } }]) {
      await sim.edit(change, '?force=true');
      t.not((await sim.deal()).state, 'settled');
    }
    await sim.run(16);
    await sim.edit({});
    t.hasStrict(await sim.deal(), { state: 'settled', owed: 1800, evidence, dueAt });
  },
);

t.test('but not one whose readings were removed meanwhile', async (t) => {
  const sim = await startLate(t);
  const readings = series(B, 40_000, 0);
  await sim.api.post('/readings', { readings });
  const patch = (windowDays) => sim.api.patch('/collections/c/deals/bo?force=true', { windowDays });
  await patch(8);
  await sim.api.delete(`/videos/${B}/readings?at=${readings[6].at}&wholeImport=true&force=true`);
  await patch(7);
  t.equal((await sim.deal('bo')).state, 'unresolved');
});
