import { setTimeout as sleep } from 'node:timers/promises';
import { videosWaking } from '../deals/deal-queries.js';
import { fallingOverdue } from '../deals/standing-queries.js';
import { messageOf } from '../platform/problems.js';
import { DAY, MINUTE, SECOND } from '../platform/time.js';
import { confirmedNow, recordedNow } from '../platform/clock.js';
import { createLease } from './lease.js';
import { nextCalls } from './next-calls.js';
import { dueForTidying, retentionDays } from './retention-queries.js';
import { hasExpiredTitle } from './retention.js';
import { createTitleRefresher } from './titles/title-refresher.js';
import { createWatcher } from './watcher.js';

/** @import { createRecordCommands } from '../deals/record-commands.js' */
/** @import { Webhooks } from '../events/webhooks.js' */
/** @import { Limits } from '../networks/network.js' */
/** @import { Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { AccountRefresher } from './accounts/account-refresher.js' */
/** @import { Refresher } from './refresher.js' */
/** @import { TrackerWrites } from './tracker-commands.js' */
/** @import { WatchWrites } from './watcher.js' */

const REPLAN_MS = 15 * SECOND;
const REPLAN_MS_PER_VIDEO = 0.5;
const CONFIRM_EVERY_MS = 10 * MINUTE;
const IDLE_MS = 250;
const AFTER_ERROR_MS = 2 * SECOND;

/**
 * Everything that happens with nobody looking, in whichever worker holds the lease.
 * @param {object} parts
 * @param {Queries} parts.db
 * @param {TrackerWrites & WatchWrites & Writes<ReturnType<typeof createRecordCommands>>} parts.write
 * @param {Refresher} parts.refresher
 * @param {AccountRefresher | null} parts.accounts
 * @param {Webhooks | null} parts.webhooks
 * @param {() => Promise<boolean>} parts.tidyLookups
 * @param {Limits} parts.limits
 * @param {{ claimMs: number, leaseMs: number }} parts.timings
 * @param {() => number} parts.now
 * @param {import('pino').Logger} parts.log
 */
export function createTracker(parts) {
  const { db, write, refresher, accounts, webhooks, limits, timings, now, log } = parts;
  const { claimMs, leaseMs } = timings;
  const lease = createLease({ db, write, leaseMs, now });
  const stopping = new AbortController();
  let [replannedAt, replanAt, askedAt] = [0, 0, 0];

  /** @param {number} fence */
  async function read(fence) {
    // Also at once if the clock has gone back.
    if (now() >= replanAt || now() < replannedAt) {
      replannedAt = now();
      const videos = await write.replan({ limits, now: now() });
      // Counting a large fleet holds the writer up, so it is done less often.
      replanAt = now() + Math.min(REPLAN_MS + videos * REPLAN_MS_PER_VIDEO, limits.refreshMs);
    }
    const calls = await nextCalls(db, limits, now());
    if (!calls) return false;
    const { method, purpose } = calls;
    const ids =
      purpose === 'first'
        ? await write.claimPending({
            addedBefore: now(),
            now: now(),
            limit: calls.ids.length,
            claimMs,
          })
        : calls.ids;
    return refresher.read(ids, { method, purpose, fence });
  }

  /** Readings confirm the time as they come. This is for when something waits, and none has come. */
  async function confirmTime() {
    const lately = Math.abs(now() - askedAt) < CONFIRM_EVERY_MS;
    if (lately || now() - (await confirmedNow(db, now())) < CONFIRM_EVERY_MS) return;
    askedAt = now();
    await refresher.confirmTime();
  }

  async function tidy() {
    const due = await dueForTidying(db, now());
    if (due.length === 0) return false;
    const floor = now() - (await retentionDays(db)) * DAY;
    if (due.some((video) => (video.oldestAt ?? Infinity) < floor || hasExpiredTitle(video, now())))
      await confirmTime();
    await write.tidy({ now: now() });
    return true;
  }

  async function wakeWindows() {
    if ((await videosWaking(db, now(), 1)).length === 0) return false;
    await confirmTime();
    const { now: time } = await recordedNow(db, now());
    if ((await videosWaking(db, time, 1)).length === 0) return false;
    await write.wakeWindows({ now: time });
    return true;
  }

  async function flagOverdue() {
    /** @param {number} time */
    const anyBy = async (time) => (await fallingOverdue(db, time, 1)).length > 0;
    if (!(await anyBy(now()))) return false;
    await confirmTime();
    return (await anyBy(await confirmedNow(db, now()))) && write.flagOverdue({ now: now() });
  }

  /** @param {number} fence */
  async function sendWebhooks(fence) {
    return webhooks !== null && webhooks.deliver(() => lease.fence() === fence);
  }

  /** Each does a bounded piece of work, and says whether more may be waiting. */
  const duties = [
    createWatcher({ db, write, refresher, limits, now }),
    read,
    ...(accounts ? [accounts.refresh] : []),
    wakeWindows,
    createTitleRefresher({ db, write, refresher, limits, now }),
    tidy,
    parts.tidyLookups,
    flagOverdue,
    sendWebhooks,
  ].map((duty) => async () => {
    const fence = lease.fence();
    return fence !== null && duty(fence);
  });

  /** @param {() => Promise<boolean | void>} duty */
  async function repeat(duty) {
    const { signal } = stopping;
    while (!signal.aborted) {
      const pause = await duty().then(
        (more) => (more ? 0 : IDLE_MS),
        (error) => {
          if (!signal.aborted) log.warn(`Tracking is held up: ${messageOf(error)}`);
          return AFTER_ERROR_MS;
        },
      );
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  /** @type {Promise<void>[]} */
  let loops = [];
  return {
    /** Separate loops, so that a slow receiver or a slow network delays nothing else. */
    start() {
      loops = [lease.renew, ...duties].map(repeat);
    },

    /** Does all that is due, for a caller who moves the clock instead of starting the loops. */
    async catchUp() {
      for (const duty of duties) {
        do await lease.renew();
        while (await duty());
      }
    },

    async stop() {
      stopping.abort();
      await Promise.all([refresher.close(), accounts?.close(), webhooks?.close(), ...loops]);
      // Unreleased, it only expires.
      await lease.release().catch(() => {});
    },
  };
}
