import { isDeepStrictEqual } from 'node:util';
import { removeSharesOfDeals } from '../access/share-queries.js';
import { forgetIdleCreators } from '../creators/creator-queries.js';
import { trailRows } from '../events/trail-queries.js';
import { holdWrites, pack, runStatements, unpack } from '../platform/db/plans.js';
import { putStandings, storeSequel } from './assessing-commands.js';
import { saveBills } from './bills/bill-queries.js';
import { costChangesOf } from './cost-queries.js';
import { creatorsLeft, dealsPassedOn } from './creator-links.js';
import {
  changesTerms,
  changesVideos,
  changesWindows,
  draftAfter,
  exchangesOfVideos,
  removalEntry,
  termsEntry,
} from './deal-changes.js';
import { dealTable } from './deal-queries.js';
import { checkDeliveryDays } from './deliverable-faults.js';
import { countPayment, paymentFor } from './payments.js';
import { lastSettlements, removeRecords, savePayments } from './record-queries.js';
import { applyClaims } from './sales/attribution-commands.js';
import { claimsEnded, claimsIn, countsOrders } from './sales/new-claims.js';
import { commissionsAtRisk, joinEffects, movesAtStake } from './stakes.js';
import { saveRecounts } from './standing-commands.js';
import { standingTable, standingsById } from './standing-queries.js';
import { flagOtherCollections, replaceWindows } from './windows/window-commands.js';

/** @import { Author } from '../access/access.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Packed, Statements } from '../platform/db/plans.js' */
/** @import { DealChange } from './deal-changes.js' */
/** @import { DealRow } from './deal-queries.js' */
/** @import { Effects } from './stakes.js' */
/** @import { Occasion } from './settlement.js' */
/** @import { Redraft, Sequel } from './assessing-commands.js' */
/** @import { NewClaim } from './sales/new-claims.js' */
/** @import { Pricing, Standing } from './standing.js' */

/** @type {(change: DealChange) => change is DealChange & { is: DealRow }} */
const isKept = (change) => change.is !== null;

/** @type {(change: DealChange) => change is DealChange & { was: DealRow }} */
const isRemoved = (change) => change.is === null;

/**
 * Changes to a collection's deals, worked out and still to be stored.
 * @typedef {object} DealsPlan
 * @property {Statements} statements
 * @property {Sequel} sequel
 * @property {Map<string, boolean>} shared for `flagOtherCollections`
 * @property {Effects} effects
 * @property {Packed<Redraft[]> | null} sellers the deals that count orders. They are assessed only once
 *   all of the write's claims are stored, as any of those may take their orders
 * @property {NewClaim[]} claims of those, and of removed ones
 */

/**
 * Stores changes to a collection's deals with all that follows from them, and gives what moved. It
 * guards no money: pass its result to `guardDeals`, whose refusal rolls the write back.
 * @param {Transaction} tx
 * @param {Pricing} collection
 * @param {DealChange[]} changes
 * @param {Author} author
 */
export function saveDeals(tx, collection, changes, author) {
  return storeDeals(tx, collection.id, [() => planDeals(tx, collection, changes, author)], author);
}

/**
 * The second half of `saveDeals`, for one write's plans. It holds one of them at a time.
 * @param {Transaction} tx
 * @param {string} collectionId
 * @param {(() => DealsPlan | Promise<DealsPlan>)[]} plans
 * @param {Author} author
 * @param {boolean} [hasNewClient] whether the write has given the collection another client
 * @returns {Promise<Effects>}
 */
export async function storeDeals(tx, collectionId, plans, { by, now }, hasNewClient) {
  /** @type {Occasion} */
  const occasion = { by, now, cause: 'edit' };
  /** @type {Effects[]} */
  const effects = [];
  /** @type {Map<string, boolean>} */
  const shared = new Map();
  /** @type {string[][]} */
  const left = [];
  /** @type {DealsPlan['claims'][]} */
  const claims = [];
  /** @type {(() => Redraft[])[]} */
  const sellers = [];
  for (const getPlan of plans) {
    const { statements, sequel, sellers: packed, ...plan } = await getPlan();
    await runStatements(tx, statements);
    await storeSequel(tx, sequel);
    left.push(sequel.creatorsLeft);
    effects.push(plan.effects);
    plan.shared.forEach((isPriced, video) => shared.set(video, isPriced));
    claims.push(plan.claims.filter(({ isChanged }) => isChanged || hasNewClient));
    if (packed) sellers.push(() => unpack(packed));
  }
  const recounts = await applyClaims(tx, claims.flat());
  for await (const moves of saveRecounts(tx, recounts, occasion, sellers)) {
    await removeSharesOfDeals(tx, collectionId, dealsPassedOn(moves));
    left.push(creatorsLeft(moves));
    const rehomed = moves.filter(({ is }) => hasNewClient && is?.collectionId === collectionId);
    effects.push({ moves: movesAtStake(moves), commissions: commissionsAtRisk(rehomed) });
  }
  // Only now, as a later part may have been planned with a creator whom an earlier one left.
  await forgetIdleCreators(tx, left.flat());
  const moves = await flagOtherCollections(tx, collectionId, shared, occasion);
  return joinEffects([...effects, { moves }]);
}

