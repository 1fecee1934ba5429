import { OperatorError } from '../problems.js';
import initial from './migrations/001-initial.js';

/** @import { Database, Queries, Session } from './database.js' */

/** A released migration is never edited: a change to the format is the next one in this list. */
const migrations = [initial];

export const FORMAT = migrations.length;

/** @type {(db: Queries) => Promise<number>} refuses a format that this release does not know */
export async function formatOf(db) {
  const [{ format }] = await db.all('SELECT format FROM ledger');
  if (format <= FORMAT) return format;
  throw new OperatorError(
    `The database has format ${format}, from a newer release; this one knows format ${FORMAT}. Upgrade influencer-stats. Nothing was changed.`,
  );
}

/**
 * Applies the migrations that are missing, up to `target`.
 * @type {(tx: Session, target: number) => Promise<number>} the format it had; 0 if it was empty
 */
export async function migrateTo(tx, target) {
  await tx.script(`CREATE TABLE IF NOT EXISTS ledger (format BIGINT NOT NULL, last_change BIGINT NOT NULL);
    INSERT INTO ledger SELECT 0, 0 WHERE NOT EXISTS (SELECT 1 FROM ledger)`);
  const found = await formatOf(tx);
  for (const migration of migrations.slice(found, target)) await tx.script(migration);
  await tx.run('UPDATE ledger SET format = ?', Math.max(found, target));
  return found;
}

/**
 * Brings a database to the current format. Machines that start together take turns, and the
 * later ones find nothing left to do.
 * @param {Database} db
 */
export async function migrate(db) {
  if ((await db.hasTable('ledger')) && (await formatOf(db)) === FORMAT) return;
  await db.transaction((tx) => migrateTo(tx, FORMAT));
}
