import Big from 'big.js';
import { copyWith } from '../platform/lists.js';
import { hasDelivered, videosAwaited } from './deliverables.js';
import { NOTHING_SOLD, chargesOf, rateOf, rounded } from './pricing.js';

/** @import { DealSums } from './windows/deal-sums.js' */
/** @import { Charge, PriceLine, Sold } from './pricing.js' */
/** @import { CommissionBasis } from './sales/commission.js' */
/** @import { WholeTerms } from './terms.js' */

export const DEAL_STATES = /** @type {const} */ ([
  'proposed',
  'booked',
  'running',
  'settled',
  'unresolved',
]);

/** @typedef {(typeof DEAL_STATES)[number]} DealState */
/** @typedef {{ status: 'pending' | 'met' | 'missed' | 'unknown', shortfall: number | null }} Guarantee */
/** @typedef {{ low: number, high: number }} Range of an amount */

/** The readings on the two sides of a deadline agree if their amounts are within this share. */
const AGREEING_SHARE = 0.1;

/**
 * @typedef {object} Outcome
 * @property {DealState} state
 * @property {number | null} views
 * @property {number | null} owed
 * @property {Range | null} range where the readings around a deadline leave the deal unresolved
 * @property {Guarantee | null} guarantee
 * @property {number | null} effectiveCpm
 * @property {PriceLine[]} lines
 */

/**
 * What a deal has delivered and what is owed for it.
 * @param {WholeTerms} terms
 * @param {DealSums} sums
 * @param {string | null} currency
 * @param {CommissionBasis} [sold] if it has a commission
 * @returns {Outcome}
 */
export function outcomeOf(terms, sums, currency, sold) {
  if (terms.proposed) {
    const unknown = { views: null, range: null, guarantee: null, effectiveCpm: null };
    return { state: 'proposed', owed: 0, lines: [], ...unknown };
  }
  const { agreed, ended } = terms;
  const { open = 0, unseen = 0, held = 0, heldAcrossGap = 0 } = sums;
  const booked = !hasDelivered({ terms, sums }) && !ended;
  const allIn = videosAwaited({ terms, sums }) === 0;
  // Only an agreement can end the wait for a video that was never seen.
  const closed = allIn && open === (agreed ? unseen + held : 0);
  const byAgreement = agreed?.owed !== undefined;
  const isPastDeadlines = closed || (allIn && open === heldAcrossGap);
  const awaitsSales = Boolean(sold && !sold.isFinal) && !byAgreement;
  // Until its sales are final, only its views can leave it unresolved.
  const judged = awaitsSales ? NOTHING_SOLD : sold;
  const range = isPastDeadlines && !byAgreement ? rangeOf(terms, sums, currency, judged) : null;
  const views = viewsOf(terms, sums);
  const guarantee = guaranteeOf(terms, sums, { booked, closed, isInDoubt: range !== null });

  const charges = range && range.low < range.high ? null : chargesNow(terms, sums, closed, sold);
  const { owed, lines } = charges ? rounded(charges, currency) : { owed: null, lines: [] };
  const isPriced = awaitsSales ? chargesNow(terms, sums, closed, judged) !== null : owed !== null;
  const known = isPriced && !range && (guarantee?.status !== 'unknown' || byAgreement);
  const over = (closed || range || (ended && byAgreement)) && !(known && awaitsSales);
  return {
    state: booked ? 'booked' : !over ? 'running' : known ? 'settled' : 'unresolved',
    views,
    owed,
    range,
    guarantee,
    effectiveCpm: owed === null ? null : rateOf(owed, views, 1000),
    lines,
  };
}

/** @type {(terms: WholeTerms, sums: DealSums) => number | null} */
const viewsOf = ({ agreed }, { unknown, views = 0 }) => agreed?.views ?? (unknown ? null : views);

/**
 * A deal's sums if each interpolated figure were the lower of its two readings, and the higher.
 * @param {DealSums} sums
 * @returns {DealSums[]}
 */
function sidesOf(sums) {
  const { views = 0, atLeast = 0, paidViews = 0, paidAtLeast = 0 } = sums;
  /** @type {(all: number, paid: number) => DealSums} */
  const moved = (all, paid) =>
    copyWith(sums, {
      views: views + all,
      atLeast: atLeast + all,
      paidViews: paidViews + paid,
      paidAtLeast: paidAtLeast + paid,
    });
  const { fewer = 0, more = 0, paidFewer = 0, paidMore = 0 } = sums;
  return fewer + more === 0 ? [sums, sums] : [moved(-fewer, -paidFewer), moved(more, paidMore)];
}

