// Each order is stored with the deal that it counts for. A write that changes an order or a claim
// moves the sums of the deals concerned by the difference.
import { ROWS_PER_STATEMENT } from '../../platform/db/table.js';
import { chunksOf, copyWith, groupBy } from '../../platform/lists.js';
import { addSums } from '../../platform/tally.js';
import { keyOfDeal } from '../deal.js';
import { standingTable } from '../standing-queries.js';
import {
  claimTable,
  claimsOfDeals,
  claimsOnCodes,
  clientKeysOf,
  updateCoverage,
} from './claim-queries.js';
import { claimKey } from './claims.js';
import { createContest } from './contest.js';
import { orderTable, ordersWithin, saveOrders } from './order-queries.js';
import { sumsOfOrder } from './orders.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Tally } from '../../platform/tally.js' */
/** @import { DealKey } from '../standing.js' */
/** @import { ClaimRow } from './claim-queries.js' */
/** @import { Claiming, NewClaim } from './claims.js' */
/** @import { CountedOrders, Coverage } from './figures.js' */
/** @import { OrderRow } from './orders.js' */

/**
 * What has changed of a deal's orders. `hasNewClaim` is true where that is by its own terms or videos.
 * @typedef {DealKey & { gained: Tally, coverage?: Coverage, hasNewClaim?: boolean }} Recount
 */

/** @typedef {Map<string, Recount>} Recounts by `keyOfDeal` */

const DEALS_PER_STEP = 2000;

/** @type {(recounts: Recounts, deal: DealKey) => Recount} */
function recountOf(recounts, { collectionId, id }) {
  const key = keyOfDeal({ collectionId, id });
  const recount = recounts.get(key) ?? { collectionId, id, gained: {} };
  recounts.set(key, recount);
  return recount;
}

/**
 * @param {Claiming} deal
 * @param {Recount} recount
 * @returns {CountedOrders | undefined}
 */
export function countedAfter(deal, { gained, coverage = deal.counted?.coverage ?? 'none' }) {
  const claim = claimKey(deal);
  if (!claim) return undefined;
  return { claim, coverage, sums: addSums({ ...deal.counted?.sums }, gained) };
}

/** @type {(order: OrderRow | null) => DealKey | null} */
const dealOf = (order) =>
  order?.collectionId && order.dealId
    ? { collectionId: order.collectionId, id: order.dealId }
    : null;

/** @param {OrderRow | null} order */
function ownerOf(order) {
  const deal = dealOf(order);
  return deal && keyOfDeal(deal);
}

/**
 * Marks the orders that leave a deal whose commission has settled, until they come back to it. A deal
 * that gives them up by its own edit is repriced without them.
 * @param {Queries} tx
 * @param {{ was: OrderRow | null, is: OrderRow | null }[]} placed are changed
 * @param {Recounts} recounts
 */
async function markPaidOrders(tx, placed, recounts) {
  const leaving = placed.filter(
    ({ was, is }) => is && ownerOf(was) && ownerOf(was) !== ownerOf(is),
  );
  const losers = new Map(
    leaving.map(({ was }) => [ownerOf(was), /** @type {DealKey} */ (dealOf(was))]),
  );
  const standings = await standingTable.get(tx, [...losers.values()]);
  const settled = new Set(standings.filter(({ settledSales }) => settledSales).map(keyOfDeal));
  for (const { was, is } of placed) {
    const loser = String(ownerOf(was));
    const wasPaid = settled.has(loser) && !recounts.get(loser)?.hasNewClaim;
    const payees = [was?.paidTo, wasPaid && loser];
    if (is) is.paidTo = payees.find((payee) => payee && payee !== ownerOf(is)) || null;
  }
}

/**
 * Gives some orders of one client to their deals, and stores those that have changed.
 * @param {Queries} tx
 * @param {string} clientKey
 * @param {{ was: OrderRow | null, is: OrderRow | null }[]} changes
 * @param {Recounts} recounts is added to
 * @returns each order as it is now, and the `claims` on their codes
 */
export async function placeOrders(tx, clientKey, changes, recounts) {
  const codes = [...new Set(changes.flatMap(({ is }) => is?.codes ?? []))];
  const claims = createContest(await claimsOnCodes(tx, clientKey, codes));
  const placed = changes.map(({ was, is }) => {
    if (!is) return { was, is };
    const { collectionId = null, dealId = null } = claims.winnerOf(is) ?? {};
    return { was, is: copyWith(is, { collectionId, dealId }) };
  });
  await markPaidOrders(tx, placed, recounts);
  const changed = placed.filter(({ was, is }) => JSON.stringify(was) !== JSON.stringify(is));

  /** @type {(order: OrderRow | null, sign: 1 | -1) => void} */
  function count(order, sign) {
    const deal = dealOf(order);
    if (order && deal) addSums(recountOf(recounts, deal).gained, sumsOfOrder(order), sign);
  }
  for (const { was, is } of changed) {
    count(was, -1);
    count(is, 1);
  }
  await saveOrders(tx, changed);
  return { placed, claims };
}

/**
 * Notes the deals of a client whose period its orders now cover otherwise.
 * @param {Queries} tx
 * @param {string} clientKey
 * @param {Recounts} recounts is added to
 * @param {boolean} [ofAll] false where only claims have changed
 */
export async function reviewCoverage(tx, clientKey, recounts, ofAll = true) {
  for (const { coverage, ...deal } of await updateCoverage(tx, clientKey, ofAll))
    recountOf(recounts, deal).coverage = coverage;
}

/**
 * Stores some deals' claims, and places the orders that this concerns again.
 * @param {Queries} tx
 * @param {NewClaim[]} deals
 * @returns {Promise<Recounts>}
 */
export async function applyClaims(tx, deals) {
  /** @type {Recounts} */
  const recounts = new Map();
  for (const deal of deals) recountOf(recounts, deal).hasNewClaim = deal.isChanged;
  /** @type {ClaimRow[][]} */
  const concerned = [];
  for (const some of chunksOf(deals, DEALS_PER_STEP)) concerned.push(await replaceClaims(tx, some));

  for (const [clientKey, claims] of groupBy(concerned.flat(), (claim) => claim.clientKey)) {
    for (const ids of chunksOf(await ordersWithin(tx, clientKey, claims), ROWS_PER_STATEMENT)) {
      const keys = ids.map((id) => ({ clientKey, id }));
      const changes = (await orderTable.get(tx, keys)).map((order) => ({ was: order, is: order }));
      await placeOrders(tx, clientKey, changes, recounts);
    }
    await reviewCoverage(tx, clientKey, recounts, false);
  }
  return recounts;
}

/**
 * @param {Queries} tx
 * @param {NewClaim[]} deals
 * @returns {Promise<ClaimRow[]>} their old claims and their new ones
 */
async function replaceClaims(tx, deals) {
  const old = await claimsOfDeals(tx, deals);
  const clients = await clientKeysOf(
    tx,
    deals.map(({ collectionId }) => collectionId),
  );
  const made = deals.flatMap(({ collectionId, id: dealId, claim }) => {
    if (!claim) return [];
    const { codes, ...rest } = claim;
    const clientKey = String(clients.get(collectionId));
    return codes.map((code) => ({
      collectionId,
      dealId,
      code,
      clientKey,
      coverage: null,
      ...rest,
    }));
  });
  await claimTable.remove(tx, old);
  await claimTable.add(tx, made);
  return [...old, ...made];
}
