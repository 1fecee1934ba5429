import { remedyOf } from '../networks/failures.js';
import { idsPerCall, quota } from '../networks/readers.js';
import { HOUR, MINUTE, SECOND, floorTo } from '../platform/time.js';
import { FRESH, OLD, YOUNG } from '../videos/video.js';
import { passable } from './breaker.js';
import {
  dueAtDeadline,
  dueAtMilestone,
  dueForDetails,
  dueInTier,
  unclaimed,
} from './due-queries.js';
import { PARALLEL_CALLS } from './refresher.js';
import { dueCutoff, neededForWatching } from './schedule.js';
import { loadTracking } from './tracker-queries.js';

/** @import { Limits, Method, Purpose } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */

/** Early enough that a backlog still ends within the day. */
const DETAILS_EVERY = 20 * HOUR;

/** New videos wait this long for the tracker, so that they fill calls together. */
const GATHER_MS = SECOND;

/** For trying a key when no video is tracked. YouTube answers an unknown id with an empty list. */
const NO_VIDEO = 'AAAAAAAAAAA';

/**
 * The most urgent calls that the quota allows now: deals' deadlines, milestones, first readings,
 * then routine ones, and last a try of a refused key. First readings have yet to be claimed.
 * @param {Queries} db
 * @param {Limits} limits
 * @param {number} now
 * @returns {Promise<{ method: Method, purpose: Purpose, ids: string[] } | null>}
 */
export async function nextCalls(db, limits, now) {
  const { plan, meter, upstream } = await loadTracking(db, now);
  const slot = floorTo(now, plan.gridMs);

  /** @type {(method: Method, purpose: Purpose) => number} how many videos can be asked for */
  const room = (method, purpose) =>
    idsPerCall *
    Math.min(
      PARALLEL_CALLS,
      passable(upstream[method], now),
      quota.allowance(meter, method, purpose, limits, now),
    );

  /** @type {(method: Method, ids: Set<string>, limit: number, tiers: number[], cutoff: (tier: number) => number) => Promise<void>} */
  async function addFromTiers(method, ids, limit, tiers, cutoff) {
    for (const tier of tiers) {
      if (ids.size >= limit) return;
      for (const id of await dueInTier(
        db,
        { before: cutoff(tier), limit, detailed: method === 'videos' },
        tier,
      )) {
        if (ids.size < limit) ids.add(id);
      }
    }
  }
  /** @param {number} tier */
  const due = (tier) => dueCutoff(plan, tier, now);

  /**
   * A call costs the same however full it is.
   * @type {(method: Method, purpose: Purpose, ids: Set<string>) => ReturnType<typeof nextCalls>}
   */
  async function filled(method, purpose, ids) {
    const full = Math.ceil(ids.size / idsPerCall) * idsPerCall;
    await addFromTiers(method, ids, full, [FRESH, YOUNG, OLD], due);
    await addFromTiers(method, ids, full, [OLD, YOUNG, FRESH], () => slot);
    return { method, purpose, ids: [...ids] };
  }

  // Moments are gathered for a minute, or five when the quota is short: well within `measured`.
  const slowed = plan.intervals[OLD] > plan.gridMs;
  const before = floorTo(now, slowed ? 5 * MINUTE : Math.min(MINUTE, plan.gridMs)) + 1;
  for (const [purpose, find] of /** @type {const} */ ([
    ['deadline', dueAtDeadline],
    ['milestone', dueAtMilestone],
  ])) {
    const method = quota.METHODS.find((candidate) => room(candidate, purpose) > 0);
    const ids = method
      ? await find(db, { before, limit: room(method, purpose), detailed: method === 'videos' })
      : [];
    if (method && ids.length > 0) return filled(method, purpose, new Set(ids));
  }

  const pending = await unclaimed(db, {
    addedBefore: now - GATHER_MS,
    now,
    limit: room('videos', 'first'),
  });
  if (pending.length > 0) return { method: 'videos', purpose: 'first', ids: pending };

  // A failing second method goes first, or the plan that does without it would leave it no probe.
  const methods = !plan.useBatch
    ? quota.METHODS.slice(0, 1)
    : upstream.batchGetStats
      ? quota.METHODS.toReversed()
      : quota.METHODS;
  for (const method of methods) {
    // While the two methods share the work, the detailed one leaves watching its calls. It starts
    // with the videos that are read least often, so that their readings also refresh their titles.
    const shared = method === 'videos' && plan.useBatch && !upstream.batchGetStats;
    const spare = shared
      ? quota.leftFor(meter.videos, method, 'routine', limits.dailyQuota) -
        neededForWatching(plan.watch, meter.resetsAt - now)
      : Infinity;
    const limit = Math.min(room(method, 'routine'), spare * idsPerCall);
    if (limit <= 0) continue;
    const ids = new Set(
      shared
        ? await dueForDetails(db, { before: slot - DETAILS_EVERY, limit, detailed: true })
        : [],
    );
    await addFromTiers(method, ids, limit, shared ? [OLD, YOUNG, FRESH] : [FRESH, YOUNG, OLD], due);
    if (ids.size > 0) return filled(method, 'routine', ids);
  }

  // A refusal is reported until a call succeeds, so one is made even though nothing is due.
  for (const method of methods) {
    const failure = upstream[method];
    if (!failure || remedyOf(failure.kind) !== 'operator' || room(method, 'routine') <= 0) continue;
    /** @type {Set<string>} */
    const ids = new Set();
    await addFromTiers(method, ids, idsPerCall, [FRESH, YOUNG, OLD], () => now);
    return { method, purpose: 'routine', ids: ids.size > 0 ? [...ids] : [NO_VIDEO] };
  }
  return null;
}
