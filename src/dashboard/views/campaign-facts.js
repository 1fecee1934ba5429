import { planFrom } from '../../deals/plan.js';
import { isShown, seesAmounts } from '../../reports/audiences.js';
import { loadBrand } from '../../reports/brand-commands.js';
import { unavailableAmong } from '../../videos/video-queries.js';
import { loadEvents } from './campaign-events.js';
import { salesFactsOf } from './sales.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */
/** @import { Report, ReportRequest } from '../../reports/report.js' */

/** @typedef {ReportRequest & { note: string | null }} ClientRequest */

/** @typedef {Awaited<ReturnType<typeof factsOf>>} CampaignFacts */

/**
 * Those of some deals' videos that are unavailable.
 * @param {Queries} db
 * @param {{ videos: string[] }[]} deals
 */
export function goneIn(db, deals) {
  return unavailableAmong(
    db,
    deals.flatMap((deal) => deal.videos),
  );
}

/**
 * What a client's report shows beside its rows, as plain JSON. Frozen reports store this, so it is
 * part of the data's format: a page must still be made from what an earlier release stored.
 * @param {Queries} db
 * @param {ClientRequest} request
 * @param {Report} report
 * @param {CostSums} costSums at its reader's prices
 */
export async function factsOf(db, request, report, costSums) {
  return {
    now: request.now,
    report,
    brand: await loadBrand(db),
    note: request.note,
    dealCount: costSums.deals ?? 0,
    plan: planFrom(costSums),
    salesFacts:
      isShown(request, 'stats/cost/sales') &&
      salesFactsOf(costSums, report.collection.currency, seesAmounts(request)),
    ...(await loadEvents(db, request)),
  };
}
