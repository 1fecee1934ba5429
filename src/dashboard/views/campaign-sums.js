import { LRUCache } from 'lru-cache';
import { readLedger } from '../../platform/db/ledger.js';
import { totalsFor } from '../../reports/report.js';
import { loadSumsAndOldest } from '../../reports/stats-queries.js';
import { loadStatsContext } from '../../reports/summary.js';
import { retentionDays } from '../../tracking/retention-queries.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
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
 * @param {Parameters<typeof totalsFor>[0]} request
 */
export async function campaignSummer(db, request) {
  const context = await loadStatsContext(db);
  const days = await retentionDays(db);
  const { lastChange } = await readLedger(db);

  /** @param {Outline} outline */
  return async ({ id, revision }) => {
    const key = `${id} ${revision} ${lastChange}`;
    const summed = lastSummed.get(key) ?? (await loadSumsAndOldest(db, id));
    lastSummed.set(key, summed);
    const { sums, oldestAt, dropped } = summed;
    return { ...totalsFor(request, sums, context), retention: { days, oldestAt, dropped } };
  };
}
