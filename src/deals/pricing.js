import Big from 'big.js';
import { quotientOf, roundToMinor } from '../platform/money.js';
import { numberInWords, some } from '../platform/text.js';

/** @import { DraftTerms, WholeTerms } from './terms.js' */

export const LINE_KINDS = /** @type {const} */ ([
  'fee',
  'feePerVideo',
  'shortfall',
  'cpm',
  'bonus',
  'commission',
  'cap',
  'extra',
  'floor',
  'agreed',
]);

/** @typedef {(typeof LINE_KINDS)[number]} LineKind */
/** @typedef {{ kind: LineKind, label: string, amount: number }} PriceLine */
/** @typedef {{ kind: LineKind, label: string, amount: Big }} Charge a line that is not yet rounded */

/**
 * What a price is worked out from. Make-goods are in neither `views` nor `videos`.
 * @typedef {object} Delivery
 * @property {number | null} views
 * @property {number} videos those that have been public
 * @property {boolean} [scaled] whether the fees shrink by the views' shortfall
 * @property {Sold} [sold]
 */

/** @typedef {{ orders: number | null, revenue: number | null }} Sold what a commission is paid on */

/** @type {Sold} */
export const NOTHING_SOLD = { orders: 0, revenue: 0 };

/**
 * An amount for each `per` of a count, unrounded.
 * @param {Big | number | string} amount
 * @param {number | null | undefined} count
 * @param {number} [per]
 */
export function rateOf(amount, count, per = 1) {
  return count ? quotientOf(Big(amount).times(per), count) : null;
}

/**
 * Lowest first. A plain `cpm` is one tier.
 * @param {WholeTerms} terms
 */
export function tiersOf({ cpm, cpmTiers = [] }) {
  return cpm === undefined
    ? cpmTiers.toSorted((a, b) => a.fromViews - b.fromViews)
    : [{ fromViews: 0, cpm }];
}

/** @param {WholeTerms} terms */
export function dependsOnViews({ cpm, cpmTiers, bonuses }) {
  return cpm !== undefined || Boolean(cpmTiers?.length || bonuses?.length);
}

/**
 * Whether its price or its guarantee does.
 * @param {WholeTerms} terms
 */
export function goesByViews(terms) {
  return dependsOnViews(terms) || terms.guaranteedViews !== undefined;
}

/** @param {WholeTerms} terms */
export function hasPrice(terms) {
  const { fee, feePerVideo, commission, extras } = terms;
  return dependsOnViews(terms) || (fee ?? feePerVideo ?? commission ?? extras) !== undefined;
}

/** @param {WholeTerms} terms */
export function paysForVideos(terms) {
  return hasPrice(terms) || terms.agreed?.owed !== undefined;
}

/** @param {Charge[]} charges */
export function sumOf(charges) {
  return charges.reduce((sum, { amount }) => sum.plus(amount), Big(0));
}

/**
 * @param {NonNullable<WholeTerms['commission']>} commission
 * @param {Sold} [sold]
 * @returns {Charge | null} null without the figure that it goes by
 */
export function commissionOn({ percent, perOrder = 0 }, sold) {
  const { orders = null, revenue = null } = sold ?? {};
  if (percent === undefined) {
    if (orders === null) return null;
    const label = `Commission: ${some(orders, 'order')} at ${numberInWords(perOrder)} each`;
    return { kind: 'commission', label, amount: Big(perOrder).times(orders) };
  }
  if (revenue === null) return null;
  const sum = numberInWords(revenue).replace(/\.\d$/, '$&0');
  const source = orders === null ? 'in sales' : `from ${some(orders, 'order')}`;
  const label = `Commission: ${numberInWords(percent)}% of ${sum} ${source}`;
  return { kind: 'commission', label, amount: Big(percent).times(revenue).times('0.01') };
}

/**
 * `min(cap, fees + CPM part + bonuses + commission) + extras`, never below 0, step by step.
 * @param {WholeTerms} terms
 * @param {Delivery} delivery
 * @returns {Charge[] | null} null without a price, or without the views or sales that it needs
 */
