// How each set of headings was confirmed to be read, for every campaign.
import { defineTable } from '../platform/db/table.js';

/** @import { Author } from '../access/access.js' */
/** @import { Queries } from '../platform/db/database.js' */
/** @import { Table } from '../platform/db/table.js' */

/** @typedef {{ id: string, kind: string, mapping: object }} NewMapping its `id` stands for the headings */
/** @typedef {NewMapping & { confirmedAt: number, confirmedBy: string }} StoredMapping */

/** The headings of one that is dropped are asked about again. */
const MOST_KEPT = 1000;
const MOST_CONSULTED = 50;

/** @type {Table<StoredMapping, 'id'>} */
const table = defineTable('mappings', ['id'], {
  id: 'text',
  kind: 'text',
  confirmedAt: 'int',
  confirmedBy: 'text',
  mapping: 'json',
});

const LATEST_FIRST = 'ORDER BY t.confirmed_at DESC, t.id DESC';

/**
 * The mapping of one set of headings, if there is one, and the latest others of its kind.
 * @param {Queries} db
 * @param {Pick<NewMapping, 'id' | 'kind'>} wanted
 * @returns {Promise<{ same?: StoredMapping, others: StoredMapping[] }>}
 */
export async function findMappings(db, { id, kind }) {
  const [same] = await table.get(db, [{ id }]);
  const rest = `WHERE t.kind = ? ${LATEST_FIRST} LIMIT ${MOST_CONSULTED}`;
  return { same, others: same ? [] : await table.find(db, rest, kind) };
}

/**
 * @param {Queries} tx
 * @param {NewMapping} mapping
 * @param {Author} author
 */
export async function saveMapping(tx, mapping, { by, now }) {
  await tx.run(
    `DELETE FROM mappings WHERE id NOT IN (SELECT t.id FROM mappings t ${LATEST_FIRST} LIMIT ${MOST_KEPT - 1})`,
  );
  await table.put(tx, [{ ...mapping, confirmedAt: now, confirmedBy: by }]);
}
