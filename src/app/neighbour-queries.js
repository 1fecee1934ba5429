import { sourceState } from '../networks/source.js';

/** @import { Database } from '../platform/db/database.js' */
/** @import { Source } from '../networks/source.js' */

/** @typedef {{ source?: Source, hasCampaigns: boolean, hasPeople: boolean }} Glance with no source if the service has never run on it */

/**
 * What a database of any format holds.
 * @param {Database} db
 * @returns {Promise<Glance>}
 */
export async function glanceAt(db) {
  /** @param {string} table */
  const hasRows = async (table) =>
    (await db.hasTable(table)) && (await db.all(`SELECT 1 FROM ${table} LIMIT 1`)).length > 0;
  return {
    source: (await hasRows('state')) ? (await sourceState.read(db, 'source')).source : undefined,
    hasCampaigns: await hasRows('collections'),
    hasPeople: (await hasRows('people')) || (await hasRows('tokens')),
  };
}
