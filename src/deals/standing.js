import Big from 'big.js';
import { copyWith } from '../platform/lists.js';
import { roundToMinor } from '../platform/money.js';
import { addSums } from '../platform/tally.js';
import { iso, isoOrNull } from '../platform/time.js';
import { dealEventData, dealEvents } from './announcements.js';
import { balanceOf, duePartsAfter, settledAtOf } from './balance.js';
import { billDeal, dueAtOf, showBill } from './bills/bills.js';
import { viewsNotesOf } from './by-network.js';
import { billedOf } from './client-price.js';
import { atClientPrices, costOfDeal } from './cost.js';
import { creatorNameOf } from './deal-names.js';
import { showDelivery } from './deliverables.js';
import { offeredViewsOf } from './delivery-flags.js';
import { flagsOf, raisedCodes, showFlag } from './flags.js';
import { priceBoundsOf } from './price-bounds.js';
import { rateOf } from './pricing.js';
import { ordersDueAt, outcomeWithSales, paidUnderAfter } from './sales/commission.js';
import { showSales } from './sales/results.js';
import { forecastOf } from './windows/forecasts.js';
import { viewsAtMostOf } from './outcome.js';
import { suggestionsOf, videoDueAt, watchesNow } from './watching/watch.js';

/** @import { EventData, EventType } from '../events/event-types.js' */
/** @import { Announced } from './announcements.js' */
/** @import { DuePart } from './balance.js' */
/** @import { Credit } from './bills/accounts.js' */
/** @import { Bill } from './bills/bills.js' */
/** @import { BillAsItWas } from './bills/rescheduling.js' */
/** @import { CostSums } from './cost.js' */
/** @import { CreatorLink } from './creator-links.js' */
/** @import { DealSums } from './windows/deal-sums.js' */
/** @import { Flag } from './flags.js' */
/** @import { Forecast } from './windows/forecasts.js' */
/** @import { Outcome } from './outcome.js' */
/** @import { SettledSales } from './sales/commission.js' */
/** @import { CountedOrders } from './sales/figures.js' */
/** @import { WholeTerms } from './terms.js' */
/** @import { Watch } from './watching/watch.js' */

/**
 * Raise it when a rule gives another standing for the same facts. The next start then works all
 * standings out again.
 */
export const RULES_VERSION = 6;

/** @typedef {{ collectionId: string, id: string }} DealKey */

/** @typedef {{ id: string, currency: string | null, markup: number | null }} Pricing a collection, as far as its deals' amounts depend on it */

/**
 * A deal's last settlement, made `at` one time. The deal first settled at `firstAt`.
 * @typedef {{ number: number, owed: number, currency: string | null, firstAt: number, at: number, parts: DuePart[] }} LastSettlement
 */

