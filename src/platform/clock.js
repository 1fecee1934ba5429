import { sharedState } from './db/shared-state.js';
import { some } from './text.js';
import { MINUTE, SECOND, isoOrNull } from './time.js';

/** @import { Queries } from './db/database.js' */
/** @import { SharedState } from './db/shared-state.js' */

/** Clocks that differ by less than this agree. `Date` has whole seconds, and a call takes time. */
export const CLOCK_TOLERANCE = MINUTE;

/**
 * What the upstream's `Date` headers have said of this service's clock.
 * @typedef {object} Clock
 * @property {number} confirmedAt a time that both clocks have reached
 * @property {number} skewMs how far ours was ahead at the last reply; 0 if they agreed
 */

/** @type {SharedState<{ clock?: Clock }>} */
export const clockState = sharedState();

/**
 * Every reply moves it, and a time that was confirmed stays so. A planned write does not rest on it.
 * @param {Queries} db
 */
const readClock = (db) => clockState.read(db.unnoted ?? db, 'clock');

/**
 * One call's times: ours when it was sent, `steadyTime` then, and the upstream's own.
 * @typedef {{ at: number, steadyAt: number, date: number | null }} CallTimes
 */

/** Milliseconds that no setting of the clock moves, and that all of a machine's processes share. */
export function steadyTime() {
  return Number(process.hrtime.bigint() / 1_000_000n);
}

/**
 * When a reply's counts were true, and what it shows of the clocks.
 * @param {Clock | undefined} clock
 * @param {Pick<CallTimes, 'at' | 'date'>} times
 * @param {{ ageMs: number, isReal: boolean }} reply how long ago the call was sent, and whether to a
 *   network itself
 * @returns {{ readAt: number, current: boolean, clock: Clock }} `current` is whether both clocks
 *   say that `readAt` is the present, so that any later stamp is wrong
 */
export function judgeReply(clock, { at, date }, { ageMs, isReal }) {
  const confirmed = clock?.confirmedAt ?? 0;
  const skewMs = date === null || Math.abs(at - date) <= CLOCK_TOLERANCE ? 0 : at - date;
  // Any other upstream that is ahead may be a mock whose clock was moved. It is believed only if
  // our own clock has gone back behind a time that was confirmed.
  const wrong = isReal || skewMs > 0 || at < confirmed - CLOCK_TOLERANCE;
  const readAt = wrong ? at - skewMs : at;
  const current = skewMs === 0 && ageMs <= CLOCK_TOLERANCE / 2;
  const confirmedAt = current ? readAt : Math.max(confirmed, readAt);
  return { readAt, current, clock: { confirmedAt, skewMs } };
}

/**
 * The present, as far as the upstream has confirmed it. What cannot be undone goes by this: closing
 * a window, calling a payment overdue, and purging history.
 * @param {Queries} db
 * @param {number} now
 */
export async function confirmedNow(db, now) {
  const { clock } = await readClock(db);
  return confirmedBy(clock, now);
}

/** @type {(clock: Clock | undefined, now: number) => number} */
const confirmedBy = (clock, now) => Math.min(now, (clock?.confirmedAt ?? 0) + CLOCK_TOLERANCE);

/** @param {Clock | undefined} clock */
export function showClock(clock) {
  const skewSeconds = clock ? Math.round(clock.skewMs / SECOND) : null;
  const state =
    skewSeconds === null
      ? 'unknown'
      : skewSeconds === 0
        ? 'ok'
        : skewSeconds > 0
          ? 'ahead'
          : 'behind';
  const effect =
    state === 'ahead'
      ? "Windows close and history is purged by YouTube's time."
      : 'Readings at deadlines are taken late.';
  return {
    state,
    skewSeconds,
    confirmedAt: isoOrNull(clock?.confirmedAt),
    detail: skewSeconds
      ? `This machine's clock is ${some(Math.abs(skewSeconds), 'second')} ${state === 'ahead' ? 'ahead of' : 'behind'} YouTube's. ${effect} Set the clock, and keep it synchronised.`
      : null,
  };
}

/**
 * The time for a record that is kept for good, which is ours unless that is known to run ahead, and
 * as much of it as is confirmed.
 * @param {Queries} db
 * @param {number} ours
 */
export async function recordedNow(db, ours) {
  const { clock } = await readClock(db);
  const now = clock && clock.skewMs > 0 ? Math.min(ours, clock.confirmedAt) : ours;
  return { now, confirmed: confirmedBy(clock, now) };
}
