import { LRUCache } from 'lru-cache';
import { readLedger } from '../../platform/db/ledger.js';
import { loadSumsAndOldest } from '../../reports/stats-queries.js';
import { loadStatsContext, summarize } from '../../reports/summary.js';
import { retentionDays } from '../../tracking/retention-queries.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/**
 * Summing goes through every video, and pages that update themselves ask again and again. A key
 * holds the store's last change, so an entry is never out of date and needs no eviction.
 * @type {LRUCache<string, Awaited<ReturnType<typeof loadSumsAndOldest>>>}
 */
const lastSummed = new LRUCache({ max: 100 });

/**
 * Gives the function that loads a campaign's totals, with what its notices need. Call both inside
 * one snapshot.
 * @param {Queries} db
 * @param {number} now
 * @param {(sums: CostSums) => CostSums} [priced] gives the sums that its reader's figures come from
 */
export async function campaignSummer(db, now, priced = (sums) => sums) {
  const context = await loadStatsContext(db);
  const days = await retentionDays(db);
  const { lastChange } = await readLedger(db);

  /** @param {Outline} outline */
  return async ({ id, revision }) => {
    const key = `${id} ${revision} ${lastChange}`;
    const summed = lastSummed.get(key) ?? (await loadSumsAndOldest(db, id));
    lastSummed.set(key, summed);
    const { oldestAt, dropped } = summed;
    const sums = { ...summed.sums, cost: priced(summed.sums.cost) };
    const { stats } = summarize(sums, context, now);
    return { stats, costSums: sums.cost, retention: { days, oldestAt, dropped } };
  };
}
