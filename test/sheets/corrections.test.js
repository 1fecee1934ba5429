// An old sheet undoes no correction unasked.
import t from 'tap';
import { A, B, C, startCampaign } from '../deals/campaign.js';
import { testOnEachDatabase } from '../support/databases.js';

const sheetWith = (fee, { cap = '', video = B, days = 30 } = {}) =>
  [
    'Creator,Video,Fee,Cap,Window days,Net days',
    `Ada,${A},700,,1,30`,
    `Bo,${video},${fee},${cap},1,${days}`,
  ].join('\n');

const OLD = sheetWith(5000);
const ASKED = { status: 400, body: { warnings: [{ code: 'undoes_correction', rows: [3] }] } };
const bo = '/collections/c/deals/bo';

async function startFromSheet(t, database) {
  const sim = await startCampaign(t, { database, deals: [] });
  const send = (sheet, query = '') => sim.api.put(`/collections/c${query}`, sheet);
  await send(OLD);
  return Object.assign(sim, { send });
}

testOnEachDatabase('a fee that was corrected by hand is asked about', async (t, database) => {
  const { api, send, deal } = await startFromSheet(t, database);
  await api.patch(bo, { fee: 3000 });
  const refused = await send(OLD);
  t.hasStrict(refused, ASKED);
  t.match(refused.body.detail, /deal with Bo: it takes .Fee. from 3,000 back to 5,000/);
  t.strictSame((await send(OLD, '?dryRun=true')).body, refused.body);
  t.hasStrict(await deal('bo'), { fee: 3000 });

  t.equal((await send(sheetWith(3000))).status, 200, 'a sheet that has caught up');
  t.hasStrict(await send(OLD), ASKED, 'the old one, after other imports');
  t.equal((await send(OLD, '?accept=undoes_correction:bo')).status, 200);
  t.hasStrict(await deal('bo'), { fee: 5000, flags: [] });
  t.equal((await send(OLD)).status, 200);
});

testOnEachDatabase('so is one that a sheet corrected, once it is paid', async (t, database) => {
  const { api, send, deal } = await startFromSheet(t, database);
  await send(sheetWith(3000));
  t.equal((await send(OLD)).status, 200, 'before that, a wrong sheet can be taken back');
  await send(sheetWith(3000));
  await api.put(`${bo}/payments/p`, { amount: 3000 });
  t.hasStrict(await send(OLD), ASKED);
  t.hasStrict(await deal('bo'), { state: 'running', owed: 3000, balance: 0 });
  t.equal((await send(sheetWith(3500))).status, 200, 'a new fee undoes nothing');
});

t.test('a correction that is kept stays kept, and the rest of its row counts', async (t) => {
  const { api, send, deal } = await startFromSheet(t);
  await api.patch(bo, { fee: 3000 });
  t.equal((await send(sheetWith(5000, { video: C }), '?keepDeals=bo')).status, 200);
  t.hasStrict(await deal('bo'), { fee: 3000, videos: [C], flags: [] });

  t.equal((await send(`${A}\n${C}`)).status, 200, 'a list of links in between');
  t.equal((await send(sheetWith(5000, { video: C, cap: 9000 }))).status, 200);
  t.hasStrict(await deal('bo'), { fee: 3000, cap: 9000 });

  t.equal((await api.patch(bo, { cap: 6000 })).status, 200);
  const { body } = await send(sheetWith(5000, { video: C, cap: 9000 }));
  t.match(body.detail, /.Fee. from 3,000 back.*and .Cap. from 6,000 back/, 'all that is at stake');
});

t.test('unanswered, the correction holds and the deal is flagged', async (t) => {
  const { api, send, deal, flags } = await startFromSheet(t);
  await api.patch(bo, { cap: 6000 });
  for (let sending = 0; sending < 2; sending++) {
    const { body } = await send(OLD, '?strict=false');
    t.match(body.import.warnings, [{ detail: /.Cap. from 6,000 back to blank/ }]);
    t.hasStrict(await deal('bo'), { cap: 6000 });
    t.strictSame([await flags('ada'), await flags('bo')], [[], ['sheet_warning']]);
  }
});

