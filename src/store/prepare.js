import { existsSync } from 'node:fs';
import { OperatorError } from '../problems.js';
import { isPostgres, neverUsed, useDatabase } from './database.js';
import { migrate } from './migrate.js';
import { readState, writeState } from './state.js';

/** @import { Database, Queries } from './database.js' */

const DEFAULT_RETENTION_DAYS = 30;

/**
 * Opens and migrates the database for one piece of work outside the service's writer, and says in
 * one line why if it cannot.
 * @template T
 * @param {string} url
 * @param {(db: Database) => Promise<T>} work
 */
export const withDatabase = (url, work) =>
  useDatabase(url, {}, (db) => migrate(db).then(() => work(db)));

/**
 * For an operator's command, which must not mistake a wrong path for an empty database.
 * @type {typeof withDatabase}
 */
export async function withExistingDatabase(url, work) {
  if (!isPostgres(url) && !existsSync(url)) throw neverUsed(url);
  return withDatabase(url, async (db) =>
    (await readState(db, 'source')).source ? work(db) : Promise.reject(neverUsed(url)),
  );
}

/**
 * A database keeps the source that it began with, and its retention never shortens by accident.
 * @param {Queries} tx
 * @param {{ source: string, retentionDays: number | null }} settings
 */
export async function adoptSettings(tx, { source, retentionDays }) {
  const stored = await readState(tx, 'source', 'retentionDays');
  if (stored.source !== undefined && stored.source !== source) {
    throw new OperatorError(
      `The database holds figures from the source "${stored.source}", and these settings use "${source}". Figures from different sources are never mixed: set DATABASE_URL to another database.`,
    );
  }
  if (retentionDays !== null && retentionDays < stored.retentionDays) {
    throw new OperatorError(
      `RETENTION_DAYS is ${retentionDays}, but this database keeps ${stored.retentionDays} days. To shorten that, which deletes history, run: influencer-stats retention ${retentionDays}`,
    );
  }
  await writeState(tx, {
    source,
    retentionDays: retentionDays ?? stored.retentionDays ?? DEFAULT_RETENTION_DAYS,
  });
}