export function chargesOf(terms, { views, videos, scaled, sold }) {
  if (!hasPrice(terms) || (views === null && dependsOnViews(terms))) return null;
  const commission = terms.commission && commissionOn(terms.commission, sold);
  if (commission === null) return null;
  const {
    fee,
    feePerVideo,
    guaranteedViews,
    viewCap = Infinity,
    cap,
    bonuses = [],
    extras = [],
  } = terms;
  /** @type {Charge[]} */
  const charges = [];
  /** @type {(kind: LineKind, label: string, amount: Big | number) => void} */
  const charge = (kind, label, amount) => void charges.push({ kind, label, amount: Big(amount) });

  if (fee !== undefined) charge('fee', 'Fee', fee);
  if (feePerVideo !== undefined)
    charge(
      'feePerVideo',
      `${some(videos, 'video')} at ${numberInWords(feePerVideo)} each`,
      Big(feePerVideo).times(videos),
    );
  if (scaled && views !== null && guaranteedViews && charges.length > 0) {
    const label = `Shortfall: ${numberInWords(views)} of ${numberInWords(guaranteedViews)} guaranteed views`;
    charge(
      'shortfall',
      label,
      sumOf(charges)
        .times(views - guaranteedViews)
        .div(guaranteedViews),
    );
  }

  const paidViews = Math.min(views ?? 0, viewCap);
  tiersOf(terms).forEach(({ fromViews, cpm }, place, tiers) => {
    const inTier = Math.max(
      0,
      Math.min(paidViews, tiers[place + 1]?.fromViews ?? Infinity) - fromViews,
    );
    if (inTier === 0 && place > 0) return;
    const capped =
      Number(views) > viewCap && fromViews + inTier === viewCap ? ', up to the view cap' : '';
    charge(
      'cpm',
      `${some(inTier, 'view')} at ${numberInWords(cpm)} per 1,000${capped}`,
      Big(cpm).times(inTier).times('0.001'),
    );
  });
  for (const bonus of bonuses)
    if (Number(views) >= bonus.views)
      charge('bonus', `Bonus at ${some(bonus.views, 'view')}`, bonus.amount);
  if (commission) charges.push(commission);
  if (cap !== undefined && sumOf(charges).gt(cap))
    charge('cap', `Capped at ${numberInWords(cap)}`, Big(cap).minus(sumOf(charges)));

  for (const { label, amount } of extras) charge('extra', label, amount);
  if (sumOf(charges).lt(0)) charge('floor', 'Never less than nothing', sumOf(charges).neg());
  return charges;
}

/**
 * Rounds the sum once. Each line is what it adds to the rounded sum so far, so they add up to it.
 * @param {Charge[]} charges
 * @param {string | null} currency
 * @returns {{ owed: number, lines: PriceLine[] }}
 */
export function rounded(charges, currency) {
  let [exact, owed] = [Big(0), 0];
  const lines = charges.map(({ kind, label, amount }) => {
    const before = owed;
    exact = exact.plus(amount);
    // Adding 0 turns -0 into 0.
    owed = roundToMinor(exact, currency) + 0;
    return { kind, label, amount: Big(owed).minus(before).toNumber() + 0 };
  });
  return { owed, lines };
}

/**
 * What a deal comes to, if its terms alone decide that.
 * @type {(terms: DraftTerms, currency: string | null) => number | undefined}
 */
export function fixedPriceOf(terms, currency) {
  if (terms.agreed?.owed !== undefined) return roundToMinor(Big(terms.agreed.owed), currency);
  const videos = terms.videos.length - (terms.makeGoods?.length ?? 0);
  const isOpen =
    terms.feePerVideo !== undefined && (terms.deliverables || videos < (terms.expectedVideos ?? 1));
  if (!hasPrice(terms) || isOpen || terms.onShortfall === 'proRata') return undefined;
  const charges = chargesOf(terms, { views: null, videos, scaled: false });
  return charges ? rounded(charges, currency).owed : undefined;
}
