// Which stored deal an incoming one is. That is certain, or it is in doubt. Order decides only among twins.
import { accountKeysOf } from '../networks/accounts.js';
import { groupBy } from '../platform/lists.js';
import { nameKey } from '../platform/text.js';
import { TERM_FIELDS, canonical, canonicalInstalment, isByVideo, termAt } from './term-fields.js';
import { byStage, fieldMarks, passingMarks, unchangedFields } from './twins.js';

/** @import { DraftTerms, Terms } from './terms.js' */
/** @import { Group } from './twins.js' */

/** A few show the doubt. All of them would be quadratic for one creator's many deals. */
export const MOST_CANDIDATES = 5;

const COMPARED = TERM_FIELDS.filter(
  (field) => !isByVideo(field) && !['id', 'creator', 'fields', 'instalments'].includes(field.path),
).map(({ path }) => path);

/** The terms that say what was expected of a deal or came of it, and not what was agreed. */
export const MEASURES = ['estimatedViews', 'clicks', 'orders', 'revenue'];

/** These change while a deal stays the same one. */
const CHANGING = ['proposed', ...MEASURES];

/** @param {{ creator?: string }} deal */
export const creatorKey = ({ creator = '' }) => nameKey(creator);

/** @param {DraftTerms} deal */
export const hasNoVideo = ({ videos }) => videos.length === 0;

/** @type {(deal: Terms, fields: string[]) => boolean} Whether it has a term that is not among these. */
export const hasOtherTerms = (deal, fields) =>
  COMPARED.some((path) => !fields.includes(path) && termAt(deal, path) !== undefined);

/**
 * Gives deals the same key if they have one creator, and are equal in these terms.
 * @param {string[]} fields
 * @returns {(deal: DraftTerms) => string}
 */
export function termsKeyFor(fields) {
  const compared = COMPARED.filter((path) => fields.includes(path) && !CHANGING.includes(path));
  return (deal) => {
    const terms = canonical({ ...deal, id: '' });
    return JSON.stringify([creatorKey(deal), compared.map((path) => termAt(terms, path))]);
  };
}

/** @param {DraftTerms} deal */
const scheduleKey = ({ instalments = [] }) => JSON.stringify(instalments.map(canonicalInstalment));

/** @param {DraftTerms} deal */
function watchKeys(deal) {
  const { creator = '', mustContain = [], publishFrom, publishBy } = deal;
  const accounts = accountKeysOf(deal);
  if (accounts.length === 0) return [];
  return [JSON.stringify([nameKey(creator), accounts, mustContain, publishFrom, publishBy])];
}

/**
 * Finds the stored deal of the same creator for each deal that has no id. Among one creator's deals
 * a shared video decides, or else equal terms. What no name matches goes by its video or its channel.
 * @param {DraftTerms[]} incoming
 * @param {Terms[]} stored
 * @param {object} [rules]
 * @param {string[]} [rules.fields] the terms that the incoming deals give, if not all
 * @param {(deal: Terms) => boolean} [rules.nameIsEnough] whether a stored deal needs nothing else in common
 * @param {Terms['instalments'] | null} [rules.usual] the campaign's schedule. A deal that gives none then keeps its own
 * @param {Set<string>} [rules.atStake] the ids of deals that are never guessed at. A doubt names them first
 * @param {Set<DraftTerms>} [rules.paid] the stored deals that have a payment, and the incoming ones that say so
 * @param {DraftTerms[]} [rules.others] incoming too, but matched later
 * @returns {{ matches: Map<DraftTerms, Terms>, doubts: Map<DraftTerms, Terms[]> }} `doubts` has each
 *   deal that could be two stored ones, or a stored one that another could be too
 */
