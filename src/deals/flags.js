import { MAIN_NETWORK } from '../networks/networks.js';
import { amountInWords, dateInWords, timeInWords } from '../platform/in-words.js';
import { sumAmounts } from '../platform/money.js';
import { numberInWords, some } from '../platform/text.js';
import { DAY } from '../platform/time.js';
import { balanceOf } from './balance.js';
import { balanceOfBill, dueAtOf, openBills } from './bills/bills.js';
import { FINAL } from './bills/rescheduling.js';
import { isWhollyOnMain } from './by-network.js';
import { DELIVERY_FLAGS } from './delivery-flags.js';
import { ofVideos } from './flag-type.js';
import { outcomeOf, viewsAtMostOf } from './outcome.js';
import { priceBoundsOf } from './price-bounds.js';
import { hasPrice } from './pricing.js';
import { commissionBasis } from './sales/commission.js';
import { SALES_FLAGS, unknownSalesInWords } from './sales/sales-flags.js';
import { priceKey } from './term-fields.js';
import { WATCH_FLAGS } from './watching/watch-flags.js';

/** @import { FlagFacts, FlagType } from './flag-type.js' */

/** @param {FlagFacts} deal */
const missedBy = ({ terms, outcome: { guarantee } }) =>
  guarantee?.status === 'missed' && `${terms.guaranteedViews} ${guarantee.shortfall}`;

/**
 * How much is paid beyond what it owes or, until it settles, beyond the most that it can come to.
 * @param {FlagFacts} deal
 */
function overpaidBy(deal) {
  const most = deal.paid > 0 ? priceBoundsOf(deal).most : null;
  return most !== null && deal.paid > most ? sumAmounts([deal.paid, -most]).toNumber() : 0;
}

/**
 * What its instalments are above, while one of them is unpaid: its fees and extras or, if it has none,
 * the most that it can come to. A mistyped sum would otherwise be ready to pay.
 * @param {FlagFacts} deal
 */
function limitOfSchedule(deal) {
  const { scheduled, bills } = deal;
  if (!scheduled || !bills.some((bill) => bill.key !== FINAL && Number(balanceOfBill(bill)) > 0))
    return undefined;
  const { fixed, most } = priceBoundsOf(deal);
  const limit = fixed || most;
  const what = fixed ? 'its fees and extras' : 'the most that it can come to';
  return limit !== null && scheduled > limit ? { limit, what } : undefined;
}

const ADDRESS_WORDS = { email: 'email', payeeId: 'payee ID' };

/**
 * A sheet's warning is the cause of its flag, so it is stored with the API's word for a post. What
 * stands in quotation marks is the user's own text.
 * @param {string} [warning]
 */
const withPosts = (warning = '') =>
  warning.replace(/"[^"]*"|“[^”]*”|\bvideo(?=s?\b)/g, (word) => (word === 'video' ? 'post' : word));

const FALL_PERCENT = 5;

/**
 * How much of its settled figure later counts lack: over so many per cent, in steps.
 * @param {FlagFacts} deal
 */
function percentFallen(deal) {
  const { fallen, views = 0 } = deal.sums;
  if (!fallen || deal.outcome.state !== 'settled') return 0;
  return (Math.ceil((100 * fallen) / (FALL_PERCENT * views)) - 1) * FALL_PERCENT;
}

/** @param {FlagFacts} deal */
function unresolvedInWords(deal) {
  const { terms, sums, currency } = deal;
  const { range, guarantee } = deal.outcome;
  if (!hasPrice(terms)) return 'It has no price. Give it one, or record what was agreed.';
  const ofSales = unknownSalesInWords(deal);
  if (ofSales) return ofSales;
  const mend = 'Import past readings, or record what was agreed.';
  if (range) {
    const low = amountInWords({ owed: range.low, currency });
    const high = amountInWords({ owed: range.high, currency });
    const doubt =
      range.low < range.high
        ? `put it between ${low} and ${high}`
        : `disagree on ${guarantee?.status === 'unknown' ? 'its guarantee' : 'a bonus'}`;
    return `It has no sound reading at a deadline, and those before and after ${doubt}. ${mend}`;
  }
  const atMost = viewsAtMostOf(terms, sums) ?? Infinity;
  const outlook =
    atMost < Number(terms.guaranteedViews)
      ? ` It had only ${some(atMost, 'view')} after that, so it has almost surely missed its guarantee.`
      : '';
  return `Its views at a deadline are unknown.${outlook} ${mend}`;
}