/**
 * The first half of `saveDeals`, which only reads.
 * @param {Queries} db
 * @param {Pricing} collection
 * @param {DealChange[]} changes
 * @param {Author} author
 * @returns {Promise<DealsPlan>}
 */
export async function planDeals(db, collection, changes, { by, now }) {
  const { id, currency } = collection;
  const tx = holdWrites(db);
  /** @type {Occasion} */
  const occasion = { by, now, cause: 'edit' };
  const storedIds = changes.flatMap(({ was }) => was?.id ?? []);
  const standings = await standingsById(tx, id, storedIds);
  const kept = changes.filter(isKept);
  checkDeliveryDays(
    kept.flatMap(({ was, is }) =>
      isDeepStrictEqual(was?.terms.deliverables, is.terms.deliverables) ? [] : is.terms,
    ),
    now,
  );

  const removed = changes.filter(isRemoved);
  const removals = await removeDeals(tx, id, removed, standings);
  const entries = kept.filter(changesTerms).map((change) => {
    const standing = standings.get(change.is.id);
    return termsEntry(change, { from: standing ? standing.currency : currency, to: currency });
  });
  await dealTable.put(
    tx,
    kept.map(({ is }) => is),
  );

  const windows = await replaceWindows(tx, id, changes.filter(changesWindows), now, standings);
  const lostWindow = new Set(windows.ended.map((window) => window.dealId));
  const drafts = kept.map((change) => {
    const standing = standings.get(change.is.id) ?? null;
    const own = windows.byDeal.get(change.is.id);
    return {
      was: standing,
      draft: draftAfter(change, { standing, windows: own, collection, now }),
      replaced: lostWindow.has(change.is.id) || changesVideos(change),
    };
  });
  const payments = await recordOpeningPayments(tx, kept, drafts, { by, now });
  const terms = new Map(kept.map(({ is }) => [is.id, is.terms]));
  const sellers = drafts.filter(countsOrders);
  const others = drafts.filter((deal) => !countsOrders(deal));
  const { moves, sequel } = await putStandings(tx, others, occasion, {
    terms,
    windows: windows.byDeal,
  });
  costChangesOf(removals.moves, sequel.costs);
  sequel.creatorsLeft.push(...creatorsLeft(removals.moves));
  await removeSharesOfDeals(tx, id, dealsPassedOn([...removals.moves, ...moves]));
  sequel.trail = trailRows(occasion, [...removals.entries, ...entries, ...payments]).concat(
    sequel.trail,
  );

  const atStake = movesAtStake([...removals.moves, ...moves]);
  return {
    statements: tx.statements,
    sequel,
    shared: windows.shared,
    sellers: sellers.length > 0 ? pack(sellers) : null,
    claims: claimsIn(sellers).concat(claimsEnded(removals.moves.map(({ was }) => was))),
    effects: {
      moves: atStake,
      exchanges: atStake.length + sellers.length > 0 ? exchangesOfVideos(changes) : undefined,
      lostFigures: windows.lostFigures,
    },
  };
}

/**
 * @param {Queries} tx
 * @param {DealChange[]} changes
 * @param {Redraft[]} drafts one for each change. The payments are added to them
 * @param {Author} author
 * @returns what the trail is to say of the payments
 */
async function recordOpeningPayments(tx, changes, drafts, author) {
  const made = changes.flatMap(({ payment: opening }, place) => {
    if (!opening) return [];
    const { draft } = drafts[place];
    const input = { ...opening, id: 'opening', reference: null, note: 'From an imported sheet' };
    const payment = paymentFor([], { ...input, currency: draft.currency }, author);
    const { facts, entry } = countPayment({ ...draft, paid: 0 }, payment, 1);
    Object.assign(draft, facts);
    return { deal: draft, payment, number: 0, entry };
  });
  await savePayments(tx, made);
  return made.map(({ deal: { collectionId, id }, entry }) => ({
    ...entry,
    collectionId,
    dealId: id,
  }));
}

/**
 * @param {Queries} tx
 * @param {string} collectionId
 * @param {(DealChange & { was: DealRow })[]} changes
 * @param {Map<string, Standing>} standings
 */
async function removeDeals(tx, collectionId, changes, standings) {
  if (changes.length === 0) return { moves: [], entries: [] };
  const rows = changes.map(({ was }) => was);
  const lost = rows.map(({ id }) => /** @type {Standing} */ (standings.get(id)));
  const settlements = await lastSettlements(tx, lost);
  const entries = changes.map((change, index) =>
    removalEntry(change, lost[index], settlements.get(change.was.id)),
  );
  await dealTable.remove(tx, rows);
  await standingTable.remove(tx, rows);
  await removeRecords(
    tx,
    collectionId,
    rows.map(({ id }) => id),
  );
  const moves = lost.map((was) => ({ was, is: null }));
  await saveBills(tx, moves);
  return { moves, entries };
}
