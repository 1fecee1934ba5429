import { DAY, SECOND, floorTo, iso, isoOrNull } from '../campaign/time.js';
import { countBacklog, countTiers, overdueInTier } from '../store/due.js';
import { readState } from '../store/state.js';
import { usedOf } from './quota.js';
import { demandOf, dueCutoff } from './schedule.js';
import { loadTracking } from './state.js';

/** @import { Queries } from '../store/database.js' */
/** @import { Failure } from './breaker.js' */

/**
 * @param {number} days
 * @param {number | null} oldestReadingAt
 */
export const retentionOf = (days, oldestReadingAt) => ({
  days,
  oldestReadingAt: isoOrNull(oldestReadingAt),
  firstDropAt: isoOrNull(oldestReadingAt === null ? null : oldestReadingAt + days * DAY),
});

/** @param {Failure | undefined} failure */
const showFailure = (failure) => ({
  state: failure?.kind ?? 'ok',
  detail: failure?.message ?? null,
  since: isoOrNull(failure?.since),
  retryAt: isoOrNull(failure?.retryAt),
});

/**
 * @param {Queries} db
 * @param {{ dailyQuota: number, webhooks: boolean, now: number }} args
 */
export async function statusOf(db, { dailyQuota, webhooks, now }) {
  const { plan, meter, upstream, lease } = await loadTracking(db, now);
  const stored = await readState(db, 'source', 'retentionDays', 'receiver', 'webhooksDropped');
  const counts = await countTiers(db);
  const { pending, deliveries, oldestReadingAt } = await countBacklog(db);

  let due = 0;
  let lateMs = 0;
  for (const tier of counts.keys()) {
    const { count, checkedAt } = await overdueInTier(db, tier, dueCutoff(plan, tier, now));
    due += count;
    if (checkedAt !== null)
      lateMs = Math.max(lateMs, now - floorTo(checkedAt, plan.gridMs) - plan.intervals[tier]);
  }

  const planned = Math.ceil(demandOf(counts, plan.intervals) * (meter.resetsAt - now));
  const onBatch =
    !plan.useBatch || upstream.batchGetStats
      ? 0
      : upstream.videos?.kind === 'quota_exceeded'
        ? planned
        : Math.floor(planned / 2);
  /** @type {(used: number, ahead: number) => { used: number, left: number, forecast: number }} */
  const bucket = (used, ahead) => ({
    used,
    left: Math.max(0, dailyQuota - used),
    forecast: Math.max(used, Math.min(dailyQuota, used + ahead)),
  });
  /** @param {number} tier */
  const tierOf = (tier) => ({ videos: counts[tier], everySeconds: plan.intervals[tier] / SECOND });

  return {
    source: /** @type {string} */ (stored.source),
    quota: {
      limit: dailyQuota,
      ...bucket(usedOf(meter.videos), planned - onBatch),
      resetsAt: iso(meter.resetsAt),
      batchGetStats: bucket(usedOf(meter.batchGetStats), onBatch),
    },
    upstream: {
      ...showFailure(upstream.videos),
      batchGetStats: showFailure(upstream.batchGetStats),
    },
    tracker: {
      running: (lease?.until ?? 0) > now,
      fresh: tierOf(0),
      young: tierOf(1),
      old: tierOf(2),
    },
    retention: retentionOf(stored.retentionDays, oldestReadingAt),
    backlog: { pending, due, oldestDueSeconds: Math.floor(lateMs / SECOND) },
    webhook: {
      state: !webhooks ? 'off' : stored.receiver?.message ? 'failing' : 'ok',
      detail: /** @type {string | null} */ (stored.receiver?.message ?? null),
      since: isoOrNull(stored.receiver?.since),
      undelivered: deliveries,
      dropped: /** @type {number} */ (stored.webhooksDropped ?? 0),
    },
  };
}

/** @typedef {Awaited<ReturnType<typeof statusOf>>} Status */
