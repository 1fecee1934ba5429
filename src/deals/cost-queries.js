// Each collection's cost is stored, so that its stats need not load its deals.
import { defineTable } from '../platform/db/table.js';
import { addSums } from '../platform/tally.js';
import { hasDeals } from './cost.js';

/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */
/** @import { CostSums } from './cost.js' */
/** @import { Standing } from './standing.js' */

/** @type {Table<{ collectionId: string, sums: CostSums }, 'collectionId'>} */
const costTable = defineTable('costs', ['collectionId'], { collectionId: 'text', sums: 'json' });

/** @type {(db: Queries, collectionId: string) => Promise<CostSums>} */
export async function loadCostSums(db, collectionId) {
  return (await costSumsOf(db, [collectionId])).get(collectionId) ?? {};
}

/**
 * By collection, for those that have deals.
 * @param {Queries} db
 * @param {string[]} ids
 */
export async function costSumsOf(db, ids) {
  const rows = await costTable.get(
    db,
    ids.map((collectionId) => ({ collectionId })),
  );
  return new Map(rows.map(({ collectionId, sums }) => [collectionId, sums]));
}

/** @typedef {Map<string, CostSums>} CostChanges by collection */

/**
 * What has changed in the cost of some deals.
 * @param {{ was: Standing | null, is: Standing | null }[]} moves
 * @param {CostChanges} [changes] to add that to
 */
export function costChangesOf(moves, changes = new Map()) {
  /** @type {(deal: Standing, sign: 1 | -1) => unknown} */
  const count = ({ collectionId, cost }, sign) =>
    changes.set(collectionId, addSums(changes.get(collectionId) ?? {}, cost, sign));
  for (const { was, is } of moves) {
    if (was) count(was, -1);
    if (is) count(is, 1);
  }
  return changes;
}

/**
 * Moves the stored costs. A collection without deals has none.
 * @param {Queries} tx
 * @param {CostChanges} changes are used up
 */
export async function addCosts(tx, changes) {
  const rows = [...changes].map(([collectionId, sums]) => ({ collectionId, sums }));
  for (const { collectionId, sums } of await costTable.get(tx, rows))
    addSums(/** @type {CostSums} */ (changes.get(collectionId)), sums);
  await costTable.put(
    tx,
    rows.filter(({ sums }) => hasDeals(sums)),
  );
  await costTable.remove(
    tx,
    rows.filter(({ sums }) => !hasDeals(sums)),
  );
}
