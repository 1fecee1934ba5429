import { findCollection } from '../collections/collection-queries.js';
import { noSuchCollection } from '../collections/collection.js';
import { costSumsFor, reportFor } from './audiences.js';
import { EVERY_ROW, listCreators, listDeals, showVideos } from './lists.js';
import { loadSums } from './stats-queries.js';
import { loadStatsContext, summarize } from './summary.js';

/** @import { Collection } from '../collections/collection.js' */
/** @import { showDeal } from '../deals/deal.js' */
/** @import { DealState } from '../deals/outcome.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Reader } from './audiences.js' */
/** @import { CollectionSums } from './stats-queries.js' */
/** @import { Stats } from './summary.js' */

/**
 * @typedef {object} Figures
 * @property {Collection} collection
 * @property {Stats} stats
 * @property {Awaited<ReturnType<typeof showVideos>>['rows']} videos
 * @property {Awaited<ReturnType<typeof listCreators>>['rows']} creators
 * @property {(Omit<ReturnType<typeof showDeal>, 'state'> & { state: DealState | 'closed', paysCommission?: true })[]} deals
 *   `paysCommission` stands for a commission that its reader may not see
 */

/**
 * Only a final one has the `edition` of its exports, and only one that is exported its `fieldHeadings`.
 * @typedef {Reader & Figures & { edition?: number, fieldHeadings?: string[] }} Report
 */
/** @typedef {Reader & { id: string, now: number }} ReportRequest */

/**
 * A campaign's totals at its reader's prices, before `reportFor` has taken anything out.
 * @param {Pick<ReportRequest, 'prices' | 'now'>} request
 * @param {CollectionSums} sums
 * @param {Awaited<ReturnType<typeof loadStatsContext>>} context
 */
export function totalsFor(request, sums, context) {
  const costSums = costSumsFor(request, sums.cost);
  return { stats: summarize({ ...sums, cost: costSums }, context, request.now).stats, costSums };
}

/** @type {(db: Queries, request: ReportRequest) => Promise<Stats>} */
export async function loadStats(db, request) {
  return totalsFor(request, await loadSums(db, request.id), await loadStatsContext(db)).stats;
}

/**
 * All of a campaign's figures that its reader may see. Call it inside a snapshot.
 * @param {Queries} db
 * @param {ReportRequest} request
 * @returns {Promise<Report>}
 */
export async function loadReport(db, request) {
  const { id, now } = request;
  const stored = await findCollection(db, id);
  if (!stored) throw noSuchCollection(id);
  const { row, collection } = stored;
  return reportFor(request, {
    collection,
    stats: await loadStats(db, request),
    videos: (await showVideos(db, id, collection.videos, now)).rows,
    creators: (await listCreators(db, row, EVERY_ROW, request)).rows,
    deals: (await listDeals(db, row, EVERY_ROW, request)).rows,
  });
}
