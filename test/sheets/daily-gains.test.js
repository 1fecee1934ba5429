import t from 'tap';
import { iso } from '../../src/platform/time.js';
import { startSimulation } from '../support/simulation.js';
import { A, refusal, readReadings } from './support.js';

const PACIFIC_END = '2026-03-02T08:00:00.000Z';
const UTC_END = '2026-03-02T00:00:00.000Z';

async function endOf(lines, choices) {
  const bytes = Buffer.from(lines.join('\n'));
  const read = await readReadings(bytes, { series: 'gained', ...choices });
  return iso(read.readings[0].at);
}
const gain = (date, heading = 'Date') => [`Video,${heading},Views`, `${A},${date},5`];

t.test('a day of gains ends at midnight Pacific time, unless a zone is given', async (t) => {
  const chart = [
    'Date,Content,Video title,Video publish time,Duration,Views',
    `2026-03-01,${A},Title,"Mar 1, 2026",300,100`,
  ];
  for (const sheet of [chart, gain('2026-03-01'), gain('2026-03-01T00:00:00Z')]) {
    t.equal(await endOf(sheet), PACIFIC_END);
    t.equal(await endOf(sheet, { timezone: 'UTC' }), UTC_END);
  }
  t.equal(await endOf(gain('2026-03-01', 'Date (UTC)')), UTC_END);
  t.equal(await endOf(gain('2026-03-01'), { series: 'totals' }), '2026-03-01T00:00:00.000Z');
});

t.test('a time that falls on midnight UTC is not taken for the next day', async (t) => {
  for (const time of ['2026-03-01 16:00', '2026-03-01T16:00:00-08:00'])
    t.equal(await endOf(gain(time), { timezone: 'America/Los_Angeles' }), PACIFIC_END, time);
});

t.test('gains that are written in another zone are not taken as Pacific', async (t) => {
  const sheet = gain('2026-03-01T00:00:00+01:00');
  t.match(await refusal(endOf(sheet)), { parameter: 'timezone' });
  t.equal(await endOf(sheet, { timezone: 'Europe/Berlin' }), '2026-03-01T23:00:00.000Z');
});

t.test('the preview names the zone that was used, and offers another', async (t) => {
  const { api } = await startSimulation(t);
  await api.put('/collections/a', { videos: [A] });
  await api.get('/collections/a/stats');
  const preview = async (query) =>
    (await api.post(`/campaigns/a/readings/preview?${query}`, gain('2027-01-02').join('\n'))).body;
  const usual = await preview('series=gained');
  t.match(usual, /midnight, Pacific time\.[^]*data-choice="timezone" value="UTC"/);
  t.match(usual, '3 Jan 2027, 08:00 UTC');
  t.match(await preview('series=gained&timezone=UTC'), /midnight, UTC\.[^]*Use Pacific time/);
  t.notMatch(await preview('series=totals'), 'Each day was taken');
});