t.test('a settled deal keeps the time to pay that was corrected', async (t) => {
  const { api, send, deal, run } = await startFromSheet(t);
  await run(2);
  const { body: corrected } = await api.patch(bo, { netDays: 60 });
  t.hasStrict(await send(OLD), ASKED);
  t.hasStrict(await deal('bo'), { state: 'settled', dueAt: corrected.dueAt });
});

t.test('a settled deal keeps a field that was corrected', async (t) => {
  const { api, send, deal, run } = await startFromSheet(t);
  const sheet = `${OLD.replace('Net days', 'Net days,Notes')},Old account`;
  await send(sheet);
  await run(2);
  await api.patch(bo, { fields: { Notes: 'New account' } });
  t.hasStrict(await send(sheet), ASKED);
  t.hasStrict(await deal('bo'), { state: 'settled', fields: { Notes: 'New account' } });
});

t.test('a kept correction outlasts an export, a bad row and the settlement', async (t) => {
  const { api, send, deal, run, get } = await startFromSheet(t);
  await api.patch(bo, { fee: 3000 });
  await send(OLD, '?keepDeals=bo');
  t.equal((await send(await get('/collections/c/report.csv'))).status, 200);
  t.equal((await send(sheetWith('lots'), '?skipInvalid=true')).status, 200);
  await run(2);
  for (const query of ['', '?keepSettled=false']) t.equal((await send(OLD, query)).status, 200);
  t.hasStrict(await deal('bo'), { state: 'settled', owed: 3000 });
});

t.test('a row that cannot stand beside a correction is asked about all the same', async (t) => {
  const { api, send, deal } = await startFromSheet(t);
  await api.patch(bo, { fee: 8000 });
  const capped = sheetWith(5000, { cap: 6000 });
  t.hasStrict(await send(capped), ASKED);
  t.equal((await send(capped, '?keepDeals=bo')).status, 200);
  await send(sheetWith(5000, { cap: 6000, video: C }));
  t.hasStrict(await deal('bo'), { fee: 8000, cap: undefined, videos: [C], flags: [] });
});

t.test('an old export does not take back a make-good or a start', async (t) => {
  const { api, send, get, deal } = await startFromSheet(t);
  await api.patch(bo, { videos: [B, C] });
  for (const patch of [{ makeGoods: [C] }, { startsAt: { [B]: '2030-01-01T00:00:00.000Z' } }]) {
    const exported = await get('/collections/c/report.csv');
    await api.patch(bo, patch);
    t.match((await send(exported)).body.detail, /undo a correction.*back to blank/);
    await send(exported, '?keepDeals=bo');
    t.equal((await send(exported)).status, 200, 'the answer is remembered');
    t.hasStrict(await deal('bo'), patch);
  }
});

t.test('a make-good that was taken out comes back free', async (t) => {
  const { api, send, get, deal } = await startFromSheet(t);
  await api.patch(bo, { videos: [B, C], makeGoods: [C] });
  const exported = await get('/collections/c/report.csv');
  await api.patch(bo, { videos: [B] });
  await send(exported, '?keepDeals=bo');
  t.strictSame((await deal('bo')).videos, [B], 'only if the user wants it back');
  await send(exported, '?accept=undoes_correction:bo');
  t.hasStrict(await deal('bo'), { videos: [B, C], makeGoods: [C] });
});

testOnEachDatabase('a video that was changed by hand is asked about', async (t, database) => {
  const { api, send, deal } = await startFromSheet(t, database);
  const startsAt = { [C]: '2030-01-01T00:00:00.000Z' };
  await api.patch(bo, { videos: [C], startsAt });
  const refused = await send(OLD);
  t.hasStrict(refused, ASKED);
  t.match(refused.body.detail, `takes video ${B} back in, and video ${C} back out`);
  for (const query of ['?strict=false', '?keepDeals=bo', '']) {
    t.equal((await send(sheetWith(4000), query)).status, 200);
    const { videos, ...terms } = await deal('bo');
    t.strictSame(videos, [C]);
    t.hasStrict(terms, { fee: 4000, startsAt });
  }
  await send(OLD, '?accept=undoes_correction:bo');
  t.strictSame((await deal('bo')).videos, [B]);
});