export function matchDeals(
  incoming,
  stored,
  {
    fields = [...COMPARED, 'instalments'],
    nameIsEnough = () => true,
    usual,
    atStake = new Set(),
    paid = new Set(),
    others = [],
  } = {},
) {
  /** @type {Map<DraftTerms, Terms>} */
  const matches = new Map();
  /** @type {Map<DraftTerms, Terms[]>} */
  const doubts = new Map();
  if (incoming.length === 0 || stored.length === 0) return { matches, doubts };
  const unmatched = new Set(incoming);
  const free = new Set(stored);
  /** @type {Set<DraftTerms>} those that have kept their terms, fields of their own and their place */
  const certain = new Set();
  const termsKey = termsKeyFor(fields);
  /** @param {Terms} deal */
  const isAtStake = ({ id }) => atStake.has(id);
  const keepsSchedules = usual || !fields.includes('instalments');

  /** @type {(deal: DraftTerms, found: Terms) => void} */
  function pair(deal, found) {
    matches.set(deal, found);
    unmatched.delete(deal);
    free.delete(found);
  }

  /**
   * Pairs the deals that share a key with each other and with no third.
   * @param {(deal: DraftTerms) => string[]} keysOf
   * @param {Terms[]} [among]
   */
  function matchByKey(keysOf, among = [...free]) {
    const keyed = among
      .toSorted((a, b) => Number(isAtStake(b)) - Number(isAtStake(a)))
      .flatMap((deal) => keysOf(deal).map((key) => ({ key, deal })));
    const holders = groupBy(keyed, ({ key }) => key);
    const fits = [...unmatched].map((deal) => {
      const found = keysOf(deal).flatMap(
        (key) => holders.get(key)?.slice(0, MOST_CANDIDATES) ?? [],
      );
      return { deal, candidates: [...new Set(found.map((holder) => holder.deal))] };
    });
    const claims = groupBy(
      fits.flatMap(({ candidates }) => candidates),
      (candidate) => candidate,
    );
    for (const { deal, candidates } of fits) {
      if (candidates.length === 1 && claims.get(candidates[0])?.length === 1)
        pair(deal, candidates[0]);
      else if (candidates.length > 0) {
        doubts.set(deal, candidates);
        unmatched.delete(deal);
      }
    }
  }

  /**
   * Where several deals are alike on both sides, any pairing gives the same result.
   * @type {(alike: DraftTerms[], twins: Terms[]) => void}
   */
  function pairAlike(alike, twins) {
    const identical = alike.length === 1 || alike.every(hasNoVideo);
    if (!identical || alike.length < twins.length) return;
    for (const [deals, theirs] of byStage(alike, twins))
      for (const [index, twin] of theirs.entries()) pair(deals[index], twin);
  }

  /**
   * Among deals whose other terms are equal, one that keeps its stored schedule fits any. Where that leaves
   * a doubt, it fits only the campaign's, which it will have taken when it was new.
   * @type {(alike: DraftTerms[], twins: Terms[]) => void}
   */
  function pairBySchedule(alike, twins) {
    /** @param {DraftTerms} deal */
    const wanted = (deal) => (keepsSchedules && !deal.instalments ? 'any' : scheduleKey(deal));
    const fitAsTheyAre =
      alike.length === twins.length &&
      alike.every((deal, place) => ['any', scheduleKey(twins[place])].includes(wanted(deal)));
    if (fitAsTheyAre) pairAlike(alike, twins);
    const open = () => twins.filter((deal) => free.has(deal));
    const bySchedule = groupBy(alike, wanted);
    for (const [schedule, same] of groupBy(open(), scheduleKey))
      pairAlike(bySchedule.get(schedule) ?? [], same);
    const blanks = bySchedule.get('any') ?? [];
    const areAlone = alike.every((deal) => wanted(deal) === 'any' || !unmatched.has(deal));
    if (areAlone) pairAlike(blanks, open());
    if (!usual) return;
    const usualKey = scheduleKey({ videos: [], instalments: usual });
    pairAlike(
      blanks,
      open().filter((deal) => scheduleKey(deal) === usualKey),
    );
  }

  /** @type {(deals: DraftTerms[], waiting: Terms[]) => Group[]} Those with equal terms. */
  function groupsByTerms(deals, waiting) {
    const storedAlike = groupBy(waiting, termsKey);
    return [...groupBy(deals, termsKey)].map(([key, alike]) => [alike, storedAlike.get(key) ?? []]);
  }

  /**
   * Once any field has changed, one that fits another deal may do so by chance. That decides nothing
   * where money is at stake.
   * @type {(deals: DraftTerms[], waiting: Terms[]) => void} of one creator
   */
  function pairWaiting(deals, waiting) {
    const unchanged = unchangedFields(deals, waiting);
    const hasStake = waiting.some(isAtStake);
    const isSorted = unchanged.flat(2).length === deals.length + waiting.length;
    for (const same of isSorted || !hasStake ? unchanged : [])
      for (const group of groupsByTerms(...same)) pairBySchedule(...group);
    const left = deals.filter((deal) => unmatched.has(deal));
    const open = waiting.filter((deal) => free.has(deal));
    for (const group of groupsByTerms(left, open)) pairBySchedule(...group);
    // Fields that look like a deal's own may be shared with one that is matched later.
    if (!hasStake || others.length > 0) return;

    const own = new Map(
      unchanged.flatMap(([[one, other], [twin]]) => (other ? [] : [[one, twin]])),
    );
    for (const [alike, twins] of groupsByTerms(deals, waiting))
      for (const [place, twin] of twins.entries())
        if (own.get(alike[place]) === twin && matches.get(alike[place]) === twin)
          certain.add(alike[place]);
  }

  /**
   * Deals with no video have nothing but their terms and fields to tell them apart.
   * @param {boolean} named whether to match the deals with a creator, or those without
   */
  function matchByTerms(named) {
    const waiting = groupBy([...free].filter(hasNoVideo), creatorKey);
    if (waiting.size === 0) return;
    const eligible = [...unmatched].filter((deal) =>
      named ? deal.creator : !deal.creator && hasNoVideo(deal),
    );
    for (const [creator, deals] of groupBy(eligible, creatorKey)) {
      const own = waiting.get(creator);
      if (own) pairWaiting(deals, own);
    }
  }

  /** A deal with no video that is at stake is in doubt where a field or a payment would pass to or from it. */
  function doubtPassingMarks() {
    const open = [...incoming, ...others].filter(
      (deal) => !certain.has(deal) && !matches.get(deal)?.videos.length,
    );
    const dropped = groupBy([...free].filter(hasNoVideo), creatorKey);
    /** @param {DraftTerms} deal */
    const marksOf = (deal) => fieldMarks(deal).concat(paid.has(deal) ? 'paid' : []);
    for (const [creator, deals] of groupBy(open, creatorKey)) {
      const passing = passingMarks(deals, matches, dropped.get(creator) ?? [], marksOf);
      for (const [deal, candidates] of passing) {
        if (doubts.has(deal) || !candidates.some(isAtStake)) continue;
        matches.delete(deal);
        doubts.set(deal, candidates);
      }
    }
  }

  matchByKey((deal) => (deal.creator ? deal.videos.map((id) => `${id} ${creatorKey(deal)}`) : []));
  matchByTerms(true);
  matchByKey((deal) => (deal.creator ? watchKeys(deal) : []), [...free].filter(nameIsEnough));
  matchByKey((deal) => (deal.creator ? [creatorKey(deal)] : []), [...free].filter(nameIsEnough));

  matchByKey((deal) => deal.videos);
  matchByTerms(false);
  matchByKey(watchKeys, [...free].filter(nameIsEnough));
  matchByKey(
    (deal) => (!deal.creator || hasNoVideo(deal) ? accountKeysOf(deal) : []),
    [...free].filter(nameIsEnough),
  );
  if (atStake.size > 0) doubtPassingMarks();
  return { matches, doubts };
}
