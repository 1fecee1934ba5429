import { DateTime } from 'luxon';
import { addSums } from '../../platform/tally.js';
import { DAY, MINUTE, floorTo } from '../../platform/time.js';
import { CLOCK_TOLERANCE } from '../../platform/clock.js';

/** @import { Limits, Method, Purpose } from '../network.js' */

/**
 * @typedef {object} Bucket
 * @property {Partial<Record<Purpose, number>>} spent today
 * @property {number} credit routine calls that may be made at `creditAt`
 * @property {number} creditAt
 * @property {number} minute
 * @property {number} minuteCalls
 */

/** @typedef {{ startsAt: number, resetsAt: number } & Record<Method, Bucket>} MeterDay */

/**
 * `before` is the day that it replaced, which is today again if a clock had only jumped.
 * @typedef {MeterDay & { before?: MeterDay }} Meter
 */

/** @type {Method[]} */
export const METHODS = ['videos', 'batchGetStats'];

/** The share of a bucket that only one purpose may spend. The other purposes have none. */
const RESERVES = {
  videos: { deadline: 0.05, milestone: 0.1, first: 0.1, routine: 0 },
  batchGetStats: { deadline: 0.05, milestone: 0.1, first: 0, routine: 0 },
};

/** The calls that looking up one channel takes: the channel, its uploads and their counts. */
export const CALLS_PER_LOOKUP = 3;

/** The most that lookups spend of a day. It fits in the headroom that the schedule leaves. */
const LOOKUP_SHARE = 0.05;

/** The most that refreshing titles spends of a day. */
const TITLES_SHARE = 0.02;

/** YouTube allows 600 in any minute, and two of our minutes can meet inside one of its own. */
const BATCH_CALLS_PER_MINUTE = 300;

/** @returns {Bucket} */
const unspent = () => ({
  spent: { deadline: 0, milestone: 0, first: 0, routine: 0 },
  credit: 0,
  creditAt: 0,
  minute: 0,
  minuteCalls: 0,
});

/**
 * Today's meter. A quota day ends at midnight Pacific, so it has 23, 24 or 25 hours.
 * @param {Meter | undefined} stored
 * @param {number} now
 * @returns {Meter}
 */
export function meterAt(stored, now) {
  /** @param {MeterDay} day */
  const isToday = (day) => now < day.resetsAt && now >= day.startsAt - CLOCK_TOLERANCE;
  if (stored && isToday(stored)) return stored;
  if (stored?.before && isToday(stored.before)) {
    const today = structuredClone(stored.before);
    for (const method of METHODS) addSums(today[method].spent, stored[method].spent);
    return today;
  }
  const day = DateTime.fromMillis(now, { zone: 'America/Los_Angeles' }).startOf('day');
  return {
    startsAt: day.toMillis(),
    resetsAt: day.plus({ days: 1 }).toMillis(),
    videos: unspent(),
    batchGetStats: unspent(),
    ...(stored && { before: /** @type {Meter} */ ({ ...stored, before: undefined }) }),
  };
}

/** @param {Bucket} bucket */
export function usedOf({ spent }) {
  return Object.values(spent).reduce((sum, calls) => sum + calls, 0);
}

/**
 * The calls left today for a purpose: all but what others have spent or still have in reserve.
 * @param {Bucket} bucket
 * @param {Method} method
 * @param {Purpose} purpose
 * @param {number} dailyQuota
 */
export function leftFor(bucket, method, purpose, dailyQuota) {
  let left = dailyQuota - usedOf(bucket);
  for (const [other, share] of /** @type {[Purpose, number][]} */ (
    Object.entries(RESERVES[method])
  )) {
    if (other !== purpose)
      left -= Math.max(0, Math.round(share * dailyQuota) - (bucket.spent[other] ?? 0));
  }
  return Math.max(0, left);
}

