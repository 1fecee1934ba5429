// The totals of the campaigns that are not archived.
import { LRUCache } from 'lru-cache';
import { latestCollections } from '../../collections/collection-queries.js';
import { costSumsOf } from '../../deals/cost-queries.js';
import { costFrom } from '../../deals/cost.js';
import { readLedger } from '../../platform/db/ledger.js';
import { groupBy } from '../../platform/lists.js';
import { addSums } from '../../platform/tally.js';
import { viewsOfCollections } from '../../reports/figure-queries.js';
import { addKnown } from '../../videos/counts.js';
import { canGrow } from './highlights.js';
import { sorted } from './sorting.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** Past either of these, only the campaigns that were edited last are summed. */
const MOST_CAMPAIGNS = 2000;
const MOST_POSTS = 500_000;

/**
 * Home updates itself. A key holds the store's last change, so an entry is never out of date.
 * @type {LRUCache<string, Awaited<ReturnType<typeof sumCampaigns>>>}
 */
const lastSummed = new LRUCache({ max: 20 });

/**
 * @param {Queries} db
 * @param {Outline[]} latest
 */
async function sumCampaigns(db, latest) {
  const summed = [];
  let posts = 0;
  for (const outline of latest.slice(0, MOST_CAMPAIGNS)) {
    if (posts + outline.videoCount > MOST_POSTS) break;
    posts += outline.videoCount;
    summed.push(outline);
  }
  const withPosts = summed.flatMap(({ id, videoCount }) => (videoCount > 0 ? id : []));
  const views = [...(await viewsOfCollections(db, withPosts)).values()];
  const withDeals = summed.filter(({ dealCount }) => dealCount > 0);
  const costs = await costSumsOf(
    db,
    withDeals.map(({ id }) => id),
  );
  // Amounts in different currencies are never added up.
  const byCurrency = [...groupBy(withDeals, ({ currency }) => currency)].map(([currency, own]) => {
    /** @type {CostSums} */
    const sums = {};
    for (const { id } of own) addSums(sums, costs.get(id) ?? {});
    const cost = costFrom(sums, currency);
    return { ...cost, deals: sums.deals ?? 0, canGrow: canGrow(cost) };
  });
  return {
    campaigns: summed.length,
    isCut: summed.length < latest.length,
    posts,
    views: views.reduce(addKnown, posts === 0 ? 0 : null),
    costs: sorted(
      byCurrency.filter(({ deals }) => deals > 0),
      ({ currency }) => currency,
      1,
    ),
  };
}

/**
 * @param {Queries} db
 * @param {string} client empty for all
 */
export async function loadTotals(db, client) {
  const latest = await latestCollections(db, MOST_CAMPAIGNS + 1, client);
  const key = `${latest[0]?.revision} ${(await readLedger(db)).lastChange} ${client}`;
  const totals = lastSummed.get(key) ?? (await sumCampaigns(db, latest));
  lastSummed.set(key, totals);
  return totals;
}