/** Every reason to look at a deal before paying it, the most urgent first. */
export const FLAG_TYPES = /** @satisfies {Record<string, FlagType>} */ ({
  payment_overdue: {
    label: 'Payment overdue',
    tone: 'bad',
    cause: (deal) =>
      deal.overdue &&
      `${dueAtOf(deal)} ${deal.outcome.state === 'settled' ? deal.outcome.owed : deal.overdue}`,
    detail(deal) {
      const { overdue, currency } = deal;
      const first = openBills(deal).find(({ dueAt }) => dueAt === dueAtOf(deal));
      const isOfSeveral = first && overdue > Number(balanceOfBill(first));
      const day = dateInWords(Number(dueAtOf(deal)));
      return `${amountInWords({ owed: overdue, currency })} ${isOfSeveral ? 'is overdue, the first of it since' : 'was due on'} ${day}.`;
    },
  },
  overpaid: {
    label: 'Overpaid',
    tone: 'bad',
    cause: (deal) =>
      overpaidBy(deal) && `${deal.paid} ${deal.outcome.state === 'settled' && deal.outcome.owed}`,
    detail: (deal) =>
      `${amountInWords({ owed: overpaidBy(deal), currency: deal.currency })} more has been paid than ${deal.outcome.state === 'settled' ? 'is owed' : 'it can come to'}.`,
  },
  payee_changed: {
    label: 'Payee changed',
    tone: 'bad',
    cause: (deal) => openBills(deal).length > 0 && deal.creator?.payeeChange?.at,
    detail({ creator }) {
      const { at = 0, fields = [] } = creator?.payeeChange ?? {};
      const what = fields.map((field) => ADDRESS_WORDS[field]).join(' and ');
      // Without the seconds, setting one change aside could confirm another of the same minute.
      return `Its creator’s ${what} changed on ${timeInWords(at, { seconds: true })}. Confirm the change with them, by a way that you knew before.`;
    },
  },
  instalments_too_high: {
    label: 'Instalments too high',
    tone: 'bad',
    cause(deal) {
      const above = limitOfSchedule(deal);
      return above && `${deal.scheduled} ${above.limit}`;
    },
    detail(deal) {
      const { limit, what } = limitOfSchedule(deal) ?? {};
      const { scheduled, currency } = deal;
      return `Its instalments add up to ${amountInWords({ owed: scheduled, currency })}, which is more than ${what}, ${amountInWords({ owed: limit, currency })}. Check them, and its price.`;
    },
  },
  amended: {
    label: 'Changed after settling',
    tone: 'bad',
    cause: ({ amended }) => amended?.at,
    detail: ({ amended, outcome: { state, owed }, currency }) =>
      `It had settled at ${amountInWords(amended ?? {})}. On ${dateInWords(Number(amended?.at))} the service reopened or changed it, as when a post is published only then${state === 'settled' ? `, and it now comes to ${amountInWords({ owed, currency })}` : ''}.`,
  },
  views_jumped: {
    label: 'Views jumped',
    tone: 'bad',
    cause(deal) {
      const { jumpedMark = 0 } = deal.sums;
      const fallen = percentFallen(deal);
      const applies = jumpedMark > 0 || (fallen > 0 && Number(balanceOf(deal)) > 0);
      return applies && !deal.terms.agreed && `${jumpedMark} ${fallen}`;
    },
    detail(deal) {
      const { jumped, belied } = deal.sums;
      const fallen = percentFallen(deal);
      const sentences = [
        jumped &&
          `${ofVideos(jumped, 'was', 'were')} far off the line of the previous day’s views at the deadline, and later readings did not come back to it.`,
        belied &&
          `${ofVideos(belied, 'has', 'have')} a reading of over twice the one that closed its window, from before it or the day after. If either was mistyped, correct it.`,
        fallen &&
          (isWhollyOnMain(deal.sums)
            ? `${MAIN_NETWORK.label} has since taken away over ${fallen}% of the views that it settled on.`
            : `Later readings lack over ${fallen}% of the views that it settled on. If one was entered wrongly, correct it.`),
      ];
      return sentences.filter(Boolean).join(' ');
    },
  },
  priced_twice: {
    label: 'Priced twice',
    tone: 'bad',
    cause: ({ sums }) => sums.twiceMark,
    detail: ({ sums }) =>
      `${ofVideos(sums.twice, 'is', 'are')} also priced by a deal in another campaign.`,
  },
  ...DELIVERY_FLAGS,
  ...SALES_FLAGS,
  sheet_warning: {
    label: 'Sheet warning',
    tone: 'warn',
    cause: ({ sheetWarning }) => sheetWarning,
    detail: ({ sheetWarning }) =>
      `Its sheet was imported with an unanswered warning: ${withPosts(sheetWarning)}. Import the sheet again to answer it.`,
  },
  price_overridden: {
    label: 'New price not applied',
    tone: 'warn',
    cause: ({ priceWhenAgreed, terms }) => priceWhenAgreed && priceKey(terms),
    detail(deal) {
      const { terms, sums, currency } = deal;
      const { owed: agreed, ...rest } = terms.agreed ?? {};
      const { owed } = outcomeOf({ ...terms, agreed: rest }, sums, currency, commissionBasis(deal));
      return `Its new price comes to ${amountInWords({ owed, currency })}, but the ${amountInWords({ owed: agreed, currency })} that was agreed still decides what is owed. Change or clear the agreed amount for the new price to count.`;
    },
  },
  never_public: {
    label: 'Never public',
    tone: 'warn',
    cause: ({ sums: { neverPublicMark = 0, unfoundMark = 0 } }) => neverPublicMark + unfoundMark,
    detail: ({ sums: { neverPublic, unfound } }) =>
      [
        neverPublic && `${ofVideos(neverPublic, 'has', 'have')} not been seen public.`,
        unfound &&
          `${ofVideos(unfound, 'is', 'are')} not among the posts of its account. Check the link and the handle, or enter a count.`,
      ]
        .filter(Boolean)
        .join(' '),
  },
  video_unavailable: {
    label: 'Post unavailable',
    tone: 'bad',
    cause: ({ sums }) => sums.goneMark,
    detail: ({ sums }) => `${ofVideos(sums.gone, 'has', 'have')} been deleted or made private.`,
  },
  video_unlisted: {
    label: 'Post unlisted',
    tone: 'bad',
    cause: ({ sums }) => sums.unlistedMark,
    detail: ({ sums }) =>
      `${ofVideos(sums.unlisted, 'was', 'were')} unlisted before the agreed time was over.`,
  },
  video_blocked: {
    label: 'Post blocked',
    tone: 'bad',
    cause: ({ sums }) => sums.hidingMark,
    detail: ({ sums }) =>
      `${ofVideos(sums.hiding, 'has', 'have')} been blocked everywhere, or begun to hide views as members-only videos do.`,
  },
  check_failed: {
    label: 'Link or label missing',
    tone: 'bad',
    cause: ({ sums }) => sums.failedMark,
    detail: ({ sums }) =>
      `${some(Number(sums.failed), 'link, code or label that was agreed is', 'links, codes or labels that were agreed are')} missing from its ${sums.videos === 1 ? 'post' : 'posts'}.`,
  },
  breached: {
    label: 'Terms breached',
    tone: 'bad',
    // Once set aside, it comes back when a gap ends or another begins.
    cause: ({ sums: { gapTime = 0, gapMark } }) => gapTime > DAY && gapMark,
    detail: ({ sums }) =>
      `For about ${some(Math.round(Number(sums.gapTime) / DAY), 'day')} in all, a post was not seen public, or with a link, code or label that was agreed.`,
  },
  at_risk: {
    label: 'Guarantee at risk',
    tone: 'warn',
    cause: ({ forecast, terms: { guaranteedViews = 0 } }) =>
      forecast && forecast.high < guaranteedViews && guaranteedViews,
    detail: ({ forecast, terms }) =>
      `It is forecast to reach ${numberInWords(Number(forecast?.low))} to ${numberInWords(Number(forecast?.high))} views, of the ${numberInWords(Number(terms.guaranteedViews))} guaranteed.`,
  },
  ...WATCH_FLAGS,
  guarantee_missed: {
    label: 'Guarantee missed',
    tone: 'bad',
    cause: missedBy,
    detail: ({ terms, outcome }) =>
      `It is ${some(Number(outcome.guarantee?.shortfall), 'view')} short of the ${numberInWords(Number(terms.guaranteedViews))} guaranteed.`,
  },
  make_good_owed: {
    label: 'Make-good owed',
    tone: 'warn',
    cause: (deal) =>
      deal.terms.onShortfall === 'makeGood' &&
      deal.sums.videos === deal.sums.paidVideos &&
      missedBy(deal),
    detail: ({ outcome }) =>
      `The creator owes a free post for the missed guarantee, which is ${some(Number(outcome.guarantee?.shortfall), 'view')} short.`,
  },
  unresolved: {
    label: 'Unresolved',
    tone: 'warn',
    cause: ({ outcome: { state, range }, terms, sums }) =>
      state === 'unresolved' &&
      `${hasPrice(terms)} ${sums.unknown}${range ? ` ${range.low} ${range.high}` : ''}`,
    detail: unresolvedInWords,
  },
});

