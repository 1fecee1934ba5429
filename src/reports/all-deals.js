import { loadDeals } from '../deals/deal-queries.js';
import { showDeal } from '../deals/deal.js';
import { findStandings, sumStandings } from '../deals/filter-queries.js';
import { loadHeadings } from '../events/event-queries.js';
import { pageOf } from '../platform/http/paging.js';
import { fromMinor } from '../platform/money.js';

/** @import { DealFilter } from '../deals/filter-queries.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */

/** @type {[string, number]} */
const BEFORE_ALL = ['', 0];

/**
 * The sums of the deals that a filter finds. Currencies are never added together.
 * @param {Queries} db
 * @param {DealFilter} filter
 */
export async function totalsByCurrency(db, filter) {
  const rows = await sumStandings(db, filter);
  return {
    totals: rows.map(({ currency, ...sums }) => {
      const [owed, paid, balance, toPay] = [sums.owed, sums.paid, sums.balance, sums.toPay].map(
        (units) => (units === null ? null : fromMinor(units, currency)),
      );
      return { currency, owed, paid, balance, toPay };
    }),
    count: rows.reduce((sum, { deals }) => sum + deals, 0),
    unknown: rows.reduce((sum, { deals, known }) => sum + deals - known, 0),
  };
}

/**
 * @param {Queries} db
 * @param {Paging & { filter: DealFilter }} request
 */
export async function allDealsPage(db, { filter, after, limit }) {
  const [id, place] = after?.split(':') ?? BEFORE_ALL;
  const found = await findStandings(db, filter, { after: [id, Number(place)], limit: limit + 1 });
  const { items, next } = pageOf(found, limit, (last) => `${last.collectionId}:${last.place}`);
  const headings = await loadHeadings(db, items);
  return {
    items: (await loadDeals(db, items)).map((deal) => {
      const { collectionId: collection, currency } = deal.standing;
      return {
        collection,
        client: headings.get(collection)?.client ?? null,
        currency,
        ...showDeal(deal),
      };
    }),
    next,
    ...(await totalsByCurrency(db, filter)),
  };
}
