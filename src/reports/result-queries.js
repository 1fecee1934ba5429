// Adds up those of creators' deals that have sales or a client's price. No column holds their revenue by
// day, or their sums at that price.
import { ownerConditions, whereAll } from '../deals/filter-queries.js';
import { addSums } from '../platform/tally.js';

/** @import { ResultSums } from '../deals/sales/results.js' */
/** @import { Queries } from '../platform/db/database.js' */

/**
 * @param {Queries} db
 * @param {'creator_id' | 'creator_key'} column
 * @param {string[]} creators its values
 * @param {{ collection?: string, client?: string }} among
 * @returns {Promise<Map<string, ResultSums>>} by creator and currency, as "ada USD"
 */
export async function sumResults(db, column, creators, { collection, client }) {
  /** @type {Map<string, ResultSums>} */
  const results = new Map();
  if (creators.length === 0) return results;
  const { where, values } = whereAll([
    [true, `t.${column} IN (SELECT m.value FROM TEXTS[?] m)`, JSON.stringify(creators)],
    [true, '(t.has_sales IS NOT NULL OR t.billed IS NOT NULL)'],
    [collection, 't.collection_id = ?', collection],
    ...ownerConditions({ client }, 't.creator_id'),
  ]);
  /** @type {{ creator: string, currency: string | null, cost: string }[]} */
  const rows = await db.all(
    `SELECT t.${column} AS creator, t.currency, JSON[t.standing]->>'cost' AS cost FROM standings t ${where}`,
    ...values,
  );
  for (const { creator, currency, cost } of rows) {
    const key = `${creator} ${currency}`;
    results.set(key, addSums(results.get(key) ?? {}, JSON.parse(cost)));
  }
  return results;
}
