// Runs the examples of docs/deals.md and docs/sales.md through the whole service.
import { readFileSync } from 'node:fs';
import t from 'tap';
import { TERM_FIELDS } from '../../src/deals/term-fields.js';
import { DAY, iso } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

const read = (page) => readFileSync(new URL(`../../docs/${page}.md`, import.meta.url), 'utf8');
const manual = read('deals');
const salesManual = read('sales');
const number = (text) => Number(text.replaceAll(',', ''));

const ROW = /^\| `(\{.*\})` +\| (.+?) +\|.*\*\*([\d,.]+)\*\*(.*)\|$/gm;

const commissions = [...salesManual.matchAll(ROW)].map(([, json, nets, owed], place) => {
  const codes = nets.startsWith('none') ? undefined : [`CODE${place}`];
  const orders = (codes ? nets.split(/, | and /) : []).map((net, index) => ({
    id: `${place}-${index}`,
    at: iso(START + DAY),
    codes,
    net: number(net),
    currency: 'USD',
  }));
  const deal = { id: `s${place}`, videos: videoIds(1, `s${place}x`), codes, ...JSON.parse(json) };
  return { json, orders, owed: number(owed), deal };
});

const examples = [...manual.matchAll(ROW)].map(([, json, views, owed, rest], place) => {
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

t.test('each commission settles at the amount that its page gives', async (t) => {
  for (const { deal } of commissions) youtube.setVideo(deal.videos[0], { publishedAt: START });
  await runUntil(START + 44 * DAY);
  await api.put('/collections/s', { currency: 'USD', deals: commissions.map(({ deal }) => deal) });
  await api.get('/collections/s/stats');
  const orders = commissions.flatMap((example) => example.orders);
  await api.post('/orders', { orders, through: iso(START + 44 * DAY) });
  const settled = (await api.get('/collections/s/deals')).body.items;
  t.equal(commissions.length, 4);
  commissions.forEach(({ json, owed }, place) =>
    t.hasStrict(settled[place], { state: 'settled', owed }, json),
  );
});

t.test('every term is in the manual, and each that bears on money has an example', async (t) => {
  const pages = { watch: read('watching'), sales: salesManual, commission: salesManual };
  for (const { path, money, section } of TERM_FIELDS) {
    const [name] = path.split('/');
    t.match(pages[section] ?? manual, `\`${name}\``);
    if (money && section !== 'fields')
      t.ok(
        [...examples, ...commissions].some(({ deal }) => name in deal),
        name,
      );
  }
});
