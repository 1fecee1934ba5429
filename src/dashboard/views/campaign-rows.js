import { oldestReadingIn } from '../../collections/listing-queries.js';
import { loadStatsContext, summaryOf } from '../../reports/summary.js';
import { retentionDays } from '../../tracking/retention-queries.js';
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
  const [context, days] = [await loadStatsContext(db), await retentionDays(db)];
  const rows = [];
  for (const outline of outlines) {
    const summary = await summaryOf(db, { id: outline.id, context, now });
    const retention = { days, oldestAt: await oldestReadingIn(db, outline) };
    const notices = [...noticesOf({ ...summary, retention }, now), ...doubtsOf(summary.costSums)];
    rows.push({ ...outline, stats: summary.stats, notices });
  }
  return rows;
}
