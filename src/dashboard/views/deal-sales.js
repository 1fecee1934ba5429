// The part of the team's statement about a deal's sales.
import { salesPeriodOf } from '../../deals/sales/claims.js';
import { showSales } from '../../deals/sales/results.js';
import { findBook } from '../../sales/book-queries.js';
import { time } from '../format.js';
import { salesFactsOf, salesSection } from './sales.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Standing } from '../../deals/standing.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/**
 * Which orders count for it, and how far they are in.
 * @type {(db: Queries, deal: Standing, collection: Outline) => Promise<(string | false | null)[]>}
 */
async function sourceInWords(db, deal, { clientKey }) {
  const { codes, orders, revenue } = deal.terms;
  const hasEntered = (orders ?? revenue) !== undefined;
  if (!codes) {
    return [
      hasEntered
        ? `These figures were entered by hand on ${time(Math.max(...Object.values(deal.salesEnteredAt ?? {})))}.`
        : 'It has no promo codes, so no imported order counts for it. Give it some, or enter its orders and revenue.',
    ];
  }
  const period = salesPeriodOf(deal);
  const through = (await findBook(db, clientKey ?? ''))?.through ?? null;
  const whose = clientKey ? 'The client’s orders' : 'The orders of campaigns with no client';
  return [
    period
      ? `Orders with its ${codes.length === 1 ? 'code' : 'codes'} count from ${time(period.startsAt)} to ${time(period.endsAt)}.`
      : 'Orders with its codes count once it is published.',
    period && deal.counted?.coverage === 'none' && 'No orders of that time have been imported.',
    deal.counted?.coverage === 'waiting' &&
      'They are final once the new posts of the client’s deals have been read, as one may take some.',
    through === null
      ? `${whose} have not been said to be complete.`
      : `${whose} are complete through ${time(through)}.`,
    hasEntered && 'The orders and revenue that were entered are not used, as it has codes.',
  ];
}

/**
 * @param {Queries} db
 * @param {Standing} deal
 * @param {Outline} collection
 * @returns null if the deal has nothing to do with sales
 */
export async function dealSales(db, deal, collection) {
  const { terms, cost, currency } = deal;
  const sales = showSales(deal);
  const facts = salesFactsOf(cost, currency, true);
  if (terms.proposed || !(sales || terms.codes || terms.commission)) return null;
  return {
    sales: sales && facts && salesSection(sales, facts, currency),
    source: (await sourceInWords(db, deal, collection)).filter(Boolean).join(' '),
  };
}
