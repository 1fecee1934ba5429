import { eventState } from '../events/delivery-queries.js';
import { remedyOf } from '../networks/failures.js';
import { quota } from '../networks/readers.js';
import { DAY, SECOND, floorTo, iso, isoOrNull } from '../platform/time.js';
import { clockState, showClock } from '../platform/clock.js';
import { sourceState } from '../networks/source.js';
import { networksStatus } from './accounts/account-status.js';
import { showFailure } from './breaker.js';
import { countBacklog, countTiers, overdueInTier } from './due-queries.js';
import { retentionDays } from './retention-queries.js';
import { demandOf, dueCutoff } from './schedule.js';
import { loadTracking } from './tracker-queries.js';
import { lastingFailures } from './troubles.js';

/** @import { Method } from '../networks/network.js' */
/** @import { Queries } from '../platform/db/database.js' */

/**
 * `firstDropAt` is when the oldest reading that is still kept will go.
 * @param {number} days
 * @param {{ oldestReadingAt: number | null, purged: number }} history `purged` counts the stored
 *   videos that have lost readings
 */
export function retentionOf(days, { oldestReadingAt, purged }) {
  return {
    days,
    oldestReadingAt: isoOrNull(oldestReadingAt),
    firstDropAt: isoOrNull(oldestReadingAt === null ? null : oldestReadingAt + days * DAY),
    dropped: purged > 0,
  };
}

/** Any 36 months in a row have at least this many days. */
const MOST_APPROVED_DAYS = 1095;

/**
 * For the log.
 * @param {ReturnType<typeof retentionOf>} retention
 * @param {number} now
 */
export function retentionInWords({ days, dropped, firstDropAt }, now) {
  const kept =
    days > MOST_APPROVED_DAYS
      ? `Readings are kept for ${days} days, which is more than the 36 months (${MOST_APPROVED_DAYS} days) that YouTube allows even with its approval.`
      : `Readings are kept for ${days} days.`;
  if (firstDropAt && Date.parse(firstDropAt) <= now)
    return `${kept} History that is older is being dropped now.`;
  if (dropped) return `${kept} Older history has been dropped.`;
  const when = firstDropAt ? `from ${firstDropAt}` : `${days} days after the first reading`;
  return `${kept} History will be dropped ${when}.`;
}

/**
 * @param {Queries} db
 * @param {{ dailyQuota: number, webhooks: boolean, now: number }} args
 */
export async function statusOf(db, { dailyQuota, webhooks, now }) {
  const tracking = await loadTracking(db, now);
  const { plan, meter, lease } = tracking;
  const upstream = lastingFailures(tracking, now);
  const { source } = await sourceState.read(db, 'source');
  const { receiver, webhooksDropped = 0 } = await eventState.read(
    db,
    'receiver',
    'webhooksDropped',
  );
  const { clock } = await clockState.read(db, 'clock');
  const counts = await countTiers(db);
  const { pending, deliveries, ...history } = await countBacklog(db);

  let due = 0;
  let lateMs = 0;
  for (const tier of counts.keys()) {
    const [{ count, checkedAt }] = await overdueInTier(db, tier, dueCutoff(plan, tier, now));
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
  /** @param {Method} method */
  const remedy = (method) => (upstream[method] ? remedyOf(upstream[method].kind) : 'retry');
  /** @type {(method: Method, wanted: number) => { used: number, left: number, forecast: number }} */
  function bucket(method, wanted) {
    const used = quota.usedOf(meter[method]);
    // A refused key stops both methods, and only the operator ends that.
    const stopped = remedy(method) !== 'retry' || remedy('videos') === 'operator';
    const ahead = stopped
      ? 0
      : Math.min(wanted, quota.leftFor(meter[method], method, 'routine', dailyQuota));
    return { used, left: Math.max(0, dailyQuota - used), forecast: used + ahead };
  }
  /** @param {number} tier */
  const tierOf = (tier) => ({ videos: counts[tier], everySeconds: plan.intervals[tier] / SECOND });

  return {
    source,
    quota: {
      limit: dailyQuota,
      ...bucket('videos', planned - onBatch + Math.ceil(plan.watch.rate * (meter.resetsAt - now))),
      resetsAt: iso(meter.resetsAt),
      batchGetStats: bucket('batchGetStats', onBatch),
    },
    upstream: {
      ...showFailure(upstream.videos),
      batchGetStats: showFailure(upstream.batchGetStats),
      channels: showFailure(upstream.channels),
    },
    tracker: {
      running: (lease?.until ?? 0) > now,
      fresh: tierOf(0),
      young: tierOf(1),
      old: tierOf(2),
    },
    watching: {
      channels: plan.watch.channels,
      everySeconds: plan.watch.countMs / SECOND,
      uploadsEverySeconds: plan.watch.listMs / SECOND,
      callsToday: meter.videos.spent.watch ?? 0,
      exhausted: quota.leftFor(meter.videos, 'videos', 'watch', dailyQuota) === 0,
    },
    retention: retentionOf(await retentionDays(db), history),
    backlog: { pending, due, oldestDueSeconds: Math.floor(lateMs / SECOND) },
    webhook: {
      state: !webhooks ? 'off' : receiver?.message ? 'failing' : 'ok',
      detail: receiver?.message ?? null,
      since: isoOrNull(receiver?.since),
      undelivered: deliveries,
      dropped: webhooksDropped,
    },
    clock: showClock(clock),
    networks: await networksStatus(db, now),
  };
}

/** @typedef {Awaited<ReturnType<typeof statusOf>>} Status */
