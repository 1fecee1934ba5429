// Each campaign's views and costs, kept until a commit outdates them, as its cached stats are. Home
// updates itself, and would otherwise go through every post of every campaign after each reading.
import { costSumsOf } from '../../deals/cost-queries.js';
import { outdatedBetween } from '../../platform/db/change-log.js';
import { readLedger } from '../../platform/db/ledger.js';
import { viewsOfCollections } from '../../reports/figure-queries.js';

/** @import { Outline } from '../../collections/collection-queries.js' */
/** @import { CostSums } from '../../deals/cost.js' */
/** @import { Queries } from '../../platform/db/database.js' */

/** @typedef {{ revision: string, views: number | null, cost: CostSums }} Figures */

const MOST_KEPT = 4000;

/**
 * It is replaced and never changed, as snapshots of different ages can be open at once.
 * @type {{ lastChange: number, figures: Map<string, Figures> }}
 */
let kept = { lastChange: 0, figures: new Map() };

/**
 * Call it inside a snapshot.
 * @param {Queries} db
 * @param {Outline[]} outlines
 * @returns {Promise<(Outline & Figures)[]>}
 */
export async function withFigures(db, outlines) {
  const before = kept;
  const { lastChange } = await readLedger(db);
  const outdated = await outdatedBetween(db, before.lastChange, lastChange);
  const figures = new Map(before.figures);
  if (outdated === 'all' || figures.size > MOST_KEPT) figures.clear();
  else for (const id of outdated) figures.delete(id);

  const missing = outlines.filter(({ id, revision }) => figures.get(id)?.revision !== revision);
  const ids = missing.map(({ id }) => id);
  const views = await viewsOfCollections(db, ids);
  const costs = await costSumsOf(db, ids);
  for (const { id, revision } of missing)
    figures.set(id, { revision, views: views.get(id) ?? null, cost: costs.get(id) ?? {} });

  kept = { lastChange, figures };
  return outlines.map((outline) => ({
    ...outline,
    .../** @type {Figures} */ (figures.get(outline.id)),
  }));
}