t.test('also in a sheet that has only videos to go by', async (t) => {
  const { api, deal } = await startCampaign(t, { deals: [] });
  const send = (query = '') => api.put(`/collections/c${query}`, `Video,Fee\n${A},700\n${B},5000`);
  const { id } = (await send()).body.deals[1];
  await api.patch(`/collections/c/deals/${id}`, { videos: [C], fee: 3000 });
  t.hasStrict(await send(), ASKED);
  t.equal((await send(`?keepDeals=${id}`)).status, 200);
  t.hasStrict(await deal(id), { videos: [C], fee: 3000 });
});

t.test('a video that was moved by hand stays, unless a sheet moves it on', async (t) => {
  const { api, send, deal } = await startFromSheet(t);
  const sheet = (ada, bo) => `Deal ID,Creator,Video,Fee\nada,Ada,${ada},700\nbo,Bo,${bo},5000`;
  const videos = async () => [(await deal('ada')).videos, (await deal('bo')).videos];
  await send(sheet(`${A} ${C}`, B));
  await api.patch('/collections/c/deals/ada', { videos: [A] });
  await api.patch(bo, { videos: [B, C] });
  t.equal((await send(sheet(`${A} ${C}`, B))).body.warnings.length, 2);
  await send(sheet(`${A} ${C}`, B), '?keepDeals=ada,bo');
  t.strictSame(await videos(), [[A], [B, C]]);
  t.equal((await send(`${sheet(A, B)}\ncy,Cy,${C},100`)).status, 200);
  t.strictSame(await videos(), [[A], [B]]);
});

testOnEachDatabase('a deal that was removed by hand is asked about', async (t, database) => {
  const { api, send, cost } = await startFromSheet(t, database);
  const asked = { status: 400, body: { warnings: [{ code: 'restores_deal', rows: [3] }] } };
  await api.delete(bo);
  for (const sheet of [OLD, sheetWith(5000, { video: 'TBD' })])
    t.hasStrict(await send(sheet), asked);
  for (const query of ['?strict=false', '?accept=stays_removed:3', '']) {
    t.equal((await send(OLD, query)).status, 200, query);
    t.hasStrict(await cost(), { total: 700 });
  }

  await api.delete('/collections/c');
  t.equal((await send(OLD)).status, 201, 'a new campaign has no past');
  await api.delete(bo);
  for (const query of ['?accept=restores_deal:3', ''])
    t.equal((await send(OLD, query)).status, 200);
  t.hasStrict(await cost(), { total: 5700 });
});

t.test('so is a booked one, unless a sheet removed it', async (t) => {
  const { api, send } = await startFromSheet(t);
  const booked = `${OLD}\nCy,TBD,900,,1,30`;
  for (const sheet of [booked, OLD, booked]) t.equal((await send(sheet)).status, 200);
  await api.delete('/collections/c/deals/cy');
  for (const sheet of [booked, booked.replace('TBD', C)])
    t.hasStrict((await send(sheet)).body, { warnings: [{ code: 'restores_deal', rows: [4] }] });
});

t.test('a deal that was removed and entered again is a correction', async (t) => {
  const { api, send, deal } = await startFromSheet(t);
  await api.delete(bo);
  await api.put(bo, { creator: 'Bo', videos: [B], fee: 3000, windowDays: 1, netDays: 30 });
  t.hasStrict(await send(OLD), ASKED);
  for (const query of ['?keepDeals=bo', '']) t.equal((await send(OLD, query)).status, 200);
  t.hasStrict(await deal('bo'), { fee: 3000 });
});

t.test('a fresh export undoes nothing', async (t) => {
  const { api, send, get, deal } = await startFromSheet(t);
  await api.patch(bo, { guaranteedViews: 10, onShortfall: 'none' });
  t.equal((await send(await get('/collections/c/report.csv'))).status, 200);
  t.hasStrict(await deal('bo'), { onShortfall: 'none' });
});

