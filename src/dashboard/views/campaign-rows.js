import { budgetInBrief } from './budget.js';
import { campaignSummer } from './campaign-sums.js';
import { doubtsOf, noticesOf } from './notices.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/**
 * Campaigns with their figures and notices, as templates/campaign-table.eta shows them.
 * @param {Queries} db
 * @param {Outline[]} outlines
 * @param {number} now
 */
export async function campaignRowsOf(db, outlines, now) {
  const sumCampaign = await campaignSummer(db, { now });
  const rows = [];
  for (const outline of outlines) {
    const summary = await sumCampaign(outline);
    const notices = [...noticesOf(summary, now), ...doubtsOf(summary.costSums)];
    const { stats } = summary;
    const budgetLeft = stats.cost && outline.budget !== null && budgetInBrief(stats.cost);
    rows.push({ ...outline, stats, notices, budgetLeft });
  }
  return rows;
}
