import { costOf } from '../campaign/deals.js';
import { SECOND, isoOrNull } from '../campaign/time.js';
import { totalsOf } from '../campaign/totals.js';
import { readState } from '../store/state.js';
import { freshnessOf } from '../tracking/schedule.js';
import { loadCampaign } from './campaign.js';

/** @import { Cost } from '../campaign/deals.js' */
/** @import { Totals } from '../campaign/totals.js' */
/** @import { Latest } from '../store/collections.js' */
/** @import { Queries } from '../store/database.js' */
/** @import { Campaign } from './campaign.js' */

/** How long the first readers of a video wait for it. */
export const FIRST_READ_MS = 5 * SECOND;

/**
 * What every stats reply depends on besides its videos. Any change to it evicts them all.
 * @typedef {{ plan: import('../tracking/schedule.js').Plan, failing: boolean, source: string }} Outlook
 */

/** @typedef {Totals & { stale: boolean, asOf: string | null, source: string, cost?: Cost }} Stats */

/**
 * @typedef {object} Summary
 * @property {Stats} stats
 * @property {number} holdsUntil when `stale` would turn true
 * @property {boolean} unasked whether YouTube was never asked for one of its videos
 * @property {boolean} awaited whether a first reading is on its way and still worth waiting for
 */

/** @type {(db: Queries) => Promise<Outlook>} */
export async function loadOutlook(db) {
  const { plan, upstream, source } = await readState(db, 'plan', 'upstream', 'source');
  return { plan, failing: Boolean(upstream?.videos) || plan.exhausted, source };
}

/** @type {(videos: Latest[], cost: Cost | undefined, outlook: Outlook, now: number) => Summary} */
export function summarize(videos, cost, outlook, now) {
  const totals = totalsOf(videos);
  const { asOf, stale, holdsUntil } = freshnessOf(videos, outlook, now);
  const pending =
    totals.videos.pending === 0 ? [] : videos.filter((video) => video.status === 'pending');
  return {
    stats: Object.assign(totals, { stale, asOf: isoOrNull(asOf), source: outlook.source, cost }),
    holdsUntil,
    unasked: pending.some((video) => video.askedAt === null),
    awaited: pending.some(
      (video) => (video.claimedUntil ?? 0) > now && (video.askedAt ?? 0) + FIRST_READ_MS > now,
    ),
  };
}

/** @type {(campaign: Campaign, outlook: Outlook, now: number) => Summary} */
export const summarizeCampaign = ({ collection, videos, deals }, outlook, now) =>
  summarize(
    videos,
    deals.length > 0 ? costOf(deals, collection.currency) : undefined,
    outlook,
    now,
  );

/** @type {(db: Queries, args: { id: string, outlook: Outlook, now: number }) => Promise<Summary>} */
export const summaryOf = async (db, { id, outlook, now }) =>
  summarizeCampaign(await loadCampaign(db, id), outlook, now);
