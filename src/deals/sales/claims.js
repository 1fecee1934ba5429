// Which orders a deal lays claim to.
import { nameKey } from '../../platform/text.js';
import { DAY } from '../../platform/time.js';
import { firstDeliveredAt } from '../deliverables.js';
import { DEFAULT_WINDOW_DAYS } from '../terms.js';

/** @import { Standing } from '../standing.js' */

/**
 * Orders count from `startsAt` until just before `endsAt`. Refunds are awaited until `finalAt`.
 * @typedef {{ startsAt: number, endsAt: number, finalAt: number }} SalesPeriod
 */

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'publishedAt' | 'firstCopyAt' | 'counted'>} Claiming */

/** @typedef {SalesPeriod & { codes: string[], unread: number }} Claim `unread` is 1 while a video's first reading may still move it */

/**
 * Spellings of a promo code that differ only in case, or by what pasting leaves unseen, have one key.
 * @param {string} code
 */
export function codeKey(code) {
  return nameKey(code.normalize('NFKC').replace(/\p{Cf}/gu, '')).toUpperCase();
}

/** @param {Standing['terms']} terms */
export function salesDaysOf({ salesDays, windowDays }) {
  return salesDays ?? windowDays ?? DEFAULT_WINDOW_DAYS;
}

/**
 * @param {Claiming} deal
 * @returns {SalesPeriod | null} null until it is published
 */
export function salesPeriodOf(deal) {
  const publishedAt = firstDeliveredAt(deal) ?? deal.firstCopyAt;
  if (deal.terms.proposed || publishedAt === undefined) return null;
  // A re-upload has all its days, as it has a window of its own, and keeps those of the first copy.
  const startsAt = Math.min(publishedAt, deal.firstCopyAt ?? Infinity);
  const endsAt = publishedAt + salesDaysOf(deal.terms) * DAY;
  return { startsAt, endsAt, finalAt: endsAt + (deal.terms.holdDays ?? 0) * DAY };
}

/** @param {Standing['terms']} terms */
export function codeKeysOf({ codes = [] }) {
  return [...new Set(codes.map(codeKey))].sort();
}

export const NEVER = Number.MAX_SAFE_INTEGER;

/**
 * Until a deal is published its period holds no order, but its codes are known to be a deal's.
 * @param {Claiming} deal
 * @returns {Claim | undefined}
 */
export function claimOf(deal) {
  if (!deal.terms.codes) return undefined;
  const period = salesPeriodOf(deal) ?? { startsAt: NEVER, endsAt: NEVER, finalAt: NEVER };
  return { ...period, codes: codeKeysOf(deal.terms), unread: deal.sums.unread ? 1 : 0 };
}

/**
 * Equal for two deals with the same claim.
 * @param {Claiming} deal
 */
export function claimKey(deal) {
  const claim = claimOf(deal);
  return (
    claim &&
    JSON.stringify([claim.codes, claim.startsAt, claim.endsAt, claim.finalAt, claim.unread])
  );
}
