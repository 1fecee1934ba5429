import { costFrom } from '../deals/cost.js';
import { isoOrNull } from '../platform/time.js';
import { freshnessOf } from '../tracking/schedule.js';
import { trackerState } from '../tracking/tracker-queries.js';
import { totalsFrom } from '../videos/totals.js';
import { sourceState } from '../networks/source.js';
import { loadPending, loadSums } from './stats-queries.js';

/** @import { Cost } from '../deals/cost.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Plan } from '../tracking/schedule.js' */
/** @import { Totals } from '../videos/totals.js' */
/** @import { Source } from '../networks/source.js' */
/** @import { CollectionSums } from './stats-queries.js' */

/**
 * What every stats reply depends on besides its videos. Any change to it evicts them all.
 * @typedef {{ plan: Plan, failing: boolean, source: Source }} StatsContext
 */

/** @typedef {Totals & { stale: boolean, asOf: string | null, source: Source, cost?: Cost }} Stats */

/**
 * @typedef {object} Summary
 * @property {Stats} stats
 * @property {number} holdsUntil when `stale` would turn true
 * @property {boolean} [unasked] whether YouTube was never asked for one of its videos
 * @property {number | null} [lastAskedAt] of the first readings that are on their way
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
 * @param {CollectionSums} sums
 * @param {StatsContext} context
 * @param {number} now
 * @returns {Summary}
 */
export function summarize({ videos, recency, cost, currency }, context, now) {
  const { stale, holdsUntil } = freshnessOf(recency, context, now);
  const stats = Object.assign(totalsFrom(videos), {
    stale,
    asOf: isoOrNull(recency.asOf),
    source: context.source,
    cost: cost.deals ? costFrom(cost, currency) : undefined,
  });
  return { stats, holdsUntil };
}

/**
 * A summary that also says what became of the videos that are still to be read.
 * @param {Queries} db
 * @param {{ id: string, context: StatsContext, now: number, sums?: CollectionSums }} args
 * @returns {Promise<Summary>}
 */
export async function loadSummary(db, { id, context, now, sums }) {
  const summary = summarize(sums ?? (await loadSums(db, id)), context, now);
  if (summary.stats.videos.pending === 0) return summary;
  const { unasked, lastAskedAt } = await loadPending(db, id, now);
  return { ...summary, unasked: unasked > 0, lastAskedAt };
}
