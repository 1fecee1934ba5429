import initial from './migrations/001-initial.js';
import records from './migrations/002-records.js';
import oneKind from './migrations/003-one-kind.js';
import { hasPresentRules, reworkStore } from '../collections/rework-commands.js';
import { applyMigrations, formatOf } from '../platform/db/ledger.js';

/** @import { Database, Session } from '../platform/db/database.js' */

/** A released migration is never edited: a change to the tables is the next one in this list. */
export const migrations = [initial, records, oneKind];

export const FORMAT = migrations.length;

/**
 * Brings a database to the current format and rules. Machines that start together take turns, and
 * the later ones find nothing left to do.
 * @param {Database} db
 * @param {number} [now]
 */
export async function migrate(db, now = Date.now()) {
  const hasFormat = (await db.hasTable('ledger')) && (await formatOf(db, migrations)) === FORMAT;
  if (hasFormat && (await hasPresentRules(db))) return;
  await db.transaction((tx) => upgrade(tx, now));
}

/**
 * Applies the missing migrations, and then what SQL alone cannot do. That part runs last, on the
 * current tables, because it uses the current rules.
 * @param {Session} tx
 * @param {number} now
 */
export async function upgrade(tx, now) {
  await applyMigrations(tx, migrations);
  if (!(await hasPresentRules(tx))) await reworkStore(tx, now);
}
