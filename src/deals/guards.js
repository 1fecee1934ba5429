// What a write may do to deals only on purpose. Every caller passes what moved through `guardDeals`.
import { isDeepStrictEqual } from 'node:util';
import { WITH_ACCOUNTS, accountKeyOn } from '../networks/accounts.js';
import { amountInWords } from '../platform/in-words.js';
import { sumAmounts } from '../platform/money.js';
import { MAX_ERRORS, Problem } from '../platform/problems.js';
import { firstFew, nameKey, some } from '../platform/text.js';
import { creatorNameOf, dealName, nameOnPages } from './deal-names.js';
import { keyOfDeal } from './deal.js';
import { standsAt } from './settlement.js';
import { hasRecords, isProposedButUnderWay } from './stakes.js';

/** @import { Effects, Move, Stake } from './stakes.js' */
/** @import { Terms } from './terms.js' */

/**
 * What its sender has allowed.
 * @typedef {object} Consent
 * @property {boolean} [force] to drop records and, unless `keepSettled` is true, to change settled amounts
 * @property {boolean} [keepSettled] false to change settled amounts
 * @property {boolean} [mayRename] true if the write is about one deal, so that a new name is a correction
 * @property {boolean} [namesCreators] false if the write is a sheet with no column of names
 */

const MOST_NAMED = 5;

/**
 * Throws unless the sender has allowed all that the write did, which rolls the write back.
 * @param {Effects} effects
 * @param {Consent} consent
 */
export function guardDeals(effects, consent) {
  const { force = false, keepSettled = !force, mayRename = false } = consent;
  guardRuns(effects.moves);
  guardProposals(effects.moves);
  if (!mayRename) guardCreators(effects.moves);
  const repriced = listed(keepSettled ? settledChanges(effects.moves) : []);
  if (!force) guardRecords(effects, repriced, consent);
  if (!force) guardCommissions(effects.commissions);
  if (repriced.changeCount === 0) return;
  const reason = settledChangesInWords(repriced);
  throw new Problem(
    'settled_amount_changes',
    `${reason} Nothing was stored. To go ahead, repeat with ?keepSettled=false.`,
    { reason, ...repriced },
  );
}

/**
 * A run's file may be at the bank already, so whatever the consent, its payments keep a deal to be
 * recorded on. Otherwise the same deal, entered again, would be paid again.
 * @param {Move[]} moves
 */
function guardRuns(moves) {
  const held = moves.flatMap(({ was, is }) =>
    was?.inRuns && is?.currency !== was.currency ? was : [],
  );
  if (held.length === 0) return;
  const runs = [
    ...new Set(held.flatMap(({ inRuns = {} }) => Object.values(inRuns).map(({ run }) => run))),
  ];
  const names = firstFew(held.map((deal) => `“${nameOnPages(deal)}”`));
  const reason = `A deal cannot be removed, or change its currency, while it has a bill in an open payment run: ${names}, in ${firstFew(runs.map((run) => `run “${run}”`))}. First mark the run paid if its file has been paid, or else cancel it.`;
  throw new Problem('run_conflict', `${reason} Nothing was stored.`, {
    reason,
    deals: held.slice(0, MAX_ERRORS).map(({ id }) => id),
    runs: runs.slice(0, MAX_ERRORS),
  });
}

/**
 * A proposed deal owes nothing and is in no total, so it would hide what was delivered or paid.
 * @param {Move[]} moves
 */
function guardProposals(moves) {
  const deals = moves.flatMap(({ is }) => (is && isProposedButUnderWay(is) ? is : []));
  if (deals.length > 0) throw onlyProposed(deals);
}

/** @param {Stake[]} deals */
export function onlyProposed(deals) {
  const names = firstFew(deals.map((deal) => `“${nameOnPages(deal)}”`));
  const reason = `A deal that is only proposed cannot have a post, a payment or a bill in a run: ${names}. Book it first.`;
  return new Problem('deal_proposed', `${reason} Nothing was stored.`, {
    reason,
    deals: deals.slice(0, MAX_ERRORS).map(({ id }) => id),
  });
}

/** @type {(one: { creator?: string }, other: { creator?: string }) => boolean} */
const sameName = (one, other) => nameKey(one.creator ?? '') === nameKey(other.creator ?? '');

