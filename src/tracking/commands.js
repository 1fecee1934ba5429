import { SECOND } from '../campaign/time.js';
import { countTiers } from '../store/due.js';
import { recordAnswers } from '../store/record-answers.js';
import { readState, writeState } from '../store/state.js';
import { PROBE_MS, afterFailure, passable } from './breaker.js';
import { allowance, meterAt, spend } from './quota.js';
import { planFor } from './schedule.js';
import { loadTracking } from './state.js';

/** @import { Bulk, Transaction } from '../store/commit.js' */
/** @import { Queries } from '../store/database.js' */
/** @import { Method } from '../youtube/reply.js' */
/** @import { Limits, Purpose } from './quota.js' */

export const LEASE_MS = 6 * SECOND;

/**
 * Takes or renews the tracker's lease. The fence rises with each new holder, and calls booked
 * under an older one are refused.
 * @type {(tx: Queries, args: { holder: string, now: number }) => Promise<number | null>}
 */
export async function holdLease(tx, { holder, now }) {
  const { lease } = await readState(tx, 'lease');
  const held = lease?.holder === holder;
  if (lease && !held && lease.until > now) return null;
  const fence = held ? lease.fence : (lease?.fence ?? 0) + 1;
  await writeState(tx, { lease: { holder, fence, until: now + LEASE_MS } });
  return fence;
}

/** @type {(tx: Queries, args: { holder: string }) => Promise<void>} */
export async function releaseLease(tx, { holder }) {
  const { lease } = await readState(tx, 'lease');
  if (lease?.holder === holder) await writeState(tx, { lease: { ...lease, until: 0 } });
}

/**
 * Books one call before it is made, and says whether it may be.
 * @type {Bulk<{ method: Method, purpose: Purpose, fence?: number, limits: Limits, now: number }, boolean>}
 */
export const bookCall = {
  async many(tx, calls) {
    const state = await loadTracking(tx, Math.max(...calls.map((call) => call.now)));
    let { meter } = state;
    const booked = calls.map(({ method, purpose, fence, limits, now }) => {
      const failure = state.upstream[method];
      if (fence !== undefined && fence !== state.lease?.fence) return false;
      if (passable(failure, now) < 1 || allowance(meter, method, purpose, limits, now) < 1)
        return false;
      if (failure) failure.retryAt = now + PROBE_MS;
      meter = spend(meter, method, purpose, limits, now);
      return true;
    });
    if (booked.includes(true)) await writeState(tx, { meter, upstream: state.upstream });
    return booked;
  },
};

/** @type {(tx: Transaction, args: Omit<Parameters<typeof recordAnswers>[1], 'detailed'> & { method: Method }) => Promise<void>} */
export async function recordReply(tx, { method, ...reply }) {
  await recordAnswers(tx, { ...reply, detailed: method === 'videos' });
  const { upstream } = await readState(tx, 'upstream');
  // A call that was already under way when another failed proves no recovery.
  if (!upstream?.[method] || reply.at <= upstream[method].at) return;
  await writeState(tx, { upstream: { ...upstream, [method]: undefined } });
  tx.touch('read', 'all');
}

/** @type {(tx: Transaction, args: Parameters<typeof afterFailure>[1] & { method: Method }) => Promise<void>} */
export async function recordFailure(tx, { method, ...failed }) {
  const { upstream } = await loadTracking(tx, failed.now);
  const failure = afterFailure(upstream[method], failed, meterAt(undefined, failed.sentAt));
  await writeState(tx, { upstream: { ...upstream, [method]: failure } });
  if (failure.kind !== upstream[method]?.kind) tx.touch('read', 'all');
}

/** @type {(tx: Transaction, args: { limits: Limits, now: number }) => Promise<number>} the videos planned for */
export async function replan(tx, { limits, now }) {
  const { plan: last, meter, upstream } = await loadTracking(tx, now);
  const counts = await countTiers(tx);
  const plan = planFor({ counts, meter, upstream, last }, limits, now);
  if (JSON.stringify(plan) !== JSON.stringify(last)) {
    await writeState(tx, { plan });
    tx.touch('read', 'all');
  }
  return counts.reduce((sum, count) => sum + count);
}

/**
 * What failed with another key or address says nothing about these.
 * @type {(tx: Queries, fingerprint: string) => Promise<void>}
 */
export async function adoptCredentials(tx, fingerprint) {
  const { credentials } = await readState(tx, 'credentials');
  if (credentials !== fingerprint) await writeState(tx, { credentials: fingerprint, upstream: {} });
}
