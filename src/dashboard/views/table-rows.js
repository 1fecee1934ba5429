// Where a campaign's tables get their rows: from the store, or from a final report.
import { isShown, seesProposals } from '../../reports/audiences.js';
import { listCreators, listDeals, listVideos } from '../../reports/lists.js';
import { readSearch } from '../../reports/search-queries.js';
import { searchFor } from './search.js';
import { sorted } from './sorting.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Report, ReportRequest } from '../../reports/report.js' */
/** @import { FindRows, RowFinders } from './tables.js' */

/**
 * @param {Queries} db
 * @param {Outline} outline
 * @param {ReportRequest} request
 * @param {string} typed into the search
 * @returns {RowFinders}
 */
export function storedRows(db, outline, request, typed) {
  const { costs, now } = request;
  const words = readSearch(typed);
  // Which rows a search finds would give away what it looks through.
  const search = words && { ...words, inFields: isShown(request, 'deal/fields') };
  return {
    videos: (wanted) => listVideos(db, outline, { ...wanted, search }, now),
    creators: (wanted) => listCreators(db, outline, { ...wanted, search }),
    deals(wanted) {
      const order = wanted.order === 'state' && !costs ? 'stateWithoutCosts' : wanted.order;
      const only = seesProposals(request) ? undefined : 'booked';
      return listDeals(db, outline, { ...wanted, order, search, only });
    },
    results: (wanted) => listDeals(db, outline, { ...wanted, search, only: 'withSales' }),
  };
}

/**
 * @param {Report} report
 * @param {string} typed into the search
 * @returns {RowFinders}
 */
export function frozenRows({ videos, creators, deals }, typed) {
  const video = readSearch(typed)?.video ?? '';
  const has = searchFor(typed);
  /** @type {<Row>(rows: Row[]) => FindRows<Row>} */
  const among =
    (rows) =>
    async ({ valueOf, descending, offset, limit }) => ({
      rows: sorted(rows, valueOf, descending ? -1 : 1).slice(offset, offset + limit),
      total: rows.length,
    });
  const found = deals.filter(
    (row) => row.videos.includes(video) || has(row.id, row.creator ?? row.creatorName),
  );
  return {
    videos: among(
      videos.filter((row) => row.id === video || has(row.title, row.channelTitle, row.creator)),
    ),
    creators: among(creators.filter((row) => has(row.creator))),
    deals: among(found),
    results: among(found.filter((row) => row.sales)),
  };
}
