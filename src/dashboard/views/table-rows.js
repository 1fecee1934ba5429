// Where a campaign's tables get their rows: from the store, or from a final report.
import { dealsFor, seesProposals, shownTo } from '../../reports/audiences.js';
import { listCreators, listDeals, listVideos } from '../../reports/lists.js';
import { readSearch } from '../../reports/search-queries.js';
import { goneIn } from './campaign-facts.js';
import { sorted } from './sorting.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Selection } from '../../reports/list-queries.js' */
/** @import { Report, ReportRequest } from '../../reports/report.js' */
/** @import { FindRows, RowFinders } from './tables.js' */

/** @typedef {RowFinders & { gone(deals: Report['deals']): Promise<string[]> }} Rows `gone` gives their unavailable videos */

/**
 * Each row has only what its reader may see.
 * @param {Queries} db
 * @param {Outline} outline
 * @param {ReportRequest} request
 * @param {string} [typed] into the search, which only the team has
 * @returns {Rows}
 */
export function storedRows(db, outline, request, typed = '') {
  const search = readSearch(typed);

  /** @type {(only: Selection['only']) => RowFinders['deals']} */
  const deals = (only) => async (wanted) => {
    const { rows, total } = await listDeals(db, outline, { ...wanted, search, only }, request);
    return { rows: dealsFor(request, rows), total };
  };
  return {
    async videos(wanted) {
      const { rows, total } = await listVideos(db, outline, { ...wanted, search }, request.now);
      return { rows: shownTo(request, 'video', rows), total };
    },
    async creators(wanted) {
      const { rows, total } = await listCreators(db, outline, { ...wanted, search }, request);
      return { rows: shownTo(request, 'creator', rows), total };
    },
    deals: deals(seesProposals(request) ? undefined : 'booked'),
    results: deals('withSales'),
    gone: (rows) => goneIn(db, rows),
  };
}

/**
 * @param {{ report: Report, gone: string[] }} final
 * @returns {Omit<Rows, 'results'>}
 */
export function frozenRows({ report: { videos, creators, deals }, gone }) {
  /** @type {<Row>(rows: Row[]) => FindRows<Row>} */
  const among =
    (rows) =>
    async ({ valueOf, descending, offset, limit }) => ({
      rows: sorted(rows, valueOf, descending ? -1 : 1).slice(offset, offset + limit),
      total: rows.length,
    });
  return {
    videos: among(videos),
    creators: among(creators),
    deals: among(deals),
    gone: async () => gone,
  };
}
