import { isShown, seesProposals } from '../../reports/audiences.js';
import { unavailableAmong } from '../../videos/video-queries.js';
import { loadEvents } from './campaign-events.js';
import { salesFactsOf } from './sales.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Report, ReportRequest } from '../../reports/report.js' */

/** @typedef {Awaited<ReturnType<typeof factsOf>>} CampaignFacts */

/**
 * @param {ReportRequest} request
 * @param {CostSums} costSums
 */
export function dealsSeenBy(request, { deals = 0, proposals = 0 }) {
  return seesProposals(request) ? deals + proposals : deals;
}

/**
 * All that a campaign's page shows to any reader, as plain JSON. Frozen reports store this, so it
 * is part of the data's format: a page must still be made from what an earlier release stored.
 * @param {Queries} db
 * @param {ReportRequest} request
 * @param {Report} report
 * @param {CostSums} costSums
 */
export async function factsOf(db, request, report, costSums) {
  return {
    now: request.now,
    report,
    dealCount: dealsSeenBy(request, costSums),
    salesFacts:
      isShown(request, 'stats/cost/sales') &&
      salesFactsOf(costSums, report.collection.currency, request.costs),
    unknownAmounts: request.costs && costSums.unknown,
    gone: await unavailableAmong(
      db,
      report.deals.flatMap((deal) => deal.videos),
    ),
    ...(await loadEvents(db, request)),
  };
}
