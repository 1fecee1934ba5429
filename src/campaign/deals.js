import Big from 'big.js';
import { noFigure, showFigure } from './milestones.js';
import { roundToMinor, sumAmounts } from './money.js';
import { DEFAULT_WINDOW_DAYS } from './terms.js';
import { isoOrNull } from './time.js';
import { totalsOf } from './totals.js';

/** @import { Terms } from './terms.js' */
/** @import { Video } from './video.js' */
/** @import { Window } from './windows.js' */

/** @typedef {Window & { video: Video }} Part one video of a deal, with its window */
/** @typedef {'booked' | 'running' | 'settled' | 'unresolved'} State */
/** @typedef {{ status: 'pending' | 'met' | 'missed' | 'unknown', shortfall: number | null }} Guarantee */

/**
 * @typedef {object} Outcome
 * @property {State} state
 * @property {number | null} views
 * @property {number | null} owed
 * @property {Guarantee | null} guarantee
 * @property {number | null} effectiveCpm
 */

/** @typedef {{ terms: Terms, parts: Part[], outcome: Outcome }} Deal */

/** @type {(amount: Big | number, count: number | null, per?: number) => number | null} */
const ratio = (amount, count, per = 1) =>
  count ? Big(amount).times(per).div(count).toNumber() : null;

/**
 * What a deal has delivered and what is owed for it.
 * @param {Terms} terms
 * @param {Part[]} parts
 * @param {string | null} currency
 * @returns {Outcome}
 */
export function outcomeOf(terms, parts, currency) {
  const { agreed } = terms;
  const booked = parts.length === 0;
  // A video that was never seen has no deadline. Only an agreement can end the wait for it.
  const closed =
    !booked &&
    parts.length >= (terms.expectedVideos ?? 0) &&
    parts.every(
      (part) =>
        part.figure || (agreed && part.deadline === null && part.video.status === 'unavailable'),
    );

  const figures = parts.map((part) => (part.figure ?? part.video).views);
  const counted = figures.includes(null) ? null : sum(figures);
  const views = agreed?.views ?? counted;
  const atLeast =
    views ?? sum(parts.map((part, index) => figures[index] ?? part.figure?.before?.views ?? null));

  const amount =
    agreed?.owed === undefined ? (booked ? Big(0) : priceOf(terms, views)) : Big(agreed.owed);
  const owed = amount && roundToMinor(amount, currency);
  const guarantee = guaranteeOf(terms, { views, atLeast, booked, closed });
  const known = owed !== null && (guarantee?.status !== 'unknown' || agreed?.owed !== undefined);

  return {
    state: booked ? 'booked' : !closed ? 'running' : known ? 'settled' : 'unresolved',
    views,
    owed,
    guarantee,
    effectiveCpm: owed === null ? null : ratio(owed, views, 1000),
  };
}

/** @type {(counts: (number | null)[]) => number} */
const sum = (counts) =>
  counts.reduce((/** @type {number} */ total, count) => total + (count ?? 0), 0);

/** @type {(terms: Terms, views: number | null) => Big | null} */
function priceOf({ fee, cpm, cap }, views) {
  if (cpm === undefined) return fee === undefined ? null : Big(fee);
  if (views === null) return null;
  const price = Big(cpm)
    .times(views)
    .times('0.001')
    .plus(fee ?? 0);
  return cap !== undefined && price.gt(cap) ? Big(cap) : price;
}

/**
 * @param {Terms} terms
 * @param {{ views: number | null, atLeast: number, booked: boolean, closed: boolean }} delivered
 * @returns {Guarantee | null}
 */
function guaranteeOf({ guaranteedViews }, { views, atLeast, booked, closed }) {
  if (guaranteedViews === undefined) return null;
  if (!booked && atLeast >= guaranteedViews) return { status: 'met', shortfall: 0 };
  const shortfall = views === null ? null : Math.max(0, guaranteedViews - views);
  return { status: !closed ? 'pending' : views === null ? 'unknown' : 'missed', shortfall };
}

/**
 * @param {Deal[]} deals
 * @param {string | null} currency
 */
export function costOf(deals, currency) {
  /** @param {Deal[]} some */
  const owedBy = (some) => sumAmounts(some.map((deal) => deal.outcome.owed ?? 0));
  const known = deals.filter((deal) => deal.outcome.owed !== null);
  const measured = known.filter((deal) => deal.parts.some((part) => part.video.readAt !== null));
  const { impressions, engagements } = totalsOf(
    measured.flatMap((deal) => deal.parts.map((part) => part.video)),
  );
  const spent = owedBy(measured);
  const fees = deals
    .filter(({ terms, outcome }) => outcome.state === 'booked' && terms.agreed?.owed === undefined)
    .map((deal) => roundToMinor(Big(deal.terms.fee ?? 0), currency));
  return {
    currency,
    total: known.length === 0 && deals.length > 0 ? null : owedBy(known).toNumber(),
    booked: sumAmounts(fees).toNumber(),
    complete: known.length === deals.length,
    cpm: ratio(spent, impressions, 1000),
    cpv: ratio(spent, impressions),
    cpe: ratio(spent, engagements),
  };
}

/** @typedef {ReturnType<typeof costOf>} Cost */

/** @param {Deal} deal */
export const showDeal = ({ terms, parts, outcome }) => ({
  ...terms,
  windowDays: terms.windowDays ?? DEFAULT_WINDOW_DAYS,
  ...outcome,
  evidence: parts.map(({ video, deadline, figure }) => {
    const { readAt: at, views } = video;
    const latest = at === null || views === null ? null : { at, views };
    return {
      video: video.id,
      deadline: isoOrNull(deadline),
      ...showFigure(figure ?? noFigure('pending', latest)),
    };
  }),
});

/** @typedef {{ settled?: boolean, guarantee?: 'met' | 'missed' }} Announced what events have said */
/** @typedef {`deal.${'reopened' | 'settled' | 'guarantee_met' | 'guarantee_missed'}`} DealEvent */

/**
 * @param {Announced} announced
 * @param {Outcome} outcome
 * @param {boolean} replaced whether any of the deal's stored figures was replaced or dropped
 * @returns {{ events: DealEvent[], announced: Announced }}
 */
export function dealEvents(announced, outcome, replaced) {
  /** @type {DealEvent[]} */
  const events = [];
  const settled = outcome.state === 'settled';
  const reopened = announced.settled && (replaced || !settled);
  if (reopened) events.push('deal.reopened');

  const status = outcome.guarantee?.status;
  // A count that dips below the guarantee and climbs again is no news.
  const kept =
    status === 'pending' && announced.guarantee === 'met' && !reopened ? 'met' : undefined;
  const guarantee = status === 'met' || status === 'missed' ? status : kept;
  if (guarantee && guarantee !== announced.guarantee) events.push(`deal.guarantee_${guarantee}`);

  if (settled && (reopened || !announced.settled)) events.push('deal.settled');
  return { events, announced: { settled, guarantee } };
}
