import { followVideos } from '../collections/video-commands.js';
import { videosWaking } from '../deals/deal-queries.js';
import { tidyChannels } from '../deals/watching/channel-queries.js';
import { quota } from '../networks/readers.js';
import { DAY } from '../platform/time.js';
import { CLOCK_TOLERANCE } from '../platform/clock.js';
import { touchHolders } from '../videos/member-queries.js';
import { loadVideos } from '../videos/video-queries.js';
import { replanAccounts } from './accounts/account-commands.js';
import { recordAnswers, recordTime } from './answer-commands.js';
import { PROBE_MS, afterFailure, circuitOf, hasRecovered, passable } from './breaker.js';
import { claimCollection, claimPending, releaseClaims } from './claim-commands.js';
import { countTiers, healStamps } from './due-queries.js';
import { tidy } from './retention-commands.js';
import { planFor } from './schedule.js';
import { recordTitles } from './titles/title-commands.js';
import { isTaken, loadTracking, trackerState } from './tracker-queries.js';

/** @import { Limits, Method, Purpose } from '../networks/network.js' */
/** @import { Bulk, Transaction, Writes } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Answers } from './answer-commands.js' */
/** @import { Upstream } from './breaker.js' */

/**
 * Takes or renews the tracker's lease. The fence rises with each new holder, and calls booked
 * under an older one are refused.
 * @type {(tx: Queries, args: { holder: string, now: number, leaseMs: number }) => Promise<number | null>}
 */
async function holdLease(tx, { holder, now, leaseMs }) {
  const { lease } = await trackerState.read(tx, 'lease');
  const renewed = lease?.holder === holder;
  if (isTaken(lease, { holder, now, leaseMs })) return null;
  const fence = renewed ? lease.fence : (lease?.fence ?? 0) + 1;
  await trackerState.write(tx, { lease: { holder, fence, until: now + leaseMs } });
  return fence;
}

/** @type {(tx: Queries, args: { holder: string }) => Promise<void>} */
async function releaseLease(tx, { holder }) {
  const { lease } = await trackerState.read(tx, 'lease');
  if (lease?.holder === holder) await trackerState.write(tx, { lease: { ...lease, until: 0 } });
}

/**
 * Books one call before it is made, and says whether it may be.
 * @type {Bulk<{ method: Method, purpose: Purpose, fence?: number, limits: Limits, now: number }, boolean>}
 */
const bookCall = {
  async many(tx, calls) {
    const state = await loadTracking(tx, Math.max(...calls.map((call) => call.now)));
    let { meter } = state;
    const booked = calls.map(({ method, purpose, fence, limits, now }) => {
      const failure = state.upstream[circuitOf({ method, purpose })];
      if (fence !== undefined && fence !== state.lease?.fence) return false;
      if (passable(failure, now) < 1 || quota.allowance(meter, method, purpose, limits, now) < 1)
        return false;
      if (failure) failure.retryAt = now + PROBE_MS;
      meter = quota.spend(meter, method, purpose, limits, now);
      return true;
    });
    if (booked.includes(true)) await trackerState.write(tx, { meter, upstream: state.upstream });
    return booked;
  },
};

/** @type {(tx: Transaction, args: Omit<Answers, 'detailed'> & { method: Method }) => Promise<string | null>} */
async function recordReply(tx, { method, ...reply }) {
  const warning = await recordAnswers(tx, { ...reply, detailed: method === 'videos' });
  await recordRecovery(tx, method, reply.at);
  return warning;
}

/**
 * @param {Transaction} tx
 * @param {keyof Upstream} circuit
 * @param {number} sentAt of a call that succeeded
 */
export async function recordRecovery(tx, circuit, sentAt) {
  const { upstream } = await trackerState.read(tx, 'upstream');
  if (hasRecovered(upstream?.[circuit], sentAt)) {
    await trackerState.write(tx, { upstream: { ...upstream, [circuit]: undefined } });
    tx.touch('read', 'all');
  }
}

/**
 * For a call whose reply is not stored at once.
 * @type {(tx: Transaction, args: { circuit: keyof Upstream, sentAt: number }) => Promise<void>}
 */
const recordSuccess = (tx, { circuit, sentAt }) => recordRecovery(tx, circuit, sentAt);

/** @type {(tx: Transaction, args: Parameters<typeof afterFailure>[1] & { method: keyof Upstream }) => Promise<void>} */
async function recordFailure(tx, { method, ...failed }) {
  const { upstream } = await loadTracking(tx, failed.now);
  const failure = afterFailure(upstream[method], failed, quota.meterAt(undefined, failed.sentAt));
  await trackerState.write(tx, { upstream: { ...upstream, [method]: failure } });
  if (failure.kind !== upstream[method]?.kind) tx.touch('read', 'all');
}

/**
 * @param {Transaction} tx
 * @param {{ limits: Limits, now: number }} args
 * @returns {Promise<number>} the videos planned for
 */
export async function replan(tx, { limits, now }) {
  const { plan: last, meter, upstream } = await loadTracking(tx, now);
  const counts = await countTiers(tx);
  const countedBy = now + CLOCK_TOLERANCE;
  const channels = await tidyChannels(tx, {
    countedBy,
    dueBy: countedBy + (last?.watch?.listMs ?? DAY),
  });
  const plan = planFor({ counts, channels, meter, upstream, last }, limits, now);
  await healStamps(tx, plan.intervals, now);
  await replanAccounts(tx, { refreshMs: limits.refreshMs, now });
  if (JSON.stringify(plan) !== JSON.stringify(last)) {
    await trackerState.write(tx, { plan });
    tx.touch('read', 'all');
  }
  return counts.reduce((sum, count) => sum + count);
}

/**
 * What failed with another key or address says nothing about these.
 * @param {Queries} tx
 * @param {string} fingerprint
 */
export async function adoptCredentials(tx, fingerprint) {
  const { credentials } = await trackerState.read(tx, 'credentials');
  if (credentials !== fingerprint)
    await trackerState.write(tx, { credentials: fingerprint, upstream: {} });
}

/** Few enough that the writes queued behind one step wait only milliseconds. */
const WAKING_PER_STEP = 100;

/**
 * Brings up to date the windows that no reading may ever move.
 * @type {(tx: Transaction, args: { now: number }) => Promise<void>}
 */
async function wakeWindows(tx, { now }) {
  const videos = await loadVideos(tx, await videosWaking(tx, now, WAKING_PER_STEP));
  await followVideos(tx, videos, { by: 'service', now, cause: 'reading' });
  await touchHolders(tx, 'read', [...videos.keys()]);
}

/** The writes of the tracker, and of a collection's first reader. */
export const trackerCommands = {
  holdLease,
  releaseLease,
  bookCall,
  recordReply,
  recordTime,
  recordSuccess,
  recordFailure,
  replan,
  claimCollection,
  claimPending,
  releaseClaims,
  wakeWindows,
  tidy,
  recordTitles,
};

/** @typedef {Writes<typeof trackerCommands>} TrackerWrites */
