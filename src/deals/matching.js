// Which stored deal an incoming one is. That is certain, or it is in doubt. Order decides only among twins.
import { accountKeysOf } from '../networks/accounts.js';
import { copyWith, groupBy } from '../platform/lists.js';
import { MAX_ERRORS, Problem, badEntries } from '../platform/problems.js';
import { nameKey } from '../platform/text.js';
import { dealNamer } from './deal-names.js';
import { TERM_FIELDS, canonical, canonicalInstalment, isByVideo, termAt } from './term-fields.js';
import { fieldMarks, groupsOfTwins, passingMarks } from './twins.js';

/** @import { DraftTerms, Terms } from './terms.js' */

/** A few show the doubt. All of them would be quadratic for one creator's many deals. */
const MOST_CANDIDATES = 5;

const COMPARED = TERM_FIELDS.filter(
  (field) => !isByVideo(field) && !['id', 'creator', 'fields', 'instalments'].includes(field.path),
).map(({ path }) => path);

/** @param {DraftTerms} deal */
const creatorKey = ({ creator = '' }) => nameKey(creator);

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
  } = {},
) {
  /** @type {Map<DraftTerms, Terms>} */
  const matches = new Map();
  /** @type {Map<DraftTerms, Terms[]>} */
  const doubts = new Map();
  if (incoming.length === 0 || stored.length === 0) return { matches, doubts };
  const unmatched = new Set(incoming);
  const free = new Set(stored);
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
      .toSorted((a, b) => Number(atStake.has(b.id)) - Number(atStake.has(a.id)))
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
    const identical = alike.length === 1 || alike.every(({ videos }) => videos.length === 0);
    if (identical && alike.length >= twins.length)
      for (const [index, twin] of twins.entries()) pair(alike[index], twin);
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

  /**
   * Where money is at stake, a pairing stands only if no field and no payment passes to another deal.
   * @type {(alike: DraftTerms[], twins: Terms[]) => void}
   */
  function pairTwins(alike, twins) {
    const { unchanged, rest } = groupsOfTwins(alike, twins);
    for (const group of [...unchanged, rest]) pairBySchedule(...group);
    if (!twins.some(({ id }) => atStake.has(id))) return;
    // One that has kept both its fields and its place is certain, whatever is said to be paid.
    const changed = new Set(rest[0]);
    const unsure = alike.filter(
      (deal, place) => changed.has(deal) || matches.get(deal) !== twins[place],
    );
    const passing = passingMarks(unsure, matches, (deal) =>
      fieldMarks(deal).concat(paid.has(deal) ? 'paid' : []),
    );
    if (![...passing.values()].flat().some(({ id }) => atStake.has(id))) return;
    for (const [deal, candidates] of passing) {
      matches.delete(deal);
      unmatched.delete(deal);
      doubts.set(deal, candidates);
    }
  }

  /**
   * Booked deals have nothing but their terms to tell them apart.
   * @param {boolean} named whether to match the deals with a creator, or those without
   */
  function matchByTerms(named) {
    const compared = COMPARED.filter((path) => fields.includes(path));
    /** @param {DraftTerms} deal */
    function termsKey(deal) {
      const terms = canonical({ ...deal, id: '' });
      return JSON.stringify([creatorKey(deal), compared.map((path) => termAt(terms, path))]);
    }
    const booked = [...free].filter(({ videos }) => videos.length === 0);
    if (booked.length === 0) return;
    const storedAlike = groupBy(booked, termsKey);
    const eligible = [...unmatched].filter(({ creator, videos }) =>
      named ? creator : !creator && videos.length === 0,
    );
    for (const [key, alike] of groupBy(eligible, termsKey)) {
      const twins = storedAlike.get(key);
      if (twins) pairTwins(alike, twins);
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
    (deal) => (!deal.creator || deal.videos.length === 0 ? accountKeysOf(deal) : []),
    [...free].filter(nameIsEnough),
  );
  return { matches, doubts };
}

/**
 * Gives each deal of a PUT an id: its own, that of the stored deal that it is, or a new one. One
 * that is in doubt is new, unless the doubt concerns money or a found video.
 * @param {DraftTerms[]} drafts
 * @param {Terms[]} stored
 * @param {{ recorded: Set<string>, finders: Set<string> }} ids of the stored deals that have a
 *   payment or a settlement, and of those that hold a found video
 * @param {Terms['instalments'] | null} [usual] the campaign's schedule
 * @returns {Terms[]}
 */
export function withIds(drafts, stored, { recorded, finders }, usual) {
  const given = new Set(drafts.flatMap(({ id }) => id ?? []));
  const { matches, doubts } = matchDeals(
    drafts.filter(({ id }) => id === undefined),
    stored.filter(({ id }) => !given.has(id)),
    { usual, atStake: new Set([...recorded, ...finders]) },
  );
  /** @param {Set<string>} ids */
  const doubtsAbout = (ids) =>
    drafts.flatMap((draft, index) => {
      const candidates = doubts.get(draft)?.map(({ id }) => id) ?? [];
      const deal = candidates.find((id) => ids.has(id));
      return deal ? { pointer: `/deals/${index}`, deal, candidates } : [];
    });

  const aboutMoney = doubtsAbout(recorded);
  if (aboutMoney.length > 0) throw unclearIdentity(aboutMoney);
  const errors = doubtsAbout(finders).map(({ pointer, deal }) => ({
    pointer: `${pointer}/id`,
    value: undefined,
    reason: `it may or may not be the deal "${deal}", for which a video was found; give it an id`,
  }));
  if (errors.length > 0) throw badEntries('invalid_body', errors);

  const newId = dealNamer([...given, ...stored.map(({ id }) => id)]);
  return drafts.map((draft) =>
    copyWith(draft, { id: draft.id ?? matches.get(draft)?.id ?? newId(draft) }),
  );
}

/** @param {{ pointer: string, deal: string, candidates: string[] }[]} doubts */
function unclearIdentity(doubts) {
  const [{ pointer, deal, candidates }] = doubts;
  const alike = doubts.filter((doubt) => doubt.deal === deal).slice(0, MOST_CANDIDATES);
  const choice =
    candidates.length > 1
      ? `${pointer} has no id, and could be the deal ${candidates.map((id) => `"${id}"`).join(' or ')}`
      : `${alike.map((doubt) => doubt.pointer).join(' and ')} could each be the deal "${deal}"`;
  return new Problem(
    'deal_identity',
    `${choice}. "${deal}" has a payment or a settlement, so give each deal its id. Nothing was stored.`,
    { deals: [...new Set(doubts.flatMap((doubt) => doubt.candidates))].slice(0, MAX_ERRORS) },
  );
}