/** @type {(terms: WholeTerms, sums: DealSums) => boolean} */
const reachesGuarantee = ({ agreed, guaranteedViews = 0 }, { atLeast = 0 }) =>
  (agreed?.views ?? atLeast) >= guaranteedViews;

/**
 * What a deal comes to on the two sides of its interpolated figures, unless those agree on its
 * guarantee, on every bonus and nearly on the amount.
 * @type {(terms: WholeTerms, sums: DealSums, currency: string | null, sold?: Sold) => Range | null}
 */
function rangeOf(terms, sums, currency, sold) {
  if (!sums.fewer && !sums.more) return null;
  const [lower, higher] = sidesOf(sums).map((side) => {
    const charges = chargesNow(terms, side, true, sold);
    return (
      charges && {
        owed: rounded(charges, currency).owed,
        bonuses: charges.filter(({ kind }) => kind === 'bonus').length,
        isMet: reachesGuarantee(terms, side),
      }
    );
  });
  if (!lower || !higher) return null;
  const low = Math.min(lower.owed, higher.owed);
  const high = Math.max(lower.owed, higher.owed);
  const isClose = Big(high).minus(low).lte(Big(low).times(AGREEING_SHARE));
  const agree = isClose && lower.isMet === higher.isMet && lower.bonuses === higher.bonuses;
  return agree ? null : { low, high };
}

/**
 * Where the views at a deadline are unknown, the first counts after it. Views seldom fall, so those
 * at the deadline were almost surely no more.
 * @param {WholeTerms} terms
 * @param {DealSums} sums
 */
export function viewsAtMostOf(terms, sums) {
  const { open, unknown, readLater, views = 0, more = 0, laterViews = 0 } = sums;
  const isBounded = viewsOf(terms, sums) === null && !open && readLater === unknown;
  return isBounded ? views + more + laterViews : null;
}

/**
 * The views that a price goes by. Agreed views stand for all the deal's, so those of its
 * make-goods are taken off them.
 * @param {WholeTerms} terms
 * @param {DealSums} sums
 */
export function paidViewsOf({ agreed }, { paidUnknown, freeUnknown, views = 0, paidViews = 0 }) {
  if (agreed?.views === undefined) return paidUnknown ? null : paidViews;
  return freeUnknown ? null : Math.max(0, agreed.views - (views - paidViews));
}

/** @type {(terms: WholeTerms, sums: DealSums, closed: boolean, sold?: Sold) => Charge[] | null} */
function chargesNow(terms, sums, closed, sold) {
  const { agreed, ended, extras, guaranteedViews = 0 } = terms;
  if (agreed?.owed !== undefined)
    return [{ kind: 'agreed', label: 'As agreed', amount: Big(agreed.owed) }];
  const isEmpty = !hasDelivered({ terms, sums });
  if (isEmpty && !ended) return [];
  // A deal that ended with nothing delivered has earned no fee.
  if (isEmpty && !agreed) return chargesOf({ extras }, { views: 0, videos: 0 }) ?? [];
  const delivery = { views: paidViewsOf(terms, sums), videos: sums.paidPublic ?? 0, sold };
  // A make-good can meet the guarantee, but does not bring back a fee that was scaled down.
  const reached = delivery.views ?? sums.paidAtLeast ?? 0;
  if (!closed || terms.onShortfall !== 'proRata' || reached >= guaranteedViews)
    return chargesOf(terms, delivery);
  return delivery.views === null ? null : chargesOf(terms, { ...delivery, scaled: true });
}

/**
 * @param {WholeTerms} terms
 * @param {DealSums} sums
 * @param {{ booked: boolean, closed: boolean, isInDoubt: boolean }} stage
 * @returns {Guarantee | null}
 */
function guaranteeOf(terms, sums, { booked, closed, isInDoubt }) {
  const { guaranteedViews } = terms;
  if (guaranteedViews === undefined) return null;
  const [isMet, mayBeMet] = sidesOf(sums).map((side) => reachesGuarantee(terms, side));
  if (!booked && isMet) return { status: 'met', shortfall: 0 };
  const views = viewsOf(terms, sums);
  if ((closed || isInDoubt) && (views === null || mayBeMet))
    return { status: 'unknown', shortfall: null };
  const shortfall = views === null ? null : Math.max(0, guaranteedViews - views);
  return { status: closed ? 'missed' : 'pending', shortfall };
}
