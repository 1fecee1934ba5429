// Bills and payments across collections, as the API and the pages list them.
import { loadCreators } from '../creators/creator-queries.js';
import { isLate, runHolding, showBill } from '../deals/bills/bills.js';
import { creatorNameOf } from '../deals/deal-names.js';
import { keyOfDeal } from '../deals/deal.js';
import { raisedCodes, showFlag } from '../deals/flags.js';
import { standingTable } from '../deals/standing-queries.js';
import { loadHeadings } from '../events/event-queries.js';
import { pageOf } from '../platform/http/paging.js';
import { DAY, floorTo } from '../platform/time.js';
import { findBills, findPayments, sumBills, sumPayments } from './payable-queries.js';

/** @import { BillRow } from '../deals/bills/bill-queries.js' */
/** @import { Bill } from '../deals/bills/bills.js' */
/** @import { DealKey } from '../deals/standing.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { BillFilter, PaymentFilter, Position } from './payable-queries.js' */

/** @typedef {Awaited<ReturnType<typeof findPayments>>[number]} PaymentRow */

/**
 * Gives the standing, the campaign and the creator of each of some deals, or undefined for one that is gone.
 * @param {Queries} db
 * @param {DealKey[]} deals
 */
export async function loadOwners(db, deals) {
  const distinct = new Map(deals.map((deal) => [keyOfDeal(deal), deal]));
  const standings = await standingTable.get(db, [...distinct.values()]);
  const campaigns = await loadHeadings(db, standings);
  const creators = await loadCreators(
    db,
    standings.map(({ creator }) => creator?.id),
  );
  const owners = new Map(
    standings.map((deal) => [
      keyOfDeal(deal),
      {
        deal,
        campaign: campaigns.get(deal.collectionId),
        creator: creators.get(String(deal.creator?.id)),
      },
    ]),
  );
  return deals.map((deal) => owners.get(keyOfDeal(deal)));
}

/** @typedef {NonNullable<Awaited<ReturnType<typeof loadOwners>>[number]>} Owner */

/** @type {(db: Queries, rows: { collectionId: string, dealId: string }[]) => Promise<Owner[]>} */
async function ownersOfRows(db, rows) {
  const deals = rows.map(({ collectionId, dealId }) => ({ collectionId, id: dealId }));
  return /** @type {Owner[]} */ (await loadOwners(db, deals));
}

/** @param {Owner} owner */
function showOwner({ deal, campaign, creator }) {
  return {
    collection: deal.collectionId,
    campaign: campaign?.name ?? null,
    client: campaign?.client ?? null,
    deal: deal.id,
    creatorId: creator?.id ?? null,
    creator: creator?.name ?? creatorNameOf(deal),
  };
}

/**
 * @param {Queries} db
 * @param {BillRow[]} rows
 * @param {number} now
 */
export async function loadBills(db, rows, now) {
  return (await ownersOfRows(db, rows)).map((owner, place) => {
    const { deal } = owner;
    const bill = /** @type {Bill} */ (deal.bills.find(({ key }) => key === rows[place].key));
    const shown = {
      ...showOwner(owner),
      ...showBill(deal, bill),
      currency: deal.currency,
      late: isLate(bill.dueAt, now),
      invoice: deal.terms.invoice ?? null,
      flags: raisedCodes(deal.flags).map((code) => showFlag(deal, code)),
      run: runHolding(deal, bill.key),
    };
    return { ...owner, shown };
  });
}

/** @type {(row: BillRow) => Position} */
export const positionOfBill = (row) => [row.dueAt, row.collectionId, row.dealId, row.key];

/** @type {(cursor: string | undefined) => Position | undefined} */
function positionIn(cursor) {
  if (cursor === undefined) return undefined;
  const [time, collection, deal, id] = cursor.split(':');
  return [Number(time), collection, deal, id];
}

/**
 * @param {Queries} db
 * @param {Paging & { filter: BillFilter, now: number }} request
 */
export async function billsPage(db, { filter, after, limit, now }) {
  const found = await findBills(db, filter, { after: positionIn(after), limit: limit + 1 });
  const { items, next } = pageOf(found, limit, (last) => positionOfBill(last).join(':'));
  return {
    items: (await loadBills(db, items, now)).map(({ shown }) => shown),
    next,
    totals: await sumBills(db, filter, floorTo(now, DAY)),
  };
}

/**
 * @param {Queries} db
 * @param {PaymentRow[]} rows
 */
export async function loadPayments(db, rows) {
  return (await ownersOfRows(db, rows)).map((owner, place) => ({
    ...owner,
    shown: { ...showOwner(owner), ...rows[place].payment },
  }));
}

/** @type {(row: PaymentRow) => Position} */
export const positionOfPayment = (row) => [
  Date.parse(String(row.paidAt)),
  row.collectionId,
  row.dealId,
  row.id,
];

/**
 * @param {Queries} db
 * @param {Paging & { filter: PaymentFilter }} request
 */
export async function allPaymentsPage(db, { filter, after, limit }) {
  const found = await findPayments(db, filter, { after: positionIn(after), limit: limit + 1 });
  const { items, next } = pageOf(found, limit, (last) => positionOfPayment(last).join(':'));
  return {
    items: (await loadPayments(db, items)).map(({ shown }) => shown),
    next,
    totals: await sumPayments(db, filter),
  };
}
