// The totals of the campaigns that are not archived.
import { latestCollections } from '../../collections/collection-queries.js';
import { costFrom } from '../../deals/cost.js';
import { groupBy } from '../../platform/lists.js';
import { addSums } from '../../platform/tally.js';
import { addKnown } from '../../videos/counts.js';
import { withFigures } from './campaign-figures.js';
import { canGrow } from './highlights.js';
import { sorted } from './sorting.js';

/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** Past either of these, only the campaigns that were edited last are summed. */
const MOST_CAMPAIGNS = 2000;
const MOST_POSTS = 500_000;

/**
 * @param {Queries} db
 * @param {string} client empty for all
 */
export async function loadTotals(db, client) {
  const latest = await latestCollections(db, MOST_CAMPAIGNS + 1, client);
  const outlines = [];
  let posts = 0;
  for (const outline of latest.slice(0, MOST_CAMPAIGNS)) {
    if (posts + outline.videoCount > MOST_POSTS) break;
    posts += outline.videoCount;
    outlines.push(outline);
  }
  const summed = await withFigures(db, outlines);
  const views = summed.flatMap(({ videoCount, views: own }) => (videoCount > 0 ? [own] : []));
  // Amounts in different currencies are never added up.
  const byCurrency = [...groupBy(summed, ({ currency }) => currency)].map(([currency, own]) => {
    /** @type {CostSums} */
    const sums = {};
    for (const campaign of own) addSums(sums, campaign.cost);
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
