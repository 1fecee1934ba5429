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
import { claimKey, claimOf, winningClaim } from './claims.js';
import { orderTable, ordersWithin, saveOrders } from './order-queries.js';
import { sumsOfOrder } from './orders.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Tally } from '../../platform/tally.js' */
/** @import { DealKey, Standing } from '../standing.js' */
/** @import { ClaimRow } from './claim-queries.js' */
/** @import { CountedOrders, Coverage } from './figures.js' */
/** @import { OrderRow } from './orders.js' */

/** @typedef {DealKey & { gained: Tally, coverage?: Coverage }} Recount what has changed of a deal's orders */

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
 * @param {Standing} deal
 * @param {Recount} recount
 * @returns {CountedOrders | undefined}
 */
export function countedAfter(deal, { gained, coverage = deal.counted?.coverage ?? 'none' }) {
  const claim = claimKey(deal);
  if (!claim) return undefined;
  return { claim, coverage, sums: addSums({ ...deal.counted?.sums }, gained) };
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
  const claims = groupBy(await claimsOnCodes(tx, clientKey, codes), ({ code }) => code);
  const placed = changes.map(({ was, is }) => {
    if (!is) return { was, is };
    const rivals = is.codes.flatMap((code) => claims.get(code) ?? []);
    const winner = is.at === null ? undefined : winningClaim(is.at, rivals);
    const { collectionId = null, dealId = null } = winner ?? {};
    return { was, is: copyWith(is, { collectionId, dealId }) };
  });
  const changed = placed.filter(({ was, is }) => JSON.stringify(was) !== JSON.stringify(is));

  /** @type {(order: OrderRow | null, sign: 1 | -1) => void} */
  function count(order, sign) {
    if (!order?.collectionId || !order.dealId) return;
    const { gained } = recountOf(recounts, { collectionId: order.collectionId, id: order.dealId });
    addSums(gained, sumsOfOrder(order), sign);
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
 * @param {string[]} [codes] only among the deals with these
 */
export async function reviewCoverage(tx, clientKey, recounts, codes) {
  for (const { coverage, ...deal } of await updateCoverage(tx, clientKey, codes))
    recountOf(recounts, deal).coverage = coverage;
}

/**
 * Stores the claims that some deals' stored standings make, and places the orders that this concerns again.
 * @param {Queries} tx
 * @param {DealKey[]} deals of which some may have been removed
 * @returns {Promise<Recounts>}
 */
export async function applyClaims(tx, deals) {
  /** @type {Recounts} */
  const recounts = new Map();
  for (const deal of deals) recountOf(recounts, deal);
  /** @type {ClaimRow[][]} */
  const concerned = [];
  for (const some of chunksOf([...recounts.values()], DEALS_PER_STEP))
    concerned.push(await replaceClaims(tx, some));

  for (const [clientKey, claims] of groupBy(concerned.flat(), (claim) => claim.clientKey)) {
    for (const ids of chunksOf(await ordersWithin(tx, clientKey, claims), ROWS_PER_STATEMENT)) {
      const keys = ids.map((id) => ({ clientKey, id }));
      const changes = (await orderTable.get(tx, keys)).map((order) => ({ was: order, is: order }));
      await placeOrders(tx, clientKey, changes, recounts);
    }
    await reviewCoverage(tx, clientKey, recounts, [...new Set(claims.map(({ code }) => code))]);
  }
  return recounts;
}

/**
 * @param {Queries} tx
 * @param {DealKey[]} deals
 * @returns {Promise<ClaimRow[]>} their old claims and their new ones
 */
async function replaceClaims(tx, deals) {
  const old = await claimsOfDeals(tx, deals);
  const clients = await clientKeysOf(
    tx,
    deals.map(({ collectionId }) => collectionId),
  );
  const made = (await standingTable.get(tx, deals)).flatMap((deal) => {
    const claim = claimOf(deal);
    if (!claim) return [];
    const { codes, ...period } = claim;
    const { collectionId, id: dealId } = deal;
    const clientKey = String(clients.get(collectionId));
    return codes.map((code) => ({
      collectionId,
      dealId,
      code,
      clientKey,
      coverage: null,
      ...period,
    }));
  });
  await claimTable.remove(tx, old);
  await claimTable.add(tx, made);
  return [...old, ...made];
}
