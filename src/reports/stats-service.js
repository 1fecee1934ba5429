import { setTimeout as sleep } from 'node:timers/promises';
import { quota } from '../networks/readers.js';
import { isStoreFailure, storeUnavailable } from '../platform/db/failures.js';
import { etagOf } from '../platform/http/etag.js';
import { Problem, overloaded } from '../platform/problems.js';
import { SECOND, iso } from '../platform/time.js';
import { loadTracking } from '../tracking/tracker-queries.js';
import { createReplyCache } from './reply-cache.js';
import { loadSumsIfFew, sumsAtOnce } from './stats-queries.js';
import { loadStatsContext, loadSummary, summarize } from './summary.js';

/** @import { Jobs } from '../platform/cluster/job-pool.js' */
/** @import { Evictions } from '../platform/db/change-log.js' */
/** @import { Database, StoreHealth } from '../platform/db/database.js' */
/** @import { Refresher } from '../tracking/refresher.js' */
/** @import { TrackerWrites } from '../tracking/tracker-commands.js' */
/** @import { StatsReply } from './reply-cache.js' */
/** @import { Stats, StatsContext, Summary } from './summary.js' */

const MAX_COMPUTING = 2000;

/** @typedef {ReturnType<typeof createStatsService>} StatsService */

/** @type {(stats: Stats, holdsUntil: number) => StatsReply} */
function replyOf(stats, holdsUntil) {
  const body = JSON.stringify(stats);
  return { body, etag: etagOf(body), holdsUntil, prepared: undefined };
}

/**
 * @param {object} parts
 * @param {Database} parts.db
 * @param {Jobs<{ loadSummary: typeof loadSummary }>} parts.jobs
 * @param {TrackerWrites} parts.write
 * @param {Pick<Refresher, 'read'>} parts.refresher
 * @param {number} parts.cacheBytes
 * @param {number} parts.dailyQuota
 * @param {{ claimMs: number, firstReadMs: number }} parts.timings
 * @param {() => number} parts.now
 */
export function createStatsService(parts) {
  const { db, jobs, write, refresher, cacheBytes, dailyQuota, timings, now } = parts;
  const { claimMs, firstReadMs } = timings;
  const cache = createReplyCache({ maxBytes: cacheBytes, now });
  /** @type {StoreHealth} */
  let health = 'ok';
  /** @type {StatsContext | null} */
  let context = null;
  let epoch = 0;

  async function reloadContext() {
    const began = epoch;
    const loaded = await loadStatsContext(db);
    loaded.failing ||= health !== 'ok';
    if (began === epoch) context = loaded;
    return loaded;
  }

  /** @type {(id: string) => Promise<Summary>} */
  async function summarizeNow(id) {
    const current = context ?? (await reloadContext());
    const sums = await loadSumsIfFew(db, id);
    const args = { id, context: current, now: now() };
    return sums ? loadSummary(db, { ...args, sums }) : jobs.run.loadSummary(args);
  }

  /** @param {Summary} summary */
  const worthWaiting = (summary) => (summary.lastAskedAt ?? -Infinity) + firstReadMs > now();

  /** @type {(id: string, first: Summary) => Promise<Summary>} */
  async function awaitFirstReadings(id, first) {
    const timeUp = new AbortController();
    const timer = setTimeout(() => timeUp.abort(), firstReadMs);
    /** @param {number} ms */
    const pause = (ms) => sleep(ms, undefined, { signal: timeUp.signal }).catch(() => {});
    try {
      if (first.unasked) {
        // With no claim, the reader gets what is known and the tracker fetches the rest.
        const claimed = write.claimCollection({ id, now: now(), claimMs }).catch(() => []);
        const read = claimed.then((ids) =>
          refresher.read(ids, { method: 'videos', purpose: 'first' }),
        );
        await Promise.race([read, pause(firstReadMs)]);
      }
      for (let wait = 10; ; wait = Math.min(250, wait * 1.5)) {
        const summary = await summarizeNow(id);
        if (!worthWaiting(summary) || timeUp.signal.aborted) return summary;
        await pause(wait);
      }
    } finally {
      clearTimeout(timer);
      timeUp.abort();
    }
  }

  async function nothingRead() {
    const { upstream, meter } = await loadTracking(db, now());
    const spent = quota.leftFor(meter.videos, 'videos', 'first', dailyQuota) === 0;
    const { kind, message, retryAt } =
      upstream.videos ??
      (spent
        ? {
            kind: 'quota_spent',
            message: `Today's quota (DAILY_QUOTA) is spent until ${iso(meter.resetsAt)}.`,
            retryAt: meter.resetsAt,
          }
        : {
            kind: 'waiting',
            message: 'YouTube has not answered yet. Try again shortly.',
            retryAt: 0,
          });
    const retryAfter = Math.max(1, Math.ceil((retryAt - now()) / SECOND));
    return new Problem('videos_pending', `None of the videos has been read yet. ${message}`, {
      cause: kind,
      retryAfter,
    });
  }

  /** @type {(id: string) => Promise<StatsReply>} */
  async function compute(id) {
    if (cache.computing() >= MAX_COMPUTING) throw overloaded('reads');
    let summary = await summarizeNow(id);
    if (summary.unasked || worthWaiting(summary)) summary = await awaitFirstReadings(id, summary);
    const { pending, total } = summary.stats.videos;
    if (summary.unread > 0 && pending === total) throw await nothingRead();
    return replyOf(summary.stats, summary.holdsUntil);
  }

  /**
   * Other machines' writes cannot be seen without the store.
   * @param {StatsReply} reply
   */
  const markedStale = (reply) => replyOf({ ...JSON.parse(reply.body), stale: true }, 0);

  /** @type {(how: 'evict' | 'expire') => (ids: Evictions) => void} */
  const outdate = (how) => (ids) => {
    cache[how](ids);
    if (ids !== 'all') return;
    context = null;
    epoch++;
  };
  const evict = outdate('evict');

  /** @param {string} id */
  const cached = (id) => (health === 'unreachable' ? undefined : cache.fresh(id));

  /** @type {(id: string) => Promise<StatsReply>} */
  async function load(id) {
    try {
      if (health === 'unreachable') throw storeUnavailable('it failed its last check');
      return await cache.fill(id, compute);
    } catch (error) {
      const last = isStoreFailure(error) && cache.last(id);
      if (!last) throw error;
      return markedStale(last);
    }
  }

  /**
   * The usual miss, without a wait: a small collection whose videos were all answered for, in a
   * store that can be read synchronously. Any other is left to `load`.
   * @param {string} id
   */
  function loadAtOnce(id) {
    if (!context || health === 'unreachable') return undefined;
    const sums = sumsAtOnce(db, id);
    if (!sums) return undefined;
    const { stats, holdsUntil, unread } = summarize(sums, context, now());
    return unread > 0 ? undefined : cache.keep(id, replyOf(stats, holdsUntil));
  }

  return {
    cached,
    load,
    loadAtOnce,
    evict,
    /** For new readings: the old reply is still the best answer while the store is away. */
    expire: outdate('expire'),

    /**
     * Gives a list or a report the same wait for first readings as stats.
     * @param {string} id
     */
    async firstRead(id) {
      if (cached(id)) return;
      await load(id).catch((error) => {
        if (error.code !== 'videos_pending') throw error;
      });
    },

    /** @param {StoreHealth} next */
    setStoreHealth(next) {
      if (next !== health && next !== 'unreachable') evict('all');
      health = next;
    },
  };
}
