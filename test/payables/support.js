import { parse } from 'csv-parse/sync';
import { startSimulation } from '../support/simulation.js';

/** Settled at once, and due 30 days later unless it says otherwise. */
export const owing = (id, creator, owed, more) => ({
  id,
  creator,
  ended: true,
  agreed: { owed },
  ...more,
});

export const bill = (collection, deal, key = 'final') => ({ collection, deal, key });

export const rowsOf = (text) => parse(text, { columns: true, bom: true });

/** Two clients in two currencies. Ada has a deal in each, and Bo is paid half on booking. */
export async function startPaying(t, options) {
  const sim = await startSimulation(t, options);
  const instalments = [{ on: 'booking', percent: 50 }];
  await sim.api.put('/collections/usd', {
    name: 'Spring',
    client: 'Acme',
    currency: 'USD',
    deals: [
      owing('ada', 'Ada Example', 1500.5, { netDays: 3, invoice: 'INV-7' }),
      { id: 'bo', creator: 'Bo Sample', fee: 900, instalments, invoice: '42' },
      owing('cy', 'Cy Placeholder', 70),
    ],
  });
  await sim.api.put('/collections/eur', {
    name: 'Herbst',
    client: 'Bolt',
    currency: 'EUR',
    deals: [owing('ada', 'ADA EXAMPLE', 200, { netDays: 10 })],
  });
  const get = async (path) => (await sim.api.get(path)).body;
  const deal = (collection, id) => get(`/collections/${collection}/deals/${id}`);
  const creatorOf = async (...which) => `/creators/${(await deal(...which)).creatorId}`;
  return Object.assign(sim, {
    get,
    deal,
    creatorOf,
    give: async (collection, id, patch) => sim.api.patch(await creatorOf(collection, id), patch),
    /** The bills that a query lists, each as "collection deal key". */
    listed: async (query = '') =>
      (await get(`/bills${query}`)).items.map((one) => `${one.collection} ${one.deal} ${one.key}`),
    file: (format, more = '') => sim.api.get(`/runs/jan/file?format=${format}${more}`),
  });
}

export const THREE = [bill('usd', 'ada'), bill('usd', 'bo', '1'), bill('eur', 'ada')];