/**
 * Money stays with its creator, whatever the consent. A deal with no name is its channel's.
 * @param {Move[]} moves
 */
function guardCreators(moves) {
  const changes = moves.flatMap(({ was, is }) => {
    if (!was || !is || !hasRecords(was)) return [];
    const isAlias = was.creator && was.creator.id === is.creator?.id;
    if (isAlias) return [];
    const { creator } = was.terms;
    if (creator) {
      const to = is.terms.creator ?? null;
      return sameName(was.terms, is.terms) ? [] : { deal: was.id, from: creator, to };
    }
    const moved = WITH_ACCOUNTS.find((network) => {
      const from = accountKeyOn(was.terms, network);
      const to = accountKeyOn(is.terms, network);
      return from && to && from !== to;
    })?.accounts.term;
    return moved
      ? { deal: was.id, from: String(was.terms[moved]), to: String(is.terms[moved]) }
      : [];
  });
  if (changes.length === 0) return;
  const passes = changes.map(
    ({ deal, from, to }) => `deal "${deal}" from “${from}” to ${to ? `“${to}”` : 'no creator'}`,
  );
  const reason = `This would pass a payment or a settlement to another creator: ${firstFew(passes)}. Check the deals' IDs and names. If a name was misspelt, correct it on the deal itself first.`;
  throw new Problem('deal_identity', `${reason} Nothing was stored.`, {
    reason,
    deals: changes.slice(0, MAX_ERRORS).map(({ deal }) => deal),
    creators: changes.slice(0, MAX_ERRORS),
  });
}

/**
 * Whether a deal that has other videos altogether may be another deal now, as when ids are
 * renumbered. It is not if its name tells it from every deal that it exchanged videos with.
 * @type {(was: Stake, others: Terms[], consent: Consent) => boolean}
 */
function mayBeAnother({ terms }, others, { mayRename = false, namesCreators = true }) {
  if (mayRename) return false;
  if (!terms.creator) return true;
  return others.some((other) => !namesCreators || sameName(terms, other));
}

/**
 * Refuses to drop a settlement, a payment, or a figure that could not be had again.
 * @param {Effects} effects
 * @param {SettledChanges} repriced are named too, since `force` allows them as well
 * @param {Consent} consent
 */
function guardRecords({ moves, exchanges, lostFigures = [] }, repriced, consent) {
  /** @type {Record<'settled' | 'paid' | 'unconverted' | 'doubtful', Stake[]>} */
  const atRisk = { settled: [], paid: [], unconverted: [], doubtful: [] };
  /** @type {string | null} */
  let newCurrency = null;
  for (const { was, is } of moves) {
    if (!was || !hasRecords(was)) continue;
    const others = exchanges?.get(keyOfDeal(was));
    const hadFigure = Number(was.sums.videos) > (was.sums.open ?? 0);
    // A deal that keeps its id, but none of the videos that it settled on, is lost all the same.
    if (was.settlement && (!is || (others && (hadFigure || !is.sums.videos))))
      atRisk.settled.push(was);
    else if (others && mayBeAnother(was, others, consent)) atRisk.doubtful.push(was);
    if (was.paymentCount === 0) continue;
    if (!is) atRisk.paid.push(was);
    else if (is.currency !== was.currency) {
      atRisk.unconverted.push(was);
      newCurrency = is.currency;
    }
  }
  const { settled, paid, unconverted, doubtful } = atRisk;
  const deals = new Set(Object.values(atRisk).flatMap((list) => list.map(({ id }) => id)));
  if (deals.size + lostFigures.length === 0) return;

  /** @param {(deal: Stake) => string} name */
  function risksInWords(name) {
    const losses = [
      settled.length > 0 &&
        `the settled ${settled.length > 1 ? 'deals' : 'deal'} ${firstFew(settled.map(name))}`,
      paid.length > 0 && `the payments of ${firstFew(paid.map(name))}`,
      lostFigures.length > 0 &&
        `the stored figure of ${firstFew(lostFigures)}, which cannot be worked out again`,
    ].filter(Boolean);
    const risks = [
      losses.length > 0 && `drop ${losses.join(', and ')}`,
      unconverted.length > 0 &&
        `count the payments of ${firstFew(unconverted.map(name))} in ${newCurrency ?? 'no currency'}, without converting them`,
      doubtful.length > 0 &&
        `leave the payments of ${firstFew(doubtful.map(name))} with other posts, which may be another deal's`,
    ].filter(Boolean);
    return `This would ${risks.join(', and ')}. Export the report first if you need it`;
  }
  const reason = risksInWords(({ id }) => id);
  const amounts = repriced.changeCount > 0 ? settledChangesInWords(repriced) : null;
  const alsoAllowed = amounts ? ` That also lets settled amounts change. ${amounts}` : '';
  throw new Problem(
    'settlement_at_risk',
    `${reason}, then repeat with ?force=true.${alsoAllowed}`,
    {
      reason: `${reason}.`,
      wording: `${risksInWords((deal) => `“${nameOnPages(deal)}”`)}.`,
      deals: [...deals].slice(0, MAX_ERRORS),
      videos: lostFigures.slice(0, MAX_ERRORS),
      ...repriced,
    },
  );
}

