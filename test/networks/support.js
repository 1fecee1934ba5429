import { DAY, iso } from '../../src/platform/time.js';
import { START, startSimulation } from '../support/simulation.js';

/** The id of a TikTok that was posted at a time. */
export const tiktokAt = (at, serial = 1) => `tiktok:${(BigInt(at / 1000) << 32n) + BigInt(serial)}`;

/** Likewise of an Instagram post, whose code holds milliseconds since August 2011. */
export function instagramAt(at, serial = 1) {
  const number = (BigInt(at - 1_314_220_021_721) << 23n) + BigInt(serial);
  return `instagram:${Buffer.from(number.toString(16).padStart(18, '0'), 'hex').toString('base64url').slice(1)}`;
}

export const TIKTOK = tiktokAt(START);
export const REEL = instagramAt(START);
export const VIDEO = 'bundle0001A';
export const WEEK = 7 * DAY;

/** A simulation with the campaign `c`, whose deals count views for a week. The first is `a`. */
export async function startCampaign(t, deals, options) {
  const sim = await startSimulation(t, options);
  sim.youtube.setVideo(VIDEO, { publishedAt: START, views: 100_000, likes: 900, comments: 100 });
  const named = deals.map((deal, place) => ({ id: 'abcdef'[place], windowDays: 7, ...deal }));
  const made = await sim.api.put('/collections/c', { currency: 'EUR', deals: named });
  if (made.status !== 201) throw new Error(made.body.detail);
  const deal = async (id = 'a') => (await sim.api.get(`/collections/c/deals/${id}`)).body;
  return Object.assign(sim, {
    deal,
    flags: async (id) => (await deal(id)).flags.map(({ code }) => code),
    stats: async () => (await sim.api.get('/collections/c/stats')).body,
    patch: (terms, query = '') => sim.api.patch(`/collections/c/deals/a${query}`, terms),
    pass: (ms, step) => sim.runUntil(sim.clock.time + ms, step),
    enter: (video, views, { at, query = '', headers, ...more } = {}) =>
      sim.api.post(
        `/readings${query}`,
        { readings: [{ video, views, at: at ? iso(at) : 'now', ...more }] },
        headers,
      ),
    events: async () => (await sim.api.get('/collections/c/events')).body.items,
  });
}
