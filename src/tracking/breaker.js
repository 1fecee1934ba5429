import { remedyOf } from '../networks/failures.js';
import { HOUR, MINUTE, SECOND, isoOrNull } from '../platform/time.js';

/** @import { Kind } from '../networks/failures.js' */
/** @import { Method, Purpose } from '../networks/network.js' */

/**
 * A method that is failing. No call is booked before `retryAt`, and then only one, as a probe.
 * @typedef {{ kind: Kind, message: string, since: number, at: number, retryAt: number }} Failure
 */

/** @typedef {Partial<Record<Method | 'channels' | 'lookups' | 'titles', Failure>>} Upstream */

/**
 * Calls about channels share the quota of `videos`, but their failures hold up no reading. Nor
 * do those of the lookups that people ask for, or of refreshing titles, hold up watching.
 * @param {{ method: Method, purpose?: Purpose }} call
 * @returns {keyof Upstream}
 */
export function circuitOf({ method, purpose }) {
  if (purpose === 'lookup') return 'lookups';
  if (purpose === 'titles') return 'titles';
  return purpose === 'watch' ? 'channels' : method;
}

/** Longer than a call's deadline, so that probes don't overlap. */
export const PROBE_MS = 15 * SECOND;

const PAUSES = {
  retry: [SECOND, 2 * MINUTE],
  wait: [2 * MINUTE, 10 * MINUTE],
  operator: [10 * SECOND, 15 * MINUTE],
};

/**
 * The pause grows with how long the failure has lasted, not with how many calls met it.
 * @param {Failure | undefined} last
 * @param {{ kind: Kind, message: string, sentAt: number, now: number, jitter: number }} failed `jitter` is from 0 to 1
 * @param {{ startsAt: number, resetsAt: number }} [day] the quota day in which the call was sent
 * @returns {Failure}
 */
export function afterFailure(
  last,
  { kind, message, sentAt, now, jitter },
  day = { startsAt: now, resetsAt: now + HOUR },
) {
  const since = last?.since ?? now;
  const remedy = remedyOf(kind);
  if (remedy === 'reset') {
    // If YouTube's midnight comes a little after ours, that must not cost the whole day.
    const early = since < day.startsAt && sentAt < day.startsAt + HOUR;
    return { kind, message, since, at: now, retryAt: early ? now + 5 * MINUTE : day.resetsAt };
  }
  if (last?.kind === 'quota_exceeded' && last.retryAt > now + PROBE_MS) return last;
  const [least, most] = PAUSES[remedy];
  const pause = Math.min(most, Math.max(least, (now - since) / 3)) * (0.5 + jitter / 2);
  return { kind, message, since, at: now, retryAt: now + Math.round(pause) };
}

/**
 * @param {Failure | undefined} failure
 * @param {number} now
 * @returns {number} how many calls it lets through
 */
export function passable(failure, now) {
  return !failure ? Infinity : now >= failure.retryAt ? 1 : 0;
}

/**
 * A call that was already under way when another failed proves no recovery.
 * @param {Failure | undefined} failure
 * @param {number} sentAt of a call that succeeded
 */
export function hasRecovered(failure, sentAt) {
  return failure !== undefined && (sentAt > failure.at || failure.at > sentAt + HOUR);
}

/** @param {Failure | undefined} failure */
export function showFailure(failure) {
  return {
    state: failure?.kind ?? 'ok',
    detail: failure?.message ?? null,
    since: isoOrNull(failure?.since),
    retryAt: isoOrNull(failure?.retryAt),
  };
}