/**
 * Routine calls a millisecond: over a whole day with nothing spent, and over the rest of this one.
 * @param {Meter} meter
 * @param {Method} method
 * @param {number} dailyQuota
 * @param {number} now
 * @returns {{ steady: number, left: number }}
 */
export function routineRates(meter, method, dailyQuota, now) {
  return {
    steady: leftFor(unspent(), method, 'routine', dailyQuota) / (meter.resetsAt - meter.startsAt),
    left: leftFor(meter[method], method, 'routine', dailyQuota) / (meter.resetsAt - now),
  };
}

/**
 * Routine calls are paced by credit that builds up at the rate which would last until the reset.
 * It is stored, so a restart brings no fresh burst.
 * @type {(meter: Meter, method: Method, limits: Limits, now: number) => number}
 */
function creditOf(meter, method, { dailyQuota, refreshMs }, now) {
  const { credit, creditAt } = meter[method];
  const rate = routineRates(meter, method, dailyQuota, now).left;
  // Credit that was stamped by a clock that ran ahead would never build up.
  const elapsed = creditAt > now + CLOCK_TOLERANCE ? Infinity : Math.max(0, now - creditAt);
  return Math.min(credit + rate * Math.min(elapsed, DAY), rate * refreshMs + 2);
}

/**
 * The calls that lookups may still make today. They leave what routine readings need to go on at
 * half speed until the reset.
 * @param {Meter} meter
 * @param {number} dailyQuota
 * @param {number} now
 */
export function leftForLookups(meter, dailyQuota, now) {
  const share = Math.max(CALLS_PER_LOOKUP, Math.round(LOOKUP_SHARE * dailyQuota));
  const { steady } = routineRates(meter, 'videos', dailyQuota, now);
  const forReadings = Math.ceil((steady / 2) * (meter.resetsAt - now));
  const spare = leftFor(meter.videos, 'videos', 'lookup', dailyQuota) - forReadings;
  return Math.max(0, Math.min(spare, share - (meter.videos.spent.lookup ?? 0)));
}

/** @type {(bucket: Bucket, dailyQuota: number) => number} */
function leftForTitles({ spent }, dailyQuota) {
  return Math.ceil(TITLES_SHARE * dailyQuota) - (spent.titles ?? 0);
}

/**
 * How many calls may be made now.
 * @param {Meter} meter
 * @param {Method} method
 * @param {Purpose} purpose
 * @param {Limits} limits
 * @param {number} now
 */
export function allowance(meter, method, purpose, limits, now) {
  const bucket = meter[method];
  const thisMinute = bucket.minute === floorTo(now, MINUTE) ? bucket.minuteCalls : 0;
  return Math.min(
    leftFor(bucket, method, purpose, limits.dailyQuota),
    purpose === 'routine' ? Math.floor(creditOf(meter, method, limits, now)) : Infinity,
    purpose === 'lookup' ? leftForLookups(meter, limits.dailyQuota, now) : Infinity,
    purpose === 'titles' ? leftForTitles(bucket, limits.dailyQuota) : Infinity,
    method === 'batchGetStats' ? BATCH_CALLS_PER_MINUTE - thisMinute : Infinity,
  );
}

/**
 * The meter after one call.
 * @param {Meter} meter
 * @param {Method} method
 * @param {Purpose} purpose
 * @param {Limits} limits
 * @param {number} now
 * @returns {Meter}
 */
export function spend(meter, method, purpose, limits, now) {
  const was = meter[method];
  const minute = floorTo(now, MINUTE);
  const bucket = {
    ...was,
    spent: { ...was.spent, [purpose]: (was.spent[purpose] ?? 0) + 1 },
    minute,
    minuteCalls: (was.minute === minute ? was.minuteCalls : 0) + 1,
    ...(purpose === 'routine' && {
      credit: creditOf(meter, method, limits, now) - 1,
      creditAt: was.creditAt > now + CLOCK_TOLERANCE ? now : Math.max(now, was.creditAt),
    }),
  };
  return { ...meter, [method]: bucket };
}
