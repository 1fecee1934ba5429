import { costOn, unsplitCost } from '../deals/by-network.js';
import { costFrom, hasDeals } from '../deals/cost.js';
import { MAIN_NETWORK, NETWORKS } from '../networks/networks.js';
import { ACCOUNT_NETWORK } from '../networks/readers.js';
import { HOUR, isoOrNull } from '../platform/time.js';
import { accountState } from '../tracking/accounts/refresh-queries.js';
import { freshnessOf } from '../tracking/schedule.js';
import { trackerState } from '../tracking/tracker-queries.js';
import { NO_VIDEOS } from '../videos/sum-queries.js';
import { totalsFrom } from '../videos/totals.js';
import { sourceState } from '../networks/source.js';
import { loadPending, loadSums } from './stats-queries.js';

/** @import { Cost } from '../deals/cost.js' */
/** @import { Network } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Plan } from '../tracking/schedule.js' */
/** @import { Totals } from '../videos/totals.js' */
/** @import { Source } from '../networks/source.js' */
/** @import { CollectionSums, NetworkSums } from './stats-queries.js' */

/**
 * What every stats reply depends on besides its videos. Any change to it evicts them all.
 * @typedef {{ plan: Plan, failing: boolean, accountsEveryMs: number, source: Source }} StatsContext
 */

/** @typedef {Totals & { stale: boolean, asOf: string | null, source: Source, cost?: Cost & { unsplit?: number },
 *   networks?: Record<string, ReturnType<typeof networkTotals>> }} Stats */

/**
 * @typedef {object} Summary
 * @property {Stats} stats
 * @property {number} holdsUntil when `stale` would turn true
 * @property {number} unread how many of its videos the main network has yet to answer for. No reader
 *   waits for another's
 * @property {boolean} [unasked] whether that network was never asked for one of its videos
 * @property {number | null} [lastAskedAt] of the first readings that are on their way
 */

/**
 * @param {Queries} db
 * @returns {Promise<StatsContext>}
 */
export async function loadStatsContext(db) {
  const { plan, upstream } = await trackerState.read(db, 'plan', 'upstream');
  const { source } = await sourceState.read(db, 'source');
  const { accountPlan } = await accountState.read(db, 'accountPlan');
  const failing = Boolean(upstream?.videos) || plan.exhausted;
  return { plan, failing, accountsEveryMs: accountPlan.everyMs, source };
}

const NO_POSTS = { videos: NO_VIDEOS, entered: 0, asOf: null, heardAt: null };

/**
 * @param {NetworkSums} own
 * @param {CollectionSums} all
 */
function networkTotals({ network, videos, entered, asOf }, { cost, currency }) {
  const totals = totalsFrom(videos);
  return {
    impressions: totals.impressions,
    engagements: totals.engagements,
    videos: totals.videos,
    entered,
    asOf: isoOrNull(asOf),
    cost: cost.deals ? costOn(cost, network, currency) : undefined,
  };
}

/**
 * Adds each network's own totals. Posts that are read by account are stale once two refreshes were
 * missed, and the hour for which deadlines can take all the calls.
 * @type {(summary: Summary, sums: CollectionSums & { networks: NetworkSums[] }, context: StatsContext, now: number) => Summary}
 */
function withNetworks({ stats, holdsUntil }, sums, { accountsEveryMs }, now) {
  /** @param {Network} network */
  const on = (network) => sums.networks.find((own) => own.network === network);
  const staleAt = (on(ACCOUNT_NETWORK)?.heardAt ?? Infinity) + 2 * accountsEveryMs + HOUR;
  const stale = stats.stale || now >= staleAt;
  // A share of a cost can be for a post that is still awaited.
  const listed = NETWORKS.flatMap(
    (network) =>
      on(network) ??
      (costOn(sums.cost, network, sums.currency).total ? { ...NO_POSTS, network } : []),
  );
  return {
    stats: {
      ...stats,
      stale,
      cost: stats.cost && { ...stats.cost, unsplit: unsplitCost(sums.cost, sums.currency) },
      networks: Object.fromEntries(
        listed.map((own) => [own.network.name, networkTotals(own, sums)]),
      ),
    },
    holdsUntil: stale ? Infinity : Math.min(holdsUntil, staleAt),
    unread: on(MAIN_NETWORK)?.videos.pending ?? 0,
  };
}

/**
 * @param {CollectionSums} sums
 * @param {StatsContext} context
 * @param {number} now
 * @returns {Summary}
 */
export function summarize(sums, context, now) {
  const { videos, recency, cost, currency, budget, networks } = sums;
  const { stale, holdsUntil } = freshnessOf(recency, context, now);
  const stats = Object.assign(totalsFrom(videos), {
    stale,
    asOf: isoOrNull(recency.asOf),
    source: context.source,
    cost: hasDeals(cost) || budget !== null ? costFrom(cost, currency, budget) : undefined,
  });
  const summary = { stats, holdsUntil, unread: videos.pending };
  return networks ? withNetworks(summary, { ...sums, networks }, context, now) : summary;
}

/**
 * A summary that also says what became of the videos that are still to be read.
 * @param {Queries} db
 * @param {{ id: string, context: StatsContext, now: number, sums?: CollectionSums }} args
 * @returns {Promise<Summary>}
 */
export async function loadSummary(db, { id, context, now, sums }) {
  const summary = summarize(sums ?? (await loadSums(db, id)), context, now);
  if (summary.unread === 0) return summary;
  const { unasked, lastAskedAt } = await loadPending(db, id, now);
  return { ...summary, unasked: unasked > 0, lastAskedAt };
}