/** @typedef {keyof typeof FLAG_TYPES} FlagCode */
/** @typedef {{ note: string | null, by: string, at: number }} Dismissal */
/** @typedef {{ code: FlagCode, cause: string, dismissal?: Dismissal }} Flag */

export const FLAG_CODES = /** @type {FlagCode[]} */ (Object.keys(FLAG_TYPES));

/**
 * @param {FlagFacts} deal
 * @param {Flag[]} before a dismissal among these holds while its cause does
 * @returns {Flag[]}
 */
export function flagsOf(deal, before) {
  const flags = [];
  for (const code of FLAG_CODES) {
    const found = FLAG_TYPES[code].cause(deal);
    if (!found) continue;
    const cause = String(found);
    flags.push(
      before.find((flag) => flag.code === code && flag.cause === cause) ?? { code, cause },
    );
  }
  return flags;
}

/**
 * The codes of those that have not been set aside.
 * @param {Flag[]} flags
 */
export function raisedCodes(flags) {
  return flags.filter((flag) => !flag.dismissal).map((flag) => flag.code);
}

/**
 * The codes of those that keep its bills out of payment runs: all but their lateness.
 * @param {{ flags: Flag[] }} deal
 */
export function flagsAgainstPaying({ flags }) {
  return raisedCodes(flags).filter((code) => code !== 'payment_overdue');
}

/**
 * @param {FlagFacts} deal
 * @param {FlagCode} code
 */
export function showFlag(deal, code) {
  return { code, detail: FLAG_TYPES[code].detail(deal) };
}
