// Which sales a commission is paid on, and when they are final.
import { outcomeOf } from '../outcome.js';
import { commissionOn } from '../pricing.js';
import { awaitsRecount, codeKeysOf, salesDaysOf, salesPeriodOf } from './claims.js';
import { salesFiguresOf } from './figures.js';

/** @import { Outcome } from '../outcome.js' */
/** @import { Sold } from '../pricing.js' */
/** @import { Standing } from '../standing.js' */
/** @import { Selling } from './figures.js' */

/** @typedef {Sold & { isFinal: boolean }} CommissionBasis */

/** @typedef {Sold & { under: string }} SettledSales `under` stands for the terms that it settled under */

/**
 * An edit of any of these reprices a settled commission, like any edit of a price. Nothing else does.
 * @param {Selling} deal
 */
function commissionKey({ terms, currency }) {
  const { commission, holdDays = 0 } = terms;
  return JSON.stringify([commission, codeKeysOf(terms), salesDaysOf(terms), holdDays, currency]);
}

/**
 * By the sales as they are known now.
 * @param {Selling} deal with a commission
 * @returns {CommissionBasis}
 */
export function presentBasis(deal) {
  const { orders, revenue, foreign, isFinal } = salesFiguresOf(deal);
  const sold = { orders, revenue: foreign > 0 ? null : revenue };
  // With nothing published there is nothing to wait for.
  if (!salesPeriodOf(deal)) return { ...sold, isFinal: true };
  const isEnough = deal.terms.codes || commissionOn(deal.terms.commission ?? {}, sold);
  return { ...sold, isFinal: isFinal && Boolean(isEnough) };
}

/** @param {Selling} deal */
function keptSales(deal) {
  const { terms, settledSales } = deal;
  if (!settledSales || !terms.commission || !terms.codes) return undefined;
  return settledSales.under === commissionKey(deal) || awaitsRecount(deal)
    ? settledSales
    : undefined;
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
 * A deal's outcome and, if that settles a commission on imported orders, the sales to keep.
 * @param {Selling & Pick<Standing, 'sums'>} deal
 * @returns {{ outcome: Outcome, settledSales?: SettledSales }}
 */
export function outcomeWithSales(deal) {
  const { terms, sums, currency } = deal;
  const sold = commissionBasis(deal);
  const outcome = outcomeOf(terms, sums, currency, sold);
  if (!sold || !terms.codes) return { outcome };
  const kept = keptSales(deal);
  if (outcome.state !== 'settled')
    return kept ? outcomeWithSales({ ...deal, settledSales: undefined }) : { outcome };
  if (!outcome.lines.some(({ kind }) => kind === 'commission')) return { outcome };
  const { orders, revenue } = sold;
  return { outcome, settledSales: kept ?? { orders, revenue, under: commissionKey(deal) } };
}

/**
 * When all the orders that its commission still awaits could be in.
 * @param {Selling} deal
 */
export function ordersDueAt(deal) {
  const { commission, agreed } = deal.terms;
  if (!commission || agreed?.owed !== undefined || awaitsRecount(deal)) return null;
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