t.test('an answer does not pass to another creator with the id', async (t) => {
  const { api, send } = await startFromSheet(t);
  const numbered = (name) => `Deal ID,Creator,Video,Fee\nada,Ada,${A},700\nbo,${name},${B},5000`;
  await api.patch(bo, { fee: 3000 });
  await send(numbered('Bo'), '?keepDeals=bo');
  t.hasStrict(await send(numbered('Cy')), ASKED);
});

testOnEachDatabase('an old sheet does not take back a currency', async (t, database) => {
  const { api, send, cost } = await startFromSheet(t, database);
  const inDollars = OLD.replace('Fee', 'Fee (USD)');
  for (const currency of ['EUR', 'JPY']) await api.patch('/collections/c', { currency });
  await api.patch(bo, { fee: 750_000 });
  t.match((await send(inDollars)).body, { status: 400, detail: /corrected to JPY/ });
  t.equal((await send(inDollars, '?currency=USD')).status, 200);
  t.hasStrict(await cost(), { currency: 'USD', total: 700 + 5000 });

  await api.delete('/collections/c');
  await api.put('/collections/c', { currency: 'GBP', videos: [] });
  t.equal((await send(inDollars)).status, 200, 'a new campaign has no past');
});

testOnEachDatabase(
  'a correction belongs to its own deal, whatever the ids',
  async (t, database) => {
    const { api, send, deal } = await startFromSheet(t, database);
    await api.patch(bo, { fee: 3000 });
    await api.delete('/collections/c');
    await send('Creator,Video,Fee\nBo,,4000');
    t.equal((await send('Creator,Video,Fee\nBo,,5000')).status, 200, 'a new deal with an old id');

    await api.patch(bo, { fee: 2000 });
    const numbered = 'Deal ID,Creator,Video,Fee\nD2,Bo,,5000';
    for (const query of ['?keepDeals=bo', '']) t.equal((await send(numbered, query)).status, 200);
    t.hasStrict(await deal('bo'), { fee: 2000 }, 'a booked deal whose row has gained an id');
  },
);

t.test('a removal does not end the corrections before it', async (t) => {
  const { api, send } = await startFromSheet(t);
  await api.patch(bo, { videos: [C], fee: 4000 });
  await api.delete(bo);
  t.hasStrict((await send(OLD)).body, { warnings: [{ code: 'restores_deal' }] });
  for (const fee of [3000, 2000]) {
    await api.delete(bo);
    await api.put(bo, { creator: 'Bo', videos: [C], fee, windowDays: 1, netDays: 30 });
    t.match((await send(OLD)).body.detail, /back to 5,000, and video .* back in/);
  }
});

t.test('leaving out a removed deal leaves out no other', async (t) => {
  const { api, send, deal, get } = await startFromSheet(t);
  await api.delete(bo);
  await send(OLD, '?accept=stays_removed:3');
  t.hasStrict((await send(sheetWith(800))).body, { warnings: [{ code: 'restores_deal' }] });
  await api.put(bo, { creator: 'Bo', videos: [B], fee: 3000, windowDays: 1, netDays: 30 });
  await send(await get('/collections/c/report.csv'));
  t.equal((await send(sheetWith(3500))).status, 200);
  t.hasStrict(await deal('bo'), { fee: 3500 });
});

t.test('a kept video is asked about again when its row has another', async (t) => {
  const { api, send } = await startFromSheet(t);
  await api.patch(bo, { videos: [C] });
  await send(OLD, '?keepDeals=bo');
  t.hasStrict(await send(sheetWith(5000, { video: 'v000000009A' })), ASKED);
});

t.test('a removal corrects no deal that a sheet made', async (t) => {
  const { api, send } = await startFromSheet(t);
  await api.put(`${bo}2`, { creator: 'Bo', videos: [], fee: 900 });
  await api.delete(`${bo}2`);
  for (const sheet of [sheetWith(900, { video: C }), OLD]) t.equal((await send(sheet)).status, 200);
  await api.delete(bo);
  await send(OLD, '?accept=restores_deal');
  for (const sheet of [sheetWith(4000), OLD]) t.equal((await send(sheet)).status, 200);
});
