import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { reachableFromOutside } from '../access/access.js';
import { hasPeople } from '../access/people-queries.js';
import { appendChange } from '../platform/db/change-log.js';
import { describeDatabase, isPostgres, neverUsed, useDatabase } from '../platform/db/database.js';
import { readLedger } from '../platform/db/ledger.js';
import { OperatorError } from '../platform/problems.js';
import { adoptAccountCredentials } from '../tracking/accounts/account-commands.js';
import { countBacklog } from '../tracking/due-queries.js';
import { retentionDays } from '../tracking/retention-queries.js';
import { retentionOf } from '../tracking/status.js';
import { adoptCredentials, replan } from '../tracking/tracker-commands.js';
import { trackerState } from '../tracking/tracker-queries.js';
import { sourceState } from '../networks/source.js';
import { migrate } from './format.js';

/** @import { Database, Queries } from '../platform/db/database.js' */
/** @import { Source } from '../networks/source.js' */
/** @import { Config } from './config.js' */

const DEFAULT_RETENTION_DAYS = 30;

/**
 * Opens and migrates the database for one piece of work outside the service's writer, and says in
 * one line why if it cannot.
 * @template T
 * @param {string} url
 * @param {(db: Database) => Promise<T>} work
 * @param {number} [now]
 */
export function withDatabase(url, work, now) {
  return useDatabase(url, {}, (db) => migrate(db, now).then(() => work(db)));
}

/**
 * For an operator's command, which must not mistake a wrong path for an empty database.
 * @template T
 * @param {string} url
 * @param {(db: Database) => Promise<T>} work
 * @returns {Promise<T>}
 */
export async function withExistingDatabase(url, work) {
  if (!isPostgres(url) && !existsSync(url)) throw neverUsed(url);
  return withDatabase(url, async (db) =>
    (await sourceState.read(db, 'source')).source ? work(db) : Promise.reject(neverUsed(url)),
  );
}

/**
 * A database keeps the source that it began with, and its retention never shortens by accident.
 * @param {Queries} tx
 * @param {{ source: Source, retentionDays: number | null }} settings
 */
export async function adoptSettings(tx, { source, retentionDays }) {
  const stored = {
    ...(await sourceState.read(tx, 'source')),
    ...(await trackerState.read(tx, 'retentionDays')),
  };
  if (stored.source !== undefined && stored.source !== source) {
    const mend =
      stored.source === 'mock'
        ? ', or run "influencer-stats setup", which can carry your campaigns over to one'
        : '';
    throw new OperatorError(
      `The database holds figures from the source "${stored.source}", and these settings use "${source}". Figures from different sources are never mixed: set DATABASE_URL to another database${mend}.`,
    );
  }
  if (retentionDays !== null && retentionDays < stored.retentionDays) {
    throw new OperatorError(
      `RETENTION_DAYS is ${retentionDays}, but this database keeps ${stored.retentionDays} days. To shorten that, which deletes history, run: influencer-stats retention ${retentionDays}`,
    );
  }
  await sourceState.write(tx, { source });
  await trackerState.write(tx, {
    retentionDays: retentionDays ?? stored.retentionDays ?? DEFAULT_RETENTION_DAYS,
  });
}

/**
 * What must hold before a worker starts: the format is current, strangers are kept out, the
 * settings agree with what the database remembers, and the tracker has a plan.
 * @param {Config} config
 * @param {number} now
 * @returns the retention in force, and whether nobody needs to sign in
 */
export function prepareStore(config, now) {
  return withDatabase(
    config.databaseUrl,
    (db) =>
      db.transaction(async (tx) => {
        const open = !config.apiToken && !(await hasPeople(tx));
        // People are in one database, and a change of source or DATABASE_URL must not open the service.
        const exposure = open && reachableFromOutside(config);
        if (exposure) {
          throw new OperatorError(
            `${exposure}, so others can reach the service, but ${describeDatabase(config.databaseUrl)} has no people: set API_TOKEN too, or run: influencer-stats admin <name>`,
          );
        }
        await adoptSettings(tx, config);
        await adoptCredentials(
          tx,
          hash('sha256', `${config.youtubeUri} ${config.youtubeKey}`).slice(0, 12),
        );
        await adoptAccountCredentials(
          tx,
          config.instagram && hash('sha256', JSON.stringify(config.instagram)).slice(0, 12),
        );
        await replan({ ...tx, settings: {}, touch() {} }, { limits: config.limits, now });
        // Other machines may hold replies from before these changes.
        const { lastChange } = await readLedger(tx);
        await appendChange(tx, lastChange + 1, { edited: [], read: 'all' });
        return { open, retention: retentionOf(await retentionDays(tx), await countBacklog(tx)) };
      }),
    now,
  );
}
