// What follows from a change to one deal's terms.
import { accountKeysOf } from '../networks/accounts.js';
import { isOnMainNetwork } from '../networks/networks.js';
import { changedFields, copyWith } from '../platform/lists.js';
import { DAY } from '../platform/time.js';
import { DEFAULT_WINDOW_DAYS } from './terms.js';
import { sumParts } from './windows/deal-sums.js';
import { keyOfDeal } from './deal.js';
import { paysForVideos } from './pricing.js';
import { NO_PAST } from './standing.js';
import { priceKey, wholeTermsOf } from './term-fields.js';
import { dealsByVideo } from './video-holders.js';
import { without } from './watching/watch.js';
import { usesViews } from './windows/entered-counts.js';

/** @import { TrailEntry } from '../events/trail.js' */
/** @import { DealRow, WindowRow } from './deal-queries.js' */
/** @import { OpeningPayment } from './payments.js' */
/** @import { Settlement } from './settlement.js' */
/** @import { Draft, Pricing, Standing } from './standing.js' */
/** @import { Terms, WholeTerms } from './terms.js' */

/**
 * @typedef {object} DealChange
 * @property {DealRow | null} was null for a new deal
 * @property {DealRow | null} is null for one that is removed
 * @property {string | null} [sheetWarning] what to flag it with; left out, it keeps the one that it has
 * @property {OpeningPayment} [payment] to record with it. The deal has no other
 * @property {boolean} [alone] whether the request named this deal, and no other
 * @property {{ askedOfAgreements: boolean }} [imported] if it comes of a sheet: whether its sender was
 *   asked if an agreed amount still holds
 */

/** @type {(one: unknown, other: unknown) => boolean} */
const differ = (one, other) =>
  one !== other && (!one || !other || JSON.stringify(one) !== JSON.stringify(other));

/** @param {Pick<DealChange, 'was' | 'is'>} change */
export function changesTerms({ was, is }) {
  return differ(was?.terms, is?.terms);
}

/**
 * All that a deal's windows take from its terms.
 * @param {Terms} [terms]
 */
const windowTerms = (terms) =>
  terms && [
    terms.videos,
    terms.windowDays,
    terms.startsAt,
    terms.makeGoods,
    terms.mustContain,
    terms.paidPromotion,
    terms.keepDays,
    terms.deliverables,
    paysForVideos(terms),
    terms.videos.every(isOnMainNetwork) || [
      accountKeysOf(terms),
      usesViews(terms, false),
      usesViews(terms, true),
    ],
  ];

/**
 * Whether its windows must be made again. A new fee, for one, leaves them alone.
 * @param {DealChange} change
 */
export function changesWindows({ was, is }) {
  return differ(windowTerms(was?.terms), windowTerms(is?.terms));
}

/** @param {DealChange} change */
export function changesVideos({ was, is }) {
  return Boolean(was && is) && differ(was?.terms.videos.toSorted(), is?.terms.videos.toSorted());
}

/**
 * The deals that keep none of their videos, and those that had none and take another's. Each
 * `keyOfDeal` comes with the other deals that it exchanges videos with.
 * @param {DealChange[]} changes
 * @returns {Map<string, Terms[]>}
 */
export function exchangesOfVideos(changes) {
  const holdersBefore = dealsByVideo(changes.flatMap(({ was }) => was?.terms ?? []));
  const holdersAfter = dealsByVideo(changes.flatMap(({ is }) => is?.terms ?? []));
  const exchanges = new Map();
  for (const { was, is } of changes) {
    if (!was || !is) continue;
    const others = [
      ...was.terms.videos.flatMap((video) => holdersAfter.get(video) ?? []),
      ...is.terms.videos.flatMap((video) => holdersBefore.get(video) ?? []),
    ];
    const keepsOne = others.some(({ id }) => id === was.id);
    if (!keepsOne && was.terms.videos.length + others.length > 0)
      exchanges.set(keyOfDeal(was), others);
  }
  return exchanges;
}

/**
 * What a deal's windows add to its standing.
 * @param {WindowRow[]} windows all of them, in the order of its videos
 * @param {WholeTerms} terms
 * @returns {Pick<Draft, 'sums' | 'firstVideo' | 'closedAt' | 'publishedAt'>}
 */
export function factsOfWindows(windows, terms) {
  const closings = windows.flatMap(({ figure, deadline }) => (figure ? Number(deadline) : []));
  return {
    sums: sumParts(windows),
    firstVideo: windows.length > 0 ? firstVideoOf(windows[0]) : null,
    closedAt: closings.length > 0 ? Math.max(...closings) : undefined,
    publishedAt: firstPublication(windows, terms),
  };
}

/**
 * When the first of some windows' videos was public.
 * @param {WindowRow[]} windows
 * @param {WholeTerms} terms
 * @param {number} [known] that of the deal's other windows
 */
