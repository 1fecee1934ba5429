// Which orders a deal lays claim to, and which of several deals gets one.
import { nameKey } from '../../platform/text.js';
import { DAY } from '../../platform/time.js';
import { firstDeliveredAt } from '../deliverables.js';
import { DEFAULT_WINDOW_DAYS } from '../terms.js';

/** @import { DealKey, Standing } from '../standing.js' */

/**
 * Orders count from `startsAt` until just before `endsAt`. Refunds are awaited until `finalAt`.
 * @typedef {{ startsAt: number, endsAt: number, finalAt: number }} SalesPeriod
 */

/** @typedef {Pick<Standing, 'terms' | 'publishedAt' | 'counted'>} Claiming */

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
  const startsAt = deal.terms.proposed ? null : firstDeliveredAt(deal);
  if (startsAt === null) return null;
  const endsAt = startsAt + salesDaysOf(deal.terms) * DAY;
  return { startsAt, endsAt, finalAt: endsAt + (deal.terms.holdDays ?? 0) * DAY };
}

/** @param {Standing['terms']} terms */
export function codeKeysOf({ codes = [] }) {
  return [...new Set(codes.map(codeKey))].sort();
}

const NEVER = Number.MAX_SAFE_INTEGER;

/**
 * Until a deal is published its period holds no order, but its codes are known to be a deal's.
 * @param {Claiming} deal
 * @returns {(SalesPeriod & { codes: string[] }) | undefined}
 */
export function claimOf(deal) {
  if (!deal.terms.codes) return undefined;
  const period = salesPeriodOf(deal) ?? { startsAt: NEVER, endsAt: NEVER, finalAt: NEVER };
  return { ...period, codes: codeKeysOf(deal.terms) };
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
 * Whether its claim has changed since its orders were counted. That lasts only within one write:
 * orders are counted once all of the write's deals are stored, as any of them may be a rival.
 * @param {Claiming} deal
 */
export function awaitsRecount(deal) {
  return claimKey(deal) !== deal.counted?.claim;
}

/**
 * The deals whose claim is new, has changed or has gone.
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 * @returns {DealKey[]}
 */
export function newClaims(moves) {
  return moves.flatMap(({ was, is }) => {
    const deal = is ? awaitsRecount(is) && is : was?.counted && was;
    return deal ? { collectionId: deal.collectionId, id: deal.id } : [];
  });
}

/**
 * The claim that gets an order: of those that hold its time, the one that starts last. The ids only
 * decide between deals that were published at the same moment.
 * @template {SalesPeriod & { collectionId: string, dealId: string }} Claim
 * @param {number} at
 * @param {Claim[]} claims on any of its codes
 */
export function winningClaim(at, claims) {
  /** @param {Claim} claim */
  const name = ({ collectionId, dealId }) => `${collectionId} ${dealId}`;
  /** @type {Claim | undefined} */
  let best;
  for (const claim of claims) {
    if (at < claim.startsAt || at >= claim.endsAt) continue;
    const lead = best ? claim.startsAt - best.startsAt : 1;
    if (lead > 0 || (best && lead === 0 && name(claim) < name(best))) best = claim;
  }
  return best;
}
