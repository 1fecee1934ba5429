import t from 'tap';
import { DAY, HOUR, endOfDate } from '../../src/platform/time.js';
import { startSimulation } from '../support/simulation.js';
import { A, link, send, xlsx } from './support.js';

const HEADINGS = ['Creator', 'Video', 'Fee', 'Publish by'];
const DECEMBER_30 = 46_386;
const MIDNIGHT = '2026-12-30T00:00:00.000Z';

const workbook = (cell) => xlsx({ One: [HEADINGS, ['Ada', link(A), 100, cell]] });
const text = (cell) => [HEADINGS.join(), `Ada,${link(A)},100,${cell}`];
const dueBy = async (file, timezone) => (await send(file, { timezone })).deals[0].publishBy;

t.test('a date alone has all of its day, and a time is that very moment', async (t) => {
  t.equal(endOfDate('2026-12-30'), Date.parse(MIDNIGHT) + DAY);
  t.equal(endOfDate(MIDNIGHT), Date.parse(MIDNIGHT));
});

t.test("a date alone in a sheet ends with that day in the sheet's zone", async (t) => {
  for (const file of [
    text('2026-12-30'),
    text('30 Dec 2026'),
    text(DECEMBER_30),
    workbook(DECEMBER_30),
    workbook({ value: DECEMBER_30, format: 'dd/mm/yyyy' }),
    workbook({ value: DECEMBER_30, format: '[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy' }),
  ]) {
    t.equal(await dueBy(file), '2026-12-30');
    t.equal(await dueBy(file, 'UTC'), '2026-12-30');
    t.equal(await dueBy(file, 'Europe/Berlin'), '2026-12-30T22:59:59.999Z');
    t.equal(await dueBy(file, 'UTC-5'), '2026-12-31T04:59:59.999Z');
  }
  t.equal(await dueBy(text('2027-03-28'), 'Europe/Berlin'), '2027-03-28T21:59:59.999Z', '23 hours');
});

t.test('a time in a sheet stays a time, even at midnight', async (t) => {
  for (const file of [
    text('2026-12-30 00:00'),
    workbook({ value: DECEMBER_30, format: 'yyyy-mm-dd hh:mm' }),
  ]) {
    t.equal(await dueBy(file), MIDNIGHT);
    t.equal(await dueBy(file, 'Europe/Berlin'), '2026-12-29T23:00:00.000Z');
  }
  t.equal(await dueBy(text('2026-12-29 19:00'), 'UTC-5'), MIDNIGHT);
  t.equal(
    await dueBy(workbook({ value: DECEMBER_30 + 0.5, format: 'yyyy-mm-dd' })),
    '2026-12-30T12:00:00.000Z',
  );
});

t.test('a date and a time survive JSON, the form, pages and exports', async (t) => {
  const { api, url } = await startSimulation(t);
  const remembering = `${HEADINGS.join()}\nAda,TBD,100,2027-03-04`;
  t.equal((await api.put('/collections/a?timezone=Europe/Berlin', remembering)).status, 201);
  const cases = [
    ['ada', '2027-03-04T22:59:59.999Z', '2027-03-04T22:59:59.999Z', '4 Mar 2027, 22:59 UTC'],
    ['bo', '2027-03-05', '2027-03-05', '5 Mar 2027'],
    ['cy', '2027-03-05T19:00:00-05:00', '2027-03-06T00:00:00.000Z', '6 Mar 2027, 00:00 UTC'],
  ];
  for (const [id, publishBy] of cases.slice(1))
    await api.put(`/collections/a/deals/${id}`, { creator: id, fee: 100, publishBy });
  const stored = async () => (await api.get('/collections/a')).body;
  const unchanged = async (message) =>
    t.strictSame(
      (await stored()).deals.map(({ publishBy }) => publishBy),
      cases.map(([, , answered]) => answered),
      message,
    );
  await unchanged('as given');

  t.equal((await api.put('/collections/a', await stored())).status, 200);
  await unchanged('after GET then PUT');
  for (const name of ['report.csv', 'report.xlsx', 'report.xlsx?costs=false']) {
    const body = await (await fetch(`${url}/collections/a/${name}`)).arrayBuffer();
    t.equal((await fetch(`${url}/collections/a`, { method: 'PUT', body })).status, 200);
    await unchanged(`after ${name}`);
  }
  for (const [id, , answered, shown] of cases) {
    const page = (await api.get(`/campaigns/a/deals/${id}/statement`)).body;
    t.match(page, new RegExp(`Publish by: ${shown}(?!,)`));
    const form = (await api.get(`/campaigns/a/deals/${id}`)).body;
    const [field] = /<input[^>]*name="publishBy"[^>]*>/.exec(form);
    t.match(field, `value="${shown}"`);
    t.match(field, `data-stored="${answered}"`, 'which is sent back unless the text is changed');
  }
});

t.test('a video is overdue when its day or its moment has passed', async (t) => {
  const { api, runUntil } = await startSimulation(t);
  const deal = (creator, publishBy) => ({ creator, channel: `@${creator}`, publishBy });
  const deals = [deal('ada', '2027-01-05T19:00:00-05:00'), deal('bob', '2027-01-06')];
  await api.put('/collections/a', { deals });
  const overdue = async () =>
    (await api.get('/collections/a/deals')).body.items.map(({ flags }) =>
      flags.some(({ code }) => code === 'video_overdue'),
    );
  await runUntil(Date.parse('2027-01-06') + HOUR, DAY);
  t.strictSame(await overdue(), [true, false]);
  await runUntil(Date.parse('2027-01-07') + HOUR, DAY);
  t.strictSame(await overdue(), [true, true]);
});
