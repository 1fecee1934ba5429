import { DAY, HOUR } from '../../src/platform/time.js';
import { videoIds } from '../support/api.js';
import { START, startSimulation } from '../support/simulation.js';

export const [A, B, C] = videoIds(3);
export const day = (days) => START + days * DAY;
export const AMEND = '?keepSettled=false';

/** Settles on day 2 at 1,500 + 20 × 90 = 3,300. */
export const ADA = {
  id: 'ada',
  creator: 'Ada Example',
  videos: [A],
  fee: 1500,
  cpm: 20,
  windowDays: 2,
};

/**
 * Collection "c" in dollars, whose videos are published at the start with 90,000 views. `videos`
 * changes any of them.
 */
export async function startCampaign(t, { deals = [ADA], videos = {}, ...options } = {}) {
  const sim = await startSimulation(t, options);
  for (const id of [A, B, C])
    sim.youtube.setVideo(id, { publishedAt: START, views: 90_000, ...videos[id] });
  await sim.api.put('/collections/c', { currency: 'USD', deals });
  await sim.api.get('/collections/c/stats');
  const get = async (path) => (await sim.api.get(path)).body;
  const items = async (path) => (await get(path)).items;
  const deal = async (id = 'ada', collection = 'c') =>
    (await items(`/collections/${collection}/deals`)).find((item) => item.id === id);
  return Object.assign(sim, {
    get,
    items,
    deal,
    run: (days) => sim.runUntil(day(days), 12 * HOUR),
    edit: (change, query = '') =>
      sim.api.put(`/collections/c/deals/ada${query}`, { ...deals[0], ...change }),
    pay: (id, body) => sim.api.put(`/collections/c/deals/ada/payments/${id}`, body),
    flags: async (...which) => (await deal(...which)).flags.map(({ code }) => code),
    cost: async () => (await get('/collections/c/stats')).cost,
    events: async (type) =>
      (await items('/collections/c/events')).filter((event) => event.type === type),
    settlements: () => items('/collections/c/deals/ada/settlements'),
  });
}
