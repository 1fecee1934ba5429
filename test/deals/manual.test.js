// Runs the examples of docs/deals.md through the whole service.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { TERM_FIELDS } from '../../src/deals/term-fields.js';
import { DAY } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

const manual = readFileSync(new URL('../../docs/deals.md', import.meta.url), 'utf8');
const number = (text) => Number(text.replaceAll(',', ''));

const examples = [
  ...manual.matchAll(/^\| `(\{.*\})` +\| (.+?) +\|.*\*\*([\d,.]+)\*\*(.*)\|$/gm),
].map(([, json, views, owed, rest], place) => {
  const counts = views === 'no video' ? [] : views.split(' and ').map(number);
  const videos = videoIds(counts.length, `e${place}x`);
  const terms = JSON.parse(json.replace('"second"', `"${videos[1]}"`));
  return { json, counts, owed: number(owed), rest, deal: { id: `d${place}`, videos, ...terms } };
});

const { api, youtube, runUntil } = await startSimulation(t);
for (const { deal, counts } of examples)
  deal.videos.forEach((id, index) =>
    youtube.setVideo(id, { publishedAt: START, views: counts[index] }),
  );
await api.put('/collections/c', { currency: 'USD', deals: examples.map(({ deal }) => deal) });
await runUntil(START + 30 * DAY, 15 * DAY);
const { items } = (await api.get('/collections/c/deals')).body;

t.test('each example settles at the amount that the page gives', async (t) => {
  examples.forEach(({ json, owed, rest }, place) => {
    const deal = items[place];
    t.hasStrict(deal, { state: 'settled', owed }, json);
    for (const [, code] of rest.matchAll(/`(\w+)`/g))
      t.ok(
        deal.flags.some((flag) => flag.code === code),
        code,
      );
    const days = /due in (\d+) days/.exec(rest)?.[1] ?? 30;
    t.equal(Date.parse(deal.bills.at(-1).dueAt) - Date.parse(deal.settledAt), days * DAY);
  });
});

t.test('every term is in the manual, and each that bears on money has an example', async (t) => {
  const watching = readFileSync(new URL('../../docs/watching.md', import.meta.url), 'utf8');
  for (const { path, money, section } of TERM_FIELDS) {
    const [name] = path.split('/');
    t.match(section === 'watch' ? watching : manual, `\`${name}\``);
    if (money && section !== 'fields')
      t.ok(
        examples.some(({ deal }) => name in deal),
        name,
      );
  }
});
