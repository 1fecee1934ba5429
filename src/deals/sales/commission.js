// Which sales a commission is paid on, and when they are final.
import { outcomeOf } from '../outcome.js';
import { codeKeysOf, salesPeriodOf } from './claims.js';
import { salesFiguresOf } from './figures.js';

/** @import { Outcome } from '../outcome.js' */
/** @import { Sold } from '../pricing.js' */
/** @import { Selling } from './figures.js' */

/** @typedef {Sold & { isFinal: boolean }} CommissionBasis */

/** @typedef {Sold & { under: string }} SettledSales `under` stands for the terms that it settled under */

/**
 * A change to any of these reprices a settled commission by its present orders. Nothing else does.
 * @param {Selling} deal
 */
function commissionKey(deal) {
  const { terms, currency } = deal;
  return JSON.stringify([terms.commission, codeKeysOf(terms), salesPeriodOf(deal), currency]);
}

/**
 * By the sales as they are known now.
 * @param {Selling} deal with a commission
 * @returns {CommissionBasis}
 */
export function presentBasis(deal) {
  const { orders, revenue, foreign, isFinal } = salesFiguresOf(deal);
  // With nothing published there is nothing to wait for.
  return {
    orders,
    revenue: foreign > 0 ? null : revenue,
    isFinal: isFinal || !salesPeriodOf(deal),
  };
}

/** @param {Selling} deal */
function keptSales(deal) {
  const { settledSales } = deal;
  return settledSales && settledSales.under === commissionKey(deal) ? settledSales : undefined;
}

/**
 * What its commission is paid on, if it has one. Once it has settled, later orders change nothing.
 * @param {Selling} deal
 * @returns {CommissionBasis | undefined}
 */
export function commissionBasis(deal) {
  if (!deal.terms.commission) return undefined;
  const kept = keptSales(deal);
  return kept ? { orders: kept.orders, revenue: kept.revenue, isFinal: true } : presentBasis(deal);
}

/**
 * A deal's outcome and, if its commission has settled on imported orders, the sales to keep.
 * @param {Selling} deal
 * @returns {{ outcome: Outcome, settledSales?: SettledSales }}
 */
export function outcomeWithSales(deal) {
  const { terms, sums, currency } = deal;
  const sold = commissionBasis(deal);
  const outcome = outcomeOf(terms, sums, currency, sold);
  if (!sold || !terms.codes) return { outcome };
  const settles =
    outcome.state === 'settled' && outcome.lines.some(({ kind }) => kind === 'commission');
  const { orders, revenue } = sold;
  const made = settles ? { orders, revenue, under: commissionKey(deal) } : undefined;
  return { outcome, settledSales: made ?? keptSales(deal) };
}

/**
 * Stands for all that decides which orders its amount pays for. Whoever agrees another amount has
 * looked at its orders as they are then.
 * @param {Selling} deal
 */
export function paymentKey(deal) {
  return `${commissionKey(deal)} ${deal.terms.agreed?.owed}`;
}

/**
 * @param {Selling & { paidUnder?: string }} deal
 * @param {Outcome} outcome
 * @returns {string | undefined} its `paymentKey`, if its commission has settled under that
 */
export function paidUnderAfter(deal, { state }) {
  if (!deal.terms.commission || !deal.terms.codes) return undefined;
  const key = paymentKey(deal);
  return state === 'settled' || deal.paidUnder === key ? key : undefined;
}

/**
 * When all the orders that its commission still awaits could be in.
 * @param {Selling} deal
 */
export function ordersDueAt(deal) {
  const { commission, agreed } = deal.terms;
  if (!commission || agreed?.owed !== undefined || deal.counted?.coverage === 'waiting')
    return null;
  return commissionBasis(deal)?.isFinal ? null : (salesPeriodOf(deal)?.finalAt ?? null);
}

/**
 * When its commission was earned, however late the orders were imported; or 0.
 * @param {Selling} deal
 */
export function commissionEarnedAt(deal) {
  const { commission, agreed } = deal.terms;
  return (commission && agreed?.owed === undefined && salesPeriodOf(deal)?.finalAt) || 0;
}

/**
 * Whether its commission has settled, and on the sales that it has now.
 * @param {Selling} deal
 */
export function hasSalesAsSettled(deal) {
  if (!deal.settledSales) return false;
  const { orders, revenue } = presentBasis(deal);
  return orders === deal.settledSales.orders && revenue === deal.settledSales.revenue;
}