export function firstPublication(windows, { windowDays = DEFAULT_WINDOW_DAYS }, known = Infinity) {
  const starts = windows.flatMap(({ video, deadline }) =>
    video.wasPublic && deadline !== null ? (video.startedAt ?? deadline - windowDays * DAY) : [],
  );
  const first = Math.min(known, ...starts);
  return first === Infinity ? undefined : first;
}

/** @param {WindowRow} window */
export function firstVideoOf({ videoId, video: { channelId, channelTitle } }) {
  return { id: videoId, channelId, channelTitle };
}

/**
 * A deal's facts under its present terms.
 * @param {DealRow} row
 * @param {Pricing} collection
 * @param {Standing | null} standing as it was
 * @returns {Draft}
 */
export function draftWithTerms({ collectionId, id, place, terms }, { currency, markup }, standing) {
  return copyWith(standing ?? NO_PAST, {
    collectionId,
    id,
    place,
    currency,
    markup: markup ?? undefined,
    terms: wholeTermsOf(terms),
  });
}

/** @param {WholeTerms} [terms] */
const agreedFigures = (terms) => [terms?.agreed?.views, terms?.agreed?.owed];

/**
 * The price that a deal had when its amount was agreed, once it has been given another.
 * @param {Standing | null} standing
 * @param {WholeTerms} terms
 */
function priceBeforeChange(standing, terms) {
  if (terms.agreed?.owed === undefined || !standing) return undefined;
  if (differ(standing.terms.agreed, terms.agreed)) return undefined;
  const before = standing.priceWhenAgreed ?? priceKey(standing.terms);
  return before === priceKey(terms) ? undefined : before;
}

/**
 * A deal's facts after a change.
 * @param {DealChange & { is: DealRow }} change
 * @param {object} context
 * @param {Standing | null} context.standing as it was
 * @param {WindowRow[] | undefined} context.windows all of them, if they were made again
 * @param {Pricing} context.collection
 * @param {number} context.now
 * @returns {Draft}
 */
export function draftAfter(change, { standing, windows, collection, now }) {
  const { terms } = change.is;
  const draft = draftWithTerms(change.is, collection, standing);
  if (windows) Object.assign(draft, factsOfWindows(windows, terms));
  if (windows && draft.watches) {
    const takenOut = change.was?.terms.videos.filter((video) => !terms.videos.includes(video));
    draft.watches = without(draft.watches, { passed: takenOut ?? [], taken: terms.videos });
  }
  if (change.sheetWarning !== undefined) draft.sheetWarning = change.sheetWarning ?? undefined;

  const hasAgreement = terms.agreed ?? standing?.terms.agreed;
  if (hasAgreement && differ(agreedFigures(standing?.terms), agreedFigures(terms)))
    draft.agreedAt = terms.agreed && now;
  const isAnswered =
    hasAgreement &&
    change.imported?.askedOfAgreements &&
    differ(priceKey(standing?.terms ?? {}), priceKey(terms));
  draft.priceWhenAgreed = isAnswered ? undefined : priceBeforeChange(standing, terms);

  for (const figure of /** @type {const} */ (['orders', 'revenue'])) {
    if (terms[figure] !== standing?.terms[figure])
      draft.salesEnteredAt = { ...draft.salesEnteredAt, [figure]: now };
  }
  // A re-upload must not lose the orders that the first copy brought.
  if (Number(standing?.sums.gone) > (draft.sums.gone ?? 0) && !draft.firstCopyAt)
    draft.firstCopyAt = standing?.publishedAt;
  if (standing?.currency !== collection.currency) draft.settledInstalments = undefined;

  // Meeting a raised guarantee is news again.
  if (Number(terms.guaranteedViews) > Number(standing?.terms.guaranteedViews))
    draft.announced = { settled: draft.announced.settled };
  return draft;
}

/**
 * What the trail says of a removed deal, which is all that is left of its money.
 * @param {DealChange & { was: DealRow }} change
 * @param {Standing} standing
 * @param {Settlement | undefined} lastSettlement
 * @returns {TrailEntry}
 */
export function removalEntry({ was, alone }, standing, lastSettlement) {
  const { collectionId, id, terms } = was;
  const { settlement, paid, currency } = standing;
  const lost = { ...terms, owed: settlement?.owed, lastSettlement, paid: paid || null, currency };
  const changes = changedFields(lost, null);
  return { action: 'deal.removed', collectionId, dealId: id, changes, byHand: alone ? 1 : 0 };
}

/**
 * What the trail says of new terms. Where the currency changes with them, it names both.
 * @param {DealChange & { is: DealRow }} change
 * @param {{ from: string | null, to: string | null }} currency
 * @returns {TrailEntry}
 */
export function termsEntry({ was, is, imported }, currency) {
  const changes = changedFields(was?.terms, is.terms);
  if (currency.from !== currency.to) changes.currency = currency;
  const action = was ? 'deal.changed' : 'deal.created';
  const byHand = imported ? 0 : 1;
  return { action, collectionId: is.collectionId, dealId: is.id, changes, byHand };
}