/**
 * Where a deal stands. It is stored, and kept current by each transaction that affects it.
 * @typedef {object} Standing
 * @property {string} collectionId
 * @property {string} id
 * @property {number} place in its collection's order
 * @property {string | null} currency
 * @property {number} [markup] its collection's, in per cent
 * @property {WholeTerms} terms
 * @property {DealSums} sums
 * @property {{ id: string, channelId: string | null, channelTitle: string | null } | null} firstVideo
 * @property {number} payments the sum of those that are not void, as they were recorded
 * @property {number} paymentCount of those
 * @property {number} paid that sum in the minor unit of the present currency
 * @property {Outcome} outcome
 * @property {LastSettlement | null} settlement
 * @property {CreatorLink} [creator] unless it has no name, account or channel
 * @property {number} [bookedAt] when it was made, or ceased to be proposed
 * @property {number} [publishedAt] when its first video was public
 * @property {Bill[]} bills
 * @property {Credit[]} [credits] its payments that are not void, in order
 * @property {number} [scheduled] what its instalments come to before any is cut, until it settles
 * @property {{ mark: string, size: string, amount: number }[]} [settledInstalments] the most that each
 *   can be from when the deal settles. A later raise is part of the final bill
 * @property {Record<string, BillAsItWas & { run: string, amount: number }>} [inRuns] the bills in open
 *   runs, by the keys that they had then
 * @property {number} overdue how much of its bills is late
 * @property {number} [nextLateAt] when more of them becomes late, if nothing is paid
 * @property {number} [closedAt] the latest deadline of its closed windows
 * @property {number} [agreedAt] when its agreed figures were given
 * @property {string} [priceWhenAgreed] stands for the price that it had then, if that was changed since
 * @property {{ inPlaceOf: string, outcome: Partial<Outcome> }} [keptAmount] what it settled at under
 *   earlier rules. That holds until an edit or a reading changes what the present rules give
 * @property {{ at: number, owed: number, currency: string | null }} [amended] the settled amount that
 *   the service itself last changed or reopened, and when it did
 * @property {string} [sheetWarning] what its sheet warned of, and was not answered
 * @property {Record<string, Watch>} [watches] by network, for each on which it has had an account
 * @property {true} [late] whether a video that it awaits is overdue
 * @property {CountedOrders} [counted] its orders, if it has promo codes
 * @property {{ orders?: number, revenue?: number }} [salesEnteredAt] when each of those terms was last changed
 * @property {number} [firstCopyAt] when it was first published, if a video that has gone was taken out since
 * @property {SettledSales} [settledSales] the orders that its commission settled on
 * @property {string} [paidUnder] stands for the terms under which it settled, while its orders are marked as paid to it
 * @property {true} [ordersLate] whether its commission still awaits orders after their time
 * @property {Forecast} [forecast]
 * @property {Flag[]} flags
 * @property {Announced} announced
 * @property {CostSums} cost what it adds to its collection's
 */

/**
 * A standing whose facts have changed, before the rules are applied to them.
 * @typedef {Omit<Standing, 'paid' | 'outcome' | 'bills' | 'overdue' | 'cost'>} Draft
 */

/** What a deal has before anything has happened to it. */
export const NO_PAST = {
  sums: {},
  firstVideo: null,
  payments: 0,
  paymentCount: 0,
  settlement: null,
  flags: [],
  announced: {},
};

/**
 * Equal for two outcomes that would be paid alike, against the same guarantee.
 * @param {Outcome} outcome
 * @param {Pick<Standing, 'terms' | 'currency'>} deal
 */
export function amountKey({ state, owed, range }, { terms, currency }) {
  return `${state} ${owed} ${range?.low} ${range?.high} ${currency} ${terms.guaranteedViews}`;
}

/**
 * Applies the rules to a deal's facts.
 * @param {Draft} draft
 * @param {object} context
 * @param {number} context.now
 * @param {number} context.confirmed the present, as far as it is confirmed
 * @param {boolean} [context.replaced] whether any of its stored figures was replaced or dropped
 * @param {boolean} [context.unasked] whether the service has changed the facts by itself
 * @returns {{ standing: Standing, events: { type: EventType, data: EventData }[] }}
 */