/**
 * Orders stay with the name that they were imported under, so a client that is mistyped or only
 * renamed would leave its commissions wrong.
 * @param {Stake[]} [deals]
 */
function guardCommissions(deals = []) {
  if (deals.length === 0) return;
  const names = firstFew(deals.map((deal) => `“${nameOnPages(deal)}”`));
  const reason = `Orders stay with the client that they were imported for, so the commission of ${names} would lose all its orders, or settle on the other client’s. To rename a client, import its orders under the new name, move all its campaigns, and only then say that the orders are complete`;
  throw new Problem('settlement_at_risk', `${reason}. Otherwise repeat with ?force=true.`, {
    reason: `${reason}.`,
    wording: `${reason}.`,
    deals: deals.slice(0, MAX_ERRORS).map(({ id }) => id),
    videos: [],
    ...listed([]),
  });
}

/** @typedef {ReturnType<typeof amountChanges>[number]} SettledChange */

/**
 * The deals that have another state, amount or currency now.
 * @param {Move[]} moves
 */
export function amountChanges(moves) {
  return moves.flatMap(({ was, is }) => {
    if (!was || !is) return [];
    const from = standsAt(was);
    const to = standsAt(is);
    if (isDeepStrictEqual(from, to)) return [];
    const creator = creatorNameOf(was);
    return { collection: was.collectionId, deal: was.id, creator, from, to, paid: was.paid };
  });
}

/** @param {Move[]} moves */
const settledChanges = (moves) =>
  amountChanges(moves.filter(({ was }) => was?.outcome.state === 'settled'));

/** @typedef {{ changes: SettledChange[], changeCount: number }} SettledChanges the first of them, and how many there are */

/** @type {(changes: SettledChange[]) => SettledChanges} */
const listed = (changes) => ({
  changes: changes.slice(0, MAX_ERRORS),
  changeCount: changes.length,
});

/**
 * @param {SettledChanges} settled
 * @param {string} [inView] the id of a collection that needs no naming
 */
export function settledChangesInWords({ changes, changeCount }, inView) {
  const sentences = changes.slice(0, MOST_NAMED).map((change) => {
    const { collection, deal, creator, from, to, paid } = change;
    const fate =
      to.state === 'settled'
        ? `come to ${amountInWords(to)}`
        : `be reopened, at ${amountInWords(to)} for now. Nothing is due until it settles again`;
    const payments = paid === 0 ? 'Nothing' : amountInWords({ ...from, owed: paid });
    const left = sumAmounts([to.owed ?? 0, -paid]).toNumber();
    const isRaise = paid > 0 && left > 0 && to.state === 'settled' && to.currency === from.currency;
    const rest = isRaise ? ` That leaves ${amountInWords({ ...to, owed: left })} to pay.` : '';
    const where = collection === inView ? '' : ` in "${collection}"`;
    return `The deal with ${dealName({ id: deal, creator })}${where} settled at ${amountInWords(from)}, and would ${fate}. ${payments} has been paid.${rest}`;
  });
  if (changeCount > MOST_NAMED)
    sentences.push(`${some(changeCount - MOST_NAMED, 'more settled deal')} would change too.`);
  return sentences.join(' ');
}
