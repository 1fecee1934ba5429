import { iso } from '../../../src/platform/time.js';
import { A, day, startCampaign } from '../campaign.js';

/** Its window closes on day 2, and its orders count until day 5. */
export const SELLER = {
  id: 'ada',
  creator: 'Ada Example',
  videos: [A],
  fee: 100,
  windowDays: 2,
  salesDays: 5,
  codes: ['ADA10'],
};

export const order = (id, days, net, more) => ({
  id,
  at: iso(day(days)),
  codes: ['ADA10'],
  net,
  currency: 'USD',
  ...more,
});

/** Campaign "c" of the client Kettle. `send` imports orders, and says up to which day they are complete. */
export async function startSelling(t, options) {
  const sim = await startCampaign(t, { deals: [SELLER], ...options });
  await sim.api.patch('/collections/c', { client: 'Kettle' });
  return Object.assign(sim, {
    send: (orders, through, query = 'client=kettle') =>
      sim.api.post(`/orders?${query}`, { orders, through: through && iso(day(through)) }),
    sales: async (...which) => (await sim.deal(...which)).sales,
    patch: (change, query = '', id = 'ada') =>
      sim.api.patch(`/collections/c/deals/${id}${query}`, change),
  });
}