export function assess(draft, { now, confirmed, replaced = false, unasked = false }) {
  const { terms, sums, currency, watches, closedAt, payments, settlement: last } = draft;
  const { outcome, settledSales } = outcomeWithSales(draft);
  const { keptAmount } = draft;
  if (keptAmount && keptAmount.inPlaceOf === amountKey(outcome, draft))
    Object.assign(outcome, keptAmount.outcome);
  const { events: types, announced } = dealEvents(draft.announced, outcome, replaced);
  const paid = payments && roundToMinor(Big(payments), currency);
  const data = dealEventData(draft, outcome);
  const events = types.map((type) => ({ type, data }));

  const to = { owed: Number(outcome.owed), currency };
  const from = last && { owed: last.owed, currency: last.currency };
  const amended =
    outcome.state === 'settled' && from && (from.owed !== to.owed || from.currency !== currency);
  if (amended) events.push({ type: 'deal.amended', data: { ...data, from, to, paid } });
  const settlement =
    amended || types.includes('deal.settled')
      ? copyWith(to, {
          number: (last?.number ?? 0) + 1,
          firstAt: last?.firstAt ?? now,
          at: now,
          parts: duePartsAfter(draft, to.owed, now),
        })
      : last;
  const isUnsettled = draft.announced.settled && (amended || outcome.state !== 'settled');

  const facts = copyWith(draft, {
    outcome,
    settlement,
    paid,
    settledSales,
    paidUnder: paidUnderAfter(draft, outcome),
    bookedAt: terms.proposed ? undefined : (draft.bookedAt ?? now),
    bills: /** @type {Bill[]} */ ([]),
    overdue: 0,
    amended: unasked && isUnsettled && from ? { at: now, ...from } : draft.amended,
    watches: watchesNow({ terms, sums, watches, closedAt, payments, outcome }, now),
    late: (videoDueAt(draft) ?? Infinity) < confirmed || undefined,
    ordersLate: /** @type {true | undefined} */ (undefined),
    forecast: /** @type {Forecast | undefined} */ (undefined),
  });
  facts.ordersLate = (ordersDueAt(facts) ?? Infinity) < confirmed || undefined;
  facts.forecast = forecastOf(facts);
  const bounds = priceBoundsOf(facts);
  Object.assign(facts, billDeal(facts, bounds, confirmed));
  const flags = terms.proposed ? [] : flagsOf(facts, draft.flags);
  const raised = raisedCodes(flags);
  // Whoever has confirmed one change of payee must hear of the next.
  const known = raisedCodes(
    draft.flags.filter((flag) => flag.code !== 'payee_changed' || flags.includes(flag)),
  );
  // A forecast that wavers about the guarantee is news once.
  if (announced.atRisk) known.push('at_risk');
  if (raised.includes('at_risk')) announced.atRisk = true;
  for (const code of raised.filter((code) => !known.includes(code)))
    events.push({ type: 'deal.flagged', data: copyWith(data, showFlag(facts, code)) });

  /** @type {CostSums} */
  const cost = {};
  for (const code of raised) cost[code] = 1;
  addSums(cost, costOfDeal(facts, bounds));
  return { standing: Object.assign(facts, { flags, announced, cost }), events };
}

/**
 * The key of the row of a campaign's creators that a deal counts toward. Without a name, that is its
 * first video's channel, together with the channel's other videos.
 * @param {Standing} deal
 */
export function creatorKeyOf({ terms, creator, firstVideo }) {
  const channel = firstVideo?.channelId ?? '';
  return creator && (terms.creator || !channel) ? `name ${creator.id}` : `channel ${channel}`;
}

/**
 * What a deal's reply says beside its terms and its evidence.
 * @param {Standing} deal
 */
export function showStanding(deal) {
  return copyWith(deal.outcome, {
    viewsAtMost: viewsAtMostOf(deal.terms, deal.sums),
    offeredViews: offeredViewsOf(deal),
    viewsNotes: viewsNotesOf(deal),
    delivery: showDelivery(deal),
    creatorId: deal.creator?.id ?? null,
    creatorName: creatorNameOf(deal),
    billed: billedOf(deal),
    paid: deal.paid,
    balance: balanceOf(deal),
    settledAt: isoOrNull(settledAtOf(deal)),
    dueAt: isoOrNull(dueAtOf(deal)),
    bills: deal.bills.map((bill) => showBill(deal, bill)),
    forecast: deal.forecast ?? null,
    sales: showSales(deal),
    suggestions: suggestionsOf(deal).map((upload) => ({
      video: upload.video,
      title: upload.title,
      publishedAt: iso(upload.publishedAt),
      nearMiss: upload.nearMiss ?? null,
      format: upload.format ?? null,
      reason: upload.reason ?? null,
    })),
    flags: raisedCodes(deal.flags).map((code) => showFlag(deal, code)),
    dismissals: deal.flags.flatMap(({ code, dismissal }) =>
      dismissal ? { ...showFlag(deal, code), ...dismissal, at: iso(dismissal.at) } : [],
    ),
  });
}

/**
 * A deal as its client sees it, with what is billed in the place of what is owed.
 * @param {Standing} deal
 * @returns {Standing}
 */
export function standingAtClientPrices(deal) {
  const owed = billedOf(deal);
  const effectiveCpm = owed === null ? null : rateOf(owed, deal.outcome.views, 1000);
  const outcome = { ...deal.outcome, owed, effectiveCpm, range: null, lines: [] };
  return { ...deal, outcome, cost: atClientPrices(deal.cost) };
}
