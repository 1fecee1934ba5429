// Which orders a deal lays claim to.
import { nameKey } from '../../platform/text.js';
import { DAY } from '../../platform/time.js';
import { firstDeliveredAt } from '../deliverables.js';
import { DEFAULT_WINDOW_DAYS } from '../terms.js';

/** @import { DealKey, Standing } from '../standing.js' */

/**
 * Orders count from `startsAt` until just before `endsAt`. Refunds are awaited until `finalAt`.
 * @typedef {{ startsAt: number, endsAt: number, finalAt: number }} SalesPeriod
 */

/** @typedef {Pick<Standing, 'terms' | 'sums' | 'publishedAt' | 'firstCopyAt' | 'counted'>} Claiming */

/** @typedef {SalesPeriod & { codes: string[], unread: number }} Claim `unread` is 1 while a video's first reading may still move it */

/** @typedef {DealKey & { claim?: Claim, isChanged: boolean }} NewClaim what a write leaves a deal with */

/**
 * Spellings of a promo code that differ only in case have one key.
 * @param {string} code
 */
export function codeKey(code) {
  return nameKey(code).toUpperCase();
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
  const startsAt = Math.min(firstDeliveredAt(deal) ?? Infinity, deal.firstCopyAt ?? Infinity);
  if (deal.terms.proposed || startsAt === Infinity) return null;
  const endsAt = startsAt + salesDaysOf(deal.terms) * DAY;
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
  return claim && JSON.stringify(Object.values(claim));
}

/**
 * Whether it has codes, or had them until now.
 * @param {{ draft: Claiming }} deal
 */
export function countsOrders({ draft }) {
  return Boolean(draft.terms.codes || draft.counted);
}

/**
 * @param {{ draft: DealKey & Claiming }[]} deals
 * @returns {NewClaim[]}
 */
export function claimsIn(deals) {
  return deals.map(({ draft }) => ({
    collectionId: draft.collectionId,
    id: draft.id,
    claim: claimOf(draft),
    isChanged: claimKey(draft) !== draft.counted?.claim,
  }));
}

/**
 * @param {Standing[]} removed
 * @returns {NewClaim[]}
 */
export function claimsEnded(removed) {
  return removed.flatMap(({ collectionId, id, counted }) =>
    counted ? { collectionId, id, isChanged: true } : [],
  );
}
