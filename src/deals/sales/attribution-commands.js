// Each order is stored with the deal that it counts for. A write that changes an order or a claim
// moves the sums of the deals concerned by the difference.
import { ROWS_PER_STATEMENT } from '../../platform/db/table.js';
import { chunksOf, copyWith, groupBy } from '../../platform/lists.js';
import { addSums } from '../../platform/tally.js';
import { keyOfDeal } from '../deal.js';
import {
  claimTable,
  claimsOfDeals,
  claimsOnCodes,
  clientKeysOf,
  updateCoverage,
} from './claim-queries.js';
import { claimKey } from './claims.js';
import { createContest } from './contest.js';
import { orderTable, ordersPaidTo, ordersWithin, saveOrders } from './order-queries.js';
import { sumsOfOrder } from './orders.js';

/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Tally } from '../../platform/tally.js' */
/** @import { DealKey } from '../standing.js' */
/** @import { ClaimRow } from './claim-queries.js' */
/** @import { Claiming } from './claims.js' */
/** @import { NewClaim } from './new-claims.js' */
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
 * @param {Claiming} deal
 * @param {Recount} recount
 * @returns {CountedOrders | undefined}
 */
export function countedAfter(deal, { gained, coverage = deal.counted?.coverage ?? 'none' }) {
  const claim = claimKey(deal);
  if (!claim) return undefined;
  return { claim, coverage, sums: addSums({ ...deal.counted?.sums }, gained) };
}

/**
 * Stores those of some orders that have changed, and moves their deals' sums.
 * @param {Queries} tx
 * @param {{ was: OrderRow | null, is: OrderRow | null }[]} changes
 * @param {Recounts} recounts is added to
 */
async function moveOrders(tx, changes, recounts) {
  const changed = changes.filter(({ was, is }) => JSON.stringify(was) !== JSON.stringify(is));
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
}

/**
 * Takes some deals' marks of payment off the orders that have them.
 * @type {(tx: Queries, deals: DealKey[], recounts: Recounts) => Promise<void>}
 */
async function releaseOrders(tx, deals, recounts) {
  while (deals.length > 0) {
    const orders = await ordersPaidTo(tx, deals, ROWS_PER_STATEMENT);
    const changes = orders.map((was) => ({ was, is: { ...was, paidTo: null } }));
    await moveOrders(tx, changes, recounts);
    if (orders.length < ROWS_PER_STATEMENT) return;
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
    return { was, is: copyWith(is, { collectionId, dealId, paidTo: was?.paidTo ?? null }) };
  });
  await moveOrders(tx, placed, recounts);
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
  for (const deal of deals) recountOf(recounts, deal);
  await releaseOrders(
    tx,
    deals.filter(({ releases }) => releases),
    recounts,
  );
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
  /** @param {Omit<ClaimRow, 'code' | 'coverage'>} claim */
  const endOf = ({ collectionId, dealId, clientKey, finalAt }) =>
    `${collectionId} ${dealId} ${finalAt} ${clientKey}`;
  // Sales that were final stay so, whatever other deal has a video that is still to be read.
  const final = new Set(old.filter(({ coverage }) => coverage === 'final').map(endOf));
  const made = deals.flatMap(({ collectionId, id: dealId, claim }) => {
    if (!claim) return [];
    const { codes, ...rest } = claim;
    const row = { collectionId, dealId, clientKey: String(clients.get(collectionId)), ...rest };
    const coverage = final.has(endOf(row)) ? /** @type {const} */ ('final') : null;
    return codes.map((code) => ({ ...row, code, coverage }));
  });
  await claimTable.remove(tx, old);
  await claimTable.add(tx, made);
  return [...old, ...made];
}
