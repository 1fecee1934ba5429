// Creators with their totals, across collections.
import { findAlike, loadCreators, requireCreator } from '../creators/creator-queries.js';
import { creatorTag, showCreator } from '../creators/creator.js';
import { rateOf } from '../deals/pricing.js';
import { resultsFrom } from '../deals/sales/results.js';
import { pageOf } from '../platform/http/paging.js';
import { groupBy } from '../platform/lists.js';
import { fromMinor } from '../platform/money.js';
import { findCreatorIds, listCurrencies, sumDealsOfCreators } from './all-creators-queries.js';
import { sumResults } from './result-queries.js';
import { readSearch } from './search-queries.js';

/** @import { Creator } from '../creators/creator.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Paging } from '../platform/http/paging.js' */
/** @import { CreatorSelection } from './all-creators-queries.js' */

/** @typedef {{ sort?: string, currency?: string, client?: string, q?: string }} CreatorQuery `sort` has a dash first for descending */
/** @typedef {Awaited<ReturnType<typeof sumDealsOfCreators>>} Sums */

/**
 * Views are of closed deals and the CPM of settled ones, so that a running deal cannot skew them.
 * @param {Sums} sums one for each currency
 * @param {Awaited<ReturnType<typeof sumResults>>} results
 */
function figuresOf(sums, results) {
  const booked = sums.filter(({ deals }) => deals > 0);
  /** @param {'deals' | 'proposals' | 'known' | 'closed' | 'views' | 'met' | 'decided'} name */
  const total = (name) => sums.reduce((sum, row) => sum + (row[name] ?? 0), 0);
  return {
    deals: total('deals'),
    proposedDeals: total('proposals'),
    unknown: total('deals') - total('known'),
    closedDeals: total('closed'),
    views: total('closed') > 0 ? total('views') : null,
    guarantees: { met: total('met'), decided: total('decided') },
    totals: booked.map(({ id, currency, owed, paid, toPay, windowOwed, windowViews }) => ({
      currency,
      owed: owed === null ? null : fromMinor(owed, currency),
      paid: fromMinor(paid ?? 0, currency),
      toPay: fromMinor(toPay ?? 0, currency),
      cpm: rateOf(fromMinor(windowOwed ?? 0, currency), windowViews, 1000),
      sales: resultsFrom(results.get(`${id} ${currency}`) ?? null, currency),
    })),
  };
}

/**
 * @param {Queries} db
 * @param {Creator[]} creators
 * @param {string} [client] whose deals alone count
 */
export async function withTotals(db, creators, client) {
  const ids = creators.map(({ id }) => id);
  const rows = await sumDealsOfCreators(db, ids, client);
  const sums = groupBy(rows, ({ id }) => id);
  const selling = rows.flatMap(({ id, withSales }) => (withSales ? id : []));
  const results = await sumResults(db, 'creator_id', selling, { client });
  const alike = await findAlike(db, ids);
  return creators.map((creator) => ({
    ...showCreator(creator),
    ...figuresOf(sums.get(creator.id) ?? [], results),
    sameChannel: alike.get(creator.id) ?? [],
  }));
}

/**
 * Amounts are compared in the currency that is asked for, or else in the one that most deals have.
 * @param {Queries} db
 * @param {CreatorQuery} query
 * @returns {Promise<CreatorSelection & { currencies: (string | null)[] }>}
 */
export async function selectionOf(db, { sort = 'name', currency, client, q = '' }) {
  const currencies = await listCurrencies(db, client);
  return {
    order: /** @type {CreatorSelection['order']} */ (sort.replace(/^-/, '')),
    descending: sort.startsWith('-'),
    currency: currency || (currencies[0] ?? null),
    currencies,
    client,
    search: readSearch(q),
  };
}

/**
 * @param {Queries} db
 * @param {CreatorSelection} selection
 * @param {{ offset: number, limit: number }} range
 */
export async function listAllCreators(db, selection, range) {
  const ids = await findCreatorIds(db, selection, range);
  const creators = await loadCreators(db, ids);
  return withTotals(
    db,
    ids.flatMap((id) => creators.get(id) ?? []),
    selection.client,
  );
}

/**
 * @param {Queries} db
 * @param {Paging & CreatorQuery} request
 */
export async function allCreatorsPage(db, { after = '0', limit, ...query }) {
  const selection = await selectionOf(db, query);
  const found = await listAllCreators(db, selection, { offset: Number(after), limit: limit + 1 });
  return { ...pageOf(found, limit, () => Number(after) + limit), currency: selection.currency };
}

/**
 * @param {Queries} db
 * @param {{ id: string }} request
 */
export async function creatorWithTag(db, { id }) {
  const creator = await requireCreator(db, id);
  const [shown] = await withTotals(db, [creator]);
  return { etag: creatorTag(creator), shown };
}
