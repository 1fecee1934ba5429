import { OperatorError } from '../problems.js';
import initial from './migrations/001-initial.js';

/** @import { Database, Queries } from './database.js' */

/** A released migration is never edited: a change to the format is the next one in this list. */
const migrations = [initial];

export const FORMAT = migrations.length;

/** @param {number} format */
const tooNew = (format) =>
  new OperatorError(
    `The database has format ${format}, from a newer release; this one knows format ${FORMAT}. Upgrade influencer-stats. Nothing was changed.`,
  );

/** @type {(db: Queries) => Promise<number>} */
const formatOf = async (db) => (await db.all('SELECT format FROM ledger'))[0].format;

/**
 * Brings a database to the current format. Machines that start together take turns, and the
 * later ones find nothing left to do.
 * @param {Database} db
 */
export async function migrate(db) {
  const found = (await db.hasTable('ledger')) ? await formatOf(db) : 0;
  if (found > FORMAT) throw tooNew(found);
  if (found === FORMAT) return;
  await db.transaction(async (tx) => {
    await tx.script(`CREATE TABLE IF NOT EXISTS ledger (format BIGINT NOT NULL, last_change BIGINT NOT NULL);
      INSERT INTO ledger SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM ledger)`);
    const format = await formatOf(tx);
    if (format > FORMAT) throw tooNew(format);
    for (const migration of migrations.slice(format)) await tx.script(migration);
    await tx.run('UPDATE ledger SET format = ?', FORMAT);
  });
}
