import t from 'tap';
import { DAY } from '../../src/platform/time.js';
import { START, startSimulation } from '../support/simulation.js';
import { A, B, fixture } from './support.js';

const flagsOf = async (api) =>
  (await api.get('/collections/a/deals')).body.items.map(({ flags }) =>
    flags.filter(({ code }) => code === 'sheet_warning').map(({ detail }) => detail),
  );

t.test('an unanswered warning stores nothing, or without strict flags its deals', async (t) => {
  const { api } = await startSimulation(t);
  const sheet = `Creator,Video,Fee,Limit\nAda,${A},500,2000\nBo,${B},100,`;
  const refused = await api.put('/collections/a', sheet);
  t.match(refused, {
    status: 400,
    body: { code: 'ambiguous_sheet', warnings: [{ code: 'columns' }] },
  });
  t.equal((await api.get('/collections/a')).status, 404);

  const { body } = await api.put('/collections/a?strict=false', sheet);
  t.has(body.import, {
    warnings: [{ code: 'columns', parameter: 'accept' }],
    sums: [{ column: 'C', sum: 600 }],
  });
  t.match(await flagsOf(api), [[/as proposed/], [/as proposed/]]);
  await api.put('/collections/a/deals/ada', { creator: 'Ada', videos: [A], fee: 500, netDays: 5 });
  t.equal((await flagsOf(api))[0].length, 1, 'an edit leaves the flag');

  await api.put('/collections/a/deals/ada/dismissals/sheet_warning', { note: 'Seen' });
  await api.put('/collections/a?strict=false', sheet.replace('\n', '\n\n'));
  t.same((await flagsOf(api))[0], [], 'set aside, it stays so while rows move');
  await api.delete('/collections/a/deals/ada/dismissals/sheet_warning');

  await api.put('/collections/a?ignoreColumns=Limit', sheet);
  t.same(await flagsOf(api), [[], []], 'an answer that changes no term clears it');
  t.equal((await api.put('/collections/a', sheet)).status, 200);
});

t.test('a deal that is added by hand, and one with a payment, outlast a sheet', async (t) => {
  const { api } = await startSimulation(t);
  await api.put('/collections/a', 'Creator,Video,Fee\nAda,TBD,500');
  await api.put('/collections/a/deals/ada/payments/p', { amount: 100 });
  await api.put('/collections/a/deals/cy', { creator: 'Cy', fee: 9 });
  const sheet = 'Deal ID,Creator,Video,Fee\nX1,Ada,TBD,600';
  const tried = await api.put('/collections/a?dryRun=true&strict=false', sheet);
  t.match(tried.body.import.warnings, [{ code: 'removes_added_deal', parameter: 'keepDeals' }]);
  await api.put('/collections/a?keepDeals=cy', sheet);
  t.has((await api.get('/collections/a/deals')).body.items, [
    { id: 'ada', fee: 600, paid: 100 },
    { id: 'cy' },
  ]);
});

t.test("the Content-Type's charset is obeyed", async (t) => {
  const { api } = await startSimulation(t);
  const put = async (charset) =>
    (
      await api.put(
        '/collections/a?dryRun=true&strict=false',
        fixture('misread/windows-1250.csv'),
        {
          'content-type': `text/csv; charset=${charset}`,
        },
      )
    ).body;
  t.has(await put('"Windows-1250"'), { deals: [{ creator: 'Łucja Żółć' }] });
  t.match((await put('utf-8')).import.warnings[0], { code: 'assumed_encoding' });
});

t.test("Studio's chart settles a deal on the sum of its days", async (t) => {
  const { api, youtube, runUntil } = await startSimulation(t);
  const day = (number) => new Date(START + (number - 25) * DAY).toISOString().slice(0, 10);
  const moved = (name) =>
    fixture(`misread/${name}`)
      .toString()
      .replace(/2026-12-(\d\d)/g, (_, number) => day(+number))
      .replaceAll('Dec 15, 2026', '15 дек. 2026');
  youtube.setVideo('kP7wQz2LmN4', {
    publishedAt: Date.parse(`${day(15)}T00:00-08:00`),
    views: 20_000,
  });
  await api.put('/collections/a?timezone=America/Los_Angeles', moved('studio-deal.csv'));
  await api.get('/collections/a/stats');
  await runUntil(START + 60_000);

  const chart = moved('readings-studio-per-day.csv');
  t.match(await api.post('/readings', chart), { status: 400, body: { parameter: 'series' } });
  const late = await api.post('/readings?series=gained', chart.replace(/\n.*5000/, ''));
  t.match(late.body.warnings, [{ code: 'starts_late' }]);
  t.strictSame((await api.post('/readings?series=gained', chart)).body.warnings, []);
  t.has((await api.get('/collections/a/deals')).body.items, [
    { state: 'settled', views: 9500, owed: 190 },
  ]);
});
