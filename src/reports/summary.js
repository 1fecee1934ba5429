import { oldestOfEachPace, wholeSums } from '../collections/listing-queries.js';
import { costFrom } from '../deals/cost.js';
import { isoOrNull } from '../platform/time.js';
import { freshnessOf } from '../tracking/schedule.js';
import { trackerState } from '../tracking/tracker-queries.js';
import { recencyOf } from '../videos/recency.js';
import { sumVideos, totalsFrom } from '../videos/totals.js';
import { sourceState } from '../youtube/source.js';
import { loadLatest, loadPending } from './stats-queries.js';

/** @import { Cost, CostSums } from '../deals/cost.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Plan } from '../tracking/schedule.js' */
/** @import { Recency } from '../videos/recency.js' */
/** @import { Totals, VideoSums } from '../videos/totals.js' */
/** @import { Video } from '../videos/video.js' */
/** @import { Source } from '../youtube/source.js' */
/** @import { Latest } from './stats-queries.js' */

/**
 * What every stats reply depends on besides its videos. Any change to it evicts them all.
 * @typedef {{ plan: Plan, failing: boolean, source: Source }} StatsContext
 */

/** @typedef {Totals & { stale: boolean, asOf: string | null, source: Source, cost?: Cost }} Stats */

/**
 * @typedef {object} Summary
 * @property {Stats} stats
 * @property {CostSums} costSums
 * @property {number} holdsUntil when `stale` would turn true
 * @property {boolean} unasked whether YouTube was never asked for one of its videos
 * @property {number} lastAskedAt of the first readings on their way, or -Infinity with none
 */

/**
 * @param {Queries} db
 * @returns {Promise<StatsContext>}
 */
export async function loadStatsContext(db) {
  const { plan, upstream } = await trackerState.read(db, 'plan', 'upstream');
  const { source } = await sourceState.read(db, 'source');
  return { plan, failing: Boolean(upstream?.videos) || plan.exhausted, source };
}

/**
 * @param {object} facts
 * @param {VideoSums} facts.videos
 * @param {CostSums} facts.cost
 * @param {string | null} facts.currency
 * @param {(Recency | null)[]} facts.heard
 * @param {Pick<Video, 'askedAt' | 'claimedUntil'>[]} facts.pending
 * @param {StatsContext} context
 * @param {number} now
 * @returns {Summary}
 */
function summaryFrom({ videos, cost: costSums, currency, heard, pending }, context, now) {
  const { asOf, stale, holdsUntil } = freshnessOf(heard, context, now);
  const cost = costSums.deals ? costFrom(costSums, currency) : undefined;
  return {
    stats: Object.assign(totalsFrom(videos), {
      stale,
      asOf: isoOrNull(asOf),
      source: context.source,
      cost,
    }),
    costSums,
    holdsUntil,
    unasked: pending.some((video) => video.askedAt === null),
    lastAskedAt: pending
      .filter((video) => (video.claimedUntil ?? 0) > now)
      .reduce((last, video) => Math.max(last, video.askedAt ?? 0), -Infinity),
  };
}

/**
 * Sums a collection from each of its videos.
 * @param {{ videos: Latest[], cost: CostSums, currency: string | null }} collection
 * @param {StatsContext} context
 * @param {number} now
 */
export function summarize({ videos, cost, currency }, context, now) {
  const sums = sumVideos(videos);
  const pending = sums.pending === 0 ? [] : videos.filter((video) => video.status === 'pending');
  return summaryFrom(
    { videos: sums, cost, currency, heard: videos.map(recencyOf), pending },
    context,
    now,
  );
}

/**
 * Of any collection: a large one's sums are stored. Call it inside a snapshot.
 * @param {Queries} db
 * @param {{ id: string, context: StatsContext, now: number }} args
 */
export async function summaryOf(db, { id, context, now }) {
  const { videos, cost, currency } = await loadLatest(db, id);
  if (videos) return summarize({ videos, cost, currency }, context, now);
  const sums = await wholeSums(db, id);
  const pending = sums.videos.pending ? await loadPending(db, id) : [];
  return summaryFrom(
    { videos: sums.videos, cost, currency, heard: await oldestOfEachPace(db, id), pending },
    context,
    now,
  );
}
