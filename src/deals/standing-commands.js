import { forgetIdleCreators } from '../creators/creator-queries.js';
import { chunksOf } from '../platform/lists.js';
import { putStandings, storeSequel } from './assessing-commands.js';
import { creatorsLeft } from './creator-links.js';
import { keyOfDeal } from './deal.js';
import { applyClaims, countedAfter } from './sales/attribution-commands.js';
import { hasSalesAsSettled } from './sales/commission.js';
import { claimsIn, countsOrders } from './sales/new-claims.js';
import { markOrdersPaid } from './sales/order-queries.js';
import { dealsOfCreators, standingTable } from './standing-queries.js';

/** @import { Author } from '../access/access.js' */
/** @import { Transaction } from '../platform/db/commit.js' */
/** @import { Move, Redraft } from './assessing-commands.js' */
/** @import { Recounts } from './sales/attribution-commands.js' */
/** @import { Occasion } from './settlement.js' */

const DEALS_PER_STEP = 2000;

/**
 * Applies the rules to deals whose facts have changed, and stores all that follows: their standings,
 * costs, settlements, events and entries in the trail. Their terms and windows are saved already.
 * @param {Transaction} tx
 * @param {Redraft[]} deals
 * @param {Occasion} occasion
 * @returns {Promise<Move[]>} of those that changed, and of other deals whose orders did
 */
export async function saveStandings(tx, deals, occasion) {
  if (deals.length === 0) return [];
  const claims = claimsIn(deals.filter(countsOrders)).filter(({ isChanged }) => isChanged);
  const recounts = await applyClaims(tx, claims);
  /** @type {Move[]} */
  const moves = [];
  for await (const some of saveRecounts(tx, recounts, occasion, [() => deals])) moves.push(...some);
  await forgetIdleCreators(tx, creatorsLeft(moves));
  return moves;
}

/**
 * Assesses deals once their orders have been counted, a part at a time: first those that a write has
 * changed, and then any others that have gained or lost orders.
 * @param {Transaction} tx
 * @param {Recounts} recounts is used up
 * @param {Occasion} occasion
 * @param {(() => Redraft[])[]} [changed]
 * @returns {AsyncGenerator<Move[]>}
 */
export async function* saveRecounts(tx, recounts, occasion, changed = []) {
  /** @param {Redraft[]} deals */
  async function save(deals) {
    /** @type {Set<string>} */
    const recounted = new Set();
    const counted = deals.map((deal) => {
      const recount = recounts.size > 0 && recounts.get(keyOfDeal(deal.draft));
      if (!recount) return deal;
      recounts.delete(keyOfDeal(recount));
      recounted.add(keyOfDeal(recount));
      return { ...deal, draft: { ...deal.draft, counted: countedAfter(deal.draft, recount) } };
    });
    const { moves, sequel } = await putStandings(tx, counted, occasion);
    await storeSequel(tx, sequel);
    await markOrdersPaid(tx, payingForOrders(counted, moves, recounted));
    return moves;
  }

  for (const getDeals of changed) yield await save(getDeals());
  for (const some of chunksOf([...recounts.values()], DEALS_PER_STEP)) {
    yield await save((await standingTable.get(tx, some)).map((was) => ({ was, draft: was })));
    tx.touch('edited', [...new Set(some.map(({ collectionId }) => collectionId))]);
  }
}

/**
 * The deals whose orders are to be marked as paid to them: those whose commission has just settled.
 * Orders that are imported again, after a removal or under a new name, come without their marks too.
 * @param {Redraft[]} deals
 * @param {Move[]} moves
 * @param {Set<string>} recounted the keys of those whose orders have changed
 */
function payingForOrders(deals, moves, recounted) {
  const sellers = deals.filter(countsOrders);
  if (sellers.length === 0) return [];
  const moved = new Map(moves.flatMap(({ is }) => (is ? [[keyOfDeal(is), is]] : [])));
  return sellers.flatMap(({ was, draft }) => {
    const is = moved.get(keyOfDeal(draft)) ?? was;
    if (!is?.paidUnder) return [];
    const isCountedAgain = recounted.has(keyOfDeal(is)) && hasSalesAsSettled(is);
    return is.paidUnder !== was?.paidUnder || isCountedAgain ? is : [];
  });
}

/**
 * Has the deals of some creators find their creators again, after a change to those.
 * @param {Transaction} tx
 * @param {string[]} creatorIds
 * @param {Author} author
 */
export async function relinkDeals(tx, creatorIds, { by, now }) {
  if (creatorIds.length === 0) return;
  const keys = await dealsOfCreators(tx, creatorIds);
  for (const some of chunksOf(keys, DEALS_PER_STEP)) {
    const standings = await standingTable.get(tx, some);
    const deals = standings.map((was) => ({ was, draft: { ...was }, relink: true }));
    await saveStandings(tx, deals, { by, now, cause: 'edit' });
  }
  tx.touch('edited', [...new Set(keys.map(({ collectionId }) => collectionId))]);
}
